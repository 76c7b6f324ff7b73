/* The flat form, on which every operation without a kernel of its own is written once for all five
 * layouts.
 *
 * It lists entries by key. The first `key_dims` dims of the shape are keyed: a key is a row-major
 * position among them. The others are dense, and make up the entry's row of values. Rearranging
 * dims is then arithmetic on keys, and building any layout is a sort.
 *
 * A flat starts zeroed, is changed in place, and is released whatever the outcome. Its tensors are
 * replaced and never written, since it may share them. */
#ifndef SPG_FORMATS_CONVERT_FLAT_H
#define SPG_FORMATS_CONVERT_FLAT_H

#include "formats/tensor/sparse.h"

typedef struct spg_flat {
    int key_dims, dims;
    int64_t shape[SPG_MAX_DIMS];
    spg_tensor *keys;   /* an int64 vector; a repeated key means the sum */
    spg_tensor *values; /* a contiguous matrix */
    bool sorted;        /* known to be ascending, with no repeats */
    bool wide;          /* the width of indices that its source had */
} spg_flat;

static inline int64_t spg_flat_count(const spg_flat *flat)
{
    return spg_size_of(flat->keys, 0);
}

/* Releases `*held` and takes over `fresh`. */
static inline void spg_replace(spg_tensor **held, spg_tensor *fresh)
{
    spg_tensor_release(*held);
    *held = fresh;
}

void spg_flat_release(spg_flat *flat);

/* In and out: unpack.c and pack.c. */

/* The stored entries, and every element of each block, in the order of the values. */
SPG_MUST_USE spg_status spg_flat_of(const spg_sparse *sparse, spg_flat *flat, spg_error *error);

/* The same, sorted, and with `key_dims` keyed dims. */
SPG_MUST_USE spg_status spg_sorted_flat_of(const spg_sparse *sparse, int key_dims, spg_flat *flat,
                                           spg_error *error);

/* The elements that are not zero, with every dim keyed. */
SPG_MUST_USE spg_status spg_flat_of_dense(const spg_tensor *dense, spg_flat *flat,
                                          spg_error *error);

/* Builds a coalesced tensor. A compressed layout needs two keyed dims, which its block divides. */
SPG_MUST_USE spg_status spg_flat_pack(spg_flat *flat, spg_layout layout, const int64_t block[2],
                                      spg_sparse **result, spg_error *error);

/* The same with `dense_dims` dense dims, in the layout of `model` as far as the shape allows:
 * without blocks where they do not divide it, and COO where fewer than two dims are keyed. */
SPG_MUST_USE spg_status spg_flat_pack_like(spg_flat *flat, const spg_sparse *model, int dense_dims,
                                           spg_sparse **result, spg_error *error);

/* Entries: flat.c. */

/* Keeps the entries at these positions, in their order. */
SPG_MUST_USE spg_status spg_flat_keep(spg_flat *flat, const spg_tensor *positions,
                                      spg_error *error);

/* Keeps the entries whose element of the vector `wanted` is not zero. */
SPG_MUST_USE spg_status spg_flat_filter(spg_flat *flat, const spg_tensor *wanted, spg_error *error);

/* Keeps the entries whose keys are among the `sorted` ones; or those whose keys are not. */
SPG_MUST_USE spg_status spg_flat_filter_by_keys(spg_flat *flat, const spg_tensor *sorted,
                                                bool among, spg_error *error);

/* Adds the entries of another flat of the same form, in the promoted dtype. */
SPG_MUST_USE spg_status spg_flat_append(spg_flat *flat, const spg_flat *other, spg_error *error);

SPG_MUST_USE spg_status spg_flat_cast(spg_flat *flat, spg_dtype dtype, spg_error *error);

/* Sorts, and folds the entries of each key by their sum, maximum or minimum. Where a key has fewer
 * than `terms` entries, the zeros that stand for the others take part. */
SPG_MUST_USE spg_status spg_flat_fold(spg_flat *flat, spg_reduce reduce, int64_t terms,
                                      spg_error *error);

SPG_MUST_USE static inline spg_status spg_flat_sort(spg_flat *flat, spg_error *error)
{
    return flat->sorted ? SPG_OK : spg_flat_fold(flat, SPG_REDUCE_SUM, 0, error);
}

/* Sorts, and joins the entries whose keys agree once divided by `size`, filling the gaps with
 * zeros. The caller sees to the shape. */
SPG_MUST_USE spg_status spg_flat_tile(spg_flat *flat, int64_t size, spg_error *error);

/* Dims: flat_dims.c. */

/* Moves the border between keyed and dense dims. Keying more keeps the order of the values. */
SPG_MUST_USE spg_status spg_flat_set_key_dims(spg_flat *flat, int key_dims, spg_error *error);

/* Keys every dim up to `dim`, if they are not keyed yet. */
SPG_MUST_USE static inline spg_status spg_flat_key_through(spg_flat *flat, int dim,
                                                           spg_error *error)
{
    return dim < flat->key_dims ? SPG_OK : spg_flat_set_key_dims(flat, dim + 1, error);
}

/* These three take keyed dims. */
SPG_MUST_USE spg_status spg_flat_transpose(spg_flat *flat, int dim0, int dim1, spg_error *error);

/* `index` is a contiguous int64 vector of positions within the dim. */
SPG_MUST_USE spg_status spg_flat_select(spg_flat *flat, int dim, const spg_tensor *index,
                                        spg_error *error);

/* Gives size 1 to each dim that has it in `shape`. Entries that meet then share a key. */
SPG_MUST_USE spg_status spg_flat_collapse(spg_flat *flat, const int64_t *shape, spg_error *error);

/* Broadcasts to a shape that is known to allow it. Dims that grow become keyed. */
SPG_MUST_USE spg_status spg_flat_expand(spg_flat *flat, int dims, const int64_t *shape,
                                        spg_error *error);

#endif
