/* Exact, locale-free conversion between binary floats and decimal text. */
#ifndef SPG_CORE_DECIMAL_H
#define SPG_CORE_DECIMAL_H

#include <spargo/base.h>

SPG_BEGIN_DECLARATIONS

/* No conversion writes more characters. */
#define SPG_DECIMAL_ROOM 32

/* Reads a number from the start of [begin, end), and returns where it stops. NULL when there is
 * none. */
const char *spg_decimal_parse(const char *begin, const char *end, double *value);

/* Write the fewest digits that read back exactly, with no terminator, and return their end. */
char *spg_decimal_format_f32(char *text, float value);
char *spg_decimal_format_f64(char *text, double value);
char *spg_decimal_format_i64(char *text, int64_t value);

SPG_END_DECLARATIONS

#endif
