/* A batch's Gauss-Seidel sweep and its power step, as fused SpMMs.
 *
 * With L the part of d·P that leads from earlier waves to later ones, and U the rest, a sweep turns
 * the change u into u' = L·u' + U·u. After a plain step that added r, it is u' = L·(r + u') +
 * U·r. */
#include "graph/pagerank/ppr_batch.h"

#include "core/context.h"
#include "core/error.h"

static spg_status step_on_device(const spg_operator *walk, spg_step step, spg_error *error)
{
    spg_status status;
    spg_tensor *target = step.y, *x = NULL, *y = NULL, *host = NULL;
    SPG_TRY_OR_CLEANUP(spg_operator_import(walk, step.x, &x, error));
    SPG_TRY_OR_CLEANUP(spg_operator_empty(walk, 2, target->geometry.shape, &y, error));
    step.x = x;
    step.y = y;
    SPG_TRY_OR_CLEANUP(spg_operator_step(walk, &step, error));
    SPG_TRY_OR_CLEANUP(spg_operator_export(y, &host, error));
    status = spg_copy_into(target, host, error);
cleanup:
    spg_tensor_release(x);
    spg_tensor_release(y);
    spg_tensor_release(host);
    return status;
}

static spg_status take_step(const spg_operator *walk, spg_step step, spg_error *error)
{
    return walk->backend->device ? step_on_device(walk, step, error)
                                 : spg_operator_step(walk, &step, error);
}

spg_status spg_batch_multiply(const spg_batch *batch, spg_error *error)
{
    return take_step(
        &batch->exact,
        (spg_step){.scale = batch->damping, .x = batch->contributions, .y = batch->visits}, error);
}

static void publish_wave(const spg_batch *batch, const spg_wave *wave, const spg_tensor *change)
{
    const float *made = spg_elements(change);
    float *latest = (float *)spg_elements(batch->latest) + wave->first_row * batch->width;
    const int64_t cells = spg_tensor_numel(change);
    const bool adds = batch->after_plain_step;
#pragma omp parallel for simd num_threads(spg_threads_for(cells))
    for (int64_t cell = 0; cell < cells; cell++)
        latest[cell] = adds ? latest[cell] + made[cell] : made[cell];
}

static spg_status take_wave(const spg_batch *batch, const spg_wave *wave, spg_tensor *change,
                            spg_error *error)
{
    spg_step step = {.scale = batch->damping, .post = wave->inverse_units, .x = batch->latest};
    SPG_TRY(spg_slice(change, 0, wave->first_row, wave->end_row, 1, &step.y, error));
    const spg_status status = take_step(&wave->rows, step, error);
    if (status == SPG_OK)
        publish_wave(batch, wave, step.y);
    spg_tensor_release(step.y);
    return status;
}

spg_status spg_batch_sweep(spg_batch *batch, spg_tensor *change, spg_error *error)
{
    for (int i = 0; i < batch->wave_count; i++)
        SPG_TRY(take_wave(batch, &batch->waves[i], change, error));
    if (!batch->after_plain_step)
        return SPG_OK;
    batch->after_plain_step = false;
    return spg_copy_into(batch->latest, change, error);
}
