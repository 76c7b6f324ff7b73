/* The table of file formats. A format is its functions, declared here, and a row in format.c. */
#ifndef SPG_IO_FORMATS_FORMAT_H
#define SPG_IO_FORMATS_FORMAT_H

#include "io/arrow/library.h"
#include "io/bytes/input.h"

typedef struct spg_graph_file spg_graph_file; /* in graph_file.h */
typedef struct spg_writer spg_writer;         /* in write.h */

/* Whether the first bytes show this format, whatever the file's name. */
typedef bool spg_signature_fn(const spg_input *input);
typedef spg_status spg_read_graph_fn(spg_graph_file *file, spg_error *error);
/* Sets one of the two results, and leaves the other as it is. */
typedef spg_status spg_read_tensor_fn(spg_input *input, spg_tensor **dense, spg_sparse **sparse,
                                      spg_error *error);

/* A writer gets an open file, and its caller commits it. */
typedef spg_status spg_write_graph_fn(spg_writer *writer, const spg_graph *graph, spg_error *error);
typedef spg_status spg_write_dense_fn(spg_writer *writer, const spg_tensor *array,
                                      spg_error *error);
typedef spg_status spg_write_sparse_fn(spg_writer *writer, const spg_sparse *matrix,
                                       spg_error *error);
/* The table's values are int64, float32 or float64. */
typedef spg_status spg_write_table_fn(spg_writer *writer, const spg_table *table, spg_error *error);

/* Any function may be NULL, but a format with a signature or `read_tensor` has `read_graph`. */
typedef struct spg_format {
    const char *name;
    const char *extensions[4]; /* ended by NULL */
    spg_signature_fn *has_signature;
    spg_read_graph_fn *read_graph;
    spg_read_tensor_fn *read_tensor;
    spg_write_graph_fn *write_graph;
    spg_write_dense_fn *write_dense;
    spg_write_sparse_fn *write_sparse;
    spg_write_table_fn *write_table;
    spg_file_format id; /* SPG_FORMAT_AUTO where --format does not name it */
    int first_row;      /* the number of the first row in the format's own numbering */
    bool has_node_list; /* it has no room for names, so a list of them lies beside it */
    bool omits_mark;  /* a file with no names keeps its standard first line, without a list mark */
    bool keeps_order; /* it stores a graph as it is in memory, even a reordered one */
    bool has_attributes; /* of edges, which --weight-column may name */
    bool is_columnar;    /* Apache Arrow's library reads and writes it, as `arrow_format` */
    spg_arrow_format arrow_format;
    char delimiter; /* that the extension promises, along with a header row; else 0 */
} spg_format;

spg_signature_fn spg_has_dimacs_problem, spg_has_market_banner, spg_has_npy_magic,
    spg_has_npz_magic, spg_has_spg_magic, spg_has_parquet_magic, spg_has_ipc_file_magic,
    spg_has_ipc_stream_magic, spg_has_gml_opening, spg_has_graphml_root, spg_has_pajek_opening;
spg_read_graph_fn spg_read_adjacency_list, spg_read_array_graph, spg_read_dimacs,
    spg_read_edge_list, spg_read_market_graph, spg_read_matrix_table, spg_read_metis,
    spg_read_spg_graph, spg_read_gml, spg_read_graphml, spg_read_pajek;
spg_read_tensor_fn spg_read_market, spg_read_npy_tensor, spg_read_npz;
spg_write_graph_fn spg_write_edge_index, spg_write_edge_list, spg_write_market_graph, spg_write_spg,
    spg_write_arrow_edges, spg_write_graphml;
spg_write_dense_fn spg_write_market_array, spg_write_npy;
spg_write_sparse_fn spg_write_market_matrix, spg_write_npz;
spg_write_table_fn spg_write_arrow_table, spg_write_csv, spg_write_json;

/* NULL for SPG_FORMAT_AUTO, and for a number that is no format. */
const spg_format *spg_format_by_id(spg_file_format id);

/* For an unknown extension, a row that is all zeros. */
const spg_format *spg_format_by_extension(spg_text name);

/* By the file's first bytes, else by its name. Any other text is taken for an edge list. */
const spg_format *spg_detect_format(const spg_input *input);

typedef enum spg_content {
    SPG_CONTENT_GRAPH,
    SPG_CONTENT_DENSE,
    SPG_CONTENT_SPARSE,
    SPG_CONTENT_TABLE
} spg_content;

/* The format in which `content` is written to `path`, or an error that lists the extensions. */
SPG_MUST_USE spg_status spg_choose_format(const char *path, spg_content content,
                                          const spg_format **format, spg_error *error);

#endif
