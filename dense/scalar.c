#include "core/error.h"
#include "dense/access.h"
#include "dense/cast.h"
#include "dense/geometry.h"

spg_status spg_number(spg_scalar value, spg_tensor **result, spg_error *error)
{
    SPG_TRY(spg_require_fit(value, value.dtype, error));
    SPG_TRY(spg_empty(value.dtype, 0, NULL, result, error));
    spg_store_element(value.dtype, spg_elements(*result), value);
    (*result)->read_only = true;
    (*result)->is_number = true;
    return SPG_OK;
}

spg_status spg_item(const spg_tensor *tensor, spg_scalar *value, spg_error *error)
{
    SPG_TRY(spg_require_readable(tensor, error));
    if (spg_tensor_numel(tensor) != 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "item needs a tensor of one element, not of shape %s; select one first",
                        spg_shape_text_of(tensor).text);
    *value = spg_load_element(tensor->dtype, spg_elements(tensor));
    return SPG_OK;
}
