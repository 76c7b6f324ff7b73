/* The gradients of Y = A·X, given G = ∂loss/∂Y.
 *
 * For a sum they are G·Xᵀ at the entries of A, and Aᵀ·G. A mean first divides each row of G by its
 * count of terms. For a maximum or a minimum each element of G flows through the one term that won.
 */
#include "core/context.h"
#include "core/error.h"
#include "dense/geometry.h"
#include "dense/promote.h"
#include "formats/ops/multiply.h"
#include "formats/ops/products.h"

#include <math.h>

enum {
    /* Threads share the columns of X's gradient in stripes of a cache line. */
    STRIPE = SPG_CACHE_LINE / sizeof(double)
};

/* The gradients of the stacked operands: for A a vector, in the row-major order of its entries. */
typedef struct gradients {
    bool wants_a, wants_x;
    spg_tensor *a, *x;
} gradients;

static spg_status through_sum(const spg_stacked_product *of, const spg_tensor *g, gradients *found,
                              spg_error *error)
{
    spg_sparse *transposed;
    if (found->wants_a)
        SPG_TRY(spg_multiply_sddmm(of->a, g, of->x, &found->a, error));
    if (!found->wants_x)
        return SPG_OK;
    SPG_TRY(spg_sparse_transpose(of->a, 0, 1, &transposed, error));
    const spg_status status = spg_multiply_dense(
        transposed, g, (spg_algebra){.reduce = SPG_REDUCE_SUM}, &found->x, error);
    spg_sparse_release(transposed);
    return status;
}

static spg_status through_mean(const spg_stacked_product *of, const spg_tensor *g, gradients *found,
                               spg_error *error)
{
    spg_status status;
    spg_sparse *rows = NULL;
    spg_tensor *counts = NULL, *scaled = NULL;
    SPG_TRY_OR_CLEANUP(spg_prepare_matrix(of->a, SPG_LAYOUT_CSR, g->dtype, &rows, error));
    const spg_csr csr = spg_csr_of(rows);
    SPG_TRY_OR_CLEANUP(spg_empty_matrix(SPG_INT64, csr.rows, 1, &counts, error));
    int64_t *count = spg_elements(counts);
    for (int64_t row = 0; row < csr.rows; row++)
        count[row] = spg_max_i64(1, spg_row_length(&csr, row));
    SPG_TRY_OR_CLEANUP(spg_div(g, counts, &scaled, error));
    status = through_sum(of, scaled, found, error);
cleanup:
    spg_sparse_release(rows);
    spg_tensor_release(counts);
    spg_tensor_release(scaled);
    return status;
}

/* Finds the term that gave each maximum or minimum. In float64 the products of narrower floats are
 * exact, so this finds the same term as the forward product did. */
typedef struct argmax_job {
    spg_csr a;
    double sign; /* a minimum is the maximum of the negated terms */
    int64_t columns;
    const double *x, *g;
    int64_t *winners; /* an entry for each element of Y whose row has any */
} argmax_job;

static double weight_at(const spg_csr *a, int64_t entry)
{
    return a->values ? ((const double *)a->values)[entry] : 1;
}

static double x_at(const argmax_job *job, int64_t entry, int64_t column)
{
    return job->x[spg_column_at(&job->a, entry) * job->columns + column];
}

static void find_winners(const argmax_job *job, int64_t row, int64_t first, int64_t width)
{
    const int64_t begin = spg_row_start(&job->a, row), end = spg_row_start(&job->a, row + 1);
    int64_t *winners = job->winners + row * job->columns + first;
    double best[STRIPE] = {0};
    for (int64_t entry = begin; entry < end; entry++) {
        for (int64_t c = 0; c < width; c++) {
            const double term = job->sign * weight_at(&job->a, entry) * x_at(job, entry, first + c);
            if (entry == begin || term > best[c] || (isnan(term) && !isnan(best[c]))) {
                best[c] = term;
                winners[c] = entry;
            }
        }
    }
}

static bool has_terms(const argmax_job *job, int64_t row)
{
    return spg_row_start(&job->a, row) < spg_row_start(&job->a, row + 1);
}

/* Each sum belongs to one thread, which takes its terms in order. */
static void route_gradients(const argmax_job *job, double *a_gradient, double *x_gradient)
{
    const int64_t rows = job->a.rows, columns = job->columns;
#pragma omp parallel num_threads(spg_threads_for((job->a.entries + rows) * columns))
    {
#pragma omp for schedule(guided)
        for (int64_t row = 0; row < rows; row++) {
            for (int64_t first = 0; first < columns; first += STRIPE)
                find_winners(job, row, first, spg_min_i64(STRIPE, columns - first));
            for (int64_t c = 0; a_gradient && has_terms(job, row) && c < columns; c++) {
                const int64_t winner = job->winners[row * columns + c];
                a_gradient[winner] += job->g[row * columns + c] * x_at(job, winner, c);
            }
        }
#pragma omp for
        for (int64_t first = 0; first < columns; first += STRIPE) {
            const int64_t end = spg_min_i64(first + STRIPE, columns);
            for (int64_t row = 0; x_gradient && row < rows; row++) {
                for (int64_t c = first; has_terms(job, row) && c < end; c++) {
                    const int64_t winner = job->winners[row * columns + c];
                    x_gradient[spg_column_at(&job->a, winner) * columns + c] +=
                        job->g[row * columns + c] * weight_at(&job->a, winner);
                }
            }
        }
    }
}

static spg_status through_winners(const spg_stacked_product *of, spg_reduce reduce,
                                  const spg_tensor *g, gradients *found, spg_error *error)
{
    spg_status status;
    spg_sparse *a = NULL;
    spg_tensor *x = NULL, *flows = NULL, *winners = NULL;
    SPG_TRY_OR_CLEANUP(spg_prepare_matrix(of->a, SPG_LAYOUT_CSR, SPG_FLOAT64, &a, error));
    SPG_TRY_OR_CLEANUP(spg_prepare_dense(of->x, SPG_FLOAT64, &x, error));
    SPG_TRY_OR_CLEANUP(spg_prepare_dense(g, SPG_FLOAT64, &flows, error));
    SPG_TRY_OR_CLEANUP(spg_empty_like(g, SPG_INT64, &winners, error));
    if (found->wants_a)
        SPG_TRY_OR_CLEANUP(spg_zeros_like(a->values, SPG_FLOAT64, &found->a, error));
    if (found->wants_x)
        SPG_TRY_OR_CLEANUP(spg_zeros_like(x, SPG_FLOAT64, &found->x, error));
    const argmax_job job = {.a = spg_csr_of(a),
                            .sign = reduce == SPG_REDUCE_AMAX ? 1 : -1,
                            .columns = spg_size_of(x, 1),
                            .x = spg_elements(x),
                            .g = spg_elements(flows),
                            .winners = spg_elements(winners)};
    route_gradients(&job, found->a ? spg_elements(found->a) : NULL,
                    found->x ? spg_elements(found->x) : NULL);
cleanup:
    spg_sparse_release(a);
    spg_tensor_release(x);
    spg_tensor_release(flows);
    spg_tensor_release(winners);
    return status;
}

static spg_status differentiate(const spg_stacked_product *of, spg_reduce reduce,
                                const spg_tensor *gradient, gradients *found, spg_error *error)
{
    const spg_geometry *shape = &of->shapes.result;
    SPG_TRY(spg_require_domain("a gradient", of->x->dtype, SPG_FLOATS, error));
    SPG_TRY(spg_require_same_dtype("a gradient", of->x, gradient, error));
    if (!spg_same_shape(&gradient->geometry, shape))
        return SPG_FAIL(
            error, SPG_ERROR_ARGUMENT, "the gradient has shape %s, but the product has %s",
            spg_shape_text_of(gradient).text, spg_shape_text(shape->dims, shape->shape).text);
    spg_tensor *g;
    SPG_TRY(
        spg_reshape(gradient, 2, (int64_t[]){of->a->form.shape[0], of->shapes.columns}, &g, error));
    const spg_status status = reduce == SPG_REDUCE_SUM ? through_sum(of, g, found, error)
                              : reduce == SPG_REDUCE_MEAN
                                  ? through_mean(of, g, found, error)
                                  : through_winners(of, reduce, g, found, error);
    spg_tensor_release(g);
    return status;
}

spg_status spg_sparse_matmul_backward(const spg_sparse *a, const spg_tensor *x, spg_reduce reduce,
                                      const spg_tensor *gradient, spg_sparse **a_gradient,
                                      spg_tensor **x_gradient, spg_error *error)
{
    spg_status status;
    spg_stacked_product stacked = {0};
    gradients found = {.wants_a = a_gradient, .wants_x = x_gradient};
    spg_tensor *a_values = NULL, *x_shaped = NULL, *x_cast = NULL;
    SPG_TRY(spg_require_on_host(a, error));
    SPG_TRY_OR_CLEANUP(spg_stack_product(a, x, reduce, &stacked, error));
    SPG_TRY_OR_CLEANUP(differentiate(&stacked, reduce, gradient, &found, error));
    if (x_gradient) {
        SPG_TRY_OR_CLEANUP(
            spg_view(found.x, x->geometry.dims, x->geometry.shape, &x_shaped, error));
        SPG_TRY_OR_CLEANUP(spg_to_dtype(x_shaped, x->dtype, &x_cast, error));
    }
    if (a_gradient) {
        SPG_TRY_OR_CLEANUP(spg_to_dtype(found.a, x->dtype, &a_values, error));
        SPG_TRY_OR_CLEANUP(
            spg_unstack_values(a, &stacked.shapes.batch, a_values, a_gradient, error));
    }
    if (x_gradient)
        *x_gradient = spg_tensor_retain(x_cast);
cleanup:
    spg_stacked_product_release(&stacked);
    spg_tensor_release(found.a);
    spg_tensor_release(found.x);
    spg_tensor_release(a_values);
    spg_tensor_release(x_shaped);
    spg_tensor_release(x_cast);
    return status;
}
