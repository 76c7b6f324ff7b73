/* Ids that are whole numbers, in any notation: 3, +3, 3.0 or 3.000e+00, but not 003. */
#ifndef SPG_GRAPH_NAMES_INTEGER_ID_H
#define SPG_GRAPH_NAMES_INTEGER_ID_H

#include "core/text.h"

#include <spargo/names.h>

/* Up to 38 digits: ids past 2^64 exist. */
__extension__ typedef __int128 spg_whole;

typedef enum spg_wholeness {
    SPG_NOT_WHOLE,
    SPG_WHOLE,
    SPG_WHOLE_BUT_ROUNDED /* it went through a float and has lost digits, as 1.23457E+18 has */
} spg_wholeness;

spg_wholeness spg_parse_whole(spg_text text, spg_whole *value);

/* Writes the plain decimal form, terminated, to `buffer`. */
spg_text spg_format_whole(spg_whole value, spg_name_buffer *buffer);

static inline bool spg_whole_fits_int64(spg_whole value)
{
    return value >= INT64_MIN && value <= INT64_MAX;
}

#endif
