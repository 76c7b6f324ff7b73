/* Reductions of a whole tensor, or along one dim. */
#ifndef SPARGO_DENSE_REDUCTIONS_H
#define SPARGO_DENSE_REDUCTIONS_H

#include <spargo/tensor.h>

SPG_BEGIN_DECLARATIONS

/* How several values that meet in one place become one. */
typedef enum spg_reduce {
    SPG_REDUCE_SUM = 0,
    SPG_REDUCE_PROD,
    SPG_REDUCE_MEAN,
    SPG_REDUCE_AMAX,
    SPG_REDUCE_AMIN
} spg_reduce;

SPG_END_DECLARATIONS

#endif
