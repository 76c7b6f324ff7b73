#include "restart.h"

static spg_status mark_sources(session *self, spg_tensor **restart)
{
    const int64_t nodes = spg_graph_node_count(self->graph);
    TRY(spg_zeros(SPG_FLOAT64, 1, &nodes, restart, &self->error));
    for (int i = 0; i < self->given.sources.count; i++) {
        const char *name = self->given.sources.words[i];
        const int64_t node = find_node(self, name);
        if (node < 0)
            return fail(&self->error, SPG_ERROR_INPUT,
                        "--source: the graph has no node \"%.80s\"; names are case-sensitive",
                        name);
        ((double *)spg_tensor_mutable_data(*restart))[node] = 1;
    }
    say(&self->journal, "restarting at %s", counted(self->given.sources.count, "source").text);
    return SPG_OK;
}

static spg_status read_restart_weights(session *self, const spg_text_options *text,
                                       spg_tensor **restart)
{
    spg_read_features_options options = SPG_READ_FEATURES_OPTIONS_INIT;
    spg_text_options own = *text;
    own.node_column = NULL;
    options.text = &own;
    options.dtype = SPG_FLOAT64;
    options.ids = SPG_CHOICE_YES;
    options.nonnegative = true;
    options.extra_rows = SPG_EXTRA_ROWS_ERROR;
    options.missing_rows = SPG_MISSING_ROWS_ZERO;
    TRY(spg_read_features(self->given.personalize, self->graph, &options, &self->features,
                          &self->error));
    const spg_names *columns = spg_table_columns(self->features);
    const int64_t column = spg_names_count(columns) == 1 ? 0 : spg_names_find(columns, "weight");
    if (column < 0)
        return fail(&self->error, SPG_ERROR_INPUT,
                    "%s: several columns hold numbers; head the one to use \"weight\"",
                    self->given.personalize);
    say(&self->journal, "%s: restart weights", self->given.personalize);
    return spg_select(spg_table_values(self->features), 1, column, restart, &self->error);
}

spg_status read_restart(session *self, const spg_text_options *text, spg_tensor **restart)
{
    if (self->given.personalize)
        return read_restart_weights(self, text, restart);
    return self->given.sources.count > 0 ? mark_sources(self, restart) : SPG_OK;
}
