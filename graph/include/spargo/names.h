/* Lists of names: of a graph's nodes, and of a table's rows and columns. */
#ifndef SPARGO_NAMES_H
#define SPARGO_NAMES_H

#include <spargo/dense.h>

SPG_BEGIN_DECLARATIONS

/* Never changes once it is made. Names are UTF-8 and case-sensitive; integers are kept as numbers.
 */
typedef struct spg_names spg_names;

/* Room to spell out a name that is kept as a number. */
typedef struct spg_name_buffer {
    char text[48];
} spg_name_buffer;

/* Copies `count` strings. */
SPG_API SPG_MUST_USE spg_status spg_names_create(const char *const *texts, int64_t count,
                                                 spg_names **result, spg_error *error);

/* The numbers first, first + 1, ...; it takes no memory for each. */
SPG_API SPG_MUST_USE spg_status spg_names_range(int64_t first, int64_t count, spg_names **result,
                                                spg_error *error);

SPG_API spg_names *spg_names_retain(const spg_names *names);
SPG_API void spg_names_release(spg_names *names);

SPG_API int64_t spg_names_count(const spg_names *names);

/* The name at `index`, valid while both `names` and `buffer` are; NULL out of range. */
SPG_API const char *spg_names_at(const spg_names *names, int64_t index, spg_name_buffer *buffer);

/* The first position of `name`, or -1. Among whole numbers, "3.0" finds 3. */
SPG_API int64_t spg_names_find(const spg_names *names, const char *name);

/* The position in `names` of each of `wanted`, as int64. One that is absent is SPG_ERROR_INDEX. */
SPG_API SPG_MUST_USE spg_status spg_names_locate(const spg_names *names, const spg_names *wanted,
                                                 spg_tensor **positions, spg_error *error);

SPG_END_DECLARATIONS

#endif
