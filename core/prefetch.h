/* Asking for memory ahead of its use. */
#ifndef SPG_CORE_PREFETCH_H
#define SPG_CORE_PREFETCH_H

#include "core/base.h"

/* The line `bytes` into an array, or past its end: a prefetch never faults. */
SPG_INLINE void spg_prefetch_at(const void *array, size_t bytes)
{
    __builtin_prefetch((const char *)array + bytes);
}

#endif
