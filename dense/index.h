/* What gathering and scattering share: tensors of indices, and their checks. */
#ifndef SPG_DENSE_INDEX_H
#define SPG_DENSE_INDEX_H

#include "dense/walk.h"

/* The operands of their walks. */
enum {
    SPG_INDEXED, /* has stride 0 along the indexed dim, where the index gives the offset */
    SPG_INDEX,
    SPG_ALIGNED /* has an element for each of the index */
};

/* How an index moves through the indexed tensor. */
typedef struct spg_lookup {
    bool is_wide; /* int64, not int32 */
    int64_t step; /* in bytes */
} spg_lookup;

SPG_INLINE int64_t spg_index_at(bool is_wide, const char *element)
{
    return is_wide ? *(const int64_t *)element : *(const int32_t *)element;
}

/* Element `i` of the run at `at` along `axis`, in the indexed tensor and in the aligned one. */
SPG_INLINE char *spg_indexed_at(spg_lookup lookup, char *const *at, const spg_axis *axis, int64_t i)
{
    const int64_t index = spg_index_at(lookup.is_wide, at[SPG_INDEX] + i * axis->steps[SPG_INDEX]);
    return at[SPG_INDEXED] + i * axis->steps[SPG_INDEXED] + index * lookup.step;
}

SPG_INLINE char *spg_aligned_at(char *const *at, const spg_axis *axis, int64_t i)
{
    return at[SPG_ALIGNED] + i * axis->steps[SPG_ALIGNED];
}

SPG_MUST_USE spg_status spg_require_index_dtype(const spg_tensor *index, spg_error *error);

/* Checks all that `spg_gather` asks of an index into a wrapped `dim` of `indexed`. */
SPG_MUST_USE spg_status spg_check_index(const spg_tensor *indexed, int dim, const spg_tensor *index,
                                        spg_error *error);

/* Shows a vector of indices along a wrapped `dim`, repeated over the other dims of `indexed`. */
SPG_MUST_USE spg_status spg_spread_index(const spg_tensor *indexed, int dim,
                                         const spg_tensor *index, spg_tensor **result,
                                         spg_error *error);

#endif
