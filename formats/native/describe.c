#include "formats/native/describe.h"

#include "core/context.h"
#include "formats/backend/overflow.h"

int64_t spg_smallest_uncached = 24 << 20;

enum {
    /* The product waits on memory. About this many lines in flight keep a core's queue full. */
    LINES_IN_FLIGHT = 128,
    /* A smaller X lies in the second-level cache. Of a larger one, even rows near the diagonal are
     * first read in an order that the hardware cannot foresee. */
    SMALLEST_PREFETCHED = 256 << 10,
    SHORTEST_LOOKAHEAD = 8,
    LONGEST_LOOKAHEAD = 128,
    /* A result this large would not be in cache for its next use anyway. */
    STREAMING_BYTES = 16 << 20
};

static const void *elements_or_null(const spg_tensor *operand)
{
    return operand ? spg_elements(operand) : NULL;
}

static bool suits_streaming(const spg_tensor *y)
{
    const int64_t size = (int64_t)spg_dtype_size(y->dtype);
    return spg_tensor_numel(y) * size >= STREAMING_BYTES &&
           (uintptr_t)spg_elements(y) % SPG_CACHE_LINE == 0 &&
           spg_columns_of(y) * size % SPG_CACHE_LINE == 0 &&
           spg_stride_of(y, 0) * size % SPG_CACHE_LINE == 0;
}

int spg_threads_for_step(const spg_csr *csr, int64_t columns)
{
    return spg_threads_for((csr->entries + csr->rows) * (1 + columns / 8));
}

spg_status spg_check_overflow(const spg_step *step, bool overflowed, spg_error *error)
{
    return overflowed && step->overflow_remedy
               ? spg_refuse_overflow(step->y->dtype, step->overflow_remedy, error)
               : SPG_OK;
}

spg_main_loop spg_describe_main_loop(const spg_csr *csr, const spg_step *step)
{
    const int64_t columns = spg_columns_of(step->y);
    const int64_t lines =
        spg_ceil_div(columns * (int64_t)spg_dtype_size(step->y->dtype), SPG_CACHE_LINE);
    return (spg_main_loop){
        .columns = columns,
        .wide = csr->wide,
        .offsets = csr->offsets,
        .indices = csr->indices,
        .values = csr->values,
        .right = elements_or_null(step->right),
        .source = spg_elements(step->x),
        .source_stride = spg_stride_of(step->x, 0),
        .straddles = (uintptr_t)spg_elements(step->x) % SPG_CACHE_LINE != 0 ||
                     (spg_stride_of(step->x, 0) | columns) *
                             (int64_t)spg_dtype_size(step->y->dtype) % SPG_CACHE_LINE !=
                         0,
        .maximum = step->reduce == SPG_REDUCE_AMAX || step->reduce == SPG_REDUCE_AMIN,
        .sign = step->reduce == SPG_REDUCE_AMIN ? -1 : 1,
        .lookahead = csr->columns * spg_row_bytes(step->x) < SMALLEST_PREFETCHED
                         ? 0
                         : spg_min_i64(LONGEST_LOOKAHEAD,
                                       spg_max_i64(SHORTEST_LOOKAHEAD, LINES_IN_FLIGHT / lines))};
}

spg_epilogue spg_describe_epilogue(const spg_csr *csr, const spg_step *step)
{
    return (spg_epilogue){.scale = step->reduce == SPG_REDUCE_AMIN ? -step->scale : step->scale,
                          .z_scale = step->z_scale,
                          .left = elements_or_null(step->left),
                          .loops = elements_or_null(step->loops),
                          .right = elements_or_null(step->right),
                          .post = elements_or_null(step->post),
                          .counted_offsets = step->reduce == SPG_REDUCE_MEAN ? csr->offsets : NULL,
                          .counted_wide = csr->wide,
                          .x = spg_elements(step->x),
                          .z = elements_or_null(step->z),
                          .y = spg_elements(step->y),
                          .x_stride = spg_stride_of(step->x, 0),
                          .z_stride = step->z ? spg_stride_of(step->z, 0) : 0,
                          .y_stride = spg_stride_of(step->y, 0),
                          .streaming = suits_streaming(step->y) && !step->clamps && !step->reset};
}
