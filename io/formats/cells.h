/* All cells of a table of features, before anything is known of its columns. */
#ifndef SPG_IO_FORMATS_CELLS_H
#define SPG_IO_FORMATS_CELLS_H

#include "core/arena.h"
#include "graph/names/names.h"
#include "io/formats/table_file.h"

/* Lines are 0 where a column has no such cell. */
typedef struct spg_column_facts {
    bool has_number, needs_float64;
    int64_t missing_line, text_line, negative_line;
    spg_name_buffer text; /* the start of the first that is no number */
} spg_column_facts;

/* Starts zeroed. */
typedef struct spg_cells {
    spg_dtype dtype;
    int64_t rows, columns;
    spg_column_facts *facts;
    /* Column c has the numbers from starts[c] to starts[c + 1] of a row: several if it holds
     * vectors. */
    int64_t *starts;
    spg_names *keys; /* the text of the key column */
    int64_t *lines;  /* of each row */
    int64_t line_capacity;
    int64_t
        *emptied_lines; /* of the rows whose cells are all empty, which are not among the rows */
    int64_t emptied_count, emptied_capacity;
    struct spg_cell_block *blocks;
    int64_t block_count, block_capacity;
    spg_arena arena;
} spg_cells;

static inline int64_t spg_width_of(const spg_cells *cells, int64_t column)
{
    return cells->starts[column + 1] - cells->starts[column];
}

/* Reads each cell as a number of `dtype` or else NaN, and those of the column `key`, unless that is
 * negative, as text too. Of a columnar table it reads only the fields that are marked as in
 * use, and the others have a width of 0. Release the cells whatever the outcome. */
SPG_MUST_USE spg_status spg_read_cells(spg_input *input, const spg_sample *sample, int64_t key,
                                       spg_dtype dtype, spg_cells *cells, spg_error *error);
void spg_cells_release(spg_cells *cells);

/* The matrix of the numbers in some of the columns, in float32 or float64. */
SPG_MUST_USE spg_status spg_gather_cells(const spg_cells *cells, const int64_t *columns,
                                         int64_t count, spg_dtype dtype, spg_tensor **matrix,
                                         spg_error *error);

#endif
