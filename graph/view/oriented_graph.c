#include "graph/view/oriented_graph.h"

typedef struct orienting {
    spg_both_ways edges;
    uint8_t *classes;
    spg_orientation *result;
    double *neighbours;
} orienting;

/* A byte that grows with the degree, in four steps to each doubling. Unlike the degrees themselves,
 * these classes stay in the cache. */
static uint8_t class_of(int64_t degree)
{
    const int dropped = (int)spg_max_i64(0, spg_bit_width(degree) - 3);
    return (uint8_t)(INT64_C(4) * dropped + (degree >> dropped));
}

/* Writes u's links from `next` on, and returns their end. */
static int64_t link_row(orienting self, bool wide, int64_t u, int64_t next)
{
    const int own_class = self.classes[u];
    void *links = self.result->links;
    int64_t count = 0;
    SPG_FOR_SIMPLE_NEIGHBOURS (v, &self.edges, u) {
        count++;
        spg_set_index(links, wide, next, 2 * v.row + v.reciprocal);
        next += self.classes[v.row] + (v.row > u) > own_class;
    }
    self.neighbours[u] = (double)count;
    return next;
}

/* The most links that the rows before this one can have. */
static int64_t room_before(const spg_both_ways *edges, int64_t row)
{
    return spg_row_start(&edges->in, row) +
           (edges->symmetric ? 0 : spg_row_start(&edges->out, row));
}

/* A range packs its links at the start of its room, so a long one leaves whole pages untouched. */
static double link_rows(spg_csr in, spg_row_range rows, void *state)
{
    (void)in;
    const orienting *self = state;
    spg_orientation *result = self->result;
    int64_t longest = 0, begin = room_before(&self->edges, rows.begin);
    for (int64_t u = rows.begin; u < rows.end; u++) {
        const int64_t end = link_row(*self, result->wide, u, begin);
        result->spans[u] = (spg_link_span){begin, end};
        longest = spg_max_i64(longest, end - begin);
        begin = end;
    }
    for (int64_t known = SPG_PEEK(result->longest); known < longest;)
        __atomic_compare_exchange_n(&result->longest, &known, longest, true, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED);
    return 0;
}

spg_status spg_orient(const spg_graph *graph, spg_orientation *result, double *neighbours,
                      spg_error *error)
{
    orienting self = {.result = result, .neighbours = neighbours};
    const spg_csr *in = &self.edges.in, *out = &self.edges.out;
    const int64_t rows = graph->nodes->count;
    *result = (spg_orientation){.wide = spg_needs_wide(2 * rows)};
    SPG_TRY(spg_edges_both_ways(graph, &self.edges, error));
    result->links = spg_alloc(room_before(&self.edges, rows), spg_index_size(result->wide));
    result->spans = spg_alloc(rows, sizeof *result->spans);
    uint8_t *classes = self.classes = result->links && result->spans ? spg_alloc(rows, 1) : NULL;
    if (!classes)
        return spg_out_of_memory(error);
#pragma omp parallel for num_threads(spg_threads_for(rows))
    for (int64_t row = 0; row < rows; row++)
        classes[row] = class_of(spg_row_length(in, row) + spg_row_length(out, row));
    const spg_status status =
        spg_for_rows(*in, link_rows, &self, (spg_row_loop){.long_ranges = true}, error);
    spg_free(classes);
    return status;
}

void spg_orientation_release(spg_orientation *orientation)
{
    spg_free(orientation->links);
    spg_free(orientation->spans);
}
