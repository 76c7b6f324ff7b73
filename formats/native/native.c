/* The native fused step: hands the plan's tasks to the sweep. */
#include "formats/native/native.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "formats/native/describe.h"
#include "formats/native/plan.h"
#include "formats/native/products.h"
#include "formats/native/wavefront.h"

typedef struct native_state {
    spg_plan plan;
    spg_isa isa;
    int64_t bandwidth; /* 0 until it is needed */
} native_state;

/* One step, laid out for the sweep as if it were a single task. */
typedef struct product {
    const spg_step *step;
    spg_sweep_fn sweep;
    spg_gathering gathering;
    spg_finishing finishing;
    int64_t entries;
    void *partials; /* a row for each chunk of each hub */
} product;

static void run_task(const product *whole, const spg_task *task)
{
    spg_gathering from = whole->gathering;
    spg_finishing to = whole->finishing;
    from.rows = task->rows;
    if (!task->scattered || task->end_entry + from.lookahead > whole->entries)
        from.lookahead = 0;

    const int64_t wide_bounds[] = {task->first_entry, task->end_entry};
    const int32_t narrow_bounds[] = {(int32_t)task->first_entry, (int32_t)task->end_entry};
    if (task->chunk < 0) {
        from.offsets = (const char *)from.offsets + task->first_row * spg_index_size(from.wide);
        to.first_row = task->first_row;
    } else {
        from.offsets = from.wide ? (const void *)wide_bounds : narrow_bounds;
        to = (spg_finishing){
            .first_row = task->chunk, .scale = 1, .y = whole->partials, .y_stride = from.columns};
    }
    whole->sweep(&from, &to);
    if (task->chunk < 0)
        spg_settle_rows(whole->step, task->first_row, task->first_row + task->rows);
}

/* A hub is finished like any other row, with its chunks' partial results for terms. */
static void finish_hub(const product *whole, const spg_plan *plan, const spg_hub *hub)
{
    const int64_t bounds[] = {hub->first_chunk, hub->end_chunk};
    const spg_gathering from = {.rows = 1,
                                .columns = whole->gathering.columns,
                                .wide = true,
                                .offsets = bounds,
                                .indices = plan->chunk_numbers,
                                .source = whole->partials,
                                .source_stride = whole->gathering.columns,
                                .maximum = whole->gathering.maximum,
                                .sign = 1};
    spg_finishing to = whole->finishing;
    to.first_row = hub->row;
    whole->sweep(&from, &to);
    spg_settle_rows(whole->step, hub->row, hub->row + 1);
}

static spg_status native_step(const spg_operator *prepared, const spg_step *step, spg_error *error)
{
    const native_state *state = prepared->state;
    const spg_plan *plan = &state->plan;
    const spg_csr csr = spg_csr_of(prepared->matrix);
    const int64_t columns = spg_columns_of(step->y);
    const product whole = {
        .step = step,
        .sweep = spg_sweep_for(state->isa, step->y->dtype, columns),
        .gathering = spg_describe_gathering(&csr, step),
        .finishing = spg_describe_finishing(&csr, step),
        .entries = csr.entries,
        .partials = spg_alloc(plan->chunk_count, columns * spg_dtype_size(step->y->dtype))};
    if (!whole.partials)
        return spg_out_of_memory(error);

#pragma omp parallel num_threads(spg_threads_for((csr.entries + csr.rows) * (1 + columns / 8)))
    {
        /* Neighbouring tasks write neighbouring rows: long stretches keep a page to one thread. */
#pragma omp for schedule(dynamic, 1 + plan->task_count / 256)
        for (int64_t task = 0; task < plan->task_count; task++)
            run_task(&whole, &plan->tasks[task]);
#pragma omp for schedule(dynamic) nowait
        for (int64_t hub = 0; hub < plan->hub_count; hub++)
            finish_hub(&whole, plan, &plan->hubs[hub]);
    }
    spg_free(whole.partials);
    return SPG_OK;
}

static int native_longest_chain(const spg_operator *prepared, const spg_step *step)
{
    native_state *state = prepared->state;
    const spg_csr csr = spg_csr_of(prepared->matrix);
    if (state->plan.hub_count > 0 || !prepared->matrix->form.coalesced ||
        !spg_may_suit_wavefront(&csr, step))
        return 1;
    if (state->bandwidth == 0)
        state->bandwidth = spg_bandwidth(&csr);
    return spg_wavefront_depth(&csr, state->bandwidth, step);
}

static spg_status native_chain(const spg_operator *prepared, const spg_step *steps, int count,
                               spg_error *error)
{
    const native_state *state = prepared->state;
    const spg_csr csr = spg_csr_of(prepared->matrix);
    return spg_wavefront(&csr, state->bandwidth, state->isa, steps, count, error);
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
    const spg_csr csr = spg_csr_of(prepared->matrix);
    SPG_TRY(spg_isa_in_force(&state->isa, error));
    return spg_plan_create(&csr, &state->plan, error);
}

static void native_release(void *state)
{
    spg_plan_release(&((native_state *)state)->plan);
    spg_free(state);
}

void spg_native_use_isa(spg_operator *prepared, spg_isa isa)
{
    ((native_state *)prepared->state)->isa = isa;
}

const spg_backend_table SPG_NATIVE_BACKEND = {
    .id = SPG_BACKEND_NATIVE,
    .memory = &SPG_HOST_MEMORY,
    .open = native_open,
    .supports = native_supports,
    .prepare = native_prepare,
    .release = native_release,
    .step = native_step,
    .longest_chain = native_longest_chain,
    .chain = native_chain,
    .vectors = &SPG_HOST_VECTORS,
    .products = &SPG_NATIVE_PRODUCTS,
};
