/* Neighbour features of any list of events, whose sources and targets may be two sets of nodes. */
#ifndef SPG_GRAPH_EVENTS_EVENTS_H
#define SPG_GRAPH_EVENTS_EVENTS_H

#include "graph/model/graph.h"

#include <spargo/events.h>

typedef struct spg_events {
    const spg_frame *columns;  /* as in spg_edge_columns */
    const spg_names *names[2]; /* of the sources and of the targets */
    bool is_undirected;        /* every direction is then both */
    bool hides_loops;          /* a self-loop's node features count as 0, as its own label must */
} spg_events;

/* The graph's own events with `uses_columns`, and else its messages, which have no times. Release
 * `owned` whatever the outcome. */
SPG_MUST_USE spg_status spg_events_of(const spg_graph *graph, bool uses_columns, spg_events *events,
                                      spg_frame **owned, spg_error *error);

/* The events of a CSR matrix with a row for each target. */
SPG_MUST_USE spg_status spg_list_entries(const spg_sparse *in_edges, bool just_one_way,
                                         spg_frame **events, spg_error *error);

/* Calls `visit` on each column that a list such as "a,b" names, which may be NULL. */
typedef spg_status spg_column_fn(void *state, const spg_column *column, spg_error *error);
SPG_MUST_USE spg_status spg_for_edge_features(const spg_frame *events, const char *headings,
                                              spg_column_fn *visit, void *state, spg_error *error);

/* `spg_neighbor_features`. The features have a row for each sender. */
SPG_MUST_USE spg_status spg_aggregate_events(const spg_events *events, const spg_tensor *features,
                                             const spg_neighbor_options *options,
                                             spg_tensor **result, spg_error *error);

static inline bool spg_is_a_count(spg_aggregation op)
{
    return op >= SPG_AGGREGATE_COUNT;
}

#endif
