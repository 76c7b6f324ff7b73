/* Reading some of a .spg file, and verifying just that. */
#include "io/formats/spg_format.h"

#include "formats/tensor/invariants.h"
#include "graph/model/edge_table.h"

#include <spargo/parts.h>

typedef struct range {
    int64_t begin, end;
} range;

/* Verifies each chunk that a range of a section's bytes touches. */
static spg_status verify(const spg_stored *file, spg_section_kind kind, range bytes,
                         spg_error *error)
{
    const spg_section *sections = file->header.sections;
    const uint64_t *expected = file->contents[SPG_SECTION_CHECKSUMS];
    for (spg_section_kind earlier = 0; earlier < kind; earlier++)
        expected += spg_ceil_div(sections[earlier].bytes, SPG_FILE_CHUNK);
    for (int64_t at = bytes.begin; at < bytes.end;) {
        const int64_t chunk = at / SPG_FILE_CHUNK, start = chunk * SPG_FILE_CHUNK;
        at = spg_min_i64(start + SPG_FILE_CHUNK, sections[kind].bytes);
        if (spg_checksum((const char *)file->contents[kind] + start, at - start) != expected[chunk])
            return spg_damaged("data", error);
    }
    return SPG_OK;
}

static spg_status view_verified(const spg_stored *file, spg_section_kind kind, spg_dtype dtype,
                                range elements, spg_tensor **vector, spg_error *error)
{
    spg_tensor *section;
    const int64_t size = (int64_t)spg_dtype_size(dtype);
    SPG_TRY(verify(file, kind, (range){elements.begin * size, elements.end * size}, error));
    SPG_TRY(spg_stored_section(file, kind, dtype, &section, error));
    const spg_status status = spg_slice(section, 0, elements.begin, elements.end, 1, vector, error);
    spg_tensor_release(section);
    return status;
}

static spg_status edges_before(const spg_stored *file, int64_t row, int64_t *edges,
                               spg_error *error)
{
    const spg_file_header *header = &file->header;
    const bool wide = header->flags & SPG_FILE_WIDE;
    const int64_t size = (int64_t)spg_index_size(wide);
    SPG_TRY(verify(file, SPG_SECTION_OFFSETS, (range){row * size, (row + 1) * size}, error));
    *edges = spg_index_at(file->contents[SPG_SECTION_OFFSETS], wide, row);
    const int64_t least = row == header->nodes ? header->edges : 0,
                  most = row == 0 ? 0 : header->edges;
    return *edges >= least && *edges <= most ? SPG_OK : spg_damaged("edges", error);
}

/* The first row that has the fraction part / parts of all edges and rows before it. */
static spg_status find_first_row(const spg_stored *file, int part, int parts, int64_t *row,
                                 spg_error *error)
{
    const int64_t total = file->header.edges + file->header.nodes,
                  share = total / parts * part + total % parts * part / parts;
    range rows = {0, file->header.nodes};
    while (rows.begin < rows.end) {
        const int64_t middle = rows.begin + (rows.end - rows.begin) / 2;
        int64_t edges;
        SPG_TRY(edges_before(file, middle, &edges, error));
        if (edges + middle < share)
            rows.begin = middle + 1;
        else
            rows.end = middle;
    }
    *row = rows.begin;
    return SPG_OK;
}

/* A copy of the rows' offsets that counts from their first edge. */
static spg_status read_offsets(const spg_stored *file, range rows, range edges,
                               spg_tensor **offsets, spg_error *error)
{
    const bool wide = file->header.flags & SPG_FILE_WIDE;
    const int64_t size = (int64_t)spg_index_size(wide);
    SPG_TRY(verify(file, SPG_SECTION_OFFSETS, (range){rows.begin * size, rows.end * size}, error));
    SPG_TRY(spg_empty_vector(spg_index_dtype(wide), rows.end - rows.begin + 1, offsets, error));
    for (int64_t row = rows.begin; row <= rows.end; row++) {
        const int64_t offset = spg_index_at(file->contents[SPG_SECTION_OFFSETS], wide, row);
        if (offset < edges.begin || offset > edges.end)
            return spg_damaged("edges", error);
        spg_set_index(spg_elements(*offsets), wide, row - rows.begin, offset - edges.begin);
    }
    return SPG_OK;
}

static spg_status read_rows(const spg_stored *file, range rows, spg_sparse **in_edges,
                            spg_error *error)
{
    spg_status status;
    range edges;
    spg_tensor *offsets = NULL, *indices = NULL, *weights = NULL;
    const spg_dtype index_dtype = spg_index_dtype(file->header.flags & SPG_FILE_WIDE);
    const spg_sparse_form form =
        spg_matrix_form(SPG_LAYOUT_CSR, rows.end - rows.begin, file->header.nodes);
    SPG_TRY(edges_before(file, rows.begin, &edges.begin, error));
    SPG_TRY(edges_before(file, rows.end, &edges.end, error));
    SPG_TRY_OR_CLEANUP(read_offsets(file, rows, edges, &offsets, error));
    SPG_TRY_OR_CLEANUP(
        view_verified(file, SPG_SECTION_INDICES, index_dtype, edges, &indices, error));
    SPG_TRY_OR_CLEANUP(
        file->header.flags & SPG_FILE_WEIGHTED
            ? view_verified(file, SPG_SECTION_WEIGHTS, SPG_FLOAT64, edges, &weights, error)
            : spg_pattern_values(SPG_FLOAT64, edges.end - edges.begin, &weights, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_assemble(&form, offsets, indices, weights, in_edges, error));
    if (spg_check_invariants(*in_edges, NULL) != SPG_OK)
        status = spg_damaged("edges", error);
cleanup:
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    spg_tensor_release(weights);
    return status;
}

/* The nodes are copied, so that the file is unmapped as soon as the edges are released. */
static spg_status read_nodes_of_rows(const spg_stored *file, range rows, spg_tensor **nodes,
                                     spg_error *error)
{
    const bool reordered = file->header.sections[SPG_SECTION_PERMUTATION].bytes > 0;
    const int64_t *order = file->contents[SPG_SECTION_PERMUTATION];
    if (reordered)
        SPG_TRY(
            verify(file, SPG_SECTION_PERMUTATION, (range){8 * rows.begin, 8 * rows.end}, error));
    SPG_TRY(spg_empty_vector(SPG_INT64, rows.end - rows.begin, nodes, error));
    int64_t *copy = spg_elements(*nodes);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const int64_t node = reordered ? order[row] : row;
        if (node < 0 || node >= file->header.nodes)
            return spg_damaged("order", error);
        copy[row - rows.begin] = node;
    }
    return SPG_OK;
}

/* Close the input and release the file's bytes whatever the outcome. */
static spg_status open_part(const char *path, int part, int parts, spg_input *input,
                            spg_stored *file, range *rows, spg_error *error)
{
    SPG_TRY(spg_input_open_plain(path, input, error));
    if (part < 0 || part >= parts)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "there is no part %d of %d", part, parts);
    SPG_TRY(spg_stored_open(input, true, file, error));
    SPG_TRY(find_first_row(file, part, parts, &rows->begin, error));
    return find_first_row(file, part + 1, parts, &rows->end, error);
}

spg_status spg_read_graph_part(const char *path, int part, int parts, spg_sparse **in_edges,
                               spg_tensor **nodes, spg_error *error)
{
    spg_status status;
    spg_input input;
    spg_stored file = {0};
    range rows;
    spg_sparse *matrix = NULL;
    spg_tensor *order = NULL;
    SPG_TRY_OR_CLEANUP(open_part(path, part, parts, &input, &file, &rows, error));
    SPG_TRY_OR_CLEANUP(read_rows(&file, rows, &matrix, error));
    SPG_TRY_OR_CLEANUP(read_nodes_of_rows(&file, rows, &order, error));
    *in_edges = spg_sparse_retain(matrix);
    *nodes = spg_tensor_retain(order);
cleanup:
    spg_sparse_release(matrix);
    spg_tensor_release(order);
    spg_storage_release(file.bytes);
    return spg_input_close(&input, status, error);
}

static spg_status count_listed(const spg_stored *file, range rows, int64_t *counts,
                               spg_error *error)
{
    const bool wide = file->header.flags & SPG_FILE_TABLE_WIDE;
    const int64_t size = (int64_t)spg_index_size(wide);
    const void *offsets = file->contents[SPG_SECTION_TABLE_OFFSETS];
    SPG_TRY(verify(file, SPG_SECTION_TABLE_OFFSETS,
                   (range){rows.begin * size, (rows.end + 1) * size}, error));
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const int64_t begin = spg_index_at(offsets, wide, row),
                      end = spg_index_at(offsets, wide, row + 1);
        if (begin < 0 || end < begin)
            return spg_damaged("edges", error);
        counts[row - rows.begin] = end - begin;
    }
    return SPG_OK;
}

/* An undirected edge may be listed in the row of either end. */
static spg_status count_mirrored(spg_input *input, range rows, int64_t *counts, spg_error *error)
{
    spg_graph *graph;
    SPG_TRY(spg_read_spg(input, true, &graph, error));
    spg_count_messages(graph, rows.begin, rows.end - rows.begin, counts);
    spg_graph_release(graph);
    return SPG_OK;
}

spg_status spg_read_message_counts(const char *path, int part, int parts, spg_tensor **counts,
                                   spg_error *error)
{
    spg_status status;
    spg_input input;
    spg_stored file = {0};
    range rows;
    spg_tensor *found = NULL;
    SPG_TRY_OR_CLEANUP(open_part(path, part, parts, &input, &file, &rows, error));
    if (file.header.flags & SPG_FILE_TABLE_MESSAGES) {
        SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, rows.end - rows.begin, &found, error));
        SPG_TRY_OR_CLEANUP(file.header.flags & SPG_FILE_UNDIRECTED
                               ? count_mirrored(&input, rows, spg_elements(found), error)
                               : count_listed(&file, rows, spg_elements(found), error));
    }
    *counts = spg_tensor_retain(found);
cleanup:
    spg_tensor_release(found);
    spg_storage_release(file.bytes);
    return spg_input_close(&input, status, error);
}

static spg_status without_edges(const spg_names *nodes, spg_graph **graph, spg_error *error)
{
    spg_tensor *none;
    SPG_TRY(spg_empty_vector(SPG_INT64, 0, &none, error));
    const spg_status status = spg_graph_from_edges(none, none, NULL, nodes, NULL, graph, error);
    spg_tensor_release(none);
    return status;
}

spg_status spg_read_graph_nodes(const char *path, spg_graph **result, spg_error *error)
{
    spg_status status;
    spg_input input;
    spg_stored file = {0};
    spg_names *names = NULL;
    SPG_TRY_OR_CLEANUP(spg_input_open_plain(path, &input, error));
    SPG_TRY_OR_CLEANUP(spg_stored_open(&input, true, &file, error));
    for (spg_section_kind kind = SPG_SECTION_NAME_NUMBERS; kind <= SPG_SECTION_NAME_TEXT; kind++)
        SPG_TRY_OR_CLEANUP(
            verify(&file, kind, (range){0, file.header.sections[kind].bytes}, error));
    SPG_TRY_OR_CLEANUP(spg_stored_names(&file, &names, error));
    SPG_TRY_OR_CLEANUP(without_edges(names, result, error));
    (*result)->nodes_declared = file.header.flags & SPG_FILE_NODES_DECLARED;
cleanup:
    spg_names_release(names);
    spg_storage_release(file.bytes);
    return spg_input_close(&input, status, error);
}
