#include "formats/native/products.h"

#include "core/context.h"
#include "core/error.h"
#include "formats/native/plain.h"

enum {
    PARTS_PER_THREAD = 16
};

static int64_t parts_for(int threads)
{
    return threads == 1 ? 1 : (int64_t)threads * PARTS_PER_THREAD;
}

static spg_status choose_tiles(spg_dtype dtype, int64_t length, spg_tile_kernels *kernels,
                               spg_error *error)
{
    spg_isa isa;
    SPG_TRY(spg_isa_in_force(&isa, error));
    *kernels = spg_tiles_for(isa, dtype, length);
    return SPG_OK;
}

static spg_status spmm(const spg_sparse *a, const spg_tensor *x, spg_algebra algebra, spg_tensor *y,
                       spg_error *error)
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
        kernels.spmm_row(&csr, row, algebra, source, columns, target);
    return SPG_OK;
}

static spg_status bsr_spmm(const spg_sparse *a, const spg_tensor *x, spg_tensor *y,
                           spg_error *error)
{
    const spg_bsr_spmm product = {.a = spg_csr_of(a),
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
    const int64_t parts = parts_for(threads);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int64_t part = 0; part < parts; part++)
        kernels.bsr_spmm(&product, spg_csr_share_start(&product.a, part, parts),
                         spg_csr_share_start(&product.a, part + 1, parts));
    return SPG_OK;
}

static spg_status sddmm(const spg_sparse *places, const spg_tensor *x, const spg_tensor *y,
                        spg_tensor **dots, spg_error *error)
{
    const int64_t entries = spg_sparse_nnz(places), length = spg_size_of(x, 1);
    spg_tile_kernels kernels = {.sddmm = spg_plain_kernels_for(x->dtype).sddmm};
    if (spg_dtype_is_floating_point(x->dtype))
        SPG_TRY(choose_tiles(x->dtype, length, &kernels, error));
    SPG_TRY(spg_empty_vector(x->dtype, entries, dots, error));
    const spg_sddmm job = {spg_csr_of(places), length, spg_elements(x), spg_elements(y),
                           spg_elements(*dots)};
    const int threads = spg_threads_for(entries * (1 + length / 8));
    const int64_t parts = parts_for(threads);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int64_t part = 0; part < parts; part++)
        kernels.sddmm(&job, spg_share_start(entries, part, parts),
                      spg_share_start(entries, part + 1, parts));
    return SPG_OK;
}

const spg_product_table SPG_NATIVE_PRODUCTS = {
    .spmm = spmm, .bsr_spmm = bsr_spmm, .spgemm = spg_native_spgemm, .sddmm = sddmm};
