/* Reading files. One principle covers all: read what is clear, refuse what is ambiguous, and say
 * what was chosen, through the note callback. A refusal is SPG_ERROR_INPUT and names the command's
 * flag that resolves it; the option of the same name here does the same.
 *
 * The path "-" is standard input, and ARCHIVE:MEMBER is one file or array of an archive. A table
 * may be text, Parquet or Arrow IPC, and a folder or a glob of parts. docs/files.md has the rules
 * of each format. */
#ifndef SPARGO_READ_H
#define SPARGO_READ_H

#include <spargo/jobs.h>
#include <spargo/table.h>

SPG_BEGIN_DECLARATIONS

typedef enum spg_choice {
    SPG_CHOICE_AUTO = 0,
    SPG_CHOICE_NO,
    SPG_CHOICE_YES
} spg_choice;

/* NULL leaves each of the strings to the file's own evidence. */
typedef struct spg_text_options {
    size_t size;
    spg_choice header;
    bool decimal_comma;    /* even where the first rows do not show it */
    const char *delimiter; /* up to 16 bytes; " " for runs of blanks */
    const char *comment;   /* the characters that start a comment line; "" for none */
    const char *encoding;  /* a name that iconv knows; text is otherwise UTF-8 */
    /* The key of a table with a row for each node: a heading, or a number counted from 1. */
    const char *node_column;
    /* Unless NULL, a table in memory is read, and the path only names it in messages. The caller
     * still releases the stream. See <spargo/arrow.h>. */
    struct ArrowArrayStream *stream;
} spg_text_options;

#define SPG_TEXT_OPTIONS_INIT                                                          \
    {                                                                                  \
        sizeof(spg_text_options), SPG_CHOICE_AUTO, false, NULL, NULL, NULL, NULL, NULL \
    }

typedef enum spg_file_format {
    SPG_FORMAT_AUTO = 0,
    SPG_FORMAT_EDGE_LIST,
    SPG_FORMAT_ADJACENCY_LIST,
    SPG_FORMAT_MATRIX_MARKET,
    SPG_FORMAT_METIS,
    SPG_FORMAT_DIMACS,
    SPG_FORMAT_NPY,
    SPG_FORMAT_NPZ,
    SPG_FORMAT_SPG,
    SPG_FORMAT_MATRIX,
    SPG_FORMAT_SIF,
    SPG_FORMAT_GRAPHML,
    SPG_FORMAT_GML,
    SPG_FORMAT_PAJEK
} spg_file_format;

/* "auto", "edgelist", "mtx" and so on; NULL past the last. */
SPG_API const char *spg_file_format_name(spg_file_format format);

/* The format that a path's extension names, in capitals or not; the file is not opened. It is
 * SPG_FORMAT_AUTO for any other, and for a table such as .csv, which may hold anything. */
SPG_API spg_file_format spg_format_of_path(const char *path);

/* Whether the extension names a format of numbers alone, whose node names lie in a list beside the
 * file: .npy, .npz or .mtx. */
SPG_API bool spg_is_matrix_path(const char *path);

/* What becomes of an edge with an end such as NA or \N. */
typedef enum spg_null_ids {
    SPG_NULL_IDS_ERROR = 0,
    SPG_NULL_IDS_DROP, /* so is an edge with an empty end */
    SPG_NULL_IDS_KEEP  /* every id is a name, whatever it looks like */
} spg_null_ids;

typedef struct spg_read_graph_options {
    size_t size;
    spg_file_format format;
    bool nonnegative; /* refuse a negative weight at its line, for a job that would refuse it later
                       */
    const spg_graph_options *graph;
    const spg_text_options *text;
    /* Of an edge list: a header's word, or a number counted from 1. */
    const char *source_column, *target_column, *weight_column;
    /* Map a .spg instead of reading it, so that processes share its pages. The file must then stay
     * as it is for as long as the graph lives. */
    bool mmap;
    bool lengths;      /* the weights are to be lengths, so a column headed so is taken first */
    bool no_bipartite; /* sources and targets are one set of nodes, whatever the file suggests */
    spg_null_ids null_ids;
    /* Columns that the graph keeps for <spargo/events.h>: one of times, and some of numbers with
     * commas between. Every listed edge then counts, and has a weight only where `weight_column` is
     * set. */
    const char *time_column, *edge_features;
    const char *time_format; /* strptime's with %f, or s, ms, us or ns for numbers from 1970 */
    bool keeps_rows;         /* and a copy of every column, for a result that repeats the rows */
    bool weights_too; /* with `lengths`: refuse a table whose lengths are not also its weights */
} spg_read_graph_options;

#define SPG_READ_GRAPH_OPTIONS_INIT                                                           \
    {                                                                                         \
        sizeof(spg_read_graph_options), SPG_FORMAT_AUTO, false, NULL, NULL, NULL, NULL, NULL, \
            false, false, false, SPG_NULL_IDS_ERROR, NULL, NULL, NULL, false, false           \
    }

SPG_API SPG_MUST_USE spg_status spg_read_graph(const char *path,
                                               const spg_read_graph_options *options,
                                               spg_graph **result, spg_error *error);

/* Reads a file as what it holds, with every value kept: one of the three results is set, and the
 * others become NULL. `options` matter only where that is a graph. */
SPG_API SPG_MUST_USE spg_status spg_load(const char *path, const spg_read_graph_options *options,
                                         spg_tensor **dense, spg_sparse **sparse, spg_graph **graph,
                                         spg_error *error);

/* What `spg_graph_describe` would say of a .spg file, from its header alone. */
SPG_API SPG_MUST_USE spg_status spg_read_graph_facts(const char *path, spg_graph_facts *facts,
                                                     spg_error *error);

/* The names that a writer left in PATH.nodes.txt, or NULL where there is no such file. There must
 * be `count` of them, unless that is negative. A list that is not PATH's is SPG_ERROR_INPUT. */
SPG_API SPG_MUST_USE spg_status spg_read_row_names(const char *path, int64_t count,
                                                   spg_names **result, spg_error *error);

/* What becomes of a row whose name is no node of the graph. */
typedef enum spg_extra_rows {
    SPG_EXTRA_ROWS_KEEP = 0, /* it is an isolated node */
    SPG_EXTRA_ROWS_DROP,
    SPG_EXTRA_ROWS_ERROR
} spg_extra_rows;

typedef enum spg_missing_rows {
    SPG_MISSING_ROWS_ERROR = 0,
    SPG_MISSING_ROWS_ZERO,
    SPG_MISSING_ROWS_IMPUTE /* all their cells are missing, which needs `allow_missing` */
} spg_missing_rows;

typedef struct spg_read_features_options {
    size_t size;
    spg_dtype dtype; /* float32 or float64; by default as `precision` says */
    spg_choice ids;  /* whether the first column holds node names */
    spg_extra_rows extra_rows;
    spg_missing_rows missing_rows;
    int index_base; /* the integer node that unnamed row 0 belongs to; negative to work it out */
    bool transpose;
    const char *columns; /* names or numbers from 1, with commas between; NULL for all */
    const spg_text_options *text;
    const char *label_column; /* of a table: one more to set aside, by name or number; or NULL */
    bool allow_missing;       /* a missing cell is NaN, as `spg_impute` takes it, and no error */
    int64_t precision;        /* the spg_precision of the job that the features are for */
    bool nonnegative;         /* refuse a negative number at its line */
} spg_read_features_options;

#define SPG_READ_FEATURES_OPTIONS_INIT                                                           \
    {                                                                                            \
        sizeof(spg_read_features_options), SPG_DTYPE_AUTO, SPG_CHOICE_AUTO, SPG_EXTRA_ROWS_KEEP, \
            SPG_MISSING_ROWS_ERROR, -1, false, NULL, NULL, NULL, false, SPG_PRECISION_COMPACT,   \
            false                                                                                \
    }

/* Features in node order. The file may bring isolated nodes, so give the table's rows to
 * `spg_graph_with_nodes` for the graph that matches it. */
SPG_API SPG_MUST_USE spg_status spg_read_features(const char *path, const spg_graph *graph,
                                                  const spg_read_features_options *options,
                                                  spg_table **result, spg_error *error);

/* The same, but a sparse matrix stays one: `sparse` gets it as CSR, and the table has its rows'
 * names and no columns. For any other file `sparse` gets NULL. */
SPG_API SPG_MUST_USE spg_status spg_read_sparse_features(const char *path, const spg_graph *graph,
                                                         const spg_read_features_options *options,
                                                         spg_table **result, spg_sparse **sparse,
                                                         spg_error *error);

typedef struct spg_read_labels_options {
    size_t size;
    spg_choice ids; /* whether the first column holds node names */
    spg_extra_rows extra_rows;
    int index_base;     /* as for features */
    const char *column; /* that holds the labels, by name or number from 1; NULL to work it out */
    const char *unlabeled; /* a value that means no label, as a missing one does; may be NULL */
    /* Unless NULL, the result has just these rows: those of the features that go with it. */
    const spg_names *rows;
    const spg_text_options *text;
    /* They are groups: a column headed community holds them, and only an empty cell means none. */
    bool are_groups;
} spg_read_labels_options;

#define SPG_READ_LABELS_OPTIONS_INIT                                                           \
    {                                                                                          \
        sizeof(spg_read_labels_options), SPG_CHOICE_AUTO, SPG_EXTRA_ROWS_KEEP, -1, NULL, NULL, \
            NULL, NULL, false                                                                  \
    }

/* Labels in node order, as <spargo/learning.h> takes them: the table's values are an int64 vector,
 * and its categories the classes. The file is a keyed table, which may leave nodes out, or one
 * column with a row for each node. It may bring isolated nodes, as features may. */
SPG_API SPG_MUST_USE spg_status spg_read_labels(const char *path, const spg_graph *graph,
                                                const spg_read_labels_options *options,
                                                spg_table **result, spg_error *error);

/* A name on each line, or a table with a column headed node, id or name. */
SPG_API SPG_MUST_USE spg_status spg_read_names(const char *path, const spg_text_options *options,
                                               spg_names **result, spg_error *error);

/* The same for the training, validation or test nodes. A table with a column such as "split" or
 * "train_mask" is SPG_ERROR_INPUT, since its rows would all count. */
SPG_API SPG_MUST_USE spg_status spg_read_split_names(const char *path,
                                                     const spg_text_options *options,
                                                     spg_names **result, spg_error *error);

/* Either of those, for a file that goes with `nodes`. Its key is then the column that names them,
 * whatever the heading. */
SPG_API SPG_MUST_USE spg_status spg_read_node_list(const char *path, const spg_names *nodes,
                                                   bool of_a_split, const spg_text_options *options,
                                                   spg_names **result, spg_error *error);

/* A name to show for each of `nodes`, from a table of ids and names, or from one
 * name for each node in order. A node that the file leaves out keeps its own. */
SPG_API SPG_MUST_USE spg_status spg_read_display_names(const char *path, const spg_names *nodes,
                                                       const spg_text_options *options,
                                                       spg_names **result, spg_error *error);

SPG_END_DECLARATIONS

#endif
