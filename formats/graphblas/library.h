/* The part of SuiteSparse:GraphBLAS that the back end uses, bound on first use. Versions 7.4 to 10
 * all declare it. */
#ifndef SPG_FORMATS_GRAPHBLAS_LIBRARY_H
#define SPG_FORMATS_GRAPHBLAS_LIBRARY_H

#include "formats/backend/backend.h"

#include <GraphBLAS.h>

typedef struct spg_graphblas_api {
    __typeof__(GrB_init) *init;
    __typeof__(GxB_Global_Option_get_INT32) *get_option;
    __typeof__(GxB_Global_Option_set_INT32) *set_option;
    __typeof__(GrB_Matrix_new) *new_matrix;
    __typeof__(GrB_Matrix_free) *free_matrix;
    __typeof__(GrB_Semiring_new) *new_semiring;
    __typeof__(GrB_Semiring_free) *free_semiring;
    __typeof__(GrB_Matrix_assign_FP64) *assign;
    __typeof__(GrB_mxm) *mxm;
    __typeof__(GxB_Matrix_pack_CSR) *pack_csr;
    __typeof__(GxB_Matrix_unpack_CSR) *unpack_csr;
    __typeof__(GxB_Matrix_pack_FullR) *pack_rows, *pack_columns;
    __typeof__(GxB_Matrix_unpack_FullR) *unpack_rows, *unpack_columns;
    const GrB_Index *const *all;
    const GrB_Descriptor *structure_and_transpose;
} spg_graphblas_api;

/* Valid once `spg_graphblas_open` has succeeded. */
extern spg_graphblas_api spg_grb;

SPG_MUST_USE spg_status spg_graphblas_open(spg_error *error);

/* The outcome of a GraphBLAS call as a status. */
SPG_MUST_USE spg_status spg_grb_status(GrB_Info info, spg_error *error);

/* A matrix with no entries, of a working dtype. */
SPG_MUST_USE spg_status spg_grb_new(spg_dtype dtype, int64_t rows, int64_t columns,
                                    GrB_Matrix *matrix, spg_error *error);
void spg_grb_free(GrB_Matrix *matrix);

typedef struct spg_grb_product {
    spg_dtype dtype;
    spg_algebra algebra;
    GrB_Matrix a, b, c;
    bool a_is_pattern;
    bool accumulates; /* into what C holds, by the algebra's fold */
    GrB_Matrix mask;  /* if given, the product is A·Bᵀ, at the mask's entries only */
} spg_grb_product;

/* C = A·B, on the calling thread's number of threads. */
SPG_MUST_USE spg_status spg_grb_multiply(const spg_grb_product *product, spg_error *error);

#endif
