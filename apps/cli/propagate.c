#include "session.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char HOP_MARK[] = "{hop}";
static const char *const METHODS[] = {"sgc", "sign", "appnp"};

static spg_status spell_hop_path(session *self, int64_t hop, char path[PATH_MAX])
{
    const char *pattern = self->given.output, *mark = strstr(pattern, HOP_MARK);
    if (snprintf(path, PATH_MAX, "%.*s%" PRId64 "%s", (int)(mark - pattern), pattern, hop,
                 mark + strlen(HOP_MARK)) >= PATH_MAX)
        return fail(&self->error, SPG_ERROR_ARGUMENT, "the output's path is too long");
    return SPG_OK;
}

static spg_status check_hop_paths(session *self)
{
    if (self->given.propagate.method != SPG_METHOD_SIGN)
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "%s in -o needs --method sign, which keeps every hop", HOP_MARK);
    for (int64_t hop = 0; hop <= self->given.propagate.hops; hop++) {
        char path[PATH_MAX];
        TRY(spell_hop_path(self, hop, path));
        TRY(check_result_path(self, path));
    }
    return SPG_OK;
}

static spg_status deliver_each_hop(session *self)
{
    const int64_t width = spg_names_count(self->columns);
    for (int64_t hop = 0; hop <= self->given.propagate.hops; hop++) {
        char path[PATH_MAX];
        spg_tensor *panel;
        TRY(spell_hop_path(self, hop, path));
        TRY(spg_slice(self->values, 1, hop * width, (hop + 1) * width, 1, &panel, &self->error));
        const spg_status status = deliver(self, panel, path);
        spg_tensor_release(panel);
        TRY(status);
    }
    return SPG_OK;
}

static spg_status name_columns_by_hop(session *self)
{
    const int64_t count = self->given.propagate.hops + 1;
    phrase *texts = calloc(count, sizeof *texts);
    const char **prefixes = calloc(count, sizeof *prefixes);
    for (int64_t hop = 0; texts && prefixes && hop < count; hop++) {
        snprintf(texts[hop].text, sizeof texts[hop].text, "hop%" PRId64, hop);
        prefixes[hop] = texts[hop].text;
    }
    const spg_status status =
        texts && prefixes ? name_side_by_side(self, prefixes, count) : out_of_memory(&self->error);
    free(texts);
    free(prefixes);
    return status;
}

static void describe(session *self)
{
    static const char *const NORMS[] = {"sym", "mean", "walk", "no"};
    static const char *const LOOPS[] = {"", "missing", "all", "no"};
    const spg_propagate_options *options = &self->given.propagate;
    const spg_loops by_default =
        options->method == SPG_METHOD_SIGN ? SPG_LOOPS_NONE : SPG_LOOPS_MISSING;
    say(&self->journal, "%s of %s, %s norm, %s loops added", counted(options->hops, "hop").text,
        METHODS[options->method], NORMS[options->norm],
        LOOPS[options->add_loops == SPG_LOOPS_AUTO ? by_default : options->add_loops]);
    say_how_it_ran(self);
}

static spg_status run(session *self)
{
    const settings *given = &self->given;
    const bool file_each = given->output && strstr(given->output, HOP_MARK);
    if (!given->features)
        return fail(&self->error, SPG_ERROR_ARGUMENT, "propagate needs --features FILE");
    TRY(file_each ? check_hop_paths(self) : check_result_path(self, given->output));
    TRY(read_inputs(self));
    enter_phase(&self->journal, COMPUTE);
    TRY(spg_propagate(self->graph, spg_table_values(self->features), &given->propagate,
                      &self->values, &self->error));
    describe(self);
    TRY(hint_at_direction(self));
    if (given->propagate.method == SPG_METHOD_SIGN && !file_each)
        TRY(name_columns_by_hop(self));
    else
        self->columns = spg_names_retain(spg_table_columns(self->features));
    return file_each ? deliver_each_hop(self) : deliver(self, self->values, given->output);
}

// clang-format off
static const flag_group FLAGS = {"Propagation", (const flag[]){
    {"method", CHOICE, SETTING(propagate.method), "sgc|sign|appnp", .help = "see above (sgc)"},
    {"hops", INTEGER, SETTING(propagate.hops), "K", "how many steps (2)", 0, 1e6},
    {"restart", REAL, SETTING(propagate.restart), "A", "appnp's share of X at each step (0.1)", 0, 1},
    {"norm", CHOICE, SETTING(propagate.norm), "sym|mean|walk|none",
     .help = "by both ends', the target's or the source's degree"},
    {"add-loops", CHOICE, SETTING(propagate.add_loops), "missing|all|none",
     "self-loops of weight 1 (missing; none for sign)", .lowest = SPG_LOOPS_MISSING},
    {"row-normalize", SWITCH, SETTING(propagate.row_normalize),
     .help = "first divide each row of X by its sum"},
    {0}}};

const command PROPAGATE = {
    "propagate", "GRAPH", "smooth node features over the graph",
    "Multiplies the features X by the normalised adjacency matrix S. The defaults give\n"
    "PyTorch Geometric's results.\n\n"
    "  sgc     S^K X\n"
    "  sign    X, SX, ..., S^K X side by side, or a file each with -o x{hop}.npy\n"
    "  appnp   K steps of H = (1 - A) S H + A X",
    "  spargo propagate cites.txt --undirected --features words.csv -o smooth.npy\n"
    "  spargo propagate graph.mtx --features x.npy --method sign --hops 3 -o 'x{hop}.npy'\n",
    {&FLAGS, &FEATURE_FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run};
// clang-format on
