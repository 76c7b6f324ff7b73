/* Communities by label propagation (Raghavan, Albert and Kumara, 2007), in the synchronous form of
 * Graphalytics: all nodes at once take the commonest label of their neighbours, and a tie takes the
 * lowest. Labels are nodes, not rows, so that the stored order cannot decide a tie.
 *
 * The labels usually reach a fixed point, or alternate between two states. From there on the result
 * of any number of iterations is known. */
#include "graph/view/label_counter.h"
#include "graph/view/view.h"

enum {
    STEPS_PER_EDGE = 4,
    LOOKAHEAD = 24
};

typedef struct propagation {
    spg_both_ways edges;
    void *labels, *next; /* as wide as the in-edges; `next` starts with the labels before these */
} propagation;

/* Copies the labels of u's neighbours, and returns how many they are. */
SPG_INLINE int64_t gather(spg_csr edges, int64_t u, const void *labels, bool wide, int64_t *copies)
{
    int64_t count = 0;
    SPG_FOR_EDGES (entry, v, &edges, u) {
        if (entry + LOOKAHEAD < edges.entries)
            spg_prefetch_index(labels, wide, spg_column_at(&edges, entry + LOOKAHEAD));
        copies[count++] = spg_index_at(labels, wide, v);
    }
    return count;
}

/* Says whether any of the rows gets another label than it had two iterations ago. A symmetric
 * graph's out-edges would only double every count. */
SPG_INLINE bool relabel(spg_csr in, spg_row_range rows, const propagation *self)
{
    const spg_csr out = self->edges.out;
    const bool wide = in.wide, directed = !self->edges.symmetric;
    spg_label_counter counter = {0};
    bool changed = false;
    for (int64_t u = rows.begin; u < rows.end; u++) {
        const int64_t degree = spg_row_length(&in, u) + (directed ? spg_row_length(&out, u) : 0);
        int64_t label = spg_index_at(self->labels, wide, u);
        if (degree > 0) {
            if (degree > counter.capacity)
                counter = spg_label_counter_in(rows.scratch, degree);
            if (!counter.labels)
                break;
            const int64_t in_degree = gather(in, u, self->labels, wide, counter.labels);
            if (directed)
                gather(out, u, self->labels, wide, counter.labels + in_degree);
            label = spg_commonest_label(counter, degree, label);
        }
        changed |= label != spg_index_at(self->next, wide, u);
        spg_set_index(self->next, wide, u, label);
    }
    return changed;
}

static double relabel_rows(spg_csr in, spg_row_range rows, void *self)
{
    return SPG_BY_WIDTH(relabel, in, rows, self);
}

static spg_status propagate_labels(const spg_graph *graph, propagation self, int64_t iterations,
                                   int64_t *by_node, spg_error *error)
{
    const spg_csr in = self.edges.in;
#pragma omp parallel for num_threads(spg_threads_for(in.rows))
    for (int64_t row = 0; row < in.rows; row++) {
        spg_set_index(self.labels, in.wide, row, spg_node_of_row(graph, row));
        spg_set_index(self.next, in.wide, row, -1);
    }
    double changed = 1;
    spg_row_loop loop = {
        .task = "voting", .passes = iterations, .steps_per_edge = STEPS_PER_EDGE, .sum = &changed};
    for (; loop.pass < iterations && changed > 0; loop.pass++) {
        SPG_TRY(spg_for_rows(in, relabel_rows, &self, loop, error));
        self = (propagation){self.edges, .labels = self.next, .next = self.labels};
    }
    const void *last = (iterations - loop.pass) % 2 == 0 ? self.labels : self.next;
#pragma omp parallel for num_threads(spg_threads_for(in.rows))
    for (int64_t node = 0; node < in.rows; node++)
        by_node[node] = spg_index_at(last, in.wide, spg_row_of_node(graph, node));
    return SPG_OK;
}

spg_status spg_communities(const spg_graph *graph, const spg_communities_options *options,
                           spg_tensor **communities, spg_error *error)
{
    spg_communities_options chosen = SPG_COMMUNITIES_OPTIONS_INIT;
    SPG_TRY(spg_read_options(options, &chosen, sizeof chosen, error));
    if (chosen.iterations < 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "iterations must be at least 0");
    spg_note_native("voting");
    propagation self;
    spg_tensor *by_node;
    const int64_t rows = graph->nodes->count;
    SPG_TRY(spg_edges_both_ways(graph, &self.edges, error));
    SPG_TRY(spg_empty_vector(SPG_INT64, rows, &by_node, error));
    self.labels = spg_alloc(rows, spg_index_size(self.edges.in.wide));
    self.next = spg_alloc(rows, spg_index_size(self.edges.in.wide));
    const spg_status status =
        self.labels && self.next
            ? propagate_labels(graph, self, chosen.iterations, spg_elements(by_node), error)
            : spg_out_of_memory(error);
    spg_free(self.labels);
    spg_free(self.next);
    return spg_deliver(status, by_node, communities);
}
