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

#endif
