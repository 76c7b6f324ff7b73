#include "io/text/id_pairs.h"

#include "io/text/numbers.h"

typedef struct pair_list {
    spg_pair_form form;
    int32_t *firsts, *seconds;
    int64_t count;
} pair_list;

SPG_INLINE bool add_pair(pair_list *list, uint32_t first, uint32_t second)
{
    first -= list->form.lowest;
    second -= list->form.lowest;
    if (first >= list->form.counts[0] || second >= list->form.counts[1])
        return false;
    list->firsts[list->count] = (int32_t)first;
    list->seconds[list->count++] = (int32_t)second;
    return true;
}

#ifdef __x86_64__
#include <emmintrin.h>

/* Read one by one, each id waits for the length of the last. So the ends of all ids in a window are
 * found at once. It holds three lines of two eight-digit ids, a separator and a CRLF. */
enum {
    WINDOW = 64,
    LINES_PER_WINDOW = 3,
    MOST_DIGITS = 8
};

/* A bit for each byte that is no digit. The last two are always set, so that a search ends. */
SPG_INLINE uint64_t find_stops(const char *window)
{
    uint64_t stops = UINT64_C(3) << (WINDOW - 2);
    for (int i = 0; i < WINDOW; i += sizeof(__m128i)) {
        /* The digits become the ten lowest signed bytes. */
        const __m128i bytes =
            _mm_add_epi8(_mm_loadu_si128((const __m128i *)(window + i)), _mm_set1_epi8(128 - '0'));
        stops |= (uint64_t)_mm_movemask_epi8(_mm_cmpgt_epi8(bytes, _mm_set1_epi8(INT8_MIN + 9)))
                 << i;
    }
    return stops;
}

SPG_INLINE const char *take_stop(const char *window, uint64_t *stops)
{
    const char *stop = window + (unsigned)__builtin_ctzll(*stops);
    *stops &= *stops - 1;
    return stop;
}

SPG_INLINE bool is_short_id(const char *start, const char *stop)
{
    return (size_t)(stop - start - 1) < MOST_DIGITS && (*start != '0' || stop == start + 1);
}

/* The id's digits at the end of a word. */
SPG_INLINE int64_t load_digits(const char *start, const char *stop)
{
    uint64_t word;
    memcpy(&word, start, sizeof word);
    return (int64_t)(word << (64 - 8 * (stop - start)));
}

/* Joins neighbouring digits into pairs, fours and eights. Each id is then one half of the result.
 */
SPG_INLINE uint64_t convert_both(int64_t first, int64_t second)
{
    const __m128i digits = _mm_and_si128(_mm_set_epi64x(second, first), _mm_set1_epi8(0x0F));
    const __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(1 + (10 << 8))), 8);
    const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(100 + (1 << 16)));
    return (uint64_t)_mm_cvtsi128_si64(
        _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(10000 + (1 << 16))));
}

/* Returns the next line's start, or NULL. */
SPG_INLINE const char *take_short_line(const char *at, const char *window, uint64_t *stops,
                                       pair_list *list)
{
    const char *middle = take_stop(window, stops), *stop = take_stop(window, stops), *last = stop;
    if (!is_short_id(at, middle) || *middle != list->form.separator ||
        !is_short_id(middle + 1, stop))
        return NULL;
    if (*stop != '\n') {
        if (*stop != '\r' || stop[1] != '\n')
            return NULL;
        last = take_stop(window, stops);
    }
    const uint64_t ids = convert_both(load_digits(at, middle), load_digits(middle + 1, stop));
    return add_pair(list, (uint32_t)ids, (uint32_t)(ids >> 32)) ? last + 1 : NULL;
}

/* Leaves the last few lines, so that none needs a test for the end. */
SPG_INLINE const char *take_short_lines(const char *at, const char *end, pair_list *list)
{
    while (end - at >= WINDOW) {
        const char *window = at;
        uint64_t stops = find_stops(window);
#pragma GCC unroll 3
        for (int line = 0; line < LINES_PER_WINDOW; line++) {
            const char *next = take_short_line(at, window, &stops, list);
            if (!next)
                return at;
            at = next;
        }
    }
    return at;
}
#endif

int64_t spg_scan_id_pairs(spg_cursor *cursor, spg_pair_form form, int32_t *firsts, int32_t *seconds)
{
    pair_list list = {form, firsts, seconds, 0};
    const char *at = cursor->at, *end = cursor->end;
#ifdef __x86_64__
    at = take_short_lines(at, end, &list);
#endif
    for (const char *next; at < end; at = next) {
        int32_t first, second;
        next = spg_scan_plain_line(at, end, form.separator, &first, &second, NULL);
        if (!next || !add_pair(&list, first, second))
            break;
    }
    cursor->at = at;
    cursor->line += list.count;
    return list.count;
}
