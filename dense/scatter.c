/* The scatters, and index_add, which is a scatter by an index that repeats. Everything is checked
 * and allocated before the target is touched. */
#include "core/error.h"
#include "dense/access.h"
#include "dense/cast.h"
#include "dense/copy.h"
#include "dense/geometry.h"
#include "dense/index.h"
#include "dense/promote.h"
#include "dense/scatter_loop.h"

#include <math.h>

typedef struct request {
    const char *name;
    int dim;
    const spg_tensor *index, *source;
    bool assigns; /* else it reduces */
    spg_reduce reduce;
    bool include_self;
} request;

static spg_status check_source(const spg_tensor *target, const request *asked, spg_error *error)
{
    const spg_tensor *source = asked->source;
    if (source->is_number)
        return spg_require_fit(spg_load_element(source->dtype, spg_elements(source)), target->dtype,
                               error);
    SPG_TRY(spg_require_same_dtype(asked->name, target, source, error));
    const spg_geometry used = spg_at_least_vector(asked->index),
                       given = spg_at_least_vector(source);
    bool covers = used.dims == given.dims;
    for (int dim = 0; covers && dim < used.dims; dim++)
        covers = used.shape[dim] <= given.shape[dim];
    if (!covers && spg_tensor_numel(asked->index) > 0)
        return SPG_FAIL(
            error, SPG_ERROR_ARGUMENT,
            "an index of shape %s needs a source of as many dims, and none smaller, not %s",
            spg_shape_text_of(asked->index).text, spg_shape_text_of(source).text);
    return SPG_OK;
}

static spg_status check_reduction(spg_dtype dtype, spg_reduce reduce, spg_error *error)
{
    switch (reduce) {
    case SPG_REDUCE_SUM:
    case SPG_REDUCE_PROD:
        return SPG_OK;
    case SPG_REDUCE_MEAN:
        return spg_require_domain("mean", dtype, SPG_NUMBERS, error);
    case SPG_REDUCE_AMAX:
        return spg_require_domain("amax", dtype, SPG_ORDERED, error);
    case SPG_REDUCE_AMIN:
        return spg_require_domain("amin", dtype, SPG_ORDERED, error);
    }
    return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not a reduction", (int)reduce);
}

static spg_scalar identity_of(spg_reduce reduce, spg_dtype working)
{
    if (reduce == SPG_REDUCE_AMAX)
        return working == SPG_INT64 ? spg_integer(INT64_MIN) : spg_real(-INFINITY);
    if (reduce == SPG_REDUCE_AMIN)
        return working == SPG_INT64 ? spg_integer(INT64_MAX) : spg_real(INFINITY);
    return spg_integer(reduce == SPG_REDUCE_PROD);
}

static spg_operand source_operand(const spg_tensor *source)
{
    return source->geometry.dims == 0 ? spg_constant_operand(source->dtype, spg_elements(source))
                                      : spg_operand_of(source);
}

static spg_status divide_by_counts(spg_tensor *sums, spg_tensor *counts, const request *asked,
                                   spg_error *error)
{
    const int64_t one = 1;
    spg_scatter_combine(counts, asked->dim, asked->index, spg_constant_operand(SPG_INT64, &one),
                        SPG_REDUCE_SUM);
    const spg_map averaging = spg_averaging(sums, counts);
    return spg_map_into(sums, &averaging, error);
}

static spg_status reduce_into(spg_tensor *target, const request *asked, spg_error *error)
{
    const spg_dtype working = spg_working_dtype(target->dtype);
    const bool averages = asked->reduce == SPG_REDUCE_MEAN;
    spg_status status;
    spg_tensor *totals = NULL, *source = NULL, *counts = NULL;
    SPG_TRY_OR_CLEANUP(spg_to_dtype(target, working, &totals, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(asked->source, working, &source, error));
    if (averages)
        SPG_TRY_OR_CLEANUP(
            spg_full_like(target, SPG_INT64, spg_integer(asked->include_self), &counts, error));

    if (!asked->include_self) {
        spg_element identity;
        spg_store_element(working, &identity, identity_of(asked->reduce, working));
        spg_scatter_assign(totals, asked->dim, asked->index,
                           spg_constant_operand(working, &identity));
    }
    spg_scatter_combine(totals, asked->dim, asked->index, source_operand(source),
                        averages ? SPG_REDUCE_SUM : asked->reduce);
    if (averages)
        SPG_TRY_OR_CLEANUP(divide_by_counts(totals, counts, asked, error));
    if (totals != target)
        spg_copy_elements(&target->geometry, spg_operand_of(target), spg_operand_of(totals));
cleanup:
    spg_tensor_release(totals);
    spg_tensor_release(source);
    spg_tensor_release(counts);
    return status;
}

static spg_status scatter_into(spg_tensor *target, request asked, spg_error *error)
{
    SPG_TRY(spg_require_writable(target, error));
    SPG_TRY(spg_wrap_dim(&asked.dim, target->geometry.dims, error));
    SPG_TRY(check_reduction(target->dtype, asked.reduce, error));
    SPG_TRY(spg_check_index(target, asked.dim, asked.index, error));
    SPG_TRY(check_source(target, &asked, error));
    if (spg_tensor_numel(asked.index) == 0)
        return SPG_OK;

    spg_status status;
    spg_tensor *index = NULL, *snapshot = NULL, *source = NULL;
    SPG_TRY_OR_CLEANUP(spg_snapshot(asked.index, target, &index, error));
    SPG_TRY_OR_CLEANUP(spg_snapshot(asked.source, target, &snapshot, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(snapshot, target->dtype, &source, error));
    asked.index = index;
    asked.source = source;
    if (asked.assigns)
        spg_scatter_assign(target, asked.dim, index, source_operand(source));
    else
        status = reduce_into(target, &asked, error);
cleanup:
    spg_tensor_release(index);
    spg_tensor_release(snapshot);
    spg_tensor_release(source);
    return status;
}

spg_status spg_scatter_into(spg_tensor *target, int dim, const spg_tensor *index,
                            const spg_tensor *source, spg_error *error)
{
    return scatter_into(target, (request){"scatter", dim, index, source, .assigns = true}, error);
}

spg_status spg_scatter_add_into(spg_tensor *target, int dim, const spg_tensor *index,
                                const spg_tensor *source, spg_error *error)
{
    return scatter_into(target,
                        (request){"scatter_add", dim, index, source, .reduce = SPG_REDUCE_SUM,
                                  .include_self = true},
                        error);
}

spg_status spg_scatter_reduce_into(spg_tensor *target, int dim, const spg_tensor *index,
                                   const spg_tensor *source, spg_reduce reduce, bool include_self,
                                   spg_error *error)
{
    return scatter_into(target,
                        (request){"scatter_reduce", dim, index, source, .reduce = reduce,
                                  .include_self = include_self},
                        error);
}

spg_status spg_index_add_into(spg_tensor *target, int dim, const spg_tensor *index,
                              const spg_tensor *source, spg_error *error)
{
    spg_status status;
    spg_tensor *spread;
    SPG_TRY(spg_wrap_dim(&dim, target->geometry.dims, error));
    SPG_TRY(spg_spread_index(target, dim, index, &spread, error));
    if (spg_same_shape(&spread->geometry, &source->geometry))
        status = scatter_into(target,
                              (request){"index_add", dim, spread, source, .reduce = SPG_REDUCE_SUM,
                                        .include_self = true},
                              error);
    else
        status =
            SPG_FAIL(error, SPG_ERROR_ARGUMENT, "index_add needs a source of shape %s here, not %s",
                     spg_shape_text_of(spread).text, spg_shape_text_of(source).text);
    spg_tensor_release(spread);
    return status;
}

spg_status spg_scatter(const spg_tensor *tensor, int dim, const spg_tensor *index,
                       const spg_tensor *source, spg_tensor **result, spg_error *error)
{
    spg_tensor *copy;
    SPG_TRY(spg_clone(tensor, &copy, error));
    return spg_deliver(spg_scatter_into(copy, dim, index, source, error), copy, result);
}

spg_status spg_scatter_add(const spg_tensor *tensor, int dim, const spg_tensor *index,
                           const spg_tensor *source, spg_tensor **result, spg_error *error)
{
    spg_tensor *copy;
    SPG_TRY(spg_clone(tensor, &copy, error));
    return spg_deliver(spg_scatter_add_into(copy, dim, index, source, error), copy, result);
}

spg_status spg_scatter_reduce(const spg_tensor *tensor, int dim, const spg_tensor *index,
                              const spg_tensor *source, spg_reduce reduce, bool include_self,
                              spg_tensor **result, spg_error *error)
{
    spg_tensor *copy;
    SPG_TRY(spg_clone(tensor, &copy, error));
    return spg_deliver(
        spg_scatter_reduce_into(copy, dim, index, source, reduce, include_self, error), copy,
        result);
}

spg_status spg_index_add(const spg_tensor *tensor, int dim, const spg_tensor *index,
                         const spg_tensor *source, spg_tensor **result, spg_error *error)
{
    spg_tensor *copy;
    SPG_TRY(spg_clone(tensor, &copy, error));
    return spg_deliver(spg_index_add_into(copy, dim, index, source, error), copy, result);
}
