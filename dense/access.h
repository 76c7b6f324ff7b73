/* Whether an operation may read or write a tensor's elements. */
#ifndef SPG_DENSE_ACCESS_H
#define SPG_DENSE_ACCESS_H

#include "dense/tensor.h"

SPG_MUST_USE spg_status spg_require_readable(const spg_tensor *tensor, spg_error *error);
SPG_MUST_USE spg_status spg_require_writable(const spg_tensor *target, spg_error *error);

/* Gives `source` itself, or a copy where it overlaps `target`, so that writing `target` cannot
 * change it. */
SPG_MUST_USE spg_status spg_snapshot(const spg_tensor *source, const spg_tensor *target,
                                     spg_tensor **result, spg_error *error);

/* The same for a writer that reads each element only to write the one at the same position, and so
 * may work in place. */
SPG_MUST_USE spg_status spg_snapshot_unless_same(const spg_tensor *source, const spg_tensor *target,
                                                 spg_tensor **result, spg_error *error);

#endif
