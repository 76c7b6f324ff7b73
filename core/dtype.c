#include "core/dtype.h"

typedef struct traits {
    const char *name;
    size_t size;
    spg_category category;
} traits;

static const traits TRAITS[SPG_DTYPE_COUNT] = {
    [SPG_DTYPE_AUTO] = {NULL, 0, SPG_CATEGORY_NONE},
    [SPG_BOOL] = {"bool", 1, SPG_CATEGORY_BOOL},
    [SPG_UINT8] = {"uint8", 1, SPG_CATEGORY_INTEGER},
    [SPG_INT8] = {"int8", 1, SPG_CATEGORY_INTEGER},
    [SPG_INT16] = {"int16", 2, SPG_CATEGORY_INTEGER},
    [SPG_INT32] = {"int32", 4, SPG_CATEGORY_INTEGER},
    [SPG_INT64] = {"int64", 8, SPG_CATEGORY_INTEGER},
    [SPG_FLOAT16] = {"float16", 2, SPG_CATEGORY_FLOAT},
    [SPG_BFLOAT16] = {"bfloat16", 2, SPG_CATEGORY_FLOAT},
    [SPG_FLOAT32] = {"float32", 4, SPG_CATEGORY_FLOAT},
    [SPG_FLOAT64] = {"float64", 8, SPG_CATEGORY_FLOAT},
    [SPG_COMPLEX64] = {"complex64", 8, SPG_CATEGORY_COMPLEX},
    [SPG_COMPLEX128] = {"complex128", 16, SPG_CATEGORY_COMPLEX},
};

static const traits *traits_of(spg_dtype dtype)
{
    return &TRAITS[(unsigned)dtype < SPG_DTYPE_COUNT ? dtype : SPG_DTYPE_AUTO];
}

const char *spg_dtype_name(spg_dtype dtype)
{
    return traits_of(dtype)->name;
}

size_t spg_dtype_size(spg_dtype dtype)
{
    return traits_of(dtype)->size;
}

spg_category spg_dtype_category(spg_dtype dtype)
{
    return traits_of(dtype)->category;
}

bool spg_dtype_is_floating_point(spg_dtype dtype)
{
    return spg_dtype_category(dtype) == SPG_CATEGORY_FLOAT;
}

bool spg_dtype_is_complex(spg_dtype dtype)
{
    return spg_dtype_category(dtype) == SPG_CATEGORY_COMPLEX;
}
