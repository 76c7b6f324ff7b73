/* From a job's values to its output. */
#include "session.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double MANY_EMPTY = 0.2;

spg_status check_result_path(session *self, const char *path)
{
    TRY(protect_inputs(self, path));
    return path ? spg_check_table_path(path, &self->error) : SPG_OK;
}

spg_status name_side_by_side(session *self, const char *const *prefixes, int64_t count)
{
    const spg_names *features = spg_table_columns(self->features);
    const int64_t width = spg_names_count(features);
    char **names = calloc(count * width + 1, sizeof *names);
    bool made = names != NULL;
    for (int64_t i = 0; made && i < count * width; i++) {
        spg_name_buffer buffer;
        char *name;
        made = asprintf(&name, "%s_%s", prefixes[i / width],
                        spg_names_at(features, i % width, &buffer)) >= 0;
        names[i] = made ? name : NULL;
    }
    const spg_status status = made ? spg_names_create((const char *const *)names, count * width,
                                                      &self->columns, &self->error)
                                   : out_of_memory(&self->error);
    for (char **name = names; names && *name; name++)
        free(*name);
    free(names);
    return status;
}

static spg_status keep_rows(spg_table **table, const spg_tensor *positions, spg_error *error)
{
    spg_table *kept;
    TRY(spg_table_select(*table, positions, &kept, error));
    spg_table_release(*table);
    *table = kept;
    return SPG_OK;
}

/* The rows that are highest in `scores`, or in its first column, descending; ties stay in their
 * order. */
static spg_status keep_top(spg_table **table, const spg_tensor *scores, int64_t count,
                           spg_error *error)
{
    const int64_t rows = spg_tensor_shape(scores)[0];
    spg_tensor *first = NULL, *positions = NULL;
    spg_status status =
        spg_tensor_dim(scores) == 2 ? spg_select(scores, 1, 0, &first, error) : SPG_OK;
    if (status == SPG_OK)
        status = spg_topk(first ? first : scores, count < rows ? count : rows, 0, true, NULL,
                          &positions, error);
    if (status == SPG_OK)
        status = keep_rows(table, positions, error);
    spg_tensor_release(first);
    spg_tensor_release(positions);
    return status;
}

bool is_for_a_terminal(const char *path)
{
    return (!path || strcmp(path, "-") == 0) && isatty(STDOUT_FILENO);
}

/* `table` may hold only the first of `rows` rows, which is enough for a terminal. */
static spg_status send_rows(session *self, const spg_table *table, int64_t rows, const char *path)
{
    const settings *given = &self->given;
    if (is_for_a_terminal(path)) {
        clear_progress(&self->journal);
        return show_table(table, given->top > 0 ? rows : ROWS_ON_A_TERMINAL, rows, &self->error);
    }
    spg_write_options options = SPG_WRITE_OPTIONS_INIT;
    options.raw_names = given->raw_names;
    TRY(spg_write_table(path ? path : "-", table, &options, &self->error));
    if (path && strcmp(path, "-") != 0)
        say(&self->journal, "wrote %s", path);
    return SPG_OK;
}

spg_status send_table(session *self, const spg_table *table, const char *path)
{
    enter_phase(&self->journal, WRITE);
    return send_rows(self, table, spg_names_count(spg_table_rows(table)), path);
}

static spg_status select_and_send(session *self, spg_table **table, const spg_tensor *interest,
                                  const char *path)
{
    const settings *given = &self->given;
    if (self->categories) {
        spg_table *named;
        TRY(spg_table_with_categories(*table, self->categories, &named, &self->error));
        spg_table_release(*table);
        *table = named;
    }
    if (self->only)
        TRY(keep_rows(table, self->only, &self->error));
    const spg_tensor *scores = interest ? interest : spg_table_values(*table);
    if (given->top > 0)
        TRY(keep_top(table, scores, given->top, &self->error));
    const int64_t rows = spg_names_count(spg_table_rows(*table));
    if (is_for_a_terminal(path) && (self->ranked || interest) && given->top == 0 && !self->only)
        TRY(keep_top(table, scores, ROWS_ON_A_TERMINAL, &self->error));
    return send_rows(self, *table, rows, path);
}

spg_status deliver_by_interest(session *self, const spg_tensor *values, const spg_tensor *interest,
                               const char *path)
{
    spg_table *table;
    spg_tensor *kept = NULL;
    enter_phase(&self->journal, WRITE);
    const spg_names *rows = self->shown   ? self->shown
                            : self->graph ? spg_graph_nodes(self->graph)
                                          : NULL;
    TRY(spg_table_create(values, rows, self->columns, &table, &self->error));
    spg_status status = interest && self->only
                            ? spg_index_select(interest, 0, self->only, &kept, &self->error)
                            : SPG_OK;
    if (status == SPG_OK)
        status = select_and_send(self, &table, kept ? kept : interest, path);
    spg_tensor_release(kept);
    spg_table_release(table);
    return status;
}

spg_status deliver(session *self, const spg_tensor *values, const char *path)
{
    return deliver_by_interest(self, values, NULL, path);
}

void say_how_it_ran(session *self)
{
    const spg_backend last = spg_last_backend();
    say(&self->journal, "%s back end, %s",
        spg_backend_name(last == SPG_BACKEND_AUTO ? SPG_BACKEND_NATIVE : last),
        counted(spg_get_num_threads(), "thread").text);
}

spg_status hint_at_direction(session *self)
{
    spg_tensor *in = NULL, *out = NULL;
    enter_phase(&self->journal, WRITE);
    if (self->given.quiet)
        return SPG_OK;
    spg_status status = spg_graph_degree(self->graph, SPG_DEGREE_IN, &in, &self->error);
    if (status == SPG_OK)
        status = spg_graph_degree(self->graph, SPG_DEGREE_OUT, &out, &self->error);
    int64_t unreached = 0;
    const int64_t nodes = spg_graph_node_count(self->graph);
    if (status == SPG_OK) {
        const int64_t *incoming = spg_tensor_data(in), *outgoing = spg_tensor_data(out);
        for (int64_t node = 0; node < nodes; node++)
            unreached += incoming[node] == 0 && outgoing[node] > 0;
    }
    if ((double)unreached > MANY_EMPTY * (double)nodes)
        say(&self->journal,
            "%s of %s only send%s, so nothing reaches them: is the graph --undirected?",
            counted(unreached, "").text, counted(nodes, "node").text, unreached == 1 ? "s" : "");
    spg_tensor_release(in);
    spg_tensor_release(out);
    return status;
}
