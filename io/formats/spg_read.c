#include "io/formats/spg_format.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "formats/tensor/invariants.h"
#include "graph/model/permutation.h"
#include "io/bytes/encoding.h"

static spg_status load_bytes(spg_input *input, bool mapped, spg_stored *file, spg_error *error)
{
    const size_t size = (size_t)file->header.file_bytes;
    if (mapped)
        SPG_TRY(spg_source_map(input->source, &file->bytes, error));
    if (!file->bytes) {
        SPG_TRY(spg_storage_create(&SPG_HOST_MEMORY, size, &file->bytes, error));
        SPG_TRY(spg_input_read(input, file->bytes->data, size, error));
        SPG_TRY(spg_input_require_end(input, error));
    }
    for (int kind = 0; kind < SPG_SECTION_COUNT; kind++)
        file->contents[kind] = (const char *)file->bytes->data + file->header.sections[kind].offset;
    return SPG_OK;
}

spg_status spg_stored_open(spg_input *input, bool mapped, spg_stored *file, spg_error *error)
{
    SPG_TRY(spg_read_spg_header(input, &file->header, error));
    SPG_TRY(load_bytes(input, mapped, file, error));
    const uint64_t found = spg_checksum(file->contents[SPG_SECTION_CHECKSUMS],
                                        file->header.sections[SPG_SECTION_CHECKSUMS].bytes);
    return found == file->header.checksum_of_checksums ? SPG_OK : spg_damaged("checksums", error);
}

static spg_status verify_checksums(const spg_stored *file, spg_error *error)
{
    const int64_t size = file->header.sections[SPG_SECTION_CHECKSUMS].bytes;
    const void *expected = file->contents[SPG_SECTION_CHECKSUMS];
    uint64_t *found = spg_alloc(size, 1);
    if (!found)
        return spg_out_of_memory(error);
    spg_checksum_chunks(&file->header, file->contents, found);
    const bool intact = memcmp(found, expected, size) == 0;
    spg_free(found);
    return intact ? SPG_OK : spg_damaged("data", error);
}

spg_status spg_stored_section(const spg_stored *file, spg_section_kind kind, spg_dtype dtype,
                              spg_tensor **vector, spg_error *error)
{
    const spg_section section = file->header.sections[kind];
    const int64_t size = (int64_t)spg_dtype_size(dtype);
    const spg_geometry geometry = {.dims = 1,
                                   .offset = section.offset / size,
                                   .shape = {section.bytes / size},
                                   .strides = {1}};
    SPG_TRY(spg_tensor_over(file->bytes, dtype, &geometry, vector, error));
    (*vector)->read_only = true;
    return SPG_OK;
}

static spg_status view_matrix(const spg_stored *file, const spg_stored_csr *csr,
                              spg_sparse **matrix, spg_error *error)
{
    spg_status status;
    const spg_file_header *header = &file->header;
    const spg_dtype index_dtype = spg_index_dtype(header->flags & csr->wide);
    spg_sparse_form form = spg_matrix_form(SPG_LAYOUT_CSR, header->nodes, header->nodes);
    form.coalesced = csr != &SPG_STORED_TABLE;
    spg_tensor *offsets = NULL, *indices = NULL, *weights = NULL;
    SPG_TRY_OR_CLEANUP(spg_stored_section(file, csr->offsets, index_dtype, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_stored_section(file, csr->indices, index_dtype, &indices, error));
    SPG_TRY_OR_CLEANUP(
        header->flags & csr->weighted
            ? spg_stored_section(file, csr->weights, SPG_FLOAT64, &weights, error)
            : spg_pattern_values(SPG_FLOAT64, spg_stored_entries(header, csr), &weights, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_assemble(&form, offsets, indices, weights, matrix, error));
    if (spg_check_invariants(*matrix, NULL) != SPG_OK)
        status = spg_damaged("edges", error);
cleanup:
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    spg_tensor_release(weights);
    return status;
}

static spg_status copy_name_numbers(const spg_stored *file, spg_names **names, spg_error *error)
{
    const int64_t *numbers = file->contents[SPG_SECTION_NAME_NUMBERS], count = file->header.nodes;
    for (int64_t i = 1; i < count; i++)
        if (numbers[i - 1] >= numbers[i])
            return spg_damaged("names", error);
    int64_t *copy = spg_alloc(count, sizeof *copy);
    if (!copy)
        return spg_out_of_memory(error);
    return spg_names_adopt_ascending(memcpy(copy, numbers, count * sizeof *copy), count, names,
                                     error);
}

static spg_status copy_name_text(const spg_stored *file, spg_names **names, spg_error *error)
{
    spg_status status;
    const char *at = file->contents[SPG_SECTION_NAME_TEXT],
               *end = at + file->header.sections[SPG_SECTION_NAME_TEXT].bytes;
    spg_dictionary texts = {0};
    spg_utf8_checker checker = {0};
    bool valid = end[-1] == '\0';
    for (int64_t node = 0, number; valid && at < end; node++) {
        const spg_text name = spg_text_of(at);
        SPG_TRY_OR_CLEANUP(spg_dictionary_intern(&texts, name, &number, error));
        valid = number == node && spg_require_utf8(&checker, name, NULL) == SPG_OK;
        at += name.length + 1;
    }
    status = valid && texts.count == file->header.nodes
                 ? spg_names_adopt_texts(&texts, names, error)
                 : spg_damaged("names", error);
cleanup:
    spg_dictionary_clear(&texts);
    spg_utf8_checker_close(&checker);
    return status;
}

static spg_status copy_names(const spg_stored *file, spg_names **names, spg_error *error)
{
    const spg_file_header *header = &file->header;
    if (header->sections[SPG_SECTION_NAME_TEXT].bytes > 0)
        return copy_name_text(file, names, error);
    if (header->sections[SPG_SECTION_NAME_NUMBERS].bytes > 0)
        return copy_name_numbers(file, names, error);
    return header->first_name > INT64_MAX - spg_max_i64(header->nodes - 1, 0)
               ? spg_damaged("names", error)
               : spg_names_range(header->first_name, header->nodes, names, error);
}

spg_status spg_stored_names(const spg_stored *file, spg_names **names, spg_error *error)
{
    const spg_id_type type = file->header.flags >> SPG_FILE_ID_TYPE_SHIFT;
    if (type >= SPG_ID_TYPE_COUNT)
        return spg_damaged("header", error);
    SPG_TRY(copy_names(file, names, error));
    (*names)->type = type;
    return SPG_OK;
}

static spg_status view_order(const spg_stored *file, spg_graph *graph, spg_error *error)
{
    if (file->header.sections[SPG_SECTION_PERMUTATION].bytes == 0)
        return SPG_OK;
    spg_tensor *order;
    SPG_TRY(spg_stored_section(file, SPG_SECTION_PERMUTATION, SPG_INT64, &order, error));
    const spg_status status = spg_graph_set_order(graph, order, error);
    spg_tensor_release(order);
    return status == SPG_ERROR_INPUT ? spg_damaged("order", error) : status;
}

static spg_status view_table(const spg_stored *file, spg_edge_table *table, spg_error *error)
{
    if (!spg_stores_table(&file->header))
        return SPG_OK;
    table->symmetrize = (spg_symmetrize)file->header.table_symmetrize;
    table->has_messages = file->header.flags & SPG_FILE_TABLE_MESSAGES;
    return view_matrix(file, &SPG_STORED_TABLE, &table->edges, error);
}

spg_status spg_read_spg(spg_input *input, bool mapped, spg_graph **result, spg_error *error)
{
    spg_status status;
    spg_stored file = {0};
    spg_sparse *in_edges = NULL;
    spg_names *names = NULL;
    spg_graph *graph = NULL;
    spg_tensor *in_weights = NULL, *out_weights = NULL;
    SPG_TRY_OR_CLEANUP(spg_stored_open(input, mapped, &file, error));
    SPG_TRY_OR_CLEANUP(verify_checksums(&file, error));
    SPG_TRY_OR_CLEANUP(view_matrix(&file, &SPG_STORED_IN_EDGES, &in_edges, error));
    SPG_TRY_OR_CLEANUP(spg_stored_names(&file, &names, error));
    SPG_TRY_OR_CLEANUP(
        spg_stored_section(&file, SPG_SECTION_IN_WEIGHTS, SPG_FLOAT64, &in_weights, error));
    SPG_TRY_OR_CLEANUP(
        spg_stored_section(&file, SPG_SECTION_OUT_WEIGHTS, SPG_FLOAT64, &out_weights, error));
    SPG_TRY_OR_CLEANUP(spg_graph_assemble(in_edges, names, &graph, error));
    SPG_TRY_OR_CLEANUP(view_order(&file, graph, error));
    SPG_TRY_OR_CLEANUP(view_table(&file, &graph->table, error));
    SPG_TRY_OR_CLEANUP(spg_stored_events(&file, &graph->columns.events, error));
    graph->undirected = file.header.flags & SPG_FILE_UNDIRECTED;
    graph->nodes_declared = file.header.flags & SPG_FILE_NODES_DECLARED;
    graph->degrees[SPG_DEGREE_IN_WEIGHT] = spg_tensor_retain(in_weights);
    graph->degrees[SPG_DEGREE_OUT_WEIGHT] = spg_tensor_retain(out_weights);
    spg_note("spargo's own format%s", spg_is_reordered(graph) ? ", reordered" : "");
    *result = spg_graph_retain(graph);
cleanup:
    spg_graph_release(graph);
    spg_tensor_release(in_weights);
    spg_tensor_release(out_weights);
    spg_names_release(names);
    spg_sparse_release(in_edges);
    spg_storage_release(file.bytes);
    return status;
}

spg_status spg_read_graph_facts(const char *path, spg_graph_facts *facts, spg_error *error)
{
    spg_status status;
    spg_input input;
    spg_file_header header;
    SPG_TRY_OR_CLEANUP(spg_input_open(path, NULL, &input, error));
    SPG_TRY_OR_CLEANUP(spg_read_spg_header(&input, &header, error));
    const spg_section *sections = header.sections;
    const bool weighted = header.flags & SPG_FILE_WEIGHTED;
    const spg_graph_facts found = {
        .weighted = weighted,
        .symmetric = header.flags & SPG_FILE_SYMMETRIC,
        .nodes = header.nodes,
        .edges = header.edges,
        .self_loops = header.self_loops,
        .bytes = sections[SPG_SECTION_OFFSETS].bytes + sections[SPG_SECTION_INDICES].bytes +
                 (weighted ? sections[SPG_SECTION_WEIGHTS].bytes : 8),
        .in = {header.degrees[0][0], header.degrees[0][1], header.degrees[0][2]},
        .out = {header.degrees[1][0], header.degrees[1][1], header.degrees[1][2]}};
    status = spg_hand_over_facts(&found, facts, error);
cleanup:
    return spg_input_close(&input, status, error);
}
