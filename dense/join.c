/* cat and stack. */
#include "core/error.h"
#include "dense/access.h"
#include "dense/copy.h"
#include "dense/geometry.h"
#include "dense/promote.h"

typedef struct join {
    const spg_tensor *const *tensors;
    int64_t count;
    int dim;
    bool on_new_dim;
} join;

static bool is_ignored(const join *job, int64_t i)
{
    const spg_geometry *geometry = &job->tensors[i]->geometry;
    return !job->on_new_dim && geometry->dims == 1 && geometry->shape[0] == 0;
}

static spg_geometry piece_of(const join *job, int64_t i)
{
    spg_geometry piece = job->tensors[i]->geometry;
    if (job->on_new_dim)
        spg_geometry_insert(&piece, job->dim, 1, 0);
    return piece;
}

static spg_status check_pieces(const join *job, spg_dtype *dtype, spg_error *error)
{
    if (job->count < 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "there are no tensors to join; give at least one");
    *dtype = SPG_DTYPE_AUTO;
    for (int64_t i = 0; i < job->count; i++) {
        const int dims = job->tensors[i]->geometry.dims + job->on_new_dim;
        if (dims == 0)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                            "tensor %" PRId64 " has no dim to join along; use stack", i);
        if (dims > SPG_MAX_DIMS)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "a tensor has at most %d dims; use cat",
                            SPG_MAX_DIMS);
        SPG_TRY(spg_require_readable(job->tensors[i], error));
        *dtype = spg_promote(*dtype, job->tensors[i]->dtype);
    }
    return SPG_OK;
}

/* Also counts the job's dim from the first. */
static spg_status find_joined_shape(join *job, spg_geometry *joined, spg_error *error)
{
    int64_t first = 0;
    while (first < job->count && is_ignored(job, first))
        first++;
    if (first == job->count) {
        *joined = job->tensors[0]->geometry;
        return SPG_OK;
    }
    const int dims = job->tensors[first]->geometry.dims;
    SPG_TRY(spg_wrap_dim(&job->dim, dims + job->on_new_dim, error));
    *joined = piece_of(job, first);
    for (int64_t i = first + 1; i < job->count; i++) {
        if (is_ignored(job, i))
            continue;
        spg_geometry piece = piece_of(job, i);
        if (__builtin_add_overflow(joined->shape[job->dim], piece.shape[job->dim],
                                   &joined->shape[job->dim]))
            return SPG_FAIL(error, SPG_ERROR_MEMORY, "the shape is too large for any memory");
        piece.shape[job->dim] = joined->shape[job->dim];
        if (!spg_same_shape(&piece, joined))
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                            "tensor %" PRId64 " is %s but tensor %" PRId64
                            " is %s; their shapes must agree%s",
                            first, spg_shape_text_of(job->tensors[first]).text, i,
                            spg_shape_text_of(job->tensors[i]).text,
                            job->on_new_dim ? "" : " outside the joined dim");
    }
    return SPG_OK;
}

static spg_status run_join(join job, spg_tensor **result, spg_error *error)
{
    spg_dtype dtype;
    spg_geometry joined;
    SPG_TRY(check_pieces(&job, &dtype, error));
    SPG_TRY(find_joined_shape(&job, &joined, error));
    spg_tensor *whole;
    SPG_TRY(spg_empty(dtype, joined.dims, joined.shape, &whole, error));
    spg_geometry place = whole->geometry;
    for (int64_t i = 0; i < job.count; i++) {
        if (spg_tensor_numel(job.tensors[i]) == 0)
            continue;
        const spg_geometry piece = piece_of(&job, i);
        spg_copy_elements(&piece, spg_operand_in(whole, &place),
                          spg_operand_in(job.tensors[i], &piece));
        place.offset += piece.shape[job.dim] * place.strides[job.dim];
    }
    *result = whole;
    return SPG_OK;
}

spg_status spg_cat(const spg_tensor *const *tensors, int64_t count, int dim, spg_tensor **result,
                   spg_error *error)
{
    return run_join((join){tensors, count, dim, .on_new_dim = false}, result, error);
}

spg_status spg_stack(const spg_tensor *const *tensors, int64_t count, int dim, spg_tensor **result,
                     spg_error *error)
{
    return run_join((join){tensors, count, dim, .on_new_dim = true}, result, error);
}
