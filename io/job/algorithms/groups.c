/* Algorithms that divide the nodes into groups. */
#include "io/job/algorithms/algorithms.h"

#include <stdlib.h>

/* For a result in which each group is named after one of the nodes. */
static spg_status summarise(spg_job *job, const char *kind, const char *plural)
{
    const int64_t *names = spg_tensor_data(job->result.values),
                  nodes = spg_graph_node_count(job->graph);
    spg_enter_phase(&job->log, SPG_PHASE_WRITE);
    int64_t *sizes = calloc(nodes + 1, sizeof *sizes), count = 0, largest = 0;
    if (!sizes)
        return spg_out_of_memory(&job->error);
    for (int64_t node = 0; node < nodes; node++) {
        count += ++sizes[names[node]] == 1;
        largest = spg_max_i64(largest, sizes[names[node]]);
    }
    free(sizes);
    job->result.categories =
        spg_names_retain(job->shown ? job->shown : spg_graph_nodes(job->graph));
    job->result.are_groups = true;
    spg_report(&job->log, "%s %s%s, %s %s", spg_counted(count, "").text, kind,
               count == 1 ? job->algorithm->column : plural, count == 1 ? "of" : "the largest of",
               spg_counted(largest, "node").text);
    SPG_TRY(spg_record(&job->log, plural, json_integer(count), &job->error));
    return spg_record(&job->log, "largest", json_integer(largest), &job->error);
}

typedef struct component_settings {
    spg_connection connection;
} component_settings;

static spg_status run_components(spg_job *job)
{
    const component_settings *own = spg_own_options(job);
    SPG_TRY(spg_components(job->graph, own->connection, &job->result.values, &job->error));
    return summarise(job, own->connection == SPG_CONNECTION_STRONG ? "strong " : "", "components");
}

static spg_status run_communities(spg_job *job)
{
    const spg_communities_options *options = spg_own_options(job);
    SPG_TRY(spg_communities(job->graph, options, &job->result.values, &job->error));
    spg_report(&job->log, "label propagation for %s",
               spg_counted(options->iterations, "iteration").text);
    return summarise(job, "", "communities");
}

typedef struct partition_settings {
    spg_partition_options options;
    int64_t parts;
} partition_settings;

static spg_status check_partition(spg_job *job)
{
    const partition_settings *own = spg_own_options(job);
    job->given.graph_file.nonnegative = own->options.minimize == SPG_MINIMIZE_WEIGHT;
    return own->parts > 1 ? spg_partition_probe(&job->error) : SPG_OK;
}

static spg_status run_partition(spg_job *job)
{
    const partition_settings *own = spg_own_options(job);
    spg_partition_quality quality;
    SPG_TRY(spg_partition(job->graph, own->parts, &own->options, &job->result.values, &quality,
                          &job->error));
    spg_report(&job->log, "%s by METIS, %s cut, the largest with %.3f times the mean %s",
               spg_counted(own->parts, "part").text,
               spg_counted(quality.cut, "undirected edge").text, quality.imbalance,
               own->options.balance == SPG_BALANCE_EDGES ? "edges" : "nodes");
    SPG_TRY(spg_record(&job->log, "cut", json_integer(quality.cut), &job->error));
    return spg_record(&job->log, "imbalance", json_real(quality.imbalance), &job->error);
}

// clang-format off
static const spg_option_group COMPONENTS = {"Components", (const spg_option[]){
    {"strong", SPG_CONSTANT, SPG_OWN(component_settings, connection),
     .help = "only nodes with a path each way belong together", .lowest = SPG_CONNECTION_STRONG},
    {0}}};

static const spg_option_group COMMUNITIES = {"Communities", (const spg_option[]){
    {"iterations", SPG_INTEGER, SPG_OWN(spg_communities_options, iterations), "N",
     "how often the nodes take a new label", 0, SPG_UNBOUNDED},
    {0}}};

static const spg_option_group PARTITION = {"Partitioning", (const spg_option[]){
    {"parts", SPG_INTEGER, SPG_OWN(partition_settings, parts), "K", "how many", 1, SPG_UNBOUNDED},
    {"balance", SPG_CHOICE, SPG_OWN(partition_settings, options.balance), "nodes|edges",
     .help = "what the parts get equal shares of"},
    {"minimize", SPG_CHOICE, SPG_OWN(partition_settings, options.minimize), "edges|weight",
     .help = "what to cut least of"},
    {"seed", SPG_INTEGER, SPG_OWN(partition_settings, options.seed), "N",
     "the same seed gives the same parts", 0, SPG_UNBOUNDED},
    {0}}};

static const char GROUPS[] = "An int64 vector: the position in `graph.nodes` of the node that names each group.";

const spg_algorithm SPG_GROUPING_ALGORITHMS[] = {
    {"components", "find the connected parts",
     "Each node's component, named after its first node. Direction counts only with --strong.",
     "  spargo components links.txt -o components.tsv\n"
     "  spargo components imports.csv --strong\n",
     run_components, {&COMPONENTS}, SPG_DEFAULTS(component_settings, {SPG_CONNECTION_WEAK}),
     .weights = SPG_WEIGHTS_IGNORED, .column = "component", .returns = GROUPS},
    {"communities", "find communities by label propagation",
     "Each node starts with its own name as a label, and all keep taking the commonest label among\n"
     "their neighbours, or of several the first in node order. Weights are ignored.",
     "  spargo communities friends.csv --undirected\n"
     "  spargo communities links.txt --iterations 20 -o communities.csv\n",
     run_communities, {&COMMUNITIES},
     SPG_DEFAULTS(spg_communities_options, SPG_COMMUNITIES_OPTIONS_INIT),
     .weights = SPG_WEIGHTS_IGNORED, .column = "community", .returns = GROUPS},
    {"partition", "split the nodes into equal parts with few edges between them",
     "Each node's part, from 0 to K-1, by METIS. Directions and self-loops are ignored. --stats\n"
     "gains the cut, in undirected edges, and the imbalance: the largest part over the mean.",
     "  spargo partition mesh.graph --parts 8 -o parts.csv\n"
     "  spargo partition links.txt --parts 16 --balance edges --stats quality.json\n",
     run_partition, {&PARTITION}, SPG_DEFAULTS(partition_settings, {SPG_PARTITION_OPTIONS_INIT, 0}),
     .required = "parts", .column = "part", .returns = "An int64 vector in node order.",
     .check = check_partition},
    {0}};
// clang-format on
