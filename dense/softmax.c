#include "core/error.h"
#include "dense/geometry.h"
#include "dense/promote.h"

/* Subtracting the largest element leaves the quotient as it is, and no exponent above zero. */
spg_status spg_softmax(const spg_tensor *tensor, int dim, spg_tensor **result, spg_error *error)
{
    SPG_TRY(spg_require_domain("softmax", tensor->dtype, SPG_FLOATS, error));
    SPG_TRY(spg_wrap_dim(&dim, tensor->geometry.dims, error));
    if (spg_tensor_numel(tensor) == 0)
        return spg_clone(tensor, result, error);

    spg_status status;
    spg_tensor *wide = NULL, *largest = NULL, *shifted = NULL, *weights = NULL, *total = NULL;
    SPG_TRY_OR_CLEANUP(spg_to_dtype(tensor, spg_working_dtype(tensor->dtype), &wide, error));
    SPG_TRY_OR_CLEANUP(spg_max(wide, dim, true, &largest, NULL, error));
    SPG_TRY_OR_CLEANUP(spg_sub(wide, largest, &shifted, error));
    SPG_TRY_OR_CLEANUP(spg_exp(shifted, &weights, error));
    SPG_TRY_OR_CLEANUP(spg_sum(weights, dim, true, &total, error));
    SPG_TRY_OR_CLEANUP(spg_div_into(weights, weights, total, error));
    status = spg_to_dtype(weights, tensor->dtype, result, error);
cleanup:
    spg_tensor_release(wide);
    spg_tensor_release(largest);
    spg_tensor_release(shifted);
    spg_tensor_release(weights);
    spg_tensor_release(total);
    return status;
}
