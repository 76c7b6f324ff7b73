/* The native back end's table, and its fused hops. */
#include "formats/native/native.h"

#include "core/error.h"
#include "core/half.h"
#include "core/memory.h"
#include "dense/promote.h"
#include "formats/native/describe.h"
#include "formats/native/products.h"
#include "formats/native/strips.h"

static spg_status native_step(const spg_operator *prepared, const spg_step *step, spg_error *error)
{
    return spg_take_step(prepared->state, step, error);
}

bool spg_native_is_scattered(const spg_operator *prepared)
{
    return spg_is_scattered(&((const spg_stepper *)prepared->state)->csr);
}

spg_status spg_native_fused_hops(const spg_operator *prepared, const spg_step *steps, int count,
                                 spg_error *error)
{
    return spg_fused_hops_in_strips(prepared->state, steps, count, error);
}

/* A task for each chunk's worth of rows and entries, with room for two more of a hub's, each of
 * which has a row of partial sums. A hub of halves has three more rows. */
double spg_native_scratch_bytes(int64_t rows, int64_t entries, int64_t columns, spg_dtype dtype)
{
    const double chunks = ((double)rows + (double)entries) / SPG_CHUNK_ENTRIES;
    const double sums = (spg_is_half(dtype) ? 5 : 2) * (double)columns *
                        (double)spg_dtype_size(spg_working_dtype(dtype));
    return chunks * (3 * (sizeof(spg_task) + sizeof(int64_t)) + sizeof(spg_hub) + sums);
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
    spg_stepper *stepper = prepared->state = spg_alloc_zeroed(1, sizeof *stepper);
    if (!stepper)
        return spg_out_of_memory(error);
    stepper->csr = spg_csr_of(prepared->matrix);
    SPG_TRY(spg_isa_in_force(&stepper->isa, error));
    return spg_plan_create(&stepper->csr, &stepper->plan, error);
}

static void native_release(void *state)
{
    spg_plan_release(&((spg_stepper *)state)->plan);
    spg_free(state);
}

void spg_native_use_isa(spg_operator *prepared, spg_isa isa)
{
    ((spg_stepper *)prepared->state)->isa = isa;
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
