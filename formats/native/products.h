/* The native products other than the fused step. Each element of a result is made by one thread,
 * from its terms in order, so the number of threads changes nothing. */
#ifndef SPG_FORMATS_NATIVE_PRODUCTS_H
#define SPG_FORMATS_NATIVE_PRODUCTS_H

#include "formats/backend/backend.h"

extern const spg_product_table SPG_NATIVE_PRODUCTS;

SPG_MUST_USE spg_status spg_native_multiply_sparse(const spg_sparse *a, const spg_sparse *b,
                                                   spg_algebra algebra, spg_sparse **result,
                                                   spg_error *error);

#endif
