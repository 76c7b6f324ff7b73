/* The inputs of a job in panels: all but the features' cells. */
#include "io/disk/job.h"

#include "core/context.h"
#include "core/error.h"
#include "io/bytes/archive.h"
#include "io/formats/graph_file.h"
#include "io/formats/spg_format.h"
#include "io/node_data/features.h"

static const char NOT_STORED[] =
    "work in panels needs the graph as a plain .spg file, which `spargo convert GRAPH graph.spg "
    "--memory SIZE` makes";
static const char REBUILT[] =
    "work in panels takes the graph as it is stored; give the flags that change it to `spargo "
    "convert` instead";
static const char NOT_AN_ARRAY[] =
    "work in panels needs the features as a plain .npy file, as numpy.save writes them";
static const char NO_OUTPUT[] = "work in panels needs a file for its result; see -o";
static const char NOT_NATIVE[] = "work in panels needs --backend native";

static spg_status examine_graph(spg_panel_job *job, const spg_graph_file *file, spg_error *error)
{
    const spg_read_graph_options *options = &file->options;
    SPG_TRY(spg_bounded_text_options(options->text, &job->side_text, error));
    if (options->format != SPG_FORMAT_SPG || spg_source_descriptor(file->input->source) < 0) {
        job->obstacle = NOT_STORED;
        return SPG_OK;
    }
    SPG_TRY(spg_read_spg_header(file->input, &job->header, error));
    if (job->options.nodes || !spg_leaves_as_it_is(&file->rules, &job->header))
        job->obstacle = REBUILT;
    return SPG_OK;
}

static spg_status read_graph_header(spg_panel_job *job, spg_error *error)
{
    if (!spg_is_regular_file(job->graph_path)) {
        job->obstacle = NOT_STORED;
        return SPG_OK;
    }
    spg_input input;
    spg_graph_file file;
    spg_status status =
        spg_open_graph_file(job->graph_path, job->options.graph, &input, &file, error);
    if (status == SPG_OK)
        status = examine_graph(job, &file, error);
    return spg_input_close(&input, status, error);
}

/* On failure, closes the features' file, which puts its name in the message. */
static spg_status name_features_file(spg_panel_job *job, spg_status status, spg_error *error)
{
    if (status == SPG_OK)
        return SPG_OK;
    status = spg_input_close(&job->input, status, error);
    job->input = (spg_input){0};
    return status;
}

static spg_status read_features_header(spg_panel_job *job, spg_error *error)
{
    spg_input *input = &job->input;
    job->array.file.descriptor = -1;
    if (!spg_is_regular_file(job->features_path))
        return SPG_OK;
    SPG_TRY(spg_open_table(job->features_path, job->reading.text, input, error));
    if (!spg_has_npy_magic(input) || spg_is_bundle_of_arrays(input->source))
        return SPG_OK;
    return spg_describe_features(input, &job->reading, &job->array, error);
}

spg_status spg_read_job_headers(spg_panel_job *job, spg_error *error)
{
    job->reading = (spg_read_features_options)SPG_READ_FEATURES_OPTIONS_INIT;
    SPG_TRY(spg_read_options(job->options.features, &job->reading, sizeof job->reading, error));
    job->reading.allow_missing = false;
    if (!job->ops && job->rules.dtype != SPG_DTYPE_AUTO)
        job->reading.dtype = job->rules.dtype;
    job->reading.precision = job->ops ? SPG_PRECISION_FULL : SPG_PRECISION_COMPACT;
    SPG_TRY(spg_check_feature_options(&job->reading, error));
    SPG_TRY(read_graph_header(job, error));
    SPG_TRY(name_features_file(job, read_features_header(job, error), error));
    if (!job->obstacle && job->array.file.descriptor < 0)
        job->obstacle = NOT_AN_ARRAY;
    if (!job->obstacle && spg_get_backend() > SPG_BACKEND_NATIVE)
        job->obstacle = NOT_NATIVE;
    if (!job->obstacle && !job->output)
        job->obstacle = NO_OUTPUT;
    job->widens =
        !job->ops && spg_method_of(&job->rules)->truncate && job->array.dtype != SPG_FLOAT64;
    return SPG_OK;
}

static bool fits_in_memory(const spg_panel_job *job)
{
    bool left = false;
    return spg_admit_job(job, &left, NULL) == SPG_OK && left;
}

spg_status spg_choose_job_dtype(spg_panel_job *job, bool may_leave, spg_error *error)
{
    if (!job->array.may_need_float64 || job->obstacle)
        return SPG_OK;
    spg_panel_job wide = *job;
    wide.array.dtype = SPG_FLOAT64;
    wide.widens = false;
    if (may_leave && fits_in_memory(job) && fits_in_memory(&wide))
        return SPG_OK;
    const spg_status status = spg_scan_for_dtype(&job->array, error);
    if (status == SPG_ERROR_MEMORY) /* the plan's refusal names a budget that would do */
        SPG_TRY(spg_admit_job(job->widens ? job : &wide, NULL, error));
    job->widens &= job->array.dtype != SPG_FLOAT64;
    return name_features_file(job, status, error);
}

static spg_status match_rows(spg_panel_job *job, spg_error *error)
{
    spg_table *matched;
    spg_graph *grown;
    bool moved;
    SPG_TRY(spg_match_row_numbers(&job->input, &job->reading, job->array.rows, job->graph, &matched,
                                  &moved, error));
    if (moved)
        job->feature_rows = spg_tensor_retain(spg_table_values(matched));
    const spg_status status =
        spg_add_isolated_nodes(job->graph, spg_table_rows(matched), &grown, error);
    spg_table_release(matched);
    SPG_TRY(status);
    spg_graph_release(job->graph);
    job->graph = grown;
    return SPG_OK;
}

/* Finds the listed nodes by id, or else by display name. */
static spg_status locate_kept(spg_panel_job *job, const spg_names *listed, spg_error *error)
{
    SPG_TRY(spg_empty_vector(SPG_INT64, listed->count, &job->kept, error));
    int64_t *positions = spg_elements(job->kept);
    spg_names_find_each(job->graph->nodes, listed, positions);
    for (int64_t i = 0; i < listed->count; i++) {
        spg_name_buffer buffer;
        const spg_text name = spg_names_text(listed, i, &buffer);
        if (positions[i] < 0 && (positions[i] = spg_names_find_text(job->row_names, name)) < 0)
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "%.300s: the graph has no node \"%.*s\"; remove it from the list",
                            job->options.only, SPG_QUOTED(name));
    }
    return SPG_OK;
}

static spg_status keep_listed(spg_panel_job *job, spg_error *error)
{
    spg_names *listed, *picked;
    spg_text_options text = job->side_text;
    text.node_column = NULL;
    SPG_TRY(spg_read_node_list(job->options.only, job->graph->nodes, false, &text, &listed, error));
    const spg_status status = locate_kept(job, listed, error);
    spg_names_release(listed);
    SPG_TRY(status);
    SPG_TRY(spg_names_pick(job->row_names, spg_elements(job->kept), spg_tensor_numel(job->kept),
                           &picked, error));
    spg_names_release(job->row_names);
    job->row_names = picked;
    return SPG_OK;
}

spg_status spg_load_inputs(spg_panel_job *job, spg_error *error)
{
    SPG_TRY(spg_read_graph(job->graph_path, job->options.graph, &job->graph, error));
    SPG_TRY(name_features_file(job, match_rows(job, error), error));
    if (job->options.names)
        SPG_TRY(spg_read_display_names(job->options.names, job->graph->nodes, &job->side_text,
                                       &job->row_names, error));
    else
        job->row_names = spg_names_retain(job->graph->nodes);
    return job->options.only ? keep_listed(job, error) : SPG_OK;
}
