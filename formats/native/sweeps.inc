/* The four sweeps of one instruction set: float32 and float64, in vectors and in scalars. */

#include "formats/indices.h"
#include "formats/native/sweep.h"

#include <string.h>

/* Eight accumulators cover the latency of two adders, and leave registers for the terms. */
enum {
    MOST_REGISTERS = 8
};

enum fold {
    PLAIN_SUM, /* no weights and 32-bit indices: the commonest case, with nothing to test */
    SUM,
    MAXIMUM
};

#define REAL float
#define LANES 1
#define KIND f32
#include "formats/native/sweep.inc"

#define REAL double
#define LANES 1
#define KIND f64
#include "formats/native/sweep.inc"

#define REAL float
#define LANES (VECTOR_BYTES / 4)
#define KIND f32v
#include "formats/native/sweep.inc"

#define REAL double
#define LANES (VECTOR_BYTES / 8)
#define KIND f64v
#include "formats/native/sweep.inc"

static spg_sweep_fn choose_sweep(spg_dtype dtype, int64_t columns)
{
    const bool fills_a_vector = columns * spg_dtype_size(dtype) >= VECTOR_BYTES;
    if (dtype == SPG_FLOAT32)
        return fills_a_vector ? sweep_f32v : sweep_f32;
    return fills_a_vector ? sweep_f64v : sweep_f64;
}
