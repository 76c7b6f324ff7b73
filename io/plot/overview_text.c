/* An overview in block characters, for a terminal of 80 columns. */
#include "io/plot/overview.h"

enum {
    BAR_COLUMNS = 16,
    SHADES = 4,
    PATTERN_COLUMNS = 48,
    WIDEST_CELL = 2 /* characters, which makes it about square */
};

static void repeat(spg_buffer *canvas, const char *text, int times)
{
    for (int i = 0; i < times; i++)
        spg_put_text(canvas, spg_text_of(text));
}

/* Returns the columns that it took. */
static int draw_bar(spg_buffer *canvas, double length)
{
    static const char *const EIGHTHS[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const int eighths = (int)ceil(length * BAR_COLUMNS * 8);
    repeat(canvas, "█", eighths / 8);
    repeat(canvas, EIGHTHS[eighths % 8], 1);
    return (int)spg_ceil_div(eighths, 8);
}

static spg_label label_of_bin(const spg_histogram *degrees, int bin)
{
    const int64_t start = spg_bin_start(degrees, bin);
    if (!degrees->doubling || start < 2)
        return spg_grouped(start);
    return spg_label_of("%s-%s", spg_grouped(start).text, spg_grouped(start + (start - 1)).text);
}

static void draw_bin(spg_buffer *canvas, const spg_histogram *degrees, int bin, int count_width)
{
    for (int series = 0, padding = 0; series < degrees->series; series++) {
        const int64_t count = degrees->counts[series][bin];
        spg_draw(canvas, "%*s%s", padding + 2 + count_width, spg_grouped(count).text,
                 count > 0 ? " " : "");
        padding = BAR_COLUMNS + (count == 0) -
                  draw_bar(canvas, spg_bar_length(degrees, count, degrees->most));
    }
    spg_put_char(canvas, '\n');
}

static void draw_degrees(spg_buffer *canvas, const spg_overview *overview)
{
    const spg_histogram *degrees = &overview->degrees;
    const spg_overview_words *words = overview->words;
    const int bin_width =
        (int)spg_max_i64(7, (int)strlen(label_of_bin(degrees, degrees->bins - 1).text));
    const int count_width = (int)spg_max_i64(7, (int)strlen(spg_grouped(degrees->most).text));
    spg_draw(canvas, "\nDegree distribution, in %s%s\n%*s", words->counted,
             spg_wants_logarithms(degrees) ? " (bars on a log scale)" : "", bin_width,
             words->degree);
    if (degrees->series > 1)
        spg_draw(canvas, "%*s%*s", 2 + count_width, words->series[0], 3 + BAR_COLUMNS + count_width,
                 words->series[1]);
    spg_put_char(canvas, '\n');
    bool begun = false;
    for (int bin = 0; bin < degrees->bins; bin++) {
        begun |= degrees->counts[0][bin] > 0 || degrees->counts[1][bin] > 0;
        if (!begun)
            continue;
        spg_draw(canvas, "%*s", bin_width, label_of_bin(degrees, bin).text);
        draw_bin(canvas, degrees, bin, count_width);
    }
}

static void draw_edge(spg_buffer *canvas, const char *left, int columns, const char *right)
{
    spg_draw(canvas, "%s", left);
    repeat(canvas, "─", columns);
    spg_draw(canvas, "%s\n", right);
}

static void draw_pattern(spg_buffer *canvas, const spg_overview *overview)
{
    static const char *const BLOCKS[SHADES + 1] = {" ", "░", "▒", "▓", "█"};
    const spg_density *pattern = &overview->pattern;
    const int cell_width = (int)spg_min_i64(PATTERN_COLUMNS / pattern->cells[1], WIDEST_CELL);
    spg_draw(canvas, "\nSparsity pattern, with %ss down and %ss across\n", overview->words->axes[0],
             overview->words->axes[1]);
    draw_edge(canvas, "┌", cell_width * pattern->cells[1], "┐");
    for (int row = 0; row < pattern->cells[0]; row++) {
        spg_draw(canvas, "│");
        for (int column = 0; column < pattern->cells[1]; column++)
            repeat(canvas, BLOCKS[spg_shade_at(pattern, row, column, SHADES)], cell_width);
        spg_draw(canvas, "│\n");
    }
    draw_edge(canvas, "└", cell_width * pattern->cells[1], "┘");
    if (pattern->darkest > 1)
        spg_draw(canvas, "%s ░▒▓█ %s %s in a cell of %s × %s\n", spg_grouped(pattern->palest).text,
                 spg_grouped(pattern->darkest).text, overview->words->entries,
                 spg_grouped(pattern->span[0]).text, spg_grouped(pattern->span[1]).text);
}

void spg_draw_overview_as_text(const spg_overview *overview, spg_buffer *canvas)
{
    if (overview->pattern.darkest == 0)
        return;
    draw_degrees(canvas, overview);
    draw_pattern(canvas, overview);
}
