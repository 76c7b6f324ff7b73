#include "formats/native/wavefront.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "formats/native/describe.h"

enum {
    /* Smaller operands stay in cache from one step to the next anyway. */
    SMALLEST_OPERAND_BYTES = 4 << 20,
    /* One thread's rings: about its share of a last-level cache. */
    MOST_RING_BYTES = 16 << 20,
    /* The rows that each step makes in its turn: enough to hide the cost of a call. */
    STRIDE = 256,
    /* Each thread repeats its neighbours' work at its two ends. This keeps that under an eighth. */
    ROWS_PER_REPEATED_ROW = 8
};

typedef struct stage {
    spg_gathering from;
    spg_finishing to;
    int64_t next_row, end_row;
} stage;

typedef struct wavefront {
    const spg_csr *csr;
    const spg_step *steps;
    int count;
    spg_sweep_fn sweep;
    int64_t bandwidth;
    int64_t ring_rows, ring_stride; /* a power of two; elements */
    size_t ring_bytes;
} wavefront;

static int64_t row_bytes(const spg_step *step)
{
    return spg_columns_of(step->y) * (int64_t)spg_dtype_size(step->y->dtype);
}

/* Rows of a line or more start on one. */
static int64_t ring_row_bytes(const spg_step *step)
{
    const int64_t bytes = row_bytes(step);
    return bytes < SPG_CACHE_LINE ? bytes : spg_ceil_div(bytes, SPG_CACHE_LINE) * SPG_CACHE_LINE;
}

static int64_t rows_in_ring(int64_t bandwidth)
{
    return INT64_C(1) << spg_bit_width((uint64_t)(2 * bandwidth + STRIDE - 1));
}

static int threads_for(const spg_csr *csr, const spg_step *step)
{
    return spg_threads_for((csr->entries + csr->rows) * (1 + spg_columns_of(step->y) / 8));
}

bool spg_may_suit_wavefront(const spg_csr *csr, const spg_step *step)
{
    return !step->clamps && !step->reset && csr->rows * row_bytes(step) >= SMALLEST_OPERAND_BYTES;
}

int64_t spg_bandwidth(const spg_csr *csr)
{
    const spg_csr matrix = *csr;
    const int64_t hopeless = matrix.rows / ROWS_PER_REPEATED_ROW;
    int64_t widest = 1;
#pragma omp parallel for num_threads(spg_threads_for(matrix.rows)) reduction(max : widest)
    for (int64_t first = 0; first < matrix.rows; first += STRIDE) {
        const int64_t end_row = spg_min_i64(matrix.rows, first + STRIDE);
        for (int64_t row = first; row < end_row && widest <= hopeless; row++) {
            const int64_t begin = spg_row_start(&matrix, row),
                          end = spg_row_start(&matrix, row + 1);
            if (begin < end)
                widest = spg_max_i64(widest, spg_max_i64(row - spg_column_at(&matrix, begin),
                                                         spg_column_at(&matrix, end - 1) - row));
        }
    }
    return widest;
}

int spg_wavefront_depth(const spg_csr *csr, int64_t bandwidth, const spg_step *step)
{
    /* The rings stand in for an operand, and never take more room than it would. */
    const int64_t room =
        spg_min_i64(MOST_RING_BYTES, csr->rows * row_bytes(step) / threads_for(csr, step) / 2);
    const int64_t by_cache = room / rows_in_ring(bandwidth) / ring_row_bytes(step);
    const int64_t by_overlap =
        csr->rows / threads_for(csr, step) / ROWS_PER_REPEATED_ROW / bandwidth;
    return (int)spg_min_i64(SPG_LONGEST_CHAIN, 1 + spg_min_i64(by_cache, by_overlap));
}

/* Step `level` of a thread that is to deliver the rows from `first_row` to `end_row`. */
static stage set_stage(const wavefront *self, int level, char *rings, int64_t first_row,
                       int64_t end_row)
{
    const int64_t margin = (self->count - 1 - level) * self->bandwidth;
    stage own = {spg_describe_gathering(self->csr, &self->steps[level]),
                 spg_describe_finishing(self->csr, &self->steps[level]),
                 spg_max_i64(0, first_row - margin),
                 spg_min_i64(self->csr->rows, end_row + margin)};
    own.from.lookahead = 0;
    if (level > 0) {
        own.from.source = own.to.x = rings + (level - 1) * self->ring_bytes;
        own.from.source_stride = own.to.x_stride = self->ring_stride;
        own.from.source_wrap = own.to.x_wrap = -self->ring_rows;
    }
    if (level < self->count - 1) {
        own.to.y = rings + level * self->ring_bytes;
        own.to.y_stride = self->ring_stride;
        own.to.y_wrap = -self->ring_rows;
        own.to.streaming = false;
    }
    return own;
}

static void advance(const wavefront *self, stage *own, int64_t end_row)
{
    own->from.rows = spg_min_i64(end_row, own->end_row) - own->next_row;
    if (own->from.rows <= 0)
        return;
    own->from.offsets =
        (const char *)self->csr->offsets + own->next_row * spg_index_size(self->csr->wide);
    own->to.first_row = own->next_row;
    self->sweep(&own->from, &own->to);
    own->next_row += own->from.rows;
}

static void run_share(const wavefront *self, char *rings, int64_t first_row, int64_t end_row)
{
    stage stages[SPG_LONGEST_CHAIN];
    const int last = self->count - 1;
    for (int level = 0; level <= last; level++)
        stages[level] = set_stage(self, level, rings, first_row, end_row);
    for (int64_t front = first_row - 2 * self->bandwidth * last; front < end_row; front += STRIDE)
        for (int level = 0; level <= last; level++)
            advance(self, &stages[level], front + STRIDE + (last - level) * self->bandwidth);
}

spg_status spg_wavefront(const spg_csr *csr, int64_t bandwidth, spg_isa isa, const spg_step *steps,
                         int count, spg_error *error)
{
    const spg_dtype dtype = steps->y->dtype;
    const wavefront self = {.csr = csr,
                            .steps = steps,
                            .count = count,
                            .sweep = spg_sweep_for(isa, dtype, spg_columns_of(steps->y)),
                            .bandwidth = bandwidth,
                            .ring_rows = rows_in_ring(bandwidth),
                            .ring_stride = ring_row_bytes(steps) / (int64_t)spg_dtype_size(dtype),
                            .ring_bytes = rows_in_ring(bandwidth) * ring_row_bytes(steps)};
    const int threads = threads_for(csr, steps);
    const size_t bytes_each = (count - 1) * self.ring_bytes;
    char *rings = spg_alloc(threads, bytes_each);
    if (!rings)
        return spg_out_of_memory(error);
#pragma omp parallel for num_threads(threads)
    for (int share = 0; share < threads; share++)
        run_share(&self, rings + share * bytes_each, spg_csr_share_start(csr, share, threads),
                  spg_csr_share_start(csr, share + 1, threads));
    spg_free(rings);
    return SPG_OK;
}
