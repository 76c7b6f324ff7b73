/* spargo-mpi: some of spargo's jobs, shared among the ranks of an MPI run. */
#include "job.h"
#include "outputs.h"
#include "sweeper.h"

#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <string.h>

static const mpi_command *const COMMANDS[] = {&SHARED_PAGERANK, &SHARED_PROPAGATE,
                                              &SHARED_AGGREGATE};

static void print_overview(void)
{
    puts("Usage: mpirun -n RANKS spargo-mpi COMMAND GRAPH.spg [FLAGS]\n\n"
         "spargo's jobs on a graph that is shared among several processes or machines.\n\n"
         "Commands:");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        printf("  %-12s%s\n", COMMANDS[i]->model->name, COMMANDS[i]->model->summary);
    puts("\nExamples:\n"
         "  spargo convert links.txt links.spg --reorder metis\n"
         "  mpirun -n 4 spargo-mpi pagerank links.spg -o rank.npy\n"
         "  spargo-mpi propagate --help");
}

static spg_status run_command(job *self, const mpi_command *chosen)
{
    session *own = &self->session;
    open_journal(&own->journal, own->given.quiet || this_rank() > 0);
    TRY(ON_FIRST_RANK(check_outputs(own), &own->error));
    const spg_status status = chosen->run(self);
    if (status != SPG_OK && status != SPG_ERROR_NOT_CONVERGED)
        return status;
    if (own->given.stats) {
        TRY(record_ranks(self));
        TRY(ON_FIRST_RANK(write_stats(&own->journal, own->given.stats, &own->error), &own->error));
    }
    clear_progress(&own->journal);
    print_summary(&own->journal);
    return status;
}

static spg_status dispatch(job *self, int argc, char **argv)
{
    spg_error *error = &self->session.error;
    if (argc < 2)
        return fail(error, SPG_ERROR_ARGUMENT, "give a command: pagerank, propagate or aggregate");
    bool wants_help = find_choice("help|--help|-h", argv[1], strlen(argv[1])) >= 0;
    if (strcmp(argv[1], "--version") == 0 || (wants_help && argc == 2)) {
        if (this_rank() == 0)
            wants_help ? print_overview() : (void)printf("spargo-mpi %s\n", spg_version());
        return SPG_OK;
    }
    const char *name = argv[1 + wants_help];
    const mpi_command *chosen = NULL;
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        chosen = strcmp(name, COMMANDS[i]->model->name) == 0 ? COMMANDS[i] : chosen;
    if (!chosen)
        return fail(error, SPG_ERROR_ARGUMENT,
                    "the commands are pagerank, propagate and aggregate; try \"%s\" with spargo",
                    name);
    self->session.command = chosen->model;
    if (!wants_help)
        TRY(read_arguments(self, chosen, argc - 1, argv + 1, &wants_help));
    if (!wants_help)
        return run_command(self, chosen);
    if (this_rank() == 0)
        print_mpi_help(chosen);
    return SPG_OK;
}

static void report_failure(const session *self, spg_status status)
{
    fputs("spargo-mpi: ", stderr);
    print_message(self->error.message);
    if (status == SPG_ERROR_ARGUMENT)
        fprintf(stderr, "See `spargo-mpi %s%s--help`.\n", self->command ? self->command->name : "",
                self->command ? " " : "");
}

static void release_job(job *self)
{
    spg_sparse_release(self->part);
    MatDestroy(&self->in_edges);
    spg_tensor_release(self->places);
    spg_tensor_release(self->features);
    PetscSFDestroy(&self->inlet);
    PetscSFDestroy(&self->outlet);
    spg_tensor_release(self->result);
    spg_tensor_release(self->session.only);
    spg_table_release(self->session.features);
    spg_names_release(self->session.columns);
    spg_names_release(self->session.shown);
    spg_graph_release(self->session.graph);
    json_decref(self->session.journal.findings);
    release_settings(&self->session.given);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    setvbuf(stderr, NULL, _IOLBF, 0);
    signal(SIGXFSZ, SIG_IGN);
    if (!start_sweeper() || !start_ranks()) {
        perror("spargo-mpi: cannot start");
        return 1;
    }
    job self = {.facts = SPG_GRAPH_FACTS_INIT};
    const spg_status status = dispatch(&self, argc, argv);
    if (status != SPG_OK && this_rank() == 0)
        report_failure(&self.session, status);
    release_job(&self);
    stop_ranks();
    stop_sweeper();
    return status == SPG_ERROR_NOT_CONVERGED ? 3
           : status == SPG_ERROR_ARGUMENT    ? 2
                                             : status != SPG_OK;
}
