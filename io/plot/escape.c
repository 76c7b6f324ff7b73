/* Escapes the user's text for SVG, and shortens it to fit its room. */
#include "io/plot/canvas.h"

enum {
    REPLACEMENT = 0xFFFD,
    ELLIPSIS_WIDTH = 12
};

typedef struct character {
    uint32_t code;
    size_t length;
} character;

/* A byte that starts no UTF-8 sequence is a replacement character. */
static character decode(const char *text)
{
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    const character invalid = {REPLACEMENT, 1};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return (character){bytes[0], 1};
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return invalid;
    const size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    return code < LEAST[length] || code > 0x10FFFF ? invalid : (character){code, length};
}

/* Controls, line breaks, overrides of the writing direction, and what XML forbids. */
static bool is_unsafe(uint32_t code)
{
    static const uint32_t RANGES[][2] = {{0, 0x1F},        {0x7F, 0x9F},     {0x2028, 0x202E},
                                         {0x2066, 0x2069}, {0xD800, 0xDFFF}, {REPLACEMENT, 0xFFFF}};
    for (size_t i = 0; i < SPG_COUNT_OF(RANGES); i++)
        if (code >= RANGES[i][0] && code <= RANGES[i][1])
            return true;
    return false;
}

/* The viewer picks the font, so this is a generous guess. */
static int width_of(uint32_t code)
{
    if (code >= 0x1100 || is_unsafe(code) || (code < 0x80 && strchr("MWmw@%", (int)code)))
        return 13;
    return code >= 0x80 || (code >= 'A' && code <= 'Z') ? 9 : 7;
}

static void put_character(spg_buffer *canvas, const char *start, character next)
{
    const char *entity = is_unsafe(next.code) ? "\uFFFD"
                         : next.code == '&'   ? "&amp;"
                         : next.code == '<'   ? "&lt;"
                         : next.code == '>'   ? "&gt;"
                                              : NULL;
    spg_put_text(canvas, entity ? spg_text_of(entity) : (spg_text){start, next.length});
}

/* Draws whole characters while they fit `room`, and returns the rest. */
static const char *put_fitting(spg_buffer *canvas, const char *text, int room, int *width)
{
    for (*width = 0; *text;) {
        const character next = decode(text);
        if (*width + width_of(next.code) > room)
            break;
        if (canvas)
            put_character(canvas, text, next);
        *width += width_of(next.code);
        text += next.length;
    }
    return text;
}

int spg_svg_escaped(spg_buffer *canvas, const char *text, int room)
{
    int width;
    const bool fits = *put_fitting(NULL, text, room, &width) == '\0';
    put_fitting(canvas, text, fits ? room : room - ELLIPSIS_WIDTH, &width);
    if (canvas && !fits)
        spg_draw(canvas, "…");
    return fits ? width : room;
}
