/* Writing dense and sparse tensors, by the extension of the path. */
#include "io/formats/write.h"
#include "io/table.h"

#include "core/error.h"
#include "dense/access.h"

spg_status spg_write_options_read(const spg_write_options *given, spg_write_options *options,
                                  spg_error *error)
{
    *options = (spg_write_options)SPG_WRITE_OPTIONS_INIT;
    return spg_read_options(given, options, sizeof *options, error);
}

spg_name_style spg_style_for(const char *path, const spg_write_options *options)
{
    return !spg_has_extension(path, ".csv") ? SPG_STYLE_TSV
           : options->raw_names             ? SPG_STYLE_RAW_CSV
                                            : SPG_STYLE_CSV;
}

static spg_status unknown_extension(const char *path, spg_error *error)
{
    return SPG_FAIL(
        error, SPG_ERROR_ARGUMENT,
        "%.400s: the extension picks the format, and for a matrix must be .mtx, .npy or .npz",
        path);
}

static spg_status check_row_names(const spg_names *rows, int dims, const int64_t *shape,
                                  spg_error *error)
{
    if (rows && (dims == 0 || rows->count != shape[0]))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the %" PRId64 " names are not one for each row",
                        rows->count);
    return SPG_OK;
}

static spg_status write_as_table(const char *path, const spg_tensor *tensor,
                                 const spg_write_options *options, spg_error *error)
{
    spg_table *table;
    SPG_TRY(spg_table_create(tensor, options->rows, NULL, &table, error));
    const spg_status status = spg_write_table(path, table, options, error);
    spg_table_release(table);
    return status;
}

static spg_status write_as_sparse(const char *path, const spg_tensor *tensor,
                                  const spg_write_options *options, spg_error *error)
{
    spg_sparse *sparse;
    SPG_TRY(spg_sparse_from_dense(
        tensor, &(spg_sparse_target)SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR), &sparse, error));
    const spg_status status = spg_write_sparse(path, sparse, options, error);
    spg_sparse_release(sparse);
    return status;
}

spg_status spg_write_tensor(const char *path, const spg_tensor *tensor,
                            const spg_write_options *options, spg_error *error)
{
    spg_status status;
    spg_write_options rules;
    SPG_TRY(spg_require_readable(tensor, error));
    SPG_TRY(spg_write_options_read(options, &rules, error));
    SPG_TRY(check_row_names(rules.rows, tensor->geometry.dims, tensor->geometry.shape, error));
    const bool market = spg_has_extension(path, ".mtx");
    if (spg_has_extension(path, ".npz"))
        return write_as_sparse(path, tensor, &rules, error);
    if (!market && !spg_has_extension(path, ".npy"))
        return write_as_table(path, tensor, &rules, error);
    spg_file_pair pair = {0};
    SPG_TRY_OR_CLEANUP(spg_open_numbered(path, rules.rows, market, &pair, error));
    SPG_TRY_OR_CLEANUP(
        (market ? spg_write_market_array : spg_write_npy)(&pair.file, tensor, error));
    status = spg_commit_pair(&pair, error);
cleanup:
    spg_close_pair(&pair);
    return status;
}

static spg_status write_as_dense(const char *path, const spg_sparse *sparse,
                                 const spg_write_options *options, spg_error *error)
{
    spg_tensor *dense;
    SPG_TRY(spg_sparse_to_dense(sparse, &dense, error));
    const spg_status status = spg_write_tensor(path, dense, options, error);
    spg_tensor_release(dense);
    return status;
}

spg_status spg_write_sparse(const char *path, const spg_sparse *sparse,
                            const spg_write_options *options, spg_error *error)
{
    spg_status status;
    spg_write_options rules;
    SPG_TRY(spg_require_on_host(sparse, error));
    SPG_TRY(spg_write_options_read(options, &rules, error));
    SPG_TRY(check_row_names(rules.rows, spg_sparse_dim(sparse), sparse->form.shape, error));
    const bool market = spg_has_extension(path, ".mtx");
    if (spg_has_extension(path, ".npy"))
        return write_as_dense(path, sparse, &rules, error);
    if (!market && !spg_has_extension(path, ".npz"))
        return unknown_extension(path, error);
    if (spg_sparse_dim(sparse) != 2 || sparse->form.sparse_dims != 2)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        ".mtx and .npz hold a matrix with two sparse dims and no others");

    const spg_sparse_target by_rows = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);
    const spg_sparse_target by_block_rows = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_BSR);
    if (!rules.layout && sparse->form.layout == SPG_LAYOUT_BSC) /* which SciPy lacks */
        rules.layout = &by_block_rows;
    const spg_sparse_target *target = !market                                 ? rules.layout
                                      : sparse->form.layout == SPG_LAYOUT_CSC ? NULL
                                                                              : &by_rows;
    spg_sparse *stored = target ? NULL : spg_sparse_retain(sparse);
    spg_file_pair pair = {0};
    if (target)
        SPG_TRY(spg_sparse_convert(sparse, target, &stored, error));
    SPG_TRY_OR_CLEANUP(spg_open_numbered(path, rules.rows, market, &pair, error));
    SPG_TRY_OR_CLEANUP(market ? spg_write_market_coordinates(&pair.file, stored, false, error)
                              : spg_write_npz(&pair.file, stored, error));
    status = spg_commit_pair(&pair, error);
cleanup:
    spg_close_pair(&pair);
    spg_sparse_release(stored);
    return status;
}
