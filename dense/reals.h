/* Elements of float32 or float64, for loops that are too plain to be written once for each. */
#ifndef SPG_DENSE_REALS_H
#define SPG_DENSE_REALS_H

#include <spargo/dtype.h>

static inline double spg_real_at(const void *elements, spg_dtype dtype, int64_t position)
{
    return dtype == SPG_FLOAT32 ? ((const float *)elements)[position]
                                : ((const double *)elements)[position];
}

static inline void spg_set_real(void *elements, spg_dtype dtype, int64_t position, double value)
{
    if (dtype == SPG_FLOAT32)
        ((float *)elements)[position] = (float)value;
    else
        ((double *)elements)[position] = value;
}

#endif
