/* The facts about a graph that `spargo info` shows. */
#include "graph/view/degree.h"
#include "graph/view/view.h"

int64_t spg_graph_self_loop_count(const spg_graph *graph)
{
    const spg_csr csr = spg_in_edges(graph);
    return spg_count_diagonal(&csr);
}

static spg_status summarize_degrees(const spg_graph *graph, spg_degree kind,
                                    spg_degree_facts *facts, spg_error *error)
{
    const spg_tensor *degrees;
    SPG_TRY(spg_cached_degree(graph, kind, &degrees, error));
    const int64_t *counts = spg_elements(degrees), nodes = spg_tensor_numel(degrees);
    int64_t least = nodes > 0 ? counts[0] : 0, most = 0, zeros = 0;
#pragma omp parallel for num_threads(spg_threads_for(nodes)) reduction(min : least) reduction(max : most) reduction(+ : zeros)
    for (int64_t node = 0; node < nodes; node++) {
        least = spg_min_i64(least, counts[node]);
        most = spg_max_i64(most, counts[node]);
        zeros += counts[node] == 0;
    }
    *facts = (spg_degree_facts){least, most, zeros};
    return SPG_OK;
}

spg_status spg_graph_describe(const spg_graph *graph, spg_graph_facts *facts, spg_error *error)
{
    spg_graph_facts found = {.weighted = spg_graph_is_weighted(graph),
                             .symmetric = spg_graph_is_symmetric(graph),
                             .nodes = spg_graph_node_count(graph),
                             .edges = spg_graph_edge_count(graph),
                             .self_loops = spg_graph_self_loop_count(graph),
                             .bytes = spg_sparse_nbytes(graph->adjacency)};
    SPG_TRY(summarize_degrees(graph, SPG_DEGREE_IN, &found.in, error));
    SPG_TRY(summarize_degrees(graph, SPG_DEGREE_OUT, &found.out, error));
    return spg_hand_over_facts(&found, facts, error);
}
