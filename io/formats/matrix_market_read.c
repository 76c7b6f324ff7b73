/* A Matrix Market file's entries as a tensor or as a graph. */
#include "io/formats/matrix_market.h"

#include "core/context.h"
#include "core/error.h"
#include "formats/tensor/elements.h"

/* The value across the diagonal: the same, the negative, or the conjugate. */
static void mirror_value(void *values, int64_t position, spg_dtype dtype,
                         spg_market_symmetry symmetry)
{
    const int parts = dtype == SPG_COMPLEX128 ? 2 : 1;
    const int first_negated = symmetry == SPG_MARKET_SKEW        ? 0
                              : symmetry == SPG_MARKET_HERMITIAN ? 1
                                                                 : parts;
    for (int64_t part = parts * position + first_negated; part < parts * (position + 1); part++) {
        if (dtype == SPG_INT64)
            ((uint64_t *)values)[part] = -((uint64_t *)values)[part];
        else
            ((double *)values)[part] = -((double *)values)[part];
    }
}

static void mirror_run(spg_entry_run run, spg_dtype dtype, spg_market_symmetry symmetry,
                       spg_entry_run *images)
{
    const size_t size = spg_dtype_size(dtype);
    int64_t count = 0;
    for (int64_t i = 0; i < run.count; i++) {
        const int64_t row = spg_index_at(run.rows, run.wide, i),
                      column = spg_index_at(run.columns, run.wide, i);
        spg_set_index(images->rows, run.wide, count, column);
        spg_set_index(images->columns, run.wide, count, row);
        spg_move_element(images->values, count, run.values, i, size);
        mirror_value(images->values, count, dtype, symmetry);
        count += row != column;
    }
    images->count = count;
}

/* Adds the entries across the diagonal, where their values differ from the listed ones. */
static spg_status add_mirror_images(spg_edge_list *entries, spg_dtype dtype,
                                    spg_market_symmetry symmetry, spg_error *error)
{
    const int64_t listed = symmetry > SPG_MARKET_SYMMETRIC ? entries->run_count : 0;
    for (int64_t r = 0; r < listed; r++) {
        spg_entry_run images;
        SPG_TRY(spg_edge_list_new_run(entries, entries->runs[r].count, entries->runs[r].wide,
                                      spg_dtype_size(dtype), &images, error));
        images.count = 0;
        SPG_TRY(spg_edge_list_add_run(entries, images, error));
    }
    int64_t added = 0;
#pragma omp parallel for num_threads(spg_threads_for(entries->count)) reduction(+ : added)
    for (int64_t r = 0; r < listed; r++) {
        mirror_run(entries->runs[r], dtype, symmetry, &entries->runs[listed + r]);
        added += entries->runs[listed + r].count;
    }
    entries->count += added;
    return SPG_OK;
}

typedef struct cell {
    int64_t row, column;
} cell;

/* An array lists its columns in turn; a symmetric one, each from the diagonal down. */
static int64_t first_listed_row(const spg_market_header *header, int64_t column)
{
    return header->symmetry == SPG_MARKET_GENERAL ? 0
                                                  : column + (header->symmetry == SPG_MARKET_SKEW);
}

static cell skip_cells(const spg_market_header *header, cell at, int64_t count)
{
    for (at.row += count; at.row >= header->rows && at.column < header->columns;)
        at.row += first_listed_row(header, ++at.column) - header->rows;
    return at;
}

static void place_run(const spg_market_header *header, spg_entry_run run, cell at,
                      spg_tensor *matrix)
{
    const size_t size = spg_dtype_size(matrix->dtype);
    void *cells = spg_elements(matrix);
    for (int64_t i = 0; i < run.count; i++, at = skip_cells(header, at, 1)) {
        spg_move_element(cells, at.column * header->rows + at.row, run.values, i, size);
        if (header->symmetry != SPG_MARKET_GENERAL && at.row != at.column) {
            spg_move_element(cells, at.row * header->rows + at.column, run.values, i, size);
            mirror_value(cells, at.row * header->rows + at.column, matrix->dtype, header->symmetry);
        }
    }
}

static void place_cells(const spg_market_header *header, const spg_edge_list *entries,
                        spg_tensor *matrix)
{
    const int parts = spg_threads_for(entries->count);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        cell at = {first_listed_row(header, 0), 0};
        for (int64_t r = 0; r < spg_share_start(entries->run_count, part + 1, parts); r++) {
            if (r >= spg_share_start(entries->run_count, part, parts))
                place_run(header, entries->runs[r], at, matrix);
            at = skip_cells(header, at, entries->runs[r].count);
        }
    }
}

static spg_status assemble_array(const spg_market_header *header, const spg_edge_list *entries,
                                 spg_dtype dtype, spg_tensor **matrix, spg_error *error)
{
    spg_tensor *by_columns;
    SPG_TRY(spg_zeros(dtype, 2, (int64_t[]){header->columns, header->rows}, &by_columns, error));
    place_cells(header, entries, by_columns);
    const spg_status status = spg_transpose(by_columns, 0, 1, matrix, error);
    spg_tensor_release(by_columns);
    return status;
}

/* An array as `*dense`, or else coordinates as `*sparse`, in CSR. */
spg_status spg_read_market(spg_input *input, spg_tensor **dense, spg_sparse **sparse,
                           spg_error *error)
{
    spg_status status;
    spg_market_header header;
    spg_edge_list listed = {0};
    spg_dtype dtype;
    SPG_TRY(spg_read_market_header(input, &header, error));
    SPG_TRY_OR_CLEANUP(spg_read_market_entries(input, &header, NULL, &listed, &dtype, error));
    if (header.is_array) {
        status = assemble_array(&header, &listed, dtype, dense, error);
        goto cleanup;
    }
    SPG_TRY_OR_CLEANUP(add_mirror_images(&listed, dtype, header.symmetry, error));
    const spg_entries entries = {.runs = listed.runs,
                                 .run_count = listed.run_count,
                                 .rows = header.rows,
                                 .columns = header.columns,
                                 .dtype = dtype,
                                 .pattern = !listed.weighted,
                                 .mirrored = header.symmetry == SPG_MARKET_SYMMETRIC};
    status = spg_compress(&entries, SPG_MERGE_SUM, sparse, NULL, error);
cleanup:
    spg_edge_list_clear(&listed);
    return status;
}

static spg_status convert_array_to_edges(spg_graph_file *file, const spg_market_header *header,
                                         spg_dtype dtype, spg_error *error)
{
    spg_tensor *matrix;
    SPG_TRY(assemble_array(header, &file->edges, dtype, &matrix, error));
    spg_edge_list_clear(&file->edges);
    const spg_status status = spg_add_dense_edges(file, matrix, error);
    spg_tensor_release(matrix);
    return status;
}

spg_status spg_read_market_graph(spg_graph_file *file, spg_error *error)
{
    spg_market_header header;
    spg_dtype dtype;
    SPG_TRY(spg_read_market_header(file->input, &header, error));
    if (header.field == SPG_MARKET_COMPLEX && (spg_wants_weights(file) || header.is_array))
        return SPG_FAIL(error, SPG_ERROR_INPUT, "complex values cannot weigh edges%s",
                        header.is_array ? "" : "; --unweighted keeps only the pattern");
    if (file->rules.bipartite && !header.is_array && header.symmetry != SPG_MARKET_GENERAL)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "--bipartite needs a general matrix, and this one lists only a triangle");
    SPG_TRY(spg_declare_nodes(file, header.rows, header.columns, 1, error));
    SPG_TRY(spg_read_market_entries(file->input, &header, file, &file->edges, &dtype, error));
    spg_note("Matrix Market");
    file->edges.of_a_matrix = true;
    if (header.is_array)
        SPG_TRY(convert_array_to_edges(file, &header, dtype, error));
    else if (header.symmetry == SPG_MARKET_SKEW)
        SPG_TRY(add_mirror_images(&file->edges, dtype, header.symmetry, error));
    else
        file->rules.undirected |= header.symmetry != SPG_MARKET_GENERAL;
    return SPG_OK;
}
