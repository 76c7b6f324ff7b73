/* propagate and aggregate along the paths of a typed graph. */
#include "io/job/typed/typed.h"

#include "core/memory.h"
#include "formats/backend/backend.h"
#include "io/disk/stored_features.h"

static bool writes_each_path(const spg_job *job)
{
    return job->given.output && strstr(job->given.output, SPG_PATH_MARK);
}

const char *spg_file_of_path(const spg_job *job, const spg_path *path, spg_file_path *buffer)
{
    const char *output = job->given.output, *mark = strstr(output, SPG_PATH_MARK);
    spg_path_text words;
    if (!mark)
        return output;
    snprintf(buffer->text, sizeof buffer->text, "%.*s%s%s", (int)(mark - output), output,
             spg_spell_path(job->typed.graph, path, '-', &words), mark + strlen(SPG_PATH_MARK));
    return buffer->text;
}

static spg_status check_files(spg_job *job)
{
    spg_status status = SPG_OK;
    const int64_t count = job->typed.path_count;
    const char *paths[SPG_MOST_PATHS + 1] = {job->given.stats};
    spg_file_path *buffers = spg_alloc(count, sizeof *buffers);
    if (!buffers)
        return spg_out_of_memory(&job->error);
    for (int64_t i = 0; i < count; i++) {
        paths[i + 1] = spg_file_of_path(job, &job->typed.paths[i], &buffers[i]);
        SPG_TRY_OR_CLEANUP(spg_protect_inputs(job, paths[i + 1]));
        SPG_TRY_OR_CLEANUP(spg_check_table_path(paths[i + 1], &job->error));
    }
    status = spg_check_distinct_paths(paths, count + 1, &job->error);
cleanup:
    spg_free(buffers);
    return status;
}

static spg_status multiply_labels(const spg_path_group *group, spg_product_fn *visit, void *state)
{
    spg_job *job = group->job;
    for (int64_t i = 0; i < group->count; i++) {
        spg_tensor *product;
        SPG_TRY(spg_labels_along(job->typed.graph, &group->paths[i], job->labels.known,
                                 spg_names_count(job->labels.classes),
                                 job->given.feature_file.dtype, &product, &job->error));
        const spg_status status = visit(state, i, product, &job->error);
        spg_tensor_release(product);
        SPG_TRY(status);
    }
    return SPG_OK;
}

spg_status spg_multiply_panel(const spg_path_group *group, int64_t first_column, int64_t width,
                              spg_product_fn *visit, void *state)
{
    spg_status status;
    spg_job *job = group->job;
    spg_tensor *panel, *parts = NULL;
    SPG_TRY(group->stored
                ? spg_read_stored_panel(group->stored, first_column, width, &panel, &job->error)
                : spg_slice(group->features, 1, first_column, first_column + width, 1, &panel,
                            &job->error));
    if (group->ops) {
        SPG_TRY_OR_CLEANUP(spg_aggregate_along(job->typed.graph, group->paths, panel, group->ops,
                                               group->op_count, &parts, &job->error));
        status = visit(state, 0, parts, &job->error);
    } else {
        status = spg_multiply_along(job->typed.graph, group->paths, group->count, panel,
                                    job->given.feature_file.dtype, visit, state, &job->error);
    }
cleanup:
    spg_tensor_release(panel);
    spg_tensor_release(parts);
    return status;
}

/* The job's own features or labels, or else those of the type. Sets the names of the features too.
 */
static spg_status choose_features(spg_path_group *group)
{
    spg_job *job = group->job;
    const spg_typed_input *typed = &job->typed;
    const spg_node_type *type = &typed->graph->types[group->paths->first];
    spg_tensor *features = NULL;
    if (job->features || job->labels.known) {
        SPG_TRY(spg_use_labels_as_features(job));
        features = spg_tensor_retain(job->features);
    } else {
        spg_names_release(job->feature_names);
        job->feature_names =
            spg_names_retain(type->has_features ? type->feature_names : type->nodes);
        if (type->has_features && !type->features)
            group->stored = &typed->stored[group->paths->first];
        else
            SPG_TRY(spg_features_of_type(type,
                                         group->ops ? SPG_FLOAT64 : job->given.feature_file.dtype,
                                         &features, &job->error));
    }
    const spg_status status =
        features ? spg_take_features(type, features, job->given.feature_file.dtype,
                                     group->ops ? SPG_PRECISION_FULL : SPG_PRECISION_COMPACT,
                                     &group->features, &job->error)
                 : SPG_OK;
    spg_tensor_release(features);
    return status;
}

static spg_status take_product(void *state, int64_t index, const spg_tensor *product,
                               spg_error *error)
{
    (void)error;
    const spg_path_group *group = state;
    spg_job *job = group->job;
    spg_file_path file;
    if (writes_each_path(job))
        return spg_deliver_rows(job, product, spg_file_of_path(job, &group->paths[index], &file));
    job->typed.products[group->paths - job->typed.paths + index] = spg_tensor_retain(product);
    return SPG_OK;
}

/* `joined` gets the names for a result with all paths side by side. */
static spg_status name_columns(const spg_path_group *group, int64_t width, spg_dictionary *joined)
{
    spg_job *job = group->job;
    spg_path_text words;
    spg_dictionary own = {0};
    spg_status status = SPG_OK;
    for (int64_t i = 0; status == SPG_OK && i < (group->ops ? group->op_count : 1); i++)
        status = spg_name_features(
            job, group->ops && group->op_count > 1 ? spg_aggregation_name(group->ops[i]) : NULL,
            width, &own);
    for (int64_t i = 0; status == SPG_OK && job->given.to && i < group->count; i++)
        status = spg_name_features(
            job, spg_spell_path(job->typed.graph, &group->paths[i], '-', &words), width, joined);
    spg_names_release(job->result.columns);
    job->result.columns = NULL;
    if (status == SPG_OK)
        status = spg_names_adopt_texts(&own, &job->result.columns, &job->error);
    spg_dictionary_clear(&own);
    return status;
}

static spg_status run_group(spg_path_group *group, spg_dictionary *joined)
{
    spg_job *job = group->job;
    SPG_TRY(choose_features(group));
    if (!group->features && !group->stored) {
        SPG_TRY(name_columns(group, spg_names_count(job->labels.classes), joined));
        return multiply_labels(group, take_product, group);
    }
    const int64_t width =
        group->stored ? group->stored->array.columns : spg_columns_of(group->features);
    SPG_TRY(name_columns(group, width, joined));
    if (!job->given.memory || !job->given.output || width == 0 ||
        (job->given.to && !writes_each_path(job)))
        return spg_multiply_panel(group, 0, width, take_product, group);
    job->result.is_delivered = true;
    return spg_write_in_panels(group, width);
}

static spg_status run_groups(spg_path_group group, spg_dictionary *joined)
{
    const spg_typed_input *typed = &group.job->typed;
    for (int64_t first = 0; first < typed->path_count; first += group.count) {
        group.paths = typed->paths + first;
        group.count = spg_count_alike(group.paths, typed->path_count - first);
        group.features = NULL;
        group.stored = NULL;
        spg_enter_phase(&group.job->log, SPG_PHASE_COMPUTE);
        const spg_status status = run_group(&group, joined);
        spg_tensor_release(group.features);
        SPG_TRY(status);
    }
    return SPG_OK;
}

/* Python takes the products of --to one by one, unless it wants a table. */
static spg_status set_result(spg_job *job, spg_dictionary *joined)
{
    const spg_typed_input *typed = &job->typed;
    if (!job->given.to)
        job->result.values = spg_tensor_retain(*typed->products);
    if (!job->given.to || !spg_makes_a_table(job))
        return SPG_OK;
    spg_names_release(job->result.columns);
    job->result.columns = NULL;
    SPG_TRY(spg_names_adopt_texts(joined, &job->result.columns, &job->error));
    return spg_cat((const spg_tensor *const *)typed->products, typed->path_count, 1,
                   &job->result.values, &job->error);
}

static spg_status record_paths(spg_job *job)
{
    const spg_typed_input *typed = &job->typed;
    spg_path_text words;
    json_t *names = json_array();
    for (int64_t i = 0; i < typed->path_count; i++)
        json_array_append_new(
            names, json_string(spg_spell_path(typed->graph, &typed->paths[i], ',', &words)));
    spg_report(&job->log, "along %.200s",
               job->given.to ? spg_counted(typed->path_count, "path").text : words.text);
    return spg_record(&job->log, "paths", names, &job->error);
}

spg_status spg_run_paths(spg_job *job, const spg_aggregation *ops, int op_count)
{
    spg_dictionary joined = {0};
    if (!(job->typed.products =
              (spg_tensor **)spg_alloc_zeroed(job->typed.path_count, sizeof *job->typed.products)))
        return spg_out_of_memory(&job->error);
    SPG_TRY((job->result.is_delivered = writes_each_path(job)) ? check_files(job) : SPG_OK);
    SPG_TRY(record_paths(job));
    spg_begin_output_set();
    spg_status status =
        spg_end_output_set(run_groups((spg_path_group){job, ops, op_count}, &joined), &job->error);
    if (status == SPG_OK && !job->result.is_delivered)
        status = set_result(job, &joined);
    spg_dictionary_clear(&joined);
    return status;
}
