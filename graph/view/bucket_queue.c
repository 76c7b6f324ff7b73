#include "graph/view/bucket_queue.h"

#include "core/context.h"
#include "core/error.h"

#include <math.h>
#include <string.h>

spg_status spg_bucket_queue_create(int threads, double width, spg_bucket_queue *queue,
                                   spg_error *error)
{
    *queue = (spg_bucket_queue){.width = width,
                                .thread_count = threads,
                                .threads_in_use = 1,
                                .threads = spg_alloc_zeroed(threads, sizeof(spg_thread_buckets))};
    return queue->threads ? SPG_OK : spg_out_of_memory(error);
}

void spg_bucket_queue_release(spg_bucket_queue *queue)
{
    for (int thread = 0; queue->threads && thread < queue->thread_count; thread++)
        for (int bucket = 0; bucket <= SPG_BUCKETS; bucket++)
            spg_free(queue->threads[thread].buckets[bucket].items);
    spg_free(queue->threads);
    spg_free(queue->active.items);
}

static void move_items(spg_item_list *from, spg_queue_item *to)
{
    if (from->count > 0)
        memcpy(to, from->items, from->count * sizeof *to);
    from->count = 0;
}

/* Adds one bucket of every thread to the active items. */
static spg_status take(spg_bucket_queue *self, int bucket, spg_error *error)
{
    spg_item_list *active = &self->active;
    const int in_use = self->threads_in_use;
    int64_t starts[SPG_MAX_THREADS], total = active->count;
    for (int thread = 0; thread < in_use; thread++) {
        starts[thread] = total;
        total += self->threads[thread].buckets[bucket].count;
    }
    self->steps += 1 + total - active->count;
    if (total == active->count)
        return SPG_OK;
    SPG_TRY(spg_reserve(&active->items, &active->capacity, total, sizeof *active->items, error));
    const int team = spg_threads_for(total - active->count);
    active->count = total;
    if (team == 1) {
        for (int thread = 0; thread < in_use; thread++)
            move_items(&self->threads[thread].buckets[bucket], active->items + starts[thread]);
        return SPG_OK;
    }
#pragma omp parallel for num_threads(team)
    for (int thread = 0; thread < in_use; thread++)
        move_items(&self->threads[thread].buckets[bucket], active->items + starts[thread]);
    return SPG_OK;
}

/* Moves the origin to the nearest active item, and sorts all active items into the buckets. */
static spg_status redistribute(spg_bucket_queue *self, spg_error *error)
{
    spg_item_list *active = &self->active;
    self->current = 0;
    self->origin = INFINITY;
    for (int64_t i = 0; i < active->count; i++)
        self->origin = fmin(self->origin, active->items[i].distance);
    for (; active->count > 0; active->count--)
        if (!spg_bucket_queue_push(self, 0, active->items[active->count - 1]))
            return spg_out_of_memory(error);
    return SPG_OK;
}

spg_status spg_bucket_queue_take_nearest(spg_bucket_queue *queue, spg_error *error)
{
    queue->active.count = 0;
    for (; queue->current < SPG_BUCKETS; queue->current++) {
        SPG_TRY(take(queue, queue->current, error));
        if (queue->active.count > 0)
            return SPG_OK;
    }
    SPG_TRY(take(queue, SPG_BUCKETS, error));
    SPG_TRY(redistribute(queue, error));
    return take(queue, 0, error);
}

spg_status spg_bucket_queue_take_all(spg_bucket_queue *queue, spg_error *error)
{
    for (int bucket = queue->current; bucket <= SPG_BUCKETS; bucket++)
        SPG_TRY(take(queue, bucket, error));
    return SPG_OK;
}
