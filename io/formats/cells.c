#include "io/formats/cell_reader.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"
#include "io/text/numbers.h"
#include "io/text/vectors.h"

#include <stdio.h>

void spg_record_non_number(spg_column_facts *facts, spg_text cell, int64_t line)
{
    if (spg_is_missing(cell)) {
        facts->missing_line = facts->missing_line ? facts->missing_line : line;
    } else if (!facts->text_line) {
        facts->text_line = line;
        snprintf(facts->text.text, sizeof facts->text.text, "%.*s", SPG_QUOTED(cell));
    }
}

spg_status spg_prepare_cell_piece(const spg_cell_reader *self, int64_t most_rows,
                                  spg_cell_piece *own, spg_error *error)
{
    const int64_t columns = self->cells->columns;
    own->cells = own->cells ? own->cells : spg_alloc(columns, sizeof *own->cells);
    own->facts = own->facts ? own->facts : spg_alloc(columns, sizeof *own->facts);
    own->block = (spg_cell_block){spg_arena_take(&self->cells->arena,
                                                 most_rows * self->cells->starts[columns],
                                                 spg_dtype_size(self->cells->dtype)),
                                  0, 0};
    if (!own->cells || !own->facts || !own->block.values)
        return spg_out_of_memory(error);
    own->emptied_count = 0;
    memset(own->facts, 0, columns * sizeof *own->facts);
    return spg_reserve(&own->rows, &own->row_capacity, most_rows, sizeof *own->rows, error);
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
    spg_cell_reader *self = state;
    spg_cells *cells = self->cells;
    spg_cell_piece *own = result;
    for (int64_t column = 0; column < cells->columns; column++)
        merge_facts(&cells->facts[column], &own->facts[column], chunk->first_line - 1);
    SPG_TRY(spg_reserve(&cells->blocks, &cells->block_capacity, cells->block_count + 1,
                        sizeof(spg_cell_block), &chunk->error));
    SPG_TRY(spg_reserve(&cells->lines, &cells->line_capacity, cells->rows + own->block.rows,
                        sizeof(int64_t), &chunk->error));
    SPG_TRY(spg_reserve(&cells->emptied_lines, &cells->emptied_capacity,
                        cells->emptied_count + own->emptied_count, sizeof(int64_t), &chunk->error));
    for (int64_t i = 0; i < own->emptied_count; i++)
        cells->emptied_lines[cells->emptied_count++] = chunk->first_line + own->emptied_lines[i];
    own->block.first_row = cells->rows;
    cells->blocks[cells->block_count++] = own->block;
    for (const spg_keyed_row *row = own->rows; row < own->rows + own->block.rows; row++) {
        chunk->fault_line = row->line;
        cells->lines[cells->rows++] = chunk->first_line + row->line;
        if (self->key >= 0) {
            spg_name_buffer buffer;
            const spg_text key = chunk->columns
                                     ? spg_arrow_text(&chunk->columns[self->key],
                                                      chunk->first_row + row->line, &buffer)
                                     : row->key;
            SPG_TRY(spg_require_utf8(&self->checker, key, &chunk->error));
            SPG_TRY(spg_dictionary_append(&self->keys, key, &chunk->error));
        }
    }
    return SPG_OK;
}

static void release_piece(void *result)
{
    spg_cell_piece *own = result;
    spg_free(own->cells);
    spg_free(own->facts);
    spg_free(own->rows);
    spg_free(own->emptied_lines);
}

static int64_t measure_column(const spg_sample *sample, int64_t key, int64_t column)
{
    if (sample->arrow)
        return sample->arrow->fields[column].is_used ? sample->arrow->fields[column].width : 0;
    return column == key ? 1 : spg_max_i64(1, spg_vector_length(&sample->table, column));
}

spg_status spg_read_cells(spg_input *input, const spg_sample *sample, int64_t key, spg_dtype dtype,
                          spg_cells *cells, spg_error *error)
{
    const spg_scan_job job = {.piece_size = sizeof(spg_cell_piece),
                              .parse =
                                  sample->arrow ? spg_parse_cell_records : spg_parse_cell_lines,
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
        cells->starts[column + 1] = cells->starts[column] + measure_column(sample, key, column);
    spg_cell_reader self = {.sample = sample, .key = key, .cells = cells};
    SPG_TRY_OR_CLEANUP(spg_scan_table(input, sample, &job, &self, error));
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
        const spg_cell_block source = cells->blocks[b];
        for (int64_t row = 0, next = source.first_row * width; row < source.rows; row++)
            for (int64_t i = 0; i < count; i++)
                for (int64_t at = starts[columns[i]]; at < starts[columns[i] + 1]; at++)
                    spg_set_real(gathered, dtype, next++,
                                 spg_real_at(source.values, parsed, row * stride + at));
    }
    return SPG_OK;
}
