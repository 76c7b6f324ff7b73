#include "pictures.h"

#include <string.h>

spg_status check_plot_path(session *self)
{
    const settings *given = &self->given;
    if (!given->plot)
        return SPG_OK;
    if (!has_extension(given->plot, ".svg"))
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "--plot writes an SVG, so its name must end in .svg, unlike \"%s\"",
                    given->plot);
    TRY(protect_inputs(self, given->plot));
    return spg_check_path(given->plot, &self->error);
}

/* Without its folders, which a picture's readers need not learn. */
static const char *input_name(const session *self)
{
    const char *path = self->given.operands[0], *slash = strrchr(path, '/');
    return strcmp(path, "-") == 0 ? "standard input" : slash ? slash + 1 : path;
}

static spg_status keep_nonzeros(session *self)
{
    if (spg_tensor_dim(self->values) != 2)
        return fail(&self->error, SPG_ERROR_INPUT, "%s has %s, and only a matrix can be drawn",
                    self->given.operands[0], counted(spg_tensor_dim(self->values), "dim").text);
    return spg_sparse_from_dense(self->values, NULL, &self->sparse, &self->error);
}

spg_status plot_structure(session *self, const char *path)
{
    spg_plot_options options = SPG_PLOT_OPTIONS_INIT;
    options.title = input_name(self);
    options.stored_order = self->given.stored_order;
    if (!self->graph && !self->sparse)
        TRY(keep_nonzeros(self));
    TRY(self->graph ? spg_plot_graph(path, self->graph, &options, &self->error)
                    : spg_plot_matrix(path, self->sparse, &options, &self->error));
    say(&self->journal, "drew %s", strcmp(path, "-") == 0 ? "its structure" : path);
    return SPG_OK;
}

spg_status plot_ranking(session *self, const char *measure)
{
    const settings *given = &self->given;
    if (!given->plot)
        return SPG_OK;
    char title[512];
    snprintf(title, sizeof title, "%s of %s", measure, input_name(self));
    spg_plot_options options = SPG_PLOT_OPTIONS_INIT;
    options.title = title;
    options.top = given->top > 0 ? given->top : options.top;

    spg_table *all, *kept = NULL;
    const spg_names *rows = self->shown ? self->shown : spg_graph_nodes(self->graph);
    TRY(spg_table_create(self->values, rows, self->columns, &all, &self->error));
    spg_status status =
        self->only ? spg_table_select(all, self->only, &kept, &self->error) : SPG_OK;
    if (status == SPG_OK)
        status = spg_plot_ranking(given->plot, kept ? kept : all, &options, &self->error);
    if (status == SPG_OK)
        say(&self->journal, "drew %s", given->plot);
    spg_table_release(all);
    spg_table_release(kept);
    return status;
}
