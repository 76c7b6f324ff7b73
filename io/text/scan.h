/* Parsing a stream in parallel. Blocks are read ahead and cut at line ends into chunks; the team
 * parses the chunks, and one thread then collects what they gave, in the file's order. */
#ifndef SPG_IO_TEXT_SCAN_H
#define SPG_IO_TEXT_SCAN_H

#include "io/text/rows.h"

typedef struct spg_chunk {
    spg_cursor cursor; /* its lines count from 0 */
    /* In a columnar table, the batch and the chunk's first row in it stand for the cursor. */
    const struct spg_arrow_column *columns;
    int64_t first_row;
    int64_t lines;      /* so at most this many rows */
    int64_t first_line; /* in the file; known only when the chunk is collected */
    int64_t fault_line; /* of a failure, counted from 0 */
    spg_error error;    /* of a failure */
} spg_chunk;

/* A piece is what one chunk gave. It starts zeroed, and serves one chunk after another. */
typedef struct spg_scan_job {
    size_t piece_size;
    spg_status (*parse)(void *reader, spg_chunk *chunk, void *piece); /* may be NULL */
    spg_status (*collect)(void *reader, spg_chunk *chunk,
                          void *piece); /* the text is still there */
    void (*release)(void *piece);       /* may be NULL */
    /* May be NULL. Between parsing and collecting, it gets all of a block's pieces that came before
     * any failure, and may use the team. */
    spg_status (*review)(void *reader, spg_chunk *chunks, void *const *pieces, int64_t count,
                         spg_error *error);
} spg_scan_job;

/* The pieces of the chunks that are parsed together, with the outcome of each. */
typedef struct spg_scan_round {
    spg_input *input;
    const spg_scan_job *job;
    void *reader;
    int64_t most_chunks, next_line;
    void **pieces;
    spg_status *outcomes;
} spg_scan_round;

/* Set the first three fields and `next_line` before, and end the rounds whatever the outcome. */
SPG_MUST_USE spg_status spg_begin_rounds(spg_scan_round *round, spg_error *error);
void spg_end_rounds(spg_scan_round *round);

/* The threads of a team may call it at once. */
void spg_parse_chunk(spg_scan_round *round, spg_chunk *chunks, int64_t index);

/* Reviews and collects the chunks that have been parsed. */
SPG_MUST_USE spg_status spg_collect_round(spg_scan_round *round, spg_chunk *chunks, int64_t count,
                                          spg_error *error);

/* Scans from `start`, a place in the head, to the end of the file. The first failure in the file's
 * order is the one reported, at any thread count. */
SPG_MUST_USE spg_status spg_scan(spg_input *input, spg_cursor start, const spg_scan_job *job,
                                 void *reader, spg_error *error);

/* The size of a chunk. Tests lower it, so that small files have many. */
extern int64_t spg_chunk_bytes;

#endif
