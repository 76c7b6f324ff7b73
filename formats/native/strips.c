#include "formats/native/strips.h"

#include "core/context.h"
#include "core/error.h"
#include "core/half.h"
#include "core/prefetch.h"
#include "dense/reals.h"
#include "formats/backend/overflow.h"
#include "formats/native/describe.h"

enum {
    /* Lines come from memory in pairs, and each strip costs a pass over the edges: one line is
     * slower than two, and four are too. */
    STRIP_BYTES = 2 * SPG_CACHE_LINE,
    /* With fewer, the two buffers would save too little to pay for packing. */
    FEWEST_STRIPS = 4,
    /* The hardware does not follow a strip of wide rows as a stream. */
    ROWS_AHEAD = 16
};

int64_t spg_widest_strip(int64_t columns, spg_dtype dtype)
{
    const int64_t usual = STRIP_BYTES / (int64_t)spg_dtype_size(dtype), odd = columns % usual;
    return 2 * odd <= usual ? usual + odd : usual;
}

/* A view that is never released, since it does not outlive `matrix`. */
static spg_tensor columns_of(const spg_tensor *matrix, int64_t first, int64_t width)
{
    spg_tensor view = {
        .storage = matrix->storage, .dtype = matrix->dtype, .geometry = matrix->geometry};
    view.geometry.offset += first;
    view.geometry.shape[1] = width;
    return view;
}

/* The columns that fill the lines which `width` of them reach into. */
static int64_t whole_lines(int64_t width, spg_dtype dtype)
{
    const int64_t line = SPG_CACHE_LINE / (int64_t)spg_dtype_size(dtype);
    return spg_ceil_div(width, line) * line;
}

int64_t spg_strips_bytes_per_row(int64_t columns, spg_dtype dtype)
{
    const int64_t size = (int64_t)spg_dtype_size(dtype);
    return columns / FEWEST_STRIPS < STRIP_BYTES / size
               ? 0
               : 2 * size * whole_lines(spg_widest_strip(columns, dtype), dtype);
}

/* A strip in a buffer, with each row at the start of a line. */
static spg_tensor packed_in(const spg_tensor *buffer, int64_t width)
{
    spg_tensor view = columns_of(buffer, 0, width);
    view.geometry.strides[0] = whole_lines(width, buffer->dtype);
    return view;
}

/* Rows of a strip of X, and where they go. */
typedef struct packing {
    const char *from;
    char *to;
    int64_t from_step, to_step; /* in bytes */
    int64_t width;
    const void *scales;
} packing;

SPG_INLINE void pack_row(const packing *strip, spg_dtype dtype, int64_t row)
{
    const int64_t bytes = strip->width * (dtype == SPG_FLOAT64 ? 8 : dtype == SPG_FLOAT32 ? 4 : 2);
    for (int64_t byte = 0; byte < bytes + SPG_CACHE_LINE - 1; byte += SPG_CACHE_LINE) {
        const int64_t within = spg_min_i64(byte, bytes - 1);
        spg_prefetch_at(strip->from, (row + ROWS_AHEAD) * strip->from_step + within);
        spg_prefetch_at(strip->to, (row + ROWS_AHEAD) * strip->to_step + within);
    }
    if (spg_is_half(dtype)) {
        memcpy(strip->to + row * strip->to_step, strip->from + row * strip->from_step, bytes);
        return;
    }
    const double scale = strip->scales ? spg_real_at(strip->scales, dtype, row) : 1;
    for (int64_t column = 0; column < strip->width; column++)
        spg_set_real(strip->to + row * strip->to_step, dtype, column,
                     scale * spg_real_at(strip->from + row * strip->from_step, dtype, column));
}

/* target = diag(right)·X, which spares the first step a second random read for each edge. Halves
 * are only copied, since scaling would round them again. Returns whether that overflowed. */
static bool pack(spg_tensor *target, const spg_tensor *x, const spg_tensor *right)
{
    const int64_t rows = spg_size_of(x, 0), size = (int64_t)spg_dtype_size(x->dtype);
    const packing strip = {.from = spg_elements(x),
                           .to = spg_elements(target),
                           .from_step = spg_stride_of(x, 0) * size,
                           .to_step = spg_stride_of(target, 0) * size,
                           .width = spg_size_of(x, 1),
                           .scales = right ? spg_elements(right) : NULL};
    bool overflowed = false;
#pragma omp parallel num_threads(spg_threads_for(spg_tensor_numel(x))) firstprivate(strip) \
    reduction(||                                                                           \
              : overflowed)
    {
        spg_take_overflow_flag();
#pragma omp for nowait
        for (int64_t row = 0; row < rows; row++)
            if (spg_is_half(x->dtype))
                pack_row(&strip, SPG_FLOAT16, row);
            else if (x->dtype == SPG_FLOAT32)
                pack_row(&strip, SPG_FLOAT32, row);
            else
                pack_row(&strip, SPG_FLOAT64, row);
        overflowed = spg_take_overflow_flag();
    }
    return overflowed;
}

static spg_status run_strip(const spg_stepper *stepper, const spg_step *steps, int count,
                            spg_tensor *const buffers[2], int64_t first, int64_t width,
                            spg_error *error)
{
    const spg_tensor x = columns_of(steps->x, first, width);
    spg_tensor y = columns_of(steps[count - 1].y, first, width);
    spg_tensor turns[] = {packed_in(buffers[0], width), packed_in(buffers[1], width)};
    SPG_TRY(spg_check_overflow(steps, pack(&turns[0], &x, steps->right), error));
    for (int i = 0; i < count; i++) {
        spg_step step = steps[i];
        const spg_tensor z = columns_of(step.z ? step.z : step.x, first, width);
        step.right = i > 0 || spg_is_half(x.dtype) ? step.right : NULL;
        step.x = &turns[i % 2];
        step.z = step.z ? &z : NULL;
        step.y = i < count - 1 ? &turns[1 - i % 2] : &y;
        SPG_TRY(spg_take_step(stepper, &step, error));
    }
    return SPG_OK;
}

spg_status spg_fused_hops_in_strips(const spg_stepper *stepper, const spg_step *steps, int count,
                                    spg_error *error)
{
    spg_status status;
    const spg_dtype dtype = steps->y->dtype;
    const int64_t columns = spg_columns_of(steps->y),
                  usual = STRIP_BYTES / (int64_t)spg_dtype_size(dtype);
    const int64_t widest = spg_widest_strip(columns, dtype);
    spg_tensor *buffers[2] = {0};
    for (int i = 0; i < 2; i++)
        SPG_TRY_OR_CLEANUP(spg_empty_matrix(dtype, stepper->csr.rows, whole_lines(widest, dtype),
                                            &buffers[i], error));
    for (int64_t first = 0, width; first < columns; first += width) {
        width = columns - first <= widest ? columns - first : usual;
        SPG_TRY_OR_CLEANUP(run_strip(stepper, steps, count, buffers, first, width, error));
    }
cleanup:
    spg_tensor_release(buffers[0]);
    spg_tensor_release(buffers[1]);
    return status;
}
