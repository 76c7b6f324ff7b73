/* From finished pushes and batches to the rows of the result. */
#include "graph/pagerank/ppr_batch.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/model/permutation.h"

spg_status spg_list_push(const spg_listing *listing, const spg_push *push, double damping,
                         int64_t source, spg_error *error)
{
    const double total = spg_push_total(push, damping);
    spg_top_k list = {.heap = spg_alloc(listing->top, sizeof *list.heap), .capacity = listing->top};
    if (!list.heap)
        return spg_out_of_memory(error);
    for (int64_t local = 0; local < push->rows.count; local++) {
        const double rank = spg_push_visits(push, local) / total;
        if (rank < list.floor)
            continue;
        const int64_t node = spg_node_of_row(listing->graph, push->rows.nodes[local]);
        const int64_t candidate = listing->among ? spg_node_map_find(listing->among, node) : node;
        if (candidate >= 0)
            spg_top_k_offer(&list, rank, candidate);
    }
    spg_top_k_publish(&list, listing, source);
    spg_free(list.heap);
    return SPG_OK;
}

static void offer_candidates(const spg_batch *batch, const spg_listing *listing, int64_t begin,
                             int64_t end, spg_top_k *lists)
{
    const double *visits = spg_elements(batch->visits);
    spg_by_column scales;
    for (int64_t column = 0; column < batch->columns; column++)
        scales[column] = 1 / batch->totals[column];
    for (int64_t i = begin; i < end; i++) {
        const int64_t row =
            listing->among ? spg_row_of_node(listing->graph, listing->among->nodes[i]) : i;
        const int64_t candidate = listing->among ? i : spg_node_of_row(listing->graph, row);
        for (int64_t column = 0; column < batch->columns; column++)
            spg_top_k_offer(&lists[column], visits[row * batch->width + column] * scales[column],
                            candidate);
    }
}

/* Each part of the candidates has a list for each column, and the first part's absorb the others.
 * No part is shorter than its lists, so together they are no larger than the panel. */
spg_status spg_list_batch(const spg_listing *listing, const spg_batch *batch, spg_error *error)
{
    const int64_t columns = batch->columns, top = listing->top, count = listing->candidates;
    const int threads = spg_threads_for(count * columns);
    const int64_t parts = spg_min_i64(threads, count / top);
    spg_top_k *lists = spg_alloc(parts * columns, sizeof *lists);
    spg_ranked *room = spg_alloc(parts * columns * top, sizeof *room);
    const bool allocated = lists && room;
    if (allocated) {
#pragma omp parallel num_threads(threads)
        {
#pragma omp for
            for (int64_t part = 0; part < parts; part++) {
                for (int64_t i = part * columns; i < (part + 1) * columns; i++)
                    lists[i] = (spg_top_k){.heap = room + i * top, .capacity = top};
                offer_candidates(batch, listing, spg_share_start(count, part, parts),
                                 spg_share_start(count, part + 1, parts), lists + part * columns);
            }
#pragma omp for
            for (int64_t column = 0; column < columns; column++) {
                for (int64_t other = column + columns; other < parts * columns; other += columns)
                    for (int64_t i = 0; i < lists[other].count; i++)
                        spg_top_k_insert(&lists[column], lists[other].heap[i]);
                spg_top_k_publish(&lists[column], listing, batch->source_numbers[column]);
            }
        }
    }
    spg_free(lists);
    spg_free(room);
    return allocated ? SPG_OK : spg_out_of_memory(error);
}
