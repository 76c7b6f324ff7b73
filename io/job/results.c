/* From an algorithm's values to the job's output. */
#include "io/job/job.h"

#include "io/formats/table.h"

#include <stdlib.h>

spg_status spg_name_features(spg_job *job, const char *prefix, int64_t count, spg_dictionary *names)
{
    for (int64_t column = 0; column < count; column++) {
        spg_name_buffer buffer;
        char *name;
        snprintf(buffer.text, sizeof buffer.text, "x%" PRId64, column);
        if (asprintf(&name, "%s%s%s", prefix ? prefix : "", prefix ? "_" : "",
                     job->feature_names ? spg_names_at(job->feature_names, column, &buffer)
                                        : buffer.text) < 0)
            return spg_out_of_memory(&job->error);
        const spg_status status = spg_dictionary_append(names, spg_text_of(name), &job->error);
        free(name);
        SPG_TRY(status);
    }
    return SPG_OK;
}

spg_status spg_name_side_by_side(spg_job *job, const char *const *prefixes, int64_t count)
{
    const spg_tensor *values = job->result.values;
    if ((prefixes && count == 1) || spg_writes_each_hop(&job->given) || !spg_makes_a_table(job)) {
        job->result.columns = spg_names_retain(job->feature_names);
        return SPG_OK;
    }
    const int64_t width = spg_tensor_dim(values) > 1 ? spg_tensor_shape(values)[1] / count : 1;
    spg_dictionary names = {0};
    spg_status status = SPG_OK;
    for (int64_t i = 0; status == SPG_OK && i < count; i++) {
        spg_phrase hop;
        snprintf(hop.text, sizeof hop.text, "hop%" PRId64, i);
        status = spg_name_features(job, prefixes ? prefixes[i] : hop.text, width, &names);
    }
    if (status == SPG_OK)
        status = spg_names_adopt_texts(&names, &job->result.columns, &job->error);
    spg_dictionary_clear(&names);
    return status;
}

/* The rows descend, and ties stay in their order. */
spg_status spg_select_rows(spg_job *job, const spg_tensor *values, int64_t top)
{
    spg_result *result = &job->result;
    spg_tensor_release(result->rows);
    result->rows = NULL;
    if (result->row_names || top == 0) {
        result->rows = result->row_names ? NULL : spg_tensor_retain(job->only);
        return SPG_OK;
    }
    spg_status status;
    spg_error *error = &job->error;
    spg_tensor *first = NULL, *kept = NULL, *best = NULL;
    const spg_tensor *scores = result->interest ? result->interest : values;
    if (spg_tensor_dim(scores) == 2)
        SPG_TRY_OR_CLEANUP(spg_select(scores, 1, 0, &first, error));
    if (job->only)
        SPG_TRY_OR_CLEANUP(spg_index_select(first ? first : scores, 0, job->only, &kept, error));
    scores = kept ? kept : first ? first : scores;
    SPG_TRY_OR_CLEANUP(
        spg_topk(scores, spg_min_i64(top, spg_tensor_numel(scores)), 0, true, NULL, &best, error));
    if (job->only)
        status = spg_index_select(job->only, 0, best, &result->rows, error);
    else
        result->rows = spg_tensor_retain(best);
cleanup:
    spg_tensor_release(first);
    spg_tensor_release(kept);
    spg_tensor_release(best);
    return status;
}

/* Keeps the outcome of an operation on the table, in its place. */
static spg_status replace(spg_table **table, spg_status status, spg_table *const *changed)
{
    spg_table_release(*table);
    *table = status == SPG_OK ? *changed : NULL;
    return status;
}

spg_status spg_tabulate(spg_job *job, const spg_tensor *values, spg_table **table)
{
    const spg_result *result = &job->result;
    const spg_names *rows = result->row_names          ? result->row_names
                            : job->graph || job->shown ? spg_shown_nodes(job)
                                                       : NULL;
    spg_table *next;
    SPG_TRY(spg_table_create(values, rows, result->columns, table, &job->error));
    (*table)->categories = spg_names_retain(result->categories);
    (*table)->category_columns =
        result->categories && !result->category_columns ? 1 : result->category_columns;
    (*table)->whole_columns = result->whole_columns;
    if (result->key)
        SPG_TRY(replace(table, spg_table_with_key(*table, result->key, &next, &job->error), &next));
    (*table)->lead = spg_frame_retain(result->lead);
    return result->rows
               ? replace(table, spg_table_select(*table, result->rows, &next, &job->error), &next)
               : SPG_OK;
}

spg_status spg_deliver_rows(spg_job *job, const spg_tensor *values, const char *path)
{
    spg_enter_phase(&job->log, SPG_PHASE_WRITE);
    if (spg_is_for_a_terminal(job, path))
        return job->show(job, values);
    SPG_TRY(spg_select_rows(job, values, job->given.top));
    if (!path && !job->is_command)
        return SPG_OK;
    spg_table *table;
    spg_write_options options = SPG_WRITE_OPTIONS_INIT;
    options.raw_names = job->given.raw_names;
    SPG_TRY(spg_tabulate(job, values, &table));
    const spg_status status = spg_write_table(path ? path : "-", table, &options, &job->error);
    spg_table_release(table);
    if (path && strcmp(path, "-") != 0)
        spg_report(&job->log, "wrote %s", path);
    return status;
}

static spg_status deliver_each_hop(spg_job *job)
{
    const int64_t files = spg_count_result_files(&job->given),
                  width = spg_tensor_shape(job->result.values)[1] / files;
    for (int64_t hop = 0; hop < files; hop++) {
        spg_file_path path;
        spg_tensor *panel;
        SPG_TRY(spg_slice(job->result.values, 1, hop * width, (hop + 1) * width, 1, &panel,
                          &job->error));
        const spg_status status =
            spg_deliver_rows(job, panel, spg_result_path(&job->given, hop, &path));
        spg_tensor_release(panel);
        SPG_TRY(status);
    }
    return SPG_OK;
}

spg_status spg_deliver_result(spg_job *job)
{
    if (!spg_writes_each_hop(&job->given))
        return spg_deliver_rows(job, job->result.values, job->given.output);
    spg_begin_output_set();
    return spg_end_output_set(deliver_each_hop(job), &job->error);
}

spg_status spg_lay_out_pairs(spg_job *job, const spg_names *source_names, const spg_tensor *sources,
                             const spg_tensor *nodes, const spg_tensor *scores, const char *heading)
{
    spg_result *result = &job->result;
    const int64_t rows = spg_tensor_numel(sources), *positions = spg_tensor_data(nodes);
    const double *values = spg_tensor_data(scores);
    SPG_TRY(spg_names_create((const char *[]){"node", heading}, 2, &result->columns, &job->error));
    SPG_TRY(spg_empty(SPG_FLOAT64, 2, (int64_t[]){rows, 2}, &result->values, &job->error));
    double *cells = spg_tensor_mutable_data(result->values);
    for (int64_t row = 0; row < rows; row++) {
        cells[2 * row] = (double)positions[row];
        cells[2 * row + 1] = values[row];
    }
    result->categories = spg_names_retain(spg_shown_nodes(job));
    return spg_names_pick(source_names, spg_tensor_data(sources), rows, &result->row_names,
                          &job->error);
}
