#include "formats/native/step.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "formats/backend/overflow.h"
#include "formats/native/describe.h"
#include "formats/native/native.h"

/* One step, laid out for the sweep as if it were a single task. */
typedef struct product {
    const spg_stepper *stepper;
    const spg_step *step;
    spg_sweep_fn sweep;
    spg_gathering gathering;
    spg_finishing finishing;
    void *partials; /* a row for each chunk of each hub */
} product;

static void run_task(const product *whole, const spg_task *task)
{
    spg_gathering from = whole->gathering;
    spg_finishing to = whole->finishing;
    from.rows = task->rows;
    if (!task->scattered || task->end_entry + from.lookahead > whole->stepper->csr.entries)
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
static void finish_hub(const product *whole, const spg_hub *hub)
{
    const int64_t bounds[] = {hub->first_chunk, hub->end_chunk};
    const spg_gathering from = {.rows = 1,
                                .columns = whole->gathering.columns,
                                .wide = true,
                                .offsets = bounds,
                                .indices = whole->stepper->plan.chunk_numbers,
                                .source = whole->partials,
                                .source_stride = whole->gathering.columns,
                                .maximum = whole->gathering.maximum,
                                .sign = 1};
    spg_finishing to = whole->finishing;
    to.first_row = hub->row;
    whole->sweep(&from, &to);
    spg_settle_rows(whole->step, hub->row, hub->row + 1);
}

/* Returns whether any of them overflowed. */
static bool run_tasks(const product *whole, int threads)
{
    const spg_plan *plan = &whole->stepper->plan;
    bool overflowed = false;
#pragma omp parallel num_threads(threads) reduction(|| : overflowed)
    {
        spg_take_overflow_flag();
        /* Neighbouring tasks write neighbouring rows: long stretches keep a page to one thread. */
#pragma omp for schedule(dynamic, 1 + plan->task_count / 256)
        for (int64_t task = 0; task < plan->task_count; task++)
            run_task(whole, &plan->tasks[task]);
#pragma omp for schedule(dynamic) nowait
        for (int64_t hub = 0; hub < plan->hub_count; hub++)
            finish_hub(whole, &plan->hubs[hub]);
        overflowed = spg_take_overflow_flag();
    }
    return overflowed;
}

spg_status spg_take_step(const spg_stepper *stepper, const spg_step *step, spg_error *error)
{
    const spg_csr *csr = &stepper->csr;
    const product whole = {
        .stepper = stepper,
        .step = step,
        .sweep = spg_sweep_for(stepper->isa, step->y->dtype, spg_columns_of(step->y)),
        .gathering = spg_describe_gathering(csr, step),
        .finishing = spg_describe_finishing(csr, step),
        .partials = spg_alloc(stepper->plan.chunk_count, spg_row_bytes(step->y))};
    if (!whole.partials)
        return spg_out_of_memory(error);
    const bool overflowed = run_tasks(&whole, spg_threads_for_step(csr, spg_columns_of(step->y)));
    spg_free(whole.partials);
    return spg_check_overflow(step, overflowed, error);
}
