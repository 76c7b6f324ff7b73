/* Each operation, on tensors of every form, against its dense counterpart. */
#include "dense/geometry.h"
#include "dense/promote.h"
#include "tests/formats/examples.h"

#include <math.h>

enum {
    TRIALS = 2000
};

static spg_tensor *only_where(const spg_tensor *condition, const spg_tensor *tensor)
{
    return DENSE(spg_where, condition, tensor, DENSE(spg_zeros_like, tensor, SPG_DTYPE_AUTO));
}

START_TEST(rearranging_matches_dense)
{
    for (int trial = 0; start_trial(trial, TRIALS); trial++) {
        spg_geometry shape = draw_shape(1, 4);
        const spg_sparse *a = draw_sparse(draw_dtype(), shape);
        const spg_tensor *dense = dense_of(a);
        const int dim = (int)draw(shape.dims), other = -1 - (int)draw(shape.dims);
        ASSERT_MEANS(SPARSE(spg_sparse_transpose, a, dim, other),
                     DENSE(spg_transpose, dense, dim, other));

        const int64_t size = shape.shape[dim], count = size > 0 ? draw(7) : 0;
        spg_tensor *index = DENSE(spg_randint, SPG_INT32, SHAPE(count), 0, size + !size, trial);
        const spg_tensor *from_end = DENSE(spg_sub, index, DENSE(spg_number, spg_integer(size)));
        ASSERT_MEANS(SPARSE(spg_sparse_index_select, a, dim, draw(2) ? index : from_end),
                     DENSE(spg_index_select, dense, dim, index));

        shape.shape[dim] = 1;
        spg_geometry_insert(&shape, (int)draw(shape.dims), size, 0);
        if (spg_tensor_numel(dense) > 0)
            shape.shape[draw(shape.dims)] = -1;
        ASSERT_MEANS(SPARSE(spg_sparse_reshape, a, shape.dims, shape.shape),
                     DENSE(spg_reshape, dense, shape.dims, shape.shape));
    }
}
END_TEST

START_TEST(arithmetic_matches_dense)
{
    for (int trial = 0; start_trial(trial, TRIALS); trial++) {
        const spg_geometry shape = draw_shape(0, 4);
        const spg_sparse *a = draw_sparse(draw_dtype(), draw_broadcastable(shape, 0));
        const spg_sparse *b = draw_sparse(draw_dtype(), draw_broadcastable(shape, 0));
        const spg_tensor *x = dense_of(a), *y = dense_of(b), *two = DENSE(spg_number, spg_real(2));
        ASSERT_MEANS(SPARSE(spg_sparse_add, a, b), DENSE(spg_add, x, y));
        ASSERT_SAME(DENSE(spg_sparse_add_dense, a, y), DENSE(spg_add, x, y));
        ASSERT_MEANS(SPARSE(spg_sparse_mul, a, b), DENSE(spg_mul, x, y));
        ASSERT_MEANS(SPARSE(spg_sparse_mul_dense, a, y), DENSE(spg_mul, x, y));
        ASSERT_MEANS(SPARSE(spg_sparse_div_dense, a, two), DENSE(spg_div, x, two));
        ASSERT_MEANS(SPARSE(spg_sparse_map, a, spg_square), DENSE(spg_square, x));
    }
}
END_TEST

START_TEST(a_mask_reads_its_stored_places)
{
    for (int trial = 0; start_trial(trial, TRIALS); trial++) {
        const spg_geometry shape = draw_shape(0, 4);
        const spg_sparse *mask = draw_sparse(draw_dtype(), shape);
        const spg_tensor *dense = draw_dense(draw_dtype(), draw_broadcastable(shape, 0));
        ASSERT_MEANS(SPARSE(spg_sparse_mask, dense, mask), only_where(stored_in(mask), dense));
    }
}
END_TEST

START_TEST(dropping_zeros_is_a_trip_through_dense)
{
    for (int trial = 0; start_trial(trial, TRIALS); trial++) {
        const spg_sparse *a = draw_sparse(draw_dtype(), draw_shape(0, 4));
        a = SPARSE(spg_sparse_with_values, a, draw_dense(draw_dtype(), a->values->geometry));
        const spg_sparse *dropped = SPARSE(spg_sparse_drop_zeros, a);
        spg_sparse_target same = SPG_SPARSE_TARGET_INIT(a->form.layout);
        same.dense_dims = a->form.dense_dims;
        for (int i = 0; i < 2 && spg_is_blocked(same.layout); i++)
            same.block[i] = a->form.block[i];
        ASSERT_MEANS(dropped, dense_of(a));
        ASSERT_SAME(dropped->values, SPARSE(spg_sparse_from_dense, dense_of(a), &same)->values);
    }
}
END_TEST

START_TEST(diagonals_are_read_and_replaced)
{
    for (int trial = 0; start_trial(trial, TRIALS); trial++) {
        const spg_geometry shape = draw_shape(2, 4);
        const spg_sparse *a = draw_sparse(draw_dtype(), shape);
        const int dim = (int)spg_max_i64(0, shape.dims - a->form.dense_dims - 2);
        const int64_t offset = draw(9) - 4;
        const spg_tensor *found = DENSE(spg_sparse_diagonal, a, offset);
        const spg_tensor *fresh = draw_dense(found->dtype, found->geometry);
        spg_tensor *expected = dense_of(a);
        int64_t length = 0;
        for (int64_t row = 0; row < shape.shape[dim]; row++) {
            if (row + offset < 0 || row + offset >= shape.shape[dim + 1])
                continue;
            spg_tensor *place =
                DENSE(spg_select, DENSE(spg_select, expected, dim, row), dim, row + offset);
            ASSERT_SAME(DENSE(spg_select, found, dim, length), place);
            ASSERT_OK(spg_copy_into(place, DENSE(spg_select, fresh, dim, length), &test_error));
            length++;
        }
        ck_assert_int_eq(spg_size_of(found, dim), length);
        ASSERT_MEANS(SPARSE(spg_sparse_with_diagonal, a, offset, fresh), expected);
    }
}
END_TEST

static spg_status reduce_dense(const spg_tensor *dense, spg_reduce reduce, int dim, bool keepdim,
                               spg_tensor **result, spg_error *error)
{
    if (reduce == SPG_REDUCE_SUM || reduce == SPG_REDUCE_MEAN)
        return (reduce == SPG_REDUCE_SUM ? spg_sum : spg_mean)(dense, dim, keepdim, result, error);
    return (reduce == SPG_REDUCE_AMAX ? spg_max : spg_min)(dense, dim, keepdim, result, NULL,
                                                           error);
}

START_TEST(reductions_count_the_zeros_that_are_not_stored)
{
    const spg_reduce reduce = _i == 0 ? SPG_REDUCE_SUM : (spg_reduce)(SPG_REDUCE_PROD + _i);
    for (int trial = 0; start_trial(trial, TRIALS); trial++) {
        const spg_geometry shape = draw_shape(0, 4);
        const spg_dtype dtype = draw_dtype();
        const spg_sparse *a = draw_sparse(dtype, shape);
        const spg_tensor *expected = dense_of(a);
        if ((reduce != SPG_REDUCE_SUM && spg_tensor_numel(expected) == 0) ||
            (reduce == SPG_REDUCE_MEAN ? spg_dtype_is_exact(dtype)
                                       : reduce > SPG_REDUCE_MEAN && spg_dtype_is_complex(dtype)))
            continue;
        const bool keepdim = draw(2);
        int dims[SPG_MAX_DIMS], count = 0;
        for (int dim = shape.dims - 1; dim >= 0; dim--) {
            if (draw(2)) {
                dims[count++] = dim;
                expected = DENSE(reduce_dense, expected, reduce, dim, keepdim);
            }
        }
        if (count == 0)
            expected = DENSE(reduce_dense, expected, reduce, SPG_ALL_DIMS, keepdim);
        ASSERT_MEANS(SPARSE(spg_sparse_reduce, a, reduce, count, dims, keepdim), expected);
    }
}
END_TEST

START_TEST(softmax_spans_the_stored_entries)
{
    for (int trial = 0; start_trial(trial, TRIALS); trial++) {
        const spg_geometry shape = draw_shape(0, 4);
        const spg_sparse *a = draw_sparse((spg_dtype)(SPG_FLOAT16 + draw(4)), shape);
        const int dim = (int)draw(shape.dims);
        const spg_tensor *logits =
            DENSE(spg_where, stored_in(a), dense_of(a), DENSE(spg_number, spg_real(-INFINITY)));
        ASSERT_MEANS(SPARSE(spg_sparse_softmax, a, dim),
                     only_where(stored_in(a), DENSE(spg_softmax, logits, dim)));
    }
}
END_TEST

START_TEST(results_keep_the_layout_as_far_as_they_can)
{
    const spg_sparse *coo = SPARSE(spg_sparse_from_dense, DENSE(spg_eye, SPG_FLOAT32, 4, 4), NULL);
    const spg_sparse *bsc = in_layout(coo, SPG_LAYOUT_BSC, 2, 2);
    const int rows[] = {0};
    ck_assert_int_eq(SPARSE(spg_sparse_add, bsc, coo)->form.layout, SPG_LAYOUT_BSC);
    ck_assert_int_eq(SPARSE(spg_sparse_add, coo, bsc)->form.layout, SPG_LAYOUT_COO);
    ck_assert_int_eq(SPARSE(spg_sparse_reduce, bsc, SPG_REDUCE_SUM, 1, rows, true)->form.layout,
                     SPG_LAYOUT_CSC);
    ck_assert_int_eq(SPARSE(spg_sparse_reshape, bsc, SHAPE(16))->form.layout, SPG_LAYOUT_COO);
}
END_TEST

START_TEST(misuse_is_explained)
{
    const spg_sparse *a = SPARSE(spg_sparse_from_dense, INT64S(1, 0, 2), NULL);
    const spg_sparse *empty = SPARSE(spg_sparse_zeros, SPG_FLOAT32, SHAPE(0), NULL);
    REFUSED(spg_sparse_map(a, spg_exp, TO_SPARSE), "turns 0 into 1");
    REFUSED(spg_sparse_add(a, empty, TO_SPARSE), "broadcast");
    REFUSED(spg_sparse_mask(FLOATS(1, 2), a, TO_SPARSE), "broadcast");
    REFUSED(spg_sparse_reshape(a, SHAPE(2, 2), TO_SPARSE), "[2, 2]");
    REFUSED(spg_sparse_diagonal(a, 0, TO_DENSE), "needs 2 dims");
    REFUSED(spg_sparse_softmax(a, 0, TO_SPARSE), "softmax");
    REFUSED(spg_sparse_with_values(a, FLOATS(1), TO_SPARSE), "the values have shape [1]");
    REFUSED(spg_sparse_reduce(a, SPG_REDUCE_MEAN, 0, NULL, false, TO_SPARSE), "mean");
    REFUSED(spg_sparse_reduce(a, SPG_REDUCE_PROD, 0, NULL, false, TO_SPARSE), "reduced by sum");
    REFUSED(spg_sparse_reduce(a, SPG_REDUCE_SUM, 2, (int[]){0, -1}, false, TO_SPARSE), "twice");
    REFUSED(spg_sparse_reduce(empty, SPG_REDUCE_AMAX, 0, NULL, false, TO_SPARSE), "size 0");
    REFUSED(spg_sparse_index_select(a, 0, FLOATS(1), TO_SPARSE), "int32 or int64");
    ASSERT_FAILS(spg_sparse_index_select(a, 0, INT64S(0, 3), TO_SPARSE), SPG_ERROR_INDEX,
                 "index[1] is 3");
    ASSERT_FAILS(spg_sparse_transpose(a, 0, 1, TO_SPARSE), SPG_ERROR_INDEX, "dim");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_examples);
    tcase_add_test(tests, rearranging_matches_dense);
    tcase_add_test(tests, arithmetic_matches_dense);
    tcase_add_test(tests, a_mask_reads_its_stored_places);
    tcase_add_test(tests, dropping_zeros_is_a_trip_through_dense);
    tcase_add_test(tests, diagonals_are_read_and_replaced);
    tcase_add_loop_test(tests, reductions_count_the_zeros_that_are_not_stored, 0, 4);
    tcase_add_test(tests, softmax_spans_the_stored_entries);
    tcase_add_test(tests, results_keep_the_layout_as_far_as_they_can);
    tcase_add_test(tests, misuse_is_explained);
}
