#include "graph/view/view.h"

#include <spargo/network.h>

spg_status spg_largest_component(const spg_graph *graph, spg_tensor **nodes, spg_error *error)
{
    spg_status status;
    spg_tensor *components, *found = NULL;
    const int64_t count = graph->nodes->count;
    SPG_TRY(spg_components(graph, SPG_CONNECTION_WEAK, &components, error));
    const int64_t *firsts = spg_elements(components);
    int64_t *sizes = spg_alloc_zeroed(count + 1, sizeof *sizes), largest = 0;
    SPG_TRY_OR_CLEANUP(sizes ? SPG_OK : spg_out_of_memory(error));
    for (int64_t node = 0; node < count; node++)
        sizes[firsts[node]]++;
    for (int64_t first = 0; first < count; first++)
        largest = sizes[first] > sizes[largest] ? first : largest;
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, sizes[largest], &found, error));
    for (int64_t node = 0, *kept = spg_elements(found); node < count; node++)
        if (firsts[node] == largest)
            *kept++ = node;
cleanup:
    spg_free(sizes);
    spg_tensor_release(components);
    return spg_deliver(status, found, nodes);
}
