/* The fused step. For a sum, cuSPARSE's SpMM runs between a kernel that scales X and the epilogue's
 * kernel. Every other reduction is one kernel of spargo's. */
#include "gpu/operations.h"

enum {
    /* In CUDA 13.0, SpMM can misbehave on addresses that are not multiples of this. */
    ALIGNMENT = 16
};

static spg_status launch(const spg_cell_job *job, spg_error *error)
{
    return spg_cuda_status(spg_launch_cells(job), "start a kernel", error);
}

static bool suits_cusparse(spg_gpu_rows operand, int64_t columns)
{
    return operand.stride == columns && (uintptr_t)operand.data % ALIGNMENT == 0;
}

static bool is_plain_sum(const spg_gpu_step *step)
{
    return step->fold == SPG_GPU_SUM && step->scale == 1 && !step->left && !step->loops &&
           !step->post && !step->z.data && !step->clamps && !step->reset.data;
}

/* diag(right) · X, where cuSPARSE can read it. */
static spg_status lay_out_source(spg_gpu_operator *self, const spg_gpu_step *step, void **source,
                                 spg_error *error)
{
    const spg_gpu_matrix *a = &self->multiplier.a;
    *source = step->x.data;
    if (!step->right && suits_cusparse(step->x, step->columns))
        return SPG_OK;
    SPG_TRY(
        spg_gpu_reserve(&self->source, spg_gpu_bytes(a->dtype, a->columns * step->columns), error));
    *source = self->source.data;
    spg_cell_job scaling = {.kernel = SPG_CELLS_SCALE, .rows = a->columns, .a = *a, .step = *step};
    scaling.step.y = (spg_gpu_rows){*source, step->columns};
    return launch(&scaling, error);
}

static spg_status step_through_cusparse(spg_gpu_operator *self, const spg_gpu_step *step,
                                        spg_error *error)
{
    const spg_gpu_matrix *a = &self->multiplier.a;
    const bool in_place = suits_cusparse(step->y, step->columns);
    void *source;
    SPG_TRY(lay_out_source(self, step, &source, error));
    if (!in_place)
        SPG_TRY(
            spg_gpu_reserve(&self->sums, spg_gpu_bytes(a->dtype, a->rows * step->columns), error));
    const spg_gpu_rows sums = {in_place ? step->y.data : self->sums.data, step->columns};
    SPG_TRY(spg_multiplier_run(&self->multiplier, source, sums.data, step->columns, error));
    if (in_place && is_plain_sum(step))
        return SPG_OK;
    return launch(&(spg_cell_job){SPG_CELLS_FINISH, a->rows, *a, *step, sums}, error);
}

/* CUDA 13.0 mishandles empty matrices, so cuSPARSE never sees one. */
spg_status spg_gpu_take_step(spg_gpu_operator *self, const spg_gpu_step *step, spg_error *error)
{
    const spg_gpu_matrix *a = &self->multiplier.a;
    const bool sums = step->fold == SPG_GPU_SUM || step->fold == SPG_GPU_MEAN;
    const spg_cell_job whole = {.kernel = SPG_CELLS_STEP, .rows = a->rows, .a = *a, .step = *step};
    SPG_TRY(sums && a->entries > 0 && step->columns <= SPG_GPU_MOST_COLUMNS
                ? step_through_cusparse(self, step, error)
                : launch(&whole, error));
    return spg_gpu_wait(error);
}

void spg_gpu_prepare(spg_gpu_operator *self, const spg_gpu_matrix *a)
{
    self->multiplier.a = *a;
}

void spg_gpu_dismiss(spg_gpu_operator *self)
{
    spg_multiplier_release(&self->multiplier);
    spg_gpu_release(self->source.data);
    spg_gpu_release(self->sums.data);
}

spg_status spg_gpu_copy_rows(spg_gpu_rows target, spg_gpu_rows source, spg_dtype dtype,
                             int64_t rows, int64_t columns, spg_error *error)
{
    const spg_cell_job copying = {.kernel = SPG_CELLS_SCALE,
                                  .rows = rows,
                                  .a.dtype = dtype,
                                  .step = {.columns = columns, .x = source, .y = target}};
    if (rows * columns == 0)
        return SPG_OK;
    SPG_TRY(launch(&copying, error));
    return spg_gpu_wait(error);
}
