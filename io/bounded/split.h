/* Features that stay in their .npy file, and their one pass into tiles. */
#ifndef SPG_IO_BOUNDED_SPLIT_H
#define SPG_IO_BOUNDED_SPLIT_H

#include "io/bounded/tiles.h"
#include "io/read/npy.h"

/* Rows and columns are those of the matrix after any transposing. Starts zeroed. */
typedef struct spg_feature_array {
    spg_npy_description stored;
    spg_disk_file file; /* its descriptor is negative where the array is packed or piped */
    int64_t start;
    int64_t rows, stored_columns;
    bool by_columns; /* each column lies in one piece */
    int64_t *picked; /* NULL for all columns; free it with spg_free */
    int64_t columns;
    spg_dtype dtype; /* of the work */
    bool row_normalize;
} spg_feature_array;

/* Reads only the header of a .npy. */
SPG_MUST_USE spg_status spg_describe_features(spg_input *input,
                                              const spg_read_features_options *options,
                                              spg_feature_array *array, spg_error *error);

/* What a thread needs for each row of the block that it splits. */
int64_t spg_split_bytes_per_row(const spg_feature_array *array);

/* Picks, casts, checks and normalises the cells just as a job in memory does. */
SPG_MUST_USE spg_status spg_split_features(const spg_feature_array *array, const spg_tiles *tiles,
                                           spg_error *error);

#endif
