#include "session.h"

/* In the order of spg_degree. */
static const char *const HEADINGS[] = {"in", "out", "in_weight", "out_weight"};

static spg_status run(session *self)
{
    self->ranked = true;
    TRY(check_result_path(self, self->given.output));
    TRY(read_inputs(self));
    enter_phase(&self->journal, COMPUTE);
    const int count = spg_graph_is_weighted(self->graph) ? 4 : 2;
    spg_tensor *degrees[COUNT_OF(HEADINGS)] = {NULL};
    spg_status status = spg_names_create(HEADINGS, count, &self->columns, &self->error);
    for (int kind = 0; kind < count && status == SPG_OK; kind++)
        status = spg_graph_degree(self->graph, kind, &degrees[kind], &self->error);
    if (status == SPG_OK)
        status =
            spg_stack((const spg_tensor *const *)degrees, count, 1, &self->values, &self->error);
    for (int kind = 0; kind < count; kind++)
        spg_tensor_release(degrees[kind]);
    TRY(status);
    return deliver(self, self->values, self->given.output);
}

// clang-format off
static const flag_group FLAGS = {"Degrees", (const flag[]){
    {"top", INTEGER, SETTING(top), "K", "only the K with the most incoming edges", 1, 1e18},
    {0}}};

const command DEGREE = {
    "degree", "GRAPH", "count each node's edges",
    "The edges into and out of each node, and for a weighted graph the sums of their weights.",
    "  spargo degree links.txt --top 10\n"
    "  spargo degree trade.csv --weight-column tonnes -o degrees.csv\n",
    {&FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run};
// clang-format on
