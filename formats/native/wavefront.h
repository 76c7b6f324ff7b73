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

/* Whether the bandwidth is worth finding. */
bool spg_may_suit_wavefront(const spg_csr *csr, const spg_step *step);

/* The bandwidth of a matrix with sorted rows, and at least 1. The search stops early at a value
 * that is too large for a wavefront. */
int64_t spg_bandwidth(const spg_csr *csr);

/* How many such steps to take in one pass. */
int spg_wavefront_depth(const spg_csr *csr, int64_t bandwidth, const spg_step *step);

/* The back-end table's `fused_hops`, for a matrix with no hubs. */
SPG_MUST_USE spg_status spg_wavefront(const spg_csr *csr, int64_t bandwidth, spg_isa isa,
                                      const spg_step *steps, int count, spg_error *error);

#endif
