/* A tree of shortest paths, by a breadth-first search over the edges that such paths use. Taking
 * any such edge for each node could close a cycle of edges of length 0. */
#include "graph/view/view.h"

#include "formats/backend/backend.h"

#include <spargo/network.h>

enum {
    UNSEEN = -2
};

static spg_status grow_tree(spg_csr out, const int64_t *sources, int64_t source_count,
                            const double *distances, int64_t *predecessors, spg_error *error)
{
    int64_t *queue = spg_alloc(out.rows, sizeof *queue), end = 0;
    if (!queue)
        return spg_out_of_memory(error);
    for (int64_t u = 0; u < out.rows; u++)
        predecessors[u] = distances[u] < INFINITY ? UNSEEN : -1;
    for (int64_t i = 0; i < source_count; i++)
        if (predecessors[sources[i]] == UNSEEN)
            predecessors[queue[end++] = sources[i]] = -1;
    for (int64_t next = 0; next < end; next++) {
        const int64_t u = queue[next];
        SPG_FOR_EDGES (entry, v, &out, u)
            if (predecessors[v] == UNSEEN &&
                distances[u] + spg_weight_at(&out, entry) == distances[v])
                predecessors[queue[end++] = v] = u;
    }
    spg_free(queue);
    for (int64_t u = 0; u < out.rows; u++)
        if (predecessors[u] == UNSEEN)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                            "the distances are not those from these sources");
    return SPG_OK;
}

spg_status spg_predecessors(const spg_graph *graph, const int64_t *sources, int64_t source_count,
                            const spg_tensor *distances, bool lengths, spg_tensor **predecessors,
                            spg_error *error)
{
    spg_status status;
    spg_csr out;
    spg_tensor *packed, *found = NULL;
    const int64_t nodes = graph->nodes->count;
    for (int64_t i = 0; i < source_count; i++)
        if (sources[i] < 0 || sources[i] >= nodes)
            return SPG_FAIL(error, SPG_ERROR_INDEX, "the source %" PRId64 " is no node",
                            sources[i]);
    if (spg_tensor_numel(distances) != nodes)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "each of the %" PRId64 " nodes needs a distance",
                        nodes);
    SPG_TRY(spg_out_edges_by_node(graph, lengths, &graph, &out, error));
    SPG_TRY(spg_pack_on(SPG_DEVICE_CPU, distances, SPG_FLOAT64, &packed, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, nodes, &found, error));
    status =
        grow_tree(out, sources, source_count, spg_elements(packed), spg_elements(found), error);
cleanup:
    spg_tensor_release(packed);
    return spg_deliver(status, found, predecessors);
}
