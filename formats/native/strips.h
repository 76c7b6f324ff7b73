/* Several steps on one narrow strip of the columns after another.
 *
 * A strip of a wide operand is copied together, so that the cache holds that many more of the rows
 * which edges ask for most. It goes back and forth between two buffers of its own width, and only
 * the last step writes Y. Every column is made as single steps would make it, to the same bits. */
#ifndef SPG_FORMATS_NATIVE_STRIPS_H
#define SPG_FORMATS_NATIVE_STRIPS_H

#include "formats/native/step.h"

bool spg_suits_strips(const spg_step *step);

/* Up to a line of odd columns join another strip. */
int64_t spg_widest_strip(int64_t columns, spg_dtype dtype);

/* The back-end table's `chain`. */
SPG_MUST_USE spg_status spg_fused_hops_in_strips(const spg_stepper *stepper, const spg_step *steps,
                                                 int count, spg_error *error);

#endif
