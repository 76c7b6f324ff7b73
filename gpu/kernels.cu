/* The loop around each kernel, and all of the plug-in that only a device can run. */
#include "gpu/cells.h"
#include "gpu/lanes.h"

#include <algorithm>

static constexpr int64_t THREADS_PER_BLOCK = 256, MOST_BLOCKS = 1 << 20;

static __device__ double partial_sums[SPG_PARTIAL_SUMS];

/* As a grid constant, the job can be pointed to without each thread making a copy. */
template <typename Job, void run(const Job *, int64_t)>
static __global__ void for_each(const __grid_constant__ Job job, int64_t count)
{
    const int64_t threads = int64_t{gridDim.x} * blockDim.x;
    for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += threads)
        run(&job, i);
}

template <typename Job>
static cudaError_t launch(void kernel(Job, int64_t), const Job *job, int64_t count)
{
    const int64_t blocks = std::min(spg_ceil_div(count, THREADS_PER_BLOCK), MOST_BLOCKS);
    void *arguments[] = {const_cast<Job *>(job), &count};
    return cudaLaunchKernel(kernel, dim3(blocks), dim3(THREADS_PER_BLOCK), arguments);
}

cudaError_t spg_launch_cells(const spg_cell_job *job)
{
    return launch(for_each<spg_cell_job, spg_run_cell>, job, job->rows * job->step.columns);
}

cudaError_t spg_launch_lanes(const spg_lane_job *job)
{
    return launch(for_each<spg_lane_job, spg_run_lane>, job, job->lanes);
}

cudaError_t spg_launch_narrowing(const spg_narrowing_job *job)
{
    return launch(for_each<spg_narrowing_job, spg_run_narrowing>, job, job->sums * SPG_LAST_LANES);
}

cudaError_t spg_locate_partials(void **partials)
{
    return cudaGetSymbolAddress(partials, partial_sums);
}
