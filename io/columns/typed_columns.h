/* The columns whose headings name a type of node, as author_id does. */
#ifndef SPG_IO_COLUMNS_TYPED_COLUMNS_H
#define SPG_IO_COLUMNS_TYPED_COLUMNS_H

#include "io/columns/columns.h"

/* How well a heading stands for the ids of the type author, or authors. */
typedef enum spg_type_match {
    SPG_MATCH_NONE,
    SPG_MATCH_START, /* author_handle */
    SPG_MATCH_NAME,  /* author_name */
    SPG_MATCH_ID     /* author, authorId */
} spg_type_match;

/* `type` may be NULL. */
spg_type_match spg_match_type(const spg_columns *table, int64_t column, const char *type);

/* The column that matches best, and at least as well as `least`; or -1. A tie is refused, with
 * `flag` as the remedy. */
SPG_MUST_USE spg_status spg_find_column_of_type(const spg_columns *table, const char *type,
                                                spg_type_match least, const char *flag,
                                                int64_t *column, spg_error *error);

#endif
