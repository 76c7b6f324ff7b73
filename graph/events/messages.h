/* The messages of one feature in one direction, prepared for questions about any span. */
#ifndef SPG_GRAPH_EVENTS_MESSAGES_H
#define SPG_GRAPH_EVENTS_MESSAGES_H

#include "graph/events/summary.h"
#include "graph/events/wavelet.h"

/* A column of numbers with a row for each sender, or for each event. */
typedef struct spg_feature {
    const void *cells;
    spg_dtype dtype; /* float32 or float64 */
    int64_t stride;
    bool is_of_edges;
} spg_feature;

/* Starts zeroed. The arrays follow the timeline, and are NULL where no op needs them. */
typedef struct spg_messages {
    spg_timeline timeline;
    int64_t *senders;
    double *weights, *values;
    spg_summary_tree tree;
    int64_t
        *previous; /* the place in its list, from 1, of the same sender's last message; else 0 */
    spg_wavelet by_previous, by_rank;
    int64_t *sorted; /* the keys of all values, ascending */
} spg_messages;

/* `ops` has the bit 1 << op for each op. Release the messages whatever the outcome. */
SPG_MUST_USE spg_status spg_prepare_messages(const spg_event_order *order, spg_gathering direction,
                                             unsigned ops, int hops, spg_messages *messages,
                                             spg_error *error);
SPG_MUST_USE spg_status spg_load_feature(const spg_events *events, spg_feature feature,
                                         unsigned ops, spg_messages *messages, spg_error *error);
void spg_messages_release(spg_messages *messages);

/* Of a span that is not empty, in the list that starts at `start`. */
double spg_count_senders(const spg_messages *messages, int64_t start, spg_span span);
double spg_median_in(const spg_messages *messages, spg_span span);

/* walks.c. The walks that start with the edges of a span, and go on by one between the two keys. */
typedef struct spg_walks {
    const spg_messages *messages;
    spg_span first_edges;
    int64_t from, until;
} spg_walks;

/* Without values it only counts. */
spg_summary spg_summarize_walks(const spg_walks *walks, bool has_values);

/* These two visit the far edges. `marks` has two zeroed words for each node and one more, and
 * serves one call after another. */
double spg_count_far_senders(const spg_walks *walks, int64_t *marks);
double spg_median_of_walks(const spg_walks *walks, int64_t count);

#endif
