/* Splitting a graph into parts, and storing it in an order that makes jobs faster. */
#ifndef SPARGO_PARTITION_H
#define SPARGO_PARTITION_H

#include <spargo/graph.h>

SPG_BEGIN_DECLARATIONS

typedef enum spg_ordering {
    SPG_ORDERING_NONE = 0, /* node order */
    SPG_ORDERING_DEGREE    /* by falling degree, in plus out */
} spg_ordering;

SPG_API SPG_MUST_USE spg_status spg_graph_reorder(const spg_graph *graph, spg_ordering ordering,
                                                  spg_graph **result, spg_error *error);

SPG_END_DECLARATIONS

#endif
