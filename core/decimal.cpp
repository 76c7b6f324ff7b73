// The library's only C++: from_chars and to_chars are five times the speed of strtod and printf.
#include "core/decimal.h"

#include <charconv>

const char *spg_decimal_parse(const char *begin, const char *end, double *value)
{
    const auto [stop, failure] = std::from_chars(begin, end, *value);
    if (failure != std::errc::result_out_of_range)
        return failure == std::errc() ? stop : nullptr;
    long double wide; // rounds to zero or infinity, as strtod would
    if (std::from_chars(begin, end, wide).ec != std::errc())
        return nullptr;
    *value = static_cast<double>(wide);
    return stop;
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
