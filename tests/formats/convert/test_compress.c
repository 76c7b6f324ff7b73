#include "core/context.h"
#include "core/memory.h"
#include "core/random.h"
#include "formats/convert/compress.h"
#include "tests/support/support.h"

#include <math.h>

typedef struct trial {
    int64_t rows, columns, count;
    bool mirrored, sorted_by_column;
} trial;

static const trial TRIALS[] = {
    {0, 0, 0, false, false},          {3, 4, 0, false, false},
    {1, 1, 5, true, false},           {40, 7, 300, false, false},
    {900, 900, 150000, false, false}, {900, 900, 150000, true, false},
    {900, 900, 150000, false, true},  {1, 5000, 100000, false, false},
    {300000, 3, 1000, false, false},
};

typedef struct cell {
    double value;
    int64_t count;
} cell;

static void fold(cell *into, double value, spg_merge merge)
{
    if (into->count++ == 0)
        into->value = value;
    else if (merge == SPG_MERGE_SUM || merge == SPG_MERGE_MEAN)
        into->value += value;
    else if (merge != SPG_MERGE_FIRST)
        into->value = (merge == SPG_MERGE_MIN ? fmin : fmax)(into->value, value);
}

static void assert_matches(const spg_sparse *matrix, const cell *cells, spg_merge merge)
{
    const spg_csr csr = spg_csr_of(matrix);
    int64_t entry = 0, wrong = 0;
    for (int64_t row = 0; row < csr.rows; row++) {
        wrong += spg_row_start(&csr, row) != entry;
        for (int64_t column = 0; column < csr.columns; column++) {
            const cell expected = cells[row * csr.columns + column];
            if (expected.count == 0 || entry >= csr.entries)
                continue;
            const double divisor = merge == SPG_MERGE_MEAN ? (double)expected.count : 1;
            wrong += spg_column_at(&csr, entry) != column;
            wrong += csr.values && ((const double *)csr.values)[entry] != expected.value / divisor;
            entry++;
        }
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_eq(spg_row_start(&csr, csr.rows), entry);
    ck_assert_int_eq(csr.entries, entry);
}

static void run_trial(trial shape, spg_merge merge, bool pattern)
{
    const spg_random stream = spg_random_stream(5, 0);
    int32_t *rows = spg_alloc(2 * shape.count, sizeof *rows), *columns = rows + shape.count;
    double *values = spg_alloc(shape.count, sizeof *values);
    cell *cells = spg_alloc_zeroed(shape.rows * shape.columns, sizeof *cells);
    for (int64_t i = 0; i < shape.count; i++) {
        rows[i] = (int32_t)spg_random_below(stream, 3 * i, shape.rows);
        columns[i] = shape.sorted_by_column
                         ? (int32_t)(i * shape.columns / shape.count)
                         : (int32_t)spg_random_below(stream, 3 * i + 1, shape.columns);
        values[i] = spg_random_unit(stream, 3 * i + 2);
        fold(&cells[rows[i] * shape.columns + columns[i]], values[i], merge);
        if (shape.mirrored && rows[i] != columns[i])
            fold(&cells[columns[i] * shape.columns + rows[i]], values[i], merge);
    }
    int64_t repeated = 0;
    for (int64_t i = 0; i < shape.rows * shape.columns; i++)
        repeated += spg_max_i64(cells[i].count - 1, 0);

    const int64_t cut = shape.count / 3;
    const spg_entry_run runs[] = {
        {cut, false, rows, columns, values},
        {0, false, NULL, NULL, NULL},
        {shape.count - cut, false, rows + cut, columns + cut, values + cut}};
    const spg_entries entries = {runs,        3,       shape.rows,     shape.columns,
                                 SPG_FLOAT64, pattern, shape.mirrored, SPG_DTYPE_AUTO};
    spg_sparse *matrix;
    spg_repeats repeats;
    ASSERT_OK(spg_compress(&entries, merge, &matrix, &repeats, &test_error));
    assert_matches(matrix, cells, merge);
    ck_assert_int_eq(repeats.count, repeated);
    ck_assert(repeated == 0 || cells[repeats.row * shape.columns + repeats.column].count > 1);
    ck_assert(spg_sparse_is_pattern(matrix) == pattern);
    spg_sparse_release(matrix);
    spg_free(rows), spg_free(values), spg_free(cells);
}

START_TEST(entries_merge_as_a_dense_table_would)
{
    spg_set_num_threads(3);
    run_trial(TRIALS[_i], SPG_MERGE_SUM, true);
    for (spg_merge merge = SPG_MERGE_SUM; merge <= SPG_MERGE_MEAN; merge++)
        run_trial(TRIALS[_i], merge, false);
    spg_narrow_index_limit = -1;
    run_trial(TRIALS[_i], SPG_MERGE_SUM, false);
}
END_TEST

static spg_status compress_a_few(void *expected_dtype)
{
    const spg_entry_run run = {3, true, (int64_t[]){1, 0, 1},
                               (int64_t[]){INT64_C(1) << 62, 0, INT64_C(1) << 62},
                               (int64_t[]){4, 5, 6}};
    const spg_entries entries = {
        .runs = &run, .run_count = 1, .rows = 9, .columns = INT64_MAX, .dtype = SPG_INT64};
    spg_sparse *matrix = NULL;
    const spg_status status = spg_compress(&entries, SPG_MERGE_SUM, &matrix, NULL, &test_error);
    if (status == SPG_OK) {
        const spg_csr csr = spg_csr_of(matrix);
        ck_assert_int_eq(spg_tensor_dtype(spg_sparse_indices(matrix)),
                         *(spg_dtype *)expected_dtype);
        ck_assert_int_eq(spg_csr_find(&csr, 1, INT64_C(1) << 62), 1);
        ck_assert_int_eq(((const int64_t *)csr.values)[1], 10);
    }
    spg_sparse_release(matrix);
    return status;
}

START_TEST(huge_columns_widen_the_indices_and_failures_leak_nothing)
{
    assert_survives_allocation_failures(compress_a_few, &(spg_dtype){SPG_INT64});
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, entries_merge_as_a_dense_table_would, 0, SPG_COUNT_OF(TRIALS));
    tcase_add_test(tests, huge_columns_widen_the_indices_and_failures_leak_nothing);
}
