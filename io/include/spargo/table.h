/* A table: a matrix with names for its rows and columns. Features arrive as one, and results leave
 * as one. */
#ifndef SPARGO_TABLE_H
#define SPARGO_TABLE_H

#include <spargo/names.h>

SPG_BEGIN_DECLARATIONS

typedef struct spg_table spg_table;

/* Shares `values`, a real matrix or a vector that stands for one column. NULL `rows` numbers them
 * from 0, and NULL `columns` calls them x0, x1, ... */
SPG_API SPG_MUST_USE spg_status spg_table_create(const spg_tensor *values, const spg_names *rows,
                                                 const spg_names *columns, spg_table **result,
                                                 spg_error *error);
SPG_API void spg_table_release(spg_table *table);

/* Borrowed from the table. */
SPG_API const spg_tensor *spg_table_values(const spg_table *table);
SPG_API const spg_names *spg_table_rows(const spg_table *table);
SPG_API const spg_names *spg_table_columns(const spg_table *table);

/* The rows at `positions`, an int32 or int64 vector, in that order. */
SPG_API SPG_MUST_USE spg_status spg_table_select(const spg_table *table,
                                                 const spg_tensor *positions, spg_table **result,
                                                 spg_error *error);

SPG_END_DECLARATIONS

#endif
