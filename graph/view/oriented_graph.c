#include "graph/view/oriented_graph.h"

enum {
    TASKS_PER_THREAD = 8
};

typedef struct orienting {
    spg_csr in, out;
    const uint8_t *classes;
    spg_orientation *result;
    double *neighbours;
} orienting;

/* A byte that grows with the degree, in four steps to each doubling. Unlike the degrees themselves,
 * these stay in the cache. */
static uint8_t class_of(int64_t degree)
{
    const int dropped = (int)spg_max_i64(0, spg_bit_width(degree) - 3);
    return (uint8_t)(INT64_C(4) * dropped + (degree >> dropped));
}

/* Merges a row's sorted in-edges and out-edges into links from `place` on, and returns their end.
 */
static int64_t link_row(orienting self, bool wide, int64_t row, int64_t place)
{
    int64_t i = spg_row_start(&self.in, row), o = spg_row_start(&self.out, row), count = 0;
    const int64_t in_end = spg_row_start(&self.in, row + 1);
    const int64_t out_end = spg_row_start(&self.out, row + 1);
    const int own_class = self.classes[row];
    void *links = self.result->links;
    while (i < in_end || o < out_end) {
        const int64_t source = i < in_end ? spg_column_at(&self.in, i) : INT64_MAX;
        const int64_t target = o < out_end ? spg_column_at(&self.out, o) : INT64_MAX;
        const int64_t other = spg_min_i64(source, target);
        i += source <= target;
        o += target <= source;
        count += other != row;
        spg_set_index(links, wide, place, 2 * other + (source == target));
        place += self.classes[other] + (other > row) > own_class;
    }
    self.neighbours[row] = (double)count;
    return place;
}

/* The most links that the rows before this one can have. */
static int64_t room_before(const orienting *self, int64_t row)
{
    const bool symmetric = self->in.indices == self->out.indices;
    return spg_row_start(&self->in, row) + (symmetric ? 0 : spg_row_start(&self->out, row));
}

/* Each task packs its links at the start of its room, and never touches the rest. */
static void link_rows(const orienting *self)
{
    spg_orientation *result = self->result;
    const int threads = spg_threads_for(self->in.rows + self->in.entries);
    const int tasks = TASKS_PER_THREAD * threads;
    int64_t count = 0, longest = 0;
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(+ : count) reduction(max : longest)
    for (int task = 0; task < tasks; task++) {
        const int64_t first = spg_csr_share_start(&self->in, task, tasks);
        const int64_t last = spg_csr_share_start(&self->in, task + 1, tasks);
        for (int64_t row = first, begin = room_before(self, first); row < last; row++) {
            const int64_t end = link_row(*self, result->wide, row, begin);
            result->spans[row] = (spg_link_span){begin, end};
            count += end - begin;
            longest = spg_max_i64(longest, end - begin);
            begin = end;
        }
    }
    result->link_count = count;
    result->longest = longest;
}

spg_status spg_orient(const spg_graph *graph, spg_orientation *result, double *neighbours,
                      spg_error *error)
{
    orienting self = {spg_csr_of(graph->in_edges), .result = result, .neighbours = neighbours};
    const int64_t rows = self.in.rows;
    *result = (spg_orientation){.rows = rows, .wide = spg_needs_wide(2 * rows)};
    SPG_TRY(spg_out_edges(graph, &self.out, error));
    result->links = spg_alloc(room_before(&self, rows), spg_index_size(result->wide));
    result->spans = spg_alloc(rows, sizeof *result->spans);
    uint8_t *classes = result->links && result->spans ? spg_alloc(rows, 1) : NULL;
    if (!classes)
        return spg_out_of_memory(error);
#pragma omp parallel for num_threads(spg_threads_for(rows))
    for (int64_t row = 0; row < rows; row++)
        classes[row] = class_of(spg_row_length(&self.in, row) + spg_row_length(&self.out, row));
    self.classes = classes;
    link_rows(&self);
    spg_free(classes);
    return SPG_OK;
}

void spg_orientation_release(spg_orientation *orientation)
{
    spg_free(orientation->links);
    spg_free(orientation->spans);
}
