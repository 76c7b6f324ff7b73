#include "formats/native/products.h"

#include "core/context.h"
#include "core/error.h"
#include "formats/native/plain.h"

enum {
    SHARES_PER_THREAD = 16
};

static int64_t shares_for(int threads)
{
    return threads == 1 ? 1 : (int64_t)threads * SHARES_PER_THREAD;
}

static spg_status choose_tiles(spg_dtype dtype, int64_t length, spg_tile_kernels *kernels,
                               spg_error *error)
{
    spg_isa isa;
    SPG_TRY(spg_isa_in_force(&isa, error));
    *kernels = spg_tiles_for(isa, dtype, length);
    return SPG_OK;
}

static spg_status multiply(const spg_sparse *a, const spg_tensor *x, spg_algebra algebra,
                           spg_tensor *y, spg_error *error)
{
    (void)error;
    const spg_plain_kernels kernels = spg_plain_kernels_for(x->dtype);
    const spg_csr csr = spg_csr_of(a);
    const int64_t columns = spg_size_of(x, 1);
    const void *source = spg_elements(x);
    void *target = spg_elements(y);
#pragma omp parallel for schedule(dynamic, 64) \
    num_threads(spg_threads_for((csr.entries + csr.rows) * columns))
    for (int64_t row = 0; row < csr.rows; row++)
        kernels.multiply_row(&csr, row, algebra, source, columns, target);
    return SPG_OK;
}

static spg_status multiply_blocks(const spg_sparse *a, const spg_tensor *x, spg_tensor *y,
                                  spg_error *error)
{
    const spg_block_product product = {.a = spg_csr_of(a),
                                       .height = a->form.block[0],
                                       .width = a->form.block[1],
                                       .row_stride = spg_stride_of(a->values, 1),
                                       .column_stride = spg_stride_of(a->values, 2),
                                       .columns = spg_size_of(x, 1),
                                       .x = spg_elements(x),
                                       .y = spg_elements(y)};
    spg_tile_kernels kernels;
    SPG_TRY(choose_tiles(x->dtype, product.columns, &kernels, error));
    const int threads = spg_threads_for((spg_tensor_numel(a->values) + a->form.shape[0]) *
                                        (1 + product.columns / 8));
    const int64_t shares = shares_for(threads);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int64_t share = 0; share < shares; share++)
        kernels.multiply_blocks(&product, spg_csr_share_start(&product.a, share, shares),
                                spg_csr_share_start(&product.a, share + 1, shares));
    return SPG_OK;
}

static spg_status sample(const spg_sparse *places, const spg_tensor *x, const spg_tensor *y,
                         spg_tensor **dots, spg_error *error)
{
    const int64_t entries = spg_sparse_nnz(places), length = spg_size_of(x, 1);
    spg_tile_kernels kernels = {.sample = spg_plain_kernels_for(x->dtype).sample};
    if (spg_dtype_is_floating_point(x->dtype))
        SPG_TRY(choose_tiles(x->dtype, length, &kernels, error));
    SPG_TRY(spg_empty_vector(x->dtype, entries, dots, error));
    const spg_sampling sampling = {spg_csr_of(places), length, spg_elements(x), spg_elements(y),
                                   spg_elements(*dots)};
    const int threads = spg_threads_for(entries * (1 + length / 8));
    const int64_t shares = shares_for(threads);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int64_t share = 0; share < shares; share++)
        kernels.sample(&sampling, spg_share_start(entries, share, shares),
                       spg_share_start(entries, share + 1, shares));
    return SPG_OK;
}

const spg_product_table SPG_NATIVE_PRODUCTS = {.multiply = multiply,
                                               .multiply_blocks = multiply_blocks,
                                               .multiply_sparse = spg_native_multiply_sparse,
                                               .sample = sample};
