/* The lines of a Matrix Market file below its size line. */
#include "io/formats/matrix_market.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/text/id_pairs.h"
#include "io/text/numbers.h"
#include "io/text/scan.h"

typedef struct reader {
    const spg_market_header *header;
    const spg_graph_file *graph;
    spg_edge_list *entries;
    int index_cells, value_cells;
    bool integers; /* all values so far are integers, and are kept as int64 */
} reader;

typedef struct piece {
    spg_entry_run run;
    bool integers;
} piece;

/* Where an integer file turns out to hold a fraction, nothing is truncated: all become reals. */
static void convert_to_reals(spg_entry_run run)
{
    for (int64_t i = 0; i < run.count; i++) {
        int64_t integer;
        memcpy(&integer, (char *)run.values + i * sizeof integer, sizeof integer);
        ((double *)run.values)[i] = (double)integer;
    }
}

static spg_status parse_values(const reader *self, const spg_text *cells, piece *own,
                               spg_error *error)
{
    spg_entry_run *run = &own->run;
    if (own->integers && spg_parse_integer(cells[0], (int64_t *)run->values + run->count))
        return SPG_OK;
    if (own->integers)
        convert_to_reals(*run);
    own->integers = false;
    for (int part = 0; part < self->value_cells; part++) {
        double *value = (double *)run->values + run->count * self->value_cells + part;
        if (self->graph)
            SPG_TRY(spg_parse_weight(self->graph, cells[part], &SPG_MARKET_DIALECT, value, error));
        else if (!spg_parse_number(cells[part], true, value))
            return SPG_FAIL(error, SPG_ERROR_INPUT, "the value \"%.*s\" is not a number",
                            SPG_QUOTED(cells[part]));
    }
    return SPG_OK;
}

static spg_status parse_entry(const reader *self, const spg_row *row, piece *own, spg_error *error)
{
    const int expected = self->index_cells + self->value_cells;
    if (row->count != expected)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "\"%.*s\" has %" PRId64
                        " number%s, but the banner calls for %d on each line",
                        SPG_QUOTED(row->text), row->count, spg_plural(row->count), expected);
    int64_t at[2] = {0, 0};
    if (self->index_cells >= 1)
        SPG_TRY(spg_parse_index(row->cells[0], self->header->rows, "row", &at[0], error));
    if (self->index_cells == 2)
        SPG_TRY(spg_parse_index(row->cells[1], self->header->columns, "column", &at[1], error));
    if (self->index_cells >= 1) {
        spg_set_index(own->run.rows, own->run.wide, own->run.count, at[0]);
        spg_set_index(own->run.columns, own->run.wide, own->run.count, at[1]);
    }
    return self->value_cells > 0 ? parse_values(self, row->cells + self->index_cells, own, error)
                                 : SPG_OK;
}

static void take_plain_pairs(const reader *self, spg_cursor *cursor, spg_entry_run *run)
{
    const spg_pair_form form = {
        ' ', 1, {(uint32_t)self->header->rows, (uint32_t)self->header->columns}};
    run->count += spg_scan_id_pairs(cursor, form, (int32_t *)run->rows + run->count,
                                    (int32_t *)run->columns + run->count);
}

/* Takes lines of a row, a column and a value for as long as they are plain and within bounds. */
static void take_plain_triples(const reader *self, spg_cursor *cursor, spg_entry_run *run)
{
    const uint32_t row_count = (uint32_t)self->header->rows,
                   column_count = (uint32_t)self->header->columns;
    const char *at = cursor->at, *end = cursor->end;
    int32_t *rows = run->rows, *columns = run->columns, row, column;
    double *values = run->values;
    int64_t count = run->count;
    for (const char *next; at < end; at = next, count++) {
        next = spg_scan_plain_line(at, end, ' ', &row, &column, values + count);
        if (!next || (uint32_t)--row >= row_count || (uint32_t)--column >= column_count ||
            (self->graph && !spg_weight_is_acceptable(self->graph, values[count])))
            break;
        rows[count] = row;
        columns[count] = column;
    }
    cursor->at = at;
    cursor->line += count - run->count;
    run->count = count;
}

static spg_status new_run(const reader *self, int64_t count, spg_entry_run *run, spg_error *error)
{
    const size_t value_size = self->value_cells * sizeof(double);
    const bool wide = spg_needs_wide(spg_max_i64(self->header->rows, self->header->columns));
    if (self->index_cells > 0)
        return spg_edge_list_new_run(self->entries, count, wide, value_size, run, error);
    *run = (spg_entry_run){.values = spg_arena_take(&self->entries->arena, count, value_size)};
    return run->values ? SPG_OK : spg_out_of_memory(error);
}

static spg_status parse_chunk(void *state, spg_chunk *chunk, void *result)
{
    const reader *self = state;
    piece *own = result;
    SPG_TRY(new_run(self, chunk->lines, &own->run, &chunk->error));
    own->integers = self->integers;
    const bool may_be_plain = self->index_cells == 2 && !own->run.wide;
    spg_cursor cursor = chunk->cursor;
    spg_row row = {.cells = (spg_text[4]){{0}}, .capacity = 4};
    for (own->run.count = 0;; own->run.count++) {
        if (may_be_plain && self->value_cells == 0)
            take_plain_pairs(self, &cursor, &own->run);
        else if (may_be_plain && self->value_cells == 1 && !own->integers)
            take_plain_triples(self, &cursor, &own->run);
        const spg_status status = spg_next_row(&cursor, &SPG_MARKET_DIALECT, &row, &chunk->error);
        chunk->fault_line = row.line;
        if (status != SPG_OK || !row.text.start)
            return status;
        SPG_TRY(parse_entry(self, &row, own, &chunk->error));
    }
}

static spg_status refuse_surplus(const reader *self, spg_chunk *chunk)
{
    spg_row row = {0};
    for (int64_t listed = self->entries->count; listed <= self->header->entries; listed++)
        SPG_TRY(spg_next_row(&chunk->cursor, &SPG_MARKET_DIALECT, &row, &chunk->error));
    chunk->fault_line = row.line;
    return SPG_FAIL(&chunk->error, SPG_ERROR_INPUT,
                    "there are more entries than the %" PRId64 " that the size line, line %" PRId64
                    ", promises",
                    self->header->entries, self->header->size_line);
}

static spg_status collect_piece(void *state, spg_chunk *chunk, void *result)
{
    reader *self = state;
    const piece *own = result;
    if (self->entries->count + own->run.count > self->header->entries)
        return refuse_surplus(self, chunk);
    if (own->integers && !self->integers)
        convert_to_reals(own->run);
    if (self->integers && !own->integers) {
        spg_note("read as real, since not every value is a 64-bit integer");
        for (int64_t i = 0; i < self->entries->run_count; i++)
            convert_to_reals(self->entries->runs[i]);
        self->integers = false;
    }
    return spg_edge_list_add_run(self->entries, own->run, &chunk->error);
}

spg_status spg_read_market_entries(spg_input *input, const spg_market_header *header,
                                   const spg_graph_file *graph, spg_edge_list *entries,
                                   spg_dtype *dtype, spg_error *error)
{
    static const spg_scan_job JOB = {
        .piece_size = sizeof(piece), .parse = parse_chunk, .collect = collect_piece};
    const bool complex = header->field == SPG_MARKET_COMPLEX;
    reader self = {.header = header,
                   .graph = graph && spg_wants_weights(graph) ? graph : NULL,
                   .entries = entries,
                   .index_cells = header->is_array ? 0 : 2 - header->is_vector,
                   .value_cells = (header->field != SPG_MARKET_PATTERN) + complex,
                   .integers = header->field == SPG_MARKET_INTEGER && !graph};
    if ((uint64_t)header->entries > spg_memory_limit() / sizeof(double))
        return SPG_FAIL_AT(input, header->size_line, error,
                           "the size line promises %" PRId64
                           " entries, more than this machine's memory holds",
                           header->entries);
    SPG_TRY(spg_scan(input, header->data, &JOB, &self, error));
    if (entries->count < header->entries)
        return SPG_FAIL_AT(input, header->size_line, error,
                           "the size line promises %" PRId64
                           " entries, but the file ends after %" PRId64 "; it may be truncated",
                           header->entries, entries->count);
    entries->weighted = self.value_cells > 0;
    *dtype = complex ? SPG_COMPLEX128 : self.integers ? SPG_INT64 : SPG_FLOAT64;
    return SPG_OK;
}
