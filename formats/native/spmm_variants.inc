/* The SpMM kernels of one instruction set: for each stored dtype, in vectors and in scalars. */

#include "core/prefetch.h"
#include "formats/native/cells.h"
#include "formats/native/spmm.h"
#include "formats/tensor/indices.h"

#include <string.h>

/* Eight accumulators cover the latency of two adders, and leave registers for the terms. */
enum {
    MOST_REGISTERS = 8,
    /* The hardware's prefetcher stops at each page's end, so the matrix's arrays are prefetched
     * this many entries ahead. The hardware follows a long row's later lines. */
    STREAM_LOOKAHEAD = 256,
    /* The rounding error of a running sum grows with its length. So a longer float32 row is summed
     * in blocks of this many entries, whose sums are added in float64. */
    BLOCK_ENTRIES = 64
};

enum fold {
    PLAIN_SUM, /* no weights and 32-bit indices: the commonest case, with nothing to test */
    SUM,
    MAXIMUM
};

SPG_INLINE bool is_plain_hop(const spg_main_loop *from, const spg_epilogue *to)
{
    return !from->wide && !from->values && !to->counted_offsets && !to->z &&
           from->right == to->right;
}

SPG_INLINE bool is_long_row(const spg_main_loop *from, int64_t row)
{
    return spg_index_at(from->offsets, from->wide, row + 1) -
               spg_index_at(from->offsets, from->wide, row) >
           BLOCK_ENTRIES;
}

/* Tests a register's worth of rows at once, from their 32-bit offsets. */
SPG_INLINE bool has_long_row(const int32_t *offsets)
{
    mask_f32v begins, ends;
    memcpy(&begins, offsets, sizeof begins);
    memcpy(&ends, offsets + 1, sizeof ends);
    const mask_f64v flags = (mask_f64v)(ends - begins > (int32_t)BLOCK_ENTRIES);
    int64_t any = 0;
    for (int lane = 0; lane < VECTOR_BYTES / 8; lane++)
        any |= flags[lane];
    return any != 0;
}

/* The first long row from `row` on; the number of rows if there is none. */
SPG_INLINE int64_t next_long_row(const spg_main_loop *from, int64_t row)
{
    const int step = VECTOR_BYTES / sizeof(int32_t);
    while (!from->wide && row + step <= from->rows &&
           !has_long_row((const int32_t *)from->offsets + row))
        row += step;
    while (row < from->rows && !is_long_row(from, row))
        row++;
    return row;
}

SPG_INLINE void prefetch_entries(const spg_main_loop *from, int64_t begin, int64_t end, bool wide,
                                 size_t value_size)
{
    spg_prefetch_at(from->indices, (begin + STREAM_LOOKAHEAD) * spg_index_size(wide));
    if (from->lookahead) /* a shift, since GCC takes this deep branch for cold, and would divide */
        spg_prefetch_at(from->indices,
                        (((begin + end) >> 1) + STREAM_LOOKAHEAD) * spg_index_size(wide));
    if (value_size > 0 && from->values)
        spg_prefetch_at(from->values, (begin + STREAM_LOOKAHEAD) * value_size);
}

#define KIND f32v
#define CELL float
#define REAL float
#define LANES (VECTOR_BYTES / 4)
#define ARITHMETIC f32v
#include "formats/native/spmm.inc"

#define KIND f64v
#define CELL double
#define REAL double
#define LANES (VECTOR_BYTES / 8)
#define ARITHMETIC f64v
#include "formats/native/spmm.inc"

#define KIND f16v
#define CELL uint16_t
#define REAL float
#define LANES (VECTOR_BYTES / 4)
#define ARITHMETIC f32v
#include "formats/native/spmm.inc"

#define KIND bf16v
#define CELL uint16_t
#define REAL float
#define LANES (VECTOR_BYTES / 4)
#define ARITHMETIC f32v
#include "formats/native/spmm.inc"

#if VECTOR_BYTES < 64 /* AVX2 serves the rows that are too short for AVX-512 */
#define KIND f32
#define CELL float
#define REAL float
#define LANES 1
#define ARITHMETIC f32
#include "formats/native/spmm.inc"

#define KIND f64
#define CELL double
#define REAL double
#define LANES 1
#define ARITHMETIC f64
#include "formats/native/spmm.inc"

#define KIND f16
#define CELL uint16_t
#define REAL float
#define LANES 1
#define ARITHMETIC f32
#include "formats/native/spmm.inc"

#define KIND bf16
#define CELL uint16_t
#define REAL float
#define LANES 1
#define ARITHMETIC f32
#include "formats/native/spmm.inc"

#define BY_WIDTH(kind, real) (columns * sizeof(real) >= VECTOR_BYTES ? spmm_##kind##v : spmm_##kind)
#else
#define BY_WIDTH(kind, real) ((void)columns, spmm_##kind##v)
#endif

static spg_spmm_fn choose_spmm(spg_dtype dtype, int64_t columns)
{
    switch (dtype) {
    case SPG_FLOAT16:
        return BY_WIDTH(f16, float);
    case SPG_BFLOAT16:
        return BY_WIDTH(bf16, float);
    case SPG_FLOAT32:
        return BY_WIDTH(f32, float);
    default:
        return BY_WIDTH(f64, double);
    }
}
