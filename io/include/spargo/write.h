/* Writing files. The path's extension picks the format, and "-" is TSV on standard output.
 *
 * A file appears whole or not at all, and an older one survives any failure. Numbers have the
 * fewest digits that read back exactly. Where a format has no room for names, and they differ from
 * its own numbering, PATH.nodes.txt is written beside it, and the readers use it. */
#ifndef SPARGO_WRITE_H
#define SPARGO_WRITE_H

#include <spargo/graph.h>
#include <spargo/table.h>

SPG_BEGIN_DECLARATIONS

typedef struct spg_write_options {
    size_t size;
    /* In a .csv, a name that a spreadsheet would run as a formula gets a leading apostrophe, which
     * the readers take off again. Non-zero writes none. */
    int64_t raw_names;
} spg_write_options;

#define SPG_WRITE_OPTIONS_INIT       \
    {                                \
        sizeof(spg_write_options), 0 \
    }

/* To .tsv (or .txt), .csv, .json, .npy or .mtx. */
SPG_API SPG_MUST_USE spg_status spg_write_table(const char *path, const spg_table *table,
                                                const spg_write_options *options, spg_error *error);

/* Fails as `spg_write_table` would for an unknown extension or a place that cannot be written, so
 * that a caller can know before the work. It changes nothing. */
SPG_API SPG_MUST_USE spg_status spg_check_table_path(const char *path, spg_error *error);

/* To .mtx, or as an edge list to .tsv, .csv, .txt, .el, .edges or .edgelist. */
SPG_API SPG_MUST_USE spg_status spg_write_graph(const char *path, const spg_graph *graph,
                                                const spg_write_options *options, spg_error *error);

/* Puts `size` bytes in a file, whole or not at all. */
SPG_API SPG_MUST_USE spg_status spg_write_bytes(const char *path, const void *bytes, size_t size,
                                                spg_error *error);

SPG_END_DECLARATIONS

#endif
