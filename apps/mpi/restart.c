/* Where PageRank's walk restarts. Rank 0 reads the weights, since they go by name. */
#include "job.h"

static spg_status weigh_sources(session *self, spg_tensor **weights)
{
    const word_list sources = self->given.sources;
    TRY(spg_zeros(SPG_FLOAT64, 1, (int64_t[]){spg_graph_node_count(self->graph)}, weights,
                  &self->error));
    double *marks = spg_tensor_mutable_data(*weights);
    for (const char **name = sources.words; name < sources.words + sources.count; name++) {
        const int64_t node = find_node(self, *name);
        if (node < 0)
            return fail(&self->error, SPG_ERROR_INPUT,
                        "--source: the graph has no node \"%.80s\"; names are case-sensitive",
                        *name);
        marks[node] = 1;
    }
    say(&self->journal, "restarting at %s", counted(sources.count, "source").text);
    return SPG_OK;
}

static spg_status read_weights(session *self, spg_tensor **weights)
{
    const char *path = self->given.personalize;
    spg_read_features_options options = self->given.feature_file;
    options.text = &self->given.text;
    options.dtype = SPG_FLOAT64;
    options.ids = SPG_CHOICE_YES;
    options.extra_rows = SPG_EXTRA_ROWS_ERROR;
    options.missing_rows = SPG_MISSING_ROWS_ZERO;
    TRY(spg_read_features(path, self->graph, &options, &self->features, &self->error));
    const spg_names *headings = spg_table_columns(self->features);
    const int64_t column = spg_names_count(headings) == 1 ? 0 : spg_names_find(headings, "weight");
    if (column < 0)
        return fail(&self->error, SPG_ERROR_INPUT,
                    "%s: several columns hold numbers; head the one to use \"weight\"", path);
    say(&self->journal, "%s: restart weights", path);
    spg_tensor *strided;
    TRY(spg_select(spg_table_values(self->features), 1, column, &strided, &self->error));
    const spg_status status = spg_contiguous(strided, weights, &self->error);
    spg_tensor_release(strided);
    return status;
}

static spg_status spread_weights(job *self, Vec restart)
{
    session *own = &self->session;
    spg_tensor *all = NULL;
    const spg_status status = ON_FIRST_RANK(
        (own->given.personalize ? read_weights : weigh_sources)(own, &all), &own->error);
    if (status == SPG_OK) {
        spg_tensor *weights = fetch(all, self->places, SPG_FLOAT64);
        PetscScalar *cells;
        VecGetArray(restart, &cells);
        PetscArraycpy(cells, (const double *)spg_tensor_data(weights), own_rows(self));
        VecRestoreArray(restart, &cells);
        spg_tensor_release(weights);
    }
    spg_tensor_release(all);
    return status;
}

spg_status prepare_restart(job *self, Vec restart)
{
    const settings *given = &self->session.given;
    spg_error *error = &self->session.error;
    VecSet(restart, 1);
    if (given->personalize || given->sources.count > 0)
        TRY(spread_weights(self, restart));
    double least, total;
    VecMin(restart, NULL, &least);
    VecSum(restart, &total);
    if (least < 0)
        return fail(error, SPG_ERROR_INPUT, "a restart weight is %g, but none may be negative",
                    least);
    if (!isnormal(total))
        return fail(error, SPG_ERROR_INPUT,
                    "the restart weights sum to %g; at least one must be positive, and all finite",
                    total);
    VecScale(restart, 1 / total);
    return SPG_OK;
}
