#include "graph/events/answer.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

#include <omp.h>

enum {
    STEPS_PER_ROUND = 1 << 20, /* between two reports of progress */
    STEPS_PER_TASK = 1 << 10,
    AHEAD = 8
};

/* The messages of one row, window and hop. */
typedef struct gathered {
    int hop;
    int64_t start; /* of the node's list */
    spg_walks walks;
    spg_summary summary;
    int64_t *marks;
} gathered;

int64_t spg_count_hop_columns(const spg_neighbor_options *options, int64_t features, int windows)
{
    int64_t columns = 0;
    for (int i = 0; i < options->op_count; i++)
        columns += (spg_is_a_count(options->ops[i]) ? 1 : features) * windows;
    return columns;
}

/* Adding 0 turns -0 into 0. */
SPG_INLINE double value_of(spg_aggregation op, const gathered *own)
{
    const spg_summary *all = &own->summary;
    const spg_walks *walks = &own->walks;
    if (all->count == 0)
        return 0;
    switch (op) {
    case SPG_AGGREGATE_SUM:
        return all->sum;
    case SPG_AGGREGATE_MEAN:
        return all->sum / all->count;
    case SPG_AGGREGATE_MIN:
        return all->least + 0.0;
    case SPG_AGGREGATE_MAX:
        return all->most + 0.0;
    case SPG_AGGREGATE_VAR:
        return all->squares / all->count;
    case SPG_AGGREGATE_STD:
        return sqrt(all->squares / all->count);
    case SPG_AGGREGATE_MEDIAN:
        return 0.0 + (own->hop == 0 ? spg_median_in(walks->messages, walks->first_edges)
                                    : spg_median_of_walks(walks, (int64_t)all->count));
    case SPG_AGGREGATE_WEIGHTED_MEAN:
        return all->weight != 0 ? all->sum / all->weight : 0;
    case SPG_AGGREGATE_COUNT:
        return all->count;
    default:
        return own->hop == 0 ? spg_count_senders(walks->messages, own->start, walks->first_edges)
                             : spg_count_far_senders(walks, own->marks);
    }
}

/* Returns the cell of the same window in the next hop. */
SPG_INLINE double *put_ops(const spg_row_pass *pass, const gathered *own, double *cell)
{
    const int windows = pass->windows->count;
    for (int i = 0; i < pass->options->op_count; i++) {
        const spg_aggregation op = pass->options->ops[i];
        if (!spg_is_a_count(op))
            cell[pass->feature * windows] = value_of(op, own);
        else if (pass->feature == 0)
            *cell = value_of(op, own);
        cell += (spg_is_a_count(op) ? 1 : pass->feature_count) * windows;
    }
    return cell;
}

static void answer_row(const spg_row_pass *pass, int64_t node, int64_t row, int64_t *marks)
{
    const spg_messages *messages = pass->messages;
    const spg_timeline *timeline = &messages->timeline;
    gathered own = {.start = node < 0 ? 0 : timeline->starts[node], .marks = marks};
    spg_span earlier = {own.start, node < 0 ? 0 : timeline->starts[node + 1]};
    const int64_t until = spg_window_bound(pass->windows, row, -1);
    earlier.end = spg_first_from(timeline, earlier, until);
    for (int window = 0; window < pass->windows->count; window++) {
        const int64_t from = spg_window_bound(pass->windows, row, window);
        const spg_span span = {spg_first_from(timeline, earlier, from), earlier.end};
        double *cell = pass->cells + row * pass->stride + window;
        own.walks = (spg_walks){messages, span, from, until};
        for (own.hop = 0; own.hop < pass->options->hops; own.hop++) {
            own.summary = own.hop > 0 ? spg_summarize_walks(&own.walks, messages->values)
                          : messages->values
                              ? spg_summarize(&messages->tree, own.start, span)
                              : (spg_summary){.count = (double)(span.end - span.begin)};
            cell = put_ops(pass, &own, cell);
        }
    }
}

static int64_t node_at(const spg_row_pass *pass, int64_t place)
{
    return pass->nodes ? pass->nodes[place] : place;
}

/* The end of a stretch of rows from `first` on, with about so many steps. */
static int64_t end_of_stretch(const spg_row_pass *pass, int64_t first, int64_t steps)
{
    if (pass->options->hops == 1)
        return spg_min_i64(pass->row_count, first + steps);
    const int64_t *starts = pass->messages->timeline.starts;
    for (; first < pass->row_count && steps > 0; first++)
        steps -= 1 + (node_at(pass, first) < 0
                          ? 0
                          : starts[node_at(pass, first) + 1] - starts[node_at(pass, first)]);
    return first;
}

static void answer_stretch(const spg_row_pass *pass, int64_t first, int64_t end, int64_t *marks)
{
    for (int64_t place = first; place < end; place++) {
        if (pass->rows && place + AHEAD < end) {
            __builtin_prefetch((const int64_t *)spg_elements(pass->windows->row_times) +
                               pass->rows[place + AHEAD]);
            __builtin_prefetch(pass->cells + pass->rows[place + AHEAD] * pass->stride, 1);
        }
        answer_row(pass, node_at(pass, place), pass->rows ? pass->rows[place] : place, marks);
    }
}

spg_status spg_answer_rows(const spg_row_pass *pass, spg_error *error)
{
    spg_status status = SPG_OK;
    const int threads = spg_threads_for(16 * (pass->row_count + pass->messages->timeline.count));
    const bool marks_nodes =
        pass->options->hops > 1 && pass->messages->previous && pass->feature == 0;
    const int64_t words = marks_nodes ? 2 * pass->messages->timeline.nodes + SPG_CACHE_LINE : 0;
    int64_t *marks = spg_alloc_zeroed(threads * words, sizeof *marks),
            ends[1 + STEPS_PER_ROUND / STEPS_PER_TASK] = {0};
    if (!marks)
        return spg_out_of_memory(error);
    for (int tasks = 0; status == SPG_OK && (ends[0] = ends[tasks]) < pass->row_count;) {
        for (tasks = 0; tasks + 1 < (int)SPG_COUNT_OF(ends) && ends[tasks] < pass->row_count;
             tasks++)
            ends[tasks + 1] = end_of_stretch(pass, ends[tasks], STEPS_PER_TASK);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
        for (int task = 0; task < tasks; task++)
            answer_stretch(pass, ends[task], ends[task + 1], marks + omp_get_thread_num() * words);
        status = spg_progress("aggregating",
                              pass->progress + pass->progress_step * (double)ends[tasks] /
                                                   (double)pass->row_count,
                              error);
    }
    spg_free(marks);
    return status;
}
