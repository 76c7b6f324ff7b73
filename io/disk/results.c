/* The files that a job in panels writes. */
#include "io/disk/job.h"

#include "core/error.h"
#include "core/memory.h"

#include <stdio.h>

static spg_status format_path(const spg_panel_job *job, int64_t hop, char path[PATH_MAX],
                              spg_error *error)
{
    const char *mark = job->file_each ? strstr(job->output, SPG_HOP_MARK) : NULL;
    const int length =
        mark ? snprintf(path, PATH_MAX, "%.*s%" PRId64 "%s", (int)(mark - job->output), job->output,
                        hop, mark + strlen(SPG_HOP_MARK))
             : snprintf(path, PATH_MAX, "%s", job->output);
    return length < PATH_MAX ? spg_check_table_path(path, error)
                             : SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the output's path is too long");
}

spg_status spg_open_destinations(spg_panel_job *job, spg_tiling cut, spg_error *error)
{
    const int64_t count = job->file_each ? job->work.parts : 1;
    if (!(job->destinations = spg_alloc_zeroed(count, sizeof *job->destinations)))
        return spg_out_of_memory(error);
    job->destination_count = count;
    for (int64_t i = 0; i < count; i++) {
        spg_destination *self = &job->destinations[i];
        self->dtype = job->array.dtype;
        self->tiles = (spg_tiles){.parts = job->work.parts / count, cut};
        self->writer.options = (spg_write_options){sizeof self->writer.options,
                                                   job->options.raw_names, .rows = job->row_names};
        SPG_TRY(format_path(job, i, self->path, error));
        SPG_TRY(spg_open_destination(self, error));
    }
    /* A panel's results replace its features, where those are as many rows. */
    if (job->array.rows == job->row_names->count) {
        job->features = job->destinations[0].tiles;
        job->features.file.owned = false;
        return SPG_OK;
    }
    job->features = (spg_tiles){.rows = job->array.rows, 1, cut};
    SPG_TRY(spg_open_scratch(job->destinations[0].path, &job->features.file, error));
    return spg_reserve_tiles(&job->features, error);
}

/* x0, x1, ...; side by side, hop0_x0 or mean_x0. */
static spg_status name_columns(const spg_panel_job *job, spg_names **names, spg_error *error)
{
    spg_status status;
    spg_dictionary texts = {0};
    const bool by_hop = !job->ops && spg_method_of(&job->rules)->keeps_every_hop && !job->file_each;
    for (int64_t part = 0; part < job->destinations[0].tiles.parts; part++) {
        char prefix[32] = "", name[64];
        if (by_hop)
            snprintf(prefix, sizeof prefix, "hop%" PRId64 "_", part);
        else if (job->ops && job->work.parts > 1)
            snprintf(prefix, sizeof prefix, "%s_", spg_aggregation_name(job->ops[part]));
        for (int64_t column = 0; column < job->array.columns; column++) {
            snprintf(name, sizeof name, "%sx%" PRId64, prefix, column);
            SPG_TRY_OR_CLEANUP(spg_dictionary_append(&texts, spg_text_of(name), error));
        }
    }
    status = spg_names_adopt_texts(&texts, names, error);
cleanup:
    spg_dictionary_clear(&texts);
    return status;
}

spg_status spg_deliver_results(spg_panel_job *job, spg_error *error)
{
    spg_status status = SPG_OK;
    spg_names *columns = NULL;
    spg_close_disk_file(&job->features.file);
    spg_begin_output_set();
    for (int64_t i = 0; status == SPG_OK && i < job->destination_count; i++) {
        if (job->destinations[i].tiles.file.owned && !columns)
            status = name_columns(job, &columns, error);
        if (status == SPG_OK)
            status = spg_finish_destination(&job->destinations[i], columns, error);
    }
    spg_names_release(columns);
    return spg_end_output_set(status, error);
}

void spg_close_destinations(spg_panel_job *job)
{
    spg_close_disk_file(&job->features.file);
    for (int64_t i = 0; i < job->destination_count; i++)
        spg_close_destination(&job->destinations[i]);
    spg_free(job->destinations);
}
