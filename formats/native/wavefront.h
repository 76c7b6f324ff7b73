/* Fused hops by wavefront (temporal) blocking: several steps in one pass over a banded matrix, such
 * as a mesh's.
 *
 * Where no entry lies more than b from the diagonal, a step can make row i as soon as the step
 * before it has made row i + b. So the steps follow each other down the matrix, b rows apart, and
 * each result but the last lives in a ring buffer of about 2b rows that stays in cache. X is read
 * from memory once, and Y is written once. Every row gets the bits that single steps would give
 * it. */
#ifndef SPG_FORMATS_NATIVE_WAVEFRONT_H
#define SPG_FORMATS_NATIVE_WAVEFRONT_H

#include "core/cpu.h"
#include "formats/backend/backend.h"

enum {
    /* Smaller operands stay in cache from one step to the next anyway. */
    SPG_SMALLEST_WAVEFRONT_BYTES = 4 << 20
};

/* The bandwidth of a matrix with sorted rows, and at least 1. The search stops early at a value
 * that is too large for a wavefront. */
int64_t spg_bandwidth(const spg_csr *csr);

/* How many steps to take in one pass. */
int spg_wavefront_depth(int64_t rows, int64_t bandwidth, int threads, int64_t row_bytes);

/* The most that it allocates, in operands. The depth holds the rings to half of one, and where Y is
 * X the seams take up to twice what the rings do. */
static inline double spg_wavefront_buffers(bool overwrites)
{
    return overwrites ? 1.5 : 0.5;
}

/* See spg_native_fused_hops. The matrix has no hubs. */
SPG_MUST_USE spg_status spg_wavefront(const spg_csr *csr, int64_t bandwidth, spg_isa isa,
                                      const spg_step *steps, int count, spg_error *error);

#endif
