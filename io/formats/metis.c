/* METIS graphs: a line of counts, then the neighbours of node 1, of node 2, and so on. */
#include "io/formats/graph_file.h"

#include "core/context.h"
#include "core/error.h"
#include "io/text/numbers.h"
#include "io/text/scan.h"

static const spg_dialect DIALECT = {.delimiter = SPG_BLANKS, .comment = "%"};

typedef struct reader {
    spg_graph_file *file;
    int64_t nodes, edges;
    int64_t node_words; /* a size and weights that lead each line, and are passed over */
    bool weighted;
    int64_t rows, loops;
} reader;

/* Its sources count from the chunk's first row. */
typedef struct piece {
    spg_entry_run run;
    int64_t rows;
} piece;

static int64_t count_words(spg_cursor cursor)
{
    int64_t words = 0;
    for (const char *at = cursor.at; at < cursor.end; at++)
        words += (uint8_t)at[0] > ' ' && (uint8_t)at[1] <= ' ';
    return words;
}

static spg_status parse_neighbours(const reader *self, spg_text line, piece *own, spg_error *error)
{
    spg_entry_run *run = &own->run;
    for (int64_t i = 0; i < self->node_words && line.length > 0; i++)
        spg_next_word(&line);
    for (spg_text word; (word = spg_next_word(&line)).length > 0; run->count++) {
        int64_t neighbour;
        SPG_TRY(spg_parse_index(word, self->nodes, "neighbour", &neighbour, error));
        spg_set_index(run->rows, run->wide, run->count, own->rows);
        spg_set_index(run->columns, run->wide, run->count, neighbour);
        if (self->weighted)
            SPG_TRY(spg_parse_weight(self->file, spg_next_word(&line), &DIALECT,
                                     (double *)run->values + run->count, error));
    }
    return SPG_OK;
}

static spg_status parse_chunk(void *state, spg_chunk *chunk, void *result)
{
    const reader *self = state;
    piece *own = result;
    spg_cursor cursor = chunk->cursor;
    SPG_TRY(spg_edge_list_new_run(&self->file->edges,
                                  count_words(cursor) / (1 + self->weighted) + 1,
                                  spg_needs_wide(self->nodes), self->weighted ? sizeof(double) : 0,
                                  &own->run, &chunk->error));
    own->run.count = own->rows = 0;
    for (spg_text line; (line = spg_next_line(&cursor)).start;) {
        if (spg_text_starts_with(line, "%"))
            continue;
        chunk->fault_line = cursor.line - 1;
        SPG_TRY(parse_neighbours(self, line, own, &chunk->error));
        own->rows++;
    }
    return SPG_OK;
}

static spg_status collect_piece(void *state, spg_chunk *chunk, void *result)
{
    reader *self = state;
    const piece *own = result;
    for (int64_t i = 0; i < own->run.count; i++) {
        const int64_t source = self->rows + spg_index_at(own->run.rows, own->run.wide, i);
        if (source >= self->nodes)
            return SPG_FAIL(&chunk->error, SPG_ERROR_INPUT,
                            "by this line there are more rows than the %" PRId64 " nodes that the "
                            "first promises; an empty line counts as a node",
                            self->nodes);
        spg_set_index(own->run.rows, own->run.wide, i, source);
        self->loops += source == spg_index_at(own->run.columns, own->run.wide, i);
    }
    self->rows += own->rows;
    return spg_edge_list_add_run(&self->file->edges, own->run, &chunk->error);
}

/* The third number's digits say whether there are node sizes, node weights and edge weights. */
static spg_status parse_counts(const spg_row *row, reader *self, spg_error *error)
{
    int64_t numbers[] = {0, 0, 0, 1};
    bool valid = row->count >= 2 && row->count <= 4;
    for (int64_t i = 0; valid && i < row->count; i++)
        valid = spg_parse_count(row->cells[i], &numbers[i]);
    const int64_t format = numbers[2];
    if (!valid || format > 111 || format % 10 > 1 || format / 10 % 10 > 1 || numbers[3] > INT32_MAX)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "a METIS graph starts with its nodes, its edges and perhaps a format such as 011, not "
            "\"%.*s\"; for an edge list, pass --format edgelist",
            SPG_QUOTED(row->text));
    self->nodes = numbers[0];
    self->edges = numbers[1];
    self->node_words = format / 100 + format / 10 % 10 * spg_max_i64(numbers[3], 1);
    self->weighted = format % 10 == 1;
    return SPG_OK;
}

spg_status spg_read_metis(spg_graph_file *file, spg_error *error)
{
    static const spg_scan_job JOB = {
        .piece_size = sizeof(piece), .parse = parse_chunk, .collect = collect_piece};
    reader self = {.file = file};
    spg_cursor cursor;
    spg_row row = {.cells = (spg_text[4]){{0}}, .capacity = 4};
    SPG_TRY(spg_first_row(file->input, &DIALECT, &cursor, &row, error));
    SPG_TRY(parse_counts(&row, &self, error));
    SPG_TRY(spg_declare_nodes(file, self.nodes, self.nodes, 1, error));
    file->input->fault_line = 0;
    SPG_TRY(spg_scan(file->input, cursor, &JOB, &self, error));
    /* Each edge is listed at both ends. Writers differ on whether a self-loop counts as half. */
    const int64_t listed = file->edges.count;
    if (((listed + self.loops) / 2 != self.edges || (listed + self.loops) % 2 != 0) &&
        (self.loops == 0 || listed / 2 != self.edges))
        return SPG_FAIL_AT(file->input, row.line, error,
                           "this line promises %" PRId64
                           " edges, each listed twice, but the rows list %" PRId64
                           " neighbours; the file may be truncated, or need --format edgelist",
                           self.edges, listed);
    spg_note("METIS%s", self.node_words > 0 ? "; ignored the nodes' sizes and weights" : "");
    file->edges.weighted = self.weighted;
    file->rules.undirected = true;
    return SPG_OK;
}
