/* The reductions: each names a statistic, and how its result follows from that. */
#include "core/error.h"
#include "dense/fold.h"
#include "dense/promote.h"

#include <math.h>

static spg_status total(spg_statistic statistic, const spg_tensor *tensor, int dim, bool keepdim,
                        spg_tensor **result, spg_error *error)
{
    const spg_fold fold = {.statistic = statistic,
                           .result_dtype = spg_promote(tensor->dtype, SPG_INT64)};
    return spg_run_fold(&fold, tensor, dim, keepdim, result, NULL, error);
}

spg_status spg_sum(const spg_tensor *tensor, int dim, bool keepdim, spg_tensor **result,
                   spg_error *error)
{
    return total(SPG_STATISTIC_SUM, tensor, dim, keepdim, result, error);
}

spg_status spg_prod(const spg_tensor *tensor, int dim, bool keepdim, spg_tensor **result,
                    spg_error *error)
{
    return total(SPG_STATISTIC_PRODUCT, tensor, dim, keepdim, result, error);
}

static spg_scalar finish_mean(const spg_fold *fold, const spg_summary *summary, spg_scalar sum)
{
    (void)fold;
    return spg_complex(sum.real / (double)summary->count, sum.imaginary / (double)summary->count);
}

spg_status spg_mean(const spg_tensor *tensor, int dim, bool keepdim, spg_tensor **result,
                    spg_error *error)
{
    const spg_fold fold = {
        .statistic = SPG_STATISTIC_SUM, .result_dtype = tensor->dtype, .finish = finish_mean};
    SPG_TRY(spg_require_domain("mean", tensor->dtype, SPG_INEXACT, error));
    return spg_run_fold(&fold, tensor, dim, keepdim, result, NULL, error);
}

/* A real measure of floats or complex numbers. */
static spg_status measure(spg_fold fold, const spg_tensor *tensor, int dim, bool keepdim,
                          spg_tensor **result, spg_error *error)
{
    SPG_TRY(spg_require_domain(fold.name, tensor->dtype, SPG_INEXACT, error));
    fold.result_dtype = spg_real_dtype(tensor->dtype);
    return spg_run_fold(&fold, tensor, dim, keepdim, result, NULL, error);
}

static spg_scalar finish_var(const spg_fold *fold, const spg_summary *summary, spg_scalar mean)
{
    (void)mean;
    return spg_real(summary->measure / fmax((double)summary->count - fold->parameter, 0));
}

static spg_scalar finish_std(const spg_fold *fold, const spg_summary *summary, spg_scalar mean)
{
    return spg_real(sqrt(finish_var(fold, summary, mean).real));
}

spg_status spg_var(const spg_tensor *tensor, int dim, bool keepdim, double correction,
                   spg_tensor **result, spg_error *error)
{
    const spg_fold fold = {"var", SPG_STATISTIC_MOMENTS, correction, .finish = finish_var};
    return measure(fold, tensor, dim, keepdim, result, error);
}

spg_status spg_std(const spg_tensor *tensor, int dim, bool keepdim, double correction,
                   spg_tensor **result, spg_error *error)
{
    const spg_fold fold = {"std", SPG_STATISTIC_MOMENTS, correction, .finish = finish_std};
    return measure(fold, tensor, dim, keepdim, result, error);
}

static spg_scalar finish_norm(const spg_fold *fold, const spg_summary *summary, spg_scalar unused)
{
    (void)unused;
    const double p = fold->parameter;
    if (p == 0 || isinf(p))
        return spg_real(summary->measure);
    return spg_real(p == 2 ? sqrt(summary->measure) : pow(summary->measure, 1 / p));
}

spg_status spg_norm(const spg_tensor *tensor, int dim, bool keepdim, double p, spg_tensor **result,
                    spg_error *error)
{
    const spg_fold fold = {"norm", SPG_STATISTIC_POWERS, p, .needs_an_element = p < 0 || isinf(p),
                           .finish = finish_norm};
    return measure(fold, tensor, dim, keepdim, result, error);
}

static spg_status extreme(const char *name, spg_statistic statistic, const spg_tensor *tensor,
                          int dim, bool keepdim, spg_tensor **values, spg_tensor **indices,
                          spg_error *error)
{
    const spg_fold fold = {name, statistic, .needs_an_element = true,
                           .result_dtype = tensor->dtype};
    SPG_TRY(spg_require_domain(name, tensor->dtype, SPG_ORDERED, error));
    return spg_run_fold(&fold, tensor, dim, keepdim, values, indices, error);
}

spg_status spg_max(const spg_tensor *tensor, int dim, bool keepdim, spg_tensor **values,
                   spg_tensor **indices, spg_error *error)
{
    return extreme("max", SPG_STATISTIC_MAX, tensor, dim, keepdim, values, indices, error);
}

spg_status spg_min(const spg_tensor *tensor, int dim, bool keepdim, spg_tensor **values,
                   spg_tensor **indices, spg_error *error)
{
    return extreme("min", SPG_STATISTIC_MIN, tensor, dim, keepdim, values, indices, error);
}

spg_status spg_argmax(const spg_tensor *tensor, int dim, bool keepdim, spg_tensor **result,
                      spg_error *error)
{
    SPG_TRY(spg_require_domain("argmax", tensor->dtype, SPG_REALS, error));
    return extreme("argmax", SPG_STATISTIC_MAX, tensor, dim, keepdim, NULL, result, error);
}

spg_status spg_argmin(const spg_tensor *tensor, int dim, bool keepdim, spg_tensor **result,
                      spg_error *error)
{
    SPG_TRY(spg_require_domain("argmin", tensor->dtype, SPG_REALS, error));
    return extreme("argmin", SPG_STATISTIC_MIN, tensor, dim, keepdim, NULL, result, error);
}
