/* The variance, standard deviation and median of each row's terms A[i,j]·X[j], on the host. */
#ifndef SPG_FORMATS_NATIVE_STATISTICS_H
#define SPG_FORMATS_NATIVE_STATISTICS_H

#include "formats/tensor/sparse.h"

typedef enum spg_statistic {
    SPG_STATISTIC_VARIANCE, /* the population's */
    SPG_STATISTIC_DEVIATION,
    SPG_STATISTIC_MEDIAN /* the lower middle; NaN if any term is */
} spg_statistic;

/* `matrix` is plain CSR. It, `x` and `y` are float32 or float64 alike, and the rows of `x` and `y`
 * are contiguous. A row with no terms gives 0. Overflow is SPG_ERROR_INPUT. */
SPG_MUST_USE spg_status spg_row_statistic(const spg_sparse *matrix, const spg_tensor *x,
                                          spg_statistic statistic, spg_tensor *y, spg_error *error);

#endif
