#include "io/text/scan.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

/* A chunk and what it gives fit the second-level cache. */
int64_t spg_chunk_bytes = 1 << 17;

enum {
    FIRST_CHUNKS_PER_THREAD = 2,
    LONGEST_QUOTED_CELL = 1 << 16 /* that may span lines */
};

typedef struct batch {
    spg_byte_block block;
    spg_chunk *chunks;
    int64_t count;
    spg_text rest; /* after the last chunk: it leads the next block */
    spg_status status;
    spg_error error;
} batch;

typedef struct scan {
    spg_scan_round round;
    int64_t next_chunks;
    batch batches[2];
} scan;

/* The last byte ends a line, whatever it is. The sums are kept in a byte for as long as they fit,
 * which the compiler turns into vector code. */
static int64_t count_lines(const char *start, const char *end)
{
    int64_t lines = 1;
    for (const char *at = start; at < end - 1; at += 240) {
        const int length = (int)spg_min_i64(240, end - 1 - at);
        uint8_t ends = 0;
        for (int i = 0; i < length; i++)
            ends += (at[i] == '\n') | ((at[i] == '\r') & (at[i + 1] != '\n'));
        lines += ends;
    }
    return lines;
}

static bool has_odd_quotes(const char *start, const char *end)
{
    uint8_t quotes = 0;
    for (const char *at = memchr(start, '"', end - start); at && at < end; at++)
        quotes += *at == '"';
    return quotes % 2 == 1;
}

/* The start of the first line after `at`; NULL when the block ends first. */
static const char *next_line_start(const char *at, const char *end)
{
    while (at < end && !spg_is_line_end(*at))
        at++;
    return at + 1 < end ? spg_past_line_end(at) : NULL;
}

/* Where the chunk from `start` ends: at a line end outside quotes, or at any where a stray quote
 * never finds its partner. NULL when the block holds too little to tell. */
static const char *find_cut(const char *start, const char *end)
{
    const char *plain =
        end - start > spg_chunk_bytes ? next_line_start(start + spg_chunk_bytes, end) : NULL;
    const char *cut = plain;
    for (bool open = cut && has_odd_quotes(start, cut); open;) {
        const char *line = cut;
        if (!(cut = next_line_start(line, end)))
            return NULL;
        if (cut - plain > LONGEST_QUOTED_CELL)
            return plain;
        open ^= has_odd_quotes(line, cut);
    }
    return cut;
}

static void cut_into_chunks(batch *self, int64_t most)
{
    const char *start = self->block.bytes, *end = start + self->block.length;
    for (self->count = 0; start < end && self->count < most; self->count++) {
        const char *cut = find_cut(start, end);
        if (!cut && !self->block.last)
            break;
        self->chunks[self->count].cursor =
            (spg_cursor){start, cut ? cut : end, 0, spg_shadow_distance(&self->block)};
        start = cut ? cut : end;
    }
    self->rest = spg_text_between(start, end);
}

/* The first batches are short. A name that is new waits for its batch to end, as often as it
 * occurs there; and at first all are new. */
static spg_status load(scan *self, batch *next, spg_text lead)
{
    const int64_t chunks = self->next_chunks;
    self->next_chunks = spg_min_i64(self->round.most_chunks, 2 * chunks);
    spg_source *source = self->round.input->source;
    const int64_t usual = chunks * spg_chunk_bytes;
    const int64_t capacity = source->size >= 0 ? spg_min_i64(usual, source->size + 1) : usual;
    SPG_TRY(spg_byte_block_refill(&next->block, lead, source, capacity, &next->error));
    for (cut_into_chunks(next, chunks); next->count == 0 && !next->block.last;
         cut_into_chunks(next, chunks)) {
        if (next->block.capacity > SPG_LONGEST_LINE)
            return SPG_FAIL(&next->error, SPG_ERROR_INPUT,
                            "a line is longer than the limit of %d MiB", SPG_LONGEST_LINE >> 20);
        SPG_TRY(spg_byte_block_fill(&next->block, source, 2 * next->block.capacity, &next->error));
    }
    return SPG_OK;
}

static void parse_and_read_ahead(scan *self, batch *current, batch *next)
{
#pragma omp parallel num_threads(spg_threads_for(current->count > 1 ? current->block.length : 0))
    {
#pragma omp single nowait
        {
            next->count = 0;
            if (!current->block.last || current->rest.length > 0)
                next->status = load(self, next, current->rest);
        }
#pragma omp for schedule(dynamic) nowait
        for (int64_t i = 0; i < current->count; i++) {
            spg_chunk *chunk = &current->chunks[i];
            chunk->lines = count_lines(chunk->cursor.at, chunk->cursor.end);
            spg_parse_chunk(&self->round, current->chunks, i);
        }
    }
}

static spg_status run(scan *self, spg_text lead, spg_error *error)
{
    batch *current = &self->batches[0], *next = &self->batches[1];
    current->status = load(self, current, lead);
    while (current->status == SPG_OK && current->count > 0) {
        SPG_TRY(spg_progress("reading", spg_source_fraction(self->round.input->source), error));
        parse_and_read_ahead(self, current, next);
        SPG_TRY(spg_collect_round(&self->round, current->chunks, current->count, error));
        batch *done = current;
        current = next;
        next = done;
    }
    return current->status == SPG_OK ? SPG_OK : spg_pass_on(&current->error, error);
}

spg_status spg_scan(spg_input *input, spg_cursor start, const spg_scan_job *job, void *reader,
                    spg_error *error)
{
    spg_status status;
    scan self = {{input, job, reader, .next_line = start.line},
                 (int64_t)FIRST_CHUNKS_PER_THREAD * spg_get_num_threads()};
    spg_chunk *chunks = NULL;
    SPG_TRY_OR_CLEANUP(spg_begin_rounds(&self.round, error));
    chunks = spg_alloc_zeroed(2 * self.round.most_chunks, sizeof *chunks);
    SPG_TRY_OR_CLEANUP(chunks ? SPG_OK : spg_out_of_memory(error));
    self.batches[0].chunks = chunks;
    self.batches[1].chunks = chunks + self.round.most_chunks;
    const char *head_end = input->head.bytes + input->head.length;
    status =
        run(&self, spg_text_between(start.at < head_end ? start.at : head_end, head_end), error);
cleanup:
    spg_end_rounds(&self.round);
    spg_free(self.batches[0].block.bytes);
    spg_free(self.batches[1].block.bytes);
    spg_free(chunks);
    return status;
}
