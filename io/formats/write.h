/* What each format's writers are given: an open file, and the node list beside it. */
#ifndef SPG_IO_FORMATS_WRITE_H
#define SPG_IO_FORMATS_WRITE_H

#include "formats/tensor/sparse.h"
#include "io/formats/format.h"
#include "io/text/lines.h"

#include <spargo/write.h>

/* Starts zeroed, but for the format and the options, whose names are borrowed until the commit. */
struct spg_writer {
    const spg_format *format;
    spg_write_options options;
    spg_output file;
    spg_list_mark mark;      /* for the writer to end the file's first line with; may be "" */
    const spg_names *listed; /* NULL where no list is needed */
    int64_t checksum;
};

/* Sets the mark of an open file, and plans a list where the format's own numbering does not give
 * the names in `options.rows`. */
SPG_MUST_USE spg_status spg_plan_node_list(spg_writer *writer, spg_error *error);

/* Opens the file and plans its list. Close the file whatever the outcome. */
SPG_MUST_USE spg_status spg_open_writer(const char *path, spg_writer *writer, spg_error *error);

/* Writes the list, or removes one that an older file left, and commits all as one set. */
SPG_MUST_USE spg_status spg_commit_writer(spg_writer *writer, spg_error *error);

/* The style of names in a delimited file. */
static inline spg_name_style spg_style_of(const spg_writer *writer)
{
    if (writer->format->delimiter != ',')
        return SPG_STYLE_TSV;
    return writer->options.raw_names ? SPG_STYLE_RAW_CSV : SPG_STYLE_CSV;
}

/* CSR with a row for each source. Parallel edges stay apart, which a conversion would not do. */
SPG_MUST_USE spg_status spg_sort_by_source(const spg_graph *graph, spg_sparse **out_edges,
                                           spg_error *error);

/* For the formats that list edges. */
bool spg_lists_weights(const spg_graph *graph);
void spg_note_isolated_nodes(const spg_graph *graph, const spg_sparse *out_edges);

/* One of the cells before a row's values, or in row -1 its heading. */
void spg_put_key(spg_buffer *buffer, const spg_table *table, int64_t row, int64_t key,
                 spg_name_style style);

/* A cell in a column of categories. */
void spg_put_category(spg_buffer *buffer, const spg_table *table, int64_t row, int64_t column,
                      spg_name_style style);

#endif
