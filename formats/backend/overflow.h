/* Overflow: arithmetic on finite numbers whose result is too large for its dtype.
 *
 * The processor records it in a flag of each thread, which costs a kernel nothing, and which an
 * operand that is already infinite does not set. */
#ifndef SPG_FORMATS_BACKEND_OVERFLOW_H
#define SPG_FORMATS_BACKEND_OVERFLOW_H

#include "core/error.h"

#include <spargo/dtype.h>

#include <fenv.h>

#define SPG_RESCALING_REMEDY "scale down the features or the weights"

/* Whether this thread's arithmetic has overflowed since the last call. Call it before the work too.
 * It sees only arithmetic whose result was stored in memory. */
static inline bool spg_take_overflow_flag(void)
{
    const bool raised = fetestexcept(FE_OVERFLOW) != 0;
    if (raised)
        feclearexcept(FE_OVERFLOW);
    return raised;
}

static inline spg_status spg_refuse_overflow(spg_dtype dtype, const char *remedy, spg_error *error)
{
    const char *wider = dtype == SPG_FLOAT64   ? ""
                        : dtype == SPG_FLOAT16 ? "pass --dtype bfloat16, or "
                                               : "pass --dtype float64, or ";
    return SPG_FAIL(error, SPG_ERROR_INPUT, "the result overflows %s; %s%s", spg_dtype_name(dtype),
                    wider, remedy);
}

#endif
