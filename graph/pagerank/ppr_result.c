/* From finished pushes and batches to the rows of the result. */
#include "graph/pagerank/ppr_batch.h"

#include "graph/view/view.h"

/* Fills the row from `listed` on with the lowest-numbered candidates that it lacks. Those are all
 * below `top`, so the spent heap has room to mark the candidates that are taken. */
static void pad(spg_ranked *marks, int64_t top, int64_t listed, int64_t *candidates)
{
    for (int64_t candidate = 0; candidate < top; candidate++)
        marks[candidate].rank = 0;
    for (int64_t i = 0; i < listed; i++)
        if (candidates[i] < top)
            marks[candidates[i]].rank = 1;
    for (int64_t candidate = 0; listed < top; candidate++)
        if (marks[candidate].rank == 0)
            candidates[listed++] = candidate;
}

/* Moves a heap of capacity `top` into the query's row. */
static void publish(spg_top_k *list, const spg_listing *listing, int64_t query)
{
    const int64_t top = listing->top;
    int64_t *nodes = listing->nodes + query * top;
    double *ranks = listing->ranks + query * top;
    spg_top_k_sort(list);
    for (int64_t i = 0; i < top; i++) {
        nodes[i] = i < list->count ? list->heap[i].candidate : -1;
        ranks[i] = i < list->count ? list->heap[i].rank : 0;
    }
    if (!listing->excluded && !listing->sides)
        pad(list->heap, top, list->count, nodes);
    for (int64_t i = 0; listing->among && i < top && nodes[i] >= 0; i++)
        nodes[i] = listing->among->nodes[nodes[i]];
}

/* The side that a query lists, in a listing that has sides. */
static bool side_of(const spg_listing *listing, int64_t query)
{
    return listing->sides &&
           listing->sides[listing->queries->seeds[listing->queries->starts[query]].row] !=
               listing->lists_other_side;
}

static void clear_visit(spg_push *push, int64_t row)
{
    const int64_t local = spg_node_map_find(&push->rows, row);
    if (local >= 0)
        push->visits[local] = (spg_visit){0};
}

spg_status spg_list_push(const spg_listing *listing, spg_push *push, double damping, int64_t source,
                         spg_error *error)
{
    const double total = spg_push_total(push, damping);
    const bool side = side_of(listing, source);
    spg_top_k list = {.heap = spg_alloc(listing->top, sizeof *list.heap), .capacity = listing->top};
    if (!list.heap)
        return spg_out_of_memory(error);
    if (listing->excluded) {
        SPG_FOR_SEEDS (seed, listing->queries, source) {
            clear_visit(push, seed->row);
            SPG_FOR_NEIGHBOURS (row, listing->excluded, seed->row)
                clear_visit(push, row);
        }
    }
    for (int64_t local = 0; local < push->rows.count; local++) {
        const int64_t row = push->rows.nodes[local];
        const double rank = spg_push_visits(push, local) / total;
        if (rank < list.floor || (listing->sides && listing->sides[row] != side))
            continue;
        const int64_t node = spg_node_of_row(listing->graph, row);
        const int64_t candidate = listing->among ? spg_node_map_find(listing->among, node) : node;
        if (candidate >= 0)
            spg_top_k_offer(&list, rank, candidate);
    }
    publish(&list, listing, source);
    spg_free(list.heap);
    return SPG_OK;
}

static void clear_excluded(const spg_listing *listing, const spg_batch *batch)
{
    double *visits = spg_elements(batch->visits);
    for (int64_t column = 0; listing->excluded && column < batch->columns; column++) {
        SPG_FOR_SEEDS (seed, listing->queries, batch->source_numbers[column]) {
            visits[seed->row * batch->width + column] = 0;
            SPG_FOR_NEIGHBOURS (row, listing->excluded, seed->row)
                visits[row * batch->width + column] = 0;
        }
    }
}

static void offer_candidates(const spg_batch *batch, const spg_listing *listing, int64_t begin,
                             int64_t end, spg_top_k *lists)
{
    const double *visits = spg_elements(batch->visits);
    spg_by_column scales_by_side[2] = {{0}};
    for (int64_t column = 0; column < batch->columns; column++)
        scales_by_side[side_of(listing, batch->source_numbers[column])][column] =
            1 / batch->totals[column];
    for (int64_t i = begin; i < end; i++) {
        const int64_t row =
            listing->among ? spg_row_of_node(listing->graph, listing->among->nodes[i]) : i;
        const int64_t candidate = listing->among ? i : spg_node_of_row(listing->graph, row);
        const double *scales = scales_by_side[listing->sides && listing->sides[row]];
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
    clear_excluded(listing, batch);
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
                publish(&lists[column], listing, batch->source_numbers[column]);
            }
        }
    }
    spg_free(lists);
    spg_free(room);
    return allocated ? SPG_OK : spg_out_of_memory(error);
}
