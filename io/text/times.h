/* Times as text: numbers, ISO 8601, and what a strptime format says. */
#ifndef SPG_IO_TEXT_TIMES_H
#define SPG_IO_TEXT_TIMES_H

#include "graph/model/frame.h"

enum {
    SPG_SECONDS_PER_DAY = 86400
};

/* Exactly ticks · 10^-digits. */
typedef struct spg_time {
    int64_t ticks;
    int digits;
    spg_clock_kind kind;
} spg_time;

/* The digits that a format such as "ms" moves a number's point by, to make seconds of it; else -1.
 */
int spg_digits_of_unit(const char *format);

/* `format` may be NULL. A failure says what is wrong with the cell, and how to have it read. */
SPG_MUST_USE spg_status spg_parse_time(spg_text cell, const char *format, spg_time *time,
                                       spg_error *error);

/* As a decimal number, or in ISO 8601. */
spg_text spg_format_time(int64_t ticks, const spg_clock *clock, spg_name_buffer *buffer);

/* A date is a local time. */
static inline bool spg_clocks_agree(spg_clock_kind a, spg_clock_kind b)
{
    return (a == SPG_CLOCK_DATE ? SPG_CLOCK_LOCAL : a) ==
           (b == SPG_CLOCK_DATE ? SPG_CLOCK_LOCAL : b);
}

/* "times with a zone" and the like. */
const char *spg_describe_clock(spg_clock_kind kind);

#endif
