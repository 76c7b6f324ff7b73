/* Dense matrix multiplication (GEMM). The product is cut into tiles of a fixed size, and each is
 * one call on one thread. So rounding is the same at any thread count, and OpenBLAS needs no
 * threads of its own. */
#include "dense/multiply.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/access.h"
#include "dense/blas.h"
#include "dense/copy.h"
#include "dense/geometry.h"
#include "dense/promote.h"

#include <limits.h>
#include <math.h>

enum {
    TILE_ROWS = 256,
    TILE_COLUMNS = 512,
    PRODUCTS_PER_OPERATION = 8 /* vector instructions do about so many in the time of one */
};

/* Scalar products that a thread does between two chances to cancel: at most about a second's. */
static const int64_t PRODUCTS_PER_ROUND = INT64_C(1) << 31;

#define KERNELS "dense/multiply_kernels.inc"
#include "dense/per_type.inc"

static void (*const MULTIPLY[])(const spg_matrix *, const spg_matrix *,
                                const spg_matrix *) = PER_TYPE(multiply);

enum {
    LEFT,
    RIGHT,
    PRODUCT,
    MATRICES
};

typedef struct multiplication {
    spg_dtype dtype;
    bool by_blas;
    spg_matrix matrices[MATRICES];
    spg_walk batches;
} multiplication;

static spg_matrix matrix_of(const spg_tensor *tensor)
{
    const int last = tensor->geometry.dims - 1;
    return (spg_matrix){spg_elements(tensor), spg_size_of(tensor, last - 1),
                        spg_size_of(tensor, last), spg_stride_of(tensor, last - 1),
                        spg_stride_of(tensor, last)};
}

static spg_geometry batches_of(const spg_tensor *tensor)
{
    spg_geometry batches = tensor->geometry;
    batches.dims -= 2;
    return batches;
}

static void multiply_tile(const multiplication *job, int64_t batch, int64_t row, int64_t column)
{
    const int64_t size = (int64_t)spg_dtype_size(job->dtype);
    const spg_cursor cursor = spg_cursor_over(&job->batches, batch, batch + 1);
    spg_matrix a = job->matrices[LEFT], b = job->matrices[RIGHT], c = job->matrices[PRODUCT];
    a.data = cursor.at[LEFT] + row * a.row_stride * size;
    b.data = cursor.at[RIGHT] + column * b.column_stride * size;
    c.data = cursor.at[PRODUCT] + (row * c.row_stride + column) * size;
    a.rows = c.rows = spg_min_i64(TILE_ROWS, c.rows - row);
    b.columns = c.columns = spg_min_i64(TILE_COLUMNS, c.columns - column);
    if (job->by_blas)
        spg_blas_multiply(job->dtype, &a, &b, &c);
    else
        MULTIPLY[job->dtype](&a, &b, &c);
}

static int team_for(const multiplication *job, int64_t tiles)
{
    const spg_matrix *c = &job->matrices[PRODUCT];
    const int64_t work_per_element = job->matrices[LEFT].columns / PRODUCTS_PER_OPERATION + 1;
    int64_t work;
    if (__builtin_mul_overflow(job->batches.count * c->rows * c->columns, work_per_element, &work))
        work = INT64_MAX;
    return (int)spg_min_i64(spg_min_i64(spg_threads_for(work), tiles), SPG_MOST_BLAS_THREADS);
}

static int64_t tiles_per_round(const multiplication *job)
{
    const spg_matrix *c = &job->matrices[PRODUCT];
    const int64_t area = spg_min_i64(c->rows, TILE_ROWS) * spg_min_i64(c->columns, TILE_COLUMNS);
    return 1 + PRODUCTS_PER_ROUND / area / (1 + job->matrices[LEFT].columns);
}

static spg_status multiply_tiles(const multiplication *job, spg_error *error)
{
    const int64_t high = spg_ceil_div(job->matrices[PRODUCT].rows, TILE_ROWS);
    const int64_t wide = spg_ceil_div(job->matrices[PRODUCT].columns, TILE_COLUMNS);
    const int64_t tiles = job->batches.count * high * wide;
    const int team = team_for(job, tiles);
    const int64_t round = team * tiles_per_round(job);
    for (int64_t begin = 0; begin < tiles; begin += round) {
        const int64_t end = spg_min_i64(begin + round, tiles);
        if (begin > 0)
            SPG_TRY(spg_progress("multiplying", (double)begin / (double)tiles, error));
#pragma omp parallel for num_threads(team) schedule(guided)
        for (int64_t tile = begin; tile < end; tile++)
            multiply_tile(job, tile / (high * wide), tile / wide % high * TILE_ROWS,
                          tile % wide * TILE_COLUMNS);
    }
    return SPG_OK;
}

static spg_status multiply_into(spg_tensor *product, const spg_tensor *a, const spg_tensor *b,
                                bool by_blas, spg_error *error)
{
    const spg_geometry model = batches_of(product);
    spg_geometry left = batches_of(a), right = batches_of(b);
    SPG_TRY(spg_broadcast_to(&left, &model, &left, error));
    SPG_TRY(spg_broadcast_to(&right, &model, &right, error));
    const spg_operand operands[MATRICES] = {spg_operand_in(a, &left), spg_operand_in(b, &right),
                                            spg_operand_of(product)};
    const multiplication job = {product->dtype,
                                by_blas,
                                {matrix_of(a), matrix_of(b), matrix_of(product)},
                                spg_walk_over(&model, MATRICES, operands)};
    if (spg_tensor_numel(product) == 0)
        return SPG_OK;
    if (by_blas)
        spg_blas_begin();
    const spg_status status = multiply_tiles(&job, error);
    if (by_blas)
        spg_blas_end();
    return status;
}

static spg_status find_product_shape(const spg_tensor *a, const spg_tensor *b, spg_geometry *shape,
                                     spg_error *error)
{
    const spg_geometry right = batches_of(b);
    *shape = batches_of(a);
    SPG_TRY(spg_broadcast_shape(shape, &right, error));
    shape->shape[shape->dims++] = matrix_of(a).rows;
    shape->shape[shape->dims++] = matrix_of(b).columns;
    return SPG_OK;
}

/* BLAS counts in 32 bits. Tiles keep the rows within that, but not the pitch of a row. */
static bool suits_blas(const spg_tensor *a, const spg_tensor *b, const spg_geometry *shape)
{
    const spg_matrix matrix = matrix_of(b);
    double cells = 1;
    for (int dim = 0; dim < shape->dims; dim++)
        cells *= (double)shape->shape[dim];
    cells += (double)spg_tensor_numel(a) + (double)spg_tensor_numel(b); /* they may be copied */
    const double bytes = cells * (double)spg_dtype_size(spg_working_dtype(a->dtype));
    return !spg_dtype_is_exact(b->dtype) && matrix.rows > 0 && matrix.rows <= INT_MAX &&
           matrix.columns <= INT_MAX && spg_blas_is_usable((int64_t)fmin(bytes, 0x1p62));
}

static spg_status prepare(const spg_tensor *tensor, spg_dtype dtype, bool by_blas,
                          spg_tensor **result, spg_error *error)
{
    SPG_TRY(spg_require_readable(tensor, error));
    const spg_matrix matrix = matrix_of(tensor);
    if (by_blas && !spg_blas_can_read(&matrix))
        return spg_clone_as(tensor, dtype, result, error);
    return spg_to_dtype(tensor, dtype, result, error);
}

spg_status spg_multiply(const spg_tensor *a, const spg_tensor *b, spg_tensor **result,
                        spg_error *error)
{
    spg_geometry shape;
    SPG_TRY(find_product_shape(a, b, &shape, error));
    const bool by_blas = suits_blas(a, b, &shape);
    const spg_dtype dtype =
        by_blas && a->dtype == SPG_COMPLEX64 ? a->dtype : spg_working_dtype(a->dtype);
    spg_status status;
    spg_tensor *left = NULL, *right = NULL, *product = NULL;
    SPG_TRY_OR_CLEANUP(prepare(a, dtype, by_blas, &left, error));
    SPG_TRY_OR_CLEANUP(prepare(b, dtype, by_blas, &right, error));
    SPG_TRY_OR_CLEANUP(spg_empty(dtype, shape.dims, shape.shape, &product, error));
    status = multiply_into(product, left, right, by_blas, error);
cleanup:
    spg_tensor_release(left);
    spg_tensor_release(right);
    return spg_deliver(status, product, result);
}
