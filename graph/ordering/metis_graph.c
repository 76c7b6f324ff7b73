#include "graph/ordering/metis_graph.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/scan.h"
#include "graph/model/permutation.h"
#include "graph/view/symmetrize.h"

#include <float.h>

int64_t spg_mesh_limit = INT32_MAX;

static spg_status require_to_fit(int64_t nodes, int64_t neighbours, spg_error *error)
{
    if (nodes + neighbours <= spg_mesh_limit)
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "the graph is too large for METIS, which takes at most %" PRId64
                    " nodes and ends of edges together; the orders degree and rcm have no limit",
                    spg_mesh_limit);
}

static spg_status allocate(int64_t nodes, int64_t neighbours, bool weighted, spg_mesh *mesh,
                           spg_error *error)
{
    *mesh = (spg_mesh){.nodes = (int32_t)nodes,
                       .offsets = spg_alloc(nodes + 1, sizeof(int32_t)),
                       .neighbours = spg_alloc(neighbours, sizeof(int32_t)),
                       .loads = spg_alloc(nodes, sizeof(int32_t)),
                       .costs = weighted ? spg_alloc(neighbours, sizeof(int32_t)) : NULL};
    if (!mesh->offsets || !mesh->neighbours || !mesh->loads || (weighted && !mesh->costs))
        return spg_out_of_memory(error);
    mesh->offsets[nodes] = (int32_t)neighbours;
    return SPG_OK;
}

void spg_mesh_clear(spg_mesh *mesh)
{
    spg_free(mesh->offsets);
    spg_free(mesh->neighbours);
    spg_free(mesh->loads);
    spg_free(mesh->costs);
    *mesh = (spg_mesh){0};
}

/* An edge costs 1 and its share of a budget, so that the costs' sum fits whatever the weights. */
typedef struct tariff {
    double heaviest, cost_of_heaviest;
} tariff;

static double relative_weight(double weight, double heaviest)
{
    return fmin(weight / heaviest, 1); /* two directions may have added up to infinity */
}

static tariff tariff_for(const spg_csr *edges)
{
    const double *weights = edges->values;
    double heaviest = DBL_MIN, total = 0;
    for (int64_t entry = 0; entry < edges->entries; entry++)
        heaviest = fmin(fmax(heaviest, weights[entry]), DBL_MAX);
    for (int64_t entry = 0; entry < edges->entries; entry++)
        total += relative_weight(weights[entry], heaviest);
    const double budget = (double)(INT32_MAX - edges->entries) / 4;
    return (tariff){heaviest, budget / fmax(total, 1)};
}

static void copy_without_loops(const spg_csr *edges, const int64_t *starts, bool load_edges,
                               const spg_mesh *mesh)
{
    const double *weights = edges->values;
    const tariff price = weights ? tariff_for(edges) : (tariff){0};
#pragma omp parallel for num_threads(spg_threads_for(edges->entries + edges->rows))
    for (int64_t node = 0; node < edges->rows; node++) {
        const int64_t stop = spg_row_start(edges, node + 1);
        int64_t kept = starts[node];
        for (int64_t entry = spg_row_start(edges, node); entry < stop; entry++) {
            if (spg_column_at(edges, entry) == node)
                continue;
            if (weights)
                mesh->costs[kept] = 1 + (int32_t)(price.cost_of_heaviest *
                                                  relative_weight(weights[entry], price.heaviest));
            mesh->neighbours[kept++] = (int32_t)spg_column_at(edges, entry);
        }
        mesh->offsets[node] = (int32_t)starts[node];
        mesh->loads[node] = load_edges ? (int32_t)(kept - starts[node]) : 1;
    }
}

static spg_status mesh_of_skeleton(const spg_csr *edges, spg_balance balance, spg_mesh *mesh,
                                   spg_error *error)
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
    SPG_TRY_OR_CLEANUP(allocate(edges->rows, neighbours, edges->values != NULL, mesh, error));
    copy_without_loops(edges, starts, balance == SPG_BALANCE_EDGES && neighbours > 0, mesh);
cleanup:
    spg_free(starts);
    return status;
}

spg_status spg_mesh_of_graph(const spg_graph *graph, const spg_partition_options *options,
                             spg_mesh *mesh, spg_error *error)
{
    const int64_t nodes = spg_graph_node_count(graph);
    const int64_t fewest_neighbours = spg_max_i64(spg_graph_edge_count(graph) - nodes, 0);
    const bool weighted = options->minimize == SPG_MINIMIZE_WEIGHT;
    SPG_TRY(require_to_fit(nodes, fewest_neighbours, error));
    if (weighted)
        SPG_TRY(spg_require_weights_within(
            graph, 0, DBL_MAX, "--minimize weight needs finite weights, none negative", error));
    spg_sparse *skeleton;
    SPG_TRY(spg_symmetrized_graph(graph, spg_nodes_of_rows(graph), weighted, &skeleton, error));
    const spg_csr edges = spg_csr_of(skeleton);
    const spg_status status = mesh_of_skeleton(&edges, options->balance, mesh, error);
    spg_sparse_release(skeleton);
    return status;
}

/* `numbers` gives each node of `whole` its place in `mesh`, or -1. */
static void copy_numbered(const spg_mesh *whole, const int32_t *numbers, const spg_mesh *mesh)
{
    int32_t kept = 0;
    for (int32_t node = 0; node < whole->nodes; node++) {
        if (numbers[node] < 0)
            continue;
        mesh->offsets[numbers[node]] = kept;
        mesh->loads[numbers[node]] = whole->loads[node];
        for (int32_t entry = whole->offsets[node]; entry < whole->offsets[node + 1]; entry++) {
            if (numbers[whole->neighbours[entry]] < 0)
                continue;
            if (whole->costs)
                mesh->costs[kept] = whole->costs[entry];
            mesh->neighbours[kept++] = numbers[whole->neighbours[entry]];
        }
    }
    mesh->offsets[mesh->nodes] = kept;
}

spg_status spg_mesh_of_side(const spg_mesh *whole, const int32_t *side_of, int32_t side,
                            spg_mesh *mesh, spg_error *error)
{
    int32_t *numbers = spg_alloc(whole->nodes, sizeof *numbers), nodes = 0, most_neighbours = 0;
    if (!numbers)
        return spg_out_of_memory(error);
    for (int32_t node = 0; node < whole->nodes; node++) {
        numbers[node] = side_of[node] == side ? nodes++ : -1;
        if (side_of[node] == side)
            most_neighbours += whole->offsets[node + 1] - whole->offsets[node];
    }
    const spg_status status = allocate(nodes, most_neighbours, whole->costs != NULL, mesh, error);
    if (status == SPG_OK)
        copy_numbered(whole, numbers, mesh);
    spg_free(numbers);
    return status;
}

spg_load_facts spg_survey_loads(const int32_t *loads, int64_t count)
{
    spg_load_facts facts = {0};
    for (int64_t i = 0; i < count; i++) {
        facts.total += loads[i];
        facts.heaviest = spg_max_i64(facts.heaviest, loads[i]);
    }
    return facts;
}
