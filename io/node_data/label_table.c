/* The rows of a table of labels. */
#include "io/node_data/labels.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/encoding.h"

typedef struct reader {
    spg_label_file *labels;
    spg_label_layout layout;
    spg_dictionary keys;
    int64_t *numbers; /* of each row's class */
    int64_t rows, number_capacity, line_capacity;
    spg_utf8_checker checker;
} reader;

static spg_status add_row(void *state, const spg_row *row, spg_error *error)
{
    reader *self = state;
    int64_t **lines = &self->labels->file.lines;
    SPG_TRY(spg_reserve(lines, &self->line_capacity, self->rows + 1, sizeof **lines, error));
    SPG_TRY(spg_reserve(&self->numbers, &self->number_capacity, self->rows + 1,
                        sizeof *self->numbers, error));
    (*lines)[self->rows] = row->line;
    const spg_text label = row->cells[self->layout.label];
    SPG_TRY(spg_require_utf8(&self->checker, label, error));
    SPG_TRY(spg_number_class(self->labels, label, &self->numbers[self->rows++], error));
    if (self->layout.key < 0)
        return SPG_OK;
    SPG_TRY(spg_require_utf8(&self->checker, row->cells[self->layout.key], error));
    return spg_dictionary_append(&self->keys, row->cells[self->layout.key], error);
}

/* Taking a heading for a label would give each later label to the wrong node. */
static spg_status doubt_first_label(const reader *self, spg_error *error)
{
    const spg_feature_file *file = &self->labels->file;
    bool stands_alone = self->numbers[0] > 0;
    for (int64_t row = 1; stands_alone && row < self->rows; row++)
        stands_alone = self->numbers[row] != self->numbers[0];
    if (!stands_alone || self->rows <= file->graph->nodes->count || self->layout.sample.header ||
        file->input->text.header != SPG_CHOICE_AUTO)
        return SPG_OK;
    return SPG_FAIL_AT(file->input, file->lines[0], error,
                       "this may be a header or a label; pass --label-header yes or "
                       "--label-header no");
}

/* In one column a missing label is an empty line. Those count where the nodes need just them. */
static spg_status place_by_line(reader *self, spg_error *error)
{
    spg_feature_file *file = &self->labels->file;
    const int64_t nodes = file->graph->nodes->count, first = self->layout.sample.header_line + 1;
    if (self->rows >= nodes || file->lines[self->rows - 1] - first + 1 != nodes)
        return SPG_OK;
    int64_t *placed = spg_alloc_zeroed(nodes, sizeof *placed);
    if (!placed)
        return spg_out_of_memory(error);
    for (int64_t row = 0; row < self->rows; row++)
        placed[file->lines[row] - first] = self->numbers[row];
    spg_note("empty lines taken for nodes with no label");
    spg_free(self->numbers);
    spg_free(file->lines);
    file->lines = NULL;
    self->numbers = placed;
    self->rows = nodes;
    return SPG_OK;
}

/* Row numbers that are off by one from the nodes' ids name nearly all of them, and wrongly. */
static spg_status doubt_index_as_key(const reader *self, spg_error *error)
{
    const spg_feature_file *file = &self->labels->file;
    const spg_names *nodes = file->graph->nodes;
    if (self->layout.key >= spg_count_index_columns(&self->layout.sample.table) ||
        self->labels->options.ids != SPG_CHOICE_AUTO || self->rows != nodes->count ||
        nodes->kind != SPG_NAMES_RANGE)
        return SPG_OK;
    spg_name_buffer buffer;
    for (int64_t node = 0; node < nodes->count; node++)
        if (spg_names_find_text(file->keys, spg_names_text(nodes, node, &buffer)) < 0)
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "the first column lacks node %s, so it may be ids or row numbers; "
                            "pass --label-ids yes or --label-ids no",
                            buffer.text);
    return SPG_OK;
}

spg_status spg_read_label_table(spg_label_file *labels, spg_error *error)
{
    spg_status status;
    spg_feature_file *file = &labels->file;
    reader self = {.labels = labels};
    SPG_TRY_OR_CLEANUP(spg_find_label_layout(labels, &self.layout, error));
    SPG_TRY_OR_CLEANUP(spg_for_each_row(file->input, &self.layout.sample,
                                        (int64_t[]){self.layout.key, self.layout.label}, 2, add_row,
                                        &self, error));
    labels->type = spg_id_type_of(&self.layout.sample, self.layout.label);
    if (self.layout.key >= 0) {
        SPG_TRY_OR_CLEANUP(spg_names_adopt_texts(&self.keys, &file->keys, error));
        SPG_TRY_OR_CLEANUP(doubt_index_as_key(&self, error));
    } else {
        SPG_TRY_OR_CLEANUP(doubt_first_label(&self, error));
        SPG_TRY_OR_CLEANUP(place_by_line(&self, error));
    }
    status = spg_tensor_copy_from(self.numbers, SPG_INT64, 2, (int64_t[]){self.rows, 1},
                                  &file->values, error);
cleanup:
    spg_sample_release(&self.layout.sample);
    spg_free(self.numbers);
    spg_dictionary_clear(&self.keys);
    spg_utf8_checker_close(&self.checker);
    return status;
}
