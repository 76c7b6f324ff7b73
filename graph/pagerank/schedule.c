#include "graph/pagerank/schedule.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/pagerank/tiles.h"

enum {
    /* With this many waves, 15 in 16 of the edges that a serial sweep would read after their update
     * are read after it. */
    MOST_WAVES = 16,
    /* Enough to repay a wave's two barriers, and to keep many threads busy. */
    RUNS_PER_WAVE = 16,
    /* Long enough for the hardware's prefetcher, and short enough that nearby rows, which are often
     * neighbours, fall in different waves. */
    BLOCKS_PER_RUN = 8,
    SAMPLES = 1024
};

/* Returns the most entries of any block. */
static int64_t cut_into_blocks(const spg_csr *csr, int64_t parts, spg_schedule *self)
{
#pragma omp parallel for num_threads(spg_threads_for(64 * parts))
    for (int64_t i = 0; i < parts; i++)
        self->blocks[i].end_row = spg_csr_share_start(csr, i + 1, parts);
    int64_t first_row = 0, longest = 0;
    for (int64_t i = 0; i < parts; i++) {
        const int64_t end_row = self->blocks[i].end_row;
        longest = spg_max_i64(longest, spg_row_start(csr, end_row) - spg_row_start(csr, first_row));
        if (end_row > first_row)
            self->blocks[self->block_count++] =
                (spg_row_block){.first_row = first_row, .end_row = end_row};
        first_row = end_row;
    }
    return longest;
}

static void cut_into_runs(spg_schedule *self)
{
    const spg_row_block *blocks = self->blocks;
    for (int64_t first = 0, end; first < self->block_count; first = end) {
        spg_row_block rows = blocks[first];
        for (end = first + 1; end < self->block_count &&
                              (self->tiled ? blocks[end].end_row - rows.first_row <= SPG_PANEL_ROWS
                                           : end - first < BLOCKS_PER_RUN);
             end++)
            rows.end_row = blocks[end].end_row;
        self->runs[self->run_count++] = (spg_block_run){first, end, .rows = rows};
    }
    self->waves = spg_min_i64(MOST_WAVES, 1 + self->run_count / RUNS_PER_WAVE);
}

/* Sets the direction, so that a sweep meets most sources before their targets; and chooses tiles
 * where most sources lie further off than a panel is high. */
static void sample_sources(const spg_csr *csr, spg_schedule *self)
{
    int later = 0, far = 0;
    for (int sample = 0; sample < SAMPLES && csr->entries > 0; sample++) {
        const int64_t entry = spg_share_start(csr->entries, sample, SAMPLES) % csr->entries,
                      distance = spg_column_at(csr, entry) - spg_row_of_entry(csr, entry);
        later += distance > 0;
        far += imaxabs(distance) > spg_min_i64(SPG_PANEL_ROWS, csr->rows / 32);
    }
    self->backwards = later > 0.55 * SAMPLES;
    self->tiled = far > 0.5 * SAMPLES && spg_suits_tiles(csr);
}

static bool reads_within(const spg_csr *csr, spg_row_block block, int64_t first_row,
                         int64_t end_row)
{
    for (int64_t row = block.first_row; row < block.end_row; row++) {
        const int64_t begin = spg_row_start(csr, row), end = spg_row_start(csr, row + 1);
        if (begin < end &&
            (spg_column_at(csr, begin) < first_row || spg_column_at(csr, end - 1) >= end_row))
            return false;
    }
    return true;
}

/* A block is conflict-free where its sources lie between the previous and the next run of its wave.
 */
static void classify_blocks(const spg_csr *csr, spg_schedule *self)
{
    const spg_block_run *runs = self->runs;
#pragma omp parallel for num_threads(spg_threads_for(csr->rows))
    for (int64_t run = 0; run < self->run_count; run++) {
        const int64_t before = run - self->waves, after = run + self->waves;
        for (int64_t i = runs[run].first_block; i < runs[run].end_block; i++) {
            spg_row_block *block = &self->blocks[i];
            block->scattered = spg_block_is_scattered(csr, *block);
            block->conflict_free =
                !self->tiled &&
                reads_within(csr, *block, before >= 0 ? runs[before].rows.end_row : 0,
                             after < self->run_count ? runs[after].rows.first_row : csr->rows);
        }
    }
}

spg_status spg_schedule_create(const spg_csr *in_edges, spg_schedule *schedule, spg_error *error)
{
    const int64_t parts = spg_ceil_div(in_edges->entries + in_edges->rows, SPG_BLOCK_WORK);
    *schedule = (spg_schedule){
        .blocks = spg_alloc(parts, sizeof *schedule->blocks),
        .runs = spg_alloc(spg_ceil_div(parts, BLOCKS_PER_RUN), sizeof *schedule->runs)};
    if (!schedule->blocks || !schedule->runs)
        return spg_out_of_memory(error);
    schedule->is_usable = cut_into_blocks(in_edges, parts, schedule) <=
                          spg_max_i64(in_edges->entries / MOST_WAVES,
                                      (int64_t)RUNS_PER_WAVE * BLOCKS_PER_RUN * SPG_BLOCK_WORK);
    sample_sources(in_edges, schedule);
    cut_into_runs(schedule);
    classify_blocks(in_edges, schedule);
    return SPG_OK;
}

void spg_schedule_release(spg_schedule *schedule)
{
    spg_free(schedule->blocks);
    spg_free(schedule->runs);
}
