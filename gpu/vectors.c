/* The solvers' vector operations. A sum is taken in three rounds of a fixed shape: by many lanes,
 * by a few, and then on the host. */
#include "gpu/operations.h"

#include <pthread.h>

static spg_status take_sums(spg_lane_job *job, double *sums, spg_error *error)
{
    const int64_t vectors = job->vectors.count;
    const int64_t count = job->vectors.operation == SPG_GPU_GRAM ? vectors * (vectors - 1) / 2 : 1;
    static double lane_sums[SPG_GPU_MOST_SUMS][SPG_LAST_LANES];
    void *partials;
    SPG_TRY(spg_cuda_status(spg_locate_partials(&partials), "find its scratch space", error));
    job->partials = partials;
    const spg_narrowing_job narrowing = {count, job->lanes, job->partials,
                                         job->partials + SPG_GPU_MOST_SUMS * job->lanes};
    SPG_TRY(spg_cuda_status(spg_launch_lanes(job), "start a kernel", error));
    SPG_TRY(spg_cuda_status(spg_launch_narrowing(&narrowing), "start a kernel", error));
    SPG_TRY(spg_gpu_copy(lane_sums, narrowing.narrowed, count * sizeof *lane_sums, error));
    for (int64_t sum = 0; sum < count; sum++) {
        sums[sum] = 0;
        for (int lane = 0; lane < SPG_LAST_LANES; lane++)
            sums[sum] += lane_sums[sum][lane];
    }
    return SPG_OK;
}

spg_status spg_gpu_run_vectors(const spg_gpu_vectors *job, double *sums, spg_error *error)
{
    /* Guards the partial sums, which all threads keep in one array on the device and one on the
     * host. */
    static pthread_mutex_t summing = PTHREAD_MUTEX_INITIALIZER;
    spg_lane_job laned = {.vectors = *job, .lanes = spg_max_i64(job->length, 1)};
    if (job->target) {
        SPG_TRY(spg_cuda_status(spg_launch_lanes(&laned), "start a kernel", error));
        return spg_gpu_wait(error);
    }
    laned.lanes = spg_min_i64(laned.lanes, SPG_MOST_LANES);
    pthread_mutex_lock(&summing);
    const spg_status status = take_sums(&laned, sums, error);
    pthread_mutex_unlock(&summing);
    return status;
}
