/* Reductions over dims, and the softmax along one. */
#include "formats/ops/reduce.h"
#include "core/context.h"
#include "core/error.h"
#include "dense/geometry.h"
#include "dense/promote.h"
#include "formats/convert/flat.h"
#include "formats/convert/keys.h"

#include <math.h>

spg_status spg_require_reducible(spg_reduce reduce, spg_dtype dtype, spg_error *error)
{
    switch (reduce) {
    case SPG_REDUCE_SUM:
        return SPG_OK;
    case SPG_REDUCE_MEAN:
        return spg_require_domain("mean", dtype, SPG_INEXACT, error);
    case SPG_REDUCE_AMAX:
        return spg_require_domain("amax", dtype, SPG_ORDERED, error);
    case SPG_REDUCE_AMIN:
        return spg_require_domain("amin", dtype, SPG_ORDERED, error);
    default:
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "sparse tensors are reduced by sum, mean, amax or amin");
    }
}

typedef struct reduction {
    spg_reduce reduce;
    bool reduced[SPG_MAX_DIMS];
    int64_t shape[SPG_MAX_DIMS]; /* with 1 for each reduced dim */
    int last;                    /* of the reduced dims */
    int64_t terms;               /* elements that meet in each of the result's */
} reduction;

static spg_status plan_reduction(const spg_sparse *sparse, int count, const int *dims,
                                 reduction *plan, spg_error *error)
{
    const int all = spg_sparse_dim(sparse);
    SPG_TRY(spg_require_reducible(plan->reduce, spg_sparse_dtype(sparse), error));
    if (count < 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the count of dims, %d, is negative", count);
    for (int i = 0; i < count; i++) {
        int dim = dims[i];
        SPG_TRY(spg_wrap_dim(&dim, all, error));
        if (plan->reduced[dim])
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "dim %d is named twice", dim);
        plan->reduced[dim] = true;
    }
    plan->last = -1;
    plan->terms = 1;
    for (int dim = 0; dim < all; dim++) {
        plan->reduced[dim] |= count == 0;
        plan->shape[dim] = plan->reduced[dim] ? 1 : sparse->form.shape[dim];
        plan->terms *= plan->reduced[dim] ? sparse->form.shape[dim] : 1;
        plan->last = plan->reduced[dim] ? dim : plan->last;
    }
    if (plan->terms == 0 && plan->reduce != SPG_REDUCE_SUM)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "only a sum can reduce a dim of size 0");
    return SPG_OK;
}

static spg_status divide_values(spg_flat *flat, int64_t divisor, spg_error *error)
{
    spg_tensor *number, *quotients;
    SPG_TRY(spg_number(spg_integer(divisor), &number, error));
    const spg_status status = spg_div(flat->values, number, &quotients, error);
    if (status == SPG_OK)
        spg_replace(&flat->values, quotients);
    spg_tensor_release(number);
    return status;
}

static spg_status reduce_flat(spg_flat *flat, const reduction *plan, spg_error *error)
{
    const spg_dtype dtype = flat->values->dtype;
    const bool sums = plan->reduce == SPG_REDUCE_SUM || plan->reduce == SPG_REDUCE_MEAN;
    SPG_TRY(spg_flat_cast(flat, spg_working_dtype(dtype), error));
    SPG_TRY(spg_flat_key_through(flat, plan->last, error));
    SPG_TRY(spg_flat_collapse(flat, plan->shape, error));
    SPG_TRY(sums ? spg_flat_sort(flat, error)
                 : spg_flat_fold(flat, plan->reduce, plan->terms, error));
    if (plan->reduce == SPG_REDUCE_MEAN)
        SPG_TRY(divide_values(flat, plan->terms, error));
    return spg_flat_cast(flat, sums && spg_dtype_is_exact(dtype) ? SPG_INT64 : dtype, error);
}

/* Keyed dims of size 1 play no part in the keys. Returns how many of the others were dense. */
static int drop_reduced_dims(spg_flat *flat, const reduction *plan, int dense_dims)
{
    const int dims = flat->dims, first_dense = dims - dense_dims;
    int kept = 0;
    for (int dim = 0; dim < dims; dim++) {
        if (plan->reduced[dim])
            dense_dims -= dim >= first_dense;
        else
            flat->shape[kept++] = flat->shape[dim];
    }
    flat->key_dims -= dims - kept;
    flat->dims = kept;
    return dense_dims;
}

spg_status spg_sparse_reduce(const spg_sparse *sparse, spg_reduce reduce, int count,
                             const int *dims, bool keepdim, spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_flat flat = {0};
    reduction plan = {.reduce = reduce};
    int dense_dims = sparse->form.dense_dims;
    SPG_TRY(spg_require_on_host(sparse, error));
    SPG_TRY(plan_reduction(sparse, count, dims, &plan, error));
    SPG_TRY_OR_CLEANUP(spg_flat_of(sparse, &flat, error));
    if (!sparse->form.coalesced)
        SPG_TRY_OR_CLEANUP(spg_flat_sort(&flat, error));
    SPG_TRY_OR_CLEANUP(reduce_flat(&flat, &plan, error));
    if (!keepdim)
        dense_dims = drop_reduced_dims(&flat, &plan, dense_dims);
    status = spg_flat_pack_like(&flat, sparse, dense_dims, result, error);
cleanup:
    spg_flat_release(&flat);
    return status;
}

/* Subtracting the largest element leaves the quotients as they are, and no exponent above zero. */
static void softmax_lane(const double *from, double *to, int64_t length, int64_t stride)
{
    double largest = -INFINITY, total = 0;
    for (int64_t i = 0; i < length; i++)
        largest = from[i * stride] > largest ? from[i * stride] : largest;
    for (int64_t i = 0; i < length; i++)
        total += to[i * stride] = exp(from[i * stride] - largest);
    for (int64_t i = 0; i < length; i++)
        to[i * stride] /= total;
}

/* Along the last keyed dim of a sorted float64 flat, whose lanes are runs of neighbouring keys. */
static spg_status softmax_runs(spg_flat *flat, spg_error *error)
{
    spg_status status;
    spg_tensor *starts = NULL, *weights;
    const int64_t size = flat->key_dims > 0 ? flat->shape[flat->key_dims - 1] : 1;
    SPG_TRY_OR_CLEANUP(spg_key_runs(flat->keys, size, &starts, error));
    SPG_TRY_OR_CLEANUP(spg_empty_like(flat->values, SPG_FLOAT64, &weights, error));
    const int64_t runs = spg_size_of(starts, 0) - 1, *start = spg_elements(starts);
    const int64_t width = spg_size_of(weights, 1);
    const double *from = spg_elements(flat->values);
    double *to = spg_elements(weights);
#pragma omp parallel for schedule(guided) num_threads(spg_threads_for(8 * start[runs] * width))
    for (int64_t run = 0; run < runs; run++)
        for (int64_t first = start[run] * width; first < (start[run] + 1) * width; first++)
            softmax_lane(from + first, to + first, start[run + 1] - start[run], width);
    spg_replace(&flat->values, weights);
cleanup:
    spg_tensor_release(starts);
    return status;
}

spg_status spg_sparse_softmax(const spg_sparse *sparse, int dim, spg_sparse **result,
                              spg_error *error)
{
    spg_status status;
    spg_flat flat = {0};
    const spg_dtype dtype = spg_sparse_dtype(sparse);
    SPG_TRY(spg_require_domain("softmax", dtype, SPG_FLOATS, error));
    SPG_TRY(spg_wrap_dim(&dim, spg_sparse_dim(sparse), error));
    SPG_TRY_OR_CLEANUP(spg_flat_of(sparse, &flat, error));
    SPG_TRY_OR_CLEANUP(spg_flat_key_through(&flat, flat.dims > 0 ? dim : -1, error));
    const int last = flat.dims > 0 ? flat.key_dims - 1 : dim;
    SPG_TRY_OR_CLEANUP(spg_flat_transpose(&flat, dim, last, error));
    SPG_TRY_OR_CLEANUP(spg_flat_sort(&flat, error));
    SPG_TRY_OR_CLEANUP(spg_flat_cast(&flat, SPG_FLOAT64, error));
    SPG_TRY_OR_CLEANUP(softmax_runs(&flat, error));
    SPG_TRY_OR_CLEANUP(spg_flat_cast(&flat, dtype, error));
    SPG_TRY_OR_CLEANUP(spg_flat_transpose(&flat, dim, last, error));
    status = spg_flat_pack_like(&flat, sparse, sparse->form.dense_dims, result, error);
cleanup:
    spg_flat_release(&flat);
    return status;
}
