/* The overview of a graph or a matrix: a degree histogram and a sparsity pattern (spy plot), in a
 * size that does not grow with the input. */
#ifndef SPG_IO_PLOT_OVERVIEW_H
#define SPG_IO_PLOT_OVERVIEW_H

#include "io/plot/canvas.h"

enum {
    SPG_MOST_BINS = 64,
    SPG_MOST_CELLS = 96 /* along a side of the pattern */
};

/* How many nodes have each degree. */
typedef struct spg_histogram {
    bool doubling; /* the bins are 0, 1, 2-3, 4-7 and so on, and not one for each degree */
    int bins;
    int series; /* 2, or 1 where both are the same */
    int64_t counts[2][SPG_MOST_BINS];
    int64_t fewest, most; /* of the counts that are not 0 */
} spg_histogram;

/* The entries in each cell of a grid laid over the matrix. Pairs are rows, then columns. */
typedef struct spg_density {
    int64_t span[2]; /* of a cell; the last may reach past the matrix */
    int cells[2];
    int64_t *counts;
    int64_t palest, darkest; /* the counts at the two ends of the scale */
} spg_density;

typedef struct spg_overview_words {
    const char *kind, *entries, *degree, *counted;
    const char *axes[2], *series[2];
} spg_overview_words;

/* Starts zeroed. */
typedef struct spg_overview {
    const spg_overview_words *words;
    spg_label size; /* "34 nodes, 156 edges" */
    int64_t shape[2];
    spg_histogram degrees;
    spg_density pattern;
} spg_overview;

/* The pattern gets at most `cells` rows and columns. Clear the overview whatever the outcome. */
SPG_MUST_USE spg_status spg_overview_of_graph(const spg_graph *graph, bool stored_order,
                                              const int cells[2], spg_overview *overview,
                                              spg_error *error);
SPG_MUST_USE spg_status spg_overview_of_matrix(const spg_sparse *matrix, const int cells[2],
                                               spg_overview *overview, spg_error *error);
void spg_overview_clear(spg_overview *overview);

/* The least degree of a bin. */
static inline int64_t spg_bin_start(const spg_histogram *degrees, int bin)
{
    return degrees->doubling && bin > 0 ? INT64_C(1) << (bin - 1) : bin;
}

/* Whether the counts are too far apart for a linear scale. */
static inline bool spg_wants_logarithms(const spg_histogram *degrees)
{
    return degrees->most / 100 > degrees->fewest;
}

/* How long a count's bar is, from 0 to 1, where `full` would fill the axis. */
double spg_bar_length(const spg_histogram *degrees, int64_t count, int64_t full);

/* 0 for an empty cell, else from 1 to `shades` by the squared logarithm of its count, which
 * keeps stray entries visible but pale. */
int spg_shade_at(const spg_density *pattern, int row, int column, int shades);

/* The two ways to draw an overview. */
void spg_draw_overview_as_svg(const spg_overview *overview, const char *title, spg_buffer *canvas);
void spg_draw_overview_as_text(const spg_overview *overview, spg_buffer *canvas);

#endif
