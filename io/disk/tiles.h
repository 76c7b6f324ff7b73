/* A matrix in a file, laid out for work on a few columns at a time.
 *
 * Rows are cut into blocks and columns into panels; a tile is what a block and a panel share. A
 * block lies where it would in a row-major file, but holds its tiles one after another. So a panel
 * is read and written in large pieces, and each block can be made row-major where it lies: the
 * output file serves as its own scratch space. */
#ifndef SPG_IO_DISK_TILES_H
#define SPG_IO_DISK_TILES_H

#include "dense/tensor.h"
#include "io/bytes/disk_file.h"

typedef struct spg_tiling {
    int64_t columns, width; /* of the features, and of every panel but the last */
    int64_t block_rows;
    int64_t cell_bytes;
    int threads; /* that each hold a block */
} spg_tiling;

/* A row is `parts` results side by side, and so is a row of a tile. Until a panel's results are
 * stored, the start of each of its tiles may hold its features. */
typedef struct spg_tiles {
    spg_disk_file file;
    int64_t start;
    int64_t rows, parts;
    spg_tiling cut;
} spg_tiles;

static inline int64_t spg_panel_width(const spg_tiling *cut, int64_t first_column)
{
    return spg_min_i64(cut->width, cut->columns - first_column);
}

static inline int64_t spg_block_count(const spg_tiles *tiles)
{
    return spg_ceil_div(tiles->rows, tiles->cut.block_rows);
}

static inline int64_t spg_block_height(const spg_tiles *tiles, int64_t block)
{
    return spg_min_i64(tiles->cut.block_rows, tiles->rows - block * tiles->cut.block_rows);
}

static inline int64_t spg_row_bytes(const spg_tiles *tiles)
{
    return tiles->parts * tiles->cut.columns * tiles->cut.cell_bytes;
}

SPG_MUST_USE static inline spg_status spg_reserve_tiles(const spg_tiles *tiles, spg_error *error)
{
    return spg_reserve_disk(&tiles->file, tiles->start + tiles->rows * spg_row_bytes(tiles), error);
}

/* Stores a row-major block of features, by way of `buffer`, which is as large. */
SPG_MUST_USE spg_status spg_store_block(const spg_tiles *tiles, int64_t block, const char *rows,
                                        char *buffer, spg_error *error);

/* The features of the panel that starts at `first_column`, into a contiguous matrix. */
SPG_MUST_USE spg_status spg_load_panel(const spg_tiles *tiles, int64_t first_column,
                                       spg_tensor *panel, spg_error *error);

/* Stores the parts from `first_part` on of a panel's contiguous `results`: the rows at `positions`,
 * or with NULL all. */
SPG_MUST_USE spg_status spg_store_panel(const spg_tiles *tiles, int64_t first_column,
                                        const spg_tensor *results, int64_t first_part,
                                        const int64_t *positions, spg_error *error);

/* Makes the file row-major, once all results are stored. */
SPG_MUST_USE spg_status spg_interleave(const spg_tiles *tiles, spg_error *error);

#endif
