#include "core/radix.h"

#include <string.h>

enum {
    WIDEST_DIGIT = 11, /* its counters, 16 KB, stay in the first-level cache */
    /* A key of up to this many bits is sorted in one pass. Two narrow digits are slower, since with
     * few counters each increment waits for a recent one. */
    WIDEST_LONE_DIGIT = 13,
    NARROWEST_DIGIT = 4
};

/* One counting sort. Returns false, having moved nothing, where all keys share the digit. */
static bool sort_by_digit(spg_radix_run from, spg_radix_run to, int64_t count, int shift, int width)
{
    const uint64_t mask = (UINT64_C(1) << width) - 1;
    int64_t next[1 << WIDEST_LONE_DIGIT];
    memset(next, 0, sizeof next[0] << width);
    for (int64_t i = 0; i < count; i++)
        next[(from.keys[i] >> shift) & mask]++;
    if (next[(from.keys[0] >> shift) & mask] == count)
        return false;

    int64_t start = 0;
    for (uint64_t digit = 0; digit <= mask; digit++) {
        const int64_t keys_with_digit = next[digit];
        next[digit] = start;
        start += keys_with_digit;
    }
    for (int64_t i = 0; i < count; i++) {
        const uint64_t key = from.keys[i];
        const int64_t place = next[(key >> shift) & mask]++;
        to.keys[place] = key;
        if (from.payloads)
            to.payloads[place] = from.payloads[i];
    }
    return true;
}

void spg_radix_sort(spg_radix_run *run, spg_radix_run *spare, int64_t count, int low_bit,
                    int high_bit)
{
    if (count < 2)
        return;
    /* More counters than keys would cost more than the passes that they save. */
    const int64_t widest =
        spg_min_i64(high_bit - low_bit <= WIDEST_LONE_DIGIT ? WIDEST_LONE_DIGIT : WIDEST_DIGIT,
                    spg_max_i64(NARROWEST_DIGIT, spg_bit_width((uint64_t)count)));
    for (int shift = low_bit; shift < high_bit;) {
        const int width =
            (int)spg_ceil_div(high_bit - shift, spg_ceil_div(high_bit - shift, widest));
        if (sort_by_digit(*run, *spare, count, shift, width)) {
            const spg_radix_run sorted = *spare;
            *spare = *run;
            *run = sorted;
        }
        shift += width;
    }
}
