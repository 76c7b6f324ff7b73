/* Moving elements by their size, whatever their dtype. */
#ifndef SPG_FORMATS_TENSOR_ELEMENTS_H
#define SPG_FORMATS_TENSOR_ELEMENTS_H

#include "core/base.h"

#include <string.h>

/* target[to] = source[from]. The usual sizes compile to one move behind a predictable branch. */
SPG_INLINE void spg_move_element(void *target, int64_t to, const void *source, int64_t from,
                                 size_t size)
{
    if (size == 8)
        memcpy((char *)target + to * 8, (const char *)source + from * 8, 8);
    else if (size == 4)
        memcpy((char *)target + to * 4, (const char *)source + from * 4, 4);
    else
        memcpy((char *)target + (size_t)to * size, (const char *)source + (size_t)from * size,
               size);
}

#endif
