/* Edge lists: a row for each edge, in a table of any dialect. */
#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/formats/edge_attributes.h"
#include "io/formats/edge_ids.h"
#include "io/formats/edge_rules.h"
#include "io/formats/graph_file.h"
#include "io/formats/ids.h"
#include "io/formats/reverses.h"
#include "io/text/id_pairs.h"
#include "io/text/numbers.h"

typedef struct reader {
    spg_graph_file *file;
    spg_sample sample;
    spg_edge_roles columns;
    spg_text attribute; /* the weight's key where the third cell holds attributes; else NULL */
    spg_id_rules id_rules;
    char separator;   /* of the lines that the fast path can take; 0 when there are none */
    bool start_named; /* the sample already shows an id that is no plain integer */

    spg_id_book book;
    spg_id_tally tally;
    bool *undirected; /* of each row, where a column says */
    int64_t undirected_capacity, undirected_rows, weighted_rows;
} reader;

typedef struct piece {
    spg_id_queue ends;
    spg_id_tally tally;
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

static spg_status parse_row_weight(const reader *self, const spg_row *row, piece *own,
                                   spg_error *error)
{
    double *weight = (double *)own->ends.run.values + own->ends.run.count;
    const spg_text cell = row->cells[self->columns.weight];
    const spg_text spelt = self->attribute.start ? spg_find_attribute(cell, self->attribute) : cell;
    *weight = 1; /* NetworkX's default */
    own->weighted_rows += spelt.start != NULL;
    return spelt.start ? spg_parse_weight(self->file, spelt, &self->sample.dialect, weight, error)
                       : SPG_OK;
}

static spg_status parse_row_direction(const reader *self, const spg_row *row, piece *own,
                                      spg_error *error)
{
    const spg_text cell = row->cells[self->columns.direction];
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

static spg_status queue_ends(const reader *self, const spg_row *row, piece *own, spg_error *error)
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

/* Passes over the rows that are dropped. */
static spg_status next_edge(const reader *self, spg_cursor *cursor, spg_row *row, piece *own,
                            spg_error *error)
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
static spg_status parse_rows(const reader *self, spg_chunk *chunk, piece *own)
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
        if (self->columns.direction >= 0)
            SPG_TRY(parse_row_direction(self, &row, own, &chunk->error));
    }
}

static spg_status parse_chunk(void *state, spg_chunk *chunk, void *result)
{
    const reader *self = state;
    piece *own = result;
    if (!own->cells && !(own->cells = spg_alloc(self->sample.columns, sizeof *own->cells)))
        return spg_out_of_memory(&chunk->error);
    const bool named = own->ends.named = self->start_named || self->book.named;
    SPG_TRY(spg_edge_list_new_run(
        &self->file->edges, chunk->lines, named && spg_ids_need_wide(&self->book),
        self->columns.weight >= 0 ? sizeof(double) : 0, &own->ends.run, &chunk->error));
    SPG_TRY(parse_rows(self, chunk, own));
    if (own->ends.named != named) /* a name turned up among the integers, so start over */
        SPG_TRY(parse_rows(self, chunk, own));
    return own->ends.named ? spg_look_up_ids(&self->book, &own->ends, &chunk->error) : SPG_OK;
}

static spg_status review_pieces(void *state, spg_chunk *chunks, void *const *pieces, int64_t count,
                                spg_error *error)
{
    reader *self = state;
    return spg_review_ids(&self->book, &self->file->edges, chunks, pieces, count, error);
}

static spg_status collect_piece(void *state, spg_chunk *chunk, void *result)
{
    reader *self = state;
    piece *own = result;
    spg_add_tally(&self->tally, &own->tally, chunk->first_line);
    self->weighted_rows += own->weighted_rows;
    self->undirected_rows += own->undirected_rows;
    if (self->columns.direction >= 0) {
        const int64_t before = self->file->edges.count;
        SPG_TRY(spg_reserve(&self->undirected, &self->undirected_capacity,
                            before + own->ends.run.count, sizeof(bool), &chunk->error));
        if (own->ends.run.count > 0)
            memcpy(self->undirected + before, own->undirected, own->ends.run.count * sizeof(bool));
    }
    return spg_collect_ids(&self->book, &own->ends, &self->file->edges, chunk);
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
    const spg_edge_roles *columns = &self->columns;
    int32_t id;
    for (int64_t i = 0; i < sample->row_count; i++)
        self->start_named |= !parse_plain_id(spg_cell(&sample->rows[i], columns->source), &id) ||
                             !parse_plain_id(spg_cell(&sample->rows[i], columns->target), &id);
    if (columns->source == 0 && columns->target == 1 && sample->columns <= 3 &&
        columns->direction < 0 && !self->attribute.start &&
        sample->dialect.delimiter_tail.length == 0 && sample->dialect.grouping != '.' &&
        (columns->weight < 0 || columns->weight == 2) &&
        strpbrk(sample->dialect.comment, "0123456789") == NULL)
        self->separator = *spg_text_end(sample->rows[0].cells[0]);
    if (self->separator != sample->dialect.delimiter &&
        !(sample->dialect.delimiter == SPG_BLANKS && self->separator == '\t'))
        self->separator = 0;
}

static spg_status require_rows(const reader *self, spg_error *error)
{
    spg_input *input = self->file->input;
    const spg_sample *sample = &self->sample;
    if (sample->row_count == 0) {
        spg_cursor rest = sample->data;
        spg_row row = {0};
        const spg_status status = spg_next_row(&rest, &sample->dialect, &row, error);
        input->fault_line = status == SPG_OK ? 0 : row.line;
        return status == SPG_OK ? SPG_FAIL(error, SPG_ERROR_INPUT, "the file holds no edges")
                                : status;
    }
    if (!sample->header && input->text.header == SPG_CHOICE_AUTO &&
        spg_stands_above_rows_as_counts(sample))
        return SPG_FAIL_AT(input, sample->rows[0].line, error,
                           "\"%.*s\" has another length than the rows below it; if it is a line of "
                           "counts, --header skips it",
                           SPG_QUOTED(sample->rows[0].text));
    if (spg_looks_like_adjacency_list(sample))
        return SPG_FAIL_AT(input, sample->rows[sample->row_count > 1].line, error,
                           "this is no table of edges; if each row is a node and then its targets, "
                           "pass --format adjlist");
    return SPG_OK;
}

/* --weight-column names the key here, unless it gives the column's number. */
static spg_status choose_attribute(reader *self, spg_text cell, spg_edge_request request,
                                   spg_error *error)
{
    const spg_text length = request.lengths ? spg_find_length_key(cell) : (spg_text){NULL, 0};
    const bool is_named = request.weight && strcmp(request.weight, "3") != 0;
    self->attribute = is_named       ? spg_text_of(request.weight)
                      : length.start ? length
                                     : spg_text_of("weight");
    spg_columns ends = self->sample.table;
    ends.count = ends.profiled = 2;
    request.weight = NULL;
    SPG_TRY(spg_choose_edge_roles(&ends, request, &self->columns, error));
    self->columns.weight = request.unweighted ? -1 : 2;
    return SPG_OK;
}

static spg_status settle_columns(reader *self, spg_error *error)
{
    spg_graph_file *file = self->file;
    const spg_read_graph_options *options = &file->options;
    const spg_sample *sample = &self->sample;
    spg_edge_request request = {options->source_column, options->target_column,
                                options->weight_column, !spg_wants_weights(file), options->lengths};
    const spg_text third = spg_cell(sample->rows, 2);
    const bool has_attributes = !sample->header && spg_holds_attributes(third);
    SPG_TRY(has_attributes ? choose_attribute(self, third, request, error)
                           : spg_choose_edge_roles(&sample->table, request, &self->columns, error));
    self->id_rules = spg_choose_id_rules(&sample->table, &self->columns, options->null_ids);
    spg_heed_comments(sample->preamble, &file->rules);
    file->rules.bipartite &= !options->no_bipartite;
    plan_fast_path(self);
    return SPG_OK;
}

/* Whether a header that no plain word vouches for names a node, and so may be an edge after all. */
static bool header_recurs(const reader *self)
{
    const spg_text *header = self->sample.header;
    return spg_headed_column(&self->sample.table, (const char *[]){"source", "src", "from", NULL}) <
               0 &&
           spg_count_index_columns(&self->sample.table) == 0 &&
           (spg_dictionary_find(&self->book.ids, header[self->columns.source]) >= 0 ||
            spg_dictionary_find(&self->book.ids, header[self->columns.target]) >= 0);
}

static spg_status doubt_first_row(const reader *self, spg_error *error)
{
    spg_input *input = self->file->input;
    const spg_sample *sample = &self->sample;
    const bool spreadsheet = spg_format_by_extension(input->name)->delimiter ||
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

/* User 1 and film 1 would become one node. */
static spg_status doubt_shared_ids(const reader *self, spg_error *error)
{
    const spg_graph_file *file = self->file;
    int64_t node = -1;
    if (self->columns.are_two_kinds && !file->rules.bipartite && !file->options.no_bipartite)
        SPG_TRY(spg_find_node_on_both_sides(&file->edges, file->nodes->count, &node, error));
    spg_name_buffer buffer;
    return node < 0
               ? SPG_OK
               : SPG_FAIL(error, SPG_ERROR_INPUT,
                          "the columns %s and %s name two kinds of node, but both have the id "
                          "%.80s; pass "
                          "--bipartite to keep them apart, or --no-bipartite if that is one node",
                          spg_label_column(&self->sample.table, self->columns.source).text,
                          spg_label_column(&self->sample.table, self->columns.target).text,
                          spg_names_at(file->nodes, node, &buffer));
}

static spg_status settle_weights(reader *self, spg_error *error)
{
    const spg_read_graph_options *options = &self->file->options;
    if (self->attribute.start && self->columns.weight >= 0 && self->weighted_rows == 0) {
        const spg_text first = spg_cell(self->sample.rows, 2);
        if (options->weight_column || (options->lengths && first.length > 2))
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "no edge has the attribute '%.*s'; name a key of %.*s with "
                            "--weight-column, or pass --unweighted",
                            SPG_QUOTED(self->attribute), SPG_QUOTED(first));
        self->columns.weight = -1;
    }
    self->file->edges.weighted = self->columns.weight >= 0;
    return SPG_OK;
}

static spg_status settle_directions(const reader *self, spg_error *error)
{
    spg_graph_file *file = self->file;
    file->rules.undirected |= self->undirected_rows == file->edges.count;
    if (self->undirected_rows == 0 || file->rules.undirected)
        return SPG_OK;
    spg_note("%" PRId64 " row%s marked undirected", self->undirected_rows,
             spg_plural(self->undirected_rows));
    return spg_add_reverses(&file->edges, self->undirected, error);
}

static spg_status read_rows(reader *self, spg_error *error)
{
    static const spg_scan_job JOB = {sizeof(piece), parse_chunk, collect_piece, release_piece,
                                     review_pieces};
    spg_graph_file *file = self->file;
    SPG_TRY(settle_columns(self, error));
    SPG_TRY(spg_scan(file->input, self->sample.data, &JOB, self, error));
    SPG_TRY(doubt_first_row(self, error));
    SPG_TRY(spg_judge_tally(file->input, &self->tally, file->edges.count, error));
    SPG_TRY(spg_finish_ids(file->input, &self->book, &file->edges, &file->nodes, error));
    SPG_TRY(doubt_shared_ids(self, error));
    SPG_TRY(settle_weights(self, error));
    spg_note("%s edge list%s", spg_delimiter_words(&self->sample.dialect),
             self->sample.dialect.grouping == '.' ? " with decimal commas" : "");
    spg_note_edge_roles(&self->sample.table, &self->columns);
    return settle_directions(self, error);
}

spg_status spg_read_edge_list(spg_graph_file *file, spg_error *error)
{
    spg_status status;
    reader self = {.file = file};
    SPG_TRY_OR_CLEANUP(
        spg_sample_table(file->input, SPG_TABLE_OF_EDGES, NULL, &self.sample, error));
    SPG_TRY_OR_CLEANUP(require_rows(&self, error));
    const bool is_matrix = !file->options.source_column && !file->options.target_column &&
                           spg_is_adjacency_table(&self.sample.table);
    status = is_matrix ? spg_read_matrix_table(file, error) : read_rows(&self, error);
cleanup:
    spg_free(self.undirected);
    spg_id_book_release(&self.book);
    spg_sample_release(&self.sample);
    return status;
}
