/* The pair of results of an operation that chooses elements: their values and their indices. */
#ifndef SPG_DENSE_CHOICE_H
#define SPG_DENSE_CHOICE_H

#include "dense/tensor.h"

typedef struct spg_choice {
    spg_tensor **values_result, **indices_result; /* the caller's; NULL for one not wanted */
    spg_tensor *values, *indices;
} spg_choice;

/* Makes the wanted tensors, in the shape of `model`. */
SPG_MUST_USE spg_status spg_choice_begin(spg_choice *choice, spg_dtype dtype,
                                         const spg_geometry *model, spg_error *error);

/* `spg_deliver` for both. */
SPG_MUST_USE spg_status spg_choice_end(spg_status status, const spg_choice *choice);

#endif
