/* Writing text in parallel: threads format stretches of items, which reach the file in order. */
#ifndef SPG_IO_TEXT_LINES_H
#define SPG_IO_TEXT_LINES_H

#include "graph/names/names.h"
#include "io/bytes/output.h"
#include "io/text/numbers.h"

#include <spargo/dtype.h>

/* Starts zeroed. Once memory runs out it stays failed and takes nothing more, so that a writer need
 * check only at the end. */
typedef struct spg_buffer {
    char *bytes;
    int64_t length, capacity;
    bool failed;
    int64_t guarded; /* names that were given an apostrophe */
} spg_buffer;

bool spg_buffer_grow(spg_buffer *buffer, int64_t needed);

/* Whether `size` more bytes now fit. */
static inline bool spg_buffer_fit(spg_buffer *buffer, size_t size)
{
    return buffer->length + (int64_t)size <= buffer->capacity ||
           spg_buffer_grow(buffer, buffer->length + (int64_t)size);
}

static inline void spg_put_text(spg_buffer *buffer, spg_text text)
{
    if (text.length > 0 && spg_buffer_fit(buffer, text.length)) {
        memcpy(buffer->bytes + buffer->length, text.start, text.length);
        buffer->length += (int64_t)text.length;
    }
}

static inline void spg_put_char(spg_buffer *buffer, char character)
{
    if (spg_buffer_fit(buffer, 1))
        buffer->bytes[buffer->length++] = character;
}

static inline void spg_put_integer(spg_buffer *buffer, int64_t value)
{
    if (spg_buffer_fit(buffer, SPG_DECIMAL_ROOM))
        buffer->length = spg_format_integer(buffer->bytes + buffer->length, value) - buffer->bytes;
}

/* Repeats `length` bytes that the buffer holds from `start` on. */
static inline void spg_put_again(spg_buffer *buffer, int64_t start, int64_t length)
{
    if (length > 0 && spg_buffer_fit(buffer, length)) {
        memcpy(buffer->bytes + buffer->length, buffer->bytes + start, length);
        buffer->length += length;
    }
}

/* An element of int64, float32 or float64; the two parts of a complex128, with a space between. */
void spg_put_number(spg_buffer *buffer, const void *elements, spg_dtype dtype, int64_t position);

/* The dtype, of those, that holds all values of a real `dtype`. */
spg_dtype spg_printable_dtype(spg_dtype dtype);

typedef enum spg_name_style {
    SPG_STYLE_TSV,
    SPG_STYLE_GUARDED_TSV, /* also quotes what a reader would take for a comment */
    SPG_STYLE_CSV,
    SPG_STYLE_RAW_CSV, /* with no apostrophes */
    SPG_STYLE_JSON
} spg_name_style;

/* Quoted and escaped so that it reads back as the same text. */
void spg_put_quoted(spg_buffer *buffer, spg_text name, spg_name_style style);

static inline void spg_put_name(spg_buffer *buffer, const spg_names *names, int64_t index,
                                spg_name_style style)
{
    spg_name_buffer spelling;
    if (names->kind != SPG_NAMES_TEXT && style != SPG_STYLE_JSON)
        spg_put_integer(buffer, spg_names_integer(names, index));
    else
        spg_put_quoted(buffer, spg_names_text(names, index, &spelling), style);
}

/* Formats the items from `begin` to `end`. */
typedef void (*spg_format_fn)(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer);

/* `cells` is about how many numbers an item has. */
SPG_MUST_USE spg_status spg_write_items(spg_output *output, int64_t count, int64_t cells,
                                        spg_format_fn format, const void *subject,
                                        spg_error *error);

#endif
