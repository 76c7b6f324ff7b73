/* Broadcasting sparse tensors. */
#ifndef SPG_FORMATS_OPS_BROADCAST_H
#define SPG_FORMATS_OPS_BROADCAST_H

#include "formats/tensor/sparse.h"

/* Only the dims and the shape are filled in. */
spg_geometry spg_geometry_of_sparse(const spg_sparse *sparse);

/* The shape to which the tensor and `other` both broadcast. */
SPG_MUST_USE spg_status spg_common_shape(const spg_sparse *sparse, const spg_geometry *other,
                                         spg_geometry *common, spg_error *error);

/* The tensor, coalesced, in a shape to which it is known to broadcast. */
SPG_MUST_USE spg_status spg_sparse_expand(const spg_sparse *sparse, const spg_geometry *shape,
                                          spg_sparse **result, spg_error *error);

#endif
