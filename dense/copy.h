/* The copy beneath every other. */
#ifndef SPG_DENSE_COPY_H
#define SPG_DENSE_COPY_H

#include "dense/walk.h"

/* Copies and casts elements in the shape of `model`, in parallel. It checks nothing. */
void spg_copy_elements(const spg_geometry *model, spg_operand target, spg_operand source);

/* A contiguous copy in `dtype`, with storage of its own. */
SPG_MUST_USE spg_status spg_clone_as(const spg_tensor *tensor, spg_dtype dtype, spg_tensor **result,
                                     spg_error *error);

#endif
