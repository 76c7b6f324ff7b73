#include "io/text/cells.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"
#include "dense/tensor.h"
#include "graph/model/precision.h"
#include "io/bytes/encoding.h"
#include "io/text/numbers.h"
#include "io/text/scan.h"
#include "io/text/vectors.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

typedef struct spg_cell_block {
    void *values;
    int64_t first_row, rows;
} block;

typedef struct reader {
    const spg_sample *sample;
    int64_t key;
    spg_cells *cells;
    spg_dictionary keys;
    spg_utf8_checker checker;
} reader;

typedef struct keyed_row {
    spg_text key;
    int64_t line;
} keyed_row;

typedef struct piece {
    block block;
    spg_text *cells;
    spg_column_facts *facts; /* their lines count from 1 within the chunk */
    keyed_row *rows;
    int64_t row_capacity;
    int64_t *emptied_lines, emptied_count, emptied_capacity;
} piece;

static void record_non_number(spg_column_facts *facts, spg_text cell, int64_t line)
{
    if (spg_is_missing(cell)) {
        facts->missing_line = facts->missing_line ? facts->missing_line : line;
    } else if (!facts->text_line) {
        facts->text_line = line;
        snprintf(facts->text.text, sizeof facts->text.text, "%.*s", SPG_QUOTED(cell));
    }
}

SPG_INLINE double parse_cell(const reader *self, spg_text cell, int64_t line,
                             spg_column_facts *facts)
{
    const spg_dialect *dialect = &self->sample->dialect;
    const double largest = self->cells->dtype == SPG_FLOAT32 ? FLT_MAX * (1 + 0x1p-25) : DBL_MAX;
    double value = 0;
    const bool number = spg_parse_number(cell, dialect->delimiter != ',', &value) && !isnan(value);
    facts->has_number |= number;
    facts->needs_float64 |= spg_needs_float64(value);
    if (!facts->negative_line && value < 0)
        facts->negative_line = line;
    if (!number || fabs(value) > largest || spg_looks_grouped(cell, dialect->grouping))
        record_non_number(facts, cell, line);
    return number ? value : NAN;
}

static spg_status parse_vector(const reader *self, const spg_row *row, int64_t column,
                               int64_t first, piece *own, spg_error *error)
{
    const int64_t width = spg_width_of(self->cells, column);
    const bool is_missing = spg_is_missing(row->cells[column]);
    spg_text rest = is_missing ? spg_text_of("") : row->cells[column];
    bool is_short = false;
    for (int64_t i = 0; i < width; i++) {
        const spg_text element = spg_next_element(&rest);
        is_short |= element.length == 0 && !is_missing;
        spg_set_real(own->block.values, self->cells->dtype, first + i,
                     parse_cell(self, element, row->line + 1, &own->facts[column]));
    }
    if (is_short || spg_next_element(&rest).length > 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the vector in column %s does not have %" PRId64
                        " numbers, as those above it do; mend the row",
                        spg_label_column(&self->sample->table, column).text, width);
    return SPG_OK;
}

static spg_status parse_row(const reader *self, const spg_row *row, piece *own, spg_error *error)
{
    const int64_t columns = self->cells->columns, *starts = self->cells->starts;
    const int64_t first = own->block.rows * starts[columns];
    for (int64_t column = 0; column < columns; column++) {
        if (spg_width_of(self->cells, column) > 1)
            SPG_TRY(parse_vector(self, row, column, first + starts[column], own, error));
        else
            spg_set_real(own->block.values, self->cells->dtype, first + starts[column],
                         parse_cell(self, row->cells[column], row->line + 1, &own->facts[column]));
    }
    own->rows[own->block.rows++] = (keyed_row){row->cells[spg_max_i64(self->key, 0)], row->line};
    return SPG_OK;
}

static spg_status prepare_piece(const reader *self, const spg_chunk *chunk, piece *own,
                                spg_error *error)
{
    const int64_t columns = self->cells->columns;
    /* A row takes a byte for each column at the least, however many lines are empty. */
    const int64_t most_rows =
        spg_min_i64(chunk->lines, (chunk->cursor.end - chunk->cursor.at) / columns + 1);
    own->cells = own->cells ? own->cells : spg_alloc(columns, sizeof *own->cells);
    own->facts = own->facts ? own->facts : spg_alloc(columns, sizeof *own->facts);
    own->block =
        (block){spg_arena_take(&self->cells->arena, most_rows * self->cells->starts[columns],
                               spg_dtype_size(self->cells->dtype)),
                0, 0};
    if (!own->cells || !own->facts || !own->block.values)
        return spg_out_of_memory(error);
    own->emptied_count = 0;
    memset(own->facts, 0, columns * sizeof *own->facts);
    return spg_reserve(&own->rows, &own->row_capacity, most_rows, sizeof *own->rows, error);
}

/* Records the rows of empty cells among the lines that were passed over on the way to `next`. */
static spg_status record_emptied(const spg_dialect *dialect, spg_cursor passed, const spg_row *next,
                                 piece *own, spg_error *error)
{
    while (!next->text.start || passed.line < next->line) {
        spg_cursor line = passed;
        spg_row row = {0};
        if (!spg_next_line(&passed).start)
            break;
        line.end = passed.at;
        SPG_TRY(spg_next_row(&line, dialect, &row, error));
        SPG_TRY(spg_reserve(&own->emptied_lines, &own->emptied_capacity, own->emptied_count + 1,
                            sizeof *own->emptied_lines, error));
        if (row.emptied_line)
            own->emptied_lines[own->emptied_count++] = row.emptied_line - 1;
    }
    return SPG_OK;
}

static spg_status parse_chunk(void *state, spg_chunk *chunk, void *result)
{
    const reader *self = state;
    piece *own = result;
    SPG_TRY(prepare_piece(self, chunk, own, &chunk->error));
    for (spg_row row = {.cells = own->cells, .capacity = self->cells->columns};;) {
        const spg_cursor before = chunk->cursor;
        const spg_status status = spg_next_full_row(&chunk->cursor, &self->sample->dialect,
                                                    row.capacity, &row, &chunk->error);
        chunk->fault_line = row.line;
        if (status == SPG_OK && row.emptied_line)
            SPG_TRY(record_emptied(&self->sample->dialect, before, &row, own, &chunk->error));
        if (status != SPG_OK || !row.text.start)
            return status;
        row.emptied_line = 0;
        SPG_TRY(parse_row(self, &row, own, &chunk->error));
    }
}

static void merge_facts(spg_column_facts *known, const spg_column_facts *found,
                        int64_t lines_before)
{
    known->has_number |= found->has_number;
    known->needs_float64 |= found->needs_float64;
    if (!known->missing_line && found->missing_line)
        known->missing_line = lines_before + found->missing_line;
    if (!known->negative_line && found->negative_line)
        known->negative_line = lines_before + found->negative_line;
    if (!known->text_line && found->text_line) {
        known->text_line = lines_before + found->text_line;
        known->text = found->text;
    }
}

static spg_status collect_piece(void *state, spg_chunk *chunk, void *result)
{
    reader *self = state;
    spg_cells *cells = self->cells;
    piece *own = result;
    for (int64_t column = 0; column < cells->columns; column++)
        merge_facts(&cells->facts[column], &own->facts[column], chunk->first_line - 1);
    SPG_TRY(spg_reserve(&cells->blocks, &cells->block_capacity, cells->block_count + 1,
                        sizeof(block), &chunk->error));
    SPG_TRY(spg_reserve(&cells->lines, &cells->line_capacity, cells->rows + own->block.rows,
                        sizeof(int64_t), &chunk->error));
    SPG_TRY(spg_reserve(&cells->emptied_lines, &cells->emptied_capacity,
                        cells->emptied_count + own->emptied_count, sizeof(int64_t), &chunk->error));
    for (int64_t i = 0; i < own->emptied_count; i++)
        cells->emptied_lines[cells->emptied_count++] = chunk->first_line + own->emptied_lines[i];
    own->block.first_row = cells->rows;
    cells->blocks[cells->block_count++] = own->block;
    for (const keyed_row *row = own->rows; row < own->rows + own->block.rows; row++) {
        chunk->fault_line = row->line;
        cells->lines[cells->rows++] = chunk->first_line + row->line;
        if (self->key >= 0) {
            SPG_TRY(spg_require_utf8(&self->checker, row->key, &chunk->error));
            SPG_TRY(spg_dictionary_append(&self->keys, row->key, &chunk->error));
        }
    }
    return SPG_OK;
}

static void release_piece(void *result)
{
    piece *own = result;
    spg_free(own->cells);
    spg_free(own->facts);
    spg_free(own->rows);
    spg_free(own->emptied_lines);
}

spg_status spg_read_cells(spg_input *input, const spg_sample *sample, int64_t key, spg_dtype dtype,
                          spg_cells *cells, spg_error *error)
{
    static const spg_scan_job JOB = {.piece_size = sizeof(piece),
                                     .parse = parse_chunk,
                                     .collect = collect_piece,
                                     .release = release_piece};
    spg_status status;
    *cells = (spg_cells){.dtype = dtype,
                         .columns = sample->columns,
                         .facts = spg_alloc_zeroed(sample->columns, sizeof *cells->facts),
                         .starts = spg_alloc_zeroed(sample->columns + 1, sizeof *cells->starts)};
    if (!cells->facts || !cells->starts)
        return spg_out_of_memory(error);
    for (int64_t column = 0; column < sample->columns; column++)
        cells->starts[column + 1] =
            cells->starts[column] +
            (column == key ? 1 : spg_max_i64(1, spg_vector_length(&sample->table, column)));
    reader self = {.sample = sample, .key = key, .cells = cells};
    SPG_TRY_OR_CLEANUP(spg_scan(input, sample->data, &JOB, &self, error));
    if (key >= 0)
        status = spg_names_adopt_texts(&self.keys, &cells->keys, error);
cleanup:
    spg_dictionary_clear(&self.keys);
    spg_utf8_checker_close(&self.checker);
    return status;
}

void spg_cells_release(spg_cells *cells)
{
    spg_free(cells->facts);
    spg_free(cells->starts);
    spg_names_release(cells->keys);
    spg_free(cells->lines);
    spg_free(cells->emptied_lines);
    spg_free(cells->blocks);
    spg_arena_clear(&cells->arena);
}

spg_status spg_gather_cells(const spg_cells *cells, const int64_t *columns, int64_t count,
                            spg_dtype dtype, spg_tensor **matrix, spg_error *error)
{
    int64_t width = 0;
    for (int64_t i = 0; i < count; i++)
        width += spg_width_of(cells, columns[i]);
    SPG_TRY(spg_empty_matrix(dtype, cells->rows, width, matrix, error));
    void *gathered = spg_elements(*matrix);
    const spg_dtype parsed = cells->dtype;
    const int64_t *starts = cells->starts, stride = starts[cells->columns];
#pragma omp parallel for num_threads(spg_threads_for(cells->rows *width))
    for (int64_t b = 0; b < cells->block_count; b++) {
        const block source = cells->blocks[b];
        for (int64_t row = 0, next = source.first_row * width; row < source.rows; row++)
            for (int64_t i = 0; i < count; i++)
                for (int64_t at = starts[columns[i]]; at < starts[columns[i] + 1]; at++)
                    spg_set_real(gathered, dtype, next++,
                                 spg_real_at(source.values, parsed, row * stride + at));
    }
    return SPG_OK;
}
