/* A file of features on its way to becoming a table in node order. */
#ifndef SPG_IO_NODE_DATA_FEATURES_H
#define SPG_IO_NODE_DATA_FEATURES_H

#include "graph/model/graph.h"
#include "io/formats/table_file.h"

/* Starts zeroed but for its first three fields. */
typedef struct spg_feature_file {
    spg_input *input;
    const spg_graph *graph;
    spg_read_features_options options;
    spg_tensor *values; /* a matrix, in the file's order */
    spg_names *keys;    /* of its rows; NULL where they go by position */
    spg_names *columns; /* NULL where they have no names */
    int64_t *lines;     /* of its rows; may be NULL */
    bool keeps_sparse;  /* a sparse matrix is not to be made dense */
    spg_sparse *sparse; /* if one was kept; `values` then holds its rows' numbers, from 1 */
    bool is_partial;    /* nodes are expected to lack rows, and get zeros */
} spg_feature_file;

SPG_MUST_USE spg_status spg_check_feature_options(const spg_read_features_options *options,
                                                  spg_error *error);

/* `spg_dtype_by_storage`, unless the options name a dtype. */
spg_dtype spg_dtype_for_file(const spg_read_features_options *options, spg_dtype stored);

void spg_feature_file_release(spg_feature_file *file);

SPG_MUST_USE spg_status spg_read_feature_table(spg_feature_file *file, spg_error *error);

/* For a cell that is not finite. */
SPG_MUST_USE spg_status spg_refuse_cell(int64_t row, int64_t column, double value, spg_dtype dtype,
                                        spg_error *error);

/* Refuses the first such cell of some contiguous rows, which start at the file's row `first_row`.
 */
SPG_MUST_USE spg_status spg_require_finite_rows(const void *cells, spg_dtype dtype,
                                                int64_t first_row, int64_t rows, int64_t columns,
                                                bool allow_missing, spg_error *error);

/* Dropping a row that goes by position would give each later row to the wrong node. So the rows of
 * empty cells at `lines` are put back as missing values, or are an error where none may be. */
SPG_MUST_USE spg_status spg_restore_empty_rows(spg_feature_file *file, const int64_t *lines,
                                               int64_t count, spg_error *error);

/* Keeps `matrix`, transposed and with columns chosen as the options say, as the file's CSR. */
SPG_MUST_USE spg_status spg_adopt_sparse_features(spg_feature_file *file, const spg_sparse *matrix,
                                                  spg_error *error);

/* The rows of the file's CSR that a matched table of their numbers names, and a table to go with
 * them. */
SPG_MUST_USE spg_status spg_order_sparse_features(const spg_feature_file *file,
                                                  const spg_table *numbers, spg_table **result,
                                                  spg_sparse **sparse, spg_error *error);

/* The positions that `--columns` lists, among those of `table`; free them with spg_free. */
SPG_MUST_USE spg_status spg_parse_column_choice(const spg_columns *table, const char *choice,
                                                int64_t **columns, int64_t *count,
                                                spg_error *error);

/* Whether a column that no heading calls a key holds the nodes' names. Fails where it nearly
 * does. `found` is how many of the graph's `nodes` stand in it. */
typedef struct spg_key_evidence {
    int64_t nodes, found;
    bool distinct, numeric, only_zeros_and_ones;
} spg_key_evidence;
SPG_MUST_USE spg_status spg_judge_key(spg_key_evidence evidence, bool may_lack_rows, bool *keyed,
                                      spg_error *error);

/* The integer node that row 0 belongs to, for ids from `lowest` to `highest`. */
SPG_MUST_USE spg_status spg_choose_index_base(int64_t lowest, int64_t highest, int64_t rows,
                                              int64_t *base, spg_error *error);

/* Puts the rows in node order, with any isolated nodes that they bring. */
SPG_MUST_USE spg_status spg_match_features(spg_feature_file *file, spg_table **result,
                                           spg_error *error);

#endif
