/* Building sparse tensors, converting them, and printing them. */
#include "tests/formats/examples.h"

#include <string.h>

enum {
    TRIALS = 3000
};

static spg_tensor *matrix_of(int64_t rows, const spg_tensor *elements)
{
    return DENSE(spg_reshape, elements, SHAPE(rows, -1));
}

static spg_sparse_options shaped(int dims, const int64_t *shape)
{
    return (spg_sparse_options){.size = sizeof(spg_sparse_options), .dims = dims, .shape = shape};
}

START_TEST(each_layout_means_what_pytorch_says)
{
    const spg_tensor *expected = matrix_of(2, FLOATS(0, 0, 1, 2, 3, 4, 0, 0));
    const spg_tensor *blocks = DENSE(spg_reshape, FLOATS(1, 2, 3, 4), SHAPE(2, 1, 2));
    ASSERT_MEANS(SPARSE(spg_sparse_compressed, SPG_LAYOUT_CSR, INT64S(0, 2, 4), INT64S(2, 3, 0, 1),
                        FLOATS(1, 2, 3, 4), NULL),
                 expected);
    ASSERT_MEANS(SPARSE(spg_sparse_compressed, SPG_LAYOUT_CSC, INT64S(0, 1, 2, 3, 4),
                        INT64S(1, 1, 0, 0), FLOATS(3, 4, 1, 2), NULL),
                 expected);
    const spg_sparse *bsr =
        SPARSE(spg_sparse_compressed, SPG_LAYOUT_BSR, INT64S(0, 1, 2), INT64S(1, 0), blocks, NULL);
    ASSERT_MEANS(bsr, expected);
    ASSERT_MEANS(
        SPARSE(spg_sparse_compressed, SPG_LAYOUT_BSC, INT64S(0, 1, 2), INT64S(1, 0), blocks, NULL),
        matrix_of(2, FLOATS(0, 0, 3, 4, 1, 2, 0, 0)));
    ck_assert_int_eq(spg_sparse_nnz(bsr), 2);
    ck_assert_int_eq(spg_sparse_block_shape(bsr)[1], 2);
    ck_assert(spg_tensor_is_read_only(spg_sparse_offsets(bsr)));
}
END_TEST

START_TEST(repeats_mean_their_sum)
{
    const spg_sparse *hybrid = SPARSE(spg_sparse_coo, matrix_of(1, INT64S(2, 0, 2)),
                                      matrix_of(3, FLOATS(1, 2, 3, 4, 5, 6)), NULL);
    ck_assert(!spg_sparse_is_coalesced(hybrid));
    ck_assert_int_eq(spg_sparse_sparse_dim(hybrid), 1);
    ck_assert_int_eq(spg_sparse_dense_dim(hybrid), 1);
    const spg_sparse *summed = SPARSE(spg_sparse_coalesce, hybrid);
    ASSERT_MEANS(summed, matrix_of(3, FLOATS(3, 4, 0, 0, 6, 8)));
    ASSERT_SAME(spg_sparse_indices(summed), matrix_of(1, INT64S(0, 2)));

    spg_tensor *ones;
    ASSERT_OK(spg_pattern_values(SPG_FLOAT32, 3, &ones, &test_error));
    const spg_sparse *pattern =
        SPARSE(spg_sparse_coo, matrix_of(2, INT64S(0, 1, 0, 1, 0, 1)), ones, NULL);
    spg_tensor_release(ones);
    ck_assert(spg_sparse_is_pattern(pattern));
    ASSERT_SAME(dense_of(pattern), matrix_of(2, FLOATS(0, 2, 1, 0)));
}
END_TEST

START_TEST(a_repeated_value_is_no_pattern)
{
    const spg_tensor *fives = DENSE(spg_expand, DENSE(spg_select, FLOATS(5), 0, 0), SHAPE(1));
    const spg_sparse *csr =
        SPARSE(spg_sparse_compressed, SPG_LAYOUT_CSR, INT64S(0, 1), INT64S(0), fives, NULL);
    ASSERT_SAME(DENSE(spg_sparse_matmul, csr, FLOATS(2)), FLOATS(10));
}
END_TEST

START_TEST(conversions_keep_the_meaning)
{
    for (int trial = 0; start_trial(trial, TRIALS); trial++) {
        const spg_geometry shape = draw_shape(0, 4);
        const spg_tensor *dense = draw_dense(draw_dtype(), shape);
        const spg_sparse_target first = draw_target(shape), second = draw_target(shape);
        const spg_sparse *sparse = SPARSE(spg_sparse_from_dense, dense, &first);
        const spg_sparse *converted = SPARSE(spg_sparse_convert, sparse, &second);
        ASSERT_MEANS(sparse, dense);
        ASSERT_MEANS(converted, dense);
        ck_assert(spg_sparse_layout(converted) == second.layout &&
                  spg_sparse_dense_dim(converted) == second.dense_dims &&
                  spg_sparse_indices(converted)->dtype == second.index_dtype);
        ASSERT_MEANS(SPARSE(spg_sparse_zeros, dense->dtype, shape.dims, shape.shape, &second),
                     DENSE(spg_zeros_like, dense, SPG_DTYPE_AUTO));

        const spg_sparse *any = draw_sparse(draw_dtype(), shape);
        const spg_dtype dtype = draw_dtype();
        ASSERT_MEANS(SPARSE(spg_sparse_convert, any, &first), dense_of(any));
        ASSERT_SAME(dense_of(SPARSE(spg_sparse_clone, any)), dense_of(any));
        ASSERT_SAME(dense_of(SPARSE(spg_sparse_to_dtype, any, dtype)),
                    DENSE(spg_to_dtype, dense_of(any), dtype));
    }
}
END_TEST

START_TEST(explicit_zeros_stay_stored)
{
    const spg_sparse *coo =
        SPARSE(spg_sparse_coo, matrix_of(2, INT64S(1, 1, 1, 1)), FLOATS(2, -2), NULL);
    for (spg_layout from = 0; from <= SPG_LAYOUT_BSC; from++)
        for (spg_layout to = 0; to <= SPG_LAYOUT_BSC; to++)
            ck_assert_int_eq(spg_sparse_nnz(in_layout(in_layout(coo, from, 1, 1), to, 1, 1)), 1);
}
END_TEST

START_TEST(arrays_are_shared_unless_a_copy_is_asked_for)
{
    const spg_tensor *offsets = INT64S(0, 1), *indices = INT64S(0);
    const spg_tensor *values = DENSE(spg_ones, SPG_FLOAT32, SHAPE(1, 2, 3));
    spg_sparse_options options = SPG_SPARSE_OPTIONS_INIT;
    const spg_sparse *bsr =
        SPARSE(spg_sparse_compressed, SPG_LAYOUT_BSR, offsets, indices, values, &options);
    const spg_sparse *bsc = SPARSE(spg_sparse_transpose, bsr, 0, 1);
    ck_assert_int_eq(spg_sparse_layout(bsc), SPG_LAYOUT_BSC);
    ck_assert_ptr_eq(spg_elements(bsc->values), spg_elements(values));
    ck_assert_ptr_eq(spg_elements(bsc->indices), spg_elements(indices));
    options.copy = true;
    bsr = SPARSE(spg_sparse_compressed, SPG_LAYOUT_BSR, offsets, indices, values, &options);
    ck_assert_ptr_ne(spg_elements(bsr->values), spg_elements(values));
    ck_assert_ptr_ne(spg_elements(bsr->offsets), spg_elements(offsets));
}
END_TEST

static spg_sparse *random_matrix(int64_t side, int64_t entries)
{
    const spg_sparse_options options = {sizeof options, .dims = 2,
                                        .shape = (int64_t[]){side, side}};
    return SPARSE(spg_sparse_coo, DENSE(spg_randint, SPG_INT64, SHAPE(2, entries), 0, side, 1),
                  DENSE(spg_rand, SPG_FLOAT32, SHAPE(entries), 2), &options);
}

START_TEST(memory_follows_the_entries)
{
    const spg_sparse *coo = random_matrix(10000, 100000);
    for (spg_layout layout = 0; layout <= SPG_LAYOUT_BSC; layout++)
        ck_assert_int_le(spg_sparse_nbytes(in_layout(coo, layout, 1, 1)), 2000000);
    const spg_sparse *vast = SPARSE(spg_sparse_coalesce, random_matrix(3000000000, 1000));
    ck_assert_int_eq(spg_sparse_nnz(validated(SPARSE(spg_sparse_transpose, vast, 0, 1))), 1000);
    spg_sparse_target narrow = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_COO);
    narrow.index_dtype = SPG_INT32;
    REFUSED(spg_sparse_convert(vast, &narrow, TO_SPARSE), "ask for int64");
    const spg_sparse_target batched = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);
    ASSERT_FAILS(spg_sparse_zeros(SPG_FLOAT32, SHAPE(INT64_C(1) << 50, 2, 2), &batched, TO_SPARSE),
                 SPG_ERROR_MEMORY, "memory");
}
END_TEST

START_TEST(large_conversions_agree_on_several_threads)
{
    const spg_sparse *coo = random_matrix(600, 200000);
    spg_set_num_threads(1);
    const spg_tensor *expected = dense_of(coo);
    spg_set_num_threads(3);
    const spg_sparse *source = in_layout(coo, (spg_layout)_i, 2, 3);
    for (spg_layout layout = 0; layout <= SPG_LAYOUT_BSC; layout++)
        ASSERT_MEANS(in_layout(source, layout, 2, 3), expected);
}
END_TEST

START_TEST(results_widen_when_they_must)
{
    const spg_sparse *narrow =
        SPARSE(spg_sparse_from_dense, matrix_of(2, FLOATS(1, 2, 3, 4)), NULL);
    ck_assert_int_eq(spg_sparse_indices(narrow)->dtype, SPG_INT32);
    spg_narrow_index_limit = 3;
    for (spg_layout layout = SPG_LAYOUT_CSR; layout <= SPG_LAYOUT_BSC; layout++) {
        ck_assert_int_eq(spg_sparse_offsets(in_layout(narrow, layout, 1, 1))->dtype, SPG_INT64);
        ASSERT_MEANS(in_layout(narrow, layout, 1, 1), dense_of(narrow));
    }
}
END_TEST

static spg_status build_csr(const spg_tensor *offsets, const spg_tensor *indices)
{
    const spg_sparse_options options = shaped(SHAPE(2, 3));
    return spg_sparse_compressed(SPG_LAYOUT_CSR, offsets, indices, FLOATS(1, 2, 3), &options,
                                 TO_SPARSE);
}

START_TEST(a_broken_invariant_is_named_with_its_position)
{
    const spg_tensor *offsets = INT64S(0, 1, 3), *indices = INT64S(2, 0, 1);
    ASSERT_FAILS(build_csr(INT64S(1, 1, 3), indices), SPG_ERROR_INPUT, "offsets[0] is 1");
    ASSERT_FAILS(build_csr(INT64S(0, 9, 3), indices), SPG_ERROR_INPUT, "offsets[2] is 3 after 9");
    ASSERT_FAILS(build_csr(INT64S(0, 1, 2), indices), SPG_ERROR_INPUT, "must be nnz, 3");
    ASSERT_FAILS(build_csr(offsets, INT64S(2, 0, 3)), SPG_ERROR_INPUT, "indices[2] is 3, out of");
    ASSERT_FAILS(build_csr(offsets, INT64S(2, 1, 1)), SPG_ERROR_INPUT, "sorted and distinct");
    ASSERT_FAILS(spg_sparse_compressed(SPG_LAYOUT_CSC, matrix_of(2, INT64S(0, 1, 0, 1)),
                                       matrix_of(2, INT64S(0, -1)), matrix_of(2, FLOATS(1, 2)),
                                       NULL, TO_SPARSE),
                 SPG_ERROR_INPUT, "batch 1: indices[0] is -1");

    spg_sparse_options options = shaped(SHAPE(2, 2));
    const spg_tensor *outside = matrix_of(2, INT64S(0, 1, 1, 2)), *values = FLOATS(1, 2);
    ASSERT_FAILS(spg_sparse_coo(outside, values, &options, TO_SPARSE), SPG_ERROR_INPUT,
                 "indices[1][1] is 2");
    options.coalesced = true;
    ASSERT_FAILS(spg_sparse_coo(matrix_of(2, INT64S(1, 0, 0, 1)), values, &options, TO_SPARSE),
                 SPG_ERROR_INPUT, "entry 1 does not come after");
    options.skip_checks = true;
    ck_assert_int_eq(spg_sparse_nnz(SPARSE(spg_sparse_coo, outside, values, &options)), 2);
}
END_TEST

START_TEST(ill_shaped_arguments_are_refused)
{
    const spg_tensor *offsets = INT64S(0, 1, 3), *indices = INT64S(2, 0, 1);
    REFUSED(build_csr(INT64S(0, 3), indices), "the offsets have shape [2]");
    REFUSED(build_csr(offsets, INT64S(0, 1)), "the values have shape [3]");
    REFUSED(build_csr(offsets, FLOATS(2, 0, 1)), "int32 or int64");
    REFUSED(build_csr(DENSE(spg_to_dtype, offsets, SPG_INT32), indices), "one dtype");
    REFUSED(spg_sparse_compressed(SPG_LAYOUT_BSR, offsets, indices, indices, NULL, TO_SPARSE),
            "height, width");
    REFUSED(spg_sparse_compressed(SPG_LAYOUT_COO, offsets, indices, indices, NULL, TO_SPARSE),
            "csr, csc");
    REFUSED(spg_sparse_coo(indices, indices, NULL, TO_SPARSE), "[sparse dims, nnz]");
    REFUSED(spg_sparse_coo(matrix_of(2, INT64S(INT64_MAX, 5)), FLOATS(1), NULL, TO_SPARSE),
            "more elements than");

    spg_sparse_target target = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_BSR);
    REFUSED(spg_sparse_from_dense(indices, &target, TO_SPARSE), "needs 2 sparse dims");
    REFUSED(spg_sparse_zeros(SPG_FLOAT32, SHAPE(4, 4), &target, TO_SPARSE), "needs a block size");
    target.block[0] = target.block[1] = 3;
    REFUSED(spg_sparse_zeros(SPG_FLOAT32, SHAPE(4, 4), &target, TO_SPARSE), "do not tile");
    target.layout = SPG_LAYOUT_CSR;
    REFUSED(spg_sparse_zeros(SPG_FLOAT32, SHAPE(3, 3), &target, TO_SPARSE), "has no blocks");
    REFUSED(spg_sparse_zeros(SPG_FLOAT32, SHAPE(-1), NULL, TO_SPARSE), "negative");
}
END_TEST

static const char *text_of(const spg_sparse *sparse)
{
    static char text[1000];
    size_t length;
    ASSERT_OK(spg_sparse_format(sparse, text, sizeof text, &length, &test_error));
    ck_assert_uint_eq(length, strlen(text));
    return text;
}

START_TEST(printing_follows_pytorch)
{
    const spg_sparse *coo = SPARSE(spg_sparse_from_dense, matrix_of(2, FLOATS(0, 1, 2, 0)), NULL);
    ck_assert_str_eq(text_of(coo), "tensor(indices=tensor([[0, 1],\n"
                                   "                       [1, 0]]),\n"
                                   "       values=tensor([1., 2.]),\n"
                                   "       size=(2, 2), nnz=2, layout=spargo.sparse_coo)");
    ck_assert_str_eq(
        text_of(SPARSE(spg_sparse_to_dtype, in_layout(coo, SPG_LAYOUT_CSC, 1, 1), SPG_INT32)),
        "tensor(ccol_indices=tensor([0, 1, 2]),\n"
        "       row_indices=tensor([1, 0]),\n"
        "       values=tensor([2, 1]), size=(2, 2), nnz=2, dtype=spargo.int32,\n"
        "       layout=spargo.sparse_csc)");
    ck_assert_str_eq(text_of(SPARSE(spg_sparse_zeros, SPG_DTYPE_AUTO, SHAPE(3), NULL)),
                     "tensor(indices=tensor([], size=(1, 0)),\n"
                     "       values=tensor([], size=(0,)),\n"
                     "       size=(3,), nnz=0, layout=spargo.sparse_coo)");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_examples);
    tcase_add_test(tests, each_layout_means_what_pytorch_says);
    tcase_add_test(tests, repeats_mean_their_sum);
    tcase_add_test(tests, a_repeated_value_is_no_pattern);
    tcase_add_test(tests, conversions_keep_the_meaning);
    tcase_add_test(tests, explicit_zeros_stay_stored);
    tcase_add_test(tests, arrays_are_shared_unless_a_copy_is_asked_for);
    tcase_add_test(tests, memory_follows_the_entries);
    tcase_add_loop_test(tests, large_conversions_agree_on_several_threads, 0, SPG_LAYOUT_BSC + 1);
    tcase_add_test(tests, results_widen_when_they_must);
    tcase_add_test(tests, a_broken_invariant_is_named_with_its_position);
    tcase_add_test(tests, ill_shaped_arguments_are_refused);
    tcase_add_test(tests, printing_follows_pytorch);
}
