#include "graph/events/windows.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "formats/backend/backend.h"
#include "graph/model/precision.h"

/* The fewest decimals that give a length, so that 0.1 is a tenth. */
static int count_decimals(double length)
{
    int digits = 0;
    for (long double power = 1;
         digits < SPG_MOST_CLOCK_DIGITS && (double)(roundl(length * power) / power) != length;
         power *= 10)
        digits++;
    return digits;
}

/* int64 or float64 times as float64, or as the keys of those. */
static spg_status convert_times(const spg_tensor *times, int digits, bool to_keys,
                                spg_tensor **result, spg_error *error)
{
    const int64_t count = spg_tensor_numel(times);
    SPG_TRY(spg_empty_vector(to_keys ? SPG_INT64 : SPG_FLOAT64, count, result, error));
    const void *given = spg_elements(times);
    void *converted = spg_elements(*result);
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t i = 0; i < count; i++) {
        const double time = times->dtype == SPG_INT64
                                ? spg_ticks_as_real(((const int64_t *)given)[i], digits)
                                : ((const double *)given)[i];
        if (to_keys)
            ((int64_t *)converted)[i] = spg_key_of_real(time);
        else
            ((double *)converted)[i] = time;
    }
    return SPG_OK;
}

static spg_status take_lengths(const spg_neighbor_options *options, spg_windows *windows,
                               spg_error *error)
{
    windows->count = options->window_count > 0 ? options->window_count : 1;
    windows->lengths = spg_alloc(windows->count, sizeof *windows->lengths);
    windows->ticks = spg_alloc_zeroed(windows->count, sizeof *windows->ticks);
    if (!windows->lengths || !windows->ticks)
        return spg_out_of_memory(error);
    for (int i = 0; i < windows->count; i++) {
        windows->lengths[i] = options->window_count > 0 ? options->windows[i] : INFINITY;
        if (!(windows->lengths[i] > 0) || (!options->times && options->window_count > 0))
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                            "a window is longer than 0, and needs times");
    }
    return SPG_OK;
}

/* No two int64 times lie 2^64 apart. */
static void count_in_ticks(int event_digits, int row_digits, spg_windows *windows)
{
    int digits = (int)spg_max_i64(event_digits, row_digits);
    for (int i = 0; i < windows->count; i++) {
        windows->lengths[i] = windows->lengths[i] < 0x1p64 ? windows->lengths[i] : INFINITY;
        digits = (int)spg_max_i64(digits, count_decimals(windows->lengths[i]));
    }
    windows->per_event_tick = spg_power_of_ten(digits - event_digits);
    windows->per_row_tick = spg_power_of_ten(digits - row_digits);
    for (int i = 0; i < windows->count; i++) {
        const int own = count_decimals(windows->lengths[i]);
        if (windows->lengths[i] < INFINITY)
            windows->ticks[i] =
                (spg_whole)roundl(windows->lengths[i] * (long double)spg_power_of_ten(own)) *
                spg_power_of_ten(digits - own);
    }
}

spg_status spg_prepare_windows(const spg_frame *events, const spg_neighbor_options *options,
                               spg_windows *windows, spg_error *error)
{
    SPG_TRY(take_lengths(options, windows, error));
    if (!options->times)
        return SPG_OK;
    const spg_column *times = spg_frame_find(events, SPG_ROLE_TIME, (spg_text){0});
    const bool rows_are_real = spg_dtype_is_floating_point(options->times->dtype);
    bool are_finite;
    if (!times)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the graph has no times; make it from its table, with --time-column");
    SPG_TRY(spg_is_all_finite(options->times, &are_finite, error));
    if (!are_finite || (unsigned)options->time_digits > SPG_MOST_CLOCK_DIGITS)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "times are finite, and have at most %d digits after the point",
                        SPG_MOST_CLOCK_DIGITS);
    SPG_TRY(spg_pack_on(SPG_DEVICE_CPU, options->times, rows_are_real ? SPG_FLOAT64 : SPG_INT64,
                        &windows->row_times, error));
    windows->are_real = rows_are_real || times->values->dtype == SPG_FLOAT64;
    if (!windows->are_real) {
        windows->event_keys = spg_tensor_retain(times->values);
        count_in_ticks(times->clock.digits, options->time_digits, windows);
        return SPG_OK;
    }
    spg_tensor *reals;
    SPG_TRY(convert_times(windows->row_times, options->time_digits, false, &reals, error));
    spg_tensor_release(windows->row_times);
    windows->row_times = reals;
    return convert_times(times->values, times->clock.digits, true, &windows->event_keys, error);
}

void spg_windows_release(spg_windows *windows)
{
    spg_tensor_release(windows->event_keys);
    spg_tensor_release(windows->row_times);
    spg_free(windows->lengths);
    spg_free(windows->ticks);
}
