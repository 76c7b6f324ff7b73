/* A file being read: its stream, and its first bytes, from which readers decide how to read it. */
#ifndef SPG_IO_BYTES_INPUT_H
#define SPG_IO_BYTES_INPUT_H

#include "io/bytes/list_mark.h"
#include "io/bytes/parts.h"
#include "io/bytes/source.h"

#include <spargo/read.h>

enum {
    SPG_LONGEST_LINE = 1 << 28,
    SPG_PADDING = 64
};

/* Bytes of the stream. A newline and then zeros follow them, so a scanner may run past the end. */
typedef struct spg_byte_block {
    char *bytes;
    int64_t length, capacity;
    bool last;
} spg_byte_block;

/* A cell with a doubled quote is unescaped this far beyond itself, so the text stays intact. */
static inline int64_t spg_shadow_distance(const spg_byte_block *block)
{
    return block->capacity + SPG_PADDING;
}

static inline spg_text spg_byte_block_text(const spg_byte_block *block)
{
    return (spg_text){block->bytes, (size_t)block->length};
}

/* Makes room for `capacity` bytes, and reads until that is full or the stream has ended. */
SPG_MUST_USE spg_status spg_byte_block_fill(spg_byte_block *block, spg_source *source,
                                            int64_t capacity, spg_error *error);

/* The same, after replacing the contents with `lead`. */
SPG_MUST_USE spg_status spg_byte_block_refill(spg_byte_block *block, spg_text lead,
                                              spg_source *source, int64_t capacity,
                                              spg_error *error);

/* Starts zeroed. */
typedef struct spg_input {
    const char *path;
    spg_text name; /* of the contents, without a compression's suffix: "g.mtx" for "g.mtx.gz" */
    spg_text_options text;
    spg_source *source;
    spg_byte_block head;   /* enough lines for a sample; the bytes never move */
    int64_t consumed;      /* of the head, by `spg_input_read` */
    int64_t fault_line;    /* where the error being raised lies; 0 for the file as a whole */
    int64_t list_checksum; /* of the node list that an array was written with, or SPG_UNMARKED */
    spg_parts parts;       /* of a table; the source starts as the largest */
    bool is_columnar;      /* its lines are rows, and where a stream is lent there is no source */
} spg_input;

/* Close the input whatever the outcome. */
SPG_MUST_USE spg_status spg_input_open(const char *path, const spg_text_options *options,
                                       spg_input *input, spg_error *error);

/* The same for a file that must be readable at any offset. */
SPG_MUST_USE spg_status spg_input_open_plain(const char *path, spg_input *input, spg_error *error);

/* Closes the source, and reads a text from the start of another, which it takes over. */
SPG_MUST_USE spg_status spg_input_replace_source(spg_input *input, spg_source *source,
                                                 spg_error *error);

/* Moves on to the next array of a .npz. */
SPG_MUST_USE spg_status spg_input_next_array(spg_input *input, bool *found, spg_error *error);

/* Passes on the reading's `status`, and starts a failure's message with the file and the line. */
SPG_MUST_USE spg_status spg_input_close(spg_input *input, spg_status status, spg_error *error);

/* Fills `buffer` from the byte `consumed` on, unless the stream ends first. */
SPG_MUST_USE spg_status spg_input_read_some(spg_input *input, char *buffer, size_t size,
                                            size_t *got, spg_error *error);

/* Reads the next `size` bytes of a binary file, or fails. */
SPG_MUST_USE spg_status spg_input_read(spg_input *input, void *buffer, size_t size,
                                       spg_error *error);

/* Fails where bytes are left. Reading to the end also has the stream's checksum verified. */
SPG_MUST_USE spg_status spg_input_require_end(spg_input *input, spg_error *error);

static inline bool spg_input_starts_with(const spg_input *input, const char *magic, size_t length)
{
    return (size_t)input->head.length >= length && memcmp(input->head.bytes, magic, length) == 0;
}

/* Raises SPG_ERROR_INPUT at a line. */
#define SPG_FAIL_AT(input, line, error, ...) \
    ((input)->fault_line = (line), SPG_FAIL(error, SPG_ERROR_INPUT, __VA_ARGS__))

#endif
