/* The engine of the reductions. A lane is the vector of elements that reduce to one result. The
 * engine cuts each lane into blocks, has a kernel summarise each block, and merges the summaries in
 * an order that does not depend on the number of threads. */
#ifndef SPG_DENSE_FOLD_H
#define SPG_DENSE_FOLD_H

#include "dense/tensor.h"

typedef enum spg_statistic {
    SPG_STATISTIC_SUM,
    SPG_STATISTIC_PRODUCT,
    SPG_STATISTIC_MAX, /* with its position */
    SPG_STATISTIC_MIN,
    SPG_STATISTIC_MOMENTS, /* the mean, and as `measure` the sum of |x - mean|^2 */
    SPG_STATISTIC_POWERS   /* as `measure`, the norm before its root is taken */
} spg_statistic;

typedef struct spg_summary {
    int64_t count;
    int64_t position;
    union {
        uint64_t total_i64;
        double total_f32, total_f64;
        double _Complex total_c128;
    };
    double measure;
} spg_summary;

typedef struct spg_fold spg_fold;
struct spg_fold {
    const char *name;
    spg_statistic statistic;
    double parameter; /* the p of a norm, or the correction of a variance */
    bool needs_an_element;
    spg_dtype result_dtype;
    /* Makes a lane's result from its summary and that summary's `total`. If NULL, the result is the
     * total. */
    spg_scalar (*finish)(const spg_fold *fold, const spg_summary *summary, spg_scalar total);
};

/* The shape that is left when `*dim`, which this wraps, or SPG_ALL_DIMS is reduced. */
SPG_MUST_USE spg_status spg_reduced_shape(const spg_tensor *tensor, int *dim, bool keepdim,
                                          spg_geometry *reduced, spg_error *error);

/* Fails if the lanes along a wrapped `dim` are empty. */
SPG_MUST_USE spg_status spg_require_an_element(const char *operation, const spg_tensor *tensor,
                                               int dim, spg_error *error);

SPG_MUST_USE spg_status spg_run_fold(const spg_fold *fold, const spg_tensor *tensor, int dim,
                                     bool keepdim, spg_tensor **values, spg_tensor **positions,
                                     spg_error *error);

#endif
