/* Direction-optimising breadth-first search (Beamer, Asanović and Patterson, 2012). A small
 * frontier pushes along its out-edges. A large one is pulled: each unseen node looks through its
 * in-edges, and stops at the first from a seen node.
 *
 * Only in-edges are stored, and transposing them costs as much as a dozen full pulls, which is more
 * than a whole search of a small-world graph. So a search without out-edges pulls at every level,
 * and transposes only once it has spent that much. Either way the time is linear. */
#include "graph/paths/bfs.h"

enum {
    PUSH_TO_PULL_COST = 8, /* for each edge that either might have to look at */
    TRANSPOSE_TO_PULL_COST = 12,
    /* Below this mean degree, levels are usually many and an edge's reverse is quickly found. */
    MESH_DEGREE = 8,
    STEPS_BETWEEN_REPORTS = 1 << 22
};

typedef struct search {
    const spg_graph *graph;
    spg_frontier *frontier;
    spg_csr forward,
        reverse;        /* the edges to push and to pull by; no offsets where they are missing */
    int64_t unexplored; /* edges out of the frontier and the unseen rows, at most */
    int64_t steps;
} search;

static search plan(const spg_graph *graph, bool backwards, spg_frontier *frontier)
{
    const spg_csr in = spg_in_edges(graph);
    const spg_sparse *out_edges =
        in.entries < MESH_DEGREE * in.rows && spg_in_edges_are_out_edges(graph)
            ? graph->in_edges
            : spg_out_edges_at_hand(graph);
    const spg_csr out = out_edges ? spg_csr_of(out_edges) : (spg_csr){0};
    return (search){graph, frontier, backwards ? in : out, backwards ? out : in, in.entries, 0};
}

static int64_t visit_rows(const search *self, int64_t begin, int64_t end, double *depths,
                          double depth)
{
    const int64_t *rows = self->frontier->rows;
    const spg_csr forward = self->forward;
    int64_t entries = 0;
    for (int64_t i = begin; i < end; i++) {
        if (depths)
            depths[rows[i]] = depth;
        entries += forward.offsets ? spg_row_length(&forward, rows[i]) : 0;
    }
    return entries;
}

/* Records the frontier's depth, and counts the edges that a push would follow. */
static int64_t visit_level(const search *self, double *depths, double depth)
{
    const int64_t count = self->frontier->count;
    const int parts = spg_threads_for(count);
    if (parts == 1)
        return visit_rows(self, 0, count, depths, depth);
    int64_t entries = 0;
#pragma omp parallel for num_threads(parts) reduction(+ : entries)
    for (int part = 0; part < parts; part++)
        entries += visit_rows(self, spg_share_start(count, part, parts),
                              spg_share_start(count, part + 1, parts), depths, depth);
    return entries;
}

static void advance(search *self, int64_t entries)
{
    const spg_csr *reverse = &self->reverse;
    const bool pulling_pays = PUSH_TO_PULL_COST * entries > self->unexplored + reverse->rows;
    self->unexplored -= entries;
    if (reverse->offsets && (pulling_pays || !self->forward.offsets)) {
        self->steps += spg_frontier_pull(self->frontier, reverse);
    } else {
        self->steps += entries;
        spg_frontier_push(self->frontier, &self->forward, entries);
    }
}

spg_status spg_search(const spg_graph *graph, bool backwards, spg_frontier *frontier,
                      double *depths, spg_error *error)
{
    search self = plan(graph, backwards, frontier);
    const int64_t rows = graph->nodes->count;
    const int64_t transpose_cost = TRANSPOSE_TO_PULL_COST * (self.unexplored + rows);
    int64_t reached = 0, next_report = 0;
    for (int64_t depth = 0; frontier->count > 0; depth++) {
        reached += frontier->count;
        if (self.steps >= next_report) {
            SPG_TRY(spg_progress("searching", (double)reached / (double)rows, error));
            next_report = self.steps + STEPS_BETWEEN_REPORTS;
        }
        if (!self.forward.offsets && self.steps > transpose_cost)
            SPG_TRY(spg_out_edges(graph, &self.forward, error));
        advance(&self, visit_level(&self, depths, (double)depth));
    }
    return SPG_OK;
}

spg_status spg_start_distances(const spg_graph *graph, const int64_t *sources, int64_t count,
                               spg_tensor **by_row, spg_error *error)
{
    if (count < 1 || !sources)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "at least one source is needed");
    for (int64_t i = 0; i < count; i++)
        if (sources[i] < 0 || sources[i] >= graph->nodes->count)
            return SPG_FAIL(error, SPG_ERROR_INDEX,
                            "the source %" PRId64 " is not among the graph's %" PRId64 " nodes",
                            sources[i], graph->nodes->count);
    return spg_full(SPG_FLOAT64, 1, &graph->nodes->count, spg_real(INFINITY), by_row, error);
}

spg_status spg_bfs(const spg_graph *graph, const int64_t *sources, int64_t source_count,
                   spg_tensor **depths, spg_error *error)
{
    spg_status status;
    spg_frontier frontier;
    spg_tensor *by_row;
    SPG_TRY(spg_start_distances(graph, sources, source_count, &by_row, error));
    spg_note_native("a search");
    SPG_TRY_OR_CLEANUP(spg_frontier_create(graph->nodes->count, &frontier, error));
    for (int64_t i = 0; i < source_count; i++)
        spg_frontier_add(&frontier, spg_row_of_node(graph, sources[i]));
    status = spg_search(graph, false, &frontier, spg_elements(by_row), error);
cleanup:
    spg_frontier_release(&frontier);
    return spg_deliver_by_node(status, graph, by_row, depths, error);
}
