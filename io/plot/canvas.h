/* Drawing into a buffer: labels, and the parts that all SVG pictures share. Coordinates are whole
 * pixels, so no locale can format them with a decimal comma. */
#ifndef SPG_IO_PLOT_CANVAS_H
#define SPG_IO_PLOT_CANVAS_H

#include "io/text/lines.h"

#include <spargo/plot.h>

enum {
    SPG_SVG_MARGIN = 24,
    SPG_SVG_HEADING = 76 /* the height of the title and the line below it */
};

void spg_draw(spg_buffer *canvas, const char *format, ...) SPG_PRINTF(2, 3);

/* The picture's own words and numbers, which need no escaping. */
typedef struct spg_label {
    char text[128];
} spg_label;

spg_label spg_label_of(const char *format, ...) SPG_PRINTF(1, 2);
spg_label spg_grouped(int64_t count);     /* 1,234,567 */
spg_label spg_abbreviated(int64_t count); /* 1.2M */

/* The least of 1, 2, 5, 10, 20 and so on that covers `extent` in `steps` steps. */
double spg_round_step(double extent, int steps);

/* Opens the document, and draws its background and heading. `title` is the user's text. */
void spg_svg_begin(spg_buffer *canvas, int width, int height, const char *title,
                   const char *subtitle);
void spg_svg_end(spg_buffer *canvas);

/* `classes` are among those of the style sheet in canvas.c. */
void spg_svg_label(spg_buffer *canvas, const char *classes, int x, int y, const char *label);
void spg_svg_upright_label(spg_buffer *canvas, int x, int y, const char *label);
void spg_svg_box(spg_buffer *canvas, const char *classes, int x, int y, int width, int height);

/* Draws the user's text, escaped, and cut short with an ellipsis where it would be wider than
 * `room` pixels at the labels' size. Returns about how wide it is. A NULL canvas only measures. */
int spg_svg_escaped(spg_buffer *canvas, const char *text, int room);

#endif
