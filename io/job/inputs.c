/* Reading a job's files. */
#include "io/job/job.h"

#include "core/context.h"
#include "io/formats/format.h"
#include "io/formats/table_file.h"
#include "io/job/typed/typed.h"

#include <sys/stat.h>

const char *spg_title_of(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

const char *spg_input_at(const spg_job *job, int index)
{
    const spg_option *options[SPG_MOST_OPTIONS];
    if (index-- == 0)
        return job->given.operands[0] ? job->given.operands[0] : "-";
    for (int i = 0, count = spg_list_options(job->algorithm, options); i < count; i++) {
        const char *const *path =
            (const char *const *)((const char *)&job->given + options[i]->offset);
        if (options[i]->kind == SPG_INPUT && *path && index-- == 0)
            return *path;
    }
    return json_string_value(json_array_get(job->typed.files, index));
}

spg_status spg_require_libraries(spg_job *job)
{
    for (int i = 0; spg_input_at(job, i); i++)
        SPG_TRY(spg_require_library_for(spg_input_at(job, i), &job->error));
    const char *output = job->given.operands[1] ? job->given.operands[1] : job->given.output;
    return output && spg_format_by_extension(spg_text_of(output))->is_columnar
               ? spg_load_arrow(&(const spg_arrow_library *){NULL}, &job->error)
               : SPG_OK;
}

bool spg_changes_the_graph(const spg_settings *given)
{
    const spg_graph_options *graph = &given->graph;
    return graph->undirected || graph->reverse || graph->unweighted || graph->bipartite ||
           graph->duplicates != SPG_DUPLICATES_AUTO || graph->min_weight > -INFINITY ||
           given->nodes || given->largest_component;
}

spg_lent_input spg_find_lent(const spg_job *job, const char *name)
{
    for (int i = job->lent_count - 1; name && i >= 0; i--)
        if (strcmp(job->lent[i].name, name) == 0)
            return job->lent[i];
    return (spg_lent_input){0};
}

spg_text_options spg_options_for(const spg_job *job, const char *path)
{
    spg_text_options options = job->given.text;
    options.stream = spg_find_lent(job, path).stream;
    options.header = SPG_CHOICE_AUTO;
    options.delimiter = NULL;
    return options;
}

spg_status spg_replace_nodes(spg_job *job, const spg_names *nodes)
{
    spg_graph *graph;
    spg_enter_phase(&job->log, SPG_PHASE_BUILD);
    SPG_TRY(spg_graph_with_nodes(job->graph, nodes, &graph, &job->error));
    spg_graph_release(job->graph);
    job->graph = graph;
    spg_enter_phase(&job->log, SPG_PHASE_READ);
    return SPG_OK;
}

static spg_status apply_node_list(spg_job *job, const char *path)
{
    spg_names *nodes;
    const spg_text_options text = spg_options_for(job, path);
    SPG_TRY(
        spg_read_node_list(path, spg_graph_nodes(job->graph), false, &text, &nodes, &job->error));
    const int64_t isolated = nodes->count - spg_graph_node_count(job->graph);
    const spg_status status = spg_replace_nodes(job, nodes);
    if (isolated > 0)
        spg_note("%" PRId64 " listed node%s with no edge", isolated, spg_plural(isolated));
    spg_names_release(nodes);
    if (status == SPG_ERROR_INDEX)
        return SPG_FAIL(&job->error, SPG_ERROR_INPUT,
                        "%s: %s, but the graph has one; add it to the list", spg_title_of(path),
                        job->error.message);
    if (status != SPG_OK)
        return SPG_FAIL(&job->error, status, "%s: %s", spg_title_of(path), job->error.message);
    return SPG_OK;
}

spg_status spg_adopt_graph(spg_job *job)
{
    spg_enter_phase(&job->log, SPG_PHASE_READ);
    if (job->given.nodes)
        SPG_TRY(apply_node_list(job, job->given.nodes));
    spg_report(&job->log, "%s: %s, %s", spg_title_of(job->given.operands[0]),
               spg_counted(spg_graph_node_count(job->graph), "node").text,
               spg_counted(spg_graph_edge_count(job->graph), "edge").text);
    return SPG_OK;
}

spg_status spg_read_job_graph(spg_job *job)
{
    if (job->graph)
        return SPG_OK;
    if (spg_is_typed(job))
        return spg_read_typed_input(job);
    job->given.text.stream = spg_find_lent(job, job->given.operands[0]).stream;
    if (job->algorithm->takes_rectangles && (job->given.features || job->given.labels))
        return spg_read_any_matrix(job);
    SPG_TRY(
        spg_read_graph(job->given.operands[0], &job->given.graph_file, &job->graph, &job->error));
    return spg_adopt_graph(job);
}

static bool hold_the_labels(const spg_settings *given)
{
    struct stat features, labels;
    if (!given->labels || strcmp(given->labels, given->features) == 0)
        return given->labels;
    return stat(given->labels, &labels) == 0 && stat(given->features, &features) == 0 &&
           features.st_dev == labels.st_dev && features.st_ino == labels.st_ino;
}

static spg_status adopt_features(spg_job *job, const spg_table *table)
{
    const spg_tensor *values = spg_table_values(table);
    const int64_t *shape = job->sparse ? spg_sparse_shape(job->sparse) : spg_tensor_shape(values);
    spg_report(&job->log, "%s: %s of %s", spg_title_of(job->given.features),
               spg_counted(shape[1], job->sparse ? "sparse column" : "column").text,
               spg_dtype_name(spg_tensor_dtype(values)));
    job->features = job->sparse ? NULL : spg_tensor_retain(values);
    job->feature_names = spg_names_retain(spg_table_columns(table));
    job->bare_graph = job->given.labels ? spg_graph_retain(job->graph) : NULL;
    return spg_replace_nodes(job, spg_table_rows(table));
}

spg_read_features_options spg_feature_options_for(const spg_job *job, const spg_settings *given,
                                                  spg_text_options *text)
{
    spg_read_features_options options = given->feature_file;
    *text = given->text;
    text->stream = spg_find_lent(job, given->features).stream;
    text->header = given->feature_header;
    text->delimiter = given->feature_delimiter;
    options.text = text;
    return options;
}

spg_status spg_read_job_features(spg_job *job)
{
    const spg_settings *given = &job->given;
    if (!given->features || job->features || job->sparse)
        return SPG_OK;
    spg_text_options text;
    spg_read_features_options options = spg_feature_options_for(job, given, &text);
    options.label_column = hold_the_labels(given) ? given->label_file.column : NULL;
    spg_table *table;
    SPG_TRY(job->algorithm->features & SPG_FEATURES_MAY_BE_SPARSE
                ? spg_read_sparse_features(given->features, job->graph, &options, &table,
                                           &job->sparse, &job->error)
                : spg_read_features(given->features, job->graph, &options, &table, &job->error));
    const spg_status status = adopt_features(job, table);
    spg_table_release(table);
    return status;
}

spg_status spg_read_inputs(spg_job *job)
{
    SPG_TRY(spg_read_job_graph(job));
    SPG_TRY(spg_read_job_features(job));
    SPG_TRY(spg_read_job_labels(job));
    SPG_TRY(spg_move_to_last_type(job));
    SPG_TRY(spg_read_result_lists(job));
    SPG_TRY(spg_read_sources(job));
    if (job->given.personalize)
        SPG_TRY(spg_read_restart(job));
    SPG_TRY(spg_keep_largest_component(job));
    return spg_choose_known_labels(job);
}
