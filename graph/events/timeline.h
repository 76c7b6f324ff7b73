/* Each node's events in one direction, in the order of their times. Events of one time are in the
 * order of a hash of their own cells, so the list before any time depends on nothing after it, and
 * not on the order of the table's rows. */
#ifndef SPG_GRAPH_EVENTS_TIMELINE_H
#define SPG_GRAPH_EVENTS_TIMELINE_H

#include "graph/events/events.h"

/* What all directions share. Starts zeroed, but for its first two fields. */
typedef struct spg_event_order {
    const spg_events *events;
    const int64_t *keys; /* of the times; NULL where there are none */
    int64_t *by_time;    /* NULL where the events are in that order already */
} spg_event_order;

/* Starts zeroed. Node v has the positions from starts[v] to starts[v + 1]. */
typedef struct spg_timeline {
    int64_t nodes, count, longest;
    int64_t *starts;
    int64_t *keys;    /* NULL where there are no times */
    int64_t *entries; /* twice the event's row, plus the end at which its sender stands */
} spg_timeline;

/* Release each whatever the outcome. */
SPG_MUST_USE spg_status spg_order_events(spg_event_order *order, spg_error *error);
void spg_event_order_release(spg_event_order *order);
SPG_MUST_USE spg_status spg_build_timeline(const spg_event_order *order, spg_gathering direction,
                                           spg_timeline *timeline, spg_error *error);
void spg_timeline_release(spg_timeline *timeline);

/* Sorts `count` payloads by their keys, stably. Both arrays are from spg_alloc, and may be
 * replaced. */
SPG_MUST_USE spg_status spg_sort_payloads(int64_t **keys, int64_t **payloads, int64_t count,
                                          spg_error *error);

static inline int64_t spg_sender_of(const spg_frame *events, int64_t entry)
{
    return spg_event_ends(events, (int)(entry & 1))[entry >> 1];
}

typedef struct spg_span {
    int64_t begin, end;
} spg_span;

/* The first position in the span whose key is at least `key`. It has no branch to mispredict. */
SPG_INLINE int64_t spg_first_from(const spg_timeline *timeline, spg_span span, int64_t key)
{
    if (!timeline->keys || key == INT64_MIN)
        return key == INT64_MIN ? span.begin : span.end;
    int64_t first = span.begin, length = span.end - span.begin;
    for (; length > 1; length -= length / 2)
        first += timeline->keys[first + length / 2 - 1] < key ? length / 2 : 0;
    return first + (length == 1 && timeline->keys[first] < key);
}

/* A node's events from the key `from` up to, and not including, the key `until`. */
SPG_INLINE spg_span spg_span_within(const spg_timeline *timeline, int64_t node, int64_t from,
                                    int64_t until)
{
    spg_span span = {timeline->starts[node], timeline->starts[node + 1]};
    span.end = spg_first_from(timeline, span, until);
    span.begin = spg_first_from(timeline, span, from);
    return span;
}

#endif
