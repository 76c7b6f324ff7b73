/* The inside of a table. */
#ifndef SPG_IO_FORMATS_TABLE_H
#define SPG_IO_FORMATS_TABLE_H

#include "dense/tensor.h"
#include "graph/model/frame.h"

#include <spargo/table.h>

struct spg_table {
    spg_tensor *values; /* a matrix, or a vector for one column */
    spg_names *rows, *columns;
    spg_names *categories; /* may be NULL */
    /* Bit c is set where column c holds positions among the categories; or integers, in any dtype.
     */
    uint64_t category_columns, whole_columns;
    spg_name_buffer key; /* the heading of the rows' names */
    spg_frame *lead;     /* unless NULL, these columns are written in place of those names */
};

static inline bool spg_has_column(uint64_t columns, int64_t column)
{
    return column < 64 && columns >> column & 1;
}

/* The columns before the values: the rows' names, or those of the lead. */
static inline int64_t spg_count_keys(const spg_table *table)
{
    return table->lead ? table->lead->count : 1;
}

/* The text in one of those, whose heading is in row -1. It is empty for a null. `is_text` may be
 * NULL. */
spg_text spg_key_text(const spg_table *table, int64_t row, int64_t key, spg_name_buffer *buffer,
                      bool *is_text);

/* Where a cell lies among the elements of a table's values. */
static inline int64_t spg_cell_position(const spg_tensor *values, int64_t row, int64_t column)
{
    return row * spg_stride_of(values, 0) +
           (values->geometry.dims == 2 ? column * spg_stride_of(values, 1) : 0);
}

#endif
