/* The columns of a graph's edge table, which has them only where a reader was asked for some. */
#ifndef SPG_GRAPH_MODEL_EDGE_COLUMNS_H
#define SPG_GRAPH_MODEL_EDGE_COLUMNS_H

#include "graph/model/frame.h"

#include <spargo/graph.h>

/* Both frames have a row for each listed edge, in the listed order. Either may be NULL. */
typedef struct spg_edge_columns {
    /* The positions of the sources and of the targets, and then any weights, times and features. */
    spg_frame *events;
    spg_frame *listed; /* all of the table's own columns, for a result that repeats its rows */
} spg_edge_columns;

spg_edge_columns spg_edge_columns_retain(spg_edge_columns columns);
void spg_edge_columns_release(spg_edge_columns *columns);

/* `end` is 0 for the sources and 1 for the targets. */
static inline const int64_t *spg_event_ends(const spg_frame *events, int end)
{
    return spg_elements(events->columns[end].values);
}

/* source ← source_map[source], and likewise each target. It does nothing where there are no events.
 */
SPG_MUST_USE spg_status spg_map_event_ends(spg_edge_columns *columns, const int64_t *source_map,
                                           const int64_t *target_map, spg_error *error);

/* Keeps the events between the `kept` nodes, and numbers their ends by the places in that list. */
SPG_MUST_USE spg_status spg_restrict_events(spg_edge_columns *columns, int64_t node_count,
                                            const int64_t *kept, int64_t kept_count,
                                            spg_error *error);

/* Applies the options that `graph` was built with to events between `nodes`, and gives them to it.
 */
SPG_MUST_USE spg_status spg_attach_edge_columns(spg_edge_columns *columns, const spg_names *nodes,
                                                const spg_graph_options *rules, spg_graph *graph,
                                                spg_error *error);

#endif
