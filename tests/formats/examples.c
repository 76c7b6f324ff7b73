#include "tests/formats/examples.h"

#include "core/random.h"
#include "dense/geometry.h"
#include "dense/promote.h"
#include "formats/tensor/invariants.h"

#include <complex.h>
#include <math.h>

enum {
    MOST_KEPT = 1 << 14
};

spg_tensor *fresh_tensor;
spg_sparse *fresh_sparse;

static spg_tensor *tensors[MOST_KEPT];
static spg_sparse *sparses[MOST_KEPT];
static int tensor_count, sparse_count, current_trial;
static uint64_t draws;

spg_tensor *kept_tensor(spg_status status, const char *file, int line)
{
    assert_succeeded(status, file, line);
    if (tensor_count == MOST_KEPT)
        fail_with_error("too many tensors are kept", file, line);
    return tensors[tensor_count++] = fresh_tensor;
}

spg_sparse *kept_sparse(spg_status status, const char *file, int line)
{
    assert_succeeded(status, file, line);
    if (sparse_count == MOST_KEPT)
        fail_with_error("too many sparse tensors are kept", file, line);
    return sparses[sparse_count++] = fresh_sparse;
}

void release_examples(void)
{
    while (tensor_count > 0)
        spg_tensor_release(tensors[--tensor_count]);
    while (sparse_count > 0)
        spg_sparse_release(sparses[--sparse_count]);
}

spg_tensor *vector_of(spg_dtype dtype, int count, const int64_t *numbers)
{
    return DENSE(spg_to_dtype,
                 DENSE(spg_tensor_copy_from, numbers, SPG_INT64, 1, (int64_t[]){count}), dtype);
}

bool start_trial(int trial, int trials)
{
    release_examples();
    current_trial = trial;
    draws = 0;
    return trial < trials;
}

int64_t draw(int64_t bound)
{
    return (int64_t)spg_random_below(spg_random_stream(current_trial, 0), draws++, bound);
}

spg_dtype draw_dtype(void)
{
    return (spg_dtype)(SPG_BOOL + draw(SPG_COMPLEX128));
}

spg_geometry draw_shape(int least_dims, int most_dims)
{
    static const int64_t SIZES[] = {1, 1, 2, 2, 3, 4, 4, 6};
    spg_geometry shape = {.dims = least_dims + (int)draw(most_dims - least_dims + 1)};
    for (int dim = 0; dim < shape.dims; dim++)
        shape.shape[dim] = draw(30) == 0 ? 0 : SIZES[draw(SPG_COUNT_OF(SIZES))];
    return shape;
}

spg_geometry draw_broadcastable(spg_geometry shape, int fixed)
{
    while (shape.dims > fixed && draw(4) == 0)
        spg_geometry_drop(&shape, 0);
    for (int dim = 0; dim < shape.dims - fixed; dim++)
        shape.shape[dim] = draw(4) == 0 ? 1 : shape.shape[dim];
    return shape;
}

spg_tensor *draw_dense(spg_dtype dtype, spg_geometry shape)
{
    shape.shape[shape.dims] = 1 + draw(2);
    spg_tensor *numbers = DENSE(spg_zeros, SPG_COMPLEX128, shape.dims + 1, shape.shape);
    double complex *elements = spg_elements(numbers);
    const int64_t count = spg_tensor_numel(numbers), rarity = 1 + draw(4);
    for (int64_t i = 0; i < count; i++) {
        if (draw(rarity) == 0) {
            elements[i] = (double)(draw(7) - 3);
            elements[i] += (double)(draw(3) - 1) * I;
        }
    }
    return DENSE(spg_select, DENSE(spg_to_dtype, numbers, dtype), -1, 0);
}

spg_sparse_target draw_target(spg_geometry shape)
{
    const spg_layout layout = shape.dims < 2 ? SPG_LAYOUT_COO : (spg_layout)draw(5);
    const int spare = shape.dims - (layout == SPG_LAYOUT_COO ? 0 : 2);
    spg_sparse_target target = SPG_SPARSE_TARGET_INIT(layout);
    target.dense_dims = draw(2) ? 0 : (int)draw(spare + 1);
    target.index_dtype = spg_index_dtype(draw(2));
    for (int i = 0; i < 2 && spg_is_blocked(layout); i++) {
        do
            target.block[i] = 1 + draw(4);
        while (shape.shape[spare - target.dense_dims + i] % target.block[i] != 0);
    }
    return target;
}

/* Entries drawn with replacement, so in no order and with repeats. */
static spg_sparse *scrambled(const spg_sparse *coo)
{
    const int64_t nnz = spg_sparse_nnz(coo);
    spg_tensor *order = DENSE(spg_empty_vector, SPG_INT64, nnz + nnz / 2);
    for (int64_t i = 0; i < nnz + nnz / 2; i++)
        ((int64_t *)spg_elements(order))[i] = draw(nnz);
    spg_sparse_options options = SPG_SPARSE_OPTIONS_INIT;
    options.dims = spg_sparse_dim(coo);
    options.shape = spg_sparse_shape(coo);
    return SPARSE(spg_sparse_coo, DENSE(spg_index_select, coo->indices, 1, order),
                  DENSE(spg_index_select, coo->values, 0, order), &options);
}

spg_sparse *draw_sparse(spg_dtype dtype, spg_geometry shape)
{
    spg_sparse_target target = draw_target(shape);
    const spg_tensor *dense = draw_dense(dtype, shape);
    const int row_dim = shape.dims - target.dense_dims - 2;
    if (spg_is_blocked(target.layout) && draw(2)) {
        const int64_t height = target.block[0];
        target.block[0] = target.block[1];
        target.block[1] = height;
        dense = DENSE(spg_transpose, dense, row_dim, row_dim + 1);
        return SPARSE(spg_sparse_transpose, SPARSE(spg_sparse_from_dense, dense, &target), row_dim,
                      row_dim + 1);
    }
    spg_sparse *sparse = SPARSE(spg_sparse_from_dense, dense, &target);
    return target.layout == SPG_LAYOUT_COO && draw(3) > 0 ? scrambled(sparse) : sparse;
}

spg_tensor *dense_of(const spg_sparse *sparse)
{
    return DENSE(spg_sparse_to_dense, sparse);
}

spg_sparse *in_layout(const spg_sparse *sparse, spg_layout layout, int64_t height, int64_t width)
{
    spg_sparse_target target = SPG_SPARSE_TARGET_INIT(layout);
    if (spg_is_blocked(layout)) {
        target.block[0] = height;
        target.block[1] = width;
    }
    return SPARSE(spg_sparse_convert, sparse, &target);
}

spg_tensor *stored_in(const spg_sparse *sparse)
{
    return dense_of(
        SPARSE(spg_sparse_with_values, sparse, DENSE(spg_ones_like, sparse->values, SPG_BOOL)));
}

void assert_same(const spg_tensor *found, const spg_tensor *expected, const char *file, int line)
{
    if (found->dtype != expected->dtype || !spg_same_shape(&found->geometry, &expected->geometry))
        ck_abort_msg("%s:%d: trial %d: %s %s should be %s %s", file, line, current_trial,
                     spg_dtype_name(found->dtype), spg_shape_text_of(found).text,
                     spg_dtype_name(expected->dtype), spg_shape_text_of(expected).text);
    const size_t precision = spg_dtype_size(spg_real_dtype(found->dtype));
    const double tolerance = spg_dtype_is_exact(found->dtype) ? 0
                             : precision == 2                 ? 1e-2
                             : precision == 4                 ? 1e-5
                                                              : 1e-12;
    const double complex *a =
        spg_elements(DENSE(spg_ravel, DENSE(spg_to_dtype, found, SPG_COMPLEX128)));
    const double complex *b =
        spg_elements(DENSE(spg_ravel, DENSE(spg_to_dtype, expected, SPG_COMPLEX128)));
    const int64_t count = spg_tensor_numel(found);
    for (int64_t i = 0; i < count; i++) {
        const bool both_nan = isnan(creal(a[i])) && isnan(creal(b[i]));
        if (a[i] != b[i] && !both_nan && !(cabs(a[i] - b[i]) / (1 + cabs(b[i])) <= tolerance))
            ck_abort_msg("%s:%d: trial %d: element %" PRId64 " is %g%+gi, not %g%+gi", file, line,
                         current_trial, i, creal(a[i]), cimag(a[i]), creal(b[i]), cimag(b[i]));
    }
}

const spg_sparse *validated(const spg_sparse *sparse)
{
    if (!spg_sparse_is_coalesced(sparse))
        ck_abort_msg("trial %d: the result is not coalesced", current_trial);
    ASSERT_OK(spg_check_invariants(sparse, &test_error));
    return sparse;
}
