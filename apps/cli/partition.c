#include "session.h"

static spg_status report(session *self, spg_partition_quality quality)
{
    const partition_settings *given = &self->given.partition;
    say(&self->journal, "%s by METIS, %s cut, the largest with %.3f times the mean %s",
        counted(given->parts, "part").text, counted(quality.cut, "undirected edge").text,
        quality.imbalance, given->options.balance == SPG_BALANCE_EDGES ? "edges" : "nodes");
    TRY(record(&self->journal, "cut", json_integer(quality.cut), &self->error));
    return record(&self->journal, "imbalance", json_real(quality.imbalance), &self->error);
}

static spg_status run(session *self)
{
    const partition_settings *given = &self->given.partition;
    if (given->parts == 0)
        return fail(&self->error, SPG_ERROR_ARGUMENT, "say how many parts to make, with --parts K");
    if (given->parts > 1)
        TRY(spg_partition_probe(&self->error));
    self->given.graph_file.nonnegative = given->options.minimize == SPG_MINIMIZE_WEIGHT;
    TRY(check_result_path(self, self->given.output));
    TRY(read_inputs(self));

    spg_partition_quality quality;
    enter_phase(&self->journal, COMPUTE);
    TRY(spg_partition(self->graph, given->parts, &given->options, &self->values, &quality,
                      &self->error));
    TRY(report(self, quality));
    TRY(spg_names_create((const char *[]){"part"}, 1, &self->columns, &self->error));
    return deliver(self, self->values, self->given.output);
}

// clang-format off
static const flag_group FLAGS = {"Partitioning", (const flag[]){
    {"parts", INTEGER, SETTING(partition.parts), "K", "how many (required)", 1, 1e18},
    {"balance", CHOICE, SETTING(partition.options.balance), "nodes|edges",
     .help = "what the parts get equal shares of (nodes)"},
    {"minimize", CHOICE, SETTING(partition.options.minimize), "edges|weight",
     .help = "what to cut least of (edges)"},
    {"seed", INTEGER, SETTING(partition.options.seed), "N", "the same seed gives the same parts (0)",
     0, 1e18},
    {0}}};

const command PARTITION = {
    "partition", "GRAPH", "split the nodes into equal parts with few edges between them",
    "Each node's part, from 0 to K-1, by METIS. Directions and self-loops are ignored. --stats\n"
    "gains the cut, in undirected edges, and the imbalance: the largest part over the mean.",
    "  spargo partition mesh.graph --parts 8 -o parts.csv\n"
    "  spargo partition links.txt --parts 16 --balance edges --stats quality.json\n",
    {&FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run};
// clang-format on
