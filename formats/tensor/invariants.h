/* What the index arrays of a sparse tensor must satisfy. */
#ifndef SPG_FORMATS_TENSOR_INVARIANTS_H
#define SPG_FORMATS_TENSOR_INVARIANTS_H

#include "formats/tensor/sparse.h"

/* Reads every index of a tensor whose arrays have the right shapes. The error names the first
 * broken invariant and its position. */
SPG_MUST_USE spg_status spg_check_invariants(const spg_sparse *sparse, spg_error *error);

#endif
