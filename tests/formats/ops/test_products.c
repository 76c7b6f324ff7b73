/* The native products: the conformance table, batches, gradients and threads. */
#include "core/cpu.h"
#include "formats/backend/backend.h"
#include "formats/ops/batches.h"
#include "tests/formats/examples.h"

#include <string.h>

enum {
    TRIALS = 1500,
    GRADIENT_TRIALS = 150
};

static const spg_reduce REDUCTIONS[] = {SPG_REDUCE_SUM, SPG_REDUCE_MEAN, SPG_REDUCE_AMAX,
                                        SPG_REDUCE_AMIN};

START_TEST(the_native_back_end_passes_the_table)
{
    ASSERT_OK(spg_backend_check(SPG_BACKEND_NATIVE, &test_error));
    ck_assert_int_eq(spg_get_backend(), SPG_BACKEND_AUTO);
}
END_TEST

static spg_geometry draw_matrices(spg_geometry batch, int64_t rows, int64_t columns)
{
    batch = draw_broadcastable(batch, 0);
    return spg_matrices_in(&batch, rows, columns);
}

static spg_tensor *times(int64_t factor, const spg_tensor *tensor)
{
    return DENSE(spg_mul, tensor, DENSE(spg_number, spg_integer(factor)));
}

START_TEST(products_broadcast_as_dense_ones_do)
{
    for (int trial = 0; start_trial(trial, TRIALS); trial++) {
        const spg_geometry batch = draw_shape(0, 2), sizes = draw_shape(3, 3);
        const int64_t rows = sizes.shape[0], inner = sizes.shape[1], columns = sizes.shape[2];
        const spg_dtype dtype = (spg_dtype)(SPG_UINT8 + draw(SPG_COMPLEX128 - SPG_BOOL));
        const spg_sparse *a = draw_sparse(dtype, draw_matrices(batch, rows, inner));
        const spg_sparse *b = draw_sparse(dtype, draw_matrices(batch, inner, columns));
        const spg_sparse *c = draw_sparse(dtype, draw_matrices(batch, rows, columns));
        const spg_tensor *x = dense_of(a), *y = dense_of(b), *product = DENSE(spg_matmul, x, y);
        ASSERT_SAME(DENSE(spg_sparse_matmul, a, y), product);
        ASSERT_SAME(DENSE(spg_sparse_rmatmul, x, b), product);
        ASSERT_MEANS(SPARSE(spg_sparse_matmul_sparse, a, b, SPG_SEMIRING_PLUS_TIMES), product);

        const spg_tensor *vector = draw_dense(dtype, (spg_geometry){.dims = 1, .shape = {inner}});
        ASSERT_SAME(DENSE(spg_sparse_matmul, a, vector), DENSE(spg_matmul, x, vector));
        ASSERT_SAME(DENSE(spg_sparse_rmatmul, vector, b), DENSE(spg_matmul, vector, y));

        const int64_t beta = draw(3), alpha = draw(3);
        const spg_tensor *input = draw_dense(dtype, draw_broadcastable(product->geometry, 0));
        ASSERT_SAME(DENSE(spg_sparse_addmm, input, a, y, spg_integer(beta), spg_integer(alpha)),
                    DENSE(spg_add, times(beta, input), times(alpha, product)));
        const spg_tensor *sum = DENSE(spg_add, times(beta, dense_of(c)), times(alpha, product));
        ASSERT_MEANS(
            SPARSE(spg_sparse_sampled_addmm, c, x, y, spg_integer(beta), spg_integer(alpha)),
            DENSE(spg_mul, sum, stored_in(c)));
    }
}
END_TEST

START_TEST(block_kernels_cover_every_tile_shape)
{
    static const int64_t COLUMNS[] = {1, 3, 4, 9, 16, 21, 32, 45};
    for (int trial = 0; start_trial(trial, 9 * SPG_COUNT_OF(COLUMNS)); trial++) {
        const int64_t height = 1 + trial % 9, width = 1 + draw(5), columns = COLUMNS[trial / 9];
        const spg_dtype dtype = _i ? SPG_FLOAT64 : SPG_FLOAT32;
        const spg_tensor *dense =
            draw_dense(dtype, (spg_geometry){.dims = 2, .shape = {3 * height, 5 * width}});
        const spg_tensor *x =
            draw_dense(dtype, (spg_geometry){.dims = 2, .shape = {5 * width, columns}});
        const spg_sparse *bsr =
            in_layout(SPARSE(spg_sparse_from_dense, dense, NULL), SPG_LAYOUT_BSR, height, width);
        for (spg_isa isa = 0; isa < SPG_ISA_COUNT; isa++) {
            if (spg_isa_obstacle(isa))
                continue;
            spg_force_isa(isa);
            ASSERT_SAME(DENSE(spg_sparse_matmul, bsr, x), DENSE(spg_matmul, dense, x));
        }
    }
}
END_TEST

START_TEST(a_beta_of_zero_leaves_nans_out)
{
    const spg_tensor *one = DENSE(spg_eye, SPG_FLOAT32, 1, 1);
    const spg_tensor *nan = DENSE(spg_full_like, one, SPG_FLOAT32, spg_real(NAN));
    const spg_scalar beta = spg_integer(0), alpha = spg_integer(1);
    const spg_sparse *a = SPARSE(spg_sparse_from_dense, one, NULL);
    const spg_sparse *undefined = SPARSE(spg_sparse_from_dense, nan, NULL);
    ASSERT_SAME(DENSE(spg_sparse_addmm, nan, a, one, beta, alpha), one);
    ASSERT_MEANS(SPARSE(spg_sparse_sampled_addmm, undefined, one, one, beta, alpha), one);
}
END_TEST

typedef struct problem {
    const spg_sparse *a;
    const spg_tensor *x, *weights;
    spg_reduce reduce;
} problem;

/* Σ weights · (A·X), whose gradient with respect to the product is the weights. */
static double loss_of(const problem *of)
{
    const spg_tensor *y = DENSE(spg_sparse_matmul_reduce, of->a, of->x, of->reduce);
    return *(double *)spg_elements(
        DENSE(spg_sum, DENSE(spg_mul, y, of->weights), SPG_ALL_DIMS, false));
}

static void assert_matches_differences(const problem *of, const spg_tensor *operand,
                                       const spg_tensor *gradient)
{
    const double step = 1e-7, *slopes = spg_elements(gradient);
    double *elements = spg_elements(operand), worst = 0;
    ck_assert(spg_same_shape(&operand->geometry, &gradient->geometry));
    for (int64_t i = 0; i < spg_tensor_numel(operand); i++) {
        const double element = elements[i];
        elements[i] = element + step;
        const double above = loss_of(of);
        elements[i] = element - step;
        const double gap = fabs((above - loss_of(of)) / (2 * step) - slopes[i]);
        worst = gap <= worst ? worst : gap;
        elements[i] = element;
    }
    ck_assert_double_le(worst, 1e-5);
}

static spg_tensor *normal_in(spg_geometry shape)
{
    return DENSE(spg_randn, SPG_FLOAT64, shape.dims, shape.shape, draw(INT32_MAX));
}

START_TEST(gradients_match_finite_differences)
{
    for (int trial = 0; start_trial(trial, GRADIENT_TRIALS); trial++) {
        const spg_geometry batch = draw_shape(0, 1), sizes = draw_shape(2, 2);
        const int64_t inner = sizes.shape[1], columns = draw(8) == 0 ? 11 : 1 + draw(3);
        const spg_sparse *places =
            draw_sparse(SPG_FLOAT64, draw_matrices(batch, sizes.shape[0], inner));
        problem of = {.reduce = REDUCTIONS[_i]};
        of.a = SPARSE(spg_sparse_with_values, places, normal_in(places->values->geometry));
        of.x = normal_in(draw(5) == 0 ? (spg_geometry){.dims = 1, .shape = {inner}}
                                      : draw_matrices(batch, inner, columns));
        of.weights = normal_in(DENSE(spg_sparse_matmul, of.a, of.x)->geometry);
        const spg_tensor *x_gradient =
            DENSE(spg_sparse_matmul_backward, of.a, of.x, of.reduce, of.weights, NULL);
        const spg_sparse *a_gradient =
            kept_sparse(spg_sparse_matmul_backward(of.a, of.x, of.reduce, of.weights, &fresh_sparse,
                                                   NULL, &test_error),
                        __FILE__, __LINE__);
        ck_assert_ptr_eq(spg_elements(a_gradient->indices), spg_elements(places->indices));
        assert_matches_differences(&of, of.a->values, a_gradient->values);
        assert_matches_differences(&of, of.x, x_gradient);
    }
}
END_TEST

START_TEST(the_first_of_equal_terms_takes_the_gradient)
{
    const spg_sparse *a =
        SPARSE(spg_sparse_from_dense, DENSE(spg_ones, SPG_FLOAT32, SHAPE(1, 3)), NULL);
    ASSERT_SAME(
        DENSE(spg_sparse_matmul_backward, a, FLOATS(1, 2, 2), SPG_REDUCE_AMAX, FLOATS(5), NULL),
        FLOATS(0, 5, 0));
}
END_TEST

static void compute_large_results(int threads, const spg_tensor **results)
{
    const int64_t side = 4000, entries = 50000;
    const spg_sparse_options options = {sizeof options, .dims = 2,
                                        .shape = (int64_t[]){side, side}};
    spg_set_num_threads(threads);
    const spg_sparse *a =
        SPARSE(spg_sparse_coo, DENSE(spg_randint, SPG_INT32, SHAPE(2, entries), 0, side, 1),
               DENSE(spg_randn, SPG_FLOAT32, SHAPE(entries), 2), &options);
    const spg_tensor *x = DENSE(spg_randn, SPG_FLOAT32, SHAPE(side, 37), 3);
    const spg_scalar one = spg_integer(1);
    results[0] = DENSE(spg_sparse_matmul, in_layout(a, SPG_LAYOUT_BSR, 5, 2), x);
    results[1] = SPARSE(spg_sparse_matmul_sparse, a, a, SPG_SEMIRING_PLUS_TIMES)->values;
    results[2] =
        SPARSE(spg_sparse_sampled_addmm, a, x, DENSE(spg_transpose, x, 0, 1), one, one)->values;
    results[3] = DENSE(spg_sparse_matmul_backward, a, x, SPG_REDUCE_AMAX, x, NULL);
    results[4] = DENSE(spg_sparse_matmul_semiring, a, x, SPG_SEMIRING_MIN_PLUS);
    results[5] = SPARSE(spg_sparse_softmax, a, 0)->values;
}

START_TEST(bits_do_not_depend_on_the_threads)
{
    const spg_tensor *alone[6], *shared[6];
    ASSERT_OK(spg_set_backend(SPG_BACKEND_NATIVE, &test_error));
    compute_large_results(1, alone);
    compute_large_results(5, shared);
    for (size_t i = 0; i < SPG_COUNT_OF(alone); i++) {
        ck_assert_int_eq(spg_tensor_numel(alone[i]), spg_tensor_numel(shared[i]));
        ck_assert(memcmp(spg_elements(alone[i]), spg_elements(shared[i]),
                         spg_tensor_numel(alone[i]) * sizeof(float)) == 0);
    }
}
END_TEST

START_TEST(misuse_is_explained)
{
    const spg_tensor *eye = DENSE(spg_eye, SPG_INT64, 2, 3), *x = INT64S(1, 2, 3);
    const spg_sparse *a = SPARSE(spg_sparse_from_dense, eye, NULL);
    const spg_sparse *real = SPARSE(spg_sparse_to_dtype, a, SPG_FLOAT32);
    const spg_scalar one = spg_integer(1);
    REFUSED(spg_sparse_matmul(a, INT64S(1, 2), TO_DENSE), "cannot multiply [2, 3] by [2]");
    REFUSED(spg_sparse_rmatmul(x, a, TO_DENSE), "cannot multiply [3] by [2, 3]");
    REFUSED(spg_sparse_matmul(real, x, TO_DENSE), "float32 and int64; cast");
    REFUSED(spg_sparse_matmul_reduce(a, x, SPG_REDUCE_MEAN, TO_DENSE), "mean");
    REFUSED(spg_sparse_matmul_semiring(a, x, SPG_SEMIRING_MIN_PLUS, TO_DENSE), "min-plus");
    REFUSED(spg_sparse_matmul_sparse(a, a, SPG_SEMIRING_OR_AND, TO_SPARSE), "inner sizes");
    REFUSED(spg_sparse_addmm(x, a, x, one, one, TO_DENSE), "broadcast");
    REFUSED(spg_sparse_sampled_addmm(a, eye, DENSE(spg_transpose, eye, 0, 1), one, one, TO_SPARSE),
            "that it samples has [2, 2]");
    REFUSED(spg_sparse_matmul_backward(a, x, SPG_REDUCE_SUM, x, NULL, TO_DENSE), "a gradient");
    REFUSED(spg_sparse_matmul_backward(real, FLOATS(1, 2, 3), SPG_REDUCE_SUM, FLOATS(1), NULL,
                                       TO_DENSE),
            "the gradient has shape [1]");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_examples);
    tcase_add_test(tests, the_native_back_end_passes_the_table);
    tcase_add_test(tests, products_broadcast_as_dense_ones_do);
    tcase_add_loop_test(tests, block_kernels_cover_every_tile_shape, 0, 2);
    tcase_add_test(tests, a_beta_of_zero_leaves_nans_out);
    tcase_add_loop_test(tests, gradients_match_finite_differences, 0, SPG_COUNT_OF(REDUCTIONS));
    tcase_add_test(tests, the_first_of_equal_terms_takes_the_gradient);
    tcase_add_test(tests, bits_do_not_depend_on_the_threads);
    tcase_add_test(tests, misuse_is_explained);
}
