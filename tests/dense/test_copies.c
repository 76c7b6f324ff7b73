#include "tests/dense/samples.h"

#include "core/half.h"

START_TEST(every_dtype_casts_to_every_other)
{
    while (next_trial(2000)) {
        const tuple shape = pick_shape(0);
        const spg_tensor *source = sample(pick_dtype(SPG_ANYTHING), pick_narrower(shape));
        spg_tensor *target = sample(pick_dtype(SPG_ANYTHING), shape);
        ASSERT_OK(spg_copy_into(target, source, &test_error));
        for (int64_t i = 0; i < count_of(shape); i++)
            expect_value(target, place_in(shape, i), value_at(source, place_in(shape, i)));
    }
}
END_TEST

START_TEST(casts_truncate_wrap_and_round)
{
    const spg_tensor *source = VECTOR(SPG_FLOAT64, -1.9, 300.5, 0.25, 2049, NAN);
    ck_assert_mem_eq(spg_tensor_data(MADE(spg_to_dtype, source, SPG_BOOL)), "\1\1\1\1\1", 5);
    ck_assert_mem_eq(spg_tensor_data(MADE(spg_to_dtype, source, SPG_UINT8)), "\xff\x2c\0\1\0", 5);
    const int64_t integers[] = {-1, 300, 0, 2049, INT64_MIN};
    ck_assert_mem_eq(spg_tensor_data(MADE(spg_to_dtype, source, SPG_INT64)), integers,
                     sizeof integers);
    const uint16_t halves[] = {0xbf9a, 0x5cb2, 0x3400, 0x6800, 0x7e00};
    ck_assert_mem_eq(spg_tensor_data(MADE(spg_to_dtype, source, SPG_FLOAT16)), halves,
                     sizeof halves);
    const uint16_t brain_halves[] = {0xbff3, 0x4396, 0x3e80, 0x4500, 0x7fc0};
    ck_assert_mem_eq(spg_tensor_data(MADE(spg_to_dtype, source, SPG_BFLOAT16)), brain_halves,
                     sizeof brain_halves);
    ck_assert_ptr_eq(MADE(spg_to_dtype, source, SPG_FLOAT64), source);
}
END_TEST

START_TEST(every_float16_survives_and_ties_go_to_even)
{
    int wrong = 0;
    for (uint16_t bits = 0; bits < 0x7c00; bits++) {
        const float value = spg_float16_widen(bits);
        const float tie = (value + (bits < 0x7bff ? spg_float16_widen(bits + 1) : 65536)) / 2;
        wrong += spg_float16_narrow(value) != bits || spg_float16_narrow(-value) != (bits | 0x8000);
        wrong += spg_float16_narrow(tie) != bits + bits % 2;
        wrong += spg_float16_narrow(nextafterf(tie, 0)) != bits;
        wrong += spg_float16_narrow(nextafterf(tie, INFINITY)) != bits + 1;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert(spg_float16_widen(1) == 0x1p-24f && spg_float16_widen(0x7c00) == INFINITY);
}
END_TEST

static spg_tensor *counting(int64_t count)
{
    return MADE(spg_arange, SPG_INT32, spg_integer(0), spg_integer(count), spg_integer(1));
}

static spg_tensor *large_transposed_copy(int rows)
{
    return MADE(spg_clone,
                MADE(spg_transpose, MADE(spg_view, counting(210000), SHAPE(2, rows, -1)), 1, 2));
}

START_TEST(a_transposing_copy_crosses_tiles_and_threads)
{
    const int rows = (int[]){3, 350, 35000}[_i];
    const spg_tensor *copy = at_any_thread_count(large_transposed_copy, rows);
    const tuple shape = shape_of(copy);
    for (int64_t i = 0; i < count_of(shape); i++) {
        const tuple place = place_in(shape, i);
        expect_value(copy, place,
                     (double)((place.at[0] * rows + place.at[2]) * shape.at[1] + place.at[1]));
    }
}
END_TEST

START_TEST(a_copy_may_overlap_its_source)
{
    const spg_tensor *all = counting(6);
    ASSERT_OK(spg_copy_into(MADE(spg_slice, all, 0, 1, 6, 1), MADE(spg_slice, all, 0, 0, 5, 1),
                            &test_error));
    expect_close(all, VECTOR(SPG_INT32, 0, 0, 1, 2, 3, 4));
    spg_tensor *square = MADE(spg_view, counting(4), SHAPE(2, 2));
    ASSERT_OK(spg_copy_into(square, MADE(spg_transpose, square, 0, 1), &test_error));
    ASSERT_OK(spg_copy_into(square, square, &test_error));
    expect_close(MADE(spg_ravel, square), VECTOR(SPG_INT32, 0, 2, 1, 3));
}
END_TEST

START_TEST(bad_targets_are_refused)
{
    spg_tensor *one = counting(1), *expanded = MADE(spg_expand, one, SHAPE(3));
    ASSERT_FAILS(spg_copy_into(expanded, counting(3), &test_error), SPG_ERROR_ARGUMENT,
                 "share memory");
    ASSERT_FAILS(spg_copy_into(MADE(spg_tensor_frozen, one), one, &test_error), SPG_ERROR_ARGUMENT,
                 "read-only");
    ASSERT_FAILS(spg_copy_into(one, counting(3), &test_error), SPG_ERROR_ARGUMENT,
                 "[3] does not broadcast to [1]");
    ASSERT_OK(spg_fill_into(expanded, spg_integer(7), &test_error));
    expect_close(one, VECTOR(SPG_INT32, 7));
}
END_TEST

START_TEST(joined_tensors_can_be_cut_apart_again)
{
    while (next_trial(500)) {
        tuple shape = pick_shape(1);
        const int dim = (int)pick(shape.dims);
        const int64_t length = shape.at[dim];
        const spg_tensor *first = sample(pick_dtype(SPG_ANYTHING), shape),
                         *twin = sample(first->dtype, shape);
        const spg_tensor *stacked =
            MADE(spg_stack, ((const spg_tensor *[]){first, twin}), 2, dim + 1);
        expect_close(MADE(spg_select, stacked, dim + 1, 0), first);
        expect_close(MADE(spg_select, stacked, dim + 1, 1), twin);

        shape.at[dim] = pick(4);
        const spg_tensor *second = sample(pick_dtype(SPG_ANYTHING), shape);
        const spg_tensor *nothing = MADE(spg_zeros, SPG_BOOL, SHAPE(0));
        const spg_tensor *joined =
            MADE(spg_cat, ((const spg_tensor *[]){nothing, first, second}), 3, dim - shape.dims);
        const spg_dtype dtype = spg_promote(first->dtype, second->dtype);
        expect_close(MADE(spg_slice, joined, dim, 0, length, 1), MADE(spg_to_dtype, first, dtype));
        expect_close(MADE(spg_slice, joined, dim, length, INT64_MAX, 1),
                     MADE(spg_to_dtype, second, dtype));
    }
}
END_TEST

START_TEST(joining_needs_shapes_that_agree)
{
    const spg_tensor *unlike[] = {counting(2), counting(3), MADE(spg_eye, SPG_INT32, 2, 2),
                                  MADE(spg_number, spg_real(1))};
    REFUSED("[2] but tensor 1 is [3]", spg_stack, unlike, 2, 0);
    REFUSED("tensor 2 is [2, 2]", spg_cat, unlike, 3, 0);
    REFUSED("use stack", spg_cat, unlike, 4, 0);
    REFUSED("at least one", spg_cat, unlike, 0, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_slots);
    tcase_add_test(tests, every_dtype_casts_to_every_other);
    tcase_add_test(tests, casts_truncate_wrap_and_round);
    tcase_add_test(tests, every_float16_survives_and_ties_go_to_even);
    tcase_add_loop_test(tests, a_transposing_copy_crosses_tiles_and_threads, 0, 3);
    tcase_add_test(tests, a_copy_may_overlap_its_source);
    tcase_add_test(tests, bad_targets_are_refused);
    tcase_add_test(tests, joined_tensors_can_be_cut_apart_again);
    tcase_add_test(tests, joining_needs_shapes_that_agree);
}
