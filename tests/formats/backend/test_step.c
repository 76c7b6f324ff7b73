/* The native fused step against its definition, and its promise of identical bits. */
#include "core/context.h"
#include "core/memory.h"
#include "core/random.h"
#include "formats/convert/compress.h"
#include "formats/native/native.h"
#include "formats/native/plan.h"
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

enum {
    NODES = 3 * SPG_CHUNK_ENTRIES,
    HUB = 11,
    CHECKED_ROWS = 300
};

static const int64_t COLUMN_COUNTS[] = {1, 2, 3, 7, 8, 9, 16, 23, 31, 40, 47, 56, 64, 65, 100, 131};

/* The first rows have up to eight entries or none, but the hub has all; one in 64 later rows has
 * one. */
static spg_sparse *make_matrix(bool pattern)
{
    const spg_random stream = spg_random_stream(2, 0);
    const int64_t room = 2 * (int64_t)NODES;
    spg_entry_run run = {0, true, spg_alloc(room, 8), spg_alloc(room, 8), spg_alloc(room, 8)};
    for (int64_t row = 0; row < NODES; row++) {
        const int64_t length = row == HUB ? NODES : row < CHECKED_ROWS ? row % 9 : row % 64 == 63;
        for (int64_t i = 0; i < length; i++, run.count++) {
            ((int64_t *)run.rows)[run.count] = row;
            ((int64_t *)run.columns)[run.count] =
                row == HUB ? i : (int64_t)spg_random_below(stream, run.count, NODES);
            ((double *)run.values)[run.count] = spg_random_unit(stream, room + run.count) - 0.5;
        }
    }
    const spg_entries entries = {&run,        1,       NODES, NODES,
                                 SPG_FLOAT64, pattern, false, SPG_DTYPE_AUTO};
    spg_sparse *matrix;
    ASSERT_OK(spg_compress(&entries, SPG_MERGE_SUM, &matrix, NULL, &test_error));
    spg_free(run.rows), spg_free(run.columns), spg_free(run.values);
    return matrix;
}

static spg_tensor *make_operand(spg_dtype dtype, int64_t columns, uint64_t seed)
{
    spg_tensor *operand;
    ASSERT_OK(
        spg_empty(dtype, columns > 0 ? 2 : 1, (int64_t[]){NODES, columns}, &operand, &test_error));
    const int64_t count = spg_tensor_numel(operand);
    void *elements = spg_elements(operand);
    for (int64_t i = 0; i < count; i++) {
        const double value = spg_random_unit((spg_random){seed}, i) - 0.5;
        if (dtype == SPG_FLOAT32)
            ((float *)elements)[i] = (float)value;
        else
            ((double *)elements)[i] = value;
    }
    return operand;
}

static double at(const spg_tensor *operand, int64_t row, int64_t column)
{
    if (!operand)
        return 1;
    const int64_t i = row * spg_stride_of(operand, 0) + column;
    const void *elements = spg_elements(operand);
    return operand->dtype == SPG_FLOAT32 ? ((const float *)elements)[i]
                                         : ((const double *)elements)[i];
}

static double by_definition(const spg_sparse *matrix, const spg_step *step, int64_t row,
                            int64_t column)
{
    const spg_csr csr = spg_csr_of(matrix);
    const int64_t begin = spg_row_start(&csr, row), end = spg_row_start(&csr, row + 1);
    double folded = 0;
    for (int64_t entry = begin; entry < end; entry++) {
        const int64_t j = spg_column_at(&csr, entry);
        const double term =
            at(matrix->values, entry, 0) * at(step->right, j, 0) * at(step->x, j, column);
        if (step->reduce == SPG_REDUCE_SUM || step->reduce == SPG_REDUCE_MEAN)
            folded += step->reduce == SPG_REDUCE_SUM ? term : term / (double)(end - begin);
        else if (entry == begin || (step->reduce == SPG_REDUCE_AMAX) == (term > folded))
            folded = term;
    }
    if (step->loops)
        folded += at(step->loops, row, 0) * at(step->right, row, 0) * at(step->x, row, column);
    const double restart = step->z ? step->z_scale * at(step->z, row, column) : 0;
    return at(step->post, row, 0) * (step->scale * at(step->left, row, 0) * folded + restart);
}

static void assert_follows_definition(const spg_operator *prepared, const spg_step *step)
{
    ASSERT_OK(spg_operator_step(prepared, step, &test_error));
    const int64_t columns = spg_columns_of(step->y);
    double worst = 0;
    for (int64_t row = 0; row < NODES; row += row < CHECKED_ROWS ? 1 : 25) {
        for (int64_t column = 0; column < columns; column += row == HUB ? 1 + columns / 3 : 1) {
            const double gap =
                fabs(at(step->y, row, column) - by_definition(prepared->matrix, step, row, column));
            const double scaled = row == HUB ? gap / 1000 : gap;
            worst = scaled <= worst ? worst : scaled;
        }
    }
    ck_assert_double_le(worst, step->y->dtype == SPG_FLOAT32 ? 1e-6 : 1e-14);
}

static void check_every_form(const spg_sparse *matrix, spg_dtype dtype, int64_t columns)
{
    spg_tensor *x = make_operand(dtype, columns, 1), *y = make_operand(dtype, columns, 2);
    spg_tensor *l = make_operand(dtype, 0, 3), *r = make_operand(dtype, 0, 4);
    const spg_step steps[] = {
        {.reduce = SPG_REDUCE_SUM, .scale = 1, .x = x, .y = y},
        {.reduce = SPG_REDUCE_MEAN, .scale = 1, .x = x, .y = y},
        {.reduce = SPG_REDUCE_AMAX, .scale = 1, .x = x, .y = y},
        {.reduce = SPG_REDUCE_AMIN, .scale = 2, .right = r, .x = x, .y = y},
        {.reduce = SPG_REDUCE_SUM,
         .scale = 0.75,
         .z_scale = 0.25,
         .left = l,
         .loops = r,
         .right = r,
         .post = l,
         .x = x,
         .z = x,
         .y = y},
    };
    spg_operator prepared;
    ASSERT_OK(spg_operator_prepare(matrix, dtype, &prepared, &test_error));
    for (spg_isa isa = 0; isa < SPG_ISA_COUNT; isa++) {
        if (spg_isa_obstacle(isa))
            continue;
        spg_native_use_isa(&prepared, isa);
        for (size_t i = 0; i < SPG_COUNT_OF(steps); i++)
            assert_follows_definition(&prepared, &steps[i]);
    }
    spg_operator_release(&prepared);
    spg_tensor_release(x), spg_tensor_release(y), spg_tensor_release(l), spg_tensor_release(r);
}

START_TEST(the_step_follows_its_definition)
{
    spg_set_num_threads(1);
    for (int variant = 0; variant < 3; variant++) {
        spg_narrow_index_limit = variant == 2 ? 0 : INT32_MAX;
        spg_sparse *matrix = make_matrix(variant == 0);
        check_every_form(matrix, SPG_FLOAT32, COLUMN_COUNTS[_i]);
        check_every_form(matrix, SPG_FLOAT64, COLUMN_COUNTS[_i]);
        spg_sparse_release(matrix);
    }
}
END_TEST

static spg_tensor *multiply(const spg_sparse *matrix, const spg_tensor *x, spg_reduce reduce)
{
    spg_operator prepared;
    spg_tensor *y = make_operand(x->dtype, spg_columns_of(x), 9);
    ASSERT_OK(spg_operator_prepare(matrix, x->dtype, &prepared, &test_error));
    const spg_step step = {.reduce = reduce, .scale = 0.3, .x = x, .y = y};
    ASSERT_OK(spg_operator_step(&prepared, &step, &test_error));
    spg_operator_release(&prepared);
    return y;
}

/* 176 columns make a result large enough to be streamed. */
START_TEST(bits_depend_on_neither_threads_nor_columns)
{
    const int threads[] = {2, 7};
    const int64_t widths[] = {176, 100, 7, 1};
    spg_sparse *matrix = make_matrix(_i);
    spg_tensor *x = make_operand(SPG_FLOAT32, widths[0], 1);
    spg_set_num_threads(1);
    spg_tensor *expected = multiply(matrix, x, SPG_REDUCE_SUM);
    for (size_t trial = 0; trial < 2 * SPG_COUNT_OF(widths); trial++) {
        const int64_t width = widths[trial / 2];
        spg_tensor *panel;
        spg_set_num_threads(threads[trial % 2]);
        ASSERT_OK(spg_slice(x, 1, 0, width, 1, &panel, &test_error));
        spg_tensor *y = multiply(matrix, panel, SPG_REDUCE_SUM);
        int64_t differing = 0;
        for (int64_t i = 0; i < NODES * width; i++)
            differing += at(y, i / width, i % width) != at(expected, i / width, i % width);
        ck_assert_int_eq(differing, 0);
        spg_tensor_release(panel), spg_tensor_release(y);
    }
    spg_tensor_release(x), spg_tensor_release(expected), spg_sparse_release(matrix);
}
END_TEST

START_TEST(a_nan_reaches_the_maximum_and_the_minimum)
{
    spg_sparse *matrix = make_matrix(true);
    spg_tensor *x = make_operand(SPG_FLOAT32, _i ? 16 : 1, 1);
    ((float *)spg_elements(x))[5 * spg_columns_of(x)] = NAN;
    for (spg_reduce reduce = SPG_REDUCE_AMAX; reduce <= SPG_REDUCE_AMIN; reduce++) {
        spg_tensor *y = multiply(matrix, x, reduce);
        ck_assert(isnan(at(y, HUB, 0)));
        ck_assert(at(y, 0, 0) == 0 && !signbit(at(y, 0, 0)));
        spg_tensor_release(y);
    }
    spg_tensor_release(x), spg_sparse_release(matrix);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_step_follows_its_definition, 0, SPG_COUNT_OF(COLUMN_COUNTS));
    tcase_add_loop_test(tests, bits_depend_on_neither_threads_nor_columns, 0, 2);
    tcase_add_loop_test(tests, a_nan_reaches_the_maximum_and_the_minimum, 0, 2);
}
