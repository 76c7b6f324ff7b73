/* How users name a column in a flag, and how messages name and show columns. */
#ifndef SPG_IO_COLUMNS_NAMING_H
#define SPG_IO_COLUMNS_NAMING_H

#include "io/columns/columns.h"

/* The column that the user chose with `flag`: by its heading, or counted from 1. */
SPG_MUST_USE spg_status spg_chosen_column(const spg_columns *table, const char *flag,
                                          spg_text choice, int64_t *column, spg_error *error);

/* The same, for a choice that is known to be no heading. */
SPG_MUST_USE spg_status spg_numbered_column(const spg_columns *table, const char *flag,
                                            spg_text choice, int64_t *column, spg_error *error);

typedef struct spg_column_label {
    char text[96];
} spg_column_label;

/* The heading in quotes, else the column's number. */
spg_column_label spg_label_column(const spg_columns *table, int64_t column);

/* What to type in a shell, after a flag, to choose the column. */
spg_column_label spg_flag_value(const spg_columns *table, int64_t column);

/* The labels of the first few columns that were added. Starts zeroed. */
typedef struct spg_column_list {
    int64_t count;
    char text[400];
} spg_column_list;

void spg_list_column(spg_column_list *list, const spg_columns *table, int64_t column);

/* Fails with `doubt`, then the first rows under the columns' numbers, and then `remedy`. The lines
 * after the first are indented. */
SPG_MUST_USE spg_status spg_refuse_table(const spg_columns *table, const char *doubt,
                                         const char *remedy, spg_error *error);

#endif
