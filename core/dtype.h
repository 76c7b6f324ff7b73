/* The traits of each dtype. */
#ifndef SPG_CORE_DTYPE_H
#define SPG_CORE_DTYPE_H

#include <spargo/dtype.h>

enum {
    SPG_DTYPE_COUNT = SPG_COMPLEX128 + 1
};

/* In the order of promotion: a later category holds the values of an earlier one. */
typedef enum spg_category {
    SPG_CATEGORY_NONE,
    SPG_CATEGORY_BOOL,
    SPG_CATEGORY_INTEGER,
    SPG_CATEGORY_FLOAT,
    SPG_CATEGORY_COMPLEX
} spg_category;

spg_category spg_dtype_category(spg_dtype dtype);

#endif
