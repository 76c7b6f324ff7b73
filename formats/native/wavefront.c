#include "formats/native/wavefront.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "formats/backend/overflow.h"
#include "formats/native/describe.h"

#include <string.h>

enum {
    /* One thread's rings: about its share of a last-level cache. */
    MOST_RING_BYTES = 16 << 20,
    /* The rows that each step makes in its turn: enough to hide the cost of a call. */
    STRIDE = 256,
    /* Each thread recomputes some of its neighbours' rows at both ends of its range. This keeps
     * that work under an eighth. */
    ROWS_PER_REPEATED_ROW = 8
};

typedef struct stage {
    spg_main_loop from;
    spg_epilogue to;
    int64_t next_row, end_row;
} stage;

typedef struct wavefront {
    const spg_csr *csr;
    const spg_step *steps;
    int count;
    spg_spmm_fn spmm;
    int64_t bandwidth;
    int64_t ring_rows, ring_stride; /* a power of two; elements */
    size_t ring_bytes;
    int64_t seam_rows; /* a power of two; 0 unless Y is X */
} wavefront;

/* One thread's rows. Its seams, the rows before `inner_first` and from `inner_end` on, are those
 * whose X other threads read. Where Y is X, the seams' results stay in two more ring buffers until
 * all threads have finished. */
typedef struct row_range {
    int64_t first_row, inner_first, inner_end, end_row;
    char *rings, *seams[2];
} row_range;

/* A row of a cache line or more is padded to whole lines. */
static int64_t ring_row_bytes(int64_t bytes)
{
    return bytes < SPG_CACHE_LINE ? bytes : spg_ceil_div(bytes, SPG_CACHE_LINE) * SPG_CACHE_LINE;
}

static int64_t power_of_two_from(int64_t least)
{
    return INT64_C(1) << spg_bit_width((uint64_t)(least - 1));
}

static int64_t rows_in_ring(int64_t bandwidth)
{
    return power_of_two_from(2 * bandwidth + STRIDE);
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

int spg_wavefront_depth(int64_t rows, int64_t bandwidth, int threads, int64_t row_bytes)
{
    const int64_t room = spg_min_i64(MOST_RING_BYTES, rows * row_bytes / threads / 2);
    const int64_t by_cache = room / rows_in_ring(bandwidth) / ring_row_bytes(row_bytes);
    const int64_t by_overlap = rows / threads / ROWS_PER_REPEATED_ROW / bandwidth;
    return (int)spg_min_i64(SPG_MOST_FUSED_HOPS, 1 + spg_min_i64(by_cache, by_overlap));
}

/* In one thread's room: its rings, and then its seams. */
static size_t bytes_per_thread(const wavefront *self)
{
    return (self->count - 1) * self->ring_bytes +
           2 * self->seam_rows * ring_row_bytes(spg_row_bytes(self->steps->y));
}

static void write_into_ring(const wavefront *self, char *ring, int64_t rows, spg_epilogue *to)
{
    to->y = ring;
    to->y_stride = self->ring_stride;
    to->y_wrap = -rows;
    to->streaming = false;
}

static stage set_stage(const wavefront *self, int level, const row_range *of)
{
    const int64_t margin = (self->count - 1 - level) * self->bandwidth;
    stage own = {spg_describe_main_loop(self->csr, &self->steps[level]),
                 spg_describe_epilogue(self->csr, &self->steps[level]),
                 spg_max_i64(0, of->first_row - margin),
                 spg_min_i64(self->csr->rows, of->end_row + margin)};
    own.from.lookahead = 0;
    if (level > 0) {
        own.from.source = own.to.x = of->rings + (level - 1) * self->ring_bytes;
        own.from.source_stride = own.to.x_stride = self->ring_stride;
        own.from.source_wrap = own.to.x_wrap = -self->ring_rows;
    }
    if (level < self->count - 1)
        write_into_ring(self, of->rings + level * self->ring_bytes, self->ring_rows, &own.to);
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
    self->spmm(&own->from, &own->to);
    own->next_row += own->from.rows;
}

/* Advances the last stage from `first_row` to `end_row`, with each earlier stage one bandwidth
 * ahead of the next. */
static void advance_stages(const wavefront *self, stage *stages, int64_t first_row, int64_t end_row)
{
    const int last = self->count - 1;
    for (int64_t front = first_row; front < end_row; front += STRIDE)
        for (int level = 0; level <= last; level++)
            advance(self, &stages[level],
                    spg_min_i64(end_row, front + STRIDE) + (last - level) * self->bandwidth);
}

static void run_range(const wavefront *self, const row_range *own)
{
    stage stages[SPG_MOST_FUSED_HOPS];
    const int last = self->count - 1;
    for (int level = 0; level <= last; level++)
        stages[level] = set_stage(self, level, own);
    spg_epilogue into_y = stages[last].to;
    into_y.streaming &= self->seam_rows == 0; /* rows that were X are still in cache */
    write_into_ring(self, own->seams[0], self->seam_rows, &stages[last].to);
    advance_stages(self, stages, own->first_row - 2 * self->bandwidth * last, own->inner_first);
    stages[last].to = into_y;
    advance_stages(self, stages, own->inner_first, own->inner_end);
    write_into_ring(self, own->seams[1], self->seam_rows, &stages[last].to);
    advance_stages(self, stages, own->inner_end, own->end_row);
}

static void close_seam(const wavefront *self, const char *seam, int64_t first_row, int64_t end_row)
{
    const spg_tensor *y = self->steps[self->count - 1].y;
    const size_t size = spg_dtype_size(y->dtype);
    for (int64_t row = first_row; row < end_row; row++)
        memcpy((char *)spg_elements(y) + row * spg_stride_of(y, 0) * size,
               seam + row % self->seam_rows * self->ring_stride * size, spg_row_bytes(y));
}

static row_range cut_range(const wavefront *self, int part, int parts, char *room)
{
    const int64_t reach = self->seam_rows > 0 ? self->count * self->bandwidth : 0;
    row_range own = {.first_row = spg_csr_share_start(self->csr, part, parts),
                     .end_row = spg_csr_share_start(self->csr, part + 1, parts)};
    own.inner_first = spg_min_i64(own.end_row, own.first_row + reach);
    own.inner_end = spg_max_i64(own.inner_first, own.end_row - reach);
    own.rings = room + part * bytes_per_thread(self);
    own.seams[0] = own.rings + (self->count - 1) * self->ring_bytes;
    own.seams[1] = own.seams[0] + self->seam_rows * ring_row_bytes(spg_row_bytes(self->steps->y));
    return own;
}

/* Returns whether any thread overflowed. */
static bool run_ranges(const wavefront *self, int parts, char *room)
{
    bool overflowed = false;
#pragma omp parallel num_threads(parts) reduction(|| : overflowed)
    {
        spg_take_overflow_flag();
#pragma omp for
        for (int part = 0; part < parts; part++) {
            const row_range own = cut_range(self, part, parts, room);
            run_range(self, &own);
        }
#pragma omp for nowait
        for (int part = 0; part < parts; part++) {
            const row_range own = cut_range(self, part, parts, room);
            close_seam(self, own.seams[0], own.first_row, own.inner_first);
            close_seam(self, own.seams[1], own.inner_end, own.end_row);
        }
        overflowed = spg_take_overflow_flag();
    }
    return overflowed;
}

spg_status spg_wavefront(const spg_csr *csr, int64_t bandwidth, spg_isa isa, const spg_step *steps,
                         int count, spg_error *error)
{
    const spg_dtype dtype = steps->y->dtype;
    const int64_t row_bytes = ring_row_bytes(spg_row_bytes(steps->y));
    const bool overwrites = spg_elements(steps->x) == spg_elements(steps[count - 1].y);
    const wavefront self = {.csr = csr,
                            .steps = steps,
                            .count = count,
                            .spmm = spg_spmm_for(isa, dtype, spg_columns_of(steps->y)),
                            .bandwidth = bandwidth,
                            .ring_rows = rows_in_ring(bandwidth),
                            .ring_stride = row_bytes / (int64_t)spg_dtype_size(dtype),
                            .ring_bytes = rows_in_ring(bandwidth) * row_bytes,
                            .seam_rows = overwrites ? power_of_two_from(count * bandwidth) : 0};
    const int threads = spg_threads_for_step(csr, spg_columns_of(steps->y));
    char *room = spg_alloc(threads, bytes_per_thread(&self));
    if (!room)
        return spg_out_of_memory(error);
    const bool overflowed = run_ranges(&self, threads, room);
    spg_free(room);
    return spg_check_overflow(steps, overflowed, error);
}
