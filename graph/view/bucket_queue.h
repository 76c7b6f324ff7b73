/* A priority queue that sorts rows into buckets of distances. Each thread fills its own. */
#ifndef SPG_GRAPH_VIEW_BUCKET_QUEUE_H
#define SPG_GRAPH_VIEW_BUCKET_QUEUE_H

#include "graph/view/heap.h"

enum {
    SPG_BUCKETS = 1 << 10
};

typedef struct spg_thread_buckets {
    _Alignas(SPG_CACHE_LINE) spg_item_list buckets[SPG_BUCKETS + 1]; /* the last is unbounded */
} spg_thread_buckets;

typedef struct spg_bucket_queue {
    double origin, width; /* bucket b is for distances from origin + b × width */
    int current;          /* the buckets before it are empty */
    int thread_count;
    int threads_in_use; /* later threads' buckets are empty; raise it before pushing there */
    spg_thread_buckets *threads;
    spg_item_list active; /* the items last taken from the buckets */
    int64_t steps;        /* spent on the queue itself */
} spg_bucket_queue;

/* Release it whatever the outcome. */
SPG_MUST_USE spg_status spg_bucket_queue_create(int threads, double width, spg_bucket_queue *queue,
                                                spg_error *error);
void spg_bucket_queue_release(spg_bucket_queue *queue);

/* Adds an item that is no nearer than the current bucket. False where memory has run out. */
SPG_INLINE bool spg_bucket_queue_push(const spg_bucket_queue *queue, int thread,
                                      spg_queue_item item)
{
    const double position = (item.distance - queue->origin) / queue->width;
    const int bucket = position < SPG_BUCKETS ? (int)position : SPG_BUCKETS;
    return spg_item_list_add(&queue->threads[thread].buckets[bucket], item);
}

/* Replaces the active items with the nearest bucket's; with none only when the queue is empty. */
SPG_MUST_USE spg_status spg_bucket_queue_take_nearest(spg_bucket_queue *queue, spg_error *error);

/* Adds all other items to the active ones. */
SPG_MUST_USE spg_status spg_bucket_queue_take_all(spg_bucket_queue *queue, spg_error *error);

#endif
