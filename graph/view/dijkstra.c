/* Dijkstra's method on a binary heap that keeps its stale leads. It takes one thread, but follows
 * no edge twice, whatever the weights. */
#include "graph/view/dijkstra.h"

enum {
    LEADS_BETWEEN_REPORTS = 1 << 16
};

static void sift_up(spg_lead *heap, int64_t place)
{
    const spg_lead rising = heap[place];
    for (; place > 0 && rising.distance < heap[(place - 1) / 2].distance; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = rising;
}

/* The gap sinks to a leaf with one comparison a level, and the last lead rarely rises far. */
static spg_lead take_nearest(spg_leads *leads)
{
    spg_lead *heap = leads->items;
    const spg_lead nearest = heap[0];
    const int64_t last = --leads->count;
    int64_t gap = 0;
    for (int64_t child = 1; child < last; gap = child, child = 2 * child + 1) {
        child += child + 1 < last && heap[child + 1].distance < heap[child].distance;
        heap[gap] = heap[child];
    }
    heap[gap] = heap[last];
    sift_up(heap, gap);
    return nearest;
}

spg_status spg_dijkstra(const spg_csr *out, spg_leads *leads, double *distances, spg_error *error)
{
    const double *weights = out->values;
    for (int64_t place = 1; place < leads->count; place++)
        sift_up(leads->items, place);
    for (int64_t taken = 0; leads->count > 0; taken++) {
        if (taken % LEADS_BETWEEN_REPORTS == 0)
            SPG_TRY(spg_progress("searching", -1, error));
        const spg_lead from = take_nearest(leads);
        if (from.distance > distances[from.row])
            continue;
        const int64_t end = spg_row_start(out, from.row + 1);
        for (int64_t entry = spg_row_start(out, from.row); entry < end; entry++) {
            const spg_lead to = {from.distance + weights[entry], spg_column_at(out, entry)};
            if (to.distance >= distances[to.row])
                continue;
            distances[to.row] = to.distance;
            if (!spg_leads_add(leads, to))
                return spg_out_of_memory(error);
            sift_up(leads->items, leads->count - 1);
        }
    }
    return SPG_OK;
}
