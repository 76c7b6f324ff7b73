/* Parallel MSD radix sort. The threads partition the keys by their top digit. Each bucket is then
 * small enough for one thread and its cache, or else is partitioned again. */
#include "core/sort.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

#include <string.h>

enum {
    LONGEST_INSERTION = 24,
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
    CACHED_KEYS = 1 << 16,   /* a bucket this small is never partitioned */
    UNCACHED_KEYS = 1 << 20, /* and one larger than this always is */
    BUCKETS_PER_THREAD = 4   /* in between, only if it would keep the other threads waiting */
};

typedef struct sorting {
    int low_bit;
    int threads;
    int64_t largest_bucket;
    int64_t (*next)[DIGITS]; /* for each thread, where its next key of each digit goes */
} sorting;

/* A range of keys, its spare buffer, and which of the two must hold the sorted keys. */
typedef struct bucket {
    spg_radix_run data, room;
    int64_t count;
    int high_bit;
    bool ends_in_room;
} bucket;

static void insertion_sort(spg_radix_run run, int64_t count, uint64_t mask)
{
    for (int64_t sorted = 1; sorted < count; sorted++) {
        const uint64_t key = run.keys[sorted], payload = run.payloads ? run.payloads[sorted] : 0;
        int64_t place = sorted;
        for (; place > 0 && (run.keys[place - 1] & mask) > (key & mask); place--) {
            run.keys[place] = run.keys[place - 1];
            if (run.payloads)
                run.payloads[place] = run.payloads[place - 1];
        }
        run.keys[place] = key;
        if (run.payloads)
            run.payloads[place] = payload;
    }
}

void spg_serial_sort(spg_radix_run *run, spg_radix_run *spare, int64_t count, int low_bit,
                     int high_bit)
{
    if (count > LONGEST_INSERTION)
        spg_radix_sort(run, spare, count, low_bit, high_bit);
    else if (low_bit < high_bit)
        insertion_sort(*run, count, UINT64_MAX >> (64 - (high_bit - low_bit)) << low_bit);
}

static void finish_bucket(const sorting *job, bucket keys)
{
    const spg_radix_run goal = keys.ends_in_room ? keys.room : keys.data;
    spg_serial_sort(&keys.data, &keys.room, keys.count, job->low_bit, keys.high_bit);
    if (keys.data.keys == goal.keys)
        return;
    memcpy(goal.keys, keys.data.keys, (size_t)keys.count * sizeof *goal.keys);
    if (goal.payloads)
        memcpy(goal.payloads, keys.data.payloads, (size_t)keys.count * sizeof *goal.payloads);
}

/* Finds where each digit starts. Returns false if all keys share one. */
static bool count_digits(const sorting *job, const bucket *keys, int shift, uint64_t mask,
                         int64_t *starts)
{
#pragma omp parallel for num_threads(job->threads)
    for (int part = 0; part < job->threads; part++) {
        int64_t *counts = memset(job->next[part], 0, sizeof job->next[part]);
        const uint64_t *from = keys->data.keys;
        const int64_t end = spg_share_start(keys->count, part + 1, job->threads);
        for (int64_t i = spg_share_start(keys->count, part, job->threads); i < end; i++)
            counts[(from[i] >> shift) & mask]++;
    }
    int64_t total = 0;
    for (int digit = 0; digit < DIGITS; digit++) {
        starts[digit] = total;
        for (int part = 0; part < job->threads; part++) {
            const int64_t count = job->next[part][digit];
            job->next[part][digit] = total;
            total += count;
        }
        if (total - starts[digit] == keys->count)
            return false;
    }
    starts[DIGITS] = total;
    return true;
}

static void move_by_digit(const sorting *job, const bucket *keys, int shift, uint64_t mask)
{
#pragma omp parallel for num_threads(job->threads)
    for (int part = 0; part < job->threads; part++) {
        int64_t *next = job->next[part];
        const spg_radix_run from = keys->data, to = keys->room;
        const int64_t end = spg_share_start(keys->count, part + 1, job->threads);
        for (int64_t i = spg_share_start(keys->count, part, job->threads); i < end; i++) {
            const uint64_t key = from.keys[i];
            const int64_t place = next[(key >> shift) & mask]++;
            to.keys[place] = key;
            if (from.payloads)
                to.payloads[place] = from.payloads[i];
        }
    }
}

static spg_radix_run run_from(spg_radix_run run, int64_t start)
{
    return (spg_radix_run){run.keys + start, run.payloads ? run.payloads + start : NULL};
}

/* The keys of one digit, once `whole` has been partitioned into its spare buffer. */
static bucket part_of(const bucket *whole, const int64_t *start)
{
    return (bucket){run_from(whole->room, start[0]), run_from(whole->data, start[0]),
                    start[1] - start[0], whole->high_bit, !whole->ends_in_room};
}

static void sort_bucket(const sorting *job, bucket keys)
{
    if (keys.count <= job->largest_bucket || keys.high_bit == job->low_bit) {
        finish_bucket(job, keys);
        return;
    }
    const int width = (int)spg_min_i64(DIGIT_BITS, keys.high_bit - job->low_bit);
    const uint64_t mask = (UINT64_C(1) << width) - 1;
    int64_t starts[DIGITS + 1];
    keys.high_bit -= width;
    if (!count_digits(job, &keys, keys.high_bit, mask, starts)) {
        sort_bucket(job, keys);
        return;
    }
    move_by_digit(job, &keys, keys.high_bit, mask);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
    for (int digit = 0; digit < DIGITS; digit++)
        if (starts[digit + 1] - starts[digit] <= job->largest_bucket)
            finish_bucket(job, part_of(&keys, &starts[digit]));
    for (int digit = 0; digit < DIGITS; digit++)
        if (starts[digit + 1] - starts[digit] > job->largest_bucket)
            sort_bucket(job, part_of(&keys, &starts[digit]));
}

spg_status spg_parallel_sort(spg_radix_run *run, spg_radix_run *spare, int64_t count, int low_bit,
                             int high_bit, spg_error *error)
{
    sorting job = {.low_bit = low_bit, .threads = spg_threads_for(count)};
    job.largest_bucket = spg_max_i64(
        CACHED_KEYS, spg_min_i64(UNCACHED_KEYS, count / job.threads / BUCKETS_PER_THREAD));
    job.next = spg_alloc(job.threads, sizeof *job.next);
    if (!job.next)
        return spg_out_of_memory(error);
    const bucket all = {*run, *spare, count, high_bit, .ends_in_room = true};
    sort_bucket(&job, all);
    *run = all.room;
    *spare = all.data;
    spg_free(job.next);
    return SPG_OK;
}
