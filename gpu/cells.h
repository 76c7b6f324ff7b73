/* The kernels that make one element of a matrix. */
#ifndef SPG_GPU_CELLS_H
#define SPG_GPU_CELLS_H

#include "core/base.h"
#include "gpu/kernels.h"

#include <math.h>

SPG_KERNEL int64_t spg_stored_index(const spg_gpu_matrix *a, const void *array, int64_t position)
{
    return a->wide ? ((const int64_t *)array)[position] : ((const int32_t *)array)[position];
}

#define REAL float
#define KIND f32
#include "gpu/cells.inc"

#define REAL double
#define KIND f64
#include "gpu/cells.inc"

/* Neighbouring indices share a row, so that their threads read neighbouring addresses. */
SPG_KERNEL void spg_run_cell(const spg_cell_job *job, int64_t index)
{
    const int64_t row = index / job->step.columns, column = index - row * job->step.columns;
    if (job->a.dtype == SPG_FLOAT32)
        *cell_f32(job->step.y, row, column) = make_cell_f32(job, row, column);
    else
        *cell_f64(job->step.y, row, column) = make_cell_f64(job, row, column);
}

#endif
