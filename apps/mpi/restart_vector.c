/* Where PageRank's walk restarts. Rank 0 reads the weights, since they go by name. */
#include "job.h"

static spg_status read_weights(spg_job *self, spg_tensor **weights)
{
    SPG_TRY(spg_read_restart(self));
    return spg_contiguous(self->restart, weights, &self->error);
}

static spg_status spread_weights(job *self, Vec restart)
{
    spg_job *own = &self->common;
    spg_tensor *all = NULL;
    const spg_status status = ON_FIRST_RANK(read_weights(own, &all), &own->error);
    if (status == SPG_OK) {
        spg_tensor *weights = fetch(all, self->row_nodes, SPG_FLOAT64);
        PetscScalar *cells;
        VecGetArray(restart, &cells);
        PetscArraycpy(cells, (const double *)spg_tensor_data(weights), own_rows(self));
        VecRestoreArray(restart, &cells);
        spg_tensor_release(weights);
    }
    spg_tensor_release(all);
    return status;
}

spg_status prepare_restart(job *self, Vec restart)
{
    const spg_settings *given = &self->common.given;
    spg_error *error = &self->common.error;
    VecSet(restart, 1);
    if (given->personalize || given->sources.count > 0)
        SPG_TRY(spread_weights(self, restart));
    double least, total;
    VecMin(restart, NULL, &least);
    VecSum(restart, &total);
    if (least < 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "a restart weight is %g, but none may be negative",
                        least);
    if (!isnormal(total))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "the restart weights sum to %g; at least one must be positive, and all finite", total);
    VecScale(restart, 1 / total);
    return SPG_OK;
}
