/* Arithmetic on the keys of the flat form: contiguous int64 vectors. */
#ifndef SPG_FORMATS_CONVERT_KEYS_H
#define SPG_FORMATS_CONVERT_KEYS_H

#include "dense/tensor.h"

/* Fails unless every position in the shape has a key. */
SPG_MUST_USE spg_status spg_require_keyable(int dims, const int64_t *shape, spg_error *error);

/* The weights with which coordinates in `shape` add up to their key. */
void spg_key_weights(int dims, const int64_t *shape, int64_t *weights);

/* 0, step, 2 · step, ... */
SPG_MUST_USE spg_status spg_counting(int64_t count, int64_t step, spg_tensor **result,
                                     spg_error *error);

/* The keys of the elements that are not zero. */
SPG_MUST_USE spg_status spg_nonzero_positions(const spg_tensor *tensor, spg_tensor **positions,
                                              spg_error *error);

/* For each key, Σ weights[d] · coordinate d. */
SPG_MUST_USE spg_status spg_map_keys(const spg_tensor *keys, int dims, const int64_t *shape,
                                     const int64_t *weights, spg_tensor **mapped, spg_error *error);

/* A stable sort, and where each key came from. Keys already in order give a NULL `order`. */
SPG_MUST_USE spg_status spg_sort_keys(const spg_tensor *keys, spg_tensor **sorted,
                                      spg_tensor **order, spg_error *error);

/* Where each run of sorted keys that agree once divided by `size` starts; and lastly their count.
 */
SPG_MUST_USE spg_status spg_key_runs(const spg_tensor *sorted, int64_t size, spg_tensor **starts,
                                     spg_error *error);

/* The position of each wanted key among the sorted ones, or -1. */
SPG_MUST_USE spg_status spg_find_keys(const spg_tensor *sorted, const spg_tensor *wanted,
                                      spg_tensor **positions, spg_error *error);

/* The row of the contiguous matrix `values` that goes with each wanted key, or zeros. */
SPG_MUST_USE spg_status spg_look_up(const spg_tensor *sorted, const spg_tensor *values,
                                    const spg_tensor *wanted, spg_tensor **found, spg_error *error);

#endif
