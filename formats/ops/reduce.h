/* Which reductions sparse tensors have. */
#ifndef SPG_FORMATS_OPS_REDUCE_H
#define SPG_FORMATS_OPS_REDUCE_H

#include "formats/tensor/sparse.h"

/* A sum of anything, a mean of inexact numbers, or the amax or amin of ordered ones. */
SPG_MUST_USE spg_status spg_require_reducible(spg_reduce reduce, spg_dtype dtype, spg_error *error);

#endif
