/* The native back end's table, and its fused hops. */
#include "formats/native/native.h"

#include "core/error.h"
#include "core/half.h"
#include "core/memory.h"
#include "formats/native/describe.h"
#include "formats/native/products.h"
#include "formats/native/strips.h"
#include "formats/native/wavefront.h"
#include <stdlib.h>

typedef struct native_state {
    spg_stepper stepper;
    int64_t bandwidth; /* 0 until it is needed */
} native_state;

static spg_status native_step(const spg_operator *prepared, const spg_step *step, spg_error *error)
{
    return spg_take_step(&((const native_state *)prepared->state)->stepper, step, error);
}

spg_locality spg_native_locality(const spg_operator *prepared, int64_t columns)
{
    native_state *state = prepared->state;
    const spg_stepper *stepper = &state->stepper;
    const int64_t row_bytes = columns * (int64_t)spg_dtype_size(prepared->dtype);
    const bool may_be_banded = !getenv("NOWAVE") && !spg_is_half(prepared->dtype) &&
                               stepper->plan.hub_count == 0 && prepared->matrix->form.coalesced &&
                               stepper->csr.rows * row_bytes >= SPG_SMALLEST_WAVEFRONT_BYTES;
    if (may_be_banded && state->bandwidth == 0)
        state->bandwidth = spg_bandwidth(&stepper->csr);
    return (spg_locality){.bandwidth = may_be_banded ? state->bandwidth : 0,
                          .scattered = spg_plan_is_scattered(&stepper->plan),
                          .threads = spg_threads_for_step(&stepper->csr, columns)};
}

spg_status spg_native_fused_hops(const spg_operator *prepared, bool in_strips,
                                 const spg_step *steps, int count, spg_error *error)
{
    const native_state *state = prepared->state;
    const spg_stepper *stepper = &state->stepper;
    return in_strips
               ? spg_fused_hops_in_strips(stepper, steps, count, error)
               : spg_wavefront(&stepper->csr, state->bandwidth, stepper->isa, steps, count, error);
}

/* A task for each chunk's worth of rows and entries, with room for two more of a hub's, each of
 * which has a row of partial sums. A hub has three more, and sums may be twice as wide as cells. */
double spg_native_scratch_bytes(int64_t rows, int64_t entries, double row_bytes)
{
    const double chunks = ((double)rows + (double)entries) / SPG_CHUNK_ENTRIES;
    return chunks * (3 * (sizeof(spg_task) + sizeof(int64_t)) + sizeof(spg_hub) + 10 * row_bytes);
}

static spg_status native_open(spg_error *error)
{
    spg_isa isa;
    return spg_isa_choose(&isa, error);
}

static bool native_supports(spg_dtype dtype, spg_reduce reduce)
{
    return spg_dtype_is_floating_point(dtype) && reduce != SPG_REDUCE_PROD;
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
    .vectors = &SPG_HOST_VECTORS,
    .products = &SPG_NATIVE_PRODUCTS,
};
