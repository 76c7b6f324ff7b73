#include "formats/graphblas/borrowed.h"

#include "core/error.h"
#include "dense/copy.h"

#include <math.h>

/* The arguments with which a CSR matrix is packed and unpacked. */
typedef struct csr_arrays {
    GrB_Index *offsets, *indices;
    void *values;
    GrB_Index offset_bytes, index_bytes, value_bytes;
    bool iso; /* one value stands for all */
} csr_arrays;

static GrB_Info pack_csr(GrB_Matrix matrix, csr_arrays arrays)
{
    return spg_grb.pack_csr(matrix, &arrays.offsets, &arrays.indices, &arrays.values,
                            arrays.offset_bytes, arrays.index_bytes, arrays.value_bytes, arrays.iso,
                            false, NULL);
}

/* The rows come out sorted. */
static GrB_Info unpack_csr(GrB_Matrix matrix, csr_arrays *arrays)
{
    return spg_grb.unpack_csr(matrix, &arrays->offsets, &arrays->indices, &arrays->values,
                              &arrays->offset_bytes, &arrays->index_bytes, &arrays->value_bytes,
                              &arrays->iso, NULL, NULL);
}

/* A single column has the same bytes in either order, but GraphBLAS uses its faster SpMV kernels
 * only if it is stored by columns. */
static GrB_Info pack_full(GrB_Matrix matrix, int64_t columns, void **elements, GrB_Index bytes)
{
    return (columns == 1 ? spg_grb.pack_columns : spg_grb.pack_rows)(matrix, elements, bytes, false,
                                                                     NULL);
}

static GrB_Info unpack_full(GrB_Matrix matrix, int64_t columns, void **elements, GrB_Index *bytes)
{
    return (columns == 1 ? spg_grb.unpack_columns : spg_grb.unpack_rows)(matrix, elements, bytes,
                                                                         NULL, NULL);
}

static GrB_Index bytes_in(const spg_tensor *array)
{
    return spg_tensor_numel(array) * spg_dtype_size(array->dtype);
}

spg_status spg_borrow_sparse(const spg_sparse *matrix, spg_borrowed_matrix *borrowed,
                             spg_error *error)
{
    const spg_dtype dtype = spg_sparse_dtype(matrix);
    const int64_t *shape = matrix->form.shape;
    SPG_TRY(spg_grb_new(dtype, shape[0], shape[1], &borrowed->matrix, error));
    if (spg_sparse_nnz(matrix) == 0)
        return SPG_OK;
    SPG_TRY(spg_to_dtype(matrix->offsets, SPG_INT64, &borrowed->offsets, error));
    SPG_TRY(spg_to_dtype(matrix->indices, SPG_INT64, &borrowed->indices, error));
    borrowed->values = spg_tensor_retain(matrix->values);
    const bool iso = spg_sparse_is_pattern(matrix);
    const csr_arrays arrays = {.offsets = spg_elements(borrowed->offsets),
                               .indices = spg_elements(borrowed->indices),
                               .values = spg_elements(borrowed->values),
                               .offset_bytes = bytes_in(borrowed->offsets),
                               .index_bytes = bytes_in(borrowed->indices),
                               .value_bytes =
                                   iso ? spg_dtype_size(dtype) : bytes_in(borrowed->values),
                               .iso = iso};
    SPG_TRY(spg_grb_status(pack_csr(borrowed->matrix, arrays), error));
    borrowed->packed = true;
    return SPG_OK;
}

spg_status spg_borrow_dense(const spg_tensor *operand, spg_borrowed_matrix *borrowed,
                            spg_error *error)
{
    const int64_t columns = spg_columns_of(operand);
    SPG_TRY(spg_contiguous(operand, &borrowed->values, error));
    SPG_TRY(
        spg_grb_new(operand->dtype, spg_size_of(operand, 0), columns, &borrowed->matrix, error));
    void *elements = spg_elements(borrowed->values);
    SPG_TRY(
        spg_grb_status(pack_full(borrowed->matrix, columns, &elements, bytes_in(operand)), error));
    borrowed->packed = true;
    return SPG_OK;
}

static GrB_Info take_back(const spg_borrowed_matrix *borrowed)
{
    csr_arrays ours;
    if (borrowed->offsets)
        return unpack_csr(borrowed->matrix, &ours);
    return unpack_full(borrowed->matrix, spg_columns_of(borrowed->values), &ours.values,
                       &ours.value_bytes);
}

void spg_borrowed_release(spg_borrowed_matrix *borrowed)
{
    /* Freeing a matrix that still holds borrowed arrays would free those too, so its header is
     * leaked instead. */
    if (!borrowed->packed || take_back(borrowed) == GrB_SUCCESS)
        spg_grb_free(&borrowed->matrix);
    spg_tensor_release(borrowed->offsets);
    spg_tensor_release(borrowed->indices);
    spg_tensor_release(borrowed->values);
    *borrowed = (spg_borrowed_matrix){0};
}

static spg_status take_elements(spg_accumulator *sums, spg_error *error)
{
    return spg_grb_status(unpack_full(sums->matrix, sums->columns, &sums->elements, &sums->bytes),
                          error);
}

spg_status spg_accumulator_reset(spg_accumulator *sums, spg_dtype dtype, int64_t rows,
                                 int64_t columns, spg_error *error)
{
    spg_accumulator_release(sums);
    sums->rows = rows;
    sums->columns = columns;
    SPG_TRY(spg_grb_new(dtype, rows, columns, &sums->matrix, error));
    const GrB_Index *all = *spg_grb.all;
    SPG_TRY(spg_grb_status(
        spg_grb.assign(sums->matrix, NULL, NULL, 0, all, rows, all, columns, NULL), error));
    return take_elements(sums, error);
}

static void fill_with_identity(spg_accumulator *sums, spg_dtype dtype, spg_reduce reduce)
{
    if (reduce != SPG_REDUCE_AMAX && reduce != SPG_REDUCE_AMIN)
        return;
    int64_t integer = reduce == SPG_REDUCE_AMAX ? INT64_MIN : INT64_MAX;
    double real = reduce == SPG_REDUCE_AMAX ? -INFINITY : INFINITY;
    const spg_geometry all = {.dims = 1, .shape = {sums->rows * sums->columns}, .strides = {1}};
    const int64_t still[] = {0};
    spg_copy_elements(&all, (spg_operand){sums->elements, dtype, all.strides},
                      dtype == SPG_INT64 ? (spg_operand){(char *)&integer, SPG_INT64, still}
                                         : (spg_operand){(char *)&real, SPG_FLOAT64, still});
}

/* The product alone would have no entries in A's empty rows, and so not be a full matrix.
 * Accumulating into a full matrix avoids that, and GraphBLAS then works in place. */
spg_status spg_accumulate_terms(spg_accumulator *sums, const spg_borrowed_matrix *a,
                                const spg_tensor *x, spg_algebra algebra, spg_error *error)
{
    spg_status status;
    spg_borrowed_matrix source = {0};
    if (!a->packed)
        return SPG_OK;
    SPG_TRY_OR_CLEANUP(spg_borrow_dense(x, &source, error));
    const spg_grb_product product = {.dtype = x->dtype,
                                     .algebra = algebra,
                                     .a = a->matrix,
                                     .b = source.matrix,
                                     .c = sums->matrix,
                                     .a_is_pattern = spg_stride_of(a->values, 0) == 0,
                                     .accumulates = true};
    fill_with_identity(sums, x->dtype, algebra.reduce);
    SPG_TRY_OR_CLEANUP(spg_grb_status(
        pack_full(sums->matrix, sums->columns, &sums->elements, sums->bytes), error));
    SPG_TRY_OR_CLEANUP(spg_grb_multiply(&product, error));
    status = take_elements(sums, error);
cleanup:
    if (status != SPG_OK)
        spg_accumulator_release(sums);
    spg_borrowed_release(&source);
    return status;
}

void spg_accumulator_release(spg_accumulator *sums)
{
    if (sums->elements)
        pack_full(sums->matrix, sums->columns, &sums->elements, sums->bytes);
    spg_grb_free(&sums->matrix);
    *sums = (spg_accumulator){0};
}

static spg_status copy_array(void *array, spg_dtype stored, int64_t stride, int64_t length,
                             spg_dtype dtype, spg_tensor **copy, spg_error *error)
{
    SPG_TRY(spg_empty_vector(dtype, length, copy, error));
    spg_copy_elements(&(*copy)->geometry, spg_operand_of(*copy),
                      (spg_operand){array, stored, (const int64_t[]){stride}});
    return SPG_OK;
}

spg_status spg_copy_output(GrB_Matrix output, spg_dtype dtype, int64_t rows, int64_t columns,
                           bool wide, spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_tensor *offsets = NULL, *indices = NULL, *values = NULL;
    csr_arrays theirs;
    SPG_TRY(spg_grb_status(unpack_csr(output, &theirs), error));
    const int64_t entries = (int64_t)theirs.offsets[rows];
    const spg_dtype width = spg_index_dtype(wide || spg_needs_wide(entries));
    const spg_sparse_form form = spg_matrix_form(SPG_LAYOUT_CSR, rows, columns);
    SPG_TRY_OR_CLEANUP(copy_array(theirs.offsets, SPG_INT64, 1, rows + 1, width, &offsets, error));
    SPG_TRY_OR_CLEANUP(copy_array(theirs.indices, SPG_INT64, 1, entries, width, &indices, error));
    SPG_TRY_OR_CLEANUP(
        copy_array(theirs.values, dtype, theirs.iso ? 0 : 1, entries, dtype, &values, error));
    status = spg_sparse_assemble(&form, offsets, indices, values, result, error);
cleanup:
    pack_csr(output, theirs);
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    spg_tensor_release(values);
    return status;
}
