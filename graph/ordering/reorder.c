/* Choosing a graph's stored order. Each method gives the node of each row. */
#include "core/context.h"
#include "core/error.h"
#include "graph/model/permutation.h"
#include "graph/ordering/cuthill_mckee.h"
#include "graph/ordering/metis_split.h"

#include <stdlib.h>

/* With 64 float32 features a node, a part takes half a megabyte: a core's own cache holds it. */
enum {
    NODES_PER_PART = 2048
};

/* A smaller graph is cheap in any order, so it gets the one that was asked for. */
enum {
    BANDED_LEAST_NODES = 1 << 16,
    WIDEST_BAND = 8192,
    NODES_PER_BAND_ROW = 64,
    EDGES_PER_STRAY = 100
};

/* Whether node order keeps nearly all edges by the diagonal, as a grid numbered row by row does.
 * Another order would then only add the moving of features. Every edge is counted, since a sample
 * would depend on the stored order. */
static bool is_banded(const spg_graph *graph)
{
    const spg_csr csr = spg_csr_of(graph->in_edges);
    const int64_t nodes = csr.rows;
    if (nodes < BANDED_LEAST_NODES)
        return false;
    const int64_t band = spg_min_i64(WIDEST_BAND, nodes / NODES_PER_BAND_ROW);
    int64_t strays = 0;
#pragma omp parallel for schedule(dynamic, 1024) reduction(+ : strays) \
    num_threads(spg_threads_for(csr.entries))
    for (int64_t row = 0; row < nodes; row++) {
        const int64_t node = spg_node_of_row(graph, row), end = spg_row_start(&csr, row + 1);
        for (int64_t entry = spg_row_start(&csr, row); entry < end; entry++)
            strays += llabs(node - spg_node_of_row(graph, spg_column_at(&csr, entry))) > band;
    }
    return strays <= csr.entries / EDGES_PER_STRAY;
}

static spg_status order_by_degree(const spg_graph *graph, spg_tensor **order, spg_error *error)
{
    spg_tensor *degrees;
    SPG_TRY(spg_graph_degree(graph, SPG_DEGREE_OUT, &degrees, error));
    const spg_status status = spg_argsort(degrees, 0, true, order, error);
    spg_tensor_release(degrees);
    return status;
}

/* An order needs no exact balance, so hubs' loads are capped, which keeps the k-way method usable.
 * The cap is half of that method's limit, since capping also shrinks the total load. */
static void lighten_hubs(const spg_metis_graph *metis_graph, int64_t parts)
{
    const int64_t mean_part =
        spg_summarize_loads(metis_graph->loads, metis_graph->nodes).total / parts;
    const int64_t most = spg_max_i64(mean_part / SPG_FINE_GRAIN / 2, 1);
    for (int32_t node = 0; node < metis_graph->nodes; node++)
        metis_graph->loads[node] = (int32_t)spg_min_i64(metis_graph->loads[node], most);
}

/* The parts have equally many edges and number a power of two. Ranges of rows with equal edges, as
 * the ranks of a cluster take them, then end where METIS made its first and best cuts. */
static spg_status find_parts(const spg_graph *graph, spg_tensor **part_of, spg_error *error)
{
    spg_status status;
    spg_partition_options options = SPG_PARTITION_OPTIONS_INIT;
    options.balance = SPG_BALANCE_EDGES;
    spg_metis_graph metis_graph = {0};
    SPG_TRY(spg_partition_probe(error));
    SPG_TRY_OR_CLEANUP(spg_metis_graph_of(graph, &options, &metis_graph, error));
    const int64_t parts = INT64_C(1)
                          << spg_bit_width(spg_max_i64(metis_graph.nodes / NODES_PER_PART, 4));
    lighten_hubs(&metis_graph, parts);
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT32, metis_graph.nodes, part_of, error));
    status = spg_split(&metis_graph, parts, options.seed, spg_elements(*part_of), error);
cleanup:
    spg_metis_graph_clear(&metis_graph);
    return status;
}

/* Part after part, and by degree within each. */
static spg_status order_by_parts(const spg_graph *graph, spg_tensor **order, spg_error *error)
{
    spg_status status;
    spg_tensor *part_of = NULL, *by_degree = NULL, *parts = NULL, *by_part = NULL;
    SPG_TRY_OR_CLEANUP(find_parts(graph, &part_of, error));
    SPG_TRY_OR_CLEANUP(order_by_degree(graph, &by_degree, error));
    SPG_TRY_OR_CLEANUP(spg_index_select(part_of, 0, by_degree, &parts, error));
    SPG_TRY_OR_CLEANUP(spg_argsort(parts, 0, false, &by_part, error));
    status = spg_index_select(by_degree, 0, by_part, order, error);
cleanup:
    spg_tensor_release(part_of);
    spg_tensor_release(by_degree);
    spg_tensor_release(parts);
    spg_tensor_release(by_part);
    return status;
}

spg_status spg_graph_reorder(const spg_graph *graph, spg_ordering ordering, spg_graph **result,
                             spg_error *error)
{
    static const struct {
        const char *name;
        spg_status (*find)(const spg_graph *, spg_tensor **, spg_error *);
    } METHODS[] = {[SPG_ORDERING_NONE] = {"node order", NULL},
                   [SPG_ORDERING_DEGREE] = {"order of degree", order_by_degree},
                   [SPG_ORDERING_RCM] = {"reverse Cuthill-McKee order", spg_reverse_cuthill_mckee},
                   [SPG_ORDERING_METIS] = {"the order of METIS's parts", order_by_parts}};
    if ((unsigned)ordering >= SPG_COUNT_OF(METHODS))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not an ordering", (int)ordering);
    spg_status status;
    spg_tensor *order = NULL;
    const bool banded = METHODS[ordering].find && is_banded(graph);
    if (METHODS[ordering].find && !banded)
        SPG_TRY_OR_CLEANUP(METHODS[ordering].find(graph, &order, error));
    SPG_TRY_OR_CLEANUP(spg_progress("ordering", 1, error));
    SPG_TRY_OR_CLEANUP(spg_graph_in_order(graph, order, result, error));
    if (banded)
        spg_note("kept node order, in which neighbours already lie close together");
    else
        spg_note("stored in %s", METHODS[ordering].name);
cleanup:
    spg_tensor_release(order);
    return status;
}
