/* SpMV and SpMM through cuSPARSE, with descriptors and a workspace that last from product to
 * product. */
#ifndef SPG_GPU_MULTIPLIER_H
#define SPG_GPU_MULTIPLIER_H

#include "gpu/descriptors.h"

/* A sparse operand of cuSPARSE's. It starts zeroed; release it whatever the outcome. */
typedef struct spg_gpu_factor {
    cusparseSpMatDescr_t descriptor;
    spg_gpu_buffer ones; /* cuSPARSE has no matrix without values */
} spg_gpu_factor;

SPG_MUST_USE spg_status spg_factor_prepare(spg_gpu_factor *factor, const spg_gpu_matrix *matrix,
                                           spg_error *error);
void spg_factor_release(spg_gpu_factor *factor);

/* It starts zeroed, but for `a`, which has entries. The rest is made when first needed. */
typedef struct spg_multiplier {
    spg_gpu_matrix a;
    cusparseHandle_t handle;
    spg_gpu_factor factor;
    int64_t columns; /* the operand width that the following fields were made for */
    cusparseDnVecDescr_t x_vector, y_vector;
    cusparseDnMatDescr_t x_matrix, y_matrix;
    spg_gpu_buffer workspace;
} spg_multiplier;

/* X and Y are contiguous and aligned to 16 bytes. It does not wait for the device. After a failure
 * the multiplier is fit only to be released. */
SPG_MUST_USE spg_status spg_multiplier_run(spg_multiplier *self, void *x, void *y, int64_t columns,
                                           spg_error *error);
void spg_multiplier_release(spg_multiplier *self);

#endif
