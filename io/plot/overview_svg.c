/* An overview as an SVG of two panels: the degrees, and the pattern. */
#include "io/plot/overview.h"

enum {
    SIDE = 4 * SPG_MOST_CELLS, /* of a panel */
    TOP = SPG_SVG_HEADING + 36,
    BOTTOM = TOP + SIDE,
    AXIS = 56, /* the room for an axis's numbers and name */
    DEGREES_LEFT = SPG_SVG_MARGIN + AXIS,
    PATTERN_LEFT = DEGREES_LEFT + SIDE + 32 + AXIS,
    WIDTH = PATTERN_LEFT + SIDE + 32,
    HEIGHT = BOTTOM + AXIS + 6,
    KEY_LINE = TOP - 14,
    SHADES = 7,
    SUBDIVISIONS = 1000 /* of a cell, to cut the last ones where the matrix ends */
};

static const char *class_of(int series)
{
    return series == 0 ? "first" : "second";
}

static int pixels(double fraction)
{
    return (int)lround(fraction * SIDE);
}

static void name_panel(spg_buffer *canvas, int left, const char *heading, const char *across,
                       const char *upward)
{
    spg_svg_label(canvas, "head", left, KEY_LINE, heading);
    spg_svg_label(canvas, "middle", left + SIDE / 2, BOTTOM + 40, across);
    spg_svg_upright_label(canvas, left - AXIS + 12, TOP + SIDE / 2, upward);
}

static int64_t whole_step(int64_t extent)
{
    return llround(spg_round_step((double)spg_max_i64(extent, 6), 6));
}

/* Returns the count at the top of the axis. */
static int64_t draw_count_axis(spg_buffer *canvas, const spg_histogram *degrees)
{
    const int64_t most = spg_max_i64(degrees->most, 1), step = whole_step(most);
    const int64_t full = most + spg_min_i64(most / 16, INT64_MAX - most);
    const bool logarithmic = spg_wants_logarithms(degrees);
    for (int64_t tick = logarithmic;; tick = logarithmic ? tick * 10 : tick + step) {
        const int y = BOTTOM - pixels(spg_bar_length(degrees, tick, full));
        spg_svg_box(canvas, "rule", DEGREES_LEFT, y, SIDE, 1);
        spg_svg_label(canvas, "soft end", DEGREES_LEFT - 8, y + 4, spg_abbreviated(tick).text);
        if (tick > (logarithmic ? full / 10 : full - step))
            return full;
    }
}

/* Doubling bins are written 512+, 1k+, 2k+. */
static spg_label label_of_bin(const spg_histogram *degrees, int bin)
{
    if (!degrees->doubling || bin < 2)
        return spg_grouped(bin);
    static const char *const SUFFIXES[] = {"", "k", "M", "G", "T", "P", "E"};
    return spg_label_of("%d%s+", 1 << ((bin - 1) % 10), SUFFIXES[(bin - 1) / 10]);
}

static void draw_bin(spg_buffer *canvas, const spg_histogram *degrees, int bin, int64_t full)
{
    const int pitch = SIDE / degrees->bins,
              middle = DEGREES_LEFT + pixels((bin + 0.5) / degrees->bins);
    const int width = (int)spg_min_i64(pitch * 4 / 5, 48) / degrees->series;
    for (int series = 0; series < degrees->series; series++) {
        const int64_t count = degrees->counts[series][bin];
        const int height = (int)spg_max_i64(pixels(spg_bar_length(degrees, count, full)), 1);
        if (count > 0)
            spg_svg_box(canvas, class_of(series),
                        middle - width * degrees->series / 2 + width * series, BOTTOM - height,
                        width, height);
    }
    if (bin % spg_ceil_div(degrees->doubling ? 32 : 18, pitch) == 0)
        spg_svg_label(canvas, "soft middle", middle, BOTTOM + 18, label_of_bin(degrees, bin).text);
}

static void draw_degrees(spg_buffer *canvas, const spg_overview *overview)
{
    const spg_histogram *degrees = &overview->degrees;
    const spg_overview_words *words = overview->words;
    name_panel(
        canvas, DEGREES_LEFT, "Degree distribution",
        spg_label_of("%s%s", words->degree, degrees->doubling ? " (doubling bins)" : "").text,
        spg_label_of("%s%s", words->counted, spg_wants_logarithms(degrees) ? " (log scale)" : "")
            .text);
    const int64_t full = draw_count_axis(canvas, degrees);
    for (int bin = 0; bin < degrees->bins; bin++)
        draw_bin(canvas, degrees, bin, full);
    spg_svg_box(canvas, "soft", DEGREES_LEFT, BOTTOM, SIDE, 1);
    for (int series = 1, right = DEGREES_LEFT + SIDE; degrees->series > 1 && series >= 0;
         series--) {
        right -= spg_svg_escaped(NULL, words->series[series], SIDE);
        spg_svg_label(canvas, "soft", right, KEY_LINE, words->series[series]);
        spg_svg_box(canvas, class_of(series), right - 15, KEY_LINE - 9, 10, 10);
        right -= 28;
    }
}

static void begin_shade(spg_buffer *canvas, int shade)
{
    const int percent = 16 + 84 * (shade - 1) / (SHADES - 1);
    spg_draw(canvas, "<path class=\"cells\" stroke-opacity=\"%d.%02d\"", percent / 100,
             percent % 100);
}

/* One path holds all cells of a shade, with a stroke for each run of them. */
static void draw_shade(spg_buffer *canvas, const spg_density *pattern, int shade)
{
    begin_shade(canvas, shade);
    spg_draw(canvas, " d=\"M0 .5");
    int pen_row = 0, pen_column = 0;
    for (int row = 0; row < pattern->cells[0]; row++) {
        for (int start = 0, end; start < pattern->cells[1]; start = end + 1) {
            for (end = start; end < pattern->cells[1]; end++)
                if (spg_shade_at(pattern, row, end, SHADES) != shade)
                    break;
            if (end == start)
                continue;
            spg_draw(canvas, "m%d %dh%d", start - pen_column, row - pen_row, end - start);
            pen_row = row;
            pen_column = end;
        }
    }
    spg_draw(canvas, "\"/>\n");
}

static void draw_cells(spg_buffer *canvas, const spg_overview *overview)
{
    const spg_density *pattern = &overview->pattern;
    long extent[2];
    for (int axis = 0; axis < 2; axis++)
        extent[axis] =
            lround(SUBDIVISIONS * (double)overview->shape[axis] / (double)pattern->span[axis]);
    spg_draw(canvas,
             "<svg x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %ld %ld\" "
             "preserveAspectRatio=\"none\">\n"
             "<g transform=\"scale(%d)\" fill=\"none\" shape-rendering=\"crispEdges\">\n",
             PATTERN_LEFT, TOP, SIDE, SIDE, extent[1], extent[0], SUBDIVISIONS);
    for (int shade = 1; shade <= SHADES; shade++)
        draw_shade(canvas, pattern, shade);
    spg_draw(canvas, "</g>\n</svg>\n");
}

static void draw_shade_key(spg_buffer *canvas, const spg_overview *overview)
{
    const int swatch = 10;
    const spg_label darkest = spg_label_of(
        "%s %s a cell", spg_abbreviated(overview->pattern.darkest).text, overview->words->entries);
    const int right = PATTERN_LEFT + SIDE - spg_svg_escaped(NULL, darkest.text, SIDE) * 6 / 7;
    const int left = right - 6 - SHADES * swatch;
    spg_svg_label(canvas, "soft end", left - 6, KEY_LINE,
                  spg_abbreviated(overview->pattern.palest).text);
    for (int shade = 1; shade <= SHADES; shade++) {
        begin_shade(canvas, shade);
        spg_draw(canvas, " stroke-width=\"%d\" d=\"M%d %dh%d\"/>\n", swatch,
                 left + (shade - 1) * swatch, KEY_LINE - 4, swatch);
    }
    spg_svg_label(canvas, "soft", right, KEY_LINE, darkest.text);
}

static void draw_position_axis(spg_buffer *canvas, int64_t length, bool across)
{
    const int64_t step = whole_step(length);
    for (int64_t i = 0; i < spg_ceil_div(length, step); i++) {
        const int offset = pixels(((double)(i * step) + 0.5) / (double)length);
        const spg_label label = spg_abbreviated(i * step);
        if (across) {
            spg_svg_box(canvas, "soft", PATTERN_LEFT + offset, BOTTOM, 1, 4);
            spg_svg_label(canvas, "soft middle", PATTERN_LEFT + offset, BOTTOM + 18, label.text);
        } else {
            spg_svg_box(canvas, "soft", PATTERN_LEFT - 4, TOP + offset, 4, 1);
            spg_svg_label(canvas, "soft end", PATTERN_LEFT - 8, TOP + offset + 4, label.text);
        }
    }
}

static void draw_pattern(spg_buffer *canvas, const spg_overview *overview)
{
    const char *const *axes = overview->words->axes;
    name_panel(canvas, PATTERN_LEFT, "Sparsity pattern", spg_label_of("%s position", axes[1]).text,
               spg_label_of("%s position", axes[0]).text);
    spg_svg_box(canvas, "well", PATTERN_LEFT, TOP, SIDE, SIDE);
    if (overview->pattern.darkest > 0)
        draw_cells(canvas, overview);
    if (overview->pattern.darkest > 1)
        draw_shade_key(canvas, overview);
    for (int axis = 0; axis < 2; axis++)
        draw_position_axis(canvas, overview->shape[axis], axis == 1);
}

void spg_draw_overview_as_svg(const spg_overview *overview, const char *title, spg_buffer *canvas)
{
    spg_svg_begin(canvas, WIDTH, HEIGHT, title ? title : overview->words->kind,
                  overview->size.text);
    draw_degrees(canvas, overview);
    draw_pattern(canvas, overview);
    spg_svg_end(canvas);
}
