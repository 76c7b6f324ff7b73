/* A load and a store for each dtype in which the SpMM kernel's operands may lie, for scalars and
 * (ending in v) for vectors. The includer has defined `stream_vector` and `stream_halves`, and the
 * conversions of vectors of halves. A store that overflows raises the processor's flag. */
#ifndef SPG_FORMATS_NATIVE_CELLS_H
#define SPG_FORMATS_NATIVE_CELLS_H

#include "formats/native/lanes.h"

// NOLINTBEGIN(bugprone-macro-parentheses): types take none
#define DEFINE_CELLS(kind, cell, stored, lanes, widen, narrow, stream)       \
    SPG_INLINE lanes load_##kind(const cell *address)                        \
    {                                                                        \
        stored loaded;                                                       \
        memcpy(&loaded, address, sizeof loaded);                             \
        return widen(loaded);                                                \
    }                                                                        \
    SPG_INLINE void store_##kind(cell *address, lanes value, bool streaming) \
    {                                                                        \
        const stored narrowed = narrow(value);                               \
        if (streaming && sizeof narrowed > sizeof(cell))                     \
            stream(address, &narrowed);                                      \
        else                                                                 \
            memcpy(address, &narrowed, sizeof narrowed);                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define UNCHANGED(value) (value)
#define NO_STREAM(address, value) (void)0

DEFINE_CELLS(f32, float, float, float, UNCHANGED, UNCHANGED, NO_STREAM)
DEFINE_CELLS(f64, double, double, double, UNCHANGED, UNCHANGED, NO_STREAM)
DEFINE_CELLS(f16, uint16_t, uint16_t, float, spg_float16_widen, spg_float16_narrow_flagging,
             NO_STREAM)
DEFINE_CELLS(bf16, uint16_t, uint16_t, float, spg_bfloat16_widen, spg_bfloat16_narrow, NO_STREAM)
DEFINE_CELLS(f32v, float, lanes_f32v, lanes_f32v, UNCHANGED, UNCHANGED, stream_vector)
DEFINE_CELLS(f64v, double, lanes_f64v, lanes_f64v, UNCHANGED, UNCHANGED, stream_vector)
DEFINE_CELLS(f16v, uint16_t, lanes_halves, lanes_f32v, widen_f16v, narrow_f16v, stream_halves)
DEFINE_CELLS(bf16v, uint16_t, lanes_halves, lanes_f32v, widen_bf16v, narrow_bf16v, stream_halves)

#endif
