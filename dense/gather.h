/* Gathering into a tensor that the caller has allocated. */
#ifndef SPG_DENSE_GATHER_H
#define SPG_DENSE_GATHER_H

#include "dense/tensor.h"

/* `spg_index_select` along dim 0, on the host. The caller answers for `rows` being in range, and
 * for the target's dtype and shape. */
SPG_MUST_USE spg_status spg_select_rows_into(spg_tensor *target, const spg_tensor *tensor,
                                             const spg_tensor *rows, spg_error *error);

#endif
