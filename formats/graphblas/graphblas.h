/* The GraphBLAS back end. Its operands are ordinary host tensors, which GraphBLAS reads in
 * place. */
#ifndef SPG_FORMATS_GRAPHBLAS_GRAPHBLAS_H
#define SPG_FORMATS_GRAPHBLAS_GRAPHBLAS_H

#include "formats/backend/backend.h"

extern const spg_backend_table SPG_GRAPHBLAS_BACKEND;
extern const spg_product_table SPG_GRAPHBLAS_PRODUCTS;

#endif
