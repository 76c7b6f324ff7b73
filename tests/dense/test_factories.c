#include "tests/dense/samples.h"

static void count_release(void *releases)
{
    ++*(int *)releases;
}

START_TEST(borrowed_memory_is_returned_after_the_last_view)
{
    float data[] = {1, 2, 3, 4, 5, 6};
    int releases = 0;
    spg_borrow_options options = SPG_BORROW_OPTIONS_INIT;
    options.strides = (int64_t[]){1, 3};
    options.read_only = true;
    options.release = count_release;
    options.owner = &releases;
    spg_tensor *matrix;
    ASSERT_OK(spg_tensor_borrow(data, SPG_FLOAT32, SHAPE(3, 2), &options, &matrix, &test_error));
    const spg_tensor *row = MADE(spg_select, matrix, 0, 1);
    spg_tensor_release(matrix);
    data[4] = 9;
    expect_close(row, VECTOR(SPG_FLOAT32, 2, 9));
    ck_assert(spg_tensor_is_read_only(row) && releases == 0);

    REFUSED("not aligned", spg_tensor_borrow, (char *)data + 1, SPG_FLOAT32, SHAPE(1), &options);
    REFUSED("NULL", spg_tensor_borrow, NULL, SPG_FLOAT32, SHAPE(1), &options);
    options.strides = (int64_t[]){-1};
    REFUSED("negative stride", spg_tensor_borrow, data, SPG_FLOAT32, SHAPE(2), &options);
    options.strides = (int64_t[]){INT64_MAX / 2};
    REFUSED("past any memory", spg_tensor_borrow, data, SPG_FLOAT32, SHAPE(2), &options);
    release_slots();
    ck_assert_int_eq(releases, 1);
}
END_TEST

START_TEST(constants_fill_every_dtype)
{
    while (next_trial(200)) {
        const tuple shape = pick_shape(0);
        const spg_dtype dtype = pick_dtype(SPG_ANYTHING);
        const spg_tensor *ones = MADE(spg_ones, dtype, shape.dims, shape.at);
        const spg_tensor *zeros = MADE(spg_zeros_like, ones, SPG_DTYPE_AUTO);
        const spg_tensor *full = MADE(spg_full_like, ones, SPG_DTYPE_AUTO, spg_real(2.5));
        expect_form(MADE(spg_empty_like, zeros, SPG_DTYPE_AUTO), dtype, shape);
        expect_close(MADE(spg_ones_like, full, dtype), ones);
        for (int64_t i = 0; i < count_of(shape); i++) {
            expect_value(ones, place_in(shape, i), 1);
            expect_value(zeros, place_in(shape, i), 0);
            expect_value(full, place_in(shape, i), 2.5);
        }
        const int64_t rows = pick(5);
        const tuple sides = {2, {rows, pick(5)}};
        const spg_tensor *eye = MADE(spg_eye, dtype, sides.at[0], sides.at[1]);
        expect_form(eye, dtype, sides);
        for (int64_t i = 0; i < count_of(sides); i++)
            expect_value(eye, place_in(sides, i), i / sides.at[1] == i % sides.at[1]);
    }
}
END_TEST

START_TEST(a_scalar_must_fit)
{
    spg_scalar item;
    ASSERT_OK(spg_item(MADE(spg_full, SPG_DTYPE_AUTO, SHAPE(1), spg_integer(INT64_MAX)), &item,
                       &test_error));
    ck_assert(item.dtype == SPG_INT64 && item.integer == INT64_MAX);
    ASSERT_FAILS(spg_item(VECTOR(SPG_BOOL, 1, 1), &item, &test_error), SPG_ERROR_ARGUMENT,
                 "one element");
    expect_close(MADE(spg_full, SPG_UINT8, SHAPE(1), spg_integer(-1)), VECTOR(SPG_UINT8, 255));
    REFUSED("int8 cannot hold 128", spg_full, SPG_INT8, SHAPE(1), spg_integer(128));
    REFUSED("cannot hold nan", spg_full, SPG_INT64, SHAPE(1), spg_real(NAN));
    REFUSED("imaginary", spg_full, SPG_FLOAT32, SHAPE(1), spg_complex(0, 1));
    REFUSED("no kind", spg_number, (spg_scalar){0});
}
END_TEST

START_TEST(ranges_hit_their_marks)
{
    const spg_dtype automatic = SPG_DTYPE_AUTO;
    const spg_scalar zero = spg_integer(0), two = spg_integer(2);
    expect_close(MADE(spg_arange, automatic, spg_integer(5), zero, spg_integer(-2)),
                 VECTOR(SPG_INT64, 5, 3, 1));
    expect_close(MADE(spg_arange, automatic, zero, two, spg_real(0.75)),
                 VECTOR(SPG_FLOAT32, 0, 0.75, 1.5));
    expect_close(
        MADE(spg_arange, automatic, spg_integer(INT64_MIN), spg_integer(2), spg_integer(INT64_MAX)),
        VECTOR(SPG_INT64, -0x1p63, -1));
    expect_form(MADE(spg_arange, automatic, two, two, two), SPG_INT64, (tuple){1, {0}});
    REFUSED("from 2 to 0 by steps of 2", spg_arange, automatic, two, zero, two);
    REFUSED("steps of 0", spg_arange, automatic, zero, two, zero);
    REFUSED("finite", spg_arange, automatic, zero, spg_real(INFINITY), two);

    const spg_tensor *line =
        MADE(spg_linspace, SPG_FLOAT64, spg_real(0.1), spg_real(0.7), SPG_DEFAULT_STEPS);
    ck_assert(spg_tensor_numel(line) == 100 && value_number(line, 0) == 0.1 &&
              value_number(line, 99) == 0.7);
    expect_close(MADE(spg_linspace, SPG_INT64, zero, spg_integer(10), 4),
                 VECTOR(SPG_INT64, 0, 3, 6, 10));
    expect_close(MADE(spg_linspace, automatic, two, zero, 1), VECTOR(SPG_FLOAT32, 2));
    ck_assert(value_number(MADE(spg_linspace, automatic, zero, spg_complex(2, 1), 3), 1) ==
              1 + 0.5 * I);
    expect_close(MADE(spg_logspace, automatic, spg_integer(-1), two, 4, 3),
                 VECTOR(SPG_FLOAT32, 1.0 / 3, 1, 3, 9));
    REFUSED("0 steps or more", spg_linspace, automatic, zero, two, -1);
}
END_TEST

enum {
    DRAWS = 300001
};

typedef enum distribution {
    UNIFORM,
    UNIFORM_HALF,
    NORMAL,
    COMPLEX_NORMAL,
    SHIFTED,
    SHIFTED_BY_TENSORS,
    DICE,
    SHUFFLED,
    DISTRIBUTIONS
} distribution;

static spg_tensor *drawn(int variant)
{
    switch (variant) {
    case UNIFORM:
        return MADE(spg_rand, SPG_DTYPE_AUTO, SHAPE(DRAWS), 1);
    case UNIFORM_HALF:
        return MADE(spg_rand, SPG_FLOAT16, SHAPE(DRAWS), 1);
    case NORMAL:
        return MADE(spg_randn, SPG_FLOAT64, SHAPE(DRAWS), 2);
    case COMPLEX_NORMAL:
        return MADE(spg_randn, SPG_COMPLEX64, SHAPE(DRAWS), 2);
    case SHIFTED:
        return MADE(spg_normal, SPG_FLOAT32, SHAPE(DRAWS), 5, 3, 3);
    case SHIFTED_BY_TENSORS:
        return MADE(spg_normal_from, MADE(spg_ones, SPG_FLOAT32, SHAPE(DRAWS)),
                    MADE(spg_number, spg_integer(2)), 3);
    case DICE:
        return MADE(spg_randint, SPG_INT8, SHAPE(DRAWS), 1, 7, 4);
    default:
        return MADE(spg_randperm, SPG_DTYPE_AUTO, DRAWS, 5);
    }
}

START_TEST(draws_have_their_moments_at_any_thread_count)
{
    const double means[] = {0.5, 0.5, 0, 0, 5, 1, 3.5, DRAWS / 2.0};
    const double variances[] = {1.0 / 12, 1.0 / 12, 1, 1, 9, 4, 35.0 / 12, DRAWS / 12.0 * DRAWS};
    const spg_tensor *tensor = at_any_thread_count(drawn, _i);
    double complex mean = 0, correlation = 0, previous = 0;
    double variance = 0;
    for (int64_t i = 0; i < DRAWS; i++) {
        const double complex standard = (value_number(tensor, i) - means[_i]) / sqrt(variances[_i]);
        mean += standard / DRAWS;
        variance += creal(standard * conj(standard)) / DRAWS;
        correlation += standard * previous / DRAWS;
        previous = standard;
    }
    ck_assert_double_lt(cabs(mean), 0.01);
    ck_assert_double_lt(cabs(correlation), 0.01);
    ck_assert_double_eq_tol(variance, 1, 0.01);
}
END_TEST

START_TEST(draws_keep_to_their_range)
{
    const spg_tensor *uniform = MADE(spg_rand, SPG_BFLOAT16, SHAPE(10000), 1);
    ck_assert_int_eq(spg_size_of(MADE(spg_nonzero, MADE(spg_trunc, uniform)), 0), 0);
    ck_assert(value_number(uniform, 0) !=
              value_number(MADE(spg_rand, SPG_BFLOAT16, SHAPE(1), 2), 0));
    spg_tensor **sorted = new_slot();
    ASSERT_OK(spg_sort(MADE(spg_randperm, SPG_UINT8, 256, 1), 0, false, sorted, NULL, &test_error));
    expect_close(*sorted,
                 MADE(spg_arange, SPG_UINT8, spg_integer(0), spg_integer(256), spg_integer(1)));

    REFUSED("from 0 to 256", spg_randperm, SPG_UINT8, 257, 1);
    REFUSED("low < high", spg_randint, SPG_INT64, SHAPE(1), 3, 3, 1);
    REFUSED("floating-point", spg_rand, SPG_INT64, SHAPE(1), 1);
    REFUSED("not -2", spg_normal_from, uniform, VECTOR(SPG_FLOAT32, -2), 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_slots);
    tcase_add_test(tests, borrowed_memory_is_returned_after_the_last_view);
    tcase_add_test(tests, constants_fill_every_dtype);
    tcase_add_test(tests, a_scalar_must_fit);
    tcase_add_test(tests, ranges_hit_their_marks);
    tcase_add_loop_test(tests, draws_have_their_moments_at_any_thread_count, 0, DISTRIBUTIONS);
    tcase_add_test(tests, draws_keep_to_their_range);
}
