/* The GraphBLAS back end. */
#include "formats/backend/backend.h"
#include "tests/formats/examples.h"
#include "tests/formats/starving.h"

#include <dlfcn.h>

START_TEST(graphblas_passes_the_table)
{
    ASSERT_OK(spg_backend_check(SPG_BACKEND_GRAPHBLAS, &test_error));
    ck_assert_int_eq(spg_last_backend(), SPG_BACKEND_GRAPHBLAS);
}
END_TEST

/* Large enough for GraphBLAS to use its threads and its other kernels, and with empty rows. */
static spg_sparse *large_matrix(bool pattern)
{
    const int64_t side = 20000, entries = 70000;
    const spg_sparse_options options = {sizeof options, .dims = 2,
                                        .shape = (int64_t[]){side, side}};
    const spg_sparse *coo =
        SPARSE(spg_sparse_coo, DENSE(spg_randint, SPG_INT64, SHAPE(2, entries), 0, side, 1),
               DENSE(spg_randn, SPG_FLOAT64, SHAPE(entries), 2), &options);
    spg_sparse *csr = in_layout(coo, SPG_LAYOUT_CSR, 1, 1);
    return pattern ? SPARSE(spg_sparse_with_values, csr,
                            DENSE(spg_pattern_values, SPG_FLOAT64, spg_sparse_nnz(csr)))
                   : csr;
}

enum {
    RESULT_COUNT = 7
};

static void compute_on(spg_backend backend, const spg_sparse *a, const spg_tensor *x,
                       const spg_tensor **results)
{
    ASSERT_OK(spg_set_backend(backend, &test_error));
    const spg_sparse *square = SPARSE(spg_sparse_matmul_sparse, a, a, SPG_SEMIRING_PLUS_TIMES);
    const spg_tensor *ones = DENSE(spg_ones_like, x, SPG_DTYPE_AUTO);
    const spg_scalar one = spg_integer(1);
    results[0] = validated(square)->indices;
    results[1] = square->values;
    results[2] = DENSE(spg_sparse_matmul, a, x);
    results[3] = DENSE(spg_sparse_matmul, a, DENSE(spg_select, x, 1, 0));
    results[4] = DENSE(spg_sparse_matmul_reduce, a, x, SPG_REDUCE_AMAX);
    results[5] = DENSE(spg_sparse_matmul_reduce, a, x, SPG_REDUCE_AMIN);
    results[6] = SPARSE(spg_sparse_sampled_addmm, a, spg_sparse_is_pattern(a) ? ones : x,
                        DENSE(spg_transpose, ones, 0, 1), one, one)
                     ->values;
    ck_assert_int_eq(spg_last_backend(), backend);
}

START_TEST(it_agrees_with_native_on_large_operands_with_nans)
{
    const spg_sparse *a = large_matrix(_i);
    const spg_tensor *x = DENSE(spg_randn, SPG_FLOAT64, SHAPE(a->form.shape[1], 8), 3);
    const spg_tensor *native[RESULT_COUNT], *graphblas[RESULT_COUNT];
    ((double *)spg_elements(x))[8 * ((int64_t *)spg_elements(a->indices))[0]] = NAN;
    spg_set_num_threads(2);
    compute_on(SPG_BACKEND_GRAPHBLAS, a, x, graphblas);
    compute_on(SPG_BACKEND_NATIVE, a, x, native);
    for (int i = 0; i < RESULT_COUNT; i++)
        ASSERT_SAME(graphblas[i], native[i]);
}
END_TEST

START_TEST(auto_takes_it_for_hypersparse_products_only)
{
    ASSERT_OK(spg_backend_probe(SPG_BACKEND_GRAPHBLAS, &test_error));
    const spg_sparse *large = large_matrix(false);
    const spg_sparse *wide = SPARSE(spg_sparse_zeros, spg_sparse_dtype(large),
                                    SHAPE(large->form.shape[1], INT64_C(1) << 40), NULL);
    SPARSE(spg_sparse_matmul_sparse, large, wide, SPG_SEMIRING_PLUS_TIMES);
    ck_assert_int_eq(spg_last_backend(), SPG_BACKEND_GRAPHBLAS);
    SPARSE(spg_sparse_matmul_sparse, large, large, SPG_SEMIRING_PLUS_TIMES);
    ck_assert_int_eq(spg_last_backend(), SPG_BACKEND_NATIVE);
}
END_TEST

START_TEST(one_operator_serves_operands_of_changing_width)
{
    ASSERT_OK(spg_set_backend(SPG_BACKEND_GRAPHBLAS, &test_error));
    const spg_sparse *a = large_matrix(false);
    const spg_tensor *x = DENSE(spg_randn, SPG_FLOAT64, SHAPE(a->form.shape[1], 6), 3);
    spg_tensor *y = DENSE(spg_empty_like, x, SPG_DTYPE_AUTO);
    spg_operator prepared;
    ASSERT_OK(spg_operator_prepare(a, SPG_FLOAT64, &prepared, &test_error));
    for (int64_t first = 0, width = 3; width > 0; first += width--) {
        const spg_step step = {.scale = 1,
                               .x = DENSE(spg_slice, x, 1, first, first + width, 1),
                               .y = DENSE(spg_slice, y, 1, first, first + width, 1)};
        ASSERT_OK(spg_operator_step(&prepared, &step, &test_error));
    }
    spg_operator_release(&prepared);
    ASSERT_SAME(y, DENSE(spg_sparse_matmul, a, x));
}
END_TEST

START_TEST(every_allocation_of_ours_may_fail)
{
    ASSERT_OK(spg_set_backend(SPG_BACKEND_GRAPHBLAS, &test_error));
    assert_operations_survive_allocation_failures(8);
}
END_TEST

#ifdef SPG_GRAPHBLAS_SONAME
/* An allocator whose blocks `free` would reject, and which would reject those of `malloc`. */
enum {
    SHIFT = 64
};

static void *shifted_malloc(size_t bytes)
{
    char *block = malloc(bytes + SHIFT);
    return block ? block + SHIFT : NULL;
}

static void shifted_free(void *block)
{
    free(block ? (char *)block - SHIFT : NULL);
}

START_TEST(the_program_may_have_started_it_with_another_allocator)
{
    int (*init)(int mode, void *(*)(size_t), void *, void *, void (*)(void *));
    void *library = dlopen(SPG_GRAPHBLAS_SONAME, RTLD_LAZY);
    ck_assert_ptr_nonnull(library);
    *(void **)&init = dlsym(library, "GxB_init");
    ck_assert_int_eq(init(1 /* blocking */, shifted_malloc, NULL, NULL, shifted_free), 0);
    ASSERT_OK(spg_backend_check(SPG_BACKEND_GRAPHBLAS, &test_error));
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_examples);
    tcase_add_test(tests, graphblas_passes_the_table);
    tcase_add_loop_test(tests, it_agrees_with_native_on_large_operands_with_nans, 0, 2);
    tcase_add_test(tests, auto_takes_it_for_hypersparse_products_only);
    tcase_add_test(tests, one_operator_serves_operands_of_changing_width);
    tcase_add_test(tests, every_allocation_of_ours_may_fail);
#ifdef SPG_GRAPHBLAS_SONAME
    tcase_add_test(tests, the_program_may_have_started_it_with_another_allocator);
#endif
}
