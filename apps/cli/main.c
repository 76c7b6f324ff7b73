/* The spargo command. */
#include "outputs.h"

#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_DONE,
    EXIT_FAILED,
    EXIT_USAGE,
    EXIT_NOT_CONVERGED
};

static const command *const COMMANDS[] = {&PAGERANK,
                                          &PROPAGATE,
                                          &AGGREGATE,
                                          &IMPUTE,
                                          &LABEL_PROPAGATE,
                                          &CLASSIFY,
                                          &CORRECT_AND_SMOOTH,
                                          &BFS,
                                          &SSSP,
                                          &COMPONENTS,
                                          &CLUSTERING_COEFFICIENT,
                                          &COMMUNITIES,
                                          &PARTITION,
                                          &DEGREE,
                                          &INFO,
                                          &CONVERT,
                                          &GENERATE,
                                          &BACKENDS};

static const settings DEFAULTS = {
    .text = SPG_TEXT_OPTIONS_INIT,
    .graph = SPG_GRAPH_OPTIONS_INIT,
    .graph_file = SPG_READ_GRAPH_OPTIONS_INIT,
    .feature_file = SPG_READ_FEATURES_OPTIONS_INIT,
    .pagerank = SPG_PAGERANK_OPTIONS_INIT,
    .propagate = SPG_PROPAGATE_OPTIONS_INIT,
    .learning = LEARNING_SETTINGS_INIT,
    .each_source.approximate = -1,
    .analytics = {SPG_CONNECTION_WEAK, SPG_COMMUNITIES_OPTIONS_INIT},
    .partition.options = SPG_PARTITION_OPTIONS_INIT,
    .layout = -1,
    .generate = {.scale = 16,
                 .degree = 16,
                 .nodes = 65536,
                 .community_size = 2000,
                 .rows = 256,
                 .mixing = 0.1},
};

static void print_overview(FILE *stream)
{
    fputs("Usage: spargo COMMAND [ARGUMENTS] [FLAGS]\n\n"
          "Graph analytics on edge lists and Matrix Market files.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(stream, "  %-24s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\nExamples:\n"
          "  spargo pagerank links.txt --top 10\n"
          "  spargo propagate --help\n"
          "  spargo --version\n",
          stream);
}

static const command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (strcmp(name, COMMANDS[i]->name) == 0)
            return COMMANDS[i];
    return NULL;
}

static const char *spell_delimiter(const char *word)
{
    const int special = word ? find_choice("space|tab|\\t", word, strlen(word)) : -1;
    return special < 0 ? word : special == 0 ? " " : "\t";
}

/* Turns the words for what is awkward to type into the library's strings. */
static void link_options(settings *given)
{
    given->text.delimiter = spell_delimiter(given->text.delimiter);
    given->feature_delimiter = spell_delimiter(given->feature_delimiter);
    if (given->text.comment && strcmp(given->text.comment, "none") == 0)
        given->text.comment = "";
    given->graph_file.text = &given->text;
    given->graph_file.graph = &given->graph;
}

static spg_status run_command(session *self)
{
    const settings *given = &self->given;
    link_options(&self->given);
    open_journal(&self->journal, given->quiet);
    spg_set_num_threads((int)given->threads);
    if (given->backend != SPG_BACKEND_AUTO)
        TRY(spg_set_backend(given->backend, &self->error));
    TRY(check_outputs(self));

    const spg_status status = self->command->run(self);
    clear_progress(&self->journal);
    if (status != SPG_OK && status != SPG_ERROR_NOT_CONVERGED)
        return status;
    if (given->stats)
        TRY(write_stats(&self->journal, given->stats, &self->error));
    print_summary(&self->journal);
    return status;
}

static spg_status dispatch(session *self, int argc, char **argv)
{
    const bool asks_for_help = find_choice("help|--help|-h", argv[1], strlen(argv[1])) >= 0;
    bool wants_help = asks_for_help;
    if (strcmp(argv[1], "--version") == 0) {
        printf("spargo %s\n", spg_version());
        return SPG_OK;
    }
    if (asks_for_help && argc == 2) {
        print_overview(stdout);
        return SPG_OK;
    }
    const char *name = argv[1 + asks_for_help];
    if (!(self->command = find_command(name)))
        return fail(&self->error, SPG_ERROR_ARGUMENT, "there is no command \"%s\"", name);
    if (!asks_for_help)
        TRY(parse_arguments(self->command, argc - 1, argv + 1, &self->given, &wants_help,
                            &self->error));
    if (!wants_help)
        return run_command(self);
    print_help(self->command, stdout);
    return SPG_OK;
}

static int report_failure(const session *self, spg_status status)
{
    fputs("spargo: ", stderr);
    print_message(self->error.message);
    if (status != SPG_ERROR_ARGUMENT)
        return status == SPG_ERROR_NOT_CONVERGED ? EXIT_NOT_CONVERGED : EXIT_FAILED;
    fprintf(stderr, "See `spargo %s%s--help`.\n", self->command ? self->command->name : "",
            self->command ? " " : "");
    return EXIT_USAGE;
}

static void release_session(session *self)
{
    release_settings(&self->given);
    spg_graph_release(self->graph);
    spg_sparse_release(self->sparse);
    spg_table_release(self->features);
    spg_names_release(self->shown);
    spg_tensor_release(self->only);
    spg_tensor_release(self->values);
    spg_names_release(self->columns);
    spg_names_release(self->categories);
    release_labels(&self->labels);
    json_decref(self->journal.findings);
}

/* An idle thread then waits for some tens of microseconds before it sleeps, which costs an idle
 * machine nothing and leaves a busy one its cores. libgomp reads this in a constructor of its own,
 * which comes later only because the command is linked with its archive. */
__attribute__((constructor(101))) static void limit_spinning(void)
{
#ifdef SPARGO_STATIC_LIBGOMP
    if (!getenv("OMP_WAIT_POLICY"))
        setenv("GOMP_SPINCOUNT", "1000", 0);
#endif
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    setlocale(LC_CTYPE, "C.UTF-8"); /* names are UTF-8, whatever the locale */
    setvbuf(stderr, NULL, isatty(STDERR_FILENO) ? _IONBF : _IOLBF, 0);
    setenv("OPENBLAS_NUM_THREADS", "1", 0); /* its own workers would only spin beside ours */
    signal(SIGXFSZ, SIG_IGN);               /* a file too large is then an error with a message */

    session self = {.given = DEFAULTS};
    spg_status status = dispatch(&self, argc, argv);
    if (status == SPG_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = fail(&self.error, SPG_ERROR_SYSTEM, "cannot write to standard output");
    const int exit_status = status == SPG_OK ? EXIT_DONE : report_failure(&self, status);
    release_session(&self);
    return exit_status;
}
