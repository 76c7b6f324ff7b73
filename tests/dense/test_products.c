#include "tests/dense/samples.h"

#include "core/memory.h"

static tuple with_matrix(tuple batches, int64_t rows, int64_t columns)
{
    batches.at[batches.dims++] = rows;
    batches.at[batches.dims++] = columns;
    return batches;
}

static void expect_product(const spg_tensor *product, const spg_tensor *a, const spg_tensor *b)
{
    const tuple shape = shape_of(product);
    for (int64_t i = 0; i < count_of(shape); i++) {
        tuple left = place_in(shape, i), right = left;
        double complex sum = 0;
        for (int64_t k = 0; k < spg_size_of(a, spg_tensor_dim(a) - 1); k++) {
            left.at[shape.dims - 1] = right.at[shape.dims - 2] = k;
            sum += value_at(a, left) * value_at(b, right);
        }
        expect_value(product, place_in(shape, i), sum);
    }
}

START_TEST(batched_products_match_plain_loops)
{
    while (next_trial(600)) {
        const spg_dtype dtype = pick_dtype(SPG_NUMBERS);
        const tuple sizes = pick_shape(4), batches = {(int)pick(3), {2, 3}};
        const bool left_is_wider = pick(2);
        const spg_tensor *a =
            sample(dtype, with_matrix(left_is_wider ? batches : pick_narrower(batches), sizes.at[0],
                                      sizes.at[1]));
        const spg_tensor *b =
            sample(dtype, with_matrix(left_is_wider ? pick_narrower(batches) : batches, sizes.at[1],
                                      sizes.at[2]));
        const spg_tensor *product = MADE(spg_matmul, a, b);
        expect_form(product, dtype, with_matrix(batches, sizes.at[0], sizes.at[2]));
        expect_product(product, a, b);
    }
}
END_TEST

START_TEST(vectors_are_rows_or_columns)
{
    while (next_trial(400)) {
        const spg_dtype dtype = pick_dtype(SPG_NUMBERS);
        const tuple sizes = pick_shape(2);
        const spg_tensor *matrix = sample(dtype, (tuple){2, {sizes.at[0], sizes.at[1]}});
        const spg_tensor *vector = sample(dtype, (tuple){1, {sizes.at[1]}}),
                         *column = MADE(spg_unsqueeze, vector, 1);
        const spg_tensor *product = MADE(spg_mv, matrix, vector),
                         *square = MADE(spg_dot, vector, vector);
        expect_product(MADE(spg_unsqueeze, product, 1), matrix, column);
        expect_close(MADE(spg_matmul, vector, MADE(spg_transpose, matrix, 0, 1)), product);
        expect_form(square, dtype, (tuple){0});
        expect_product(MADE(spg_view, square, SHAPE(1, 1)), MADE(spg_unsqueeze, vector, 0), column);
    }
}
END_TEST

START_TEST(addmm_scales_both_terms)
{
    while (next_trial(400)) {
        const spg_dtype dtype = pick_dtype(SPG_NUMBERS);
        const tuple sizes = pick_shape(3), shape = {2, {sizes.at[0], sizes.at[2]}};
        const spg_tensor *a = sample(dtype, (tuple){2, {sizes.at[0], sizes.at[1]}}),
                         *b = sample(dtype, (tuple){2, {sizes.at[1], sizes.at[2]}});
        const spg_tensor *input = sample(dtype, pick_narrower(shape));
        const double beta = (double)pick(3), alpha = (double)pick(3);
        const spg_tensor *result = MADE(spg_addmm, input, a, b, spg_real(beta), spg_real(alpha));
        const spg_dtype wide = spg_promote(dtype, SPG_FLOAT64);
        const spg_tensor *product =
            MADE(spg_mm, MADE(spg_to_dtype, a, wide), MADE(spg_to_dtype, b, wide));
        expect_form(result, dtype, shape);
        for (int64_t i = 0; i < count_of(shape); i++) {
            const tuple place = place_in(shape, i);
            expect_value(result, place,
                         (beta == 0 ? 0 : beta * value_at(input, place)) +
                             (alpha == 0 ? 0 : alpha * value_at(product, place)));
        }
    }
}
END_TEST

START_TEST(products_cross_tiles)
{
    const spg_dtype dtype = (spg_dtype[]){SPG_INT32, SPG_FLOAT32, SPG_COMPLEX64}[_i];
    const spg_tensor *a = sample_between(dtype, (tuple){2, {259, 3}}, -9, 9),
                     *b = sample_between(dtype, (tuple){2, {3, 513}}, -9, 9);
    expect_product(MADE(spg_mm, a, b), a, b);
}
END_TEST

static spg_tensor *large_product(int dtype)
{
    const spg_tensor *a = MADE(spg_randn, dtype, SHAPE(700, 150), 1);
    return MADE(spg_mm, a, MADE(spg_transpose, a, 0, 1));
}

START_TEST(threads_do_not_change_the_rounding)
{
    ck_assert_double_gt(creal(value_number(at_any_thread_count(large_product, SPG_FLOAT32), 0)), 0);
}
END_TEST

static int64_t allocations_for(const spg_tensor *a, const spg_tensor *b)
{
    for (int64_t successes = 0;; successes++) {
        spg_plan_allocation_failure(successes);
        const spg_status status = spg_mm(a, b, new_slot(), NULL);
        spg_plan_allocation_failure(-1);
        if (status == SPG_OK)
            return successes;
    }
}

START_TEST(transposed_and_sliced_views_are_not_copied)
{
    const spg_tensor *whole = MADE(spg_ones, SPG_FLOAT32, SHAPE(8, 8));
    const spg_tensor *part = MADE(spg_slice, MADE(spg_transpose, whole, 0, 1), 0, 1, 5, 1);
    ck_assert_int_eq(allocations_for(part, MADE(spg_transpose, part, 0, 1)),
                     allocations_for(whole, whole));
}
END_TEST

START_TEST(mismatched_factors_are_explained)
{
    const spg_tensor *matrix = MADE(spg_eye, SPG_FLOAT32, 2, 3),
                     *vector = VECTOR(SPG_FLOAT32, 1, 2, 3);
    REFUSED("inner sizes, 3 and 2", spg_mm, matrix, matrix);
    REFUSED("use matmul", spg_mm, matrix, vector);
    REFUSED("float32 and int64", spg_dot, vector, VECTOR(SPG_INT64, 1, 2, 3));
    REFUSED("use mul", spg_matmul, vector, MADE(spg_zeros, SPG_FLOAT32, 0, NULL));
    REFUSED("does not broadcast", spg_addmm, vector, matrix, MADE(spg_transpose, matrix, 0, 1),
            spg_real(1), spg_real(1));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_slots);
    tcase_add_test(tests, batched_products_match_plain_loops);
    tcase_add_test(tests, vectors_are_rows_or_columns);
    tcase_add_test(tests, addmm_scales_both_terms);
    tcase_add_loop_test(tests, products_cross_tiles, 0, 3);
    tcase_add_test(tests, threads_do_not_change_the_rounding);
    tcase_add_test(tests, transposed_and_sliced_views_are_not_copied);
    tcase_add_test(tests, mismatched_factors_are_explained);
}
