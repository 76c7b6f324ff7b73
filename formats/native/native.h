/* The native back end. */
#ifndef SPG_FORMATS_NATIVE_NATIVE_H
#define SPG_FORMATS_NATIVE_NATIVE_H

#include "core/cpu.h"
#include "formats/backend/backend.h"

extern const spg_backend_table SPG_NATIVE_BACKEND;

/* Serves any back end whose operands are in the host's memory. */
extern const spg_vector_table SPG_HOST_VECTORS;

/* Applies the step's clamp and reset to some rows of its Y. */
void spg_clamp_and_reset_rows(const spg_step *step, int64_t first_row, int64_t end_row);

/* Makes a native operator use another usable instruction set than the one it was prepared for. */
void spg_native_use_isa(spg_operator *prepared, spg_isa isa);

/* Whether most sources lie far from their targets. */
bool spg_native_is_scattered(const spg_operator *prepared);

/* Several steps with a square matrix, on one strip of the columns after another. No step clamps or
 * resets. Each X but the first is the Y before it, whatever the step says, and only the last Y is
 * stored. It may be the first X, unless that is a Z too. */
SPG_MUST_USE spg_status spg_native_fused_hops(const spg_operator *prepared, const spg_step *steps,
                                              int count, spg_error *error);

/* What an operator and one of its steps allocate. */
double spg_native_scratch_bytes(int64_t rows, int64_t entries, int64_t columns, spg_dtype dtype);

#endif
