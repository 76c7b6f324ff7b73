#include "graph/pagerank/tiles.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/prefetch.h"
#include "formats/native/describe.h"

#include <string.h>

enum {
    COLUMN_MASK = (1 << SPG_TILE_COLUMN_BITS) - 1,
    UNROLLED = 4,
    /* A panel sums in float32, so longer rows stay out of it, and are summed in float64. */
    LONGEST_ROW = 1024,
    /* With fewer entries a row, a panel would seldom use a line of the contributions twice. */
    LEAST_DEGREE = 6
};

/* The copy must leave room for the solver's vectors. */
bool spg_suits_tiles(const spg_csr *in_edges)
{
    return !in_edges->wide && !in_edges->values &&
           spg_outgrows_cache(in_edges->rows, sizeof(float)) &&
           in_edges->entries >= LEAST_DEGREE * in_edges->rows &&
           spg_claimed_memory() + 8 * in_edges->entries < (int64_t)spg_memory_limit();
}

spg_status spg_allocate_tiles(const spg_csr *in_edges, int64_t panels, spg_edge_tiles *tiles,
                              spg_error *error)
{
    tiles->tiles_per_panel = spg_ceil_div(in_edges->columns, COLUMN_MASK + 1);
    tiles->entries = spg_alloc(in_edges->entries, sizeof *tiles->entries);
    tiles->ends = spg_alloc_zeroed(panels * tiles->tiles_per_panel, sizeof *tiles->ends);
    return tiles->entries && tiles->ends ? SPG_OK : spg_out_of_memory(error);
}

void spg_release_tiles(spg_edge_tiles *tiles)
{
    spg_free(tiles->entries);
    spg_free(tiles->ends);
}

/* A counting sort by tile. */
void spg_fill_panel(const spg_edge_tiles *tiles, const spg_csr *in_edges, int64_t panel,
                    spg_row_block rows)
{
    const int32_t *offsets = in_edges->offsets, *sources = in_edges->indices;
    int32_t *next = tiles->ends + panel * tiles->tiles_per_panel;
    uint32_t *entries = tiles->entries;
    for (int64_t row = rows.first_row; row < rows.end_row; row++) {
        const int32_t end = offsets[row + 1] - offsets[row] <= LONGEST_ROW ? offsets[row + 1] : 0;
        for (int32_t entry = offsets[row]; entry < end; entry++)
            next[sources[entry] >> SPG_TILE_COLUMN_BITS]++;
    }
    for (int32_t tile = 0, start = offsets[rows.first_row]; tile < tiles->tiles_per_panel; tile++) {
        const int32_t count = next[tile];
        next[tile] = start;
        start += count;
    }
    for (int64_t row = rows.first_row; row < rows.end_row; row++) {
        const int32_t end = offsets[row + 1] - offsets[row] <= LONGEST_ROW ? offsets[row + 1] : 0;
        const uint32_t high = (uint32_t)(row - rows.first_row) << SPG_TILE_COLUMN_BITS;
        for (int32_t entry = offsets[row]; entry < end; entry++) {
            uint32_t *place = entries + next[sources[entry] >> SPG_TILE_COLUMN_BITS]++;
            spg_prefetch_at(place, SPG_CACHE_LINE);
            *place = high | (uint32_t)(sources[entry] & COLUMN_MASK);
        }
    }
}

/* A tile reads most lines of its sources, so those of the next are prefetched in order, at the pace
 * that ends with this one. */
static void add_tile(const uint32_t *entries, int64_t count, const float *sources, float *flows)
{
    const size_t tile_bytes = (COLUMN_MASK + 1) * sizeof *sources,
                 step = 1 + tile_bytes / (1 + count / UNROLLED);
    int64_t entry = 0;
    for (size_t ahead = tile_bytes; entry + UNROLLED <= count; ahead += step) {
        spg_prefetch_at(sources, ahead);
        spg_prefetch_at(entries, (entry + SPG_STREAM_LOOKAHEAD) * sizeof *entries);
        for (int i = 0; i < UNROLLED; i++, entry++)
            flows[entries[entry] >> SPG_TILE_COLUMN_BITS] += sources[entries[entry] & COLUMN_MASK];
    }
    for (; entry < count; entry++)
        flows[entries[entry] >> SPG_TILE_COLUMN_BITS] += sources[entries[entry] & COLUMN_MASK];
}

void spg_panel_flows(const spg_edge_tiles *tiles, const spg_gauss_seidel *state, int64_t panel,
                     spg_row_block rows, float *flows)
{
    const int32_t *offsets = state->in_edges.offsets,
                  *ends = tiles->ends + panel * tiles->tiles_per_panel;
    memset(flows, 0, (rows.end_row - rows.first_row) * sizeof *flows);
    for (int64_t tile = 0, start = offsets[rows.first_row]; tile < tiles->tiles_per_panel;
         start = ends[tile++])
        add_tile(tiles->entries + start, ends[tile] - start,
                 state->contributions + (tile << SPG_TILE_COLUMN_BITS), flows);
    for (int64_t row = rows.first_row; row < rows.end_row; row++)
        if (offsets[row + 1] - offsets[row] > LONGEST_ROW)
            flows[row - rows.first_row] = (float)spg_flow_into(state, row);
}
