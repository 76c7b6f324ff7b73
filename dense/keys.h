/* Elements as unsigned keys that are in the same order, so that one radix sort and one selection
 * serve every dtype and both directions. */
#ifndef SPG_DENSE_KEYS_H
#define SPG_DENSE_KEYS_H

#include "core/radix.h"
#include "dense/cast.h"

typedef struct spg_key_format {
    int size; /* of an element, in bytes */
    /* The key's bits in its word. An index that fits shares the word, below them; where `low_bit`
     * is 0 it is the payload. */
    int low_bit, high_bit;
    uint64_t ones;     /* as many as an element has bits */
    uint64_t sign;     /* its sign bit, if it has one */
    uint64_t infinity; /* its bits for +inf, if it is a float */
    uint64_t flip;     /* `ones` to descend, else 0 */
} spg_key_format;

spg_key_format spg_key_format_for(spg_dtype dtype, int64_t length, bool descending);

/* Makes the keys of elements `begin` to `end` - 1 of `lane`, each with its index. */
void spg_encode_keys(const spg_key_format *format, spg_run lane, spg_radix_run keys, int64_t begin,
                     int64_t end);

/* Writes the elements and the indices of keys `begin` to `end` - 1, which came from `lane`. An
 * output without data is skipped. */
void spg_decode_keys(const spg_key_format *format, spg_run lane, spg_radix_run keys, int64_t begin,
                     int64_t end, spg_run values, spg_run indices);

/* Moves the `wanted` smallest of `count` keys to the front, in the order in which they stand, and
 * returns the place of the one that a stable sort would put last. `spare` holds `count`. */
int64_t spg_keep_smallest(const spg_key_format *format, spg_radix_run keys, uint64_t *spare,
                          int64_t count, int64_t wanted);

/* The place of the first key of a NaN, or -1. */
int64_t spg_find_nan_key(const spg_key_format *format, const uint64_t *keys, int64_t count);

#endif
