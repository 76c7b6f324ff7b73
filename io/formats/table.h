/* The inside of a table. */
#ifndef SPG_IO_FORMATS_TABLE_H
#define SPG_IO_FORMATS_TABLE_H

#include "dense/tensor.h"
#include "graph/names/names.h"

#include <spargo/table.h>

struct spg_table {
    spg_tensor *values; /* a matrix, or a vector for one column */
    spg_names *rows, *columns;
    spg_names *categories; /* of the first column; NULL where that holds numbers */
    spg_name_buffer key;   /* the heading of the rows' names */
};

/* Where a cell lies among the elements of a table's values. */
static inline int64_t spg_cell_position(const spg_tensor *values, int64_t row, int64_t column)
{
    return row * spg_stride_of(values, 0) +
           (values->geometry.dims == 2 ? column * spg_stride_of(values, 1) : 0);
}

#endif
