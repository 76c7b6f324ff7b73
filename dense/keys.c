#include "dense/keys.h"

#include <math.h>
#include <string.h>

enum {
    INDEX_BITS = 32,
    SELECTION_BITS = 8,
    SELECTION_DIGITS = 1 << SELECTION_BITS
};

SPG_INLINE uint64_t load_bits(int size, const void *element)
{
    uint64_t bits = 0;
    memcpy(&bits, element, (size_t)size);
    return bits;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "an element is the low bytes of a word");

spg_key_format spg_key_format_for(spg_dtype dtype, int64_t length, bool descending)
{
    const int size = (int)spg_dtype_size(dtype), bits = 8 * size;
    spg_key_format format = {.size = size, .ones = UINT64_MAX >> (64 - bits)};
    format.low_bit = bits + INDEX_BITS <= 64 && length <= UINT32_MAX ? INDEX_BITS : 0;
    format.high_bit = format.low_bit + bits;
    format.flip = descending ? format.ones : 0;
    if (dtype != SPG_BOOL && dtype != SPG_UINT8)
        format.sign = UINT64_C(1) << (bits - 1);
    if (spg_dtype_is_floating_point(dtype))
        spg_store_element(dtype, &format.infinity, spg_real(INFINITY));
    return format;
}

/* A float is a sign and a magnitude, so its key is that far above or below the middle. Both zeros
 * land on the middle, and every NaN is sent to the top. */
SPG_INLINE uint64_t key_of(const spg_key_format *format, uint64_t bits)
{
    if (!format->infinity)
        return bits ^ format->sign;
    const uint64_t magnitude = bits & ~format->sign, negative = -(uint64_t)(bits != magnitude);
    const uint64_t key = format->sign + ((magnitude ^ negative) - negative);
    return magnitude > format->infinity ? format->ones : key;
}

SPG_INLINE bool key_is_shared(const spg_key_format *format, uint64_t key)
{
    return format->infinity && (key == format->sign || key == format->ones);
}

SPG_INLINE uint64_t bits_of(const spg_key_format *format, uint64_t key)
{
    return format->infinity && key < format->sign ? format->sign | (format->sign - key)
                                                  : key ^ format->sign;
}

SPG_INLINE void encode_sized(int size, spg_key_format format, spg_run lane, spg_radix_run keys,
                             int64_t begin, int64_t end)
{
    for (int64_t i = begin; i < end; i++) {
        const uint64_t key =
            key_of(&format, load_bits(size, (char *)lane.data + i * lane.step)) ^ format.flip;
        if (keys.payloads) {
            keys.keys[i] = key;
            keys.payloads[i] = (uint64_t)i;
        } else {
            keys.keys[i] = key << INDEX_BITS | (uint64_t)i;
        }
    }
}

void spg_encode_keys(const spg_key_format *format, spg_run lane, spg_radix_run keys, int64_t begin,
                     int64_t end)
{
    switch (format->size) {
    case 1:
        encode_sized(1, *format, lane, keys, begin, end);
        break;
    case 2:
        encode_sized(2, *format, lane, keys, begin, end);
        break;
    case 4:
        encode_sized(4, *format, lane, keys, begin, end);
        break;
    default:
        encode_sized(8, *format, lane, keys, begin, end);
    }
}

/* Decoding a key saves a random read of the lane. Only a key that several bit patterns share, a
 * zero's or a NaN's, needs that read. */
SPG_INLINE void decode_sized(int size, spg_key_format format, spg_run lane, spg_radix_run keys,
                             int64_t begin, int64_t end, spg_run values, spg_run indices)
{
    for (int64_t i = begin; i < end; i++) {
        const int64_t index =
            (int64_t)(keys.payloads ? keys.payloads[i] : keys.keys[i] & UINT32_MAX);
        const uint64_t key = (keys.keys[i] >> format.low_bit) ^ format.flip;
        if (indices.data)
            memcpy((char *)indices.data + i * indices.step, &index, sizeof index);
        if (!values.data)
            continue;
        const uint64_t bits = key_is_shared(&format, key)
                                  ? load_bits(size, (char *)lane.data + index * lane.step)
                                  : bits_of(&format, key);
        memcpy((char *)values.data + i * values.step, &bits, (size_t)size);
    }
}

void spg_decode_keys(const spg_key_format *format, spg_run lane, spg_radix_run keys, int64_t begin,
                     int64_t end, spg_run values, spg_run indices)
{
    switch (format->size) {
    case 1:
        decode_sized(1, *format, lane, keys, begin, end, values, indices);
        break;
    case 2:
        decode_sized(2, *format, lane, keys, begin, end, values, indices);
        break;
    case 4:
        decode_sized(4, *format, lane, keys, begin, end, values, indices);
        break;
    default:
        decode_sized(8, *format, lane, keys, begin, end, values, indices);
    }
}

/* Radix select: narrows the candidates a digit at a time to the key of rank `*rank`, and returns
 * it. `*rank` becomes its rank among its equals. */
static uint64_t select_key(const spg_key_format *format, const uint64_t *candidates,
                           uint64_t *spare, int64_t count, int64_t *rank)
{
    for (int shift = format->high_bit - SELECTION_BITS; shift >= format->low_bit && count > 1;
         shift -= SELECTION_BITS) {
        int64_t counts[SELECTION_DIGITS] = {0};
        for (int64_t i = 0; i < count; i++)
            counts[(candidates[i] >> shift) % SELECTION_DIGITS]++;
        uint64_t digit = 0;
        while (*rank >= counts[digit])
            *rank -= counts[digit++];
        if (counts[digit] == count)
            continue;
        for (int64_t i = 0, kept = 0; i < count; i++) {
            const uint64_t key = candidates[i];
            spare[kept] = key;
            kept += (key >> shift) % SELECTION_DIGITS == digit;
        }
        candidates = spare;
        count = counts[digit];
    }
    return candidates[0] >> format->low_bit;
}

int64_t spg_keep_smallest(const spg_key_format *format, spg_radix_run keys, uint64_t *spare,
                          int64_t count, int64_t wanted)
{
    int64_t rank = wanted - 1;
    const uint64_t threshold = select_key(format, keys.keys, spare, count, &rank);
    int64_t ties_left = rank + 1, last = 0;
    for (int64_t i = 0, kept = 0; kept < wanted; i++) {
        const uint64_t key = keys.keys[i] >> format->low_bit;
        if (key > threshold || (key == threshold && ties_left-- <= 0))
            continue;
        if (key == threshold)
            last = kept;
        if (keys.payloads)
            keys.payloads[kept] = keys.payloads[i];
        keys.keys[kept++] = keys.keys[i];
    }
    return last;
}

int64_t spg_find_nan_key(const spg_key_format *format, const uint64_t *keys, int64_t count)
{
    for (int64_t i = 0; format->infinity && i < count; i++)
        if (keys[i] >> format->low_bit == (format->ones ^ format->flip))
            return i;
    return -1;
}
