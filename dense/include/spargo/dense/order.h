/* Sorting. NaN ranks above every number, -0 equals 0, and equal elements keep their order,
 * whichever the direction. Complex numbers have no order, and are refused. Indices are int64. */
#ifndef SPARGO_DENSE_ORDER_H
#define SPARGO_DENSE_ORDER_H

#include <spargo/tensor.h>

SPG_BEGIN_DECLARATIONS

/* Sorts along `dim`, in time linear in the elements. Either output may be NULL. */
SPG_API SPG_MUST_USE spg_status spg_sort(const spg_tensor *tensor, int dim, bool descending,
                                         spg_tensor **values, spg_tensor **indices,
                                         spg_error *error);

/* The indices alone. */
SPG_API SPG_MUST_USE spg_status spg_argsort(const spg_tensor *tensor, int dim, bool descending,
                                            spg_tensor **result, spg_error *error);

/* The first `k` of the descending order if `largest`, else of the ascending, without sorting the
 * rest. `k` is from 0 to the size of the dim. Either output may be NULL. */
SPG_API SPG_MUST_USE spg_status spg_topk(const spg_tensor *tensor, int64_t k, int dim, bool largest,
                                         spg_tensor **values, spg_tensor **indices,
                                         spg_error *error);

SPG_END_DECLARATIONS

#endif
