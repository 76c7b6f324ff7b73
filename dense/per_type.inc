/* Includes the file that KERNELS names once for each working dtype. It is written in terms of:
 *
 *   ELEMENT      the type of an element
 *   RING         the same for + - and *: unsigned for integers, so that they wrap
 *   TOTAL        the type of a long sum or product
 *   ORDERED      whether < applies, and IS_NAN(x) with it
 *   INEXACT      whether it is a float or a complex number
 *   TYPED(name)  the name of this copy of a function
 *
 * PER_TYPE(name) then fills a table of the copies, indexed by dtype. */
#include <tgmath.h>

#define TYPED(name) SPG_JOIN(name, SUFFIX)
#define PER_TYPE(name)                                                                    \
    {                                                                                     \
        [SPG_INT64] = name##_i64, [SPG_FLOAT32] = name##_f32, [SPG_FLOAT64] = name##_f64, \
        [SPG_COMPLEX128] = name##_c128                                                    \
    }

#define ORDERED 1
#define INEXACT 0
#define IS_NAN(x) false
#define SUFFIX i64
#define ELEMENT int64_t
#define RING uint64_t
#define TOTAL uint64_t
#include KERNELS
#undef INEXACT
#undef IS_NAN
#undef SUFFIX
#undef ELEMENT
#undef RING
#undef TOTAL

#define INEXACT 1
#define IS_NAN(x) isnan(x)
#define SUFFIX f32
#define ELEMENT float
#define RING ELEMENT
#define TOTAL double
#include KERNELS
#undef SUFFIX
#undef ELEMENT

#define SUFFIX f64
#define ELEMENT double
#include KERNELS
#undef ORDERED
#undef SUFFIX
#undef ELEMENT
#undef TOTAL

#define ORDERED 0
#define SUFFIX c128
#define ELEMENT double complex
#define TOTAL ELEMENT
#include KERNELS
