/* The native products other than the fused step: SpMM for other dtypes and semirings, BSR SpMM,
 * SpGEMM and SDDMM. One thread makes each element of a result, from its terms in order, so the
 * number of threads changes nothing. */
#ifndef SPG_FORMATS_NATIVE_PRODUCTS_H
#define SPG_FORMATS_NATIVE_PRODUCTS_H

#include "formats/backend/backend.h"

extern const spg_product_table SPG_NATIVE_PRODUCTS;

SPG_MUST_USE spg_status spg_native_spgemm(const spg_sparse *a, const spg_sparse *b,
                                          spg_algebra algebra, spg_sparse **result,
                                          spg_error *error);

#endif
