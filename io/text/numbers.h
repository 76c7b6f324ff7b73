/* Numbers as files spell them. */
#ifndef SPG_IO_TEXT_NUMBERS_H
#define SPG_IO_TEXT_NUMBERS_H

#include "core/decimal.h"
#include "core/text.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the scanners read bytes as little-endian words");

/* The whole of `text` as a number: also with a plus sign, a Fortran D exponent, or a decimal comma.
 */
bool spg_parse_number(spg_text text, bool decimal_comma, double *value);

/* The whole of `text` as digits with an optional sign. */
bool spg_parse_integer(spg_text text, int64_t *value);

/* A size: an integer that is not negative, which some writers spell as a float. */
bool spg_parse_count(spg_text cell, int64_t *count);

/* An index from 1 to `size`, given back counted from 0. `what` names it in the error. */
SPG_MUST_USE spg_status spg_parse_index(spg_text cell, int64_t size, const char *what,
                                        int64_t *index, spg_error *error);

/* Whether a number may have `mark` between its thousands, as 1,500 and 12.345 may. */
bool spg_looks_grouped(spg_text number, char mark);

/* Why such a number is refused, to follow it in a message. */
const char *spg_grouping_doubt(char mark);

/* Empty, NA, N/A, #N/A, <NA>, \N, NaN or null, in any case. */
bool spg_is_missing(spg_text cell);

/* Whether an id is spelt exactly as some program writes a missing value. Nan and Na are names. */
bool spg_is_null_id(spg_text id);

/* The fast path for a plain id: one to nine digits with no leading zero. Returns their end, or
 * NULL. It reads eight bytes at once, so `at` must lie in a padded block. */
SPG_INLINE const char *spg_scan_id(const char *at, int32_t *id)
{
    const uint64_t each_byte = UINT64_C(0x0101010101010101);
    uint64_t word;
    memcpy(&word, at, sizeof word);
    word ^= '0' * each_byte;
    /* A byte is now a digit where it is below 10: adding 118 then leaves its top bit clear. */
    const uint64_t others = (word | (word + 118 * each_byte)) & (0x80 * each_byte);
    int length = others ? __builtin_ctzll(others) / 8 : 8;
    if (length == 0 || (length > 1 && *at == '0'))
        return NULL;
    /* Shift the digits to the end, then join neighbours: into pairs, fours, and all eight. */
    word <<= 64 - 8 * length;
    word = (word * (1 + (10 << 8)) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000FFFF0000FFFF);
    word = word * (1 + (UINT64_C(10000) << 32)) >> 32;
    if (length == 8 && spg_is_digit(at[8]))
        word = 10 * word + (uint64_t)(at[length++] - '0');
    *id = (int32_t)word;
    return at + length;
}

/* `spg_decimal_format_i64`, with a fast path: up to eight digits split into fours, pairs and
 * digits, side by side in one word. */
SPG_INLINE char *spg_format_integer(char *at, int64_t value)
{
    if (value < 0 || value >= 100000000)
        return spg_decimal_format_i64(at, value);
    const uint64_t fours = (uint32_t)value / 10000 | (uint64_t)((uint32_t)value % 10000) << 32;
    const uint64_t hundreds = fours * 5243 >> 19 & UINT64_C(0x0000007F0000007F); /* ≈ 2^19 / 100 */
    const uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = pairs * 103 >> 10 & UINT64_C(0x000F000F000F000F); /* ≈ 2^10 / 10 */
    const uint64_t digits = tens | (pairs - 10 * tens) << 8;
    const int zeros = __builtin_ctzll(digits | UINT64_C(1) << 56) / 8; /* the last always counts */
    const uint64_t word = (digits + '0' * UINT64_C(0x0101010101010101)) >> 8 * zeros;
    memcpy(at, &word, sizeof word);
    return at + 8 - zeros;
}

/* The fast path for a line of two ids and, unless `value` is NULL, a number, with one `separator`
 * between them. Returns the next line's start, or NULL for a line that needs the full scanner. */
SPG_INLINE const char *spg_scan_plain_line(const char *at, const char *end, char separator,
                                           int32_t *first, int32_t *second, double *value)
{
    at = spg_scan_id(at, first);
    if (!at || *at != separator || !(at = spg_scan_id(at + 1, second)))
        return NULL;
    if (value && (*at != separator || !(at = spg_decimal_parse(at + 1, end, value))))
        return NULL;
    if (*at == '\n')
        return at + 1;
    return at[0] == '\r' && at[1] == '\n' ? at + 2 : NULL;
}

#endif
