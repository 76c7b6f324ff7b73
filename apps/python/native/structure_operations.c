/* The operations of <spargo/partition.h> and <spargo/plot.h>. */
#include "operation.h"

static spg_status reorder(const argument *in, call *self)
{
    return spg_graph_reorder(in[0].graph, in[1].choice, &self->out[0].graph, &self->error);
}

static spg_status plot_graph(const argument *in, call *self)
{
    spg_plot_options options = SPG_PLOT_OPTIONS_INIT;
    options.title = in[2].text;
    options.stored_order = in[3].flag;
    return spg_plot_graph(in[0].text, in[1].graph, &options, &self->error);
}

static spg_status plot_matrix(const argument *in, call *self)
{
    spg_plot_options options = SPG_PLOT_OPTIONS_INIT;
    options.title = in[2].text;
    return spg_plot_matrix(in[0].text, in[1].sparse, &options, &self->error);
}

static spg_status plot_ranking(const argument *in, call *self)
{
    spg_plot_options options = SPG_PLOT_OPTIONS_INIT;
    options.title = in[4].text;
    options.top = in[5].integer;
    spg_table *table = NULL;
    spg_status status =
        spg_table_create(in[1].tensor, in[2].names, in[3].names, &table, &self->error);
    if (status == SPG_OK)
        status = spg_plot_ranking(in[0].text, table, &options, &self->error);
    spg_table_release(table);
    return status;
}

// clang-format off
const operation STRUCTURE_OPERATIONS[] = {
    {"graph_reorder", "gi>g", .run = reorder},

    {"plot_graph", "ugu?b>", .run = plot_graph},
    {"plot_matrix", "usu?>", .run = plot_matrix},
    {"plot_ranking", "utn?nu?l>", .run = plot_ranking},
    {0}};
// clang-format on
