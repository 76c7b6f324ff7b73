#include "io/plot/ranking.h"

enum {
    WIDTH = 760,
    TOP = SPG_SVG_HEADING + 4,
    PITCH = 22,
    BAR = 14,
    NAMES_LEFT = SPG_SVG_MARGIN + 26, /* past the axis's name */
    WIDEST_NAME = 260,
    WIDEST_TOOLTIP = 1000,
    RIGHT = WIDTH - SPG_SVG_MARGIN - 60, /* the longest bar leaves room for its number */
    AXIS = 62
};

static const char *name_at(const spg_ranking *ranking, int place, spg_name_buffer *buffer)
{
    return spg_names_at(spg_table_rows(ranking->table), ranking->rows[place], buffer);
}

static spg_label label_of_value(double value)
{
    return value >= 1000 && value < 1e9 ? spg_grouped(llround(value)) : spg_label_of("%.3g", value);
}

static int bar_length(const spg_ranking *ranking, int left, double value)
{
    return value > 0 ? (int)lround(value / ranking->values[0] * (RIGHT - left)) : 0;
}

static void draw_axes(spg_buffer *canvas, const spg_ranking *ranking, int left)
{
    const int height = ranking->count * PITCH, bottom = TOP + height;
    const double highest = ranking->count > 0 ? ranking->values[0] : 0;
    const double step = highest > 1e-300 ? spg_round_step(highest, 6) : 1;
    for (int tick = 0; tick * step <= highest; tick++) {
        const int x = left + bar_length(ranking, left, tick * step);
        spg_svg_box(canvas, "rule", x, TOP, 1, height + 4);
        spg_svg_label(canvas, "soft middle", x, bottom + 18, label_of_value(tick * step).text);
    }
    spg_name_buffer buffer;
    const char *column = spg_names_at(spg_table_columns(ranking->table), 0, &buffer);
    spg_draw(canvas, "<text class=\"middle\" x=\"%d\" y=\"%d\">", (left + RIGHT) / 2, bottom + 40);
    spg_svg_escaped(canvas, column, RIGHT - left);
    spg_draw(canvas, "</text>\n");
    spg_svg_upright_label(canvas, SPG_SVG_MARGIN + 9, TOP + height / 2, "node");
}

static void draw_bar(spg_buffer *canvas, const spg_ranking *ranking, int place, int left)
{
    spg_name_buffer buffer;
    const char *name = name_at(ranking, place, &buffer);
    const int top = TOP + place * PITCH + (PITCH - BAR) / 2, baseline = top + BAR - 3;
    const int length = bar_length(ranking, left, ranking->values[place]);
    spg_draw(canvas, "<g>");
    if (spg_svg_escaped(NULL, name, WIDEST_TOOLTIP) > WIDEST_NAME) {
        spg_draw(canvas, "<title>");
        spg_svg_escaped(canvas, name, WIDEST_TOOLTIP);
        spg_draw(canvas, "</title>");
    }
    spg_draw(canvas, "<text class=\"end\" x=\"%d\" y=\"%d\">", left - 8, baseline);
    spg_svg_escaped(canvas, name, WIDEST_NAME);
    spg_draw(canvas, "</text></g>\n");
    spg_svg_box(canvas, "first", left, top, length, BAR);
    const spg_label number = label_of_value(ranking->values[place]);
    const int number_width = spg_svg_escaped(NULL, number.text, WIDTH);
    spg_svg_box(canvas, "page", left + length + 4, top, number_width + 2,
                BAR); /* hides the rules */
    spg_svg_label(canvas, "soft", left + length + 6, baseline, number.text);
}

void spg_draw_ranking(const spg_ranking *ranking, const char *title, spg_buffer *canvas)
{
    int widest = 0;
    for (int place = 0; place < ranking->count; place++) {
        spg_name_buffer buffer;
        const int width = spg_svg_escaped(NULL, name_at(ranking, place, &buffer), WIDEST_NAME);
        widest = width > widest ? width : widest;
    }
    const int left = NAMES_LEFT + widest + 8;
    const int64_t rows = spg_names_count(spg_table_rows(ranking->table));
    const spg_label subtitle =
        ranking->count < rows
            ? spg_label_of("The highest %d of %s nodes", ranking->count, spg_grouped(rows).text)
            : spg_label_of("%d node%s, highest first", ranking->count, spg_plural(rows));
    spg_svg_begin(canvas, WIDTH, TOP + ranking->count * PITCH + AXIS, title ? title : "Ranking",
                  subtitle.text);
    draw_axes(canvas, ranking, left);
    for (int place = 0; place < ranking->count; place++)
        draw_bar(canvas, ranking, place, left);
    spg_svg_end(canvas);
}
