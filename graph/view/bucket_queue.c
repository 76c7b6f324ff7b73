#include "graph/view/bucket_queue.h"

spg_status spg_bucket_queue_create(int threads, double width, spg_bucket_queue *bucket_queue,
                                   spg_error *error)
{
    *bucket_queue =
        (spg_bucket_queue){.width = width,
                           .share_count = threads,
                           .shares_in_use = 1,
                           .shares = spg_alloc_zeroed(threads, sizeof(spg_bucket_queue_share))};
    return bucket_queue->shares ? SPG_OK : spg_out_of_memory(error);
}

void spg_bucket_queue_release(spg_bucket_queue *bucket_queue)
{
    for (int share = 0; bucket_queue->shares && share < bucket_queue->share_count; share++)
        for (int bucket = 0; bucket <= SPG_BUCKET_QUEUE_BUCKETS; bucket++)
            spg_free(bucket_queue->shares[share].buckets[bucket].items);
    spg_free(bucket_queue->shares);
    spg_free(bucket_queue->due.items);
}

static void move_leads(spg_leads *from, spg_lead *to)
{
    if (from->count > 0)
        memcpy(to, from->items, from->count * sizeof *to);
    from->count = 0;
}

/* Adds one bucket of every share to the due leads. */
static spg_status take(spg_bucket_queue *self, int bucket, spg_error *error)
{
    spg_leads *due = &self->due;
    const int shares = self->shares_in_use;
    int64_t places[SPG_MAX_THREADS], total = due->count;
    for (int share = 0; share < shares; share++) {
        places[share] = total;
        total += self->shares[share].buckets[bucket].count;
    }
    self->steps += 1 + total - due->count;
    if (total == due->count)
        return SPG_OK;
    SPG_TRY(spg_reserve(&due->items, &due->capacity, total, sizeof *due->items, error));
    const int threads = spg_threads_for(total - due->count);
    due->count = total;
    if (threads == 1) {
        for (int share = 0; share < shares; share++)
            move_leads(&self->shares[share].buckets[bucket], due->items + places[share]);
        return SPG_OK;
    }
#pragma omp parallel for num_threads(threads)
    for (int share = 0; share < shares; share++)
        move_leads(&self->shares[share].buckets[bucket], due->items + places[share]);
    return SPG_OK;
}

/* Starts the buckets anew from the nearest of the due leads, and files them all. */
static spg_status spread_due(spg_bucket_queue *self, spg_error *error)
{
    spg_leads *due = &self->due;
    self->current = 0;
    self->origin = INFINITY;
    for (int64_t i = 0; i < due->count; i++)
        self->origin = fmin(self->origin, due->items[i].distance);
    for (; due->count > 0; due->count--)
        if (!spg_bucket_queue_file(self, 0, due->items[due->count - 1]))
            return spg_out_of_memory(error);
    return SPG_OK;
}

spg_status spg_bucket_queue_take_nearest(spg_bucket_queue *bucket_queue, spg_error *error)
{
    bucket_queue->due.count = 0;
    for (; bucket_queue->current < SPG_BUCKET_QUEUE_BUCKETS; bucket_queue->current++) {
        SPG_TRY(take(bucket_queue, bucket_queue->current, error));
        if (bucket_queue->due.count > 0)
            return SPG_OK;
    }
    SPG_TRY(take(bucket_queue, SPG_BUCKET_QUEUE_BUCKETS, error));
    SPG_TRY(spread_due(bucket_queue, error));
    return take(bucket_queue, 0, error);
}

spg_status spg_bucket_queue_take_all(spg_bucket_queue *bucket_queue, spg_error *error)
{
    for (int bucket = bucket_queue->current; bucket <= SPG_BUCKET_QUEUE_BUCKETS; bucket++)
        SPG_TRY(take(bucket_queue, bucket, error));
    return SPG_OK;
}
