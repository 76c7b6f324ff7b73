/* SpGEMM (sparse × sparse) by Gustavson's method: row i of A·B merges the rows of B that row i of A
 * names. A symbolic pass counts each row's columns, and a numeric pass sorts them and reduces the
 * terms. */
#include "formats/native/products.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/scan.h"
#include "core/sort.h"
#include "formats/native/plain.h"

#include <omp.h>

enum {
    ROWS_PER_TASK = 64,
    LOOKAHEAD = 6,             /* entries of A between the stages of prefetching */
    TERMS_PER_ROUND = 1 << 26, /* for each thread, between two chances to cancel */
    /* Shorter rows are sorted by comparing all pairs, which takes vectors and no branches. */
    SHORTEST_RADIX_SORTED = 64
};

typedef struct product {
    spg_csr a, b;
    spg_algebra algebra;
    int threads;
    size_t value_size;
    int64_t rows_per_round;
    int64_t *starts; /* of the result's rows */
    int64_t *marks;  /* for each thread, a number for each column */
} product;

static int64_t *own_marks(const product *job)
{
    return job->marks + omp_get_thread_num() * job->b.columns;
}

/* An entry of A leads to three dependent cache misses: the offset of B's row, that row, and its
 * columns' marks. Each is prefetched LOOKAHEAD entries before the next needs it. */
SPG_INLINE void prefetch_for(const product *job, int64_t entry, const int64_t *marks,
                             bool with_values)
{
    const spg_csr *a = &job->a, *b = &job->b;
    if (entry + 3 * (int64_t)LOOKAHEAD >= a->entries)
        return;
    const size_t index_size = spg_index_size(b->wide);
    __builtin_prefetch((const char *)b->offsets +
                       spg_column_at(a, entry + 3 * (int64_t)LOOKAHEAD) * index_size);
    const int64_t start = spg_row_start(b, spg_column_at(a, entry + 2 * (int64_t)LOOKAHEAD));
    __builtin_prefetch((const char *)b->indices + start * index_size);
    if (with_values && b->values)
        __builtin_prefetch((const char *)b->values + start * job->value_size);
    const int64_t inner = spg_column_at(a, entry + LOOKAHEAD), first = spg_row_start(b, inner);
    const int64_t stop = spg_min_i64(spg_row_start(b, inner + 1), first + LOOKAHEAD);
    for (int64_t j = first; j < stop; j++)
        __builtin_prefetch(marks + spg_column_at(b, j), 1);
}

/* Counts the row's distinct columns by marking each with `stamp`, and lists them unless `columns`
 * is NULL. */
SPG_INLINE int64_t visit_columns(const product *job, int64_t row, int64_t *restrict marks,
                                 int64_t stamp, uint64_t *restrict columns)
{
    int64_t count = 0;
    for (int64_t i = spg_row_start(&job->a, row); i < spg_row_start(&job->a, row + 1); i++) {
        prefetch_for(job, i, marks, columns != NULL);
        const int64_t inner = spg_column_at(&job->a, i), stop = spg_row_start(&job->b, inner + 1);
        for (int64_t j = spg_row_start(&job->b, inner); j < stop; j++) {
            const int64_t column = spg_column_at(&job->b, j);
            if (columns)
                columns[count] = (uint64_t)column;
            count += marks[column] != stamp;
            marks[column] = stamp;
        }
    }
    return count;
}

/* Returns the length of the longest of the round's rows. */
static int64_t count_rows(const product *job, int64_t first)
{
    const int64_t last = spg_min_i64(first + job->rows_per_round, job->a.rows);
    int64_t longest = 0;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, ROWS_PER_TASK) \
    reduction(max                                                                   \
              : longest)
    for (int64_t row = first; row < last; row++) {
        job->starts[row] = visit_columns(job, row, own_marks(job), -1 - row, NULL);
        longest = spg_max_i64(longest, job->starts[row]);
    }
    return longest;
}

static const uint64_t *sort_columns(uint64_t *columns, uint64_t *room, int64_t count, int bits)
{
    if (count >= SHORTEST_RADIX_SORTED || bits > 31) {
        spg_radix_run run = {.keys = columns}, spare = {.keys = room};
        spg_serial_sort(&run, &spare, count, 0, bits);
        return run.keys;
    }
    /* The columns are distinct, so each one's place is the number of those below it. */
    int32_t narrow[SHORTEST_RADIX_SORTED];
    const int64_t padded = spg_ceil_div(count, 8) * 8;
    for (int64_t i = 0; i < padded; i++)
        narrow[i] = i < count ? (int32_t)columns[i] : INT32_MAX;
    for (int64_t i = 0; i < count; i++) {
        int32_t place = 0;
        for (int64_t j = 0; j < padded; j++)
            place += narrow[j] < (int32_t)columns[i];
        room[place] = columns[i];
    }
    return room;
}

/* Stamps are negative and never used twice, so the marks can also hold each column's slot. */
static void fill_rows(const product *job, int64_t first, uint64_t *lists, int64_t list_room,
                      spg_tensor *indices, spg_tensor *values)
{
    const int64_t last = spg_min_i64(first + job->rows_per_round, job->a.rows);
    const spg_plain_kernels kernels = spg_plain_kernels_for(values->dtype);
    const int bits = spg_bit_width((uint64_t)job->b.columns);
    const bool wide = indices->dtype == SPG_INT64;
    void *index_array = spg_elements(indices), *value_array = spg_elements(values);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, ROWS_PER_TASK)
    for (int64_t row = first; row < last; row++) {
        int64_t *slots = own_marks(job);
        uint64_t *list = lists + omp_get_thread_num() * (2 * list_room);
        const int64_t begin = job->starts[row];
        const int64_t count = visit_columns(job, row, slots, -1 - job->a.rows - row, list);
        const uint64_t *columns = sort_columns(list, list + list_room, count, bits);
        for (int64_t i = 0; i < count; i++) {
            slots[columns[i]] = begin + i;
            spg_set_index(index_array, wide, begin + i, (int64_t)columns[i]);
        }
        kernels.spgemm_row(&job->a, &job->b, row, job->algebra, slots, value_array, begin,
                           begin + count);
    }
}

/* Counting is the first half of the work, and filling the second. One round reports nothing. */
static spg_status report(const product *job, int half, int64_t row, spg_error *error)
{
    const double fraction = (half + (double)row / (double)job->a.rows) / 2;
    return row > 0 ? spg_progress("multiplying", fraction, error) : SPG_OK;
}

spg_status spg_native_spgemm(const spg_sparse *a, const spg_sparse *b, spg_algebra algebra,
                             spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_tensor *starts = NULL, *offsets = NULL, *indices = NULL, *values = NULL;
    uint64_t *lists = NULL;
    product job = {.a = spg_csr_of(a),
                   .b = spg_csr_of(b),
                   .algebra = algebra,
                   .value_size = spg_dtype_size(spg_sparse_dtype(b))};
    const spg_sparse_form form = spg_matrix_form(SPG_LAYOUT_CSR, job.a.rows, job.b.columns);
    const int64_t terms = job.a.entries * (1 + job.b.entries / (1 + job.b.rows)); /* roughly */
    job.threads = spg_threads_for(terms);
    job.rows_per_round = spg_max_i64(job.a.rows / (1 + terms / job.threads / TERMS_PER_ROUND),
                                     (int64_t)job.threads * ROWS_PER_TASK);
    job.marks = spg_alloc_zeroed(job.b.columns, job.threads * sizeof *job.marks);
    SPG_TRY_OR_CLEANUP(job.marks ? SPG_OK : spg_out_of_memory(error));
    SPG_TRY_OR_CLEANUP(spg_zeros(SPG_INT64, 1, (int64_t[]){job.a.rows + 1}, &starts, error));
    job.starts = spg_elements(starts);

    int64_t longest = 0;
    for (int64_t row = 0; row < job.a.rows; row += job.rows_per_round) {
        SPG_TRY_OR_CLEANUP(report(&job, 0, row, error));
        longest = spg_max_i64(longest, count_rows(&job, row));
    }
    const int64_t list_room = longest + SPG_CACHE_LINE; /* no two threads share a line */
    const int64_t entries = spg_exclusive_scan(job.starts, job.a.rows + 1);
    const spg_dtype width = spg_index_dtype(job.a.wide || job.b.wide || spg_needs_wide(entries));
    lists = spg_alloc(2 * list_room, job.threads * sizeof *lists);
    SPG_TRY_OR_CLEANUP(lists ? SPG_OK : spg_out_of_memory(error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(starts, width, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(width, entries, &indices, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(spg_sparse_dtype(a), entries, &values, error));
    for (int64_t row = 0; row < job.a.rows; row += job.rows_per_round) {
        SPG_TRY_OR_CLEANUP(report(&job, 1, row, error));
        fill_rows(&job, row, lists, list_room, indices, values);
    }
    status = spg_sparse_assemble(&form, offsets, indices, values, result, error);
cleanup:
    spg_free(job.marks);
    spg_free(lists);
    spg_tensor_release(starts);
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    spg_tensor_release(values);
    return status;
}
