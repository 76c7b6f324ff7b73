#include "graph/events/timeline.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/sort.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    AHEAD = 16 /* positions, at which a gather is prefetched */
};

spg_status spg_sort_payloads(int64_t **keys, int64_t **payloads, int64_t count, spg_error *error)
{
    int64_t least = INT64_MAX, most = INT64_MIN, *all = *keys;
#pragma omp parallel for num_threads(spg_threads_for(count)) reduction(min                    \
                                                                       : least) reduction(max \
                                                                                          : most)
    for (int64_t i = 0; i < count; i++)
        least = spg_min_i64(least, all[i]), most = spg_max_i64(most, all[i]);
    if (least >= most)
        return SPG_OK;
    spg_radix_run run = {(uint64_t *)*keys, (uint64_t *)*payloads},
                  spare = {spg_alloc(count, sizeof(uint64_t)), spg_alloc(count, sizeof(uint64_t))};
#pragma omp parallel for num_threads(spg_threads_for(least ? count : 0))
    for (int64_t i = 0; i < (least ? count : 0); i++)
        run.keys[i] -= (uint64_t)least;
    const spg_status status =
        spare.keys && spare.payloads
            ? spg_parallel_sort(&run, &spare, count, 0,
                                64 - __builtin_clzll((uint64_t)most - (uint64_t)least), error)
            : spg_out_of_memory(error);
#pragma omp parallel for num_threads(spg_threads_for(least ? count : 0))
    for (int64_t i = 0; i < (least ? count : 0); i++)
        run.keys[i] += (uint64_t)least;
    *keys = (int64_t *)run.keys;
    *payloads = (int64_t *)run.payloads;
    spg_free(spare.keys);
    spg_free(spare.payloads);
    return status;
}

static bool ascends(const int64_t *keys, int64_t count)
{
    int falls = 0;
#pragma omp parallel for num_threads(spg_threads_for(count / 4)) reduction(| : falls)
    for (int64_t i = 1; i < count; i++)
        falls |= keys[i - 1] > keys[i];
    return !falls;
}

spg_status spg_order_events(spg_event_order *order, spg_error *error)
{
    const int64_t count = order->events->columns->rows;
    if (!order->keys || ascends(order->keys, count))
        return SPG_OK;
    int64_t *keys = spg_alloc(count, sizeof *keys);
    order->by_time = spg_alloc(count, sizeof *order->by_time);
    if (!keys || !order->by_time) {
        spg_free(keys);
        return spg_out_of_memory(error);
    }
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t i = 0; i < count; i++)
        keys[i] = order->keys[order->by_time[i] = i];
    const spg_status status = spg_sort_payloads(&keys, &order->by_time, count, error);
    spg_free(keys);
    return status;
}

void spg_event_order_release(spg_event_order *order)
{
    spg_free(order->by_time);
}

/* Lists the entries in the order of time, with the node that receives each. In both directions a
 * self-loop's second entry goes to the node past the last. */
static void list_entries(const spg_event_order *order, spg_gathering direction,
                         spg_timeline *timeline, int64_t *receivers)
{
    const spg_frame *events = order->events->columns;
    const int shift = direction == SPG_GATHER_BOTH;
#pragma omp parallel for num_threads(spg_threads_for(timeline->count))
    for (int64_t i = 0; i < timeline->count; i++) {
        const int64_t row = order->by_time ? order->by_time[i >> shift] : i >> shift,
                      entry = 2 * row + (shift ? i & 1 : direction == SPG_GATHER_OUT),
                      receiver = spg_sender_of(events, entry ^ 1);
        timeline->entries[i] = entry;
        receivers[i] = shift && entry & 1 && receiver == spg_sender_of(events, entry)
                           ? timeline->nodes
                           : receiver;
    }
}

static void find_starts(const int64_t *receivers, spg_timeline *timeline)
{
#pragma omp parallel for num_threads(spg_threads_for(timeline->count))
    for (int64_t i = 0; i <= timeline->count; i++)
        for (int64_t node = i > 0 ? receivers[i - 1] + 1 : 0;
             node <= (i < timeline->count ? receivers[i] : timeline->nodes); node++)
            timeline->starts[node] = i;
    timeline->count = timeline->starts[timeline->nodes];
    for (int64_t node = 0; node < timeline->nodes; node++)
        timeline->longest =
            spg_max_i64(timeline->longest, timeline->starts[node + 1] - timeline->starts[node]);
}

/* Positions follow the table's rows, so the sender counts by its name. */
static uint64_t hash_entry(const spg_events *events, int64_t entry)
{
    spg_name_buffer buffer;
    const spg_frame *frame = events->columns;
    const spg_text sender =
        spg_names_text(events->names[entry & 1], spg_sender_of(frame, entry), &buffer);
    uint64_t hash = XXH3_64bits(sender.start, sender.length);
    for (const spg_column *column = frame->columns; column < frame->columns + frame->count;
         column++)
        if (column->role == SPG_ROLE_WEIGHT || column->role == SPG_ROLE_FEATURE)
            hash = XXH3_64bits_withSeed((const double *)spg_elements(column->values) + (entry >> 1),
                                        sizeof(double), hash);
    return hash;
}

/* `room` has three times `count` words. */
static void order_tie(const spg_events *events, int64_t *entries, int64_t count, uint64_t *room)
{
    spg_radix_run run = {room, (uint64_t *)entries}, spare = {room + count, room + 2 * count};
    for (int64_t i = 0; i < count; i++)
        run.keys[i] = hash_entry(events, entries[i]);
    spg_serial_sort(&run, &spare, count, 0, 64);
    memmove(entries, run.payloads, count * sizeof *entries);
}

static spg_status order_ties(const spg_events *events, const spg_timeline *timeline,
                             spg_error *error)
{
    bool is_short = false;
#pragma omp parallel num_threads(spg_threads_for(timeline->count)) reduction(|| : is_short)
    {
        uint64_t *room = NULL;
        int64_t capacity = 0;
#pragma omp for schedule(dynamic, 256)
        for (int64_t node = 0; node < timeline->nodes; node++) {
            for (int64_t first = timeline->starts[node], end, last = timeline->starts[node + 1];
                 first < last; first = end) {
                for (end = timeline->keys ? first + 1 : last;
                     end < last && timeline->keys[end] == timeline->keys[first];)
                    end++;
                if (end - first > 1 &&
                    !(is_short = is_short || spg_reserve(&room, &capacity, 3 * (end - first),
                                                         sizeof *room, NULL)))
                    order_tie(events, timeline->entries + first, end - first, room);
            }
        }
        spg_free(room);
    }
    return is_short ? spg_out_of_memory(error) : SPG_OK;
}

spg_status spg_build_timeline(const spg_event_order *order, spg_gathering direction,
                              spg_timeline *timeline, spg_error *error)
{
    const spg_events *events = order->events;
    timeline->nodes = events->names[direction == SPG_GATHER_IN]->count;
    timeline->count = events->columns->rows << (direction == SPG_GATHER_BOTH);
    timeline->starts = spg_alloc(timeline->nodes + 1, sizeof *timeline->starts);
    timeline->entries = spg_alloc(timeline->count, sizeof *timeline->entries);
    timeline->keys = spg_alloc(timeline->count, sizeof *timeline->keys);
    if (!timeline->starts || !timeline->entries || !timeline->keys)
        return spg_out_of_memory(error);
    list_entries(order, direction, timeline, timeline->keys);
    SPG_TRY(spg_sort_payloads(&timeline->keys, &timeline->entries, timeline->count, error));
    find_starts(timeline->keys, timeline);
    if (!order->keys) {
        spg_free(timeline->keys);
        timeline->keys = NULL;
    }
#pragma omp parallel for num_threads(spg_threads_for(timeline->count))
    for (int64_t i = 0; i < (order->keys ? timeline->count : 0); i++) {
        __builtin_prefetch(order->keys +
                           (timeline->entries[spg_min_i64(i + AHEAD, timeline->count - 1)] >> 1));
        timeline->keys[i] = order->keys[timeline->entries[i] >> 1];
    }
    return order_ties(events, timeline, error);
}

void spg_timeline_release(spg_timeline *timeline)
{
    spg_free(timeline->starts);
    spg_free(timeline->keys);
    spg_free(timeline->entries);
    *timeline = (spg_timeline){0};
}
