/* Lists of node names. */

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/encoding.h"
#include "io/table.h"
#include "io/text/sample.h"
#include "io/text/scan.h"

#include <unistd.h>

typedef struct reader {
    spg_dialect dialect;
    int64_t columns, key;
    spg_text *cells;
    spg_dictionary names;
    spg_utf8_checker checker;
} reader;

/* Storing the names is the work, and that goes in order. */
static spg_status collect_names(void *state, spg_portion *portion, void *piece)
{
    (void)piece;
    reader *self = state;
    for (spg_row row = {.cells = self->cells, .capacity = self->columns};;) {
        const spg_status status = spg_next_full_row(&portion->cursor, &self->dialect, self->columns,
                                                    &row, &portion->error);
        portion->fault_line = row.line;
        if (status != SPG_OK || !row.text.start)
            return status;
        if (row.cells[self->key].length == 0)
            return SPG_FAIL(&portion->error, SPG_ERROR_INPUT,
                            "\"%.*s\" has no name; fill it in or remove the row",
                            SPG_QUOTED(row.text));
        SPG_TRY(spg_require_utf8(&self->checker, row.cells[self->key], &portion->error));
        SPG_TRY(spg_dictionary_append(&self->names, row.cells[self->key], &portion->error));
    }
}

static spg_status scan_names(spg_input *input, spg_cursor start, reader self, spg_names **names,
                             spg_error *error)
{
    static const spg_scan_job JOB = {.collect = collect_names};
    spg_status status;
    self.cells = spg_alloc(self.columns, sizeof *self.cells);
    if (!self.cells)
        return spg_out_of_memory(error);
    SPG_TRY_OR_CLEANUP(spg_scan(input, start, &JOB, &self, error));
    status = spg_names_adopt_texts(&self.names, names, error);
cleanup:
    spg_free(self.cells);
    spg_dictionary_clear(&self.names);
    spg_utf8_checker_close(&self.checker);
    return status;
}

/* A header is a key word alone or among other columns; "my name" is more likely someone's name. */
static spg_status read_list(spg_input *input, bool whole_rows, spg_names **names, spg_error *error)
{
    spg_status status;
    spg_sample sample = {0};
    SPG_TRY_OR_CLEANUP(spg_sample_table(input, SPG_TABLE_OF_NAMES, NULL, &sample, error));
    bool aligned = true;
    for (int64_t i = 0; i < sample.row_count && sample.dialect.delimiter == SPG_BLANKS; i++)
        aligned &= sample.rows[i].count == sample.columns || sample.columns == 1;
    if (sample.header && !aligned && input->text.header == SPG_CHOICE_AUTO) {
        input->text.header = SPG_CHOICE_NO;
        spg_sample_release(&sample);
        SPG_TRY_OR_CLEANUP(spg_sample_table(input, SPG_TABLE_OF_NAMES, NULL, &sample, error));
    }
    reader self = {.dialect = sample.dialect, .columns = 1};
    if (sample.header && sample.columns > 1 && !whole_rows) {
        self.columns = sample.columns;
        self.key = spg_max_i64(0, spg_headed_column(&sample, SPG_KEY_WORDS));
    } else {
        self.dialect.delimiter = SPG_WHOLE_LINE;
    }
    status = scan_names(input, sample.data, self, names, error);
cleanup:
    spg_sample_release(&sample);
    return status;
}

spg_status spg_read_names(const char *path, const spg_text_options *options, spg_names **result,
                          spg_error *error)
{
    spg_input input;
    spg_status status = spg_input_open(path, options, &input, error);
    if (status == SPG_OK)
        status = read_list(&input, false, result, error);
    return spg_input_close(&input, status, error);
}

/* spargo wrote this list, so every line is a name: it has no header and no comments. */
static spg_status read_own_list(const char *path, int64_t count, spg_names **names,
                                spg_error *error)
{
    spg_status status;
    spg_input input;
    spg_cursor start;
    spg_names *listed = NULL;
    SPG_TRY_OR_CLEANUP(spg_input_open(path, NULL, &input, error));
    SPG_TRY_OR_CLEANUP(spg_head_cursor(&input, &start, error));
    SPG_TRY_OR_CLEANUP(
        scan_names(&input, start,
                   (reader){.dialect = {.delimiter = SPG_WHOLE_LINE, .comment = ""}, .columns = 1},
                   &listed, error));
    if ((count >= 0 && listed->count != count) || spg_names_first_repeat(listed) >= 0)
        status =
            SPG_FAIL(error, SPG_ERROR_INPUT,
                     "expected %" PRId64 " distinct names, one for each row of the file beside it; "
                     "delete this list if it is left from another",
                     count);
    else
        *names = spg_names_retain(listed);
cleanup:
    spg_names_release(listed);
    return spg_input_close(&input, status, error);
}

spg_status spg_read_row_names(const char *path, int64_t count, spg_names **result, spg_error *error)
{
    char *list = spg_node_list_path(path);
    if (!list)
        return spg_out_of_memory(error);
    *result = NULL;
    const spg_status status =
        access(list, F_OK) == 0 ? read_own_list(list, count, result, error) : SPG_OK;
    if (*result)
        spg_note("names from %s", list);
    spg_free(list);
    return status;
}

/* Splits "id, separator, the rest". Returns the id's position among `nodes`, or -1. */
static int64_t split_entry(spg_text line, const spg_names *nodes, spg_text *name)
{
    for (const char *separator = "\t;|, "; *separator; separator++) {
        const char *at = memchr(line.start, *separator, line.length);
        const int64_t node =
            at ? spg_names_find_text(nodes, spg_trim(spg_text_between(line.start, at))) : -1;
        if (node < 0)
            continue;
        *name = spg_trim(spg_text_between(at + 1, spg_text_end(line)));
        return name->length > 0 ? node : -1;
    }
    return -1;
}

/* A name in quotes loses them, as it would in any table. */
static spg_status append_unquoted(spg_dictionary *names, spg_text name, spg_error *error)
{
    if (name.length < 3 || name.start[0] != '"' || name.start[name.length - 1] != '"')
        return spg_dictionary_append(names, name, error);
    char *plain = spg_alloc(1, name.length);
    if (!plain)
        return spg_out_of_memory(error);
    const spg_status status = spg_dictionary_append(
        names, spg_undouble_quotes((spg_text){name.start + 1, name.length - 2}, plain), error);
    spg_free(plain);
    return status;
}

static spg_status match_display_names(const spg_names *lines, const spg_names *nodes,
                                      spg_names **result, spg_error *error)
{
    spg_status status = SPG_OK;
    spg_dictionary shown = {0};
    spg_text *names = spg_alloc_zeroed(nodes->count, sizeof *names), name;
    if (!names)
        return spg_out_of_memory(error);
    int64_t keyed = 0;
    for (int64_t i = 0; i < lines->count && lines->kind == SPG_NAMES_TEXT; i++) {
        const int64_t node = split_entry(spg_dictionary_text(&lines->texts, i), nodes, &name);
        keyed += node >= 0;
        if (node >= 0)
            names[node] = name;
    }
    if (2 * keyed <= spg_min_i64(lines->count, nodes->count)) {
        if (lines->count != nodes->count)
            SPG_TRY_OR_CLEANUP(
                SPG_FAIL(error, SPG_ERROR_INPUT,
                         "expected a node's id before each name, or a name for each of the %" PRId64
                         " nodes, but found %" PRId64 " names",
                         nodes->count, lines->count));
        *result = spg_names_retain(lines);
        goto cleanup;
    }
    for (int64_t node = 0; node < nodes->count; node++) {
        spg_name_buffer buffer;
        SPG_TRY_OR_CLEANUP(
            names[node].start
                ? append_unquoted(&shown, names[node], error)
                : spg_dictionary_append(&shown, spg_names_text(nodes, node, &buffer), error));
    }
    status = spg_names_adopt_texts(&shown, result, error);
cleanup:
    spg_dictionary_clear(&shown);
    spg_free(names);
    return status;
}

spg_status spg_read_display_names(const char *path, const spg_names *nodes,
                                  const spg_text_options *options, spg_names **result,
                                  spg_error *error)
{
    spg_status status;
    spg_input input;
    spg_names *lines = NULL;
    SPG_TRY_OR_CLEANUP(spg_input_open(path, options, &input, error));
    SPG_TRY_OR_CLEANUP(read_list(&input, true, &lines, error));
    status = match_display_names(lines, nodes, result, error);
cleanup:
    spg_names_release(lines);
    return spg_input_close(&input, status, error);
}
