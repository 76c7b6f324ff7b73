/* The choice between float32 and float64 for a job on features, and what a dtype cannot hold. */
#ifndef SPG_GRAPH_MODEL_PRECISION_H
#define SPG_GRAPH_MODEL_PRECISION_H

#include "dense/cast.h"
#include "dense/tensor.h"

#include <spargo/jobs.h>

#include <float.h>
#include <math.h>

/* Whether float32 would change a value by more than the rounding of a fraction. From 2^24 on it has
 * gaps between whole numbers, and below FLT_MIN it runs out of digits. */
static inline bool spg_needs_float64(double value)
{
    const double magnitude = fabs(value);
    return (magnitude > 0x1p24 || magnitude < FLT_MIN) && (float)value != value;
}

/* The same for any of `count` contiguous elements: int32, int64 or float64. */
bool spg_any_needs_float64(const void *elements, spg_dtype dtype, int64_t count);

/* The dtype of the work on features that are `stored` in some dtype, or for text SPG_DTYPE_AUTO.
 * Gives SPG_DTYPE_AUTO where the values decide: float64 if any needs it, and else float32. */
spg_dtype spg_dtype_by_storage(spg_dtype stored, spg_precision precision);

/* The same with the values at hand, which were parsed from text if `is_text`. */
SPG_MUST_USE spg_status spg_choose_dtype(const spg_tensor *values, bool is_text,
                                         spg_precision precision, spg_dtype *dtype,
                                         spg_error *error);

/* `spg_cast_run` to a half, except that only zero becomes a float16 zero, so that a column which is
 * too small for it shows as subnormal. Any division, by a sum that is not 0, precedes the rounding.
 * Returns whether a cell overflowed. */
bool spg_narrow_run(spg_run target, spg_run source, int64_t count, bool divides_by_sum);
SPG_MUST_USE spg_status spg_refuse_narrowing(spg_dtype dtype, spg_error *error);

/* The same for each row of a matrix, into a contiguous one. Fails on overflow. */
SPG_MUST_USE spg_status spg_narrow_features(const spg_tensor *matrix, spg_dtype dtype,
                                            bool row_normalize, spg_tensor **result,
                                            spg_error *error);

/* Fails for a column of a float16 matrix or vector whose largest magnitude is subnormal. */
SPG_MUST_USE spg_status spg_require_normal_columns(const spg_tensor *matrix, const char *title,
                                                   spg_error *error);

/* Whether no element, on any device, is infinite or NaN. */
SPG_MUST_USE spg_status spg_is_all_finite(const spg_tensor *values, bool *finite, spg_error *error);

/* Fails where `result` is not finite although the `source` that it was made from is. */
SPG_MUST_USE spg_status spg_require_no_overflow(const spg_tensor *source, const spg_tensor *result,
                                                const char *remedy, spg_error *error);

#endif
