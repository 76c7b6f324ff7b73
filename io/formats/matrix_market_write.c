/* Writing a Matrix Market file. */
#include "io/formats/write.h"

#include "core/error.h"
#include "formats/backend/backend.h"
#include "graph/model/graph.h"

/* Readers parse every real as a float64, so a float32 is exact only with a float64's digits. */
static spg_dtype stored_dtype(spg_dtype dtype)
{
    return spg_dtype_is_complex(dtype)          ? SPG_COMPLEX128
           : spg_dtype_is_floating_point(dtype) ? SPG_FLOAT64
                                                : SPG_INT64;
}

static const char *field_of(spg_dtype dtype)
{
    return dtype == SPG_INT64 ? "integer" : spg_dtype_is_complex(dtype) ? "complex" : "real";
}

/* An array is listed column by column. */
static void format_cells(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    const spg_tensor *array = subject;
    const int64_t rows = spg_size_of(array, 0);
    for (int64_t i = begin; i < end; i++) {
        spg_put_number(buffer, spg_elements(array), array->dtype,
                       i % rows * spg_stride_of(array, 0) + i / rows * spg_stride_of(array, 1));
        spg_put_char(buffer, '\n');
    }
}

spg_status spg_write_market_array(spg_writer *writer, const spg_tensor *array, spg_error *error)
{
    spg_status status;
    spg_tensor *printable;
    if (array->geometry.dims < 1 || array->geometry.dims > 2)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "Matrix Market holds a matrix or a vector, not %d dims; .npy holds any",
                        array->geometry.dims);
    SPG_TRY(spg_to_dtype(array, stored_dtype(array->dtype), &printable, error));
    SPG_TRY_OR_CLEANUP(spg_output_print(&writer->file, error,
                                        "%%%%MatrixMarket matrix array %s general%s\n%" PRId64
                                        " %" PRId64 "\n",
                                        field_of(printable->dtype), writer->mark.text,
                                        spg_size_of(array, 0), spg_columns_of(array)));
    status =
        spg_write_items(&writer->file, spg_tensor_numel(array), 1, format_cells, printable, error);
cleanup:
    spg_tensor_release(printable);
    return status;
}

typedef struct listing {
    spg_csr csr;
    spg_dtype dtype;
    bool by_rows, symmetric;
} listing;

static void format_entries(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    const listing *matrix = subject;
    for (int64_t entry = begin, major = spg_row_of_entry(&matrix->csr, begin); entry < end;
         entry++) {
        while (spg_row_start(&matrix->csr, major + 1) <= entry)
            major++;
        const int64_t minor = spg_column_at(&matrix->csr, entry);
        const int64_t row = matrix->by_rows ? major : minor,
                      column = matrix->by_rows ? minor : major;
        if (matrix->symmetric && row < column)
            continue;
        spg_put_integer(buffer, row + 1);
        spg_put_char(buffer, ' ');
        spg_put_integer(buffer, column + 1);
        if (matrix->csr.values) {
            spg_put_char(buffer, ' ');
            spg_put_number(buffer, matrix->csr.values, matrix->dtype, entry);
        }
        spg_put_char(buffer, '\n');
    }
}

/* A plain CSR or CSC matrix; of a `symmetric` one, only the lower triangle. */
static spg_status write_coordinates(spg_writer *writer, const spg_sparse *matrix, bool symmetric,
                                    spg_error *error)
{
    spg_status status;
    spg_sparse *printable;
    const spg_dtype dtype = stored_dtype(spg_sparse_dtype(matrix));
    SPG_TRY(spg_matrix_to_dtype(matrix, dtype, &printable, error));
    const listing listed = {spg_csr_of(printable), dtype, matrix->form.layout == SPG_LAYOUT_CSR,
                            symmetric};
    SPG_TRY_OR_CLEANUP(spg_output_print(
        &writer->file, error,
        "%%%%MatrixMarket matrix coordinate %s %s%s\n%" PRId64 " %" PRId64 " %" PRId64 "\n",
        listed.csr.values ? field_of(dtype) : "pattern", symmetric ? "symmetric" : "general",
        writer->mark.text, matrix->form.shape[0], matrix->form.shape[1],
        symmetric ? (listed.csr.entries + spg_count_diagonal(&listed.csr)) / 2
                  : listed.csr.entries));
    status = spg_write_items(&writer->file, listed.csr.entries, 3, format_entries, &listed, error);
cleanup:
    spg_sparse_release(printable);
    return status;
}

spg_status spg_write_market_matrix(spg_writer *writer, const spg_sparse *matrix, spg_error *error)
{
    if (matrix->form.layout == SPG_LAYOUT_CSC)
        return write_coordinates(writer, matrix, false, error);
    spg_sparse *csr;
    SPG_TRY(spg_sparse_convert(matrix, &(spg_sparse_target)SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR),
                               &csr, error));
    const spg_status status = write_coordinates(writer, csr, false, error);
    spg_sparse_release(csr);
    return status;
}

spg_status spg_write_market_graph(spg_writer *writer, const spg_graph *graph, spg_error *error)
{
    return write_coordinates(writer, graph->adjacency, graph->undirected, error);
}
