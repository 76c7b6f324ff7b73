/* arange, linspace and logspace. Each element comes from its position, so no error builds up. */
#include "core/error.h"
#include "dense/cast.h"
#include "dense/map.h"
#include "dense/promote.h"

#include <complex.h>
#include <math.h>

typedef struct progression {
    spg_scalar start, step;
} progression;

static void count_integers(const spg_map_block *block, const void *context)
{
    const progression *range = context;
    int64_t *out = block->output;
    for (int64_t i = 0; i < block->count; i++)
        out[i] =
            (int64_t)(range->start.integer + (uint64_t)(block->position + i) * range->step.integer);
}

static void count_reals(const spg_map_block *block, const void *context)
{
    const progression *range = context;
    const double start = spg_scalar_real(range->start), step = spg_scalar_real(range->step);
    double *out = block->output;
    for (int64_t i = 0; i < block->count; i++)
        out[i] = start + (double)(block->position + i) * step;
}

/* These two give -1 where the step leads away from the end, or nowhere. */
static int64_t integer_steps(int64_t start, int64_t end, int64_t step)
{
    if (step == 0 || (step > 0 ? end < start : end > start))
        return -1;
    const uint64_t distance = step > 0 ? (uint64_t)end - start : (uint64_t)start - end;
    const uint64_t stride = step > 0 ? (uint64_t)step : -(uint64_t)step;
    const uint64_t steps = distance / stride + (distance % stride != 0);
    return steps > INT64_MAX ? INT64_MAX : (int64_t)steps;
}

static int64_t real_steps(double start, double end, double step)
{
    const double steps = (end - start) / step;
    if (step == 0 || !isfinite(start) || !isfinite(end) || !(steps >= 0))
        return -1;
    return steps >= 0x1p63 ? INT64_MAX : (int64_t)ceil(steps);
}

spg_status spg_arange(spg_dtype dtype, spg_scalar start, spg_scalar end, spg_scalar step,
                      spg_tensor **result, spg_error *error)
{
    SPG_TRY(spg_require_fit(start, SPG_FLOAT64, error));
    SPG_TRY(spg_require_fit(end, SPG_FLOAT64, error));
    SPG_TRY(spg_require_fit(step, SPG_FLOAT64, error));
    const bool exact =
        spg_scalar_is_exact(start) && spg_scalar_is_exact(end) && spg_scalar_is_exact(step);
    dtype = spg_dtype_or(dtype, exact ? SPG_INT64 : SPG_FLOAT32);
    SPG_TRY(spg_require_domain("arange", dtype, SPG_REALS, error));
    const double from = spg_scalar_real(start), to = spg_scalar_real(end),
                 by = spg_scalar_real(step);
    const int64_t count =
        exact ? integer_steps(start.integer, end.integer, step.integer) : real_steps(from, to, by);
    if (count < 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "arange cannot get from %g to %g by steps of %g; give finite ends, and a "
                        "step toward the second",
                        from, to, by);
    const progression range = {start, step};
    const spg_map map = {exact ? count_integers : count_reals, &range,
                         .output_dtype = exact ? SPG_INT64 : SPG_FLOAT64};
    return spg_generate(&map, dtype, 1, &count, result, error);
}

typedef struct spacing {
    spg_scalar start, end;
    int64_t steps;
    bool is_complex;
    bool is_logarithmic;
    double base;
} spacing;

/* Measured from the nearer end, so that both ends are exact. */
static double interpolate(double start, double end, int64_t position, int64_t steps)
{
    if (position == 0)
        return start;
    const double step = (end - start) / (double)(steps - 1);
    return position < steps / 2 ? start + step * (double)position
                                : end - step * (double)(steps - 1 - position);
}

static void space_evenly(const spg_map_block *block, const void *context)
{
    const spacing *space = context;
    const double start = spg_scalar_real(space->start), end = spg_scalar_real(space->end);
    double complex *out = block->output;
    for (int64_t i = 0; i < block->count; i++) {
        const int64_t position = block->position + i;
        const double real = interpolate(start, end, position, space->steps);
        out[i] = real + I * interpolate(space->start.imaginary, space->end.imaginary, position,
                                        space->steps);
        if (space->is_logarithmic)
            out[i] = space->is_complex ? cpow(space->base, out[i]) : pow(space->base, real);
    }
}

static spg_status make_spaced(const char *name, spg_dtype dtype, spacing space, spg_tensor **result,
                              spg_error *error)
{
    const bool has_complex_end =
        space.start.dtype == SPG_COMPLEX128 || space.end.dtype == SPG_COMPLEX128;
    dtype = spg_dtype_or(dtype, has_complex_end ? SPG_COMPLEX64 : SPG_FLOAT32);
    SPG_TRY(spg_require_domain(name, dtype, SPG_NUMBERS, error));
    SPG_TRY(spg_require_fit(space.start, dtype, error));
    SPG_TRY(spg_require_fit(space.end, dtype, error));
    if (space.steps < 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%s needs 0 steps or more, not %" PRId64, name,
                        space.steps);
    if (spg_dtype_is_exact(dtype)) {
        space.start = spg_real(trunc(spg_scalar_real(space.start)));
        space.end = spg_real(trunc(spg_scalar_real(space.end)));
    }
    space.is_complex = spg_dtype_is_complex(dtype);
    const spg_map map = {space_evenly, &space, .output_dtype = SPG_COMPLEX128};
    return spg_generate(&map, dtype, 1, &space.steps, result, error);
}

spg_status spg_linspace(spg_dtype dtype, spg_scalar start, spg_scalar end, int64_t steps,
                        spg_tensor **result, spg_error *error)
{
    return make_spaced("linspace", dtype, (spacing){start, end, steps, .is_logarithmic = false},
                       result, error);
}

spg_status spg_logspace(spg_dtype dtype, spg_scalar start, spg_scalar end, int64_t steps,
                        double base, spg_tensor **result, spg_error *error)
{
    return make_spaced("logspace", dtype,
                       (spacing){start, end, steps, .is_logarithmic = true, .base = base}, result,
                       error);
}
