/* Edge lists: a row for each edge, in a table of any dialect. */
#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/read/edge_rules.h"
#include "io/read/graph_file.h"
#include "io/read/ids.h"
#include "io/read/reverses.h"
#include "io/text/id_pairs.h"
#include "io/text/numbers.h"

typedef struct reader {
    spg_graph_file *file;
    spg_sample sample;
    spg_edge_columns columns;
    char separator;   /* of the lines that the fast path can take; 0 when there are none */
    bool start_named; /* the sample already shows an id that is no plain integer */

    spg_id_book book;
    bool *undirected; /* of each row, where a column says */
    int64_t undirected_capacity, undirected_rows, weighted_rows;
} reader;

typedef struct piece {
    spg_id_queue ends;
    spg_text *cells;
    bool *undirected; /* of each row, where a column says */
    int64_t undirected_capacity, undirected_rows, weighted_rows;
} piece;
_Static_assert(offsetof(piece, ends) == 0, "spg_review_ids takes a piece for its queue");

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

/* The text of the weight in {'weight': 1.5, ...} or {'weight': np.float64(1.5)}; NULL for none. */
static spg_text find_weight_attribute(spg_text cell)
{
    static const char KEY[] = "'weight':";
    const char *start = memmem(cell.start, cell.length, KEY, strlen(KEY)),
               *end = spg_text_end(cell);
    if (!start)
        return (spg_text){NULL, 0};
    const char *stop = start += strlen(KEY);
    for (; stop < end && !strchr(",})", *stop); stop++)
        if (*stop == '(')
            start = stop + 1;
    return spg_trim(spg_text_between(start, stop));
}

static spg_status parse_row_weight(const reader *self, const spg_row *row, piece *own,
                                   spg_error *error)
{
    double *weight = (double *)own->ends.run.values + own->ends.run.count;
    const spg_text cell = row->cells[self->columns.weight];
    const spg_text spelt = self->columns.attributes ? find_weight_attribute(cell) : cell;
    *weight = 1; /* NetworkX's default */
    own->weighted_rows += spelt.start != NULL;
    return spelt.start ? spg_parse_weight(self->file, spelt, &self->sample.dialect, weight, error)
                       : SPG_OK;
}

static spg_status parse_row_type(const reader *self, const spg_row *row, piece *own,
                                 spg_error *error)
{
    static const char *const TYPES[] = {"undirected", "directed", "", NULL};
    const spg_text cell = row->cells[self->columns.type];
    const int type = spg_text_among(cell, TYPES);
    if (type < 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the edge's type is \"%.*s\", not Directed or Undirected",
                        SPG_QUOTED(cell));
    SPG_TRY(spg_reserve(&own->undirected, &own->undirected_capacity, own->ends.run.count + 1,
                        sizeof *own->undirected, error));
    own->undirected[own->ends.run.count] = type == 0;
    own->undirected_rows += type == 0;
    return SPG_OK;
}

static bool repeats_heading(spg_text cell, spg_text heading)
{
    const size_t mark =
        cell.length == heading.length + 3 && spg_text_starts_with(cell, SPG_BYTE_ORDER_MARK) ? 3
                                                                                             : 0;
    return spg_text_equal((spg_text){cell.start + mark, cell.length - mark}, heading);
}

static spg_status queue_ends(const reader *self, const spg_row *row, piece *own, spg_error *error)
{
    const int64_t source = self->columns.source, target = self->columns.target;
    const spg_text *header = self->sample.header, *cells = row->cells;
    if (cells[source].length == 0 || cells[target].length == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "\"%.*s\" has no %s; fill it in or remove the row",
                        SPG_QUOTED(row->text), cells[source].length == 0 ? "source" : "target");
    if (header && repeats_heading(cells[source], header[source]) &&
        repeats_heading(cells[target], header[target]))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "the header stands here again, as where files were joined; remove this line");
    SPG_TRY(spg_queue_id(&self->book, &own->ends,
                         (spg_waiting_id){cells[source], 2 * own->ends.run.count, row->line},
                         error));
    return spg_queue_id(&self->book, &own->ends,
                        (spg_waiting_id){cells[target], 2 * own->ends.run.count + 1, row->line},
                        error);
}

static void take_plain_pairs(const reader *self, spg_cursor *cursor, spg_entry_run *run)
{
    const spg_pair_form form = {self->separator, 0, {INT32_MAX, INT32_MAX}};
    run->count += spg_scan_id_pairs(cursor, form, (int32_t *)run->rows + run->count,
                                    (int32_t *)run->columns + run->count);
}

/* Takes lines of two ids and a number for as long as they are plain. */
static void take_plain_triples(const reader *self, spg_cursor *cursor, spg_entry_run *run)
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

/* Stops, with `named` newly set, at an id that a piece of integers cannot hold. */
static spg_status parse_rows(const reader *self, spg_portion *portion, piece *own)
{
    const spg_sample *sample = &self->sample;
    spg_cursor cursor = portion->cursor;
    spg_row row = {.cells = own->cells, .capacity = sample->columns};
    for (own->ends.run.count = own->weighted_rows = own->undirected_rows = 0;;
         own->ends.run.count++) {
        if (self->separator && !own->ends.named && sample->columns == 2)
            take_plain_pairs(self, &cursor, &own->ends.run);
        else if (self->separator && !own->ends.named)
            take_plain_triples(self, &cursor, &own->ends.run);
        const spg_status status =
            spg_next_full_row(&cursor, &sample->dialect, sample->columns, &row, &portion->error);
        portion->fault_line = row.line;
        if (status != SPG_OK || !row.text.start)
            return status;
        if (own->ends.named) {
            SPG_TRY(queue_ends(self, &row, own, &portion->error));
        } else if (!parse_plain_id(row.cells[self->columns.source],
                                   (int32_t *)own->ends.run.rows + own->ends.run.count) ||
                   !parse_plain_id(row.cells[self->columns.target],
                                   (int32_t *)own->ends.run.columns + own->ends.run.count)) {
            own->ends.named = true;
            return SPG_OK;
        }
        if (self->columns.weight >= 0)
            SPG_TRY(parse_row_weight(self, &row, own, &portion->error));
        if (self->columns.type >= 0)
            SPG_TRY(parse_row_type(self, &row, own, &portion->error));
    }
}

static spg_status parse_portion(void *state, spg_portion *portion, void *result)
{
    const reader *self = state;
    piece *own = result;
    if (!own->cells && !(own->cells = spg_alloc(self->sample.columns, sizeof *own->cells)))
        return spg_out_of_memory(&portion->error);
    const bool named = own->ends.named = self->start_named || self->book.named;
    SPG_TRY(spg_edge_list_new_run(
        &self->file->edges, portion->lines, named && spg_ids_need_wide(&self->book),
        self->columns.weight >= 0 ? sizeof(double) : 0, &own->ends.run, &portion->error));
    SPG_TRY(parse_rows(self, portion, own));
    if (own->ends.named != named) /* a name turned up among the integers, so start over */
        SPG_TRY(parse_rows(self, portion, own));
    return own->ends.named ? spg_look_up_ids(&self->book, &own->ends, &portion->error) : SPG_OK;
}

static spg_status review_pieces(void *state, spg_portion *portions, void *const *pieces,
                                int64_t count, spg_error *error)
{
    reader *self = state;
    return spg_review_ids(&self->book, &self->file->edges, portions, pieces, count, error);
}

static spg_status collect_piece(void *state, spg_portion *portion, void *result)
{
    reader *self = state;
    piece *own = result;
    self->weighted_rows += own->weighted_rows;
    self->undirected_rows += own->undirected_rows;
    if (self->columns.type >= 0) {
        const int64_t before = self->file->edges.count;
        SPG_TRY(spg_reserve(&self->undirected, &self->undirected_capacity,
                            before + own->ends.run.count, sizeof(bool), &portion->error));
        if (own->ends.run.count > 0)
            memcpy(self->undirected + before, own->undirected, own->ends.run.count * sizeof(bool));
    }
    return spg_collect_ids(&self->book, &own->ends, &self->file->edges, portion);
}

static void release_piece(void *result)
{
    piece *own = result;
    spg_id_queue_release(&own->ends);
    spg_free(own->cells);
    spg_free(own->undirected);
}

static void plan_fast_path(reader *self)
{
    const spg_sample *sample = &self->sample;
    const spg_edge_columns *columns = &self->columns;
    int32_t id;
    for (int64_t i = 0; i < sample->row_count; i++)
        self->start_named |= !parse_plain_id(spg_cell(&sample->rows[i], columns->source), &id) ||
                             !parse_plain_id(spg_cell(&sample->rows[i], columns->target), &id);
    if (columns->source == 0 && columns->target == 1 && sample->columns <= 3 && columns->type < 0 &&
        !columns->attributes && sample->dialect.grouping != '.' &&
        (columns->weight < 0 || columns->weight == 2) &&
        strpbrk(sample->dialect.comment, "0123456789") == NULL)
        self->separator = *spg_text_end(sample->rows[0].cells[0]);
    if (self->separator != sample->dialect.delimiter &&
        !(sample->dialect.delimiter == SPG_BLANKS && self->separator == '\t'))
        self->separator = 0;
}

static spg_status settle_columns(reader *self, spg_error *error)
{
    spg_graph_file *file = self->file;
    const spg_sample *sample = &self->sample;
    const char *foreign = spg_name_foreign_format(spg_block_text(&file->input->head));
    if (foreign)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "this looks like %s, which spargo does not read; export the graph as an "
                        "edge list or as Matrix Market",
                        foreign);
    SPG_TRY(spg_sample_table(file->input, SPG_TABLE_OF_EDGES, NULL, &self->sample, error));
    if (sample->row_count == 0) {
        spg_cursor rest = sample->data;
        spg_row row = {0};
        const spg_status status = spg_next_row(&rest, &sample->dialect, &row, error);
        file->input->fault_line = status == SPG_OK ? 0 : row.line;
        return status == SPG_OK ? SPG_FAIL(error, SPG_ERROR_INPUT, "the file holds no edges")
                                : status;
    }
    file->input->fault_line = sample->rows[0].line;
    if (!sample->header && file->input->text.header == SPG_CHOICE_AUTO &&
        spg_stands_above_rows_as_counts(sample))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "\"%.*s\" has another length than the rows below it; if it is a line "
            "of counts, --header skips it, and --format adjlist reads rows of any length",
            SPG_QUOTED(sample->rows[0].text));
    SPG_TRY(spg_choose_edge_columns(sample, &file->options, !spg_wants_weights(file),
                                    &self->columns, error));
    file->input->fault_line = 0;

    spg_heed_comments(sample->preamble, &file->rules);
    plan_fast_path(self);
    return SPG_OK;
}

/* Whether a header that no word vouches for names a node, and so may be an edge after all. */
static bool header_recurs(const reader *self)
{
    const spg_text *header = self->sample.header;
    return spg_headed_column(&self->sample, SPG_SOURCE_WORDS) < 0 &&
           spg_count_index_columns(&self->sample) == 0 &&
           (spg_dictionary_find(&self->book.ids, header[self->columns.source]) >= 0 ||
            spg_dictionary_find(&self->book.ids, header[self->columns.target]) >= 0);
}

static spg_status doubt_first_row(const reader *self, spg_error *error)
{
    spg_input *input = self->file->input;
    const spg_sample *sample = &self->sample;
    const bool spreadsheet = spg_text_ends_with(input->name, ".csv") ||
                             spg_text_ends_with(input->name, ".tsv") ||
                             (spg_text_is(input->name, "-") && sample->dialect.delimiter == ',');
    const bool doubtful =
        input->text.header == SPG_CHOICE_AUTO &&
        (sample->header ? header_recurs(self)
         : self->book.named
             ? spreadsheet && spg_looks_like_unknown_header(sample, &self->file->edges)
             : spg_looks_like_count_line(sample, &self->file->edges));
    if (doubtful)
        return SPG_FAIL_AT(
            input, sample->header ? sample->header_line : sample->rows[0].line, error,
            "this may be an edge or %s; pass --header to skip it, or --no-header to keep it",
            self->book.named ? "a header" : "a count of nodes and edges");
    return SPG_OK;
}

spg_status spg_read_edge_list(spg_graph_file *file, spg_error *error)
{
    static const spg_scan_job JOB = {sizeof(piece), parse_portion, collect_piece, release_piece,
                                     review_pieces};
    spg_status status;
    reader self = {.file = file};
    SPG_TRY_OR_CLEANUP(settle_columns(&self, error));
    SPG_TRY_OR_CLEANUP(spg_scan(file->input, self.sample.data, &JOB, &self, error));
    SPG_TRY_OR_CLEANUP(doubt_first_row(&self, error));
    SPG_TRY_OR_CLEANUP(spg_finish_ids(file->input, &self.book, &file->edges, &file->nodes, error));
    if (self.columns.attributes && self.weighted_rows == 0)
        self.columns.weight = -1;
    file->edges.weighted = self.columns.weight >= 0;
    spg_note("%s edge list%s", spg_delimiter_words(self.sample.dialect.delimiter),
             self.sample.dialect.grouping == '.' ? " with decimal commas" : "");
    spg_note_edge_columns(&self.sample, &self.columns);
    file->rules.undirected |= self.undirected_rows == file->edges.count;
    if (self.undirected_rows > 0 && !file->rules.undirected) {
        spg_note("%" PRId64 " row%s marked undirected", self.undirected_rows,
                 spg_plural(self.undirected_rows));
        status = spg_add_reverses(&file->edges, self.undirected, error);
    }
cleanup:
    spg_free(self.undirected);
    spg_id_book_release(&self.book);
    spg_sample_release(&self.sample);
    return status;
}
