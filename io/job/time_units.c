#include "io/job/time_units.h"

#include "io/text/times.h"

typedef struct unit {
    double least, most; /* of the times from about 1973 to 2096 */
    const char *name, *format;
} unit;

static const unit UNITS[] = {
    {1e8, 4e9, "seconds", "s"},         {1e11, 4e12, "milliseconds", "ms"},
    {1e14, 4e15, "microseconds", "us"}, {1e17, 4e18, "nanoseconds", "ns"},
    {19e6, 21e6, "dates", "%Y%m%d"},    {19e12, 21e12, "dates with a clock", "%Y%m%d%H%M%S"}};

enum {
    DATES = 4 /* among the units */
};

static double time_at(const spg_column *times, int64_t row)
{
    const void *values = spg_elements(times->values);
    return times->values->dtype == SPG_INT64
               ? spg_ticks_as_real(((const int64_t *)values)[row], times->clock.digits)
               : ((const double *)values)[row];
}

static bool is_a_date(double time)
{
    const int date = (int)time, month = date / 100 % 100, day = date % 100;
    return time == date && month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

/* The unit that a sample of the times all fit, or NULL. `span` may be NULL. */
static const unit *guess_unit(const spg_column *times, double *span)
{
    const int64_t count = spg_tensor_numel(times->values);
    double least = INFINITY, most = -INFINITY;
    bool are_dates = true;
    for (int64_t row = 0; row < count; row += 1 + count / 4096) {
        const double time = time_at(times, row);
        least = fmin(least, time);
        most = fmax(most, time);
        are_dates = are_dates && fabs(time) < UNITS[DATES].most && is_a_date(time);
    }
    if (span)
        *span = most - least;
    for (const unit *each = UNITS; count > 0 && each < UNITS + SPG_COUNT_OF(UNITS); each++)
        if (least >= each->least && most < each->most && (each != UNITS + DATES || are_dates))
            return each;
    return NULL;
}

spg_status spg_check_seconds(spg_job *job, const spg_column *times, double window)
{
    double span;
    const unit *likely = guess_unit(times, &span);
    if (likely && likely >= UNITS + DATES)
        return SPG_FAIL(&job->error, SPG_ERROR_INPUT,
                        "--window takes the times for seconds, but they look like %s; pass "
                        "--time-format %s, or else --time-format s",
                        likely->name, likely->format);
    if (likely && likely != UNITS)
        spg_warn(
            &job->log,
            "--window takes the times for seconds, but they look like %s; see --time-format %s",
            likely->name, likely->format);
    if (!likely && span > 0 && window > span)
        spg_warn(&job->log,
                 "--window takes the times for seconds, and they span only about %.6g; a window "
                 "with no unit is in the column's own",
                 span);
    return SPG_OK;
}

spg_status spg_require_one_clock(spg_job *job, const spg_column *asked, const spg_column *times)
{
    const char *title = spg_title_of(job->given.at);
    if (!spg_clocks_agree(asked->clock.kind, times->clock.kind))
        return SPG_FAIL(
            &job->error, SPG_ERROR_INPUT,
            "%s has %s, but the edges have %s, so their order is not known; write them alike%s",
            title, spg_describe_clock(asked->clock.kind), spg_describe_clock(times->clock.kind),
            times->clock.kind == SPG_CLOCK_NUMBER && asked->clock.kind == SPG_CLOCK_UTC
                ? ", or give the edges' unit, as in --time-format s"
                : "");
    const bool are_numbers = times->clock.kind == SPG_CLOCK_NUMBER;
    const unit *own = are_numbers ? guess_unit(asked, NULL) : NULL,
               *theirs = own ? guess_unit(times, NULL) : NULL;
    if (!theirs || own == theirs)
        return SPG_OK;
    return SPG_FAIL(
        &job->error, SPG_ERROR_INPUT,
        "the times of %s look like %s, but those of the edges like %s; write them alike", title,
        own->name, theirs->name);
}
