/* Fused hops by column blocking: several steps on one narrow strip of the columns after another.
 *
 * A strip of a wide operand is packed contiguously, so that the cache holds more of the rows that
 * edges read most. The steps alternate between two buffers of the strip's width, and only the last
 * writes Y. Every column gets the bits that single steps would give it. */
#ifndef SPG_FORMATS_NATIVE_STRIPS_H
#define SPG_FORMATS_NATIVE_STRIPS_H

#include "formats/native/step.h"

/* What the two buffers take; 0 for columns too few to cut into strips. */
int64_t spg_strips_bytes_per_row(int64_t columns, spg_dtype dtype);

/* Up to a line of odd columns join another strip. */
int64_t spg_widest_strip(int64_t columns, spg_dtype dtype);

/* See spg_native_fused_hops. */
SPG_MUST_USE spg_status spg_fused_hops_in_strips(const spg_stepper *stepper, const spg_step *steps,
                                                 int count, spg_error *error);

#endif
