/* Writing a .spg file. */
#include "graph/view/degree.h"
#include "io/formats/spg_format.h"
#include "io/formats/write.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/model/permutation.h"

typedef struct layout {
    spg_file_header header;
    const void *contents[SPG_SECTION_COUNT];
    char *columns;
} layout;

static void set_section(layout *file, spg_section_kind kind, const void *contents, int64_t count,
                        size_t item_size)
{
    file->contents[kind] = contents;
    file->header.sections[kind].bytes = contents ? count * (int64_t)item_size : 0;
}

static void set_matrix(layout *file, const spg_stored_csr *stored, const spg_sparse *matrix)
{
    const spg_csr csr = spg_csr_of(matrix);
    spg_declare_csr(&file->header, stored, csr.entries, csr.wide, csr.values);
    file->contents[stored->offsets] = csr.offsets;
    file->contents[stored->indices] = csr.indices;
    file->contents[stored->weights] = csr.values;
}

static spg_status describe(const spg_graph *graph, spg_file_header *header, spg_error *error)
{
    spg_graph_facts facts = SPG_GRAPH_FACTS_INIT;
    SPG_TRY(spg_graph_describe(graph, &facts, error));
    *header = (spg_file_header){.version = SPG_FILE_VERSION,
                                .flags = (graph->undirected ? SPG_FILE_UNDIRECTED : 0) |
                                         (facts.symmetric ? SPG_FILE_SYMMETRIC : 0) |
                                         (graph->nodes_declared ? SPG_FILE_NODES_DECLARED : 0) |
                                         graph->nodes->type << SPG_FILE_ID_TYPE_SHIFT,
                                .nodes = facts.nodes,
                                .edges = facts.edges,
                                .self_loops = facts.self_loops,
                                .first_name = graph->nodes->first,
                                .degrees = {{facts.in.least, facts.in.most, facts.in.zeros},
                                            {facts.out.least, facts.out.most, facts.out.zeros}}};
    memcpy(header->magic, SPG_FILE_MAGIC, sizeof header->magic);
    return SPG_OK;
}

void spg_place_sections(spg_file_header *header)
{
    header->sections[SPG_SECTION_CHECKSUMS].bytes =
        spg_count_chunks(header) * (int64_t)sizeof(uint64_t);
    int64_t end = sizeof *header;
    for (spg_section *section = header->sections; section < header->sections + SPG_SECTION_COUNT;
         section++) {
        section->offset = spg_ceil_div(end, SPG_FILE_ALIGNMENT) * SPG_FILE_ALIGNMENT;
        end = section->offset + section->bytes;
    }
    header->file_bytes = end;
}

void spg_seal_header(spg_file_header *header, const uint64_t *checksums)
{
    header->checksum_of_checksums =
        spg_checksum(checksums, header->sections[SPG_SECTION_CHECKSUMS].bytes);
    header->checksum = spg_checksum(header, offsetof(spg_file_header, checksum));
}

static spg_status lay_out(const spg_graph *graph, layout *file, spg_error *error)
{
    const spg_names *names = graph->nodes;
    const spg_tensor *in_weights, *out_weights;
    SPG_TRY(describe(graph, &file->header, error));
    SPG_TRY(spg_cached_degree(graph, SPG_DEGREE_IN_WEIGHT, &in_weights, error));
    SPG_TRY(spg_cached_degree(graph, SPG_DEGREE_OUT_WEIGHT, &out_weights, error));
    set_matrix(file, &SPG_STORED_IN_EDGES, graph->in_edges);
    if (graph->table.edges) {
        set_matrix(file, &SPG_STORED_TABLE, graph->table.edges);
        spg_declare_table(&file->header, &graph->table);
    }
    set_section(file, SPG_SECTION_IN_WEIGHTS, spg_elements(in_weights), names->count,
                sizeof(double));
    set_section(file, SPG_SECTION_OUT_WEIGHTS, spg_elements(out_weights), names->count,
                sizeof(double));
    set_section(file, SPG_SECTION_PERMUTATION, spg_nodes_of_rows(graph), names->count,
                sizeof(int64_t));
    set_section(file, SPG_SECTION_NAME_NUMBERS, names->integers, names->count, sizeof(int64_t));
    if (names->kind == SPG_NAMES_TEXT)
        set_section(file, SPG_SECTION_NAME_TEXT, names->texts.bytes,
                    names->texts.starts[names->count], 1);
    if (graph->columns.events)
        SPG_TRY(spg_pack_events(graph->columns.events, &file->columns,
                                &file->header.sections[SPG_SECTION_COLUMNS].bytes, error));
    file->contents[SPG_SECTION_COLUMNS] = file->columns;
    spg_place_sections(&file->header);
    return SPG_OK;
}

static spg_status write_sections(spg_output *output, const layout *file, spg_error *error)
{
    static const char ZEROS[SPG_FILE_ALIGNMENT];
    SPG_TRY(spg_output_write(output, &file->header, sizeof file->header, error));
    int64_t end = sizeof file->header;
    for (int kind = 0; kind < SPG_SECTION_COUNT; kind++) {
        const spg_section section = file->header.sections[kind];
        SPG_TRY(spg_progress("writing", (double)end / (double)file->header.file_bytes, error));
        SPG_TRY(spg_output_write(output, ZEROS, section.offset - end, error));
        SPG_TRY(spg_output_write(output, file->contents[kind], section.bytes, error));
        end = section.offset + section.bytes;
    }
    return SPG_OK;
}

spg_status spg_write_spg(spg_writer *writer, const spg_graph *graph, spg_error *error)
{
    layout file = {0};
    SPG_TRY(lay_out(graph, &file, error));
    uint64_t *checksums = spg_alloc(spg_count_chunks(&file.header), sizeof *checksums);
    if (!checksums) {
        spg_free(file.columns);
        return spg_out_of_memory(error);
    }
    spg_checksum_chunks(&file.header, file.contents, checksums);
    file.contents[SPG_SECTION_CHECKSUMS] = checksums;
    spg_seal_header(&file.header, checksums);
    const spg_status status = write_sections(&writer->file, &file, error);
    spg_free(checksums);
    spg_free(file.columns);
    return status;
}
