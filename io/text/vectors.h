/* Vectors that stand in one cell, as 1,0,0 or [0.5 0.25] do. */
#ifndef SPG_IO_TEXT_VECTORS_H
#define SPG_IO_TEXT_VECTORS_H

#include "io/columns/columns.h"

/* The next element, which it takes off `cell`; empty at the end. */
spg_text spg_next_element(spg_text *cell);

/* The length of the vector in each sampled cell of a column; 0 where it holds anything else. */
int64_t spg_vector_length(const spg_columns *table, int64_t column);

#endif
