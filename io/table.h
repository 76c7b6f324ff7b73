/* The inside of a table. */
#ifndef SPG_IO_TABLE_H
#define SPG_IO_TABLE_H

#include "dense/tensor.h"
#include "graph/names/names.h"

#include <spargo/table.h>

struct spg_table {
    spg_tensor *values; /* a matrix, or a vector for one column */
    spg_names *rows, *columns;
    spg_names *categories; /* of the first column; NULL where that holds numbers */
    spg_name_buffer key;   /* the heading of the rows' names */
};

#endif
