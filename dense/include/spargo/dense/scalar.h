/* Single numbers, on their way into and out of tensors. */
#ifndef SPARGO_DENSE_SCALAR_H
#define SPARGO_DENSE_SCALAR_H

#include <spargo/tensor.h>

SPG_BEGIN_DECLARATIONS

/* A number of any kind. Make one with the four functions that follow. */
typedef struct spg_scalar {
    spg_dtype dtype; /* SPG_BOOL, SPG_INT64, SPG_FLOAT64 or SPG_COMPLEX128 */
    int64_t integer; /* the value of the first two */
    double real;     /* the value of the last two */
    double imaginary;
} spg_scalar;

static inline spg_scalar spg_boolean(bool value)
{
    const spg_scalar scalar = {SPG_BOOL, value, 0, 0};
    return scalar;
}

static inline spg_scalar spg_integer(int64_t value)
{
    const spg_scalar scalar = {SPG_INT64, value, 0, 0};
    return scalar;
}

static inline spg_scalar spg_real(double value)
{
    const spg_scalar scalar = {SPG_FLOAT64, 0, value, 0};
    return scalar;
}

static inline spg_scalar spg_complex(double real, double imaginary)
{
    const spg_scalar scalar = {SPG_COMPLEX128, 0, real, imaginary};
    return scalar;
}

/* A read-only tensor of no dims that operations treat as PyTorch treats a Python number: it lends
 * a result its kind but not its width, so a float32 tensor times spg_real(2) is float32. */
SPG_API SPG_MUST_USE spg_status spg_number(spg_scalar value, spg_tensor **result, spg_error *error);

/* The element of a tensor that has exactly one. */
SPG_API SPG_MUST_USE spg_status spg_item(const spg_tensor *tensor, spg_scalar *value,
                                         spg_error *error);

SPG_END_DECLARATIONS

#endif
