/* Small things that all of the library's code uses. */
#ifndef SPG_CORE_BASE_H
#define SPG_CORE_BASE_H

#include <spargo/base.h>

#include <inttypes.h>

#define SPG_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SPG_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

/* For a function that is specialised by calling it with constant arguments. */
#ifdef SPG_SANITIZED
#define SPG_INLINE static inline /* instrumenting each copy of a kernel would take minutes */
#else
#define SPG_INLINE static inline __attribute__((always_inline))
#endif

/* Pastes after expansion: names the copies of a file that is included once per type. */
#define SPG_JOIN(left, right) SPG_JOIN_EXPANDED(left, right)
#define SPG_JOIN_EXPANDED(left, right) left##_##right

/* Relaxed atomic access, for memory that other threads may be writing. */
#define SPG_PEEK(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define SPG_POKE(place, value) __atomic_store_n(&(place), (value), __ATOMIC_RELAXED)

enum {
    SPG_CACHE_LINE = 64
};

static inline int64_t spg_min_i64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t spg_max_i64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t spg_ceil_div(int64_t dividend, int64_t divisor)
{
    return dividend / divisor + (dividend % divisor != 0);
}

/* The fewest bits that hold every number from 0 to `largest`. */
static inline int spg_bit_width(uint64_t largest)
{
    return largest == 0 ? 0 : 64 - __builtin_clzll(largest);
}

#endif
