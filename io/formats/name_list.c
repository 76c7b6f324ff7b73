#include "io/formats/name_list.h"

#include "core/context.h"
#include "core/error.h"
#include "io/bytes/encoding.h"
#include "io/columns/node_roles.h"

typedef struct reader {
    int64_t key;
    spg_dictionary names;
    spg_utf8_checker checker;
} reader;

static spg_status add_name(void *state, const spg_row *row, spg_error *error)
{
    reader *self = state;
    const spg_text name = row->cells[self->key];
    if (name.length == 0 && row->text.length == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the name is missing; fill it in or remove the row");
    if (name.length == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "\"%.*s\" has no name; fill it in or remove the row",
                        SPG_QUOTED(row->text));
    SPG_TRY(spg_require_utf8(&self->checker, name, error));
    return spg_dictionary_append(&self->names, name, error);
}

static spg_status read_column(spg_input *input, const spg_sample *sample, int64_t key,
                              spg_names **names, spg_error *error)
{
    spg_status status;
    reader self = {key};
    SPG_TRY_OR_CLEANUP(spg_for_each_row(input, sample, &key, 1, add_name, &self, error));
    SPG_TRY_OR_CLEANUP(spg_names_adopt_texts(&self.names, names, error));
    (*names)->type = spg_id_type_of(sample, key);
cleanup:
    spg_dictionary_clear(&self.names);
    spg_utf8_checker_close(&self.checker);
    return status;
}

static int64_t count_lines_that_are_nodes(const spg_sample *sample, const spg_names *nodes)
{
    int64_t count = 0;
    for (int64_t i = 0; nodes && i < sample->row_count; i++)
        count += sample->rows[i].count > 1 &&
                 spg_names_find_text(nodes, spg_trim(sample->rows[i].text)) >= 0;
    return count;
}

/* Among names of several words, "my name" is more likely someone's name than a header. */
static bool is_list_of_phrases(const spg_sample *sample, const spg_names *nodes)
{
    bool aligned = true;
    for (int64_t i = 0; i < sample->row_count && sample->dialect.delimiter == SPG_BLANKS; i++)
        aligned &= sample->rows[i].count >= sample->columns;
    return (sample->header && !aligned) || count_lines_that_are_nodes(sample, nodes) > 0;
}

spg_status spg_sample_name_list(spg_input *input, const spg_names *nodes, spg_sample *sample,
                                int64_t *key, spg_error *error)
{
    *key = -1;
    SPG_TRY(spg_sample_table(input, SPG_TABLE_OF_NAMES, nodes, sample, error));
    if (sample->columns < 2 || sample->row_count == 0)
        return SPG_OK;
    if (is_list_of_phrases(sample, nodes)) {
        if (!sample->header || input->text.header != SPG_CHOICE_AUTO)
            return SPG_OK;
        input->text.header = SPG_CHOICE_NO;
        spg_sample_release(sample);
        return spg_sample_table(input, SPG_TABLE_OF_NAMES, nodes, sample, error);
    }
    const spg_columns *table = &sample->table;
    spg_key found;
    SPG_TRY(spg_choose_key(table, (spg_key_request){nodes, input->text.node_column, -1}, &found,
                           error));
    const int64_t named = spg_count_nodes_in(table, found.column, nodes);
    const bool is_spaced = sample->dialect.delimiter == SPG_BLANKS;
    if (sample->header || input->text.node_column ||
        (is_spaced && nodes && named > 0 ? 2 * named > spg_min_i64(table->rows, nodes->count)
                                         : named > 0))
        *key = found.column;
    return SPG_OK;
}

/* Taking all rows of such a table would train on the test nodes. */
static spg_status refuse_split_column(const spg_sample *sample, int64_t key, spg_error *error)
{
    static const char *const WORDS[] = {"split", "set",     "subset",   "part",  "partition",
                                        "fold",  "train",   "is_train", "valid", "val",
                                        "test",  "is_test", NULL};
    if (key >= 0 && !sample->header)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the other columns may say which rows count, but all of them would; give a "
                        "file of just this part's nodes");
    for (int64_t column = 0; sample->header && sample->columns > 1 && column < sample->columns;
         column++) {
        const spg_text heading = sample->header[column];
        if (spg_text_among(heading, WORDS) >= 0 || spg_text_ends_with(heading, "mask"))
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "the column \"%.*s\" seems to say which rows count, but all of them "
                            "would; give a file of just this part's nodes, without that column",
                            SPG_QUOTED(heading));
    }
    return SPG_OK;
}

spg_status spg_read_sampled_names(spg_input *input, spg_sample *sample, int64_t key,
                                  spg_names **names, spg_error *error)
{
    if (sample->row_count == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "the file holds no names");
    sample->is_ragged = key == 0 && !sample->header;
    if (key >= 0) {
        spg_note("node names from column %s", spg_label_column(&sample->table, key).text);
    } else {
        sample->dialect.delimiter = SPG_WHOLE_LINE;
        sample->dialect.delimiter_tail = (spg_text){0};
        sample->columns = 1;
    }
    return read_column(input, sample, spg_max_i64(key, 0), names, error);
}

static spg_status read_list(spg_input *input, const spg_names *nodes, bool of_a_split,
                            spg_names **names, spg_error *error)
{
    spg_status status;
    spg_sample sample = {0};
    int64_t key;
    SPG_TRY_OR_CLEANUP(spg_sample_name_list(input, nodes, &sample, &key, error));
    if (of_a_split && sample.row_count > 0)
        SPG_TRY_OR_CLEANUP(refuse_split_column(&sample, key, error));
    status = spg_read_sampled_names(input, &sample, key, names, error);
cleanup:
    spg_sample_release(&sample);
    return status;
}

spg_status spg_read_node_list(const char *path, const spg_names *nodes, bool of_a_split,
                              const spg_text_options *options, spg_names **result, spg_error *error)
{
    spg_input input;
    spg_status status = spg_open_table(path, options, &input, error);
    if (status == SPG_OK)
        status = read_list(&input, nodes, of_a_split, result, error);
    return spg_input_close(&input, status, error);
}

spg_status spg_read_names(const char *path, const spg_text_options *options, spg_names **result,
                          spg_error *error)
{
    return spg_read_node_list(path, NULL, false, options, result, error);
}

spg_status spg_read_split_names(const char *path, const spg_text_options *options,
                                spg_names **result, spg_error *error)
{
    return spg_read_node_list(path, NULL, true, options, result, error);
}

spg_status spg_read_plain_names(const char *path, int64_t count, spg_names **names,
                                spg_error *error)
{
    spg_status status;
    spg_input input;
    spg_sample lines = {{.delimiter = SPG_WHOLE_LINE, .comment = ""}, .columns = 1};
    spg_names *listed = NULL;
    SPG_TRY_OR_CLEANUP(spg_input_open(path, NULL, &input, error));
    SPG_TRY_OR_CLEANUP(spg_head_cursor(&input, &lines.data, error));
    SPG_TRY_OR_CLEANUP(read_column(&input, &lines, 0, &listed, error));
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
