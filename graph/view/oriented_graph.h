/* The simple undirected view, oriented by degree: each pair of neighbours is one link, stored at
 * the end that has fewer edges. No row then has more than about √(2 × edges) links. */
#ifndef SPG_GRAPH_VIEW_ORIENTED_GRAPH_H
#define SPG_GRAPH_VIEW_ORIENTED_GRAPH_H

#include "graph/view/view.h"

typedef struct spg_link_span {
    int64_t begin, end;
} spg_link_span;

typedef struct spg_orientation {
    int64_t longest; /* the most links in one row */
    bool wide;
    void *links; /* twice the other row, plus 1 where edges run both ways */
    spg_link_span *spans;
} spg_orientation;

static inline int64_t spg_linked_row(int64_t link)
{
    return link >> 1;
}

static inline int64_t spg_edges_of_link(int64_t link)
{
    return 1 + (link & 1);
}

/* Also counts each row's `neighbours`. Release the result whatever the outcome. */
SPG_MUST_USE spg_status spg_orient(const spg_graph *graph, spg_orientation *result,
                                   double *neighbours, spg_error *error);
void spg_orientation_release(spg_orientation *orientation);

#endif
