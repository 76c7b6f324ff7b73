/* Tables of features: which column is the key, and which columns are features. */
#include "io/node_data/features.h"

#include "core/context.h"
#include "core/error.h"
#include "core/half.h"
#include "core/memory.h"
#include "io/bytes/encoding.h"
#include "io/columns/node_roles.h"
#include "io/formats/cells.h"
#include "io/text/numbers.h"
#include "io/text/vectors.h"

#include <stdio.h>

typedef struct table {
    spg_feature_file *file;
    spg_sample sample;
    spg_cells cells;
    int64_t key; /* -1 where rows go by position */
    int64_t *kept, kept_count;
} table;

spg_status spg_judge_key(spg_key_evidence evidence, bool may_lack_rows, bool *keyed,
                         spg_error *error)
{
    const bool covers = evidence.distinct && evidence.found == evidence.nodes;
    const bool nearly = 2 * evidence.found > evidence.nodes && !evidence.only_zeros_and_ones;
    *keyed = covers || (evidence.found > 0 && !evidence.numeric) ||
             (nearly && evidence.distinct && may_lack_rows);
    if (nearly && !*keyed)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "a column names %" PRId64 " of the %" PRId64
                        " nodes%s, so it may be ids or a feature; "
                        "pass --feature-ids yes or --feature-ids no",
                        evidence.found, evidence.nodes, evidence.distinct ? "" : ", some twice");
    return SPG_OK;
}

static spg_status weigh_key(const table *self, spg_key_evidence *evidence, spg_error *error)
{
    const spg_names *keys = self->cells.keys, *nodes = self->file->graph->nodes;
    int64_t *positions = spg_alloc(keys->count, sizeof *positions);
    bool *seen = spg_alloc_zeroed(nodes->count, sizeof *seen);
    *evidence = (spg_key_evidence){nodes->count, 0, spg_names_first_repeat(keys) < 0,
                                   !self->cells.facts[self->key].text_line, true};
    if (positions && seen)
        spg_names_find_each(nodes, keys, positions);
    for (int64_t row = 0; positions && seen && row < keys->count; row++) {
        spg_name_buffer buffer;
        spg_whole value;
        evidence->only_zeros_and_ones =
            evidence->only_zeros_and_ones &&
            spg_parse_whole(spg_names_text(keys, row, &buffer), &value) == SPG_WHOLE &&
            (value == 0 || value == 1);
        if (positions[row] >= 0) {
            evidence->found += !seen[positions[row]];
            seen[positions[row]] = true;
        }
    }
    spg_free(positions);
    spg_free(seen);
    return positions && seen ? SPG_OK : spg_out_of_memory(error);
}

static bool counts_from_zero(const spg_row *row)
{
    double value;
    for (int64_t column = 0; column < row->count; column++)
        if (!spg_parse_number(spg_cell(row, column), false, &value) || value != (double)column)
            return false;
    return true;
}

/* As in "?,1": text above numbers, but beside a number, and with no word that says header. */
static bool is_half_a_header(const spg_sample *sample)
{
    double value;
    bool has_number = false;
    for (int64_t column = 0; column < sample->columns; column++)
        has_number |= spg_parse_number(sample->header[column], true, &value);
    return has_number && spg_headed_column(&sample->table, SPG_KEY_WORDS) < 0 &&
           spg_count_index_columns(&sample->table) == 0;
}

/* As in "gene,2019,2020": a first row of numbers whose name alone is no node's. */
static bool names_no_node(const spg_sample *sample, const spg_names *nodes)
{
    const spg_text first = spg_cell(&sample->rows[0], 0);
    double value;
    for (int64_t row = 1; row < sample->row_count; row++)
        if (spg_names_find_text(nodes, spg_cell(&sample->rows[row], 0)) < 0)
            return false;
    return sample->row_count > 1 && spg_names_find_text(nodes, first) < 0 &&
           !spg_parse_number(first, true, &value) &&
           spg_is_all_integers(&(spg_row){.cells = sample->rows[0].cells + 1,
                                          .capacity = sample->columns - 1,
                                          .count = sample->columns - 1,
                                          .length = sample->rows[0].length - 1});
}

/* With two columns, "0,1" is pandas's header only if there is also a row too many. */
static spg_status doubt_first_row(const table *self, spg_error *error)
{
    const spg_sample *sample = &self->sample;
    const spg_names *nodes = self->file->graph->nodes;
    const spg_row *first = &sample->rows[0];
    const bool counts =
        counts_from_zero(first) &&
        (first->count >= 3 || (self->key < 0 && self->cells.rows == nodes->count + 1));
    if (self->file->input->text.header != SPG_CHOICE_AUTO ||
        !(sample->header ? is_half_a_header(sample) : counts || names_no_node(sample, nodes)))
        return SPG_OK;
    return SPG_FAIL_AT(self->file->input, sample->header ? sample->header_line : first->line, error,
                       "this may be a header or a row of features; pass --feature-header yes or "
                       "--feature-header no");
}

/* A rank runs through the same numbers as the nodes of a range do. */
static spg_status doubt_later_key(const table *self, spg_error *error)
{
    const spg_columns *columns = &self->sample.table;
    if (self->key <= spg_count_index_columns(columns) ||
        self->file->graph->nodes->kind != SPG_NAMES_RANGE)
        return SPG_OK;
    char remedy[200];
    snprintf(remedy, sizeof remedy,
             "Pass --node-column %s, or --feature-ids no to take the rows in order.",
             spg_flag_value(columns, self->key).text);
    return spg_refuse_table(columns, "a column names every node, so it may be ids or a feature",
                            remedy, error);
}

/* The first rows only suggest a key of plain numbers, which all the rows must then bear out. */
static spg_status confirm_key(table *self, spg_error *error)
{
    const spg_read_features_options *options = &self->file->options;
    bool keyed =
        !self->cells.facts[0].has_number; /* once transposed, text there names the columns */
    spg_key_evidence evidence;
    if (!options->transpose) {
        SPG_TRY(weigh_key(self, &evidence, error));
        SPG_TRY(spg_judge_key(evidence, options->missing_rows != SPG_MISSING_ROWS_ERROR, &keyed,
                              error));
    }
    self->key = keyed ? self->key : -1;
    return doubt_later_key(self, error);
}

static bool may_spell_numbers(const spg_columns *columns, int64_t column)
{
    const spg_profile *own = spg_profile_of(columns, column);
    return own->numbers > 0 || own->present == 0;
}

/* Fails for a column that was chosen, and can hold no numbers. */
static spg_status mark_columns_to_read(table *self, spg_error *error)
{
    const spg_read_features_options *options = &self->file->options;
    const bool is_chosen = options->columns && !options->transpose;
    spg_arrow_field *fields = self->sample.arrow->fields;
    if (is_chosen)
        SPG_TRY(spg_parse_column_choice(&self->sample.table, options->columns, &self->kept,
                                        &self->kept_count, error));
    for (int64_t i = 0; i < (is_chosen ? self->kept_count : self->sample.columns); i++) {
        const int64_t column = is_chosen ? self->kept[i] : i;
        const spg_arrow_layout layout = fields[column].type.values;
        if (spg_arrow_is_list(layout))
            fields[column].is_used = true;
        else if (is_chosen || spg_arrow_is_number(layout) || layout.kind == SPG_ARROW_NULLS ||
                 (spg_arrow_is_string(layout) && may_spell_numbers(&self->sample.table, column)))
            SPG_TRY(spg_use_arrow_column(&self->sample, column, error));
    }
    return spg_use_arrow_column(&self->sample, self->key, error);
}

/* Or anything else that is no single value. */
static bool holds_vectors(const spg_sample *sample, int64_t column)
{
    if (!sample->arrow)
        return spg_vector_length(&sample->table, column) > 0;
    return !spg_arrow_is_scalar(sample->arrow->fields[column].type.values);
}

static spg_status read_and_find_key(table *self, spg_error *error)
{
    const spg_feature_file *file = self->file;
    const spg_read_features_options *options = &file->options;
    const spg_key_request request = {options->transpose ? NULL : file->graph->nodes,
                                     file->input->text.node_column, -1};
    spg_key key = {-1, SPG_KEY_CERTAIN};
    if (options->ids != SPG_CHOICE_NO)
        SPG_TRY(spg_choose_key(&self->sample.table, request, &key, error));
    const bool is_doubtful = key.certainty != SPG_KEY_CERTAIN;
    self->key =
        is_doubtful && (self->sample.columns == 1 || holds_vectors(&self->sample, key.column))
            ? -1
            : key.column;
    if (self->sample.arrow)
        SPG_TRY(mark_columns_to_read(self, error));
    SPG_TRY(spg_read_cells(file->input, &self->sample, self->key,
                           options->dtype == SPG_FLOAT32 ? SPG_FLOAT32 : SPG_FLOAT64, &self->cells,
                           error));
    return self->key >= 0 && is_doubtful && options->ids == SPG_CHOICE_AUTO
               ? confirm_key(self, error)
               : SPG_OK;
}

static bool is_set_aside(const table *self, int64_t column)
{
    const spg_columns *columns = &self->sample.table;
    const spg_column_facts *facts = &self->cells.facts[column];
    const bool is_another_id = self->key >= 0 && spg_is_headed(columns, column, SPG_KEY_WORDS);
    return spg_width_of(&self->cells, column) == 0 ||
           (!facts->has_number && (facts->text_line || !self->file->options.allow_missing)) ||
           is_another_id || spg_is_headed(columns, column, SPG_LABEL_WORDS);
}

static spg_status choose_columns(table *self, spg_error *error)
{
    const spg_read_features_options *options = &self->file->options;
    if (options->columns && !options->transpose)
        return self->kept ? SPG_OK
                          : spg_parse_column_choice(&self->sample.table, options->columns,
                                                    &self->kept, &self->kept_count, error);
    if (!(self->kept = spg_alloc(self->sample.columns, sizeof *self->kept)))
        return spg_out_of_memory(error);
    int64_t labels = -1;
    if (options->label_column)
        SPG_TRY(spg_chosen_column(&self->sample.table, "--label-column",
                                  spg_text_of(options->label_column), &labels, error));
    spg_column_list aside = {0};
    const int64_t index_columns = spg_count_index_columns(&self->sample.table);
    for (int64_t column = 0; column < self->sample.columns; column++) {
        if (column != self->key &&
            (column < index_columns || column == labels || is_set_aside(self, column)))
            spg_list_column(&aside, &self->sample.table, column);
        else if (column != self->key)
            self->kept[self->kept_count++] = column;
    }
    if (aside.count > 0)
        spg_note("set aside column%s %s", spg_plural(aside.count), aside.text);
    if (self->kept_count == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "no column holds numbers to use; see --feature-ids and --columns");
    return SPG_OK;
}

static int64_t first_fault_line(const table *self, int64_t column)
{
    const spg_column_facts *facts = &self->cells.facts[column];
    const bool lacks = facts->missing_line && !self->file->options.allow_missing;
    return spg_min_i64(facts->text_line ? facts->text_line : INT64_MAX,
                       lacks ? facts->missing_line : INT64_MAX);
}

static spg_status require_numbers(const table *self, spg_error *error)
{
    int64_t column = self->kept[0];
    for (int64_t i = 1; i < self->kept_count; i++)
        if (first_fault_line(self, self->kept[i]) < first_fault_line(self, column))
            column = self->kept[i];
    const spg_column_facts *facts = &self->cells.facts[column];
    const int64_t line = first_fault_line(self, column);
    const spg_column_label label = spg_label_column(&self->sample.table, column);
    double value;
    if (line == INT64_MAX)
        return SPG_OK;
    if (line == facts->missing_line)
        return SPG_FAIL_AT(self->file->input, line, error,
                           "column %s has a missing value; impute it first, or leave the column "
                           "out with --columns",
                           label.text);
    const char grouping = self->sample.dialect.grouping;
    if (spg_looks_grouped(spg_text_of(facts->text.text), grouping))
        return SPG_FAIL_AT(self->file->input, line, error, "\"%s\" in column %s %s",
                           facts->text.text, label.text, spg_grouping_doubt(grouping));
    if (spg_parse_number(spg_text_of(facts->text.text), true, &value) && fabs(value) > 1e38)
        return SPG_FAIL_AT(
            self->file->input, line, error, "%s in column %s is %s", facts->text.text, label.text,
            isinf(value) ? "infinite; mend it, or leave the column out with --columns"
                         : "too large for float32; pass --dtype float64");
    return SPG_FAIL_AT(self->file->input, line, error,
                       "\"%s\" in column %s is not a number; mend it, or leave the column "
                       "out with --columns",
                       facts->text.text, label.text);
}

/* Of several columns, only the one headed as the weight is used. */
static spg_status require_nonnegative(const table *self, spg_error *error)
{
    const int64_t column =
        self->kept_count == 1
            ? self->kept[0]
            : spg_headed_column(&self->sample.table, (const char *[]){"weight", NULL});
    const int64_t line = column >= 0 ? self->cells.facts[column].negative_line : 0;
    return self->file->options.nonnegative && line > 0
               ? SPG_FAIL_AT(self->file->input, line, error,
                             "the weight is negative; give 0 or more")
               : SPG_OK;
}

/* A columnar table is float64 if any column is, float32 if all are, and else counts as text. */
static spg_dtype stored_dtype(const table *self)
{
    spg_dtype stored = self->sample.arrow ? SPG_FLOAT32 : SPG_DTYPE_AUTO;
    for (int64_t i = 0; self->sample.arrow && i < self->kept_count; i++) {
        const spg_arrow_type *type = &self->sample.arrow->fields[self->kept[i]].type;
        const spg_arrow_layout layout =
            spg_arrow_is_list(type->values) ? type->elements : type->values;
        if (layout.id_type == SPG_ID_FLOAT64)
            return SPG_FLOAT64;
        stored = layout.kind == SPG_ARROW_FLOAT ? stored : SPG_DTYPE_AUTO;
    }
    return stored;
}

static spg_dtype choose_dtype(const table *self)
{
    const spg_dtype dtype = spg_dtype_for_file(&self->file->options, stored_dtype(self));
    if (dtype != SPG_DTYPE_AUTO)
        return spg_is_half(dtype) ? SPG_FLOAT32 : dtype;
    for (int64_t i = 0; i < self->kept_count; i++)
        if (self->cells.facts[self->kept[i]].needs_float64)
            return SPG_FLOAT64;
    return SPG_FLOAT32;
}

/* The elements of a vector are numbered after its heading. */
static spg_status add_names(spg_text heading, int64_t width, spg_dictionary *names,
                            spg_error *error)
{
    if (width == 1)
        return spg_dictionary_append(names, heading, error);
    const size_t size = heading.length + SPG_DECIMAL_ROOM;
    char *name = spg_alloc((int64_t)size, 1);
    spg_status status = name ? SPG_OK : spg_out_of_memory(error);
    for (int64_t i = 0; status == SPG_OK && i < width; i++) {
        snprintf(name, size, "%.*s_%" PRId64, (int)heading.length, heading.start, i);
        status = spg_dictionary_append(names, spg_text_of(name), error);
    }
    spg_free(name);
    return status;
}

static spg_status name_columns(const table *self, spg_error *error)
{
    spg_status status;
    spg_dictionary names = {0};
    spg_utf8_checker checker = {0};
    self->file->input->fault_line = self->sample.header_line;
    for (int64_t i = 0; i < self->kept_count; i++) {
        SPG_TRY_OR_CLEANUP(spg_require_utf8(&checker, self->sample.header[self->kept[i]], error));
        SPG_TRY_OR_CLEANUP(add_names(self->sample.header[self->kept[i]],
                                     spg_width_of(&self->cells, self->kept[i]), &names, error));
    }
    self->file->input->fault_line = 0;
    status = spg_names_adopt_texts(&names, &self->file->columns, error);
cleanup:
    spg_dictionary_clear(&names);
    spg_utf8_checker_close(&checker);
    return status;
}

spg_status spg_read_feature_table(spg_feature_file *file, spg_error *error)
{
    spg_status status;
    table self = {.file = file};
    SPG_TRY_OR_CLEANUP(spg_sample_table(file->input, SPG_TABLE_OF_FEATURES, file->graph->nodes,
                                        &self.sample, error));
    if (self.sample.row_count == 0)
        SPG_TRY_OR_CLEANUP(SPG_FAIL(error, SPG_ERROR_INPUT, "the file holds no rows of features"));
    SPG_TRY_OR_CLEANUP(read_and_find_key(&self, error));
    SPG_TRY_OR_CLEANUP(doubt_first_row(&self, error));
    if (self.key >= 0 && !file->options.transpose)
        spg_note("node names from column %s", spg_label_column(&self.sample.table, self.key).text);
    SPG_TRY_OR_CLEANUP(choose_columns(&self, error));
    SPG_TRY_OR_CLEANUP(require_numbers(&self, error));
    SPG_TRY_OR_CLEANUP(require_nonnegative(&self, error));
    if (self.sample.dialect.grouping == '.')
        spg_note("decimal commas");
    if (self.sample.header)
        SPG_TRY_OR_CLEANUP(name_columns(&self, error));
    SPG_TRY_OR_CLEANUP(spg_gather_cells(&self.cells, self.kept, self.kept_count,
                                        choose_dtype(&self), &file->values, error));
    file->keys = self.key >= 0 ? spg_names_retain(self.cells.keys) : NULL;
    file->lines = self.cells.lines;
    self.cells.lines = NULL;
    if (self.key < 0)
        status =
            spg_restore_empty_rows(file, self.cells.emptied_lines, self.cells.emptied_count, error);
cleanup:
    spg_free(self.kept);
    spg_cells_release(&self.cells);
    spg_sample_release(&self.sample);
    return status;
}
