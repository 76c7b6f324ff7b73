/* One step, taken again and again. */
#include "formats/backend.h"

#include "core/context.h"
#include "core/error.h"

/* Between steps the result is kept as diag(right)·Y. Scaling each row once as it is written spares
 * the next step a second random access for every entry. */
static spg_step nth_step(spg_step step, int64_t nth, int64_t count)
{
    step.post = nth < count - 1 ? step.right : NULL;
    step.right = nth == 0 ? step.right : NULL;
    return step;
}

/* The steps from `first` to `end` - 1, in one pass. */
static spg_status take_pass(const spg_operator *prepared, const spg_step *step, int64_t first,
                            int64_t end, int64_t count, spg_error *error)
{
    spg_step steps[SPG_LONGEST_CHAIN];
    for (int i = 0; i < SPG_LONGEST_CHAIN; i++)
        steps[i] = nth_step(*step, first + i, count);
    SPG_TRY(spg_progress("propagating", (double)first / (double)count, error));
    return end - first == 1 ? spg_operator_step(prepared, steps, error)
                            : prepared->backend->chain(prepared, steps, (int)(end - first), error);
}

static void exchange_storage(spg_tensor *a, spg_tensor *b)
{
    spg_storage *storage = a->storage;
    a->storage = b->storage;
    b->storage = storage;
}

spg_status spg_operator_repeat(const spg_operator *prepared, const spg_step *step, int64_t count,
                               bool consumes_x, spg_error *error)
{
    spg_status status = SPG_OK;
    const spg_backend_table *backend = prepared->backend;
    const int64_t passes = spg_ceil_div(
        count, count > 1 && backend->chain ? backend->longest_chain(prepared, step) : 1);
    spg_tensor *spare = consumes_x ? spg_tensor_retain(step->x) : NULL;
    if (!spare && passes > 1)
        SPG_TRY(spg_operator_empty(prepared, step->y->geometry.dims, step->y->geometry.shape,
                                   &spare, error));
    /* The passes write the two in turn. The first cannot write X, and the last should write Y. */
    spg_tensor *const targets[] = {step->y, spare};
    const int64_t lead = consumes_x ? 0 : passes - 1;
    spg_step current = *step;
    for (int64_t pass = 0; pass < passes; pass++) {
        current.y = targets[(lead + pass) % 2];
        SPG_TRY_OR_CLEANUP(take_pass(prepared, &current, spg_share_start(count, pass, passes),
                                     spg_share_start(count, pass + 1, passes), count, error));
        current.x = current.y;
    }
    if (current.y != step->y)
        exchange_storage(step->y, spare);
cleanup:
    spg_tensor_release(spare);
    return status;
}
