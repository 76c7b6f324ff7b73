/* The flags are spargo's own tables. Each is honoured or refused, and one that is not listed here,
 * such as any that spargo gains, is refused. */
#include "job.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_FLAGS = 96
};

static const char HONOURED[] =
    "top|damping|tol|max-iterations|iterations|source|personalize|"
    "method|hops|restart|norm|add-loops|row-normalize|op|"
    "features|columns|dtype|transpose-features|feature-ids|index-base|extra-rows|missing-rows|"
    "output|only|names|raw-names|undirected|reverse|unweighted|comment|decimal-comma|encoding|"
    "stats|quiet";

/* Flags that can do less here, as the help shows them. */
static const flag NARROWED[] = {
    {"method", .value = "sgc|sign|appnp", .help = "see above (sgc)"},
    {"features", .value = "FILE", .help = "a .npy file (required)"},
    {"restart", .value = "A", .help = "appnp's share of X at each step (0.1)"},
    {"missing-rows", .value = "error|zero", .help = "nodes that have no row"},
    {"output", .value = "FILE", .help = ".npy; see above for the other formats"},
    {"undirected", .help = "accepted where the stored graph is symmetric"},
    {"reverse", .help = "likewise"},
    {"stats", .value = "FILE", .help = "write times, and each rank's memory and traffic, as JSON"}};

static const struct {
    const char *flags, *remedy;
} REMEDIES[] = {
    {"threads", "each rank is one thread, so start a rank for each core with mpirun -n"},
    {"backend", "PETSc does all of its products; leave the flag out"},
    {"memory", "more machines lower the memory that each needs; on one, use spargo"},
    {"feature-delimiter|feature-header", "it reads features only as .npy, which `spargo propagate "
                                         "--hops 0 -o x.npy` makes of a table"}};

/* A refused flag is parsed like any other, and leaves its position in `refused`. */
typedef struct command_line {
    settings given;
    int refused;
} command_line;

static bool is_among(const char *names, const flag *which)
{
    return find_choice(names, which->name, strlen(which->name)) >= 0;
}

static const char *remedy_for(const flag *which)
{
    for (size_t i = 0; i < COUNT_OF(REMEDIES); i++)
        if (is_among(REMEDIES[i].flags, which))
            return REMEDIES[i].remedy;
    for (const flag *each = GRAPH_FLAGS.flags; each->name; each++)
        if (is_among(each->name, which))
            return "it reads a .spg as it is stored, so give the flag to `spargo convert`";
    return "run this job with spargo";
}

spg_status read_arguments(job *self, const mpi_command *chosen, int argc, char **argv,
                          bool *wants_help)
{
    flag flags[MOST_FLAGS + 1] = {{0}};
    int count = 0;
    for (const flag_group *const *group = chosen->model->groups; *group; group++)
        for (const flag *each = (*group)->flags; each->name; each++, count++)
            flags[count] = is_among(HONOURED, each)
                               ? *each
                               : (flag){each->name, CONSTANT, offsetof(command_line, refused),
                                        each->value, .lowest = count};
    const command parsed = {chosen->model->name, "GRAPH", .groups = {&(flag_group){"", flags}}};
    command_line line = {.given = {.text = SPG_TEXT_OPTIONS_INIT,
                                   .graph = SPG_GRAPH_OPTIONS_INIT,
                                   .feature_file = SPG_READ_FEATURES_OPTIONS_INIT,
                                   .pagerank = SPG_PAGERANK_OPTIONS_INIT,
                                   .propagate = SPG_PROPAGATE_OPTIONS_INIT},
                         .refused = -1};
    spg_error *error = &self->session.error;
    const spg_status status = parse_arguments(&parsed, argc, argv, &line.given, wants_help, error);
    line.given.feature_file.dtype = line.given.dtype;
    if (line.given.text.comment && strcmp(line.given.text.comment, "none") == 0)
        line.given.text.comment = "";
    self->session.given = line.given;
    if (line.refused < 0 || *wants_help)
        return status;
    return fail(error, SPG_ERROR_ARGUMENT, "cannot honour --%s: %s", flags[line.refused].name,
                remedy_for(&flags[line.refused]));
}

static flag as_shown(const flag *which)
{
    for (size_t i = 0; i < COUNT_OF(NARROWED); i++)
        if (is_among(NARROWED[i].name, which))
            return NARROWED[i];
    return *which;
}

void print_mpi_help(const mpi_command *chosen)
{
    command shown = {chosen->model->name, "", .details = chosen->details,
                     .examples = chosen->examples};
    flag_group groups[COUNT_OF(shown.groups)];
    flag flags[MOST_FLAGS + COUNT_OF(groups)] = {{0}}, *next = flags;
    int count = 0;
    for (const flag_group *const *group = chosen->model->groups; *group; group++) {
        groups[count] = (flag_group){(*group)->title, next};
        for (const flag *each = (*group)->flags; each->name; each++)
            if (is_among(HONOURED, each))
                *next++ = as_shown(each);
        if (next > groups[count].flags) {
            shown.groups[count] = &groups[count];
            count++, next++;
        }
    }
    char *text;
    size_t size;
    FILE *page = open_memstream(&text, &size);
    insist(page ? SPG_OK : out_of_memory(&fatal));
    print_help(&shown, page);
    insist(fclose(page) == 0 ? SPG_OK : out_of_memory(&fatal));
    printf("Usage: mpirun -n RANKS spargo-mpi %s GRAPH.spg [FLAGS]%s", shown.name,
           strchr(text, '\n'));
    free(text);
}
