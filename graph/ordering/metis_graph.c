#include "graph/ordering/metis_graph.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/scan.h"
#include "graph/model/permutation.h"
#include "graph/view/symmetrize.h"

#include <float.h>

int64_t spg_metis_size_limit = INT32_MAX;

static spg_status require_to_fit(int64_t nodes, int64_t neighbours, spg_error *error)
{
    if (nodes + neighbours <= spg_metis_size_limit)
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "the graph is too large for METIS, which takes at most %" PRId64
                    " nodes and ends of edges together; the orders degree and rcm have no limit",
                    spg_metis_size_limit);
}

static spg_status allocate(int64_t nodes, int64_t neighbours, bool weighted,
                           spg_metis_graph *metis_graph, spg_error *error)
{
    *metis_graph =
        (spg_metis_graph){.nodes = (int32_t)nodes,
                          .offsets = spg_alloc(nodes + 1, sizeof(int32_t)),
                          .neighbours = spg_alloc(neighbours, sizeof(int32_t)),
                          .loads = spg_alloc(nodes, sizeof(int32_t)),
                          .costs = weighted ? spg_alloc(neighbours, sizeof(int32_t)) : NULL};
    if (!metis_graph->offsets || !metis_graph->neighbours || !metis_graph->loads ||
        (weighted && !metis_graph->costs))
        return spg_out_of_memory(error);
    metis_graph->offsets[nodes] = (int32_t)neighbours;
    return SPG_OK;
}

void spg_metis_graph_clear(spg_metis_graph *metis_graph)
{
    spg_free(metis_graph->offsets);
    spg_free(metis_graph->neighbours);
    spg_free(metis_graph->loads);
    spg_free(metis_graph->costs);
    *metis_graph = (spg_metis_graph){0};
}

/* Maps weights to integer costs: an edge costs 1 plus its fraction of a budget, so that the costs'
 * sum fits 32 bits whatever the weights. */
typedef struct cost_scale {
    double heaviest, cost_of_heaviest;
} cost_scale;

static double relative_weight(double weight, double heaviest)
{
    return fmin(weight / heaviest, 1); /* two directions may have added up to infinity */
}

static cost_scale cost_scale_for(const spg_csr *edges)
{
    const double *weights = edges->values;
    double heaviest = DBL_MIN, total = 0;
    for (int64_t entry = 0; entry < edges->entries; entry++)
        heaviest = fmin(fmax(heaviest, weights[entry]), DBL_MAX);
    for (int64_t entry = 0; entry < edges->entries; entry++)
        total += relative_weight(weights[entry], heaviest);
    const double budget = (double)(INT32_MAX - edges->entries) / 4;
    return (cost_scale){heaviest, budget / fmax(total, 1)};
}

static void copy_without_loops(const spg_csr *edges, const int64_t *starts, bool load_edges,
                               const spg_metis_graph *metis_graph)
{
    const double *weights = edges->values;
    const cost_scale scale = weights ? cost_scale_for(edges) : (cost_scale){0};
#pragma omp parallel for num_threads(spg_threads_for(edges->entries + edges->rows))
    for (int64_t node = 0; node < edges->rows; node++) {
        const int64_t stop = spg_row_start(edges, node + 1);
        int64_t kept = starts[node];
        for (int64_t entry = spg_row_start(edges, node); entry < stop; entry++) {
            if (spg_column_at(edges, entry) == node)
                continue;
            if (weights)
                metis_graph->costs[kept] =
                    1 + (int32_t)(scale.cost_of_heaviest *
                                  relative_weight(weights[entry], scale.heaviest));
            metis_graph->neighbours[kept++] = (int32_t)spg_column_at(edges, entry);
        }
        metis_graph->offsets[node] = (int32_t)starts[node];
        metis_graph->loads[node] = load_edges ? (int32_t)(kept - starts[node]) : 1;
    }
}

static spg_status from_symmetrized(const spg_csr *edges, spg_balance balance,
                                   spg_metis_graph *metis_graph, spg_error *error)
{
    spg_status status;
    int64_t *starts = spg_alloc(edges->rows, sizeof *starts);
    if (!starts)
        return spg_out_of_memory(error);
#pragma omp parallel for num_threads(spg_threads_for(edges->entries + edges->rows))
    for (int64_t node = 0; node < edges->rows; node++)
        starts[node] = spg_row_length(edges, node) - (spg_csr_find(edges, node, node) >= 0);
    const int64_t neighbours = spg_exclusive_scan(starts, edges->rows);
    SPG_TRY_OR_CLEANUP(require_to_fit(edges->rows, neighbours, error));
    SPG_TRY_OR_CLEANUP(
        allocate(edges->rows, neighbours, edges->values != NULL, metis_graph, error));
    copy_without_loops(edges, starts, balance == SPG_BALANCE_EDGES && neighbours > 0, metis_graph);
cleanup:
    spg_free(starts);
    return status;
}

spg_status spg_metis_graph_of(const spg_graph *graph, const spg_partition_options *options,
                              spg_metis_graph *metis_graph, spg_error *error)
{
    const int64_t nodes = spg_graph_node_count(graph);
    const int64_t fewest_neighbours = spg_max_i64(spg_graph_edge_count(graph) - nodes, 0);
    const bool weighted = options->minimize == SPG_MINIMIZE_WEIGHT;
    SPG_TRY(require_to_fit(nodes, fewest_neighbours, error));
    if (weighted)
        SPG_TRY(spg_require_weights_within(
            graph, 0, DBL_MAX, "--minimize weight needs finite weights, none negative", error));
    spg_sparse *symmetrized;
    SPG_TRY(spg_symmetrized_graph(graph, spg_nodes_of_rows(graph), weighted, &symmetrized, error));
    const spg_csr edges = spg_csr_of(symmetrized);
    const spg_status status = from_symmetrized(&edges, options->balance, metis_graph, error);
    spg_sparse_release(symmetrized);
    return status;
}

/* `numbers` gives each node of `whole` its number in the subgraph, or -1. */
static void copy_numbered(const spg_metis_graph *whole, const int32_t *numbers,
                          const spg_metis_graph *metis_graph)
{
    int32_t kept = 0;
    for (int32_t node = 0; node < whole->nodes; node++) {
        if (numbers[node] < 0)
            continue;
        metis_graph->offsets[numbers[node]] = kept;
        metis_graph->loads[numbers[node]] = whole->loads[node];
        for (int32_t entry = whole->offsets[node]; entry < whole->offsets[node + 1]; entry++) {
            if (numbers[whole->neighbours[entry]] < 0)
                continue;
            if (whole->costs)
                metis_graph->costs[kept] = whole->costs[entry];
            metis_graph->neighbours[kept++] = numbers[whole->neighbours[entry]];
        }
    }
    metis_graph->offsets[metis_graph->nodes] = kept;
}

spg_status spg_metis_subgraph(const spg_metis_graph *whole, const int32_t *side_of, int32_t side,
                              spg_metis_graph *metis_graph, spg_error *error)
{
    int32_t *numbers = spg_alloc(whole->nodes, sizeof *numbers), nodes = 0, most_neighbours = 0;
    if (!numbers)
        return spg_out_of_memory(error);
    for (int32_t node = 0; node < whole->nodes; node++) {
        numbers[node] = side_of[node] == side ? nodes++ : -1;
        if (side_of[node] == side)
            most_neighbours += whole->offsets[node + 1] - whole->offsets[node];
    }
    const spg_status status =
        allocate(nodes, most_neighbours, whole->costs != NULL, metis_graph, error);
    if (status == SPG_OK)
        copy_numbered(whole, numbers, metis_graph);
    spg_free(numbers);
    return status;
}

spg_load_summary spg_summarize_loads(const int32_t *loads, int64_t count)
{
    spg_load_summary facts = {0};
    for (int64_t i = 0; i < count; i++) {
        facts.total += loads[i];
        facts.heaviest = spg_max_i64(facts.heaviest, loads[i]);
    }
    return facts;
}
