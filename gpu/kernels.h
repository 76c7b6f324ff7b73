/* Our own kernels. Each is a function of one index that writes only that index's results, so it
 * needs no atomics, shared memory or barriers, and compiles for the host as it does for the device.
 * kernels.cu adds only the loop over indices. */
#ifndef SPG_GPU_KERNELS_H
#define SPG_GPU_KERNELS_H

#include "formats/cuda/plugin.h"

#include <cuda_runtime_api.h>

#ifdef __CUDACC__
#define SPG_KERNEL static __device__ inline
#else
#define SPG_KERNEL static inline
#endif

SPG_BEGIN_DECLARATIONS

typedef enum spg_cell_kernel {
    SPG_CELLS_ONES,   /* Y = 1 */
    SPG_CELLS_SCALE,  /* Y = diag(right) · X */
    SPG_CELLS_FINISH, /* the step, from its sums A · diag(right) · X */
    SPG_CELLS_STEP    /* the whole step */
} spg_cell_kernel;

/* Work with an index for each element of Y. */
typedef struct spg_cell_job {
    spg_cell_kernel kernel;
    int64_t rows;
    spg_gpu_matrix a;
    spg_gpu_step step;
    spg_gpu_rows sums; /* may be Y */
} spg_cell_job;

enum {
    SPG_MOST_LANES = 1 << 16,
    SPG_LAST_LANES = 256,
    SPG_PARTIAL_SUMS = SPG_GPU_MOST_SUMS * (SPG_MOST_LANES + SPG_LAST_LANES)
};

/* Work on vectors, where lane i takes elements i, i + lanes, and so on. Its share of sum s goes to
 * partials[s · lanes + i]. */
typedef struct spg_lane_job {
    spg_gpu_vectors vectors;
    int64_t lanes;
    double *partials;
} spg_lane_job;

/* Adds up `sums` rows of `lanes` partial sums, leaving SPG_LAST_LANES of each. */
typedef struct spg_narrowing_job {
    int64_t sums, lanes;
    const double *partials;
    double *narrowed;
} spg_narrowing_job;

/* These start a job with at least one index on the default stream, and do not wait for it. */
cudaError_t spg_launch_cells(const spg_cell_job *job);
cudaError_t spg_launch_lanes(const spg_lane_job *job);
cudaError_t spg_launch_narrowing(const spg_narrowing_job *job);

/* The device's one array of SPG_PARTIAL_SUMS doubles. Fails if it cannot run these kernels. */
cudaError_t spg_locate_partials(void **partials);

SPG_END_DECLARATIONS

#endif
