/* The double's CUDA runtime, and the kernels in a loop on the host. */
#include "tests/gpu/double/double.h"

#include "gpu/cells.h"
#include "gpu/lanes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const uintptr_t DEVICE_BIT = (uintptr_t)1 << 54;

enum {
    HEADER = 16 /* holds an allocation's size, and keeps its alignment */
};

fake_gpu_state fake_gpu = {
    .driver_version = CUDART_VERSION, .devices = 1, .capacity = 1 << 30, .calls_until_failure = -1};

bool fails_now(void)
{
    return fake_gpu.calls_until_failure >= 0 && fake_gpu.calls_until_failure-- == 0;
}

void insist(bool holds, const char *rule)
{
    if (holds)
        return;
    fprintf(stderr, "the fake GPU insists that %s\n", rule);
    abort();
}

static bool is_on_device(const void *address)
{
    return (uintptr_t)address & DEVICE_BIT;
}

static void *hidden(void *address)
{
    return (void *)((uintptr_t)address | DEVICE_BIT);
}

void *revealed(const void *address)
{
    insist(!address || is_on_device(address), "its operands are in its own memory");
    return (void *)((uintptr_t)address & ~DEVICE_BIT);
}

void *new_object(size_t bytes)
{
    void *object = calloc(1, bytes);
    insist(object, "the host has memory");
    fake_gpu.live++;
    fake_gpu.created++;
    return object;
}

void delete_object(const void *object)
{
    fake_gpu.live--;
    free((void *)object);
}

static cudaError_t outcome(void)
{
    return fails_now() ? cudaErrorUnknown : cudaSuccess;
}

const char *cudaGetErrorString(cudaError_t error)
{
    (void)error;
    return "a planned failure";
}

cudaError_t cudaGetDeviceCount(int *count)
{
    if (fake_gpu.driver_version < CUDART_VERSION)
        return cudaErrorInsufficientDriver;
    *count = fake_gpu.devices;
    return *count == 0 ? cudaErrorNoDevice : outcome();
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    *driverVersion = fake_gpu.driver_version;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = fake_gpu.current_device;
    return outcome();
}

cudaError_t cudaDeviceSynchronize(void)
{
    return outcome();
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    *total = fake_gpu.capacity;
    *free = fake_gpu.capacity - fake_gpu.used;
    return outcome();
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    if (fails_now() || size > fake_gpu.capacity - fake_gpu.used)
        return cudaErrorMemoryAllocation;
    char *block = new_object(HEADER + size);
    memcpy(block, &size, sizeof size);
    memset(block + HEADER, 0xff, size);
    fake_gpu.used += size;
    *devPtr = hidden(block + HEADER);
    return cudaSuccess;
}

cudaError_t cudaFree(void *devPtr)
{
    const size_t *block = (size_t *)((char *)revealed(devPtr) - HEADER);
    fake_gpu.used -= *block;
    delete_object(block);
    return cudaSuccess;
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    if (fails_now())
        return cudaErrorUnknown;
    memset(revealed(devPtr), value, count);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    const bool inward = is_on_device(dst);
    insist(kind == cudaMemcpyDefault && inward != is_on_device(src), "a copy crosses the bus");
    if (fails_now())
        return cudaErrorUnknown;
    memcpy(inward ? revealed(dst) : dst, inward ? src : revealed(src), count);
    *(inward ? &fake_gpu.bytes_in : &fake_gpu.bytes_out) += count;
    return cudaSuccess;
}

cudaError_t spg_locate_partials(void **partials)
{
    static double sums[SPG_PARTIAL_SUMS];
    *partials = hidden(sums);
    return outcome();
}

/* Indices are taken from the last to the first, since a device keeps no order. */
cudaError_t spg_launch_cells(const spg_cell_job *job)
{
    spg_cell_job seen = *job;
    void *const pointers[] = {&seen.a.offsets,   &seen.a.indices,       &seen.a.values,
                              &seen.step.left,   &seen.step.loops,      &seen.step.right,
                              &seen.step.post,   &seen.step.x.data,     &seen.step.y.data,
                              &seen.step.z.data, &seen.step.reset.data, &seen.sums.data};
    for (size_t i = 0; i < SPG_COUNT_OF(pointers); i++)
        *(void **)pointers[i] = revealed(*(void **)pointers[i]);
    insist(job->rows * job->step.columns > 0, "a kernel has threads");
    insist(job->kernel != SPG_CELLS_STEP || job->a.block == 1, "our own step reads CSR");
    if (fails_now())
        return cudaErrorUnknown;
    for (int64_t index = job->rows * job->step.columns - 1; index >= 0; index--)
        spg_run_cell(&seen, index);
    return cudaSuccess;
}

cudaError_t spg_launch_lanes(const spg_lane_job *job)
{
    spg_lane_job seen = *job;
    for (int v = 0; v < SPG_GPU_MOST_VECTORS; v++)
        seen.vectors.inputs[v] = revealed(job->vectors.inputs[v]);
    seen.vectors.weights = revealed(job->vectors.weights);
    seen.vectors.target = revealed(job->vectors.target);
    seen.partials = revealed(job->partials);
    insist(job->lanes > 0, "a kernel has threads");
    if (fails_now())
        return cudaErrorUnknown;
    for (int64_t lane = job->lanes - 1; lane >= 0; lane--)
        spg_run_lane(&seen, lane);
    return cudaSuccess;
}

cudaError_t spg_launch_narrowing(const spg_narrowing_job *job)
{
    const spg_narrowing_job seen = {job->sums, job->lanes, revealed(job->partials),
                                    revealed(job->narrowed)};
    insist(job->sums > 0, "a kernel has threads");
    if (fails_now())
        return cudaErrorUnknown;
    for (int64_t index = job->sums * SPG_LAST_LANES - 1; index >= 0; index--)
        spg_run_narrowing(&seen, index);
    return cudaSuccess;
}
