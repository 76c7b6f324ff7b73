/* The one pass from a .npy file of features into tiles. */
#ifndef SPG_IO_DISK_SPLIT_H
#define SPG_IO_DISK_SPLIT_H

#include "io/disk/tiles.h"
#include "io/node_data/feature_array.h"

/* What a thread needs for each row of the block that it splits. */
int64_t spg_split_bytes_per_row(const spg_feature_array *array);

/* Picks, casts, checks and normalises the cells just as a job in memory does. */
SPG_MUST_USE spg_status spg_split_features(const spg_feature_array *array, const spg_tiles *tiles,
                                           spg_error *error);

#endif
