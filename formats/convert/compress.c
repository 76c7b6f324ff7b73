/* The second half of COO → CSR: radix-sort each bucket, merge its repeats, and close the gaps. */
#include "formats/convert/compress.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/radix.h"
#include "core/scan.h"
#include "formats/convert/merge.h"
#include "formats/tensor/elements.h"

/* One thread's workspace for its current bucket. A key has the local row in its high bits and the
 * column in its low bits. Its payload is the entry's position in `values`. */
typedef struct workspace {
    spg_radix_run run, spare;
    char *values;
} workspace;

typedef struct compression {
    spg_buckets *buckets;
    spg_merge merge;
    int column_bits;
    size_t value_size; /* 0 for a pattern */
    char *indices, *values;
    void *offsets;         /* counted from the bucket's start until the gaps are closed */
    int64_t *kept;         /* each bucket's entries after merging; later, those before it */
    spg_repeats *repeated; /* of each bucket */
} compression;

static workspace carve_workspace(uint64_t *room, int64_t capacity, bool with_values)
{
    workspace space = {.run.keys = room, .spare.keys = room + capacity};
    if (with_values) {
        space.run.payloads = room + 2 * capacity;
        space.spare.payloads = room + 3 * capacity;
        space.values = (char *)(room + 4 * capacity);
    }
    return space;
}

/* Where the bits allow, each position is packed into the low bits of its key, which halves the data
 * moved. */
static void sort_keys(workspace *space, int64_t count, int low_bit, int high_bit)
{
    const int position_bits = spg_bit_width((uint64_t)count);
    if (!space->values || high_bit + position_bits > 64) {
        spg_radix_sort(&space->run, &space->spare, count, low_bit, high_bit);
        return;
    }
    spg_radix_run packed = {.keys = space->run.keys}, spare = {.keys = space->spare.keys};
    for (int64_t i = 0; i < count; i++)
        packed.keys[i] = packed.keys[i] << position_bits | (uint64_t)i;
    spg_radix_sort(&packed, &spare, count, low_bit + position_bits, high_bit + position_bits);
    for (int64_t i = 0; i < count; i++) {
        space->run.payloads[i] = packed.keys[i] & ((UINT64_C(1) << position_bits) - 1);
        packed.keys[i] >>= position_bits;
    }
    space->run.keys = packed.keys;
}

/* Files usually come sorted by source or target, and the stable partition keeps that order, which
 * saves radix passes. */
static void sort_bucket(const compression *job, workspace *space, int64_t start, int64_t count)
{
    const spg_buckets *buckets = job->buckets;
    const uint16_t *local_rows = buckets->local_rows + start;
    const void *indices = job->indices + start * spg_index_size(buckets->wide);
    const bool wide = buckets->wide;
    const int column_bits = job->column_bits;
    uint64_t *keys = space->run.keys;
    for (int64_t i = 0; i < count; i++)
        keys[i] = (uint64_t)local_rows[i] << column_bits | (uint64_t)spg_index_at(indices, wide, i);
    if (job->values) {
        memcpy(space->values, job->values + start * job->value_size, count * job->value_size);
        for (int64_t i = 0; i < count; i++)
            space->run.payloads[i] = (uint64_t)i;
    }
    int64_t by_key = 1, by_column = 1;
    while (by_key < count && keys[by_key - 1] <= keys[by_key])
        by_key++;
    if (by_key >= count)
        return;
    while (by_column < count &&
           spg_index_at(indices, wide, by_column - 1) <= spg_index_at(indices, wide, by_column))
        by_column++;
    sort_keys(space, count, by_column >= count ? column_bits : 0, column_bits + buckets->row_bits);
}

/* Writes the columns that survive merging, from `start` on, and counts those of each local row.
 * Returns their number. */
static int64_t write_columns(const compression *job, const uint64_t *keys, int64_t start,
                             int64_t count, int64_t first_row, int64_t rows)
{
    const bool wide = job->buckets->wide;
    const int column_bits = job->column_bits;
    const uint64_t column_mask = (UINT64_C(1) << column_bits) - 1;
    void *indices = job->indices + start * spg_index_size(wide);
    char *row_ends = (char *)job->offsets + (first_row + 1) * spg_index_size(wide);
    memset(row_ends, 0, rows * spg_index_size(wide));
    /* No branch here depends on the data: a repeat overwrites the entry that it repeats, and each
     * entry overwrites its row's end. */
    const bool keeps_all = job->merge == SPG_MERGE_NONE;
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        kept += keeps_all | (i == 0 || keys[i] != keys[i - 1]);
        spg_set_index(indices, wide, kept - 1, (int64_t)(keys[i] & column_mask));
        spg_set_index(row_ends, wide, (int64_t)(keys[i] >> column_bits), kept);
    }
    int64_t end = 0;
    for (int64_t row = 0; row < rows; row++) {
        end = spg_max_i64(end, spg_index_at(row_ends, wide, row));
        spg_set_index(row_ends, wide, row, end);
    }
    return kept;
}

/* Returns whether it merged values that differ. */
static bool write_values(const compression *job, const workspace *space, int64_t start,
                         int64_t count)
{
    const uint64_t *keys = space->run.keys, *order = space->run.payloads;
    const size_t size = job->value_size;
    const int64_t merged_end = job->merge == SPG_MERGE_NONE ? 0 : count;
    char *target = job->values + start * size;
    bool unequal = false;
    for (int64_t i = 0, next = 1; i < count; i = next++, target += size) {
        for (; next < merged_end && keys[next] == keys[i]; next++)
            unequal = unequal || memcmp(space->values + order[i] * size,
                                        space->values + order[next] * size, size) != 0;
        if (next == i + 1)
            spg_move_element(target, 0, space->values, (int64_t)order[i], size);
        else
            spg_merge_values(job->buckets->dtype, job->merge, target, space->values, order + i,
                             next - i);
    }
    return unequal;
}

static int64_t count_repeats(const uint64_t *keys, int64_t count)
{
    int64_t repeats = 0;
    for (int64_t i = 1; i < count; i++)
        repeats += keys[i] == keys[i - 1];
    return repeats;
}

static int64_t rows_in_bucket(const spg_buckets *buckets, int64_t bucket)
{
    return spg_min_i64(INT64_C(1) << buckets->row_bits,
                       buckets->rows - (bucket << buckets->row_bits));
}

/* Counts each local row's entries, unless some row's columns do not strictly ascend. */
static bool count_ascending_rows(const compression *job, workspace space, int64_t start,
                                 int64_t count, int64_t rows)
{
    const bool wide = job->buckets->wide;
    const uint16_t *local_rows = job->buckets->local_rows + start;
    const void *indices = job->indices + start * spg_index_size(wide);
    uint64_t *least = space.run.keys, *counts = space.spare.keys;
    memset(least, 0, rows * sizeof *least);
    memset(counts, 0, rows * sizeof *counts);
    for (int64_t i = 0; i < count; i++) {
        const uint64_t column = (uint64_t)spg_index_at(indices, wide, i);
        if (column < least[local_rows[i]])
            return false;
        least[local_rows[i]] = column + 1;
        counts[local_rows[i]]++;
    }
    return true;
}

SPG_INLINE void scatter_by_row(const compression *job, workspace space, int64_t start,
                               int64_t count, bool wide, size_t value_size)
{
    const uint16_t *local_rows = job->buckets->local_rows + start;
    char *indices = job->indices + start * spg_index_size(wide),
         *values = value_size ? job->values + start * value_size : NULL;
    memcpy(space.run.keys, indices, count * spg_index_size(wide));
    if (value_size)
        memcpy(space.values, values, count * value_size);
    for (int64_t i = 0; i < count; i++) {
        const int64_t place = (int64_t)space.spare.keys[local_rows[i]]++;
        spg_set_index(indices, wide, place, spg_index_at(space.run.keys, wide, i));
        if (value_size)
            spg_move_element(values, place, space.values, i, value_size);
    }
}

/* A transpose, and a file that is sorted by either end, have each row's columns in order and none
 * twice. One counting sort by row then does it all. Returns false for any other bucket. */
static bool sort_by_row_alone(const compression *job, workspace space, int64_t bucket)
{
    const spg_buckets *buckets = job->buckets;
    const int64_t start = buckets->starts[bucket], count = buckets->starts[bucket + 1] - start,
                  rows = rows_in_bucket(buckets, bucket);
    if (!count_ascending_rows(job, space, start, count, rows))
        return false;
    for (int64_t row = 0, end = 0; row < rows; row++) {
        const int64_t length = (int64_t)space.spare.keys[row];
        space.spare.keys[row] = (uint64_t)end;
        spg_set_index(job->offsets, buckets->wide, (bucket << buckets->row_bits) + row + 1,
                      end += length);
    }
    if (!buckets->wide && job->value_size == 0)
        scatter_by_row(job, space, start, count, false, 0);
    else
        scatter_by_row(job, space, start, count, buckets->wide, job->value_size);
    job->kept[bucket] = count;
    return true;
}

static void compress_bucket(const compression *job, workspace space, int64_t bucket)
{
    const spg_buckets *buckets = job->buckets;
    const int64_t start = buckets->starts[bucket], count = buckets->starts[bucket + 1] - start;
    const int64_t first_row = bucket << buckets->row_bits;
    if (sort_by_row_alone(job, space, bucket))
        return;
    sort_bucket(job, &space, start, count);
    const uint64_t *keys = space.run.keys;
    job->kept[bucket] =
        write_columns(job, keys, start, count, first_row, rows_in_bucket(buckets, bucket));
    job->repeated[bucket].unequal = job->values && write_values(job, &space, start, count);
    job->repeated[bucket].count =
        job->merge == SPG_MERGE_NONE ? count_repeats(keys, count) : count - job->kept[bucket];
    if (job->repeated[bucket].count == 0)
        return;
    while (keys[0] != keys[1])
        keys++;
    job->repeated[bucket].row = first_row + (int64_t)(keys[0] >> job->column_bits);
    job->repeated[bucket].column = (int64_t)(keys[0] & ((UINT64_C(1) << job->column_bits) - 1));
}

static spg_status compress_each_bucket(const compression *job, spg_error *error)
{
    const spg_buckets *buckets = job->buckets;
    const int64_t words_per_entry = job->values ? 4 + spg_ceil_div((int64_t)job->value_size, 8) : 2;
    bool starved = false;
#pragma omp parallel num_threads(spg_threads_for(buckets->starts[buckets->count] + buckets->rows)) \
    reduction(||                                                                                   \
              : starved)
    {
        /* Grown on demand, so that only a thread that meets a hub allocates room for it. */
        uint64_t *room = NULL;
        int64_t capacity = -1;
#pragma omp for schedule(dynamic)
        for (int64_t bucket = 0; bucket < buckets->count; bucket++) {
            const int64_t count = spg_max_i64(buckets->starts[bucket + 1] - buckets->starts[bucket],
                                              rows_in_bucket(buckets, bucket));
            if (count > capacity && !starved) {
                spg_free(room);
                capacity = count + count / 4;
                room = spg_alloc(capacity, words_per_entry * sizeof *room);
            }
            starved = starved || !room;
            if (!starved)
                compress_bucket(job, carve_workspace(room, capacity, job->values), bucket);
        }
        spg_free(room);
    }
    return starved ? spg_out_of_memory(error) : SPG_OK;
}

/* Replaces an array with a gap after each bucket by one without. */
static spg_status close_gaps(const compression *job, spg_tensor **array, spg_error *error)
{
    const spg_buckets *buckets = job->buckets;
    const int64_t *kept_before = job->kept, total = kept_before[buckets->count];
    if (!*array || total == buckets->starts[buckets->count])
        return SPG_OK;
    spg_tensor *closed;
    SPG_TRY(spg_empty_vector((*array)->dtype, total, &closed, error));
    const size_t size = spg_dtype_size(closed->dtype);
    char *target = spg_elements(closed);
    const char *source = spg_elements(*array);
#pragma omp parallel for num_threads(spg_threads_for(total))
    for (int64_t bucket = 0; bucket < buckets->count; bucket++)
        memcpy(target + kept_before[bucket] * size, source + buckets->starts[bucket] * size,
               (kept_before[bucket + 1] - kept_before[bucket]) * size);
    spg_tensor_release(*array);
    *array = closed;
    return SPG_OK;
}

static void finish_offsets(const compression *job)
{
    const spg_buckets *buckets = job->buckets;
    const bool wide = buckets->wide;
    spg_set_index(job->offsets, wide, 0, 0);
#pragma omp parallel for num_threads(spg_threads_for(buckets->rows))
    for (int64_t bucket = 0; bucket < buckets->count; bucket++) {
        const int64_t first = (bucket << buckets->row_bits) + 1, before = job->kept[bucket];
        const int64_t end = first + rows_in_bucket(buckets, bucket);
        for (int64_t i = first; i < end; i++)
            spg_set_index(job->offsets, wide, i, before + spg_index_at(job->offsets, wide, i));
    }
}

static spg_repeats total_repeats(const compression *job)
{
    spg_repeats total = {0};
    for (int64_t bucket = 0; bucket < job->buckets->count; bucket++)
        spg_add_repeats(&total, job->repeated[bucket]);
    return total;
}

spg_status spg_compress_buckets(spg_buckets *buckets, spg_merge merge, spg_sparse **result,
                                spg_repeats *repeats, spg_error *error)
{
    spg_status status;
    spg_tensor *offsets = NULL;
    compression job = {.buckets = buckets,
                       .merge = merge,
                       .column_bits = spg_bit_width((uint64_t)spg_max_i64(buckets->columns - 1, 0)),
                       .value_size = buckets->pattern ? 0 : spg_dtype_size(buckets->dtype),
                       .indices = spg_elements(buckets->indices),
                       .values = buckets->pattern ? NULL : spg_elements(buckets->values),
                       .kept = spg_alloc_zeroed(buckets->count + 1, sizeof *job.kept),
                       .repeated = spg_alloc_zeroed(buckets->count, sizeof *job.repeated)};
    SPG_TRY_OR_CLEANUP(job.kept && job.repeated ? SPG_OK : spg_out_of_memory(error));
    SPG_TRY_OR_CLEANUP(
        spg_empty_vector(spg_index_dtype(buckets->wide), buckets->rows + 1, &offsets, error));
    job.offsets = spg_elements(offsets);

    SPG_TRY_OR_CLEANUP(compress_each_bucket(&job, error));
    const int64_t total = spg_exclusive_scan(job.kept, buckets->count + 1);
    finish_offsets(&job);
    SPG_TRY_OR_CLEANUP(close_gaps(&job, &buckets->indices, error));
    SPG_TRY_OR_CLEANUP(close_gaps(&job, &buckets->values, error));
    if (buckets->pattern)
        SPG_TRY_OR_CLEANUP(spg_pattern_values(buckets->dtype, total, &buckets->values, error));

    const spg_repeats found = total_repeats(&job);
    spg_sparse_form form = spg_matrix_form(SPG_LAYOUT_CSR, buckets->rows, buckets->columns);
    form.coalesced = merge != SPG_MERGE_NONE || found.count == 0;
    SPG_TRY_OR_CLEANUP(
        spg_sparse_assemble(&form, offsets, buckets->indices, buckets->values, result, error));
    if (repeats)
        *repeats = found;
cleanup:
    spg_tensor_release(offsets);
    spg_free(job.kept);
    spg_free(job.repeated);
    return status;
}

spg_status spg_compress(const spg_entries *entries, spg_merge merge, spg_sparse **result,
                        spg_repeats *repeats, spg_error *error)
{
    spg_buckets buckets;
    spg_status status = spg_scatter_into_buckets(entries, &buckets, error);
    if (status == SPG_OK)
        status = spg_compress_buckets(&buckets, merge, result, repeats, error);
    spg_buckets_release(&buckets);
    return status;
}

void spg_fill_rows_of_entries(const spg_csr *csr, void *rows)
{
    const int parts = spg_threads_for(csr->entries + csr->rows);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        const spg_csr matrix = *csr;
        const int64_t end_row = spg_csr_share_start(csr, part + 1, parts);
        for (int64_t row = spg_csr_share_start(csr, part, parts); row < end_row; row++) {
            const int64_t end = spg_row_start(&matrix, row + 1);
            for (int64_t entry = spg_row_start(&matrix, row); entry < end; entry++)
                spg_set_index(rows, matrix.wide, entry, row);
        }
    }
}

spg_status spg_expand_rows(const spg_csr *csr, spg_tensor **rows, spg_error *error)
{
    SPG_TRY(spg_empty_vector(spg_index_dtype(csr->wide), csr->entries, rows, error));
    spg_fill_rows_of_entries(csr, spg_elements(*rows));
    return SPG_OK;
}
