/* From a graph, a matrix or a table to a picture's file. */
#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/model/permutation.h"
#include "io/formats/table.h"
#include "io/plot/overview.h"
#include "io/plot/ranking.h"

#include <spargo/write.h>

enum {
    MOST_BARS = 100
};

static bool is_for_text(const char *path)
{
    return strcmp(path, "-") == 0;
}

static const int *cells_for(const char *path)
{
    static const int IN_TEXT[] = {24, 48}, IN_SVG[] = {SPG_MOST_CELLS, SPG_MOST_CELLS};
    return is_for_text(path) ? IN_TEXT : IN_SVG;
}

static spg_status read_request(const char *path, bool text_will_do, const spg_plot_options *given,
                               spg_plot_options *options, spg_error *error)
{
    *options = (spg_plot_options)SPG_PLOT_OPTIONS_INIT;
    if (!spg_text_ends_with(spg_text_of(path), ".svg") && !(text_will_do && is_for_text(path)))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%.400s: a picture's name must end in .svg",
                        path);
    return spg_read_options(given, options, sizeof *options, error);
}

/* Frees the canvas. */
static spg_status save(const char *path, spg_buffer *canvas, spg_error *error)
{
    const spg_status status = canvas->failed
                                  ? spg_out_of_memory(error)
                                  : spg_write_bytes(path, canvas->bytes, canvas->length, error);
    spg_free(canvas->bytes);
    return status;
}

static spg_status save_overview(const char *path, const spg_overview *overview, const char *title,
                                spg_error *error)
{
    spg_buffer canvas = {0};
    if (is_for_text(path))
        spg_draw_overview_as_text(overview, &canvas);
    else
        spg_draw_overview_as_svg(overview, title, &canvas);
    return save(path, &canvas, error);
}

spg_status spg_plot_graph(const char *path, const spg_graph *graph, const spg_plot_options *options,
                          spg_error *error)
{
    spg_status status;
    spg_plot_options rules;
    spg_overview overview = {0};
    SPG_TRY(read_request(path, true, options, &rules, error));
    SPG_TRY_OR_CLEANUP(
        spg_overview_of_graph(graph, rules.stored_order, cells_for(path), &overview, error));
    if (spg_is_reordered(graph) && !rules.stored_order)
        spg_note("in node order; --stored-order shows how it is stored");
    status = save_overview(path, &overview, rules.title, error);
cleanup:
    spg_overview_clear(&overview);
    return status;
}

spg_status spg_plot_matrix(const char *path, const spg_sparse *matrix,
                           const spg_plot_options *options, spg_error *error)
{
    spg_status status;
    spg_plot_options rules;
    spg_overview overview = {0};
    SPG_TRY(read_request(path, true, options, &rules, error));
    SPG_TRY_OR_CLEANUP(spg_overview_of_matrix(matrix, cells_for(path), &overview, error));
    status = save_overview(path, &overview, rules.title, error);
cleanup:
    spg_overview_clear(&overview);
    return status;
}

/* The `count` highest of the first column, as float64, and their rows. */
static spg_status find_highest(const spg_table *table, int64_t count, spg_tensor **values,
                               spg_tensor **rows, spg_error *error)
{
    spg_status status;
    spg_tensor *first = NULL, *reals = NULL;
    if (spg_tensor_dim(table->values) == 2)
        SPG_TRY_OR_CLEANUP(spg_select(table->values, 1, 0, &first, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(first ? first : table->values, SPG_FLOAT64, &reals, error));
    status = spg_topk(reals, count, 0, true, values, rows, error);
cleanup:
    spg_tensor_release(first);
    spg_tensor_release(reals);
    return status;
}

static spg_status save_ranking(const char *path, const spg_ranking *ranking, const char *title,
                               spg_error *error)
{
    for (int place = 0; place < ranking->count; place++) {
        const double value = ranking->values[place];
        spg_name_buffer buffer;
        if (!isfinite(value) || value < 0)
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "\"%.80s\" has the value %g, but a bar is finite and not negative",
                            spg_names_at(ranking->table->rows, ranking->rows[place], &buffer),
                            value);
    }
    spg_buffer canvas = {0};
    spg_draw_ranking(ranking, title, &canvas);
    return save(path, &canvas, error);
}

spg_status spg_plot_ranking(const char *path, const spg_table *table,
                            const spg_plot_options *options, spg_error *error)
{
    spg_status status;
    spg_plot_options rules;
    spg_tensor *values = NULL, *rows = NULL;
    SPG_TRY(read_request(path, false, options, &rules, error));
    if (rules.top < 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "top must be at least 1, not %" PRId64,
                        rules.top);
    const int64_t wanted = spg_min_i64(rules.top, table->rows->count);
    const int count = (int)spg_min_i64(wanted, MOST_BARS);
    if (wanted > count)
        spg_note("only the first %d bars fit", count);
    SPG_TRY_OR_CLEANUP(find_highest(table, count, &values, &rows, error));
    const spg_ranking ranking = {table, count, spg_elements(rows), spg_elements(values)};
    status = save_ranking(path, &ranking, rules.title, error);
cleanup:
    spg_tensor_release(values);
    spg_tensor_release(rows);
    return status;
}
