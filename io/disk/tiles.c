#include "io/disk/tiles.h"

#include "core/error.h"

enum {
    ROWS_IN_CACHE = 64, /* of a block, while each of its tiles is visited */
    VECTOR = 16
};

typedef struct transfer {
    const spg_tiles *tiles;
    int64_t first_column;
    char *cells; /* of the panel in memory */
    int64_t stride;
    const int64_t *positions;
} transfer;

static int64_t tile_offset(const spg_tiles *tiles, int64_t block, int64_t first_column)
{
    return tiles->start + block * tiles->cut.block_rows * spg_row_bytes(tiles) +
           spg_block_height(tiles, block) * tiles->parts * first_column * tiles->cut.cell_bytes;
}

/* A tile's rows are often so short that a call to memcpy would cost more than the copy. */
static void copy_short(char *target, const char *source, int64_t bytes)
{
    int64_t at = 0;
    for (; at + VECTOR <= bytes; at += VECTOR)
        memcpy(target + at, source + at, VECTOR);
    for (; at < bytes; at += sizeof(uint16_t))
        memcpy(target + at, source + at, sizeof(uint16_t));
}

/* Between `count` row-major rows of features and their tiles. Parts count as rows. */
static void copy_tiles(const spg_tiling *cut, int64_t count, char *target, const char *source,
                       bool into_tiles)
{
    const int64_t stride = cut->columns * cut->cell_bytes;
    for (int64_t first = 0; first < count; first += ROWS_IN_CACHE) {
        const int64_t end = spg_min_i64(count, first + ROWS_IN_CACHE);
        for (int64_t column = 0; column < cut->columns; column += cut->width) {
            const int64_t lead = column * cut->cell_bytes,
                          bytes = spg_panel_width(cut, column) * cut->cell_bytes;
            for (int64_t row = first; row < end; row++) {
                const int64_t in_rows = row * stride + lead, in_tile = count * lead + row * bytes;
                copy_short(target + (into_tiles ? in_tile : in_rows),
                           source + (into_tiles ? in_rows : in_tile), bytes);
            }
        }
    }
}

spg_status spg_store_block(const spg_tiles *tiles, int64_t block, const char *rows, char *buffer,
                           spg_error *error)
{
    const spg_tiling *cut = &tiles->cut;
    const int64_t height = spg_block_height(tiles, block), column_bytes = height * cut->cell_bytes;
    copy_tiles(cut, height, buffer, rows, true);
    if (tiles->parts == 1)
        return spg_write_at(&tiles->file, tile_offset(tiles, block, 0), buffer,
                            cut->columns * column_bytes, error);
    for (int64_t column = 0; column < cut->columns; column += cut->width)
        SPG_TRY(spg_write_at(&tiles->file, tile_offset(tiles, block, column),
                             buffer + column * column_bytes,
                             spg_panel_width(cut, column) * column_bytes, error));
    return SPG_OK;
}

static spg_status load_tile(const void *subject, int64_t block, char *buffer, spg_error *error)
{
    (void)buffer;
    const transfer *self = subject;
    const spg_tiles *tiles = self->tiles;
    return spg_read_at(&tiles->file, tile_offset(tiles, block, self->first_column),
                       self->cells + block * tiles->cut.block_rows * self->stride,
                       spg_block_height(tiles, block) * self->stride, error);
}

spg_status spg_load_panel(const spg_tiles *tiles, int64_t first_column, spg_tensor *panel,
                          spg_error *error)
{
    const transfer load = {tiles, first_column, spg_elements(panel),
                           spg_size_of(panel, 1) * tiles->cut.cell_bytes, NULL};
    return spg_visit_pieces(
        (spg_pieces){NULL, spg_block_count(tiles), tiles->cut.threads, 0, load_tile}, &load, error);
}

static spg_status store_tile(const void *subject, int64_t block, char *buffer, spg_error *error)
{
    const transfer *self = subject;
    const spg_tiles *tiles = self->tiles;
    const int64_t first = block * tiles->cut.block_rows, height = spg_block_height(tiles, block);
    const int64_t bytes =
        tiles->parts * spg_panel_width(&tiles->cut, self->first_column) * tiles->cut.cell_bytes;
    const bool in_one_piece = !self->positions && bytes == self->stride;
    for (int64_t i = 0; !in_one_piece && i < height; i++) {
        const int64_t row = self->positions ? self->positions[first + i] : first + i;
        copy_short(buffer + i * bytes, self->cells + row * self->stride, bytes);
    }
    return spg_write_at(&tiles->file, tile_offset(tiles, block, self->first_column),
                        in_one_piece ? self->cells + first * bytes : buffer, height * bytes, error);
}

spg_status spg_store_panel(const spg_tiles *tiles, int64_t first_column, const spg_tensor *results,
                           int64_t first_part, const int64_t *positions, spg_error *error)
{
    const spg_tiling *cut = &tiles->cut;
    const int64_t part_bytes = spg_panel_width(cut, first_column) * cut->cell_bytes;
    const transfer store = {tiles, first_column,
                            (char *)spg_elements(results) + first_part * part_bytes,
                            spg_size_of(results, 1) * cut->cell_bytes, positions};
    return spg_visit_pieces((spg_pieces){NULL, spg_block_count(tiles), cut->threads,
                                         cut->block_rows * tiles->parts * part_bytes, store_tile},
                            &store, error);
}

static spg_status interleave_block(const void *subject, int64_t block, char *buffer,
                                   spg_error *error)
{
    const spg_tiles *tiles = subject;
    const int64_t offset = tile_offset(tiles, block, 0), height = spg_block_height(tiles, block),
                  bytes = height * spg_row_bytes(tiles);
    SPG_TRY(spg_read_at(&tiles->file, offset, buffer, bytes, error));
    copy_tiles(&tiles->cut, height * tiles->parts, buffer + bytes, buffer, false);
    return spg_write_at(&tiles->file, offset, buffer + bytes, bytes, error);
}

spg_status spg_interleave(const spg_tiles *tiles, spg_error *error)
{
    const spg_tiling *cut = &tiles->cut;
    if (cut->width >= cut->columns)
        return SPG_OK;
    return spg_visit_pieces((spg_pieces){"writing", spg_block_count(tiles), cut->threads,
                                         2 * cut->block_rows * spg_row_bytes(tiles),
                                         interleave_block},
                            tiles, error);
}
