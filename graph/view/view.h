/* The graph as an algorithm sees it. A view is CSR, with u's neighbours ascending in row u, and is
 * borrowed from the graph's caches. Algorithms work on rows, which graph/model/permutation.h maps
 * to nodes. */
#ifndef SPG_GRAPH_VIEW_VIEW_H
#define SPG_GRAPH_VIEW_VIEW_H

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/model/permutation.h"
#include "graph/model/symmetry.h"
#include "graph/view/row_loop.h"

#include <spargo/analytics.h>

#include <math.h>

static inline spg_csr spg_in_edges(const spg_graph *graph)
{
    return spg_csr_of(graph->in_edges);
}

/* The first call transposes the in-edges, unless the graph is symmetric. */
SPG_MUST_USE spg_status spg_out_edges(const spg_graph *graph, spg_csr *out, spg_error *error);

/* The out-edges of `view`, whose rows are nodes. With `lengths` they have the shortest of parallel
 * edges as their values, and otherwise no values. */
SPG_MUST_USE spg_status spg_out_edges_by_node(const spg_graph *graph, bool lengths,
                                              const spg_graph **view, spg_csr *out,
                                              spg_error *error);

/* A power of two that brings the largest weight to about 1, so that squares and floats stay in
 * range.
 */
double spg_scale_of_weights(const spg_graph *graph);

typedef struct spg_both_ways {
    spg_csr in, out;
    bool symmetric; /* `out` is `in` */
} spg_both_ways;

SPG_MUST_USE spg_status spg_edges_both_ways(const spg_graph *graph, spg_both_ways *edges,
                                            spg_error *error);

/* These loops declare the neighbour `v` of row `u`, and the `entry` that indexes its weight. */
// NOLINTBEGIN(bugprone-macro-parentheses): declared names take none
#define SPG_FOR_EDGES(entry, v, csr, u)                                                           \
    for (int64_t entry = spg_row_start(csr, u), entry##_end = spg_row_start(csr, (u) + 1), v = 0; \
         entry < entry##_end && (v = spg_column_at(csr, entry), true); entry++)
#define SPG_FOR_NEIGHBOURS(v, csr, u) SPG_FOR_EDGES (v##_entry, v, csr, u)

/* The simple undirected view of `spg_both_ways`: `v.row` is each other row that an edge joins to
 * `u`, once and in ascending order. It merges the two sorted rows, and so needs no third copy. */
#define SPG_FOR_SIMPLE_NEIGHBOURS(v, edges, u) \
    for (spg_neighbour v = spg_before_neighbours(edges, u); spg_next_neighbour(edges, u, &v);)
// NOLINTEND(bugprone-macro-parentheses)

/* 1 where the graph is unweighted. */
SPG_INLINE double spg_weight_at(const spg_csr *edges, int64_t entry)
{
    return edges->values ? ((const double *)edges->values)[entry] : 1;
}

typedef struct spg_neighbour {
    int64_t row;
    bool reciprocal; /* there is an edge each way */
    int64_t in, in_end, out, out_end;
} spg_neighbour;

SPG_INLINE spg_neighbour spg_before_neighbours(const spg_both_ways *edges, int64_t u)
{
    return (spg_neighbour){.in = spg_row_start(&edges->in, u),
                           .in_end = spg_row_start(&edges->in, u + 1),
                           .out = spg_row_start(&edges->out, u),
                           .out_end = spg_row_start(&edges->out, u + 1)};
}

SPG_INLINE bool spg_next_neighbour(const spg_both_ways *edges, int64_t u, spg_neighbour *v)
{
    while (v->in < v->in_end || v->out < v->out_end) {
        const int64_t source = v->in < v->in_end ? spg_column_at(&edges->in, v->in) : INT64_MAX;
        const int64_t target = v->out < v->out_end ? spg_column_at(&edges->out, v->out) : INT64_MAX;
        v->in += source <= target;
        v->out += target <= source;
        v->row = spg_min_i64(source, target);
        v->reciprocal = source == target;
        if (v->row != u)
            return true;
    }
    return false;
}

/* Calls an SPG_INLINE `function(csr, ...)`, which is compiled once for each index width. */
#define SPG_BY_WIDTH(function, csr, ...)                           \
    ((csr).wide ? function(spg_with_width(csr, true), __VA_ARGS__) \
                : function(spg_with_width(csr, false), __VA_ARGS__))

SPG_INLINE void spg_prefetch_index(const void *indices, bool wide, int64_t position)
{
    __builtin_prefetch(spg_index_address(indices, wide, position));
}

/* Ends an algorithm: on success `by_node` gets `by_row` in node order. Releases `by_row`. */
SPG_MUST_USE spg_status spg_deliver_by_node(spg_status status, const spg_graph *graph,
                                            spg_tensor *by_row, spg_tensor **by_node,
                                            spg_error *error);

/* Tells a caller who chose another back end that `job` does not use it. */
void spg_note_native(const char *job);

#endif
