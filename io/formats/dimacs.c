/* DIMACS graphs: "p sp NODES EDGES", then "a SOURCE TARGET WEIGHT" for each arc; or "p edge", then
 * "e U V" for each undirected edge; or one of PACE's problems, such as "p tw", then "U V". Lines
 * that start with "c" are comments. */
#include "io/formats/graph_file.h"

#include "core/context.h"
#include "core/error.h"
#include "io/text/numbers.h"
#include "io/text/scan.h"

static const spg_dialect DIALECT = {.delimiter = SPG_BLANKS, .comment = "c"};

typedef struct reader {
    spg_graph_file *file;
    int64_t nodes, edges;
    bool arcs; /* directed and weighted */
} reader;

static bool parse_problem(const spg_row *row, reader *self)
{
    static const char *const PROBLEMS[] = {"sp",  "edge", "col", "tw",  "td",
                                           "tdp", "tww",  "ds",  "cep", NULL};
    if (row->count != 4 || !spg_text_is(row->cells[0], "p") ||
        spg_text_among(row->cells[1], PROBLEMS) < 0)
        return false;
    self->arcs = spg_text_is(row->cells[1], "sp");
    return spg_parse_count(row->cells[2], &self->nodes) &&
           spg_parse_count(row->cells[3], &self->edges);
}

bool spg_has_dimacs_problem(const spg_input *input)
{
    spg_input untouched = *input;
    spg_cursor cursor;
    spg_row row = {.cells = (spg_text[4]){{0}}, .capacity = 4};
    return spg_first_row(&untouched, &DIALECT, &cursor, &row, NULL) == SPG_OK &&
           parse_problem(&row, &(reader){0});
}

static spg_status parse_edge(const reader *self, const spg_row *row, spg_entry_run *run,
                             spg_error *error)
{
    int64_t source, target;
    const bool is_bare = !self->arcs && row->count == 2 && spg_is_digit(*row->cells[0].start);
    if (!is_bare &&
        (row->count != 3 + self->arcs || !spg_text_is(row->cells[0], self->arcs ? "a" : "e")))
        return SPG_FAIL(error, SPG_ERROR_INPUT, "expected \"%s\", but found \"%.*s\"",
                        self->arcs ? "a SOURCE TARGET WEIGHT" : "e NODE NODE",
                        SPG_QUOTED(row->text));
    const spg_text *ends = row->cells + !is_bare;
    SPG_TRY(spg_parse_index(ends[0], self->nodes, "source", &source, error));
    SPG_TRY(spg_parse_index(ends[1], self->nodes, "target", &target, error));
    spg_set_index(run->rows, run->wide, run->count, source);
    spg_set_index(run->columns, run->wide, run->count, target);
    return self->arcs ? spg_parse_weight(self->file, row->cells[3], &DIALECT,
                                         (double *)run->values + run->count, error)
                      : SPG_OK;
}

static spg_status parse_chunk(void *state, spg_chunk *chunk, void *result)
{
    const reader *self = state;
    spg_entry_run *run = result;
    spg_row row = {.cells = (spg_text[4]){{0}}, .capacity = 4};
    SPG_TRY(spg_edge_list_new_run(&self->file->edges, chunk->lines, spg_needs_wide(self->nodes),
                                  self->arcs ? sizeof(double) : 0, run, &chunk->error));
    for (run->count = 0;; run->count++) {
        const spg_status status = spg_next_row(&chunk->cursor, &DIALECT, &row, &chunk->error);
        chunk->fault_line = row.line;
        if (status != SPG_OK || !row.text.start)
            return status;
        SPG_TRY(parse_edge(self, &row, run, &chunk->error));
    }
}

static spg_status collect_run(void *state, spg_chunk *chunk, void *run)
{
    return spg_edge_list_add_run(&((reader *)state)->file->edges, *(spg_entry_run *)run,
                                 &chunk->error);
}

spg_status spg_read_dimacs(spg_graph_file *file, spg_error *error)
{
    static const spg_scan_job JOB = {
        .piece_size = sizeof(spg_entry_run), .parse = parse_chunk, .collect = collect_run};
    reader self = {.file = file};
    spg_cursor cursor;
    spg_row row = {.cells = (spg_text[4]){{0}}, .capacity = 4};
    SPG_TRY(spg_first_row(file->input, &DIALECT, &cursor, &row, error));
    if (!parse_problem(&row, &self))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "a DIMACS graph starts with \"p sp NODES EDGES\", not \"%.*s\"; see --format",
            SPG_QUOTED(row.text));
    SPG_TRY(spg_declare_nodes(file, self.nodes, self.nodes, 1, error));
    file->input->fault_line = 0;
    SPG_TRY(spg_scan(file->input, cursor, &JOB, &self, error));
    if (file->edges.count != self.edges)
        return SPG_FAIL_AT(file->input, row.line, error,
                           "this line promises %" PRId64 " edges, but the file has %" PRId64
                           "; it may be truncated",
                           self.edges, file->edges.count);
    spg_note("DIMACS");
    file->edges.weighted = self.arcs;
    file->rules.undirected |= !self.arcs;
    if (file->rules.duplicates == SPG_DUPLICATES_AUTO)
        file->rules.duplicates = SPG_DUPLICATES_MIN; /* its weights are lengths */
    return SPG_OK;
}
