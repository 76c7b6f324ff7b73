#include "memory.h"

#include <string.h>

/* In the order of spg_aggregation. */
#define OP_CHOICES "sum|mean|min|max|var|std|median|weighted-mean"

typedef struct op_list {
    spg_aggregation ops[SPG_AGGREGATE_WEIGHTED_MEAN + 1];
    const char *names[SPG_AGGREGATE_WEIGHTED_MEAN + 1];
    int count;
} op_list;

static spg_status add_ops(const char *words, op_list *list, spg_error *error)
{
    for (const char *word = words;; word++) {
        const int length = (int)strcspn(word, ","), op = find_choice(OP_CHOICES, word, length);
        if (op < 0)
            return fail(error, SPG_ERROR_ARGUMENT, "--op takes some of %s, not \"%.*s\"",
                        OP_CHOICES, length, word);
        for (int i = 0; i < list->count; i++)
            if (list->ops[i] == (spg_aggregation)op)
                return fail(error, SPG_ERROR_ARGUMENT, "--op lists %.*s twice", length, word);
        list->ops[list->count] = op;
        list->names[list->count++] = spg_aggregation_name(op);
        if (*(word += length) == '\0')
            return SPG_OK;
    }
}

static void describe(session *self, const op_list *list)
{
    say(&self->journal, "%s over incoming edges",
        list->count == 1 ? list->names[0] : counted(list->count, "aggregate").text);
}

static spg_status compute(session *self, const op_list *list)
{
    if (removes_own_labels(self))
        return spg_aggregate_labels(self->graph, self->labels.known,
                                    spg_names_count(self->labels.classes), self->given.dtype,
                                    list->ops, list->count, &self->values, &self->error);
    return spg_aggregate(self->graph, spg_table_values(self->features), list->ops, list->count,
                         &self->values, &self->error);
}

static spg_status run_in_memory(session *self, const op_list *list)
{
    settings *given = &self->given;
    given->feature_file.precision = SPG_PRECISION_FULL;
    if (given->learning.labels && given->dtype == SPG_DTYPE_AUTO)
        given->dtype = SPG_FLOAT64;
    TRY(read_inputs(self));
    TRY(use_labels_as_features(self));
    enter_phase(&self->journal, COMPUTE);
    TRY(compute(self, list));
    describe(self, list);
    say_how_it_ran(self);
    TRY(hint_at_direction(self));
    if (list->count > 1)
        TRY(name_side_by_side(self, list->names, list->count));
    else
        self->columns = spg_names_retain(spg_table_columns(self->features));
    return deliver(self, self->values, given->output);
}

static spg_status run(session *self)
{
    const settings *given = &self->given;
    op_list list = {0};
    for (int i = 0; i < given->ops.count; i++)
        TRY(add_ops(given->ops.words[i], &list, &self->error));
    if (list.count == 0)
        TRY(add_ops("mean", &list, &self->error));
    TRY(require_features_or_labels(self));
    TRY(check_result_path(self, given->output));
    bool left;
    TRY(aggregate_in_panels(self, list.ops, list.count, &left));
    if (left)
        return explain_shortage(self, run_in_memory(self, &list));
    describe(self, &list);
    say_what_was_written(self);
    return SPG_OK;
}

// clang-format off
static const flag_group FLAGS = {"Aggregation", (const flag[]){
    {"op", WORDS, SETTING(ops), "A,B", .help = "one or more of the above, side by side (mean)"},
    {0}}};

const command AGGREGATE = {
    "aggregate", "GRAPH", "summarise each node's neighbours' features",
    "Reduces the messages that reach each node: weight times the source's features, along each\n"
    "incoming edge. A node with no messages gets 0. With --labels instead of --features, each\n"
    "node sends a one-hot row.\n\n"
    "  sum, min, max\n"
    "  mean            over the number of messages\n"
    "  weighted-mean   over the sum of their weights\n"
    "  var, std        the population's\n"
    "  median          the lower middle",
    "  spargo aggregate payments.csv --features accounts.csv --op mean,max,std\n"
    "  spargo aggregate matrix.mtx --reverse --features x.npy --op sum -o product.npy\n",
    {&FLAGS, &FEATURE_FLAGS, &LABEL_FLAGS, &OWN_LABEL_FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS,
     &TEXT_FLAGS, &MEMORY_FLAGS, &RUN_FLAGS}, run};
// clang-format on
