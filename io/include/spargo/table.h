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

/* The same table with a first column of text: each of its values is a position in `categories`, or
 * negative for an empty cell. Formats that hold only numbers get the positions. */
SPG_API SPG_MUST_USE spg_status spg_table_with_categories(const spg_table *table,
                                                          const spg_names *categories,
                                                          spg_table **result, spg_error *error);

/* The same table with another heading than "node" above its rows' names. */
SPG_API SPG_MUST_USE spg_status spg_table_with_key(const spg_table *table, const char *heading,
                                                   spg_table **result, spg_error *error);

/* Borrowed from the table. */
SPG_API const spg_tensor *spg_table_values(const spg_table *table);
SPG_API const spg_names *spg_table_rows(const spg_table *table);
SPG_API const spg_names *spg_table_columns(const spg_table *table);
SPG_API const spg_names *spg_table_categories(const spg_table *table); /* NULL for none */
SPG_API const char *spg_table_key(const spg_table *table);

/* The rows at `positions`, an int32 or int64 vector, in that order. */
SPG_API SPG_MUST_USE spg_status spg_table_select(const spg_table *table,
                                                 const spg_tensor *positions, spg_table **result,
                                                 spg_error *error);

SPG_END_DECLARATIONS

#endif
