/* Neighbour features: aggregates of the messages along a node's edges, in each direction, at one or
 * two hops, and as of given times. docs/events.md has the definitions and the costs.
 *
 * A graph has edge features and times where it was read with `edge_features` or `time_column`. */
#ifndef SPARGO_EVENTS_H
#define SPARGO_EVENTS_H

#include <spargo/jobs.h>

SPG_BEGIN_DECLARATIONS

typedef enum spg_gathering {
    SPG_GATHER_IN,
    SPG_GATHER_OUT,
    SPG_GATHER_BOTH /* a self-loop counts once */
} spg_gathering;

typedef struct spg_neighbor_options {
    size_t size;
    const spg_aggregation *ops; /* NULL for the mean */
    int op_count;
    const spg_gathering *directions; /* NULL for incoming edges */
    int direction_count;
    int hops; /* 1, or 2 for the walks of two edges as well */
    /* Lengths in the unit of the times, which for dates is a second. INFINITY, or no window at all,
     * stands for every earlier edge. */
    const double *windows;
    int window_count;
    const char *edge_features; /* headings with commas between; NULL for none */
    /* The rows of the result: each a node's position, or -1, and a time. Without them each node has
     * a row, over all of its edges. The times are int64 or float64. */
    const spg_tensor *nodes, *times;
    int time_digits; /* int64 times count units of 10^-time_digits; those of dates count from 1970
                      */
} spg_neighbor_options;

#define SPG_NEIGHBOR_OPTIONS_INIT                                                       \
    {                                                                                   \
        sizeof(spg_neighbor_options), NULL, 0, NULL, 0, 1, NULL, 0, NULL, NULL, NULL, 0 \
    }

/* A float64 matrix with a column for each direction, hop, op, feature and window, nested in that
 * order. A count has no feature, and the node `features`, which may be NULL, precede the edges'.
 *
 * No edge at or after a row's time changes a bit of that row, and neither does the order of the
 * edges or the number of threads. One hop takes O((edges + rows) log edges) for each column. */
SPG_API SPG_MUST_USE spg_status spg_neighbor_features(const spg_graph *graph,
                                                      const spg_tensor *features,
                                                      const spg_neighbor_options *options,
                                                      spg_tensor **result, spg_error *error);

SPG_END_DECLARATIONS

#endif
