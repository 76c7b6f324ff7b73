/* The native back end. */
#ifndef SPG_FORMATS_NATIVE_NATIVE_H
#define SPG_FORMATS_NATIVE_NATIVE_H

#include "core/cpu.h"
#include "formats/backend.h"

extern const spg_backend_table SPG_NATIVE_BACKEND;

/* Serves any back end whose operands are in the host's memory. */
extern const spg_vector_table SPG_HOST_VECTORS;

/* Makes a native operator use another usable instruction set than the one it was prepared for. */
void spg_native_use_isa(spg_operator *prepared, spg_isa isa);

#endif
