/* The loops of the scatters. They check nothing, and cannot fail. */
#ifndef SPG_DENSE_SCATTER_LOOP_H
#define SPG_DENSE_SCATTER_LOOP_H

#include "dense/map.h"

/* Writes `source`, which has the target's dtype, to the places that `index` names. */
void spg_scatter_assign(spg_tensor *target, int dim, const spg_tensor *index, spg_operand source);

/* Combines it with what is there, in a working dtype. The reduction is not the mean. */
void spg_scatter_combine(spg_tensor *target, int dim, const spg_tensor *index, spg_operand source,
                         spg_reduce reduce);

/* The map from sums, in a working dtype, and their int64 counts to means. */
spg_map spg_averaging(const spg_tensor *sums, const spg_tensor *counts);

#endif
