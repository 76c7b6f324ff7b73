/* Every column of a table with a row for some of the nodes, as text with a type. */
#ifndef SPG_IO_FORMATS_NODE_COLUMNS_H
#define SPG_IO_FORMATS_NODE_COLUMNS_H

#include "graph/names/names.h"

#include <spargo/read.h>

/* Each holds all values of those before it, but for booleans. */
typedef enum spg_column_type {
    SPG_COLUMN_EMPTY,
    SPG_COLUMN_BOOLEAN,
    SPG_COLUMN_INTEGER,
    SPG_COLUMN_REAL,
    SPG_COLUMN_TEXT
} spg_column_type;

/* Starts zeroed. The key is not among the columns. */
typedef struct spg_node_columns {
    spg_dictionary headings;
    spg_column_type *types;
    spg_dictionary cells;
    int64_t *cell_of; /* for each node and column, counted from 1; 0 where it is missing */
} spg_node_columns;

/* Rows that name no node are left out, and a plain list has no columns. Release the columns
 * whatever the outcome. */
SPG_MUST_USE spg_status spg_read_node_columns(const char *path, const spg_names *nodes,
                                              const spg_text_options *options,
                                              spg_node_columns *columns, spg_error *error);
void spg_node_columns_release(spg_node_columns *columns);

/* NULL for a missing value. */
static inline spg_text spg_node_cell(const spg_node_columns *columns, int64_t node, int64_t column)
{
    const int64_t cell = columns->cell_of[node * columns->headings.count + column];
    return cell > 0 ? spg_dictionary_text(&columns->cells, cell - 1) : (spg_text){NULL, 0};
}

#endif
