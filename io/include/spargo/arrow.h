/* Tables in memory, through Apache Arrow's C stream interface, which needs no library. DuckDB,
 * Polars, pandas and Arrow's own libraries all give and take such streams.
 *
 * Every reader of <spargo/read.h> that takes a table takes a stream too, as the `stream` of its
 * spg_text_options. docs/tables.md lists the column types. */
#ifndef SPARGO_ARROW_H
#define SPARGO_ARROW_H

#include <spargo/read.h>

SPG_BEGIN_DECLARATIONS

/* The Arrow specification fixes these three structs, and the guards that let headers share them. */
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};
#endif

/* The graph of a table with a row for each edge, whose columns are chosen as a file's are. It holds
 * one batch at a time, once it has seen a thousand rows. The caller still releases the stream. */
SPG_API SPG_MUST_USE spg_status spg_graph_from_arrow(struct ArrowArrayStream *edges,
                                                     const spg_read_graph_options *options,
                                                     spg_graph **result, spg_error *error);

/* A stream of the columns that `spg_write_table` writes. It may outlive the table. Node names have
 * the type of the column that they came from; those from text are int64 if all fit, else strings.
 */
SPG_API SPG_MUST_USE spg_status spg_table_to_arrow(const spg_table *table,
                                                   struct ArrowArrayStream *result,
                                                   spg_error *error);

SPG_END_DECLARATIONS

#endif
