#include "io/node_data/node_pairs.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/encoding.h"
#include "io/columns/edge_roles.h"
#include "io/columns/naming.h"
#include "io/formats/name_list.h"
#include "io/formats/table_file.h"
#include "io/text/numbers.h"

enum {
    FIRST,
    NODE,
    WEIGHT
};

typedef struct reader {
    spg_input input;
    spg_sample sample;
    int64_t columns[WEIGHT + 1]; /* the last may be -1 */
    spg_dictionary names[NODE + 1];
    double *weights;
    int64_t capacity;
    spg_utf8_checker checker;
} reader;

static spg_status add_row(void *state, const spg_row *row, spg_error *error)
{
    reader *self = state;
    const int64_t count = self->names[NODE].count;
    SPG_TRY(spg_reserve(&self->weights, &self->capacity, count + 1, sizeof *self->weights, error));
    double *weight = &self->weights[count];
    *weight = 1;
    if (self->columns[WEIGHT] >= 0) {
        const spg_text cell = row->cells[self->columns[WEIGHT]];
        if (spg_looks_grouped(cell, self->sample.dialect.grouping) ||
            !spg_parse_number(cell, self->sample.dialect.delimiter != ',', weight) ||
            !(*weight >= 0 && *weight < INFINITY))
            return SPG_FAIL(
                error, SPG_ERROR_INPUT,
                "the weight \"%.*s\" is no plain number of at least 0; mend it, or remove the row",
                SPG_QUOTED(cell));
    }
    for (int i = FIRST; i <= NODE; i++) {
        const spg_text name = row->cells[self->columns[i]];
        if (name.length == 0)
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "column %s is empty; fill it in, or remove the row",
                            spg_label_column(&self->sample.table, self->columns[i]).text);
        SPG_TRY(spg_require_utf8(&self->checker, name, error));
        SPG_TRY(spg_dictionary_append(&self->names[i], name, error));
    }
    return SPG_OK;
}

static spg_status read_rows(reader *self, spg_node_pairs *pairs, spg_error *error)
{
    SPG_TRY(spg_for_each_row(&self->input, &self->sample, self->columns, WEIGHT + 1, add_row, self,
                             error));
    SPG_TRY(spg_tensor_copy_from(self->weights, SPG_FLOAT64, 1, &self->names[NODE].count,
                                 &pairs->weights, error));
    SPG_TRY(spg_names_adopt_texts(&self->names[FIRST], &pairs->firsts, error));
    pairs->firsts->type = spg_id_type_of(&self->sample, self->columns[FIRST]);
    return spg_names_adopt_texts(&self->names[NODE], &pairs->nodes, error);
}

static spg_status close_reader(reader *self, spg_status status, spg_error *error)
{
    spg_sample_release(&self->sample);
    spg_dictionary_clear(&self->names[FIRST]);
    spg_dictionary_clear(&self->names[NODE]);
    spg_free(self->weights);
    spg_utf8_checker_close(&self->checker);
    return spg_input_close(&self->input, status, error);
}

static int64_t first_headed(const spg_columns *table, const char *const *words)
{
    int64_t column = -1;
    for (; table->count > 1 && column < 0 && *words; words++)
        column = spg_headed_column(table, (const char *[]){*words, NULL});
    return column;
}

/* A list of nodes would pass over the other columns, and rank each seed alone. `key` is its column.
 */
static spg_status find_query_columns(reader *self, int64_t key, spg_error *error)
{
    const spg_columns *table = &self->sample.table;
    int64_t *columns = self->columns, numbers = 0;
    columns[FIRST] = first_headed(table, (const char *[]){"query_id", "qid", "query", NULL});
    columns[NODE] = first_headed(table, (const char *[]){"node", "node_id", "seed", NULL});
    columns[WEIGHT] = first_headed(
        table, (const char *[]){"weight", "weights", columns[FIRST] < 0 ? NULL : "score", NULL});
    for (int64_t column = spg_count_index_columns(table); column < table->profiled; column++)
        numbers += column != columns[FIRST] && column != columns[NODE] &&
                   spg_is_numeric(spg_profile_of(table, column));
    if (columns[FIRST] < 0 &&
        (columns[WEIGHT] >= 0 || (!table->headings && table->count == 3 && key == 1)))
        return spg_refuse_table(
            table, "the table may hold queries with weighted seeds, but no column is headed query",
            "Head the columns query, node and weight, or give just the column of sources.", error);
    if (columns[FIRST] >= 0 && (columns[NODE] < 0 || (columns[WEIGHT] < 0 && numbers > 0)))
        return spg_refuse_table(
            table, "it is not clear which columns hold the seeds of the queries and their weights",
            "Head them node and weight, or leave out the other columns.", error);
    if (columns[FIRST] >= 0)
        spg_note("queries from column %s", spg_label_column(table, columns[FIRST]).text);
    return SPG_OK;
}

spg_status spg_read_queries(const char *path, const spg_names *nodes,
                            const spg_text_options *options, spg_node_pairs *pairs,
                            spg_error *error)
{
    spg_status status;
    reader self = {0};
    int64_t key;
    SPG_TRY_OR_CLEANUP(spg_open_table(path, options, &self.input, error));
    SPG_TRY_OR_CLEANUP(spg_sample_name_list(&self.input, nodes, &self.sample, &key, error));
    SPG_TRY_OR_CLEANUP(find_query_columns(&self, key, error));
    status = self.columns[FIRST] >= 0 && self.sample.row_count > 0
                 ? read_rows(&self, pairs, error)
                 : spg_read_sampled_names(&self.input, &self.sample, key, &pairs->nodes, error);
cleanup:
    return close_reader(&self, status, error);
}

spg_status spg_read_pairs(const char *path, const spg_names *nodes, const spg_text_options *options,
                          spg_node_pairs *pairs, spg_error *error)
{
    spg_status status;
    reader self = {.columns = {0, 1, -1}};
    const spg_columns *table = &self.sample.table;
    spg_edge_roles roles;
    SPG_TRY_OR_CLEANUP(spg_open_table(path, options, &self.input, error));
    SPG_TRY_OR_CLEANUP(
        spg_sample_table(&self.input, SPG_TABLE_OF_EDGES, nodes, &self.sample, error));
    if (self.sample.row_count == 0 || table->count < 2)
        SPG_TRY_OR_CLEANUP(SPG_FAIL(error, SPG_ERROR_INPUT,
                                    "the file holds no pairs; give two nodes in each row"));
    if (spg_choose_edge_roles(table, (spg_edge_request){.unweighted = true}, &roles, NULL) !=
        SPG_OK)
        SPG_TRY_OR_CLEANUP(spg_refuse_table(table, "it is not clear which columns hold the pairs",
                                            "Head them source and target.", error));
    self.columns[FIRST] = roles.source;
    self.columns[NODE] = roles.target;
    status = read_rows(&self, pairs, error);
cleanup:
    return close_reader(&self, status, error);
}

void spg_node_pairs_release(spg_node_pairs *pairs)
{
    spg_names_release(pairs->firsts);
    spg_names_release(pairs->nodes);
    spg_tensor_release(pairs->weights);
}
