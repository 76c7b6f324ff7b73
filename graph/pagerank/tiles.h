/* A copy of the in-edges in tiles, for a graph whose contributions outgrow the cache.
 *
 * A panel is a range of rows whose flows fit the second-level cache. Its entries are sorted by
 * ranges of sources, so that it fetches each line of the contributions once, and not once for each
 * edge. An entry packs its row and its source, both counted from the tile's corner, in 32 bits. */
#ifndef SPG_GRAPH_PAGERANK_TILES_H
#define SPG_GRAPH_PAGERANK_TILES_H

#include "graph/pagerank/gauss_seidel_kernel.h"

enum {
    SPG_TILE_COLUMN_BITS = 15,
    SPG_PANEL_ROWS = 1 << (32 - SPG_TILE_COLUMN_BITS)
};

bool spg_suits_tiles(const spg_csr *in_edges);

/* A panel's entries take the positions that they have in the matrix. */
typedef struct spg_edge_tiles {
    uint32_t *entries;
    int32_t *ends; /* of each tile of each panel */
    int64_t tiles_per_panel;
} spg_edge_tiles;

/* Release them whatever the outcome. */
SPG_MUST_USE spg_status spg_allocate_tiles(const spg_csr *in_edges, int64_t panels,
                                           spg_edge_tiles *tiles, spg_error *error);
void spg_release_tiles(spg_edge_tiles *tiles);

void spg_fill_panel(const spg_edge_tiles *tiles, const spg_csr *in_edges, int64_t panel,
                    spg_row_block rows);

/* Sets the panel's A · c, from `flows[0]` on. */
void spg_panel_flows(const spg_edge_tiles *tiles, const spg_gauss_seidel *state, int64_t panel,
                     spg_row_block rows, float *flows);

#endif
