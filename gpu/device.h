/* The device: whether it is there, its memory, and its statuses as ours. */
#ifndef SPG_GPU_DEVICE_H
#define SPG_GPU_DEVICE_H

#include "core/error.h"
#include "gpu/kernels.h"

#include <cusparse.h>

/* `doing` completes "the GPU failed to". */
SPG_MUST_USE spg_status spg_cuda_status(cudaError_t code, const char *doing, spg_error *error);
SPG_MUST_USE spg_status spg_cusparse_status(cusparseStatus_t code, const char *doing,
                                            spg_error *error);

/* Waits for all work so far, and reports any fault in it. */
SPG_MUST_USE spg_status spg_gpu_wait(spg_error *error);

/* Scratch space that only grows. It starts zeroed, and its owner releases `data`. */
typedef struct spg_gpu_buffer {
    void *data;
    size_t bytes;
} spg_gpu_buffer;

/* Afterwards `data` is not NULL, even for no bytes: cuSPARSE takes NULL as a query for the size. */
SPG_MUST_USE spg_status spg_gpu_reserve(spg_gpu_buffer *buffer, size_t bytes, spg_error *error);

/* Zeroes an output: cuSPARSE does not promise that a beta of 0 ignores NaNs in fresh memory. */
SPG_MUST_USE spg_status spg_gpu_clear(void *data, size_t bytes, spg_error *error);

static inline size_t spg_gpu_bytes(spg_dtype dtype, int64_t count)
{
    return (size_t)count * (dtype == SPG_FLOAT32 ? sizeof(float) : sizeof(double));
}

/* See `spg_gpu_plugin`. */
spg_status spg_gpu_open(spg_error *error);
void *spg_gpu_allocate(size_t bytes);
void spg_gpu_release(void *data);
spg_status spg_gpu_copy(void *target, const void *source, size_t bytes, spg_error *error);
spg_status spg_gpu_free_bytes(size_t *bytes, spg_error *error);

#endif
