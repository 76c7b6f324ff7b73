/* Times as int64 keys that order as they do, and the exact bounds of each row's windows in those.
 */
#ifndef SPG_GRAPH_EVENTS_WINDOWS_H
#define SPG_GRAPH_EVENTS_WINDOWS_H

#include "graph/events/events.h"

#include <math.h>

/* Starts zeroed. Without times, every bound takes in all events. */
typedef struct spg_windows {
    spg_tensor *event_keys, *row_times;
    bool are_real; /* some times are float64, so all are */
    int count;
    double *lengths;                        /* INFINITY for all */
    spg_whole *ticks;                       /* the lengths, in the unit of the finest clock */
    spg_whole per_row_tick, per_event_tick; /* how many of that unit */
} spg_windows;

/* Release the windows whatever the outcome. */
SPG_MUST_USE spg_status spg_prepare_windows(const spg_frame *events,
                                            const spg_neighbor_options *options,
                                            spg_windows *windows, spg_error *error);
void spg_windows_release(spg_windows *windows);

/* Keys of doubles, in which -0 is 0. */
static inline int64_t spg_key_of_real(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits < 0 ? INT64_MIN - bits : bits;
}

static inline double spg_real_of_key(int64_t key)
{
    double value;
    memcpy(&value, &(int64_t){key < 0 ? INT64_MIN - key : key}, sizeof value);
    return value;
}

/* The least key whose time is at least the row's minus a window's length, or minus nothing where
 * `window` is negative. */
SPG_INLINE int64_t spg_window_bound(const spg_windows *windows, int64_t row, int window)
{
    if (!windows->row_times || (window >= 0 && windows->lengths[window] == INFINITY))
        return window < 0 ? INT64_MAX : INT64_MIN;
    const void *times = spg_elements(windows->row_times);
    if (windows->are_real)
        return spg_key_of_real(((const double *)times)[row] -
                               (window < 0 ? 0 : windows->lengths[window]));
    spg_whole bound = ((const int64_t *)times)[row] * windows->per_row_tick -
                      (window < 0 ? 0 : windows->ticks[window]);
    if (windows->per_event_tick > 1)
        bound = bound / windows->per_event_tick + (bound % windows->per_event_tick > 0);
    return bound > INT64_MAX ? INT64_MAX : bound < INT64_MIN ? INT64_MIN : (int64_t)bound;
}

#endif
