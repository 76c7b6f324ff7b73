#include "formats/native/plain.h"

#include "core/dtype.h"

#define KERNELS "formats/native/plain.inc"
#include "dense/per_type.inc"

spg_plain_kernels spg_plain_kernels_for(spg_dtype dtype)
{
    static const spg_plain_kernels *const TABLE[SPG_DTYPE_COUNT] = PER_TYPE(&PLAIN);
    return *TABLE[dtype];
}
