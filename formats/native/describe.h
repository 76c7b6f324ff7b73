/* Turns a fused step into the SpMM kernel's arguments, as if all of its rows were one task. */
#ifndef SPG_FORMATS_NATIVE_DESCRIBE_H
#define SPG_FORMATS_NATIVE_DESCRIBE_H

#include "formats/backend/backend.h"
#include "formats/native/spmm.h"

/* Operands with fewer bytes stay in cache however they are read. Tests lower it. */
extern int64_t spg_smallest_uncached;

static inline bool spg_outgrows_cache(int64_t rows, int64_t row_bytes)
{
    return rows * row_bytes >= spg_smallest_uncached;
}

static inline int64_t spg_row_bytes(const spg_tensor *operand)
{
    return spg_columns_of(operand) * (int64_t)spg_dtype_size(operand->dtype);
}

int spg_threads_for_step(const spg_csr *csr, int64_t columns);

spg_main_loop spg_describe_main_loop(const spg_csr *csr, const spg_step *step);
spg_epilogue spg_describe_epilogue(const spg_csr *csr, const spg_step *step);

/* The status of a step whose workers have reported whether any of them overflowed. */
SPG_MUST_USE spg_status spg_check_overflow(const spg_step *step, bool overflowed, spg_error *error);

#endif
