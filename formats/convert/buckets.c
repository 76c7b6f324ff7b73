/* The first half of COO → CSR: a radix partition (count, prefix sum, scatter) by the high bits of
 * the row. */
#include "formats/convert/compress.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "formats/tensor/elements.h"

enum {
    /* A bucket's keys and their spare copy, 16 bytes an entry, then about fit the second-level
     * cache. */
    ENTRIES_PER_BUCKET = 1 << 15,
    /* The scatter keeps a line or three open for each bucket, and those must stay in cache too. */
    MOST_BUCKETS = 1 << 11,
    LOCAL_ROW_BITS = 16
};

static int choose_row_bits(const spg_entries *entries, int64_t total)
{
    const int64_t wanted = spg_min_i64(MOST_BUCKETS, 1 + total / ENTRIES_PER_BUCKET);
    const int64_t rows_each = spg_max_i64(1, spg_ceil_div(entries->rows, wanted));
    /* A sort key is a local row and a column in 64 bits. */
    const int room = 64 - spg_bit_width((uint64_t)entries->columns);
    return (int)spg_min_i64(spg_bit_width((uint64_t)rows_each - 1),
                            spg_min_i64(LOCAL_ROW_BITS, room));
}

/* One thread's state. `next` holds its count for each bucket first, and its write positions
 * later. */
typedef struct partitioner {
    int64_t *next;
    int row_bits;
    bool mirrored, wide;
    size_t value_size;
    uint16_t *local_rows;
    void *indices, *values;
} partitioner;

typedef void (*stretch_fn)(partitioner, spg_entry_run, int64_t begin, int64_t end);

static void count_stretch(partitioner self, spg_entry_run run, int64_t begin, int64_t end)
{
    for (int64_t i = begin; i < end; i++) {
        const int64_t row = spg_index_at(run.rows, run.wide, i);
        self.next[row >> self.row_bits]++;
        if (self.mirrored) {
            const int64_t column = spg_index_at(run.columns, run.wide, i);
            self.next[column >> self.row_bits] += column != row;
        }
    }
}

SPG_INLINE void scatter_entry(const partitioner *self, int64_t row, int64_t column,
                              const void *values, int64_t i)
{
    const int64_t place = self->next[row >> self->row_bits]++;
    self->local_rows[place] = (uint16_t)(row & ((1 << self->row_bits) - 1));
    spg_set_index(self->indices, self->wide, place, column);
    if (self->values)
        spg_move_element(self->values, place, values, i, self->value_size);
    /* There are too many write streams for the hardware's prefetcher, so each prefetches its next
     * line. */
    __builtin_prefetch((char *)(self->local_rows + place) + SPG_CACHE_LINE, 1, 2);
    __builtin_prefetch((char *)self->indices + place * spg_index_size(self->wide) + SPG_CACHE_LINE,
                       1, 2);
    if (self->values)
        __builtin_prefetch((char *)self->values + place * self->value_size + SPG_CACHE_LINE, 1, 2);
}

SPG_INLINE void scatter_each(partitioner self, spg_entry_run run, int64_t begin, int64_t end)
{
    for (int64_t i = begin; i < end; i++) {
        const int64_t row = spg_index_at(run.rows, run.wide, i);
        const int64_t column = spg_index_at(run.columns, run.wide, i);
        scatter_entry(&self, row, column, run.values, i);
        if (self.mirrored && row != column)
            scatter_entry(&self, column, row, run.values, i);
    }
}

/* An unweighted graph with 32-bit indices gets a copy of the loop without branches, which saves a
 * third of its time. */
static void scatter_stretch(partitioner self, spg_entry_run run, int64_t begin, int64_t end)
{
    if (run.wide || self.wide || self.mirrored || self.values) {
        scatter_each(self, run, begin, end);
        return;
    }
    const partitioner plain = {.next = self.next,
                               .row_bits = self.row_bits,
                               .local_rows = self.local_rows,
                               .indices = self.indices};
    scatter_each(plain, (spg_entry_run){.rows = run.rows, .columns = run.columns}, begin, end);
}

/* Gives each of `parts` threads an equal share of the entries, and its own row of `table`. */
static void visit_entries(const spg_entries *entries, int64_t total, int parts, partitioner table,
                          int64_t table_stride, stretch_fn visit)
{
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        partitioner self = table;
        self.next += part * table_stride;
        int64_t begin = spg_share_start(total, part, parts);
        int64_t end = spg_share_start(total, part + 1, parts);
        for (const spg_entry_run *run = entries->runs; end > 0; run++) {
            if (begin < run->count)
                visit(self, *run, spg_max_i64(begin, 0), spg_min_i64(end, run->count));
            begin -= run->count;
            end -= run->count;
        }
    }
}

/* Within a bucket the threads write in their order, which keeps the pass stable. */
static int64_t counts_to_positions(int64_t *table, int64_t table_stride, int parts,
                                   spg_buckets *buckets)
{
    int64_t position = 0;
    for (int64_t bucket = 0; bucket < buckets->count; bucket++) {
        buckets->starts[bucket] = position;
        for (int part = 0; part < parts; part++) {
            const int64_t count = table[part * table_stride + bucket];
            table[part * table_stride + bucket] = position;
            position += count;
        }
    }
    return buckets->starts[buckets->count] = position;
}

static spg_status allocate_entries(spg_buckets *buckets, spg_dtype index_dtype, int64_t total,
                                   spg_error *error)
{
    const int64_t largest = spg_max_i64(total, spg_max_i64(buckets->rows, buckets->columns));
    buckets->wide =
        index_dtype == SPG_DTYPE_AUTO ? spg_needs_wide(largest) : index_dtype == SPG_INT64;
    if (!buckets->wide && largest > INT32_MAX)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the result needs int64 indices, not int32");
    buckets->local_rows = spg_alloc(total, sizeof *buckets->local_rows);
    if (!buckets->local_rows)
        return spg_out_of_memory(error);
    SPG_TRY(spg_empty_vector(spg_index_dtype(buckets->wide), total, &buckets->indices, error));
    return buckets->pattern ? SPG_OK
                            : spg_empty_vector(buckets->dtype, total, &buckets->values, error);
}

spg_status spg_scatter_into_buckets(const spg_entries *entries, spg_buckets *buckets,
                                    spg_error *error)
{
    spg_status status;
    int64_t total = 0;
    for (int64_t run = 0; run < entries->run_count; run++)
        total += entries->runs[run].count;
    const int row_bits = choose_row_bits(entries, entries->mirrored ? 2 * total : total);
    *buckets = (spg_buckets){.rows = entries->rows,
                             .columns = entries->columns,
                             .pattern = entries->pattern,
                             .dtype = entries->dtype,
                             .row_bits = row_bits,
                             .count = spg_ceil_div(entries->rows, INT64_C(1) << row_bits)};

    const int parts = spg_threads_for(total);
    const int64_t stride = buckets->count + SPG_CACHE_LINE; /* no two threads share a line */
    partitioner table = {.next = spg_alloc_zeroed(stride, parts * sizeof(int64_t)),
                         .row_bits = row_bits,
                         .mirrored = entries->mirrored,
                         .value_size = spg_dtype_size(entries->dtype)};
    buckets->starts = spg_alloc(buckets->count + 1, sizeof *buckets->starts);
    SPG_TRY_OR_CLEANUP(table.next && buckets->starts ? SPG_OK : spg_out_of_memory(error));

    visit_entries(entries, total, parts, table, stride, count_stretch);
    const int64_t scattered = counts_to_positions(table.next, stride, parts, buckets);
    SPG_TRY_OR_CLEANUP(allocate_entries(buckets, entries->index_dtype, scattered, error));
    table.wide = buckets->wide;
    table.local_rows = buckets->local_rows;
    table.indices = spg_elements(buckets->indices);
    table.values = buckets->values ? spg_elements(buckets->values) : NULL;
    visit_entries(entries, total, parts, table, stride, scatter_stretch);
cleanup:
    spg_free(table.next);
    return status;
}

void spg_buckets_release(spg_buckets *buckets)
{
    spg_free(buckets->starts);
    spg_free(buckets->local_rows);
    spg_tensor_release(buckets->indices);
    spg_tensor_release(buckets->values);
    *buckets = (spg_buckets){0};
}
