/* Strong components in three stages, after Slota, Rajamanickam and Madduri (2014).
 *
 * Real graphs have one giant component: the nodes that a well-connected pivot both reaches and is
 * reached from, which a forward and a backward search find. Most other nodes have no in-edge from
 * an unassigned node, and are trimmed as components of their own. The rest go to Tarjan's
 * depth-first search, on one thread but in linear time. That search follows in-edges, since
 * reversing all edges changes no component. */
#include "graph/paths/bfs.h"
#include "graph/structure/components.h"

enum {
    PIVOT_SAMPLES = 256,
    /* A pivot that is reached from fewer than one row in this many is not worth a second search. */
    GIANT_SHARE = 16,
    STEPS_BETWEEN_REPORTS = 1 << 18
};

/* An unassigned row's leader is UNVISITED, or `on_stack` of its position on Tarjan's stack. */
static const int64_t UNVISITED = -1;

static int64_t on_stack(int64_t position)
{
    return INT64_MIN + position;
}

/* Sources of sampled edges tend to have many out-edges. The pivot is the one with most in-edges. */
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
static spg_status assign_giant(const spg_graph *graph, const spg_csr *in, int64_t *leaders,
                               spg_error *error)
{
    spg_status status;
    spg_frontier ancestors = {0}, descendants = {0};
    const int64_t pivot = choose_pivot(in);
    SPG_TRY_OR_CLEANUP(search_from(graph, pivot, true, &ancestors, error));
    if (count_bits(ancestors.seen, in->rows) >= in->rows / GIANT_SHARE)
        SPG_TRY_OR_CLEANUP(search_from(graph, pivot, false, &descendants, error));
#pragma omp parallel for num_threads(spg_threads_for(in->rows))
    for (int64_t row = 0; row < in->rows; row++) {
        const bool inside = descendants.seen && (spg_has_bit(ancestors.seen, row) &&
                                                 spg_has_bit(descendants.seen, row));
        leaders[row] = inside ? pivot : UNVISITED;
    }
cleanup:
    spg_frontier_release(&ancestors);
    spg_frontier_release(&descendants);
    return status;
}

static double trim_rows(spg_csr in, spg_row_range rows, void *state)
{
    int64_t *leaders = state;
    for (int64_t u = rows.begin; u < rows.end; u++) {
        if (leaders[u] != UNVISITED)
            continue;
        bool alone = true;
        SPG_FOR_NEIGHBOURS (v, &in, u) {
            alone = SPG_PEEK(leaders[v]) != UNVISITED;
            if (!alone)
                break;
        }
        if (alone)
            SPG_POKE(leaders[u], u);
    }
    return 0;
}

/* A frame of the depth-first search, which keeps its frames in an array and never recurses. */
typedef struct visit {
    int64_t row, next_entry;
    int64_t lowest; /* the least `on_stack` known to be within reach */
} visit;

typedef struct tarjan {
    spg_csr in;
    int64_t *leaders;
    int64_t *stack, stacked; /* the visited rows that are still unassigned */
    visit *path;
    int64_t depth, steps;
} tarjan;

static void descend(tarjan *self, int64_t row)
{
    self->leaders[row] = on_stack(self->stacked);
    self->stack[self->stacked++] = row;
    self->path[self->depth++] = (visit){row, spg_row_start(&self->in, row), self->leaders[row]};
}

/* A row that reaches nothing below itself on the stack is the leader of all rows above it. */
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

static spg_status assign_the_rest(const spg_csr *in, int64_t *leaders, spg_error *error)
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
    const spg_csr in = spg_in_edges(graph);
    if (in.entries == 0)
        return spg_weak_components(graph, leaders, error);
    SPG_TRY(assign_giant(graph, &in, leaders, error));
    SPG_TRY(spg_for_rows(in, trim_rows, leaders, (spg_row_loop){0}, error));
    return assign_the_rest(&in, leaders, error);
}
