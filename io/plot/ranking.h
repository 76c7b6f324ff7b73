/* A ranking as an SVG of bars. */
#ifndef SPG_IO_PLOT_RANKING_H
#define SPG_IO_PLOT_RANKING_H

#include "io/plot/canvas.h"

typedef struct spg_ranking {
    const spg_table *table;
    int count;
    const int64_t *rows;  /* of the table, from the highest down */
    const double *values; /* theirs: finite, and not negative */
} spg_ranking;

void spg_draw_ranking(const spg_ranking *ranking, const char *title, spg_buffer *canvas);

#endif
