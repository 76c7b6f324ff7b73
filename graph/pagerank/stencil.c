#include "graph/pagerank/stencil.h"

#include <string.h>

typedef float quad
    __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float)), may_alias));

enum {
    /* Independent sums, which hide the latency of adding. */
    QUADS = 4,
    ROWS_AT_ONCE = 4 * QUADS,
    RUN_HEADER = 2
};

typedef struct run {
    int64_t first_row, rows, length;
    const int32_t *sources;
} run;

/* The end of the run that starts at `first`. */
static int64_t find_end(const spg_csr *csr, int64_t first, int64_t end_row)
{
    const int32_t *offsets = csr->offsets, *indices = csr->indices;
    const int32_t length = offsets[first + 1] - offsets[first];
    int64_t end = first + 1;
    while (end < end_row && offsets[end + 1] - offsets[end] == length)
        end++;
    for (int32_t entry = offsets[first + 1]; entry < offsets[end]; entry++)
        if (indices[entry] != indices[entry - length] + 1)
            return first + (entry - offsets[first]) / length;
    return end;
}

bool spg_stencils_find(const spg_csr *csr, spg_block block, spg_stencils *stencils)
{
    if (csr->wide || csr->values)
        return false;
    int64_t used = 0;
    for (int64_t first = block.first_row, end; first < block.end_row; first = end) {
        const int64_t length = spg_row_length(csr, first);
        if (used + RUN_HEADER + length > (int64_t)SPG_COUNT_OF(stencils->words))
            return false;
        end = find_end(csr, first, block.end_row);
        int32_t *words = stencils->words + used;
        words[0] = (int32_t)(end - first);
        words[1] = (int32_t)length;
        memcpy(words + RUN_HEADER, (const int32_t *)csr->indices + spg_row_start(csr, first),
               length * sizeof *words);
        used += RUN_HEADER + length;
    }
    return true;
}

static void sum_singly(const float *shares, run rows, float *flows)
{
    for (int64_t i = 0; i < rows.rows; i++) {
        float flow = 0;
        for (int64_t source = 0; source < rows.length; source++)
            flow += shares[rows.sources[source] + i];
        flows[i] = flow;
    }
}

/* The last group of rows overlaps the one before it. */
static void sum_slices(const float *shares, run rows, float *flows)
{
    for (int64_t next = 0; next < rows.rows; next += ROWS_AT_ONCE) {
        const int64_t i = spg_min_i64(next, rows.rows - ROWS_AT_ONCE);
        quad sums[QUADS] = {0};
        for (int64_t source = 0; source < rows.length; source++)
            for (int part = 0; part < QUADS; part++)
                sums[part] += ((const quad *)(shares + rows.sources[source] + i))[part];
        memcpy(flows + i, sums, sizeof sums);
    }
}

static void move_run(const spg_rough *rough, run rows, double restarting, float *change)
{
    float *flows = change + rows.first_row; /* until each gives way to its change */
    (rows.rows < ROWS_AT_ONCE ? sum_singly : sum_slices)(rough->shares, rows, flows);
    const float damping = (float)rough->damping,
                even = (float)(restarting / (double)rough->in_edges.rows);
    for (int64_t i = 0; i < rows.rows; i++) {
        const int64_t row = rows.first_row + i;
        const float restarted = rough->restart ? (float)(restarting * rough->restart[row]) : even;
        const float share = (damping * flows[i] + restarted) / fabsf(rough->weights[row]);
        flows[i] = share - rough->shares[row];
        rough->shares[row] = share;
    }
}

void spg_stencils_update(const spg_rough *rough, spg_block block, double restarting, float *change)
{
    const int32_t *words = block.stencils->words;
    for (int64_t first = block.first_row; first < block.end_row;) {
        const run rows = {first, words[0], words[1], words + RUN_HEADER};
        move_run(rough, rows, restarting, change);
        first += rows.rows;
        words = rows.sources + rows.length;
    }
}
