/* Shortest paths by Δ-stepping (Meyer and Sanders, 2003). Nodes wait in buckets of distances Δ
 * wide, and all those of the nearest bucket follow their edges at once. A node whose distance then
 * falls has to follow them again, so weights of very different sizes can make that slow: once the
 * work passes a few times the graph's size, Dijkstra's method takes over what is left.
 *
 * Rounded addition is monotonic, so any order of work ends at the same bits: for each node, the
 * least sum along a path. */
#include "graph/view/bucket_queue.h"

#include "core/random.h"
#include "formats/backend/overflow.h"
#include "graph/model/edge_table.h"

#include <omp.h>
#include <stdlib.h>

enum {
    SAMPLES = 255,
    MOST_BUCKETS_PER_EDGE = 64,
    PASSES_ALLOWED = 6,
    LEADS_PER_TASK = 64,
    LOOKAHEAD = 4,
    STEPS_PER_EDGE = 4, /* each waits for a distance from anywhere in memory */
    STEPS_BETWEEN_REPORTS = 1 << 22
};

typedef struct stepping {
    spg_csr out;
    double *distances;
    spg_bucket_queue bucket_queue;
    int64_t degree; /* of a typical edge's source */
    bool starved;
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
static spg_status plan_bucket_queue(stepping *self, spg_error *error)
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
                                   &self->bucket_queue, error);
}

SPG_INLINE double distance_of(const double *distances, int64_t row)
{
    double distance;
    __atomic_load(&distances[row], &distance, __ATOMIC_RELAXED);
    return distance;
}

/* Says whether the lead is the shortest so far, and if so records it. */
SPG_INLINE bool improve(double *distances, spg_lead lead, bool shared)
{
    for (double known = distance_of(distances, lead.row); lead.distance < known;) {
        if (!shared)
            distances[lead.row] = lead.distance;
        if (!shared || __atomic_compare_exchange(&distances[lead.row], &known, &lead.distance, true,
                                                 __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return true;
    }
    return false;
}

/* Fetches for the leads ahead, each a stage further than the one behind it. */
SPG_INLINE void look_ahead(const spg_csr *out, const double *distances, const spg_lead *leads)
{
    const int64_t farther = leads[LOOKAHEAD + LOOKAHEAD].row, nearer = leads[LOOKAHEAD].row;
    __builtin_prefetch(distances + farther);
    spg_prefetch_index(out->offsets, out->wide, farther);
    if (distance_of(distances, nearer) < leads[LOOKAHEAD].distance)
        return;
    const int64_t begin = spg_row_start(out, nearer), end = spg_row_start(out, nearer + 1);
    spg_prefetch_index(out->indices, out->wide, begin);
    spg_prefetch_index(out->indices, out->wide, end);
    __builtin_prefetch((const double *)out->values + begin);
    __builtin_prefetch((const double *)out->values + (begin + end) / 2);
    __builtin_prefetch((const double *)out->values + end);
}

/* Follows some of the due leads, and returns how many edges that was. */
SPG_INLINE int64_t follow(stepping *self, spg_csr out, int64_t begin, int64_t end, bool shared)
{
    const spg_leads due = self->bucket_queue.due;
    const double *weights = out.values;
    double *distances = self->distances;
    const int share = shared ? omp_get_thread_num() : 0;
    int64_t edges = 0;
    for (int64_t i = begin; i < end; i++) {
        if (i + LOOKAHEAD + LOOKAHEAD < due.count)
            look_ahead(&out, distances, due.items + i);
        const spg_lead from = due.items[i];
        if (distance_of(distances, from.row) < from.distance)
            continue;
        const int64_t last = spg_row_start(&out, from.row + 1);
        edges += spg_row_length(&out, from.row);
        for (int64_t entry = spg_row_start(&out, from.row); entry < last; entry++)
            __builtin_prefetch(distances + spg_column_at(&out, entry));
        for (int64_t entry = spg_row_start(&out, from.row); entry < last; entry++) {
            const spg_lead to = {from.distance + weights[entry], spg_column_at(&out, entry)};
            if (improve(distances, to, shared) &&
                !spg_bucket_queue_file(&self->bucket_queue, share, to))
                SPG_POKE(self->starved, true);
        }
    }
    return edges;
}

static int64_t follow_due(stepping *self)
{
    const spg_csr out = self->out;
    const int64_t count = self->bucket_queue.due.count;
    const int threads = (int)spg_min_i64(spg_threads_for(STEPS_PER_EDGE * self->degree * count),
                                         self->bucket_queue.share_count);
    if (threads == 1)
        return out.wide ? follow(self, spg_with_width(out, true), 0, count, false)
                        : follow(self, spg_with_width(out, false), 0, count, false);
    int64_t edges = 0;
    self->bucket_queue.shares_in_use = (int)spg_max_i64(self->bucket_queue.shares_in_use, threads);
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(+ : edges)
    for (int64_t begin = 0; begin < count; begin += LEADS_PER_TASK) {
        const int64_t end = spg_min_i64(begin + LEADS_PER_TASK, count);
        edges += out.wide ? follow(self, spg_with_width(out, true), begin, end, true)
                          : follow(self, spg_with_width(out, false), begin, end, true);
    }
    return edges;
}

static spg_status step_to_the_end(stepping *self, spg_error *error)
{
    spg_bucket_queue *bucket_queue = &self->bucket_queue;
    const int64_t allowed = PASSES_ALLOWED * (self->out.entries + self->out.rows);
    for (int64_t edges = 0, next_report = 0; edges + bucket_queue->steps <= allowed;) {
        if (edges >= next_report) {
            SPG_TRY(spg_progress("searching", -1, error));
            next_report = edges + STEPS_BETWEEN_REPORTS;
        }
        edges += follow_due(self);
        SPG_TRY(self->starved ? spg_out_of_memory(error)
                              : spg_bucket_queue_take_nearest(bucket_queue, error));
        if (bucket_queue->due.count == 0)
            return SPG_OK;
    }
    SPG_TRY(spg_bucket_queue_take_all(bucket_queue, error));
    return spg_dijkstra(&self->out, &bucket_queue->due, self->distances, error);
}

/* A sum that overflows would pass for no path at all. Below 2^970 no finite length makes one. */
static bool has_overflowed(const stepping *self)
{
    const spg_csr *out = &self->out;
    const double *weights = out->values;
    for (int64_t row = 0; row < out->rows; row++) {
        if (self->distances[row] < 0x1p970 || isinf(self->distances[row]))
            continue;
        for (int64_t entry = spg_row_start(out, row); entry < spg_row_start(out, row + 1); entry++)
            if (isfinite(weights[entry]) && isinf(self->distances[spg_column_at(out, entry)]))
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
    spg_tensor *by_row = NULL;
    SPG_TRY(spg_require_sources(graph, sources, source_count, error));
    SPG_TRY(spg_require_weights_within(graph, 0, INFINITY,
                                       "a length cannot be negative or NaN, so mend it, or pass "
                                       "--min-weight 0 to leave out the negative ones",
                                       error));
    spg_note_native("a search");
    SPG_TRY(spg_out_edges(graph, &self.out, error));
    SPG_TRY_OR_CLEANUP(spg_unreached(graph, &by_row, error));
    SPG_TRY_OR_CLEANUP(plan_bucket_queue(&self, error));
    self.distances = spg_elements(by_row);
    for (int64_t i = 0; i < source_count; i++) {
        const spg_lead start = {0, spg_row_of_node(graph, sources[i])};
        if (improve(self.distances, start, false) && !spg_leads_add(&self.bucket_queue.due, start))
            SPG_TRY_OR_CLEANUP(spg_out_of_memory(error));
    }
    SPG_TRY_OR_CLEANUP(step_to_the_end(&self, error));
    status = has_overflowed(&self)
                 ? spg_refuse_overflow(SPG_FLOAT64, "scale down the lengths", error)
                 : spg_to_node_order(graph, by_row, distances, error);
cleanup:
    spg_bucket_queue_release(&self.bucket_queue);
    spg_tensor_release(by_row);
    return status;
}
