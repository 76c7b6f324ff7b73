/* A table that is a matrix: each cell other than 0 is an edge from its row to its column. */
#include "io/formats/graph_file.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/encoding.h"
#include "io/columns/edge_roles.h"
#include "io/formats/cells.h"

typedef struct reader {
    spg_graph_file *file;
    spg_sample sample;
    spg_cells cells;
    int64_t first; /* the first column of numbers: 1 after the rows' names, and else 0 */
    int64_t rows, columns;
    spg_tensor *matrix;
    spg_dictionary names;
    int64_t *nodes; /* of the rows, and then of the columns */
} reader;

/* Sets the empty cells to 0, and says whether any cell is neither that nor 1. */
static spg_status check_cells(const reader *self, bool *weighted, spg_error *error)
{
    spg_input *input = self->file->input;
    for (const spg_column_facts *facts = self->cells.facts + self->first;
         facts < self->cells.facts + self->cells.columns; facts++)
        if (facts->text_line && strcmp(facts->text.text, "-") != 0)
            return SPG_FAIL_AT(input, facts->text_line, error,
                               "\"%s\" is no number; write a weight, or 0 for no edge",
                               facts->text.text);
    double *cells = spg_elements(self->matrix);
    for (int64_t i = 0; i < self->rows * self->columns; i++) {
        cells[i] = isnan(cells[i]) ? 0 : cells[i];
        *weighted |= cells[i] != 0 && cells[i] != 1;
        if (!spg_weight_is_acceptable(self->file, cells[i]))
            return SPG_FAIL_AT(input, self->cells.lines[i / self->columns], error,
                               "the weight %g %s", cells[i], spg_weight_fault(cells[i]));
    }
    return SPG_OK;
}

static spg_status gather_matrix(reader *self, spg_error *error)
{
    const bool is_named =
        self->sample.columns > 1 && (spg_count_index_columns(&self->sample.table) > 0 ||
                                     !spg_is_numeric(spg_profile_of(&self->sample.table, 0)) ||
                                     spg_is_adjacency_table(&self->sample.table));
    self->first = is_named;
    SPG_TRY(spg_read_cells(self->file->input, &self->sample, is_named ? 0 : -1, SPG_FLOAT64,
                           &self->cells, error));
    if (self->cells.starts[self->cells.columns] != self->cells.columns)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "a cell holds several numbers; see --delimiter");
    self->rows = self->cells.rows;
    self->columns = self->cells.columns - self->first;
    if (!(self->nodes = spg_alloc(self->rows + self->columns, sizeof *self->nodes)))
        return spg_out_of_memory(error);
    for (int64_t column = 0; column < self->columns; column++)
        self->nodes[column] = self->first + column;
    return spg_gather_cells(&self->cells, self->nodes, self->columns, SPG_FLOAT64, &self->matrix,
                            error);
}

/* A side with no names takes the other's in a square matrix, and else counts from 0. */
static spg_text name_of(const reader *self, bool of_a_row, int64_t index, spg_name_buffer *buffer)
{
    const bool is_square = !self->file->rules.bipartite;
    if (self->cells.keys && (of_a_row || (is_square && !self->sample.header)))
        return spg_names_text(self->cells.keys, index, buffer);
    if (self->sample.header && (!of_a_row || is_square))
        return self->sample.header[self->first + index];
    return spg_format_whole(index, buffer);
}

/* R respells the names along the top, as New.York or V1. Unless one of them names another row than
 * its own, the columns are then the rows in their order. */
static bool follows_the_rows(const reader *self)
{
    bool follows = self->cells.keys && self->sample.header && !self->file->rules.bipartite;
    for (int64_t column = 0; follows && column < self->columns; column++) {
        const int64_t row =
            spg_names_find_text(self->cells.keys, self->sample.header[self->first + column]);
        follows = row < 0 || row == column;
    }
    return follows;
}

static spg_status name_nodes(reader *self, spg_error *error)
{
    spg_graph_file *file = self->file;
    const bool in_row_order = follows_the_rows(self);
    spg_utf8_checker checker = {0};
    spg_status status = SPG_OK;
    for (int64_t i = 0; status == SPG_OK && i < self->rows + self->columns; i++) {
        spg_name_buffer buffer;
        const spg_text name = name_of(self, in_row_order || i < self->rows,
                                      i < self->rows ? i : i - self->rows, &buffer);
        if ((status = spg_require_utf8(&checker, name, error)) == SPG_OK)
            status = spg_dictionary_intern(&self->names, name, &self->nodes[i], error);
    }
    spg_utf8_checker_close(&checker);
    SPG_TRY(status);
    if (!file->rules.bipartite && self->names.count != self->rows)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the rows and the columns do not name the same nodes once each; mend the "
                        "names, or pass --bipartite");
    file->declared = !file->rules.bipartite;
    file->shape[0] = file->shape[1] = self->names.count;
    spg_edge_list_map(&file->edges, self->nodes, self->nodes + self->rows);
    return spg_number_named_ids(&file->edges, &self->names, &file->nodes, error);
}

static spg_status read_matrix(reader *self, spg_error *error)
{
    spg_graph_file *file = self->file;
    bool weighted = false;
    SPG_TRY(spg_sample_text(file->input, SPG_TABLE_OF_EDGES, NULL, &self->sample, error));
    if (self->sample.row_count == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "the file holds no rows");
    SPG_TRY(gather_matrix(self, error));
    SPG_TRY(check_cells(self, &weighted, error));
    SPG_TRY(spg_check_graph_shape(spg_tensor_shape(self->matrix), file->rules.bipartite, error));
    SPG_TRY(spg_add_dense_edges(file, self->matrix, error));
    file->edges.weighted = weighted || file->rules.min_weight > -INFINITY;
    spg_note("%s adjacency matrix", spg_delimiter_words(&self->sample.dialect));
    return self->cells.keys || self->sample.header
               ? name_nodes(self, error)
               : spg_declare_nodes(file, self->rows, self->columns, 0, error);
}

spg_status spg_read_matrix_table(spg_graph_file *file, spg_error *error)
{
    reader self = {.file = file};
    const spg_status status = read_matrix(&self, error);
    spg_release_text_sample(&self.sample);
    spg_cells_release(&self.cells);
    spg_tensor_release(self.matrix);
    spg_dictionary_clear(&self.names);
    spg_free(self.nodes);
    return status;
}
