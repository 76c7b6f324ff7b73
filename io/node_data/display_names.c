/* Names to show in place of ids: each after its id, or one for each node in order. */
#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/encoding.h"
#include "io/columns/node_roles.h"
#include "io/formats/name_list.h"

typedef struct reader {
    const spg_names *nodes;
    int64_t key, name;    /* the columns of a table; both -1 for lines of an id and then a name */
    spg_dictionary names; /* one for each row */
    int64_t *row_of;      /* each node, counted from 1; 0 for none */
    int64_t keyed_rows;
    spg_utf8_checker checker;
} reader;

static bool split_with(char delimiter, spg_text line, int64_t shadow, spg_row *row)
{
    spg_cursor cursor = {line.start, spg_text_end(line), 0, shadow};
    return spg_next_row(&cursor, &(spg_dialect){.delimiter = delimiter, .comment = ""}, row,
                        NULL) == SPG_OK &&
           row->count > 0;
}

/* The node that leads a row, and its name: the second cell, or all that follows where there are
 * more. With no such node the whole row is the name, and this gives -1. */
static int64_t split_entry(const spg_names *nodes, spg_text line, int64_t shadow, spg_text *name)
{
    spg_row row = {.cells = (spg_text[2]){{0}}, .capacity = 2};
    for (const char *delimiter = "\t;|, "; *delimiter; delimiter++) {
        const char *separator = memchr(line.start, *delimiter, line.length);
        const int64_t node = separator && split_with(*delimiter, line, shadow, &row)
                                 ? spg_names_find_text(nodes, row.cells[0])
                                 : -1;
        if (node >= 0) {
            *name = row.count <= 2 ? spg_cell(&row, 1)
                                   : spg_trim(spg_text_between(separator + 1, spg_text_end(line)));
            return node;
        }
    }
    *name = split_with(SPG_WHOLE_LINE, line, shadow, &row) ? row.cells[0] : line;
    return -1;
}

static spg_status add_entry(void *state, const spg_row *row, spg_error *error)
{
    reader *self = state;
    spg_text name = self->name >= 0 ? spg_cell(row, self->name) : row->text;
    const int64_t node =
        self->name < 0   ? split_entry(self->nodes, spg_trim(row->text), row->shadow, &name)
        : self->key >= 0 ? spg_names_find_text(self->nodes, spg_cell(row, self->key))
                         : -1;
    SPG_TRY(spg_require_utf8(&self->checker, name, error));
    SPG_TRY(spg_dictionary_append(&self->names, name, error));
    self->keyed_rows += node >= 0;
    if (node >= 0 && name.length > 0)
        self->row_of[node] = self->names.count;
    return SPG_OK;
}

static spg_status name_each_node(reader *self, spg_names **result, spg_error *error)
{
    const int64_t nodes = self->nodes->count, rows = self->names.count;
    if (self->keyed_rows == 0 && rows == nodes)
        return spg_names_adopt_texts(&self->names, result, error);
    if (2 * self->keyed_rows <= spg_min_i64(rows, nodes))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "%" PRId64 " of the %" PRId64
                        " rows start with a node's id; put the id before each name, "
                        "or list one name for each of the %" PRId64 " nodes",
                        self->keyed_rows, rows, nodes);
    spg_status status;
    spg_dictionary shown = {0};
    int64_t unnamed = 0;
    for (int64_t node = 0; node < nodes; node++) {
        spg_name_buffer buffer;
        const int64_t row = self->row_of[node] - 1;
        unnamed += row < 0;
        SPG_TRY_OR_CLEANUP(spg_dictionary_append(&shown,
                                                 row >= 0
                                                     ? spg_dictionary_text(&self->names, row)
                                                     : spg_names_text(self->nodes, node, &buffer),
                                                 error));
    }
    if (unnamed > 0)
        spg_note("ids for the %" PRId64 " node%s left out", unnamed, spg_plural(unnamed));
    status = spg_names_adopt_texts(&shown, result, error);
cleanup:
    spg_dictionary_clear(&shown);
    return status;
}

/* In a line such as "7 Red fox" or "7,Smith, Jo" all that follows the id is the name. */
static void choose_columns(reader *self, const spg_sample *sample)
{
    const spg_dialect *dialect = &sample->dialect;
    bool is_phrase = dialect->delimiter == SPG_BLANKS;
    for (int64_t i = 0; dialect->delimiter == ',' && !sample->header && i < sample->row_count; i++)
        is_phrase |= sample->rows[i].length != sample->rows[0].length ||
                     (sample->columns == 3 &&
                      memmem(sample->rows[i].text.start, sample->rows[i].text.length, ", ", 2));
    if (self->key < 0 || (self->key == 0 && is_phrase)) {
        self->key = -1;
        self->name = sample->arrow && sample->columns > 0 ? 0 : -1;
        return;
    }
    self->name = spg_choose_name_column(&sample->table, self->key);
    spg_note("names from column %s", spg_label_column(&sample->table, self->name).text);
}

spg_status spg_read_display_names(const char *path, const spg_names *nodes,
                                  const spg_text_options *options, spg_names **result,
                                  spg_error *error)
{
    spg_status status;
    spg_input input;
    spg_sample sample = {0};
    reader self = {.nodes = nodes, .row_of = spg_alloc_zeroed(nodes->count, sizeof *self.row_of)};
    if (!self.row_of)
        return spg_out_of_memory(error);
    SPG_TRY_OR_CLEANUP(spg_open_table(path, options, &input, error));
    SPG_TRY_OR_CLEANUP(spg_sample_name_list(&input, nodes, &sample, &self.key, error));
    choose_columns(&self, &sample);
    sample.is_ragged = true;
    sample.dialect.doubt_comments = false;
    SPG_TRY_OR_CLEANUP(spg_for_each_row(&input, &sample, (int64_t[]){self.key, self.name}, 2,
                                        add_entry, &self, error));
    status = name_each_node(&self, result, error);
cleanup:
    spg_sample_release(&sample);
    spg_dictionary_clear(&self.names);
    spg_utf8_checker_close(&self.checker);
    spg_free(self.row_of);
    return spg_input_close(&input, status, error);
}
