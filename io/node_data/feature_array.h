/* Features that stay in their .npy file, and are read a block of rows at a time. */
#ifndef SPG_IO_NODE_DATA_FEATURE_ARRAY_H
#define SPG_IO_NODE_DATA_FEATURE_ARRAY_H

#include "io/bytes/disk_file.h"
#include "io/formats/npy.h"

#include <spargo/read.h>

/* Rows and columns are those of the matrix after any transposing. Starts zeroed. */
typedef struct spg_feature_array {
    spg_npy_description stored;
    spg_disk_file file; /* its descriptor is negative where the array is packed or piped */
    int64_t start;
    int64_t rows, stored_columns;
    bool by_columns; /* each column lies in one piece */
    int64_t *picked; /* NULL for all columns; free it with spg_free */
    int64_t columns;
    spg_dtype dtype;       /* of the work */
    bool may_need_float64; /* the values decide, and have not been read; `dtype` is float32 */
    bool row_normalize;
} spg_feature_array;

/* Reads only the header of a .npy. */
SPG_MUST_USE spg_status spg_describe_features(spg_input *input,
                                              const spg_read_features_options *options,
                                              spg_feature_array *array, spg_error *error);

/* Where the values of a plain file decide on the dtype, reads them until one needs float64. */
SPG_MUST_USE spg_status spg_scan_for_dtype(spg_feature_array *array, spg_error *error);

/* `height` rows from `first` on, with their columns picked and cast. `spare` has room for them as
 * they are stored. */
SPG_MUST_USE spg_status spg_read_feature_block(const spg_feature_array *array, int64_t first,
                                               int64_t height, char *rows, char *spare,
                                               spg_error *error);

/* Reads so many rows in parallel, and refuses any cell that is not finite. */
SPG_MUST_USE spg_status spg_read_feature_slab(const spg_feature_array *array, int64_t first_row,
                                              int64_t rows, bool allow_missing, spg_tensor **result,
                                              spg_error *error);

/* Applies the rules of matching to a stand-in for the features: one int64 column of their rows'
 * numbers from 1. `moved` is false where each stays in its place. */
SPG_MUST_USE spg_status spg_match_row_numbers(spg_input *input,
                                              const spg_read_features_options *options,
                                              int64_t rows, const spg_graph *graph,
                                              spg_table **matched, bool *moved, spg_error *error);

#endif
