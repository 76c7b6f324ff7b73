/* Strong components in three stages, after Slota, Rajamanickam and Madduri (2014).
 *
 * Real graphs have one giant component: all that a well-connected pivot both reaches and is reached
 * from, which two parallel searches find. Most other nodes have no in-edge from an unplaced node,
 * and are components of their own. The rest go to Tarjan's depth-first search, on one thread but in
 * linear time. It follows in-edges, since turning all edges round changes no component. */
#include "graph/paths/bfs.h"
#include "graph/structure/components.h"

enum {
    PIVOT_SAMPLES = 256,
    /* A pivot that is reached from fewer than one row in this many is not worth a second search. */
    GIANT_SHARE = 16,
    ROWS_PER_TASK = 1 << 10,
    STEPS_BETWEEN_REPORTS = 1 << 18
};

/* In place of a leader, an unplaced row has UNVISITED, or `on_stack` of its place on the stack. */
static const int64_t UNVISITED = -1;

static int64_t on_stack(int64_t place)
{
    return INT64_MIN + place;
}

/* The source of a sampled edge is likely to have many out-edges; this one has most in-edges too. */
static int64_t choose_pivot(const spg_csr *in)
{
    int64_t pivot = spg_column_at(in, 0);
    for (int64_t entry = 0; entry < in->entries; entry += 1 + in->entries / PIVOT_SAMPLES)
        if (spg_row_length(in, spg_column_at(in, entry)) > spg_row_length(in, pivot))
            pivot = spg_column_at(in, entry);
    return pivot;
}

static spg_status search_from(const spg_graph *graph, int64_t row, bool backwards,
                              spg_frontier *frontier, spg_error *error)
{
    SPG_TRY(spg_frontier_create(graph->nodes->count, frontier, error));
    spg_frontier_add(frontier, row);
    return spg_search(graph, backwards, frontier, NULL, error);
}

static int64_t count_bits(const uint64_t *bits, int64_t length)
{
    int64_t count = 0;
    for (int64_t word = 0; word < spg_ceil_div(length, 64); word++)
        count += __builtin_popcountll(bits[word]);
    return count;
}

/* Leaves all other rows UNVISITED. */
static spg_status place_giant(const spg_graph *graph, const spg_csr *in, int64_t *leaders,
                              spg_error *error)
{
    spg_status status;
    spg_frontier upstream = {0}, downstream = {0};
    const int64_t pivot = choose_pivot(in);
    SPG_TRY_OR_CLEANUP(search_from(graph, pivot, true, &upstream, error));
    if (count_bits(upstream.seen, in->rows) >= in->rows / GIANT_SHARE)
        SPG_TRY_OR_CLEANUP(search_from(graph, pivot, false, &downstream, error));
#pragma omp parallel for num_threads(spg_threads_for(in->rows))
    for (int64_t row = 0; row < in->rows; row++) {
        const bool inside = downstream.seen &&
                            (spg_has_bit(upstream.seen, row) && spg_has_bit(downstream.seen, row));
        leaders[row] = inside ? pivot : UNVISITED;
    }
cleanup:
    spg_frontier_release(&upstream);
    spg_frontier_release(&downstream);
    return status;
}

static void place_loners(const spg_csr *in, int64_t *leaders)
{
#pragma omp parallel for num_threads(spg_threads_for(in->rows)) schedule(dynamic, ROWS_PER_TASK)
    for (int64_t row = 0; row < in->rows; row++) {
        if (leaders[row] != UNVISITED)
            continue;
        const int64_t end = spg_row_start(in, row + 1);
        int64_t entry = spg_row_start(in, row);
        while (entry < end && SPG_PEEK(leaders[spg_column_at(in, entry)]) != UNVISITED)
            entry++;
        if (entry == end)
            SPG_POKE(leaders[row], row);
    }
}

/* One level of the depth-first search, which keeps them in an array and never recurses. */
typedef struct visit {
    int64_t row, next_entry;
    int64_t lowest; /* the least `on_stack` known to be within reach */
} visit;

typedef struct tarjan {
    spg_csr in;
    int64_t *leaders;
    int64_t *stack, stacked; /* the visited rows that are still unplaced */
    visit *path;
    int64_t depth, steps;
} tarjan;

static void descend(tarjan *self, int64_t row)
{
    self->leaders[row] = on_stack(self->stacked);
    self->stack[self->stacked++] = row;
    self->path[self->depth++] = (visit){row, spg_row_start(&self->in, row), self->leaders[row]};
}

/* A row that reaches nothing below itself on the stack leads all that lies above it. */
static void ascend(tarjan *self)
{
    const visit done = self->path[--self->depth];
    if (done.lowest == self->leaders[done.row]) {
        while (on_stack(self->stacked) > done.lowest)
            self->leaders[self->stack[--self->stacked]] = done.row;
    } else {
        visit *caller = &self->path[self->depth - 1];
        caller->lowest = spg_min_i64(caller->lowest, done.lowest);
    }
}

/* The next unvisited neighbour of the deepest row, or -1. */
static int64_t next_neighbour(tarjan *self)
{
    visit *here = &self->path[self->depth - 1];
    const int64_t end = spg_row_start(&self->in, here->row + 1);
    while (here->next_entry < end) {
        const int64_t neighbour = spg_column_at(&self->in, here->next_entry++);
        if (self->leaders[neighbour] == UNVISITED)
            return neighbour;
        here->lowest = spg_min_i64(here->lowest, self->leaders[neighbour]);
    }
    return -1;
}

static spg_status explore(tarjan *self, int64_t row, spg_error *error)
{
    descend(self, row);
    while (self->depth > 0) {
        if (self->steps++ % STEPS_BETWEEN_REPORTS == 0)
            SPG_TRY(spg_progress("connecting", -1, error));
        const int64_t neighbour = next_neighbour(self);
        if (neighbour < 0)
            ascend(self);
        else
            descend(self, neighbour);
    }
    return SPG_OK;
}

static spg_status place_the_rest(const spg_csr *in, int64_t *leaders, spg_error *error)
{
    tarjan self = {*in, leaders, .stack = spg_alloc(in->rows, sizeof(int64_t)),
                   .path = spg_alloc(in->rows, sizeof(visit))};
    spg_status status = self.stack && self.path ? SPG_OK : spg_out_of_memory(error);
    for (int64_t row = 0; row < in->rows && status == SPG_OK; row++)
        if (leaders[row] == UNVISITED)
            status = explore(&self, row, error);
    spg_free(self.stack);
    spg_free(self.path);
    return status;
}

spg_status spg_strong_components(const spg_graph *graph, int64_t *leaders, spg_error *error)
{
    const spg_csr in = spg_csr_of(graph->in_edges);
    if (in.entries == 0)
        return spg_weak_components(graph, leaders, error);
    SPG_TRY(place_giant(graph, &in, leaders, error));
    place_loners(&in, leaders);
    return place_the_rest(&in, leaders, error);
}
