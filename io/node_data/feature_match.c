/* Which row of a feature file belongs to which node. */
#include "io/node_data/features.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

typedef struct matching {
    spg_feature_file *file;
    spg_names *nodes; /* the graph's, and then any that the rows bring */
    int64_t *rows;    /* of each node, or -1; with room for every row to be an extra */
    int64_t extras;
} matching;

spg_status spg_choose_index_base(int64_t lowest, int64_t highest, int64_t rows, int64_t *base,
                                 spg_error *error)
{
    *base = lowest > 0 && highest >= rows;
    if (lowest > 0 && highest < rows)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the rows have no names, and ids from %" PRId64 " to %" PRId64
                        " fit %" PRId64 " rows counted from 0 "
                        "or from 1; pass --index-base 0 or --index-base 1",
                        lowest, highest, rows);
    if (highest < rows && 2 * (rows - highest - 1) > rows)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "most of the %" PRId64 " rows lie past the largest id, %" PRId64
                        ", so the files may not belong "
                        "together; --index-base 0 says that they do",
                        rows, highest);
    return SPG_OK;
}

static spg_status key_by_position(spg_feature_file *file, spg_error *error)
{
    const spg_names *nodes = file->graph->nodes;
    const int64_t rows = spg_size_of(file->values, 0);
    int64_t base = file->options.index_base;
    if (file->graph->nodes_declared && (base < 0 || nodes->kind == SPG_NAMES_TEXT)) {
        const int64_t columns =
            file->sparse ? spg_sparse_shape(file->sparse)[1] : spg_size_of(file->values, 1);
        if (rows != nodes->count)
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "there are %" PRId64 " rows with no names for %" PRId64 " nodes%s",
                            rows, nodes->count,
                            columns == nodes->count && !file->is_partial
                                ? "; try --transpose-features"
                                : "; each node needs one, in order");
        spg_note("rows matched by position");
        file->keys = spg_names_retain(nodes);
        return SPG_OK;
    }
    if (nodes->kind == SPG_NAMES_TEXT || nodes->count == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the rows name none of the graph's nodes; add a column headed \"node\", or "
                        "give the rows' order with --nodes");
    if (base < 0)
        SPG_TRY(spg_choose_index_base(spg_names_integer(nodes, 0),
                                      spg_names_integer(nodes, nodes->count - 1), rows, &base,
                                      error));
    spg_note("rows matched by position, from node %" PRId64, base);
    return spg_names_range(base, rows, &file->keys, error);
}

static spg_status refuse_row(const spg_feature_file *file, int64_t row, const char *fault,
                             spg_error *error)
{
    spg_name_buffer buffer;
    const spg_text key = spg_names_text(file->keys, row, &buffer);
    return SPG_FAIL_AT(file->input, file->lines ? file->lines[row] : 0, error, "\"%.*s\" %s",
                       SPG_QUOTED(key), fault);
}

static const char REPEATED[] = "has more than one row; keep one of them";

static spg_status assign_rows(matching *self, const int64_t *positions, spg_error *error)
{
    const spg_feature_file *file = self->file;
    const int64_t nodes = self->nodes->count, repeat = spg_names_first_repeat(file->keys);
    const int64_t unnamed = spg_names_find_text(file->keys, spg_text_of(""));
    if (unnamed >= 0)
        return refuse_row(file, unnamed, "is no name for a row; fill it in or remove the row",
                          error);
    if (repeat >= 0)
        return refuse_row(file, repeat, REPEATED, error);
    memset(self->rows, -1, nodes * sizeof *self->rows);
    for (int64_t row = 0; row < file->keys->count; row++) {
        if (positions[row] < 0 && file->options.extra_rows == SPG_EXTRA_ROWS_ERROR)
            return refuse_row(file, row, "is no node of the graph", error);
        if (positions[row] >= 0 && self->rows[positions[row]] >= 0)
            return refuse_row(file, row, REPEATED, error);
        self->rows[positions[row] >= 0 ? positions[row] : nodes + self->extras++] = row;
    }
    return SPG_OK;
}

static spg_status check_missing_rows(const matching *self, spg_error *error)
{
    int64_t missing = 0, first = 0;
    for (int64_t node = self->nodes->count - 1; node >= 0; node--) {
        missing += self->rows[node] < 0;
        first = self->rows[node] < 0 ? node : first;
    }
    const spg_read_features_options *options = &self->file->options;
    if (missing == 0 || self->file->is_partial)
        return SPG_OK;
    if (options->missing_rows != SPG_MISSING_ROWS_ERROR) {
        spg_note("%s for %" PRId64 " node%s with no row",
                 options->missing_rows == SPG_MISSING_ROWS_ZERO ? "zeros" : "missing values",
                 missing, spg_plural(missing));
        return SPG_OK;
    }
    if (missing == self->nodes->count)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the rows name none of the graph's nodes; check that the files belong "
                        "together, or name the key with --node-column");
    spg_name_buffer buffer;
    const spg_text name = spg_names_text(self->nodes, first, &buffer);
    return SPG_FAIL(
        error, SPG_ERROR_INPUT,
        "node \"%.*s\" has no row (%" PRId64 " of the %" PRId64 " nodes lack one); add the rows, "
        "or pass --missing-rows %s",
        SPG_QUOTED(name), missing, self->nodes->count, options->allow_missing ? "impute" : "zero");
}

/* Moves each node's row to the node's place in a new order. */
static spg_status reorder_rows(matching *self, const int64_t *places, int64_t count,
                               spg_error *error)
{
    int64_t *rows = spg_alloc(count, sizeof *rows);
    if (!rows)
        return spg_out_of_memory(error);
    memset(rows, -1, count * sizeof *rows);
    int64_t repeat = -1;
    for (int64_t i = 0; i < count; i++) {
        repeat = rows[places[i]] >= 0 ? self->rows[i] : repeat;
        rows[places[i]] = self->rows[i];
    }
    spg_free(self->rows);
    self->rows = rows;
    return repeat >= 0 ? refuse_row(self->file, repeat, REPEATED, error) : SPG_OK;
}

/* The extra rows' nodes go in integer order where the graph's are in it, and else last. */
static spg_status add_extra_nodes(matching *self, spg_error *error)
{
    spg_status status;
    const spg_names *own = self->file->graph->nodes;
    const int64_t count = own->count + self->extras;
    spg_dictionary ids = {0};
    int64_t *places = NULL;
    spg_names_release(self->nodes);
    self->nodes = NULL;
    for (int64_t i = 0; i < count; i++) {
        spg_name_buffer buffer;
        const spg_text name = i < own->count
                                  ? spg_names_text(own, i, &buffer)
                                  : spg_names_text(self->file->keys, self->rows[i], &buffer);
        SPG_TRY_OR_CLEANUP(spg_dictionary_append(&ids, name, error));
    }
    if (spg_is_textual(own->type) ||
        (own->kind == SPG_NAMES_TEXT && self->file->graph->nodes_declared))
        SPG_TRY_OR_CLEANUP(spg_names_adopt_texts(&ids, &self->nodes, error));
    else
        SPG_TRY_OR_CLEANUP(spg_names_order_ids(&ids, &self->nodes, &places, error));
    if (places)
        status = reorder_rows(self, places, count, error);
cleanup:
    spg_dictionary_clear(&ids);
    spg_free(places);
    return status;
}

static spg_status gather_rows(const matching *self, spg_table **result, spg_error *error)
{
    spg_tensor *ordered;
    const spg_tensor *values = self->file->values;
    const int64_t nodes = self->nodes->count, columns = spg_size_of(values, 1);
    SPG_TRY(spg_empty_matrix(values->dtype, nodes, columns, &ordered, error));
    const size_t bytes = columns * spg_dtype_size(values->dtype);
    char *target = spg_elements(ordered);
    const char *source = spg_elements(values);
    /* A float with every bit set is NaN. */
    const int filler = self->file->options.missing_rows == SPG_MISSING_ROWS_IMPUTE ? 0xFF : 0;
#pragma omp parallel for num_threads(spg_threads_for(nodes *columns))
    for (int64_t node = 0; node < nodes; node++) {
        if (self->rows[node] >= 0)
            memcpy(target + node * bytes, source + self->rows[node] * bytes, bytes);
        else
            memset(target + node * bytes, filler, bytes);
    }
    const spg_status status =
        spg_table_create(ordered, self->nodes, self->file->columns, result, error);
    spg_tensor_release(ordered);
    return status;
}

/* Ascending integers that include all of the graph's are already the answer's nodes. */
static bool keys_are_node_order(const matching *self)
{
    const spg_feature_file *file = self->file;
    return file->keys->kind != SPG_NAMES_TEXT && self->nodes->kind != SPG_NAMES_TEXT &&
           file->options.extra_rows == SPG_EXTRA_ROWS_KEEP &&
           file->keys->count - self->extras == self->nodes->count;
}

spg_status spg_match_features(spg_feature_file *file, spg_table **result, spg_error *error)
{
    if (file->keys)
        spg_note("rows matched by name");
    else
        SPG_TRY(key_by_position(file, error));
    if (spg_names_equal(file->keys, file->graph->nodes))
        return spg_table_create(file->values, file->graph->nodes, file->columns, result, error);

    spg_status status;
    const bool keep = file->options.extra_rows == SPG_EXTRA_ROWS_KEEP;
    int64_t *positions = spg_alloc(file->keys->count, sizeof *positions);
    matching self = {file, spg_names_retain(file->graph->nodes),
                     spg_alloc(file->graph->nodes->count + file->keys->count, sizeof *self.rows),
                     0};
    SPG_TRY_OR_CLEANUP(positions && self.rows ? SPG_OK : spg_out_of_memory(error));
    spg_names_find_each(self.nodes, file->keys, positions);
    SPG_TRY_OR_CLEANUP(assign_rows(&self, positions, error));
    SPG_TRY_OR_CLEANUP(check_missing_rows(&self, error));
    spg_name_buffer buffer;
    if (self.extras > 0)
        spg_note("%s %" PRId64 " row%s with no edge, such as \"%.40s\"",
                 keep ? "kept as isolated" : "dropped", self.extras, spg_plural(self.extras),
                 spg_names_at(file->keys, self.rows[self.nodes->count], &buffer));
    if (keys_are_node_order(&self)) {
        status = spg_table_create(file->values, file->keys, file->columns, result, error);
        goto cleanup;
    }
    if (keep && self.extras > 0)
        SPG_TRY_OR_CLEANUP(add_extra_nodes(&self, error));
    status = gather_rows(&self, result, error);
cleanup:
    spg_free(positions);
    spg_free(self.rows);
    spg_names_release(self.nodes);
    return status;
}
