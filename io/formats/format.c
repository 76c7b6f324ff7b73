#include "io/formats/format.h"

#include "core/error.h"
#include "io/bytes/output.h"

#include <stdio.h>

/* Signatures are tried in this order. A stream with no fitting extension gets the first row. */
// clang-format off
static const spg_format FORMATS[] = {
    {"txt", {".txt"}, .write_graph = spg_write_edge_list, .write_table = spg_write_csv},
    {"tsv", {".tsv"}, .write_graph = spg_write_edge_list, .write_table = spg_write_csv,
     .delimiter = '\t'},
    {"csv", {".csv"}, .write_graph = spg_write_edge_list, .write_table = spg_write_csv,
     .delimiter = ','},
    {"json", {".json"}, .write_table = spg_write_json},
    {"parquet", {".parquet", ".pq"}, spg_has_parquet_magic, spg_read_edge_list,
     .write_graph = spg_write_arrow_edges, .write_table = spg_write_arrow_table,
     .is_columnar = true, .arrow_format = SPG_PARQUET},
    {"arrow", {".arrow", ".feather"}, spg_has_ipc_file_magic, spg_read_edge_list,
     .write_graph = spg_write_arrow_edges, .write_table = spg_write_arrow_table,
     .is_columnar = true, .arrow_format = SPG_IPC_FILE},
    {"arrows", {".arrows"}, spg_has_ipc_stream_magic, spg_read_edge_list,
     .is_columnar = true, .arrow_format = SPG_IPC_STREAM},
    {"spg", {".spg"}, spg_has_spg_magic, spg_read_spg_graph, .write_graph = spg_write_spg,
     .id = SPG_FORMAT_SPG, .keeps_order = true},
    {"npz", {".npz"}, spg_has_npz_magic, spg_read_array_graph, spg_read_npz,
     .write_sparse = spg_write_npz, .id = SPG_FORMAT_NPZ, .has_node_list = true},
    {"npy", {".npy"}, spg_has_npy_magic, spg_read_array_graph, spg_read_npy_tensor,
     spg_write_edge_index, spg_write_npy, .id = SPG_FORMAT_NPY, .has_node_list = true},
    {"mtx", {".mtx"}, spg_has_market_banner, spg_read_market_graph, spg_read_market,
     spg_write_market_graph, spg_write_market_array, spg_write_market_matrix,
     .id = SPG_FORMAT_MATRIX_MARKET, .first_row = 1, .has_node_list = true, .omits_mark = true},
    {"edgelist", {".el", ".edges", ".edgelist"}, .read_graph = spg_read_edge_list,
     .write_graph = spg_write_edge_list, .id = SPG_FORMAT_EDGE_LIST},
    {"dimacs", {".gr"}, spg_has_dimacs_problem, spg_read_dimacs, .id = SPG_FORMAT_DIMACS},
    {"graphml", {".graphml"}, spg_has_graphml_root, spg_read_graphml,
     .write_graph = spg_write_graphml, .id = SPG_FORMAT_GRAPHML,
     .has_attributes = true},
    {"gml", {".gml"}, spg_has_gml_opening, spg_read_gml, .id = SPG_FORMAT_GML,
     .has_attributes = true},
    {"pajek", {".paj"}, spg_has_pajek_opening, spg_read_pajek, .id = SPG_FORMAT_PAJEK,
     .has_attributes = true},
    {"metis", {".graph", ".metis"}, .read_graph = spg_read_metis, .id = SPG_FORMAT_METIS},
    {"adjlist", {".adjlist"}, .read_graph = spg_read_adjacency_list, .id = SPG_FORMAT_ADJACENCY_LIST},
    {"sif", {".sif"}, .read_graph = spg_read_adjacency_list, .id = SPG_FORMAT_SIF},
    {"matrix", .read_graph = spg_read_matrix_table, .id = SPG_FORMAT_MATRIX},
    {0}};
// clang-format on

const spg_format *spg_format_by_id(spg_file_format id)
{
    for (const spg_format *format = FORMATS; format->name && id != SPG_FORMAT_AUTO; format++)
        if (format->id == id)
            return format;
    return NULL;
}

const char *spg_file_format_name(spg_file_format format)
{
    const spg_format *row = spg_format_by_id(format);
    return row ? row->name : format == SPG_FORMAT_AUTO ? "auto" : NULL;
}

const spg_format *spg_format_by_extension(spg_text name)
{
    const spg_format *format = FORMATS;
    for (; format->name; format++)
        for (const char *const *extension = format->extensions; *extension; extension++)
            if (spg_text_ends_with(name, *extension))
                return format;
    return format;
}

spg_file_format spg_format_of_path(const char *path)
{
    return spg_format_by_extension(spg_text_of(path))->id;
}

bool spg_is_matrix_path(const char *path)
{
    return spg_format_by_extension(spg_text_of(path))->has_node_list;
}

const spg_format *spg_detect_format(const spg_input *input)
{
    if (input->text.stream)
        return spg_format_by_id(SPG_FORMAT_EDGE_LIST);
    for (const spg_format *format = FORMATS; format->name; format++)
        if (format->has_signature && format->has_signature(input))
            return format;
    const spg_format *named = spg_format_by_extension(input->name);
    return named->read_graph ? named : spg_format_by_id(SPG_FORMAT_EDGE_LIST);
}

/* With its own writer, or with another after one of the conversions in write.c. */
static bool can_write(const spg_format *format, spg_content content)
{
    if (content == SPG_CONTENT_GRAPH)
        return format->write_graph || format->write_sparse;
    return format->write_dense || (content != SPG_CONTENT_TABLE && format->write_sparse) ||
           (content != SPG_CONTENT_SPARSE && format->write_table);
}

spg_status spg_choose_format(const char *path, spg_content content, const spg_format **format,
                             spg_error *error)
{
    static const char *const NOUNS[] = {"a graph", "an array", "a sparse matrix", "a table"};
    *format = spg_format_by_extension(spg_text_of(path));
    if (!can_write(*format, content) && spg_is_stream(path))
        *format = FORMATS;
    if (can_write(*format, content))
        return (*format)->is_columnar ? spg_load_arrow(&(const spg_arrow_library *){NULL}, error)
                                      : SPG_OK;
    char list[256] = "";
    for (const spg_format *row = FORMATS; row->name; row++)
        for (int i = 0; row->extensions[i] && can_write(row, content); i++)
            snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", *list ? ", " : "",
                     row->extensions[i]);
    return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                    "%.400s: the extension picks the format, and for %s must be one of %s", path,
                    NOUNS[content], list);
}
