#include "formats/native/step.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "dense/cast.h"
#include "dense/promote.h"
#include "dense/reals.h"
#include "formats/backend/overflow.h"
#include "formats/native/describe.h"
#include "formats/native/native.h"

/* One step, as the SpMM kernel's arguments for a single task of all rows. */
typedef struct product {
    const spg_stepper *stepper;
    const spg_step *step;
    spg_spmm_fn spmm;
    spg_main_loop main_loop;
    spg_epilogue epilogue;
    /* In the dtype of the sums: a row for each chunk of each hub, and for halves three for each
     * hub. */
    char *partials;
} product;

static void run_task(const product *whole, const spg_task *task)
{
    spg_main_loop from = whole->main_loop;
    spg_epilogue to = whole->epilogue;
    from.rows = task->rows;
    if (task->end_entry + from.lookahead > whole->stepper->csr.entries)
        from.lookahead = 0;

    const int64_t wide_bounds[] = {task->first_entry, task->end_entry};
    const int32_t narrow_bounds[] = {(int32_t)task->first_entry, (int32_t)task->end_entry};
    if (task->chunk < 0) {
        from.offsets = (const char *)from.offsets + task->first_row * spg_index_size(from.wide);
        to.first_row = task->first_row;
    } else {
        from.offsets = from.wide ? (const void *)wide_bounds : narrow_bounds;
        to = (spg_epilogue){.first_row = task->chunk,
                            .scale = 1,
                            .y = whole->partials,
                            .y_stride = from.columns,
                            .keeps_sums = true};
    }
    whole->spmm(&from, &to);
    if (task->chunk < 0)
        spg_clamp_and_reset_rows(whole->step, task->first_row, task->first_row + task->rows);
}

static spg_run row_of(const spg_tensor *operand, int64_t row)
{
    const int64_t offset =
        row * spg_stride_of(operand, 0) * (int64_t)spg_dtype_size(operand->dtype);
    return spg_packed_run((char *)spg_elements(operand) + offset, operand->dtype);
}

/* A hub's partial sums are float32, so the float32 kernel ends it, on copies of X's and Z's row. */
static void finish_in_float32(const product *whole, const spg_hub *hub, const spg_main_loop *from,
                              spg_epilogue to)
{
    const spg_plan *plan = &whole->stepper->plan;
    const spg_step *step = whole->step;
    const int64_t columns = from->columns;
    float *x = (float *)whole->partials + (plan->chunk_count + 3 * (hub - plan->hubs)) * columns,
          *z = x + columns, *y = z + columns;
    if (step->loops)
        spg_cast_run(spg_packed_run(x, SPG_FLOAT32), row_of(step->x, hub->row), columns);
    if (step->z)
        spg_cast_run(spg_packed_run(z, SPG_FLOAT32), row_of(step->z, hub->row), columns);
    to.x = x, to.z = step->z ? z : NULL, to.y = y;
    to.x_stride = to.z_stride = to.y_stride = 0;
    to.streaming = false;
    spg_spmm_for(whole->stepper->isa, SPG_FLOAT32, columns)(from, &to);
    for (int64_t column = 0; column < columns; column++)
        spg_set_float(row_of(step->y, hub->row).data, step->y->dtype, column, y[column]);
}

/* Reduces a hub's partial results, as the terms of one row, and applies the epilogue. */
static void finish_hub(const product *whole, const spg_hub *hub)
{
    const int64_t bounds[] = {hub->first_chunk, hub->end_chunk};
    const spg_main_loop from = {.rows = 1,
                                .columns = whole->main_loop.columns,
                                .wide = true,
                                .offsets = bounds,
                                .indices = whole->stepper->plan.chunk_numbers,
                                .source = whole->partials,
                                .source_stride = whole->main_loop.columns,
                                .maximum = whole->main_loop.maximum,
                                .sign = 1};
    spg_epilogue to = whole->epilogue;
    to.first_row = hub->row;
    if (spg_is_half(whole->step->y->dtype))
        finish_in_float32(whole, hub, &from, to);
    else
        whole->spmm(&from, &to);
    spg_clamp_and_reset_rows(whole->step, hub->row, hub->row + 1);
}

/* Returns whether any task overflowed. */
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
        .spmm = spg_spmm_for(stepper->isa, step->y->dtype, spg_columns_of(step->y)),
        .main_loop = spg_describe_main_loop(csr, step),
        .epilogue = spg_describe_epilogue(csr, step),
        .partials =
            spg_alloc(stepper->plan.chunk_count +
                          (spg_is_half(step->y->dtype) ? 3 * stepper->plan.hub_count : 0),
                      spg_columns_of(step->y) * spg_dtype_size(spg_working_dtype(step->y->dtype)))};
    if (!whole.partials)
        return spg_out_of_memory(error);
    const bool overflowed = run_tasks(&whole, spg_threads_for_step(csr, spg_columns_of(step->y)));
    spg_free(whole.partials);
    return spg_check_overflow(step, overflowed, error);
}
