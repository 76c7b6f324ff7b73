#include "io/plot/canvas.h"

#include <stdarg.h>
#include <stdio.h>

/* The picture brings its own background, so it can be read even where the page's theme is not the
 * one that the viewer prefers. */
static const char STYLE[] =
    "<style>\n"
    "svg{font:12px 'Segoe UI',Helvetica,Arial,sans-serif}\n"
    ".title{font-size:18px;font-weight:600}.head{font-size:13px;font-weight:600}\n"
    ".middle{text-anchor:middle}.end{text-anchor:end}\n"
    ".page{fill:#fff}.edge{stroke:#d5dae0}text{fill:#1f2730}.soft{fill:#5c6773}\n"
    ".rule{fill:#e3e7eb}.well{fill:#f4f6f9}.first{fill:#2563c9}.second{fill:#eb9234}\n"
    ".cells{stroke:#1b4fa8}\n"
    "@media (prefers-color-scheme:dark){\n"
    ".page{fill:#12171e}.edge{stroke:#333c47}text{fill:#e4eaf0}.soft{fill:#97a3b0}\n"
    ".rule{fill:#2b333d}.well{fill:#1a212a}.first{fill:#62a5fa}.second{fill:#f0a555}\n"
    ".cells{stroke:#86bcff}}\n"
    "</style>\n";

void spg_draw(spg_buffer *canvas, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!spg_buffer_fit(canvas, length + 1))
        return;
    va_start(arguments, format);
    canvas->length += vsnprintf(canvas->bytes + canvas->length, length + 1, format, arguments);
    va_end(arguments);
}

spg_label spg_label_of(const char *format, ...)
{
    spg_label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

spg_label spg_grouped(int64_t count)
{
    return count < 1000
               ? spg_label_of("%d", (int)count)
               : spg_label_of("%s,%03d", spg_grouped(count / 1000).text, (int)(count % 1000));
}

spg_label spg_abbreviated(int64_t count)
{
    static const char *const SUFFIXES[] = {"", "k", "M", "G", "T", "P", "E"};
    int thousands = 0, tenths = 0;
    for (; count >= 1000; count /= 1000, thousands++)
        tenths = (int)(count % 1000 / 100);
    return count < 10 && tenths > 0
               ? spg_label_of("%d.%d%s", (int)count, tenths, SUFFIXES[thousands])
               : spg_label_of("%d%s", (int)count, SUFFIXES[thousands]);
}

double spg_round_step(double extent, int steps)
{
    const double least = extent / steps, power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

void spg_svg_begin(spg_buffer *canvas, int width, int height, const char *title,
                   const char *subtitle)
{
    const int room = (width - 2 * SPG_SVG_MARGIN) * 3 / 5; /* the title is larger, and bold */
    spg_draw(canvas,
             "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
             "viewBox=\"0 0 %d %d\" role=\"img\">\n<title>",
             width, height, width, height);
    spg_svg_escaped(canvas, title, room);
    spg_draw(canvas, "</title>\n%s", STYLE);
    spg_draw(canvas,
             "<rect class=\"page edge\" x=\".5\" y=\".5\" width=\"%d\" height=\"%d\" rx=\"8\"/>\n",
             width - 1, height - 1);
    spg_draw(canvas, "<text class=\"title\" x=\"%d\" y=\"38\">", SPG_SVG_MARGIN);
    spg_svg_escaped(canvas, title, room);
    spg_draw(canvas, "</text>\n");
    spg_svg_label(canvas, "soft", SPG_SVG_MARGIN, 58, subtitle);
}

void spg_svg_end(spg_buffer *canvas)
{
    spg_draw(canvas, "</svg>\n");
}

void spg_svg_label(spg_buffer *canvas, const char *classes, int x, int y, const char *label)
{
    spg_draw(canvas, "<text class=\"%s\" x=\"%d\" y=\"%d\">%s</text>\n", classes, x, y, label);
}

void spg_svg_upright_label(spg_buffer *canvas, int x, int y, const char *label)
{
    spg_draw(canvas,
             "<text class=\"middle\" transform=\"translate(%d %d) rotate(-90)\">%s</text>\n", x, y,
             label);
}

void spg_svg_box(spg_buffer *canvas, const char *classes, int x, int y, int width, int height)
{
    spg_draw(canvas, "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>\n", classes,
             x, y, width, height);
}
