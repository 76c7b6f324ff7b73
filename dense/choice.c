#include "dense/choice.h"

#include "core/error.h"

spg_status spg_choice_begin(spg_choice *choice, spg_dtype dtype, const spg_geometry *model,
                            spg_error *error)
{
    if (choice->values_result)
        SPG_TRY(spg_empty(dtype, model->dims, model->shape, &choice->values, error));
    if (!choice->indices_result)
        return SPG_OK;
    const spg_status status =
        spg_empty(SPG_INT64, model->dims, model->shape, &choice->indices, error);
    if (status != SPG_OK)
        spg_tensor_release(choice->values);
    return status;
}

spg_status spg_choice_end(spg_status status, const spg_choice *choice)
{
    if (choice->values)
        status = spg_deliver(status, choice->values, choice->values_result);
    if (choice->indices)
        status = spg_deliver(status, choice->indices, choice->indices_result);
    return status;
}
