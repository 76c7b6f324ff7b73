/* The inside of a sparse tensor. */
#ifndef SPG_FORMATS_TENSOR_SPARSE_H
#define SPG_FORMATS_TENSOR_SPARSE_H

#include "dense/tensor.h"
#include "formats/tensor/indices.h"

#include <spargo/formats.h>

/* Everything about a sparse tensor but its arrays. */
typedef struct spg_sparse_form {
    spg_layout layout;
    int batch_dims, sparse_dims, dense_dims;
    int64_t shape[SPG_MAX_DIMS];
    int64_t block[2]; /* rows and columns; 1 by 1 outside BSR and BSC */
    bool coalesced;   /* sorted, with no repeats; true of any compressed layout that a user sees */
} spg_sparse_form;

struct spg_sparse {
    atomic_long references;
    spg_sparse_form form;
    spg_tensor *offsets, *indices; /* contiguous */
    spg_tensor *values;            /* contiguous, except for transposed blocks and patterns */
};

/* The product of the sizes of dims `begin` to `end` - 1. */
static inline int64_t spg_volume(const int64_t *shape, int begin, int end)
{
    int64_t volume = 1;
    for (int dim = begin; dim < end; dim++)
        volume *= shape[dim];
    return volume;
}

static inline int spg_form_dims(const spg_sparse_form *form)
{
    return form->batch_dims + form->sparse_dims + form->dense_dims;
}

static inline bool spg_is_blocked(spg_layout layout)
{
    return layout == SPG_LAYOUT_BSR || layout == SPG_LAYOUT_BSC;
}

static inline bool spg_is_by_rows(spg_layout layout)
{
    return layout == SPG_LAYOUT_CSR || layout == SPG_LAYOUT_BSR;
}

/* Whether the values of a tensor with this form lie in the row-major order of their elements. */
static inline bool spg_is_stored_in_order(const spg_sparse_form *form)
{
    return form->coalesced && form->block[0] == 1 &&
           (form->layout == SPG_LAYOUT_COO || spg_is_by_rows(form->layout));
}

/* A compressed layout, counted in blocks. Offsets mark its major lines, and indices name its minor
 * ones: rows and columns for CSR and BSR, and the other way round for CSC and BSC. */
typedef struct spg_grid {
    int64_t batches, majors, minors;
} spg_grid;

spg_grid spg_grid_of(const spg_sparse_form *form);

SPG_MUST_USE spg_status spg_require_blocks_fit(const int64_t matrix[2], const int64_t block[2],
                                               spg_error *error);

/* The shape of the values that go with these indices. */
SPG_MUST_USE spg_status spg_shape_of_values(const spg_sparse_form *form, const spg_tensor *indices,
                                            spg_geometry *shape, spg_error *error);

/* The form of a plain CSR or CSC matrix. */
spg_sparse_form spg_matrix_form(spg_layout layout, int64_t rows, int64_t columns);

/* Shares arrays that the caller knows to be valid for `form`. */
SPG_MUST_USE spg_status spg_sparse_assemble(const spg_sparse_form *form, const spg_tensor *offsets,
                                            const spg_tensor *indices, const spg_tensor *values,
                                            spg_sparse **result, spg_error *error);

/* The same, from contiguous values in their order but in any shape. */
SPG_MUST_USE spg_status spg_sparse_assemble_reshaped(const spg_sparse_form *form,
                                                     const spg_tensor *offsets,
                                                     const spg_tensor *indices,
                                                     const spg_tensor *values, spg_sparse **result,
                                                     spg_error *error);

/* The values of a pattern: `count` read-only ones that share one element. */
SPG_MUST_USE spg_status spg_pattern_values(spg_dtype dtype, int64_t count, spg_tensor **result,
                                           spg_error *error);
bool spg_sparse_is_pattern(const spg_sparse *sparse);

static inline bool spg_sparse_is_wide(const spg_sparse *sparse)
{
    return sparse->indices->dtype == SPG_INT64;
}

static inline spg_device spg_device_of(const spg_sparse *sparse)
{
    return spg_tensor_device(sparse->values);
}

/* Comes before the host reads any of a tensor's arrays. */
SPG_MUST_USE spg_status spg_require_on_host(const spg_sparse *sparse, spg_error *error);

/* The same entries with values of `dtype`. A pattern stays a pattern. */
SPG_MUST_USE spg_status spg_matrix_to_dtype(const spg_sparse *matrix, spg_dtype dtype,
                                            spg_sparse **result, spg_error *error);

/* A caller's real matrix on the host, in any layout, as plain CSR. */
SPG_MUST_USE spg_status spg_as_float64_csr(const spg_sparse *given, spg_sparse **matrix,
                                           spg_error *error);

/* Swaps the sparse dims of a compressed layout, so that CSR becomes CSC. It copies nothing. */
SPG_MUST_USE spg_status spg_matrix_transpose(const spg_sparse *matrix, spg_sparse **result,
                                             spg_error *error);

/* The arrays of a plain CSR matrix, or of a CSC matrix's transpose, as kernels read them. For BSR
 * and BSC the sizes count blocks. */
typedef struct spg_csr {
    int64_t rows, columns, entries;
    bool wide;
    const void *offsets, *indices;
    const void *values; /* NULL for a pattern */
} spg_csr;

spg_csr spg_csr_of(const spg_sparse *matrix);

SPG_INLINE int64_t spg_row_start(const spg_csr *csr, int64_t row)
{
    return spg_index_at(csr->offsets, csr->wide, row);
}

SPG_INLINE int64_t spg_column_at(const spg_csr *csr, int64_t entry)
{
    return spg_index_at(csr->indices, csr->wide, entry);
}

SPG_INLINE int64_t spg_row_length(const spg_csr *csr, int64_t row)
{
    return spg_row_start(csr, row + 1) - spg_row_start(csr, row);
}

/* A kernel that is inlined with a constant `wide` works on this copy, and so tests no width. */
SPG_INLINE spg_csr spg_with_width(spg_csr csr, bool wide)
{
    csr.wide = wide;
    return csr;
}

/* The first row of share `part`, of `parts` shares with about equally many entries plus rows. */
int64_t spg_csr_share_start(const spg_csr *csr, int64_t part, int64_t parts);

/* The row that holds an entry. */
int64_t spg_row_of_entry(const spg_csr *csr, int64_t entry);

/* Where (row, column) is stored, or -1. */
int64_t spg_csr_find(const spg_csr *csr, int64_t row, int64_t column);

/* The entries on the diagonal. */
int64_t spg_count_diagonal(const spg_csr *csr);

#endif
