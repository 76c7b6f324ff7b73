/* Components are found on rows, by weak.c or strong.c, and then named after their first nodes. */
#include "graph/structure/components.h"

#include "graph/view/union_find.h"

static spg_status name_after_first_nodes(const spg_graph *graph, int64_t *leaders, spg_error *error)
{
    const int64_t rows = graph->nodes->count;
    int64_t *firsts = spg_alloc(rows, sizeof *firsts);
    if (!firsts)
        return spg_out_of_memory(error);
#pragma omp parallel num_threads(spg_threads_for(rows))
    {
#pragma omp for
        for (int64_t row = 0; row < rows; row++)
            firsts[row] = spg_node_of_row(graph, row);
#pragma omp for
        for (int64_t node = 0; node < rows; node++)
            spg_atomic_min(&firsts[leaders[spg_row_of_node(graph, node)]], node);
#pragma omp for
        for (int64_t row = 0; row < rows; row++)
            leaders[row] = firsts[leaders[row]];
    }
    spg_free(firsts);
    return SPG_OK;
}

spg_status spg_components(const spg_graph *graph, spg_connection connection,
                          spg_tensor **components, spg_error *error)
{
    if ((unsigned)connection > SPG_CONNECTION_STRONG)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not a kind of connection",
                        (int)connection);
    spg_tensor *by_row;
    spg_note_native("finding components");
    SPG_TRY(spg_empty_vector(SPG_INT64, graph->nodes->count, &by_row, error));
    int64_t *leaders = spg_elements(by_row);
    const bool weak = connection == SPG_CONNECTION_WEAK || spg_in_edges_are_out_edges(graph);
    spg_status status = (weak ? spg_weak_components : spg_strong_components)(graph, leaders, error);
    if (status == SPG_OK && (!weak || spg_is_reordered(graph)))
        status = name_after_first_nodes(graph, leaders, error);
    return spg_deliver_by_node(status, graph, by_row, components, error);
}
