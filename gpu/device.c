#include "gpu/device.h"

static spg_status describe_failure(bool out_of_memory, const char *doing, const char *reason,
                                   spg_error *error)
{
    return SPG_FAIL(error, out_of_memory ? SPG_ERROR_MEMORY : SPG_ERROR_UNAVAILABLE,
                    "the GPU failed to %s: %s; the native back end does the same work", doing,
                    reason);
}

spg_status spg_cuda_status(cudaError_t code, const char *doing, spg_error *error)
{
    if (code == cudaSuccess)
        return SPG_OK;
    return describe_failure(code == cudaErrorMemoryAllocation, doing, cudaGetErrorString(code),
                            error);
}

spg_status spg_cusparse_status(cusparseStatus_t code, const char *doing, spg_error *error)
{
    if (code == CUSPARSE_STATUS_SUCCESS)
        return SPG_OK;
    return describe_failure(code == CUSPARSE_STATUS_ALLOC_FAILED ||
                                code == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES,
                            doing, cusparseGetErrorString(code), error);
}

spg_status spg_gpu_wait(spg_error *error)
{
    return spg_cuda_status(cudaDeviceSynchronize(), "finish its work", error);
}

static spg_status require_device(spg_error *error)
{
    int driver = 0, devices = 0;
    const cudaError_t counted = cudaGetDeviceCount(&devices);
    if (counted == cudaErrorNoDevice || (counted == cudaSuccess && devices == 0))
        return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE,
                        "the NVIDIA driver finds no CUDA device; see nvidia-smi and "
                        "CUDA_VISIBLE_DEVICES");
    if (counted != cudaErrorInsufficientDriver && counted != cudaErrorStubLibrary)
        return spg_cuda_status(counted, "start", error);
    if (counted == cudaErrorStubLibrary || cudaDriverGetVersion(&driver) != cudaSuccess ||
        driver == 0)
        return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE,
                        "there is no NVIDIA driver; install one for CUDA %d",
                        CUDART_VERSION / 1000);
    return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE,
                    "the NVIDIA driver is for CUDA %d.%d; install one for CUDA %d", driver / 1000,
                    driver % 1000 / 10, CUDART_VERSION / 1000);
}

/* The current device belongs to the program around us, so it is checked and never changed. */
spg_status spg_gpu_open(spg_error *error)
{
    int current;
    void *partials;
    SPG_TRY(require_device(error));
    SPG_TRY(spg_cuda_status(cudaGetDevice(&current), "start", error));
    if (current != 0)
        return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE,
                        "spargo uses CUDA device 0, but this thread is on device %d; choose the "
                        "device with CUDA_VISIBLE_DEVICES",
                        current);
    return spg_cuda_status(spg_locate_partials(&partials),
                           "load spargo's kernels (see CMAKE_CUDA_ARCHITECTURES)", error);
}

void *spg_gpu_allocate(size_t bytes)
{
    void *data;
    return cudaMalloc(&data, bytes > 0 ? bytes : 1) == cudaSuccess ? data : NULL;
}

/* Freeing fails only once the device's context is lost, which the next call reports. */
void spg_gpu_release(void *data)
{
    if (data)
        (void)cudaFree(data);
}

spg_status spg_gpu_reserve(spg_gpu_buffer *buffer, size_t bytes, spg_error *error)
{
    if (buffer->data && buffer->bytes >= bytes)
        return SPG_OK;
    spg_gpu_release(buffer->data);
    *buffer = (spg_gpu_buffer){spg_gpu_allocate(bytes), bytes};
    if (!buffer->data)
        return SPG_FAIL(error, SPG_ERROR_MEMORY,
                        "out of GPU memory for %zu bytes of workspace; use the native back end",
                        bytes);
    return SPG_OK;
}

spg_status spg_gpu_clear(void *data, size_t bytes, spg_error *error)
{
    return spg_cuda_status(cudaMemset(data, 0, bytes), "clear memory", error);
}

spg_status spg_gpu_copy(void *target, const void *source, size_t bytes, spg_error *error)
{
    if (bytes == 0)
        return SPG_OK;
    SPG_TRY(spg_cuda_status(cudaMemcpy(target, source, bytes, cudaMemcpyDefault), "copy", error));
    return spg_gpu_wait(error);
}

spg_status spg_gpu_free_bytes(size_t *bytes, spg_error *error)
{
    size_t total;
    return spg_cuda_status(cudaMemGetInfo(bytes, &total), "report its free memory", error);
}
