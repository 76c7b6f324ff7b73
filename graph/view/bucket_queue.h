/* Leads that wait their turn, sorted roughly by distance. Each thread files its own. */
#ifndef SPG_GRAPH_VIEW_BUCKET_QUEUE_H
#define SPG_GRAPH_VIEW_BUCKET_QUEUE_H

#include "graph/view/dijkstra.h"

enum {
    SPG_BUCKET_QUEUE_BUCKETS = 1 << 10
};

typedef struct spg_bucket_queue_share {
    _Alignas(
        SPG_CACHE_LINE) spg_leads buckets[SPG_BUCKET_QUEUE_BUCKETS + 1]; /* the last has no end */
} spg_bucket_queue_share;

typedef struct spg_bucket_queue {
    double origin, width; /* bucket b is for distances from origin + b × width */
    int current;          /* the buckets before it are empty */
    int share_count;
    int shares_in_use; /* the later ones are empty; whoever files there raises it */
    spg_bucket_queue_share *shares;
    spg_leads due; /* taken from the buckets, to be followed now */
    int64_t steps; /* spent on the bucket queue itself */
} spg_bucket_queue;

/* With a share for each of `threads`. Release it whatever the outcome. */
SPG_MUST_USE spg_status spg_bucket_queue_create(int threads, double width,
                                                spg_bucket_queue *bucket_queue, spg_error *error);
void spg_bucket_queue_release(spg_bucket_queue *bucket_queue);

/* Files a lead that is no nearer than the current bucket. False where memory has run out. */
SPG_INLINE bool spg_bucket_queue_file(const spg_bucket_queue *bucket_queue, int share,
                                      spg_lead lead)
{
    const double place = (lead.distance - bucket_queue->origin) / bucket_queue->width;
    const int bucket = place < SPG_BUCKET_QUEUE_BUCKETS ? (int)place : SPG_BUCKET_QUEUE_BUCKETS;
    return spg_leads_add(&bucket_queue->shares[share].buckets[bucket], lead);
}

/* Replaces the due leads with those of the nearest bucket; with none only when none is left. */
SPG_MUST_USE spg_status spg_bucket_queue_take_nearest(spg_bucket_queue *bucket_queue,
                                                      spg_error *error);

/* Makes all other leads due too. */
SPG_MUST_USE spg_status spg_bucket_queue_take_all(spg_bucket_queue *bucket_queue, spg_error *error);

#endif
