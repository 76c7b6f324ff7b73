#include "graph/propagate/workspace.h"

#include "core/error.h"

spg_status spg_take_from_workspace(spg_workspace *workspace, spg_dtype dtype,
                                   const int64_t shape[2], spg_tensor **matrix, spg_error *error)
{
    spg_geometry geometry;
    SPG_TRY(spg_geometry_contiguous(dtype, 2, shape, &geometry, error));
    const size_t bytes = shape[0] * shape[1] * spg_dtype_size(dtype);
    for (spg_storage **place = workspace->places; place < workspace->places + SPG_WORKSPACE_PLACES;
         place++) {
        if (!*place)
            SPG_TRY(spg_storage_create(&SPG_HOST_MEMORY, bytes, place, error));
        if ((*place)->references == 1 && (*place)->bytes >= bytes)
            return spg_tensor_over(*place, dtype, &geometry, matrix, error);
    }
    return spg_empty(dtype, 2, shape, matrix, error);
}

void spg_workspace_release(spg_workspace *workspace)
{
    for (int i = 0; i < SPG_WORKSPACE_PLACES; i++)
        spg_storage_release(workspace->places[i]);
}
