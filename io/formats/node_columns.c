#include "io/formats/node_columns.h"

#include "core/context.h"
#include "core/decimal.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/encoding.h"
#include "io/formats/fields.h"
#include "io/formats/name_list.h"
#include "io/text/numbers.h"

typedef struct reader {
    const spg_names *nodes;
    spg_node_columns *result;
    spg_sample sample;
    int64_t *used, count; /* the result's columns, and then the key */
    bool *seen;           /* of each node */
    int64_t matched, extras;
    spg_utf8_checker checker;
} reader;

/* A code such as 007, or an integer that 64 bits cannot hold, stays text. */
static spg_column_type type_of_text(spg_text cell)
{
    spg_whole whole;
    double real;
    const char *digits = cell.start + (*cell.start == '-');
    if (spg_text_among(cell, (const char *[]){"true", "false", NULL}) >= 0)
        return SPG_COLUMN_BOOLEAN;
    if (spg_decimal_parse(cell.start, spg_text_end(cell), &real) != spg_text_end(cell) ||
        !isfinite(real) ||
        (digits + 1 < spg_text_end(cell) && digits[0] == '0' && spg_is_digit(digits[1])))
        return SPG_COLUMN_TEXT;
    for (const char *at = digits; at < spg_text_end(cell); at++)
        if (!spg_is_digit(*at))
            return SPG_COLUMN_REAL;
    return spg_parse_whole(cell, &whole) == SPG_WHOLE && spg_whole_fits_int64(whole)
               ? SPG_COLUMN_INTEGER
               : SPG_COLUMN_TEXT;
}

static spg_column_type join_types(spg_column_type a, spg_column_type b)
{
    const bool mixes_booleans =
        a != SPG_COLUMN_EMPTY && (a == SPG_COLUMN_BOOLEAN) != (b == SPG_COLUMN_BOOLEAN);
    return mixes_booleans ? SPG_COLUMN_TEXT : a > b ? a : b;
}

static spg_status add_cell(reader *self, int64_t node, int64_t column, spg_text cell,
                           spg_error *error)
{
    spg_node_columns *result = self->result;
    const spg_id_type stored = spg_id_type_of(&self->sample, self->used[column]);
    if (cell.length == 0)
        return SPG_OK;
    SPG_TRY(spg_require_utf8(&self->checker, cell, error));
    SPG_TRY(spg_dictionary_append(&result->cells, cell, error));
    result->cell_of[node * self->count + column] = result->cells.count;
    if (stored == SPG_ID_FLOAT32 || stored == SPG_ID_FLOAT64)
        result->types[column] = SPG_COLUMN_REAL;
    else if (spg_is_textual(stored))
        result->types[column] = SPG_COLUMN_TEXT;
    else if (!spg_is_missing(cell))
        result->types[column] = join_types(result->types[column], type_of_text(cell));
    return SPG_OK;
}

static spg_status add_row(void *state, const spg_row *row, spg_error *error)
{
    reader *self = state;
    const spg_text key = row->cells[self->used[self->count]];
    const int64_t node = spg_names_find_text(self->nodes, key);
    self->extras += node < 0;
    if (node < 0)
        return SPG_OK;
    if (self->seen[node])
        return SPG_FAIL(error, SPG_ERROR_INPUT, "\"%.*s\" has more than one row; keep one of them",
                        SPG_QUOTED(key));
    self->seen[node] = true;
    self->matched++;
    for (int64_t column = 0; column < self->count; column++)
        SPG_TRY(add_cell(self, node, column, row->cells[self->used[column]], error));
    return SPG_OK;
}

static spg_status choose_columns(reader *self, int64_t key, spg_error *error)
{
    const spg_sample *sample = &self->sample;
    spg_column_list aside = {0};
    for (int64_t column = 0; column < sample->columns; column++) {
        spg_name_buffer buffer;
        const spg_text heading = spg_heading_of(sample, column, &buffer);
        if (column == key)
            continue;
        if (column < spg_count_index_columns(&sample->table) ||
            spg_dictionary_find(&self->result->headings, heading) >= 0 ||
            (sample->arrow && !spg_arrow_is_scalar(sample->arrow->fields[column].type.values))) {
            spg_list_column(&aside, &sample->table, column);
            continue;
        }
        SPG_TRY(spg_require_utf8(&self->checker, heading, error));
        SPG_TRY(spg_dictionary_append(&self->result->headings, heading, error));
        self->used[self->count++] = column;
    }
    self->used[self->count] = key;
    if (aside.count > 0)
        spg_note("set aside column%s %s", spg_plural(aside.count), aside.text);
    return SPG_OK;
}

/* NA is a missing number, but in a column of text it may be Namibia. */
static void drop_missing_numbers(const reader *self)
{
    spg_node_columns *result = self->result;
    for (int64_t i = 0; i < self->nodes->count * self->count; i++)
        if (result->cell_of[i] && result->types[i % self->count] != SPG_COLUMN_TEXT &&
            spg_is_missing(spg_dictionary_text(&result->cells, result->cell_of[i] - 1)))
            result->cell_of[i] = 0;
}

static spg_status read_rows(reader *self, spg_input *input, spg_error *error)
{
    spg_node_columns *result = self->result;
    int64_t key;
    SPG_TRY(spg_sample_name_list(input, self->nodes, &self->sample, &key, error));
    if (key < 0)
        return SPG_OK;
    self->used = spg_alloc(self->sample.columns, sizeof *self->used);
    self->seen = spg_alloc_zeroed(self->nodes->count, sizeof *self->seen);
    result->types = spg_alloc_zeroed(self->sample.columns, sizeof *result->types);
    result->cell_of =
        spg_alloc_zeroed(self->nodes->count, self->sample.columns * sizeof *result->cell_of);
    if (!self->used || !self->seen || !result->types || !result->cell_of)
        return spg_out_of_memory(error);
    SPG_TRY(choose_columns(self, key, error));
    SPG_TRY(
        spg_for_each_row(input, &self->sample, self->used, self->count + 1, add_row, self, error));
    if (self->matched == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the rows name none of the graph's nodes; check that the files belong "
                        "together, or name the key with --node-column");
    drop_missing_numbers(self);
    spg_note("attributes of the nodes in column %s",
             spg_label_column(&self->sample.table, key).text);
    if (self->extras > 0)
        spg_note("left out %" PRId64 " row%s of nodes that the graph lacks", self->extras,
                 spg_plural(self->extras));
    return SPG_OK;
}

spg_status spg_read_node_columns(const char *path, const spg_names *nodes,
                                 const spg_text_options *options, spg_node_columns *columns,
                                 spg_error *error)
{
    spg_input input;
    reader self = {nodes, columns};
    spg_status status = spg_open_table(path, options, &input, error);
    if (status == SPG_OK)
        status = read_rows(&self, &input, error);
    spg_sample_release(&self.sample);
    spg_free(self.used);
    spg_free(self.seen);
    spg_utf8_checker_close(&self.checker);
    return spg_input_close(&input, status, error);
}

void spg_node_columns_release(spg_node_columns *columns)
{
    spg_dictionary_clear(&columns->headings);
    spg_dictionary_clear(&columns->cells);
    spg_free(columns->types);
    spg_free(columns->cell_of);
}
