#include "io/text/numbers.h"
#include "core/error.h"

#include <math.h>

enum {
    LONGEST_RESPELT = 128
};

static bool parse_plain(const char *start, const char *end, double *value)
{
    return start < end && spg_decimal_parse(start, end, value) == end;
}

bool spg_parse_number(spg_text text, bool decimal_comma, double *value)
{
    if (text.length == 1 && spg_is_digit(*text.start)) { /* most cells of a bag of words */
        *value = *text.start - '0';
        return true;
    }
    if (parse_plain(text.start, spg_text_end(text), value))
        return true;
    if (text.length < 2 || text.length > LONGEST_RESPELT)
        return false;
    char plain[LONGEST_RESPELT];
    for (size_t i = 0; i < text.length; i++) {
        const char character = text.start[i];
        plain[i] = (char)(character == 'D' || character == 'd' ? 'e'
                          : character == ',' && decimal_comma  ? '.'
                                                               : character);
    }
    return parse_plain(plain + (plain[0] == '+' && plain[1] != '-'), plain + text.length, value);
}

bool spg_parse_integer(spg_text text, int64_t *value)
{
    const bool negative = text.length > 0 && text.start[0] == '-';
    const size_t first = negative || (text.length > 0 && text.start[0] == '+');
    int64_t number = 0;
    for (size_t i = first; i < text.length; i++) {
        const int digit = text.start[i] - '0';
        if (!spg_is_digit(text.start[i]) || __builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, negative ? -digit : digit, &number))
            return false;
    }
    *value = number;
    return text.length > first;
}

bool spg_is_missing(spg_text cell)
{
    static const char *const WORDS[] = {"",     "NA",   "N/A", "NaN", "null",
                                        "#N/A", "<NA>", "\\N", NULL};
    return spg_text_among(cell, WORDS) >= 0;
}

bool spg_is_null_id(spg_text id)
{
    static const char *const SPELLINGS[] = {"NA",  "N/A", "n/a",  "#N/A", "<NA>", "\\N",
                                            "NaN", "nan", "None", "NULL", "null"};
    if (id.length < 2 || id.length > 4 || ((id.start[0] | 0x20) != 'n' && id.start[1] != 'N'))
        return false;
    for (size_t i = 0; i < SPG_COUNT_OF(SPELLINGS); i++)
        if (spg_text_equal(id, spg_text_of(SPELLINGS[i])))
            return true;
    return false;
}

bool spg_parse_count(spg_text cell, int64_t *count)
{
    double value;
    if (spg_parse_integer(cell, count))
        return *count >= 0;
    if (!spg_parse_number(cell, false, &value) || !(value >= 0 && value < 0x1p53) ||
        value != floor(value))
        return false;
    *count = (int64_t)value;
    return true;
}

spg_status spg_parse_index(spg_text cell, int64_t size, const char *what, int64_t *index,
                           spg_error *error)
{
    if (!spg_parse_count(cell, index) || *index < 1 || *index > size)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the %s is \"%.*s\", but the declared size allows 1 to %" PRId64, what,
                        SPG_QUOTED(cell), size);
    --*index;
    return SPG_OK;
}

bool spg_looks_grouped(spg_text number, char mark)
{
    const size_t sign = number.length > 0 && (*number.start == '-' || *number.start == '+');
    const size_t digits = number.length - sign - 1;
    if (digits < 4 || digits > 6 || number.start[number.length - 4] != mark ||
        number.start[sign] == '0')
        return false;
    for (size_t i = sign; i < number.length; i++)
        if (i != number.length - 4 && !spg_is_digit(number.start[i]))
            return false;
    return true;
}

const char *spg_grouping_doubt(char mark)
{
    return mark == ','
               ? "may have a comma between thousands; save it without, or pass --decimal-comma"
               : "may have a point between thousands, as other numbers have decimal commas; save "
                 "it without";
}
