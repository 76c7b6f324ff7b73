/* The columns of a --nodes table, in front of a result. */
#include "io/job/algorithms/algorithms.h"

#include "io/formats/node_columns.h"
#include "io/text/numbers.h"

#include <sys/stat.h>

/* Text is kept as its position among the cells. */
static void fill_column(const spg_node_columns *table, const spg_names *cells, int64_t column,
                        spg_tensor *values)
{
    const spg_column_type type = table->types[column];
    for (int64_t node = 0; node < spg_tensor_numel(values); node++) {
        spg_name_buffer buffer;
        const int64_t cell = table->cell_of[node * table->headings.count + column] - 1;
        const spg_text text = cell < 0 ? spg_text_of("") : spg_names_text(cells, cell, &buffer);
        int64_t *integer = (int64_t *)spg_elements(values) + node;
        double *real = (double *)spg_elements(values) + node;
        if (type == SPG_COLUMN_REAL && !spg_parse_number(text, false, real))
            *real = NAN;
        else if (type == SPG_COLUMN_INTEGER && !spg_parse_integer(text, integer))
            *integer = INT64_MIN;
        else if (type != SPG_COLUMN_REAL && type != SPG_COLUMN_INTEGER)
            *integer = cell;
    }
}

static spg_status add_column(spg_job *job, const spg_node_columns *table, spg_names *cells,
                             int64_t column)
{
    const spg_column_type type = table->types[column];
    const spg_text heading = spg_dictionary_text(&table->headings, column);
    spg_column own = {.names =
                          type == SPG_COLUMN_REAL || type == SPG_COLUMN_INTEGER ? NULL : cells};
    if (spg_names_find_text(job->result.columns, heading) >= 0 ||
        spg_text_equal(heading, spg_text_of("node")))
        return SPG_FAIL(
            &job->error, SPG_ERROR_INPUT,
            "%s already has a column \"%.*s\", which the result would repeat; rename it",
            job->given.nodes, SPG_QUOTED(heading));
    SPG_TRY(spg_empty_vector(type == SPG_COLUMN_REAL ? SPG_FLOAT64 : SPG_INT64,
                             job->result.lead->rows, &own.values, &job->error));
    fill_column(table, cells, column, own.values);
    const spg_status status = spg_frame_add(job->result.lead, heading, own, &job->error);
    spg_tensor_release(own.values);
    return status;
}

static spg_status build_lead(spg_job *job, spg_node_columns *table)
{
    spg_status status;
    const int64_t nodes = spg_graph_node_count(job->graph);
    spg_column key = {.names = (spg_names *)spg_shown_nodes(job)};
    spg_names *cells = NULL;
    SPG_TRY(spg_frame_create(nodes, &job->result.lead, &job->error));
    SPG_TRY(spg_empty_vector(SPG_INT64, nodes, &key.values, &job->error));
    for (int64_t node = 0; node < nodes; node++)
        ((int64_t *)spg_elements(key.values))[node] = node;
    SPG_TRY_OR_CLEANUP(spg_frame_add(job->result.lead, spg_text_of("node"), key, &job->error));
    SPG_TRY_OR_CLEANUP(spg_names_adopt_texts(&table->cells, &cells, &job->error));
    cells->type = SPG_ID_STRING;
    for (int64_t column = 0; column < table->headings.count; column++)
        SPG_TRY_OR_CLEANUP(add_column(job, table, cells, column));
cleanup:
    spg_tensor_release(key.values);
    spg_names_release(cells);
    return status;
}

spg_status spg_keep_node_columns(spg_job *job)
{
    const char *path = job->given.nodes;
    struct stat file;
    if (!path || !spg_makes_a_table(job) || spg_format_of_path(path) == SPG_FORMAT_NPY)
        return SPG_OK;
    if (strcmp(path, "-") == 0 || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode))) {
        spg_warn(&job->log,
                 "--nodes is a pipe, which cannot be read again for any further columns");
        return SPG_OK;
    }
    spg_node_columns table = {0};
    const spg_text_options text = spg_options_for(job, path);
    spg_status status =
        spg_read_node_columns(path, spg_graph_nodes(job->graph), &text, &table, &job->error);
    if (status == SPG_OK && table.headings.count > 0)
        status = build_lead(job, &table);
    spg_node_columns_release(&table);
    return status;
}
