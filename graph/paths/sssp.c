/* Shortest paths by Δ-stepping (Meyer and Sanders, 2003). Nodes wait in buckets of distances Δ
 * wide, and all nodes of the nearest bucket relax their edges at once. A node whose distance then
 * falls has to relax them again, so weights of very different sizes can make that slow: once the
 * work passes a few times the graph's size, Dijkstra's method finishes the search.
 *
 * Rounded addition is monotonic, so any order of work ends at the same bits: for each node, the
 * least sum along a path. */
#include "core/random.h"
#include "formats/backend/overflow.h"
#include "graph/model/edge_table.h"
#include "graph/paths/bfs.h"
#include "graph/view/bucket_queue.h"

#include <omp.h>
#include <stdlib.h>

enum {
    SAMPLES = 255,
    MOST_BUCKETS_PER_EDGE = 64,
    PASSES_ALLOWED = 6,
    ITEMS_PER_TASK = 64,
    LOOKAHEAD = 4,
    STEPS_PER_EDGE = 4, /* each waits for a distance from anywhere in memory */
    STEPS_BETWEEN_REPORTS = 1 << 22,
    POPS_BETWEEN_REPORTS = 1 << 16
};

typedef struct stepping {
    spg_csr out;
    double *distances;
    spg_bucket_queue queue;
    int64_t degree; /* of a typical edge's source */
    bool out_of_memory;
} stepping;

static int compare_reals(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double median_of(double *samples, int count)
{
    qsort(samples, count, sizeof *samples, compare_reals);
    return count > 0 ? samples[count / 2] : 1;
}

/* With Δ a typical weight over a typical degree, a node has about one edge shorter than Δ, and few
 * are put back into the bucket that they came from. */
static spg_status create_queue(stepping *self, spg_error *error)
{
    const spg_csr *out = &self->out;
    const double *weights = out->values;
    const int count = (int)spg_min_i64(SAMPLES, out->entries);
    double lengths[SAMPLES], degrees[SAMPLES];
    int usable = 0;
    for (int i = 0; i < count; i++) {
        const int64_t entry = (int64_t)spg_random_below(spg_random_stream(0, 0), i, out->entries);
        degrees[i] = (double)spg_row_length(out, spg_row_of_entry(out, entry));
        if (isnormal(weights[entry]))
            lengths[usable++] = weights[entry];
    }
    self->degree = (int64_t)median_of(degrees, count);
    const double width =
        median_of(lengths, usable) / fmin((double)self->degree / 2, MOST_BUCKETS_PER_EDGE);
    return spg_bucket_queue_create(spg_threads_for(STEPS_PER_EDGE * out->entries), width,
                                   &self->queue, error);
}

SPG_INLINE double distance_of(const double *distances, int64_t row)
{
    double distance;
    __atomic_load(&distances[row], &distance, __ATOMIC_RELAXED);
    return distance;
}

/* Says whether the item's distance is its row's shortest so far, and if so records it. */
SPG_INLINE bool improve(double *distances, spg_queue_item item, bool shared)
{
    for (double known = distance_of(distances, item.row); item.distance < known;) {
        if (!shared)
            distances[item.row] = item.distance;
        if (!shared || __atomic_compare_exchange(&distances[item.row], &known, &item.distance, true,
                                                 __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return true;
    }
    return false;
}

/* Prefetches the distance and offsets of a far item, and the edges of a nearer one. */
SPG_INLINE void look_ahead(const spg_csr *out, const double *distances, const spg_queue_item *items)
{
    const int64_t farther = items[LOOKAHEAD + LOOKAHEAD].row, nearer = items[LOOKAHEAD].row;
    __builtin_prefetch(distances + farther);
    spg_prefetch_index(out->offsets, out->wide, farther);
    if (distance_of(distances, nearer) < items[LOOKAHEAD].distance)
        return;
    const int64_t begin = spg_row_start(out, nearer), end = spg_row_start(out, nearer + 1);
    spg_prefetch_index(out->indices, out->wide, begin);
    spg_prefetch_index(out->indices, out->wide, end);
    __builtin_prefetch((const double *)out->values + begin);
    __builtin_prefetch((const double *)out->values + (begin + end) / 2);
    __builtin_prefetch((const double *)out->values + end);
}

/* Relaxes the edges of some active items, and returns how many edges that was. */
SPG_INLINE int64_t relax(spg_csr out, stepping *self, int64_t begin, int64_t end, bool shared)
{
    const spg_item_list active = self->queue.active;
    const double *weights = out.values;
    double *distances = self->distances;
    const int thread = shared ? omp_get_thread_num() : 0;
    int64_t edges = 0;
    for (int64_t i = begin; i < end; i++) {
        if (i + LOOKAHEAD + LOOKAHEAD < active.count)
            look_ahead(&out, distances, active.items + i);
        const spg_queue_item from = active.items[i];
        if (distance_of(distances, from.row) < from.distance)
            continue;
        edges += spg_row_length(&out, from.row);
        SPG_FOR_NEIGHBOURS (v, &out, from.row)
            __builtin_prefetch(distances + v);
        SPG_FOR_EDGES (entry, v, &out, from.row) {
            const spg_queue_item to = {from.distance + weights[entry], v};
            if (improve(distances, to, shared) && !spg_bucket_queue_push(&self->queue, thread, to))
                SPG_POKE(self->out_of_memory, true);
        }
    }
    return edges;
}

static int64_t relax_active(stepping *self)
{
    const spg_csr out = self->out;
    const int64_t count = self->queue.active.count;
    const int threads = (int)spg_min_i64(spg_threads_for(STEPS_PER_EDGE * self->degree * count),
                                         self->queue.thread_count);
    if (threads == 1)
        return SPG_BY_WIDTH(relax, out, self, 0, count, false);
    int64_t edges = 0;
    self->queue.threads_in_use = (int)spg_max_i64(self->queue.threads_in_use, threads);
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(+ : edges)
    for (int64_t begin = 0; begin < count; begin += ITEMS_PER_TASK) {
        const int64_t end = spg_min_i64(begin + ITEMS_PER_TASK, count);
        edges += SPG_BY_WIDTH(relax, out, self, begin, end, true);
    }
    return edges;
}

/* Finishes a search. `heap` lists, in any order, the rows whose edges are still to be relaxed. It
 * takes one thread, but relaxes no edge twice, whatever the weights. */
static spg_status dijkstra(const spg_csr *out, spg_item_list *heap, double *distances,
                           spg_error *error)
{
    const double *weights = out->values;
    for (int64_t i = 1; i < heap->count; i++)
        spg_heap_sift_up(heap->items, i);
    for (int64_t pops = 0; heap->count > 0; pops++) {
        if (pops % POPS_BETWEEN_REPORTS == 0)
            SPG_TRY(spg_progress("searching", -1, error));
        const spg_queue_item from = spg_heap_pop(heap);
        if (from.distance > distances[from.row])
            continue;
        SPG_FOR_EDGES (entry, v, out, from.row) {
            const spg_queue_item to = {from.distance + weights[entry], v};
            if (to.distance >= distances[v])
                continue;
            distances[v] = to.distance;
            if (!spg_item_list_add(heap, to))
                return spg_out_of_memory(error);
            spg_heap_sift_up(heap->items, heap->count - 1);
        }
    }
    return SPG_OK;
}

static spg_status delta_step(stepping *self, spg_error *error)
{
    spg_bucket_queue *queue = &self->queue;
    const int64_t allowed = PASSES_ALLOWED * (self->out.entries + self->out.rows);
    for (int64_t edges = 0, next_report = 0; edges + queue->steps <= allowed;) {
        if (edges >= next_report) {
            SPG_TRY(spg_progress("searching", -1, error));
            next_report = edges + STEPS_BETWEEN_REPORTS;
        }
        edges += relax_active(self);
        SPG_TRY(self->out_of_memory ? spg_out_of_memory(error)
                                    : spg_bucket_queue_take_nearest(queue, error));
        if (queue->active.count == 0)
            return SPG_OK;
    }
    SPG_TRY(spg_bucket_queue_take_all(queue, error));
    return dijkstra(&self->out, &queue->active, self->distances, error);
}

/* A sum that overflows would pass for no path at all. Below 2^970 no finite length makes one. */
static bool has_overflowed(const stepping *self)
{
    const spg_csr *out = &self->out;
    const double *weights = out->values;
    for (int64_t row = 0; row < out->rows; row++) {
        if (self->distances[row] < 0x1p970 || isinf(self->distances[row]))
            continue;
        SPG_FOR_EDGES (entry, v, out, row)
            if (isfinite(weights[entry]) && isinf(self->distances[v]))
                return true;
    }
    return false;
}

spg_status spg_sssp(const spg_graph *graph, const int64_t *sources, int64_t source_count,
                    spg_tensor **distances, spg_error *error)
{
    SPG_TRY(spg_view_lengths(graph, &graph, error));
    if (!spg_graph_is_weighted(graph))
        return spg_bfs(graph, sources, source_count, distances, error);
    spg_status status;
    stepping self = {0};
    spg_tensor *by_row;
    SPG_TRY(spg_start_distances(graph, sources, source_count, &by_row, error));
    SPG_TRY_OR_CLEANUP(
        spg_require_weights_within(graph, 0, INFINITY,
                                   "a length cannot be negative or NaN, so mend it, or pass "
                                   "--min-weight 0 to leave out the negative ones",
                                   error));
    spg_note_native("a search");
    SPG_TRY_OR_CLEANUP(spg_out_edges(graph, &self.out, error));
    SPG_TRY_OR_CLEANUP(create_queue(&self, error));
    self.distances = spg_elements(by_row);
    for (int64_t i = 0; i < source_count; i++) {
        const spg_queue_item start = {0, spg_row_of_node(graph, sources[i])};
        if (improve(self.distances, start, false) && !spg_item_list_add(&self.queue.active, start))
            SPG_TRY_OR_CLEANUP(spg_out_of_memory(error));
    }
    SPG_TRY_OR_CLEANUP(delta_step(&self, error));
    if (has_overflowed(&self))
        status = spg_refuse_overflow(SPG_FLOAT64, "scale down the lengths", error);
cleanup:
    spg_bucket_queue_release(&self.queue);
    return spg_deliver_by_node(status, graph, by_row, distances, error);
}
