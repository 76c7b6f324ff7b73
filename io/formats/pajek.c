/* Pajek networks: "*Vertices N" and their numbers and labels, and then sections of arcs, which are
 * directed, and of edges, which are not. */
#include "io/formats/attributed.h"

#include "core/context.h"
#include "core/error.h"
#include "io/text/numbers.h"
#include "io/text/sample.h"
#include "io/text/scan.h"

/* In the order of SECTIONS. A project file's other sections hold no edges. */
typedef enum section {
    IGNORED = -1,
    NETWORK,
    VERTICES,
    ARCS,
    EDGES,
    ARCS_LIST,
    EDGES_LIST,
    MATRIX
} section;

static const char *const SECTIONS[] = {"*network",  "*vertices",  "*arcs",   "*edges",
                                       "*arcslist", "*edgeslist", "*matrix", NULL};

typedef struct reader {
    spg_attributed graph;
    section section;
    bool has_relations;  /* numbered as in "*Arcs :2", or "2:" before an arc */
    int64_t line, nodes; /* the count is -1 until it is declared */
    int64_t first_mode;  /* of a two-mode network, how many nodes it has; else 0 */
    int64_t cells;       /* of the matrix, so far */
} reader;

bool spg_has_pajek_opening(const spg_input *input)
{
    return spg_text_format_is(input, "Pajek");
}

/* A word in quotes may have blanks, and loses the quotes. */
static spg_text next_word(spg_text *line)
{
    *line = spg_trim(*line);
    if (!spg_text_starts_with(*line, "\""))
        return spg_next_word(line);
    const char *start = line->start + 1, *end = spg_text_end(*line), *quote = start;
    while (quote < end && !(*quote == '"' && (quote + 1 == end || spg_is_blank(quote[1]))))
        quote++;
    *line = spg_text_between(quote + (quote < end), end);
    return spg_text_between(start, quote);
}

static int64_t matrix_columns(const reader *self)
{
    return self->nodes - self->first_mode;
}

static spg_status end_section(const reader *self, spg_error *error)
{
    const int64_t rows = self->first_mode ? self->first_mode : self->nodes;
    if (self->section != MATRIX || (spg_whole)rows * matrix_columns(self) == self->cells)
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "the matrix has %" PRId64 " numbers, but needs %" PRId64 " rows of %" PRId64
                    "; it may be truncated",
                    self->cells, rows, matrix_columns(self));
}

static spg_status declare_vertices(reader *self, spg_text rest, spg_error *error)
{
    const spg_text count = spg_next_word(&rest), first_mode = spg_next_word(&rest);
    if (self->nodes >= 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "a second network starts here; keep one in each file");
    if (!spg_parse_count(count, &self->nodes) ||
        (first_mode.length > 0 &&
         (!spg_parse_count(first_mode, &self->first_mode) || self->first_mode > self->nodes)))
        return SPG_FAIL(error, SPG_ERROR_INPUT, "*Vertices needs their number after it");
    return spg_check_graph_shape((int64_t[]){self->nodes, self->nodes}, false, error);
}

/* A partition or a vector has a *Vertices line of its own. */
static spg_status start_section(reader *self, spg_text keyword, spg_text rest, spg_error *error)
{
    const section next = spg_text_among(keyword, SECTIONS);
    SPG_TRY(end_section(self, error));
    self->cells = 0;
    self->has_relations |= next > VERTICES && spg_text_starts_with(spg_trim(rest), ":2");
    self->section = next == VERTICES && self->section == IGNORED ? IGNORED : next;
    if (next > VERTICES && self->nodes < 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "\"*Vertices COUNT\" must come before the edges");
    static const char *const OTHERS[] = {
        "*partition", "*vector", "*permutation", "*cluster", "*hierarchy", "*description", NULL};
    if (next == IGNORED && spg_text_among(keyword, OTHERS) < 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "%.*s is no section of a Pajek file; mend its spelling",
                        SPG_QUOTED(keyword));
    return self->section == VERTICES ? declare_vertices(self, rest, error) : SPG_OK;
}

static spg_status add_edge(reader *self, int64_t source, spg_text target_word, spg_error *error)
{
    int64_t target;
    SPG_TRY(spg_parse_index(target_word, self->nodes, "target", &target, error));
    return spg_attributed_add_edge(&self->graph, source, target,
                                   self->section == EDGES || self->section == EDGES_LIST,
                                   self->line, error);
}

/* The ends may be followed by a weight, and then by pairs of an attribute and its value. */
static spg_status take_attributes(reader *self, spg_text rest, spg_error *error)
{
    spg_text word = next_word(&rest);
    if (word.length > 0 && (spg_is_digit(*word.start) || strchr("+-.", *word.start))) {
        SPG_TRY(spg_attributed_set(&self->graph, spg_text_of("weight"), word, false, self->line,
                                   error));
        word = next_word(&rest);
    }
    for (; word.length > 0; word = next_word(&rest))
        SPG_TRY(spg_attributed_set(&self->graph, word, next_word(&rest), false, self->line, error));
    return SPG_OK;
}

static spg_status take_matrix_cells(reader *self, spg_text line, spg_error *error)
{
    const int64_t columns = spg_max_i64(1, matrix_columns(self));
    for (spg_text word; (word = spg_next_word(&line)).length > 0; self->cells++) {
        double value;
        if (!spg_parse_number(word, false, &value))
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "\"%.*s\" in the matrix is not a number; mend it", SPG_QUOTED(word));
        if (value == 0)
            continue;
        SPG_TRY(spg_attributed_add_edge(&self->graph, self->cells / columns,
                                        self->first_mode + self->cells % columns,
                                        self->first_mode > 0, self->line, error));
        SPG_TRY(spg_attributed_set(&self->graph, spg_text_of("weight"), word, false, self->line,
                                   error));
    }
    return SPG_OK;
}

static spg_status take_line(reader *self, spg_text line, spg_error *error)
{
    int64_t node;
    spg_text rest = line;
    spg_text first = spg_next_word(&rest);
    if (self->section > VERTICES && spg_text_ends_with(first, ":") && spg_is_digit(*first.start)) {
        self->has_relations = true;
        first = spg_next_word(&rest);
    }
    if (first.length == 0 || strchr("%#", *first.start))
        return SPG_OK;
    if (*first.start == '*')
        return start_section(self, first, rest, error);
    if (self->section <= NETWORK)
        return SPG_OK;
    if (self->section == MATRIX)
        return take_matrix_cells(self, line, error);
    SPG_TRY(spg_parse_index(first, self->nodes, self->section == VERTICES ? "vertex" : "source",
                            &node, error));
    if (self->section == VERTICES)
        return spg_attributed_label(&self->graph, node, next_word(&rest), error);
    if (self->section == ARCS || self->section == EDGES) {
        SPG_TRY(add_edge(self, node, spg_next_word(&rest), error));
        return take_attributes(self, rest, error);
    }
    for (spg_text word; (word = spg_next_word(&rest)).length > 0;)
        SPG_TRY(add_edge(self, node, word, error));
    return SPG_OK;
}

static spg_status take_chunk(void *state, spg_chunk *chunk, void *piece)
{
    (void)piece;
    reader *self = state;
    for (spg_text line; (line = spg_next_line(&chunk->cursor)).start;) {
        chunk->fault_line = chunk->cursor.line - 1;
        self->line = chunk->first_line + chunk->fault_line;
        SPG_TRY(take_line(self, line, &chunk->error));
    }
    return SPG_OK;
}

spg_status spg_read_pajek(spg_graph_file *file, spg_error *error)
{
    static const spg_scan_job JOB = {.collect = take_chunk};
    spg_status status;
    spg_cursor start;
    reader self = {{file}, NETWORK, .nodes = -1};
    SPG_TRY(spg_head_cursor(file->input, &start, error));
    SPG_TRY_OR_CLEANUP(spg_scan(file->input, start, &JOB, &self, error));
    SPG_TRY_OR_CLEANUP(end_section(&self, error));
    spg_note("Pajek%s", self.has_relations ? ", with all of its relations as one" : "");
    status = spg_attributed_finish(&self.graph, spg_max_i64(0, self.nodes), true, error);
cleanup:
    spg_attributed_release(&self.graph);
    return status;
}
