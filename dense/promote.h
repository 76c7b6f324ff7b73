/* Which dtype a result has, and in which it is computed. */
#ifndef SPG_DENSE_PROMOTE_H
#define SPG_DENSE_PROMOTE_H

#include "core/dtype.h"
#include "dense/tensor.h"

/* PyTorch's `promote_types`: the narrowest dtype that suits both. SPG_DTYPE_AUTO yields to any. */
spg_dtype spg_promote(spg_dtype a, spg_dtype b);

/* PyTorch's `result_type`: tensors with dims decide; those without, and then numbers, count only
 * where they are of a higher category. */
spg_dtype spg_result_dtype(int count, const spg_tensor *const *tensors);

/* Bool, int64, float32 or complex64, after the category of `dtype`. */
spg_dtype spg_default_dtype(spg_dtype dtype);

/* Kernels exist for int64, float32, float64 and complex128. This is the one that serves `dtype`. */
spg_dtype spg_working_dtype(spg_dtype dtype);

/* The dtype of the parts of a complex dtype; any other is its own. */
spg_dtype spg_real_dtype(spg_dtype dtype);

static inline spg_dtype spg_dtype_or(spg_dtype asked, spg_dtype automatic)
{
    return asked == SPG_DTYPE_AUTO ? automatic : asked;
}

static inline bool spg_dtype_is_exact(spg_dtype dtype)
{
    return spg_dtype_category(dtype) < SPG_CATEGORY_FLOAT;
}

/* Sets of categories, for saying what an operation takes. */
typedef enum spg_domain {
    SPG_BOOLS = 1 << SPG_CATEGORY_BOOL,
    SPG_INTEGERS = 1 << SPG_CATEGORY_INTEGER,
    SPG_FLOATS = 1 << SPG_CATEGORY_FLOAT,
    SPG_COMPLEXES = 1 << SPG_CATEGORY_COMPLEX,
    SPG_REALS = SPG_INTEGERS | SPG_FLOATS,
    SPG_INEXACT = SPG_FLOATS | SPG_COMPLEXES,
    SPG_ORDERED = SPG_BOOLS | SPG_REALS,
    SPG_NUMBERS = SPG_REALS | SPG_COMPLEXES,
    SPG_ANYTHING = SPG_BOOLS | SPG_NUMBERS
} spg_domain;

SPG_MUST_USE spg_status spg_require_domain(const char *operation, spg_dtype dtype,
                                           spg_domain domain, spg_error *error);
SPG_MUST_USE spg_status spg_require_same_dtype(const char *operation, const spg_tensor *a,
                                               const spg_tensor *b, spg_error *error);

#endif
