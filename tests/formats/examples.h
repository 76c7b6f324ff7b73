/* Seeded sparse tensors of every form, and comparisons with the dense tensors they stand for. */
#ifndef SPG_TESTS_FORMATS_EXAMPLES_H
#define SPG_TESTS_FORMATS_EXAMPLES_H

#include "core/context.h"
#include "formats/tensor/sparse.h"
#include "tests/support/support.h"

/* DENSE(spg_add, a, b) and SPARSE(spg_sparse_add, a, b) make a call that must succeed, and give its
 * result, which lives until `release_examples`. */
#define DENSE(function, ...) \
    kept_tensor(function(__VA_ARGS__, &fresh_tensor, &test_error), __FILE__, __LINE__)
#define SPARSE(function, ...) \
    kept_sparse(function(__VA_ARGS__, &fresh_sparse, &test_error), __FILE__, __LINE__)

/* For a call that is to fail: REFUSED(spg_add(a, b, TO_DENSE), ...). */
#define TO_DENSE &fresh_tensor, &test_error
#define TO_SPARSE &fresh_sparse, &test_error
#define REFUSED(call, words) ASSERT_FAILS(call, SPG_ERROR_ARGUMENT, words)

/* INT64S(0, 2) is a vector; SHAPE(2, 3) is the two arguments `dims, shape`. */
#define SHAPE(...)                                             \
    (int)SPG_COUNT_OF(((int64_t[]){__VA_ARGS__})), (int64_t[]) \
    {                                                          \
        __VA_ARGS__                                            \
    }
#define INT64S(...) vector_of(SPG_INT64, SHAPE(__VA_ARGS__))
#define FLOATS(...) vector_of(SPG_FLOAT32, SHAPE(__VA_ARGS__))

extern spg_tensor *fresh_tensor;
extern spg_sparse *fresh_sparse;
spg_tensor *kept_tensor(spg_status status, const char *file, int line);
spg_sparse *kept_sparse(spg_status status, const char *file, int line);
void release_examples(void);

spg_tensor *vector_of(spg_dtype dtype, int count, const int64_t *numbers);

/* Releases the last trial's tensors and restarts the draws; false once `trial` reaches `trials`. */
bool start_trial(int trial, int trials);
int64_t draw(int64_t bound);
spg_dtype draw_dtype(void);

/* Sizes are small, often 1, and now and then 0. */
spg_geometry draw_shape(int least_dims, int most_dims);

/* The same but for some leading dims dropped and sizes made 1, among all but the last `fixed`. */
spg_geometry draw_broadcastable(spg_geometry shape, int fixed);

/* Small whole numbers, many of them zero; sometimes with gaps between them in memory. */
spg_tensor *draw_dense(spg_dtype dtype, spg_geometry shape);
spg_sparse_target draw_target(spg_geometry shape);

/* In any layout that the shape allows. COO may be uncoalesced, and blocks may be transposed. */
spg_sparse *draw_sparse(spg_dtype dtype, spg_geometry shape);

spg_tensor *dense_of(const spg_sparse *sparse);
spg_sparse *in_layout(const spg_sparse *sparse, spg_layout layout, int64_t height, int64_t width);

/* True at each stored element. */
spg_tensor *stored_in(const spg_sparse *sparse);

/* The same dtype and shape, and elements that differ only by rounding. */
#define ASSERT_SAME(found, expected) assert_same(found, expected, __FILE__, __LINE__)
void assert_same(const spg_tensor *found, const spg_tensor *expected, const char *file, int line);

/* The tensor is coalesced, keeps its invariants, and stands for `expected`. */
#define ASSERT_MEANS(sparse, expected) ASSERT_SAME(dense_of(validated(sparse)), expected)
const spg_sparse *validated(const spg_sparse *sparse);

#endif
