/* The part of a scan that is the same for text and for record batches. */
#include "io/text/scan.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

enum {
    CHUNKS_PER_THREAD = 16
};

spg_status spg_begin_rounds(spg_scan_round *round, spg_error *error)
{
    const int64_t most = (int64_t)CHUNKS_PER_THREAD * spg_get_num_threads();
    const size_t stride =
        spg_ceil_div((int64_t)round->job->piece_size, SPG_CACHE_LINE) * SPG_CACHE_LINE;
    round->pieces = spg_alloc(most, sizeof *round->pieces);
    round->outcomes = spg_alloc(most, sizeof *round->outcomes);
    char *room = round->pieces && round->outcomes ? spg_alloc_zeroed(most, stride) : NULL;
    if (!room)
        return spg_out_of_memory(error);
    for (round->most_chunks = 0; round->most_chunks < most; round->most_chunks++)
        round->pieces[round->most_chunks] = room + round->most_chunks * stride;
    return SPG_OK;
}

void spg_end_rounds(spg_scan_round *round)
{
    for (int64_t i = 0; round->job->release && i < round->most_chunks; i++)
        round->job->release(round->pieces[i]);
    if (round->most_chunks > 0)
        spg_free(round->pieces[0]);
    spg_free((void *)round->pieces);
    spg_free(round->outcomes);
}

void spg_parse_chunk(spg_scan_round *round, spg_chunk *chunks, int64_t index)
{
    round->outcomes[index] =
        round->job->parse ? round->job->parse(round->reader, &chunks[index], round->pieces[index])
                          : SPG_OK;
}

spg_status spg_collect_round(spg_scan_round *round, spg_chunk *chunks, int64_t count,
                             spg_error *error)
{
    int64_t parsed = 0;
    while (parsed < count && round->outcomes[parsed] == SPG_OK)
        parsed++;
    if (round->job->review)
        SPG_TRY(round->job->review(round->reader, chunks, round->pieces, parsed, error));
    for (int64_t i = 0; i < count; i++) {
        spg_chunk *chunk = &chunks[i];
        chunk->first_line = round->next_line;
        round->next_line += chunk->lines;
        spg_status status = round->outcomes[i];
        if (status == SPG_OK)
            status = round->job->collect(round->reader, chunk, round->pieces[i]);
        if (status == SPG_ERROR_INPUT)
            round->input->fault_line = chunk->first_line + chunk->fault_line;
        if (status != SPG_OK)
            return spg_pass_on(&chunk->error, error);
    }
    return SPG_OK;
}
