#include "memory.h"
#include "outputs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static spg_status deliver_each_hop(session *self)
{
    const int64_t width = spg_names_count(self->columns);
    for (int64_t hop = 0; hop <= self->given.propagate.hops; hop++) {
        file_path path;
        spg_tensor *panel;
        TRY(spg_slice(self->values, 1, hop * width, (hop + 1) * width, 1, &panel, &self->error));
        const spg_status status = deliver(self, panel, result_path(&self->given, hop, &path));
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

/* Only the names of their columns are needed afterwards. */
static spg_status consume_features(session *self)
{
    if (removes_own_labels(self))
        return spg_propagate_labels(self->graph, self->labels.known,
                                    spg_names_count(self->labels.classes), self->given.dtype,
                                    &self->given.propagate, &self->values, &self->error);
    spg_tensor *features = spg_tensor_retain(spg_table_values(self->features));
    const spg_status status = spg_propagate_overwriting(
        self->graph, features, &self->given.propagate, &self->values, &self->error);
    spg_tensor_release(features);
    return status;
}

static spg_status run_in_memory(session *self, bool file_each)
{
    const settings *given = &self->given;
    TRY(read_inputs(self));
    TRY(use_labels_as_features(self));
    enter_phase(&self->journal, COMPUTE);
    TRY(consume_features(self));
    describe_propagation(self);
    say_how_it_ran(self);
    TRY(hint_at_direction(self));
    if (given->propagate.method == SPG_METHOD_SIGN && !file_each)
        TRY(name_columns_by_hop(self));
    else
        self->columns = spg_names_retain(spg_table_columns(self->features));
    if (!file_each)
        return deliver(self, self->values, given->output);
    spg_begin_output_set();
    return spg_end_output_set(deliver_each_hop(self), &self->error);
}

static spg_status run(session *self)
{
    const char *output = self->given.output;
    const bool file_each = writes_each_hop(&self->given);
    bool left;
    TRY(require_features_or_labels(self));
    if (output && strstr(output, HOP_MARK) && !file_each)
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "%s in -o needs --method sign, which keeps every hop", HOP_MARK);
    TRY(check_result_paths(self));
    TRY(propagate_in_panels(self, &left));
    if (left) {
        TRY(explain_shortage(self, run_in_memory(self, file_each)));
    } else {
        describe_propagation(self);
        say_what_was_written(self);
    }
    mention_older_hops(self);
    return SPG_OK;
}

// clang-format off
const command PROPAGATE = {
    "propagate", "GRAPH", "smooth node features over the graph",
    "Multiplies the features X by the normalised adjacency matrix S. The defaults give\n"
    "PyTorch Geometric's results. With --labels instead of --features, X is one-hot.\n\n"
    "  sgc     S^K X\n"
    "  sign    X, SX, ..., S^K X side by side, or a file each with -o x{hop}.npy\n"
    "  appnp   K steps of H = (1 - A) S H + A X\n"
    "  ssgc    A X + (1 - A) / K (S X + ... + S^K X)\n"
    "  heat    exp(-T (I - S)) X",
    "  spargo propagate cites.txt --undirected --features words.csv -o smooth.npy\n"
    "  spargo propagate papers.spg --features x.npy --memory 48G -o smooth.npy\n"
    "  spargo propagate graph.mtx --features x.npy --method sign --hops 3 -o 'x{hop}.npy'\n",
    {&PROPAGATION_FLAGS, &FEATURE_FLAGS, &LABEL_FLAGS, &OWN_LABEL_FLAGS, &RESULT_FLAGS,
     &GRAPH_FLAGS, &TEXT_FLAGS, &MEMORY_FLAGS, &RUN_FLAGS}, run};
// clang-format on
