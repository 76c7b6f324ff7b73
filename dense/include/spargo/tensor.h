/* The dense tensor: a strided view of counted storage. */
#ifndef SPARGO_TENSOR_H
#define SPARGO_TENSOR_H

#include <spargo/dtype.h>

SPG_BEGIN_DECLARATIONS

/* A later release may raise this. */
#define SPG_MAX_DIMS 16

/* In place of a dim, where a comment allows it: the whole tensor. */
#define SPG_ALL_DIMS INT32_MIN

/* A tensor's dtype, shape and strides never change, so a const tensor may be shared by threads. */
typedef struct spg_tensor spg_tensor;

/* A contiguous tensor whose elements are not initialised. */
SPG_API SPG_MUST_USE spg_status spg_empty(spg_dtype dtype, int dims, const int64_t *shape,
                                          spg_tensor **result, spg_error *error);

/* Another owned reference to the same tensor. */
SPG_API spg_tensor *spg_tensor_retain(const spg_tensor *tensor);
SPG_API void spg_tensor_release(spg_tensor *tensor);

SPG_API spg_dtype spg_tensor_dtype(const spg_tensor *tensor);
SPG_API spg_device spg_tensor_device(const spg_tensor *tensor);
SPG_API int spg_tensor_dim(const spg_tensor *tensor);
SPG_API int64_t spg_tensor_numel(const spg_tensor *tensor);

/* One number a dim, valid while the tensor is. Strides count elements and are never negative. */
SPG_API const int64_t *spg_tensor_shape(const spg_tensor *tensor);
SPG_API const int64_t *spg_tensor_strides(const spg_tensor *tensor);

SPG_API bool spg_tensor_is_contiguous(const spg_tensor *tensor);
SPG_API bool spg_tensor_is_read_only(const spg_tensor *tensor);

/* The address of the first element. The mutable form gives NULL for a read-only tensor. */
SPG_API const void *spg_tensor_data(const spg_tensor *tensor);
SPG_API void *spg_tensor_mutable_data(spg_tensor *tensor);

SPG_END_DECLARATIONS

#endif
