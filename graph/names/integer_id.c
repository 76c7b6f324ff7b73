#include "graph/names/integer_id.h"

#include "core/decimal.h"

enum {
    MOST_DIGITS = 38
};

/* Spreadsheets switch to a short exponent form from here on. */
static const int64_t SMALLEST_ROUNDED = INT64_C(100000000000);
static const int64_t LARGEST_EXACT_DOUBLE = INT64_C(1) << 53;

/* Appends a run of digits to `value`. Returns their count, or -1 when there are too many. */
static int take_digits(const char **at, const char *end, int digits_so_far, spg_whole *value)
{
    int count = 0;
    for (; *at < end && spg_is_digit(**at); ++*at) {
        if (digits_so_far + ++count > MOST_DIGITS)
            return -1;
        *value = *value * 10 + (**at - '0');
    }
    return count;
}

static bool take_either(const char **at, const char *end, char one, char other)
{
    const bool found = *at < end && (**at == one || **at == other);
    *at += found;
    return found;
}

static bool take_sign_is_minus(const char **at, const char *end)
{
    return take_either(at, end, '+', '-') && (*at)[-1] == '-';
}

/* value · 10^shift, where that is whole and not too long. */
static bool shift_point(spg_whole *value, int digits, spg_whole shift)
{
    if (shift + digits > MOST_DIGITS || shift < -MOST_DIGITS)
        return false;
    for (; shift > 0; shift--)
        *value *= 10;
    for (; shift < 0 && *value % 10 == 0; shift++)
        *value /= 10;
    return shift == 0;
}

spg_wholeness spg_parse_whole(spg_text text, spg_whole *value)
{
    const char *at = text.start, *end = spg_text_end(text);
    const bool negative = take_sign_is_minus(&at, end);
    const char *first = at;
    spg_whole magnitude = 0, exponent = 0;
    const int whole_digits = take_digits(&at, end, 0, &magnitude);
    if (whole_digits <= 0 || (whole_digits > 1 && *first == '0'))
        return SPG_NOT_WHOLE;
    const bool plain = at == end;
    const int decimals =
        take_either(&at, end, '.', ',') ? take_digits(&at, end, whole_digits, &magnitude) : 0;
    /* "1,000" may be a thousand. */
    if (decimals < 0 || (decimals == 3 && at == end && first[whole_digits] == ','))
        return SPG_NOT_WHOLE;
    if (take_either(&at, end, 'e', 'E')) {
        const bool small = take_sign_is_minus(&at, end);
        if (take_digits(&at, end, MOST_DIGITS - 3, &exponent) <= 0)
            return SPG_NOT_WHOLE;
        exponent = small ? -exponent : exponent;
    }
    if (at != end || !shift_point(&magnitude, whole_digits + decimals, exponent - decimals))
        return SPG_NOT_WHOLE;
    *value = negative ? -magnitude : magnitude;
    const bool cut_short = exponent > decimals && magnitude >= SMALLEST_ROUNDED;
    return cut_short || (!plain && magnitude > LARGEST_EXACT_DOUBLE) ? SPG_WHOLE_BUT_ROUNDED
                                                                     : SPG_WHOLE;
}

spg_text spg_format_whole(spg_whole value, spg_name_buffer *buffer)
{
    if (spg_whole_fits_int64(value)) {
        char *end = spg_decimal_format_i64(buffer->text, (int64_t)value);
        *end = '\0';
        return spg_text_between(buffer->text, end);
    }
    char *end = buffer->text + sizeof buffer->text - 1, *start = end;
    *end = '\0';
    for (spg_whole rest = value < 0 ? -value : value; rest > 0; rest /= 10)
        *--start = (char)('0' + (int)(rest % 10));
    if (value < 0)
        *--start = '-';
    return spg_text_between(start, end);
}
