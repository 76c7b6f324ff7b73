/* Adjacency lists: a node, and then its targets, on each row. In Cytoscape's SIF the kind of
 * interaction stands between them.
 *
 * A node with no targets must exist too. So each row starts with a placeholder, a self-loop of
 * weight 0 among edges of weight 1, and those are dropped once the nodes have their numbers. */
#include "io/formats/graph_file.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/formats/ids.h"
#include "io/text/sample.h"

typedef struct reader {
    spg_graph_file *file;
    spg_dialect dialect;
    bool is_sif;
    spg_id_book book;
} reader;

typedef struct piece {
    spg_id_queue ends;
    spg_text *cells;
    int64_t cell_capacity;
} piece;
_Static_assert(offsetof(piece, ends) == 0, "spg_review_ids takes a piece for its queue");

static spg_status make_room(const reader *self, spg_chunk *chunk, piece *own)
{
    spg_cursor cursor = chunk->cursor;
    spg_row row = {0};
    int64_t cells = 0;
    do {
        const spg_status status = spg_next_row(&cursor, &self->dialect, &row, &chunk->error);
        chunk->fault_line = row.line;
        SPG_TRY(status);
        SPG_TRY(spg_reserve(&own->cells, &own->cell_capacity, row.count, sizeof *own->cells,
                            &chunk->error));
        cells += row.count;
    } while (row.text.start);
    return spg_edge_list_new_run(&self->file->edges, cells, spg_ids_need_wide(&self->book),
                                 sizeof(double), &own->ends.run, &chunk->error);
}

static spg_status queue_row(const reader *self, const spg_row *row, piece *own, spg_error *error)
{
    spg_text source = row->cells[0];
    source.length -=
        !self->is_sif && source.length > 1 && spg_text_ends_with(source, ":"); /* as in "7: 1 2" */
    if (source.length == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "\"%.*s\" starts with no node; fill it in or remove the row",
                        SPG_QUOTED(row->text));
    if (self->is_sif && row->count == 2)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "\"%.*s\" has two cells, but a row of SIF has a node, an interaction and its targets; "
            "for plain pairs, pass --format edgelist",
            SPG_QUOTED(row->text));
    for (int64_t i = 0; i < row->count; i++) {
        const spg_text ends[] = {source, i == 0 ? source : row->cells[i]};
        if (ends[1].length == 0 || (self->is_sif && i == 1))
            continue;
        for (int end = 0; end < 2; end++)
            SPG_TRY(spg_queue_id(
                &self->book, &own->ends,
                (spg_waiting_id){ends[end], 2 * own->ends.run.count + end, row->line}, error));
        ((double *)own->ends.run.values)[own->ends.run.count++] = i > 0;
    }
    return SPG_OK;
}

static spg_status parse_chunk(void *state, spg_chunk *chunk, void *result)
{
    const reader *self = state;
    piece *own = result;
    SPG_TRY(make_room(self, chunk, own));
    own->ends.run.count = 0;
    own->ends.named = true;
    for (spg_row row = {.cells = own->cells, .capacity = own->cell_capacity};;) {
        SPG_TRY(spg_next_row(&chunk->cursor, &self->dialect, &row, &chunk->error));
        chunk->fault_line = row.line;
        if (!row.text.start)
            return spg_look_up_ids(&self->book, &own->ends, &chunk->error);
        SPG_TRY(queue_row(self, &row, own, &chunk->error));
    }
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
    return spg_collect_ids(&self->book, &own->ends, &self->file->edges, chunk);
}

static void release_piece(void *result)
{
    piece *own = result;
    spg_id_queue_release(&own->ends);
    spg_free(own->cells);
}

/* As in PARTICIPANT_A INTERACTION_TYPE PARTICIPANT_B. */
static bool has_sif_header(const reader *self, spg_cursor cursor)
{
    spg_row row = {.cells = (spg_text[3]){{0}}, .capacity = 3};
    if (!self->is_sif || spg_next_row(&cursor, &self->dialect, &row, NULL) != SPG_OK ||
        row.count != 3)
        return false;
    const spg_heading source = spg_parse_heading(row.cells[0]),
                      target = spg_parse_heading(row.cells[2]);
    return spg_are_opposed(&source, &target) && spg_share_a_stem(&source, &target) &&
           (spg_parse_heading(row.cells[1]).topic == SPG_TOPIC_CATEGORY ||
            spg_text_is(row.cells[1], "interaction"));
}

spg_status spg_read_adjacency_list(spg_graph_file *file, spg_error *error)
{
    static const spg_scan_job JOB = {sizeof(piece), parse_chunk, collect_piece, release_piece,
                                     review_pieces};
    spg_status status;
    spg_input *input = file->input;
    spg_cursor cursor;
    SPG_TRY(spg_head_cursor(input, &cursor, error));
    SPG_TRY(spg_refuse_foreign_text(input, cursor, error));
    reader self = {.file = file,
                   .dialect = spg_choose_dialect(input, cursor),
                   .is_sif = file->options.format == SPG_FORMAT_SIF};
    if (self.is_sif && !input->text.delimiter) /* one tab anywhere lets names hold spaces */
        self.dialect = (spg_dialect){
            .delimiter = memchr(cursor.at, '\t', cursor.end - cursor.at) ? '\t' : SPG_BLANKS,
            .comment = self.dialect.comment};
    if (input->text.header == SPG_CHOICE_YES ||
        (input->text.header == SPG_CHOICE_AUTO && has_sif_header(&self, cursor)))
        SPG_TRY(spg_next_row(&cursor, &self.dialect, &(spg_row){0}, error));
    SPG_TRY_OR_CLEANUP(spg_scan(input, cursor, &JOB, &self, error));
    if (file->edges.count == 0)
        SPG_TRY_OR_CLEANUP(SPG_FAIL(error, SPG_ERROR_INPUT, "the file holds no nodes"));
    SPG_TRY_OR_CLEANUP(spg_finish_ids(input, &self.book, &file->edges, &file->nodes, error));
    spg_edge_list_drop_lighter(&file->edges, 1);
    spg_note("%s %s", spg_delimiter_words(&self.dialect), self.is_sif ? "SIF" : "adjacency list");
cleanup:
    spg_id_book_release(&self.book);
    return status;
}
