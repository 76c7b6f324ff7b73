#include "formats/ops/broadcast.h"

#include "core/error.h"
#include "dense/geometry.h"
#include "formats/convert/flat.h"
#include "formats/convert/keys.h"

#include <string.h>

spg_geometry spg_geometry_of_sparse(const spg_sparse *sparse)
{
    spg_geometry geometry = {.dims = spg_sparse_dim(sparse)};
    memcpy(geometry.shape, sparse->form.shape, sizeof geometry.shape);
    return geometry;
}

spg_status spg_common_shape(const spg_sparse *sparse, const spg_geometry *other,
                            spg_geometry *common, spg_error *error)
{
    *common = spg_geometry_of_sparse(sparse);
    SPG_TRY(spg_broadcast_shape(common, other, error));
    return spg_require_keyable(common->dims, common->shape, error);
}

spg_status spg_sparse_expand(const spg_sparse *sparse, const spg_geometry *shape,
                             spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_flat flat = {0};
    const spg_geometry own = spg_geometry_of_sparse(sparse);
    if (spg_same_shape(&own, shape))
        return spg_sparse_coalesce(sparse, result, error);
    SPG_TRY_OR_CLEANUP(spg_flat_of(sparse, &flat, error));
    SPG_TRY_OR_CLEANUP(spg_flat_expand(&flat, shape->dims, shape->shape, error));
    status = spg_flat_pack_like(&flat, sparse, sparse->form.dense_dims, result, error);
cleanup:
    spg_flat_release(&flat);
    return status;
}
