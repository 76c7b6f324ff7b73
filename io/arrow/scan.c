/* Reading record batches in parallel, a chunk of rows to a thread. */
#include "io/arrow/table.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

enum {
    BYTES_PER_CELL = 8,
    CELLS_PER_BATCH = 1 << 19 /* a file's decoded batch then stays in the last-level cache */
};

static int64_t count_used_cells(const spg_arrow_table *table)
{
    int64_t cells = 0;
    for (int64_t column = 0; column < table->count; column++)
        cells += table->fields[column].is_used ? table->fields[column].width : 0;
    return spg_max_i64(1, cells);
}

static spg_status scan_batch(const spg_arrow_table *table, spg_scan_round *round, spg_chunk *chunks,
                             spg_error *error)
{
    const int64_t rows = table->batch.length, cells = count_used_cells(table),
                  chunk_rows = spg_max_i64(1, spg_chunk_bytes / BYTES_PER_CELL / cells);
    for (int64_t first = 0; first < rows;) {
        int64_t count = 0;
        for (; count < round->most_chunks && first < rows; first += chunks[count++].lines) {
            chunks[count].columns = table->columns;
            chunks[count].first_row = first;
            chunks[count].lines = spg_min_i64(chunk_rows, rows - first);
        }
        SPG_TRY(spg_progress("reading", -1, error));
#pragma omp parallel for num_threads(spg_threads_for((count - 1) * spg_chunk_bytes)) \
    schedule(dynamic)
        for (int64_t i = 0; i < count; i++)
            spg_parse_chunk(round, chunks, i);
        SPG_TRY(spg_collect_round(round, chunks, count, error));
    }
    return SPG_OK;
}

spg_status spg_scan_arrow(spg_arrow_table *table, const spg_scan_job *job, void *reader,
                          spg_error *error)
{
    spg_status status;
    spg_scan_round round = {table->input, job, reader, .next_line = 1};
    spg_chunk *chunks = NULL;
    SPG_TRY_OR_CLEANUP(spg_begin_rounds(&round, error));
    chunks = spg_alloc_zeroed(round.most_chunks, sizeof *chunks);
    SPG_TRY_OR_CLEANUP(chunks ? SPG_OK : spg_out_of_memory(error));
    spg_start_arrow_pass(table, spg_ceil_div(CELLS_PER_BATCH, count_used_cells(table)));
    do {
        SPG_TRY_OR_CLEANUP(spg_next_arrow_batch(table, error));
        SPG_TRY_OR_CLEANUP(scan_batch(table, &round, chunks, error));
    } while (table->batch.length > 0);
cleanup:
    spg_end_rounds(&round);
    spg_free(chunks);
    return status;
}
