/* The conversions of single matrices that need no flat form. */
#ifndef SPG_FORMATS_CONVERT_DIRECT_H
#define SPG_FORMATS_CONVERT_DIRECT_H

#include "formats/tensor/sparse.h"

/* Whether a direct conversion to `layout` exists that keeps the blocks and the dense dims. */
bool spg_converts_directly(const spg_sparse *matrix, spg_layout layout);

/* The result is coalesced, and may share arrays with the matrix. */
SPG_MUST_USE spg_status spg_convert_directly(const spg_sparse *matrix, spg_layout layout,
                                             spg_sparse **result, spg_error *error);

#endif
