/* Software prefetching. */
#ifndef SPG_CORE_PREFETCH_H
#define SPG_CORE_PREFETCH_H

#include "core/base.h"

enum {
    /* The hardware's prefetcher stops at each page's end, which among random reads costs a third of
     * the time. So a pass over a matrix also prefetches its sequential arrays, this many entries
     * ahead. */
    SPG_STREAM_LOOKAHEAD = 512
};

/* Prefetches the line `bytes` into an array. That may be past its end: a prefetch never faults. */
SPG_INLINE void spg_prefetch_at(const void *array, size_t bytes)
{
    __builtin_prefetch((const char *)array + bytes);
}

#endif
