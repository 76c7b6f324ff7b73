// The library's only C++: from_chars and to_chars are five times the speed of strtod and printf.
#include "core/decimal.h"

#include <charconv>

const char *spg_decimal_parse(const char *begin, const char *end, double *value)
{
    const auto [stop, failure] = std::from_chars(begin, end, *value);
    return failure == std::errc() ? stop : nullptr;
}

char *spg_decimal_format_f32(char *text, float value)
{
    return std::to_chars(text, text + SPG_DECIMAL_ROOM, value).ptr;
}

char *spg_decimal_format_f64(char *text, double value)
{
    return std::to_chars(text, text + SPG_DECIMAL_ROOM, value).ptr;
}

char *spg_decimal_format_i64(char *text, int64_t value)
{
    return std::to_chars(text, text + SPG_DECIMAL_ROOM, value).ptr;
}
