/* The native back end's table, and its choice between single steps, a wavefront and strips. */
#include "formats/native/native.h"

#include "core/error.h"
#include "core/memory.h"
#include "formats/native/products.h"
#include "formats/native/strips.h"
#include "formats/native/wavefront.h"

typedef struct native_state {
    spg_stepper stepper;
    int64_t bandwidth; /* 0 until it is needed */
} native_state;

static spg_status native_step(const spg_operator *prepared, const spg_step *step, spg_error *error)
{
    return spg_take_step(&((const native_state *)prepared->state)->stepper, step, error);
}

static int wavefront_depth(const spg_operator *prepared, const spg_step *step)
{
    native_state *state = prepared->state;
    const spg_stepper *stepper = &state->stepper;
    if (stepper->plan.hub_count > 0 || !prepared->matrix->form.coalesced ||
        !spg_may_suit_wavefront(&stepper->csr, step))
        return 1;
    if (state->bandwidth == 0)
        state->bandwidth = spg_bandwidth(&stepper->csr);
    return spg_wavefront_depth(&stepper->csr, state->bandwidth, step);
}

static int native_most_fused_hops(const spg_operator *prepared, const spg_step *step)
{
    const spg_stepper *stepper = &((const native_state *)prepared->state)->stepper;
    const int depth = wavefront_depth(prepared, step);
    const bool in_strips =
        depth == 1 && spg_plan_is_scattered(&stepper->plan) && spg_suits_strips(step);
    return in_strips ? SPG_MOST_FUSED_HOPS : depth;
}

static spg_status native_fused_hops(const spg_operator *prepared, const spg_step *steps, int count,
                                    spg_error *error)
{
    const native_state *state = prepared->state;
    const spg_stepper *stepper = &state->stepper;
    if (wavefront_depth(prepared, steps) == 1)
        return spg_fused_hops_in_strips(stepper, steps, count, error);
    return spg_wavefront(&stepper->csr, state->bandwidth, stepper->isa, steps, count, error);
}

static spg_status native_open(spg_error *error)
{
    spg_isa isa;
    return spg_isa_choose(&isa, error);
}

static bool native_supports(spg_dtype dtype, spg_reduce reduce)
{
    return (dtype == SPG_FLOAT32 || dtype == SPG_FLOAT64) && reduce != SPG_REDUCE_PROD;
}

static spg_status native_prepare(spg_operator *prepared, spg_error *error)
{
    native_state *state = prepared->state = spg_alloc_zeroed(1, sizeof *state);
    if (!state)
        return spg_out_of_memory(error);
    spg_stepper *stepper = &state->stepper;
    stepper->csr = spg_csr_of(prepared->matrix);
    SPG_TRY(spg_isa_in_force(&stepper->isa, error));
    return spg_plan_create(&stepper->csr, &stepper->plan, error);
}

static void native_release(void *state)
{
    spg_plan_release(&((native_state *)state)->stepper.plan);
    spg_free(state);
}

void spg_native_use_isa(spg_operator *prepared, spg_isa isa)
{
    ((native_state *)prepared->state)->stepper.isa = isa;
}

const spg_backend_table SPG_NATIVE_BACKEND = {
    .id = SPG_BACKEND_NATIVE,
    .memory = &SPG_HOST_MEMORY,
    .open = native_open,
    .supports = native_supports,
    .prepare = native_prepare,
    .release = native_release,
    .step = native_step,
    .most_fused_hops = native_most_fused_hops,
    .fused_hops = native_fused_hops,
    .vectors = &SPG_HOST_VECTORS,
    .products = &SPG_NATIVE_PRODUCTS,
};
