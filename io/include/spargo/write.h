/* Writing files. The path's extension picks the format, and "-" is TSV on standard output.
 *
 * A file appears whole or not at all, and an older one survives any failure. Numbers have the
 * fewest digits that read back exactly. Where a format has no room for names, and they differ from
 * its own numbering, PATH.nodes.txt is written beside it, and the readers use it. The file holds
 * the list's checksum, and PATH.nodes.sum repeats it, so that no other list is read with it. */
#ifndef SPARGO_WRITE_H
#define SPARGO_WRITE_H

#include <spargo/graph.h>
#include <spargo/read.h>

SPG_BEGIN_DECLARATIONS

#define SPG_NODE_LIST_SUFFIX ".nodes.txt"

typedef struct spg_write_options {
    size_t size;
    /* In a .csv, a name that a spreadsheet would run as a formula gets a leading apostrophe, which
     * the readers take off again. This writes none. */
    bool raw_names;
    const spg_names *rows;           /* of a tensor; NULL for none */
    const spg_sparse_target *layout; /* of a .npz; NULL for the matrix's own, or else CSR */
    const char *attributes; /* a table whose columns GraphML gets, for the nodes that it names */
    const spg_text_options *text; /* how that table is read */
} spg_write_options;

#define SPG_WRITE_OPTIONS_INIT                                   \
    {                                                            \
        sizeof(spg_write_options), false, NULL, NULL, NULL, NULL \
    }

/* To .tsv (or .txt), .csv, .json, .parquet, .arrow, .npy or .mtx. */
SPG_API SPG_MUST_USE spg_status spg_write_table(const char *path, const spg_table *table,
                                                const spg_write_options *options, spg_error *error);

/* Fails as `spg_write_table` would for an unknown extension or a place that cannot be written, so
 * that a caller can know before the work. It changes nothing. */
SPG_API SPG_MUST_USE spg_status spg_check_table_path(const char *path, spg_error *error);

/* To .npy, .mtx, SciPy's sparse .npz, or as a table. Dtypes that the format lacks are widened. */
SPG_API SPG_MUST_USE spg_status spg_write_tensor(const char *path, const spg_tensor *tensor,
                                                 const spg_write_options *options,
                                                 spg_error *error);

/* A matrix to .mtx or .npz; any tensor, made dense, to .npy. */
SPG_API SPG_MUST_USE spg_status spg_write_sparse(const char *path, const spg_sparse *sparse,
                                                 const spg_write_options *options,
                                                 spg_error *error);

/* To .spg or .graphml; as its adjacency matrix to .mtx or .npz; if unweighted, as an edge_index to
 * .npy; or as an edge list, which has no isolated nodes, to .tsv, .csv, .txt, .el, .edges,
 * .edgelist, .parquet or .arrow. */
SPG_API SPG_MUST_USE spg_status spg_write_graph(const char *path, const spg_graph *graph,
                                                const spg_write_options *options, spg_error *error);

/* `spg_check_table_path` for `spg_write_graph`. */
SPG_API SPG_MUST_USE spg_status spg_check_graph_path(const char *path, spg_error *error);

/* Puts `size` bytes in a file, whole or not at all. */
SPG_API SPG_MUST_USE spg_status spg_write_bytes(const char *path, const void *bytes, size_t size,
                                                spg_error *error);

/* `spg_check_table_path` for `spg_write_bytes`. */
SPG_API SPG_MUST_USE spg_status spg_check_path(const char *path, spg_error *error);

/* Fails where two of the paths, or the node lists beside them, are one file by any spelling or
 * link. It skips a NULL path. */
SPG_API SPG_MUST_USE spg_status spg_check_distinct_paths(const char *const *paths, int64_t count,
                                                         spg_error *error);

/* The files that the calling thread writes between these two calls replace their older ones
 * together. Pass the outcome of the writing as `status`: a failure discards them all, and is
 * returned. A set that is begun within another is part of that one.
 *
 * While any writer renames its files, the library holds back SIGINT, SIGTERM and their kin with a
 * handler of its own. It then restores the program's handlers, and raises what arrived. */
SPG_API void spg_begin_output_set(void);
SPG_API SPG_MUST_USE spg_status spg_end_output_set(spg_status status, spg_error *error);

SPG_END_DECLARATIONS

#endif
