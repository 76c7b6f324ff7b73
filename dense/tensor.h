/* The inside of a dense tensor. */
#ifndef SPG_DENSE_TENSOR_H
#define SPG_DENSE_TENSOR_H

#include "core/storage.h"

#include <spargo/dense.h>

/* Which elements of a storage a tensor shows. */
typedef struct spg_geometry {
    int dims;
    int64_t offset; /* of the first element, in elements */
    int64_t shape[SPG_MAX_DIMS];
    int64_t strides[SPG_MAX_DIMS];
} spg_geometry;

struct spg_tensor {
    atomic_long references;
    spg_storage *storage;
    spg_dtype dtype;
    bool read_only; /* views inherit it */
    bool is_number; /* made by `spg_number` */
    spg_geometry geometry;
};

/* Row-major geometry for a shape, once that is known to be valid and to fit in memory's addresses.
 */
SPG_MUST_USE spg_status spg_geometry_contiguous(spg_dtype dtype, int dims, const int64_t *shape,
                                                spg_geometry *geometry, spg_error *error);

/* A tensor over `storage`, to which it takes its own reference. */
SPG_MUST_USE spg_status spg_tensor_over(spg_storage *storage, spg_dtype dtype,
                                        const spg_geometry *geometry, spg_tensor **result,
                                        spg_error *error);

/* Other elements of the storage of `base`. The caller answers for their being within it. */
SPG_MUST_USE spg_status spg_tensor_alias(const spg_tensor *base, const spg_geometry *geometry,
                                         spg_tensor **result, spg_error *error);

/* The same elements, through a tensor that refuses to write them. */
SPG_MUST_USE spg_status spg_tensor_frozen(const spg_tensor *base, spg_tensor **result,
                                          spg_error *error);

/* `spg_empty` in any kind of memory. */
SPG_MUST_USE spg_status spg_empty_in(const spg_memory *memory, spg_dtype dtype, int dims,
                                     const int64_t *shape, spg_tensor **result, spg_error *error);

/* Ends a function that has made `tensor`: hands it over on success, and else releases it. */
SPG_MUST_USE static inline spg_status spg_deliver(spg_status status, spg_tensor *tensor,
                                                  spg_tensor **result)
{
    if (status == SPG_OK)
        *result = tensor;
    else
        spg_tensor_release(tensor);
    return status;
}

/* The address of the first element. It does not check `read_only`: the caller has. */
static inline void *spg_elements(const spg_tensor *tensor)
{
    return (char *)tensor->storage->data +
           tensor->geometry.offset * (int64_t)spg_dtype_size(tensor->dtype);
}

static inline int64_t spg_size_of(const spg_tensor *tensor, int dim)
{
    return tensor->geometry.shape[dim];
}

static inline int64_t spg_stride_of(const spg_tensor *tensor, int dim)
{
    return tensor->geometry.strides[dim];
}

SPG_MUST_USE static inline spg_status spg_empty_vector(spg_dtype dtype, int64_t length,
                                                       spg_tensor **result, spg_error *error)
{
    return spg_empty(dtype, 1, &length, result, error);
}

SPG_MUST_USE static inline spg_status spg_empty_matrix(spg_dtype dtype, int64_t rows,
                                                       int64_t columns, spg_tensor **result,
                                                       spg_error *error)
{
    return spg_empty(dtype, 2, (int64_t[]){rows, columns}, result, error);
}

#endif
