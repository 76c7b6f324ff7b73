/* The edges in lines of text. */
#include "io/formats/edge_reader.h"

#include "core/error.h"
#include "core/memory.h"
#include "io/formats/edge_attributes.h"
#include "io/text/id_pairs.h"
#include "io/text/numbers.h"

/* An id that reads the same as a 32-bit number and as text. */
static bool parse_plain_id(spg_text cell, int32_t *id)
{
    int64_t value;
    if (!spg_parse_integer(cell, &value) || value != (int32_t)value)
        return false;
    *id = (int32_t)value;
    const char lead = cell.start[cell.start[0] == '-'];
    return lead != '+' && (lead != '0' || cell.length == 1);
}

static spg_status parse_row_weight(const spg_edge_reader *self, const spg_row *row,
                                   spg_edge_piece *own, spg_error *error)
{
    double *weight = (double *)own->ends.run.values + own->ends.run.count;
    const spg_text cell = row->cells[self->columns.weight];
    const spg_text spelt = self->attribute.start ? spg_find_attribute(cell, self->attribute) : cell;
    *weight = 1; /* NetworkX's default */
    own->weighted_rows += spelt.start != NULL;
    return spelt.start ? spg_parse_weight(self->file, spelt, &self->sample.dialect, weight, error)
                       : SPG_OK;
}

spg_status spg_parse_direction(spg_text cell, spg_edge_piece *own, spg_error *error)
{
    const int type = spg_text_among(cell, SPG_DIRECTION_WORDS);
    if (type < 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the edge's direction is \"%.*s\"; write Directed or Undirected",
                        SPG_QUOTED(cell));
    SPG_TRY(spg_reserve(&own->undirected, &own->undirected_capacity, own->ends.run.count + 1,
                        sizeof *own->undirected, error));
    own->undirected[own->ends.run.count] = type < SPG_FIRST_DIRECTED;
    own->undirected_rows += type < SPG_FIRST_DIRECTED;
    return SPG_OK;
}

static spg_status queue_ends(const spg_edge_reader *self, const spg_row *row, spg_edge_piece *own,
                             spg_error *error)
{
    const int64_t source = self->columns.source, target = self->columns.target;
    const spg_text *cells = row->cells;
    SPG_TRY(spg_queue_id(&self->book, &own->ends,
                         (spg_waiting_id){cells[source], 2 * own->ends.run.count, row->line},
                         error));
    return spg_queue_id(&self->book, &own->ends,
                        (spg_waiting_id){cells[target], 2 * own->ends.run.count + 1, row->line},
                        error);
}

static void take_plain_pairs(const spg_edge_reader *self, spg_cursor *cursor, spg_entry_run *run)
{
    const spg_pair_form form = {self->separator, 0, {INT32_MAX, INT32_MAX}};
    run->count += spg_scan_id_pairs(cursor, form, (int32_t *)run->rows + run->count,
                                    (int32_t *)run->columns + run->count);
}

/* Takes lines of two ids and a number for as long as they are plain. */
static void take_plain_triples(const spg_edge_reader *self, spg_cursor *cursor, spg_entry_run *run)
{
    const char *at = cursor->at, *end = cursor->end, separator = self->separator;
    int32_t *sources = run->rows, *targets = run->columns;
    double *weights = run->values, third;
    int64_t count = run->count;
    for (const char *next; at < end; at = next, count++) {
        next = spg_scan_plain_line(at, end, separator, sources + count, targets + count, &third);
        if (!next || (weights && !spg_weight_is_acceptable(self->file, third)))
            break;
        if (weights)
            weights[count] = third;
    }
    cursor->at = at;
    cursor->line += count - run->count;
    run->count = count;
}

/* Passes over the rows that are dropped. */
static spg_status next_edge(const spg_edge_reader *self, spg_cursor *cursor, spg_row *row,
                            spg_edge_piece *own, spg_error *error)
{
    for (bool is_edge = false; !is_edge;) {
        SPG_TRY(spg_next_full_row(cursor, &self->sample.dialect, self->sample.columns, row, error));
        if (!row->text.start)
            break;
        SPG_TRY(spg_check_ends(&self->id_rules, row, &own->tally, &is_edge, error));
    }
    return SPG_OK;
}

/* Stops, with `named` newly set, at an id that a piece of integers cannot hold. */
static spg_status parse_rows(const spg_edge_reader *self, spg_chunk *chunk, spg_edge_piece *own)
{
    spg_cursor cursor = chunk->cursor;
    spg_entry_run *run = &own->ends.run;
    spg_row row = {.cells = own->cells, .capacity = self->sample.columns};
    own->tally = (spg_id_tally){0};
    for (run->count = own->weighted_rows = own->undirected_rows = 0;; run->count++) {
        if (self->separator && !own->ends.named)
            (self->sample.columns == 2 ? take_plain_pairs : take_plain_triples)(self, &cursor, run);
        const spg_status status = next_edge(self, &cursor, &row, own, &chunk->error);
        chunk->fault_line = row.line;
        if (status != SPG_OK || !row.text.start)
            return status;
        if (own->ends.named) {
            SPG_TRY(queue_ends(self, &row, own, &chunk->error));
        } else if (!parse_plain_id(row.cells[self->columns.source],
                                   (int32_t *)run->rows + run->count) ||
                   !parse_plain_id(row.cells[self->columns.target],
                                   (int32_t *)run->columns + run->count)) {
            own->ends.named = true;
            return SPG_OK;
        }
        if (self->columns.weight >= 0)
            SPG_TRY(parse_row_weight(self, &row, own, &chunk->error));
        if (self->fields.count > 0)
            SPG_TRY(
                spg_take_line_fields(&self->fields, &row, run->count, &own->fields, &chunk->error));
        if (self->columns.direction >= 0)
            SPG_TRY(spg_parse_direction(row.cells[self->columns.direction], own, &chunk->error));
    }
}

spg_status spg_parse_edge_lines(void *reader, spg_chunk *chunk, void *piece)
{
    spg_edge_reader *self = reader;
    spg_edge_piece *own = piece;
    if (!own->cells && !(own->cells = spg_alloc(self->sample.columns, sizeof *own->cells)))
        return spg_out_of_memory(&chunk->error);
    const bool named = own->ends.named = self->start_named || self->book.named;
    SPG_TRY(spg_edge_list_new_run(
        &self->file->edges, chunk->lines, named && spg_ids_need_wide(&self->book),
        self->columns.weight >= 0 ? sizeof(double) : 0, &own->ends.run, &chunk->error));
    SPG_TRY(spg_start_field_piece(&self->fields, chunk->lines, &own->fields, &chunk->error));
    SPG_TRY(parse_rows(self, chunk, own));
    if (own->ends.named != named) /* a name turned up among the integers, so start over */
        SPG_TRY(parse_rows(self, chunk, own));
    return own->ends.named ? spg_look_up_ids(&self->book, &own->ends, &chunk->error) : SPG_OK;
}

void spg_plan_edge_lines(spg_edge_reader *self)
{
    const spg_sample *sample = &self->sample;
    const spg_edge_roles *columns = &self->columns;
    int32_t id;
    for (int64_t i = 0; i < sample->row_count; i++)
        self->start_named |= !parse_plain_id(spg_cell(&sample->rows[i], columns->source), &id) ||
                             !parse_plain_id(spg_cell(&sample->rows[i], columns->target), &id);
    if (columns->source == 0 && columns->target == 1 && sample->columns <= 3 &&
        columns->direction < 0 && self->fields.count == 0 && !self->attribute.start &&
        sample->dialect.delimiter_tail.length == 0 && sample->dialect.grouping != '.' &&
        (columns->weight < 0 || columns->weight == 2) &&
        strpbrk(sample->dialect.comment, "0123456789") == NULL)
        self->separator = *spg_text_end(sample->rows[0].cells[0]);
    if (self->separator != sample->dialect.delimiter &&
        !(sample->dialect.delimiter == SPG_BLANKS && self->separator == '\t'))
        self->separator = 0;
}
