/* Reading labels, and deciding which of them a job may see. */
#include "io/job/typed/typed.h"

/* Either file may bring isolated nodes, but where there are features those decide. */
spg_status spg_read_job_labels(spg_job *job)
{
    const spg_settings *given = &job->given;
    if (!given->labels || job->labels.all)
        return SPG_OK;
    spg_text_options text = spg_options_for(job, given->labels);
    spg_read_labels_options options = given->label_file;
    text.header = given->label_header;
    options.text = &text;
    options.are_groups = spg_has_group(job->algorithm, &SPG_GROUP_FILE_OPTIONS);
    options.extra_rows = given->feature_file.extra_rows;
    options.index_base = given->feature_file.index_base;
    options.rows = given->features ? spg_graph_nodes(job->graph) : NULL;
    spg_table *table;
    SPG_TRY(spg_read_labels(given->labels, job->bare_graph ? job->bare_graph : job->graph, &options,
                            &table, &job->error));
    spg_graph_release(job->bare_graph);
    job->bare_graph = NULL;
    job->labels.all = spg_tensor_retain(spg_table_values(table));
    job->labels.all_classes = spg_names_retain(spg_table_categories(table));
    const spg_status status =
        given->features ? SPG_OK : spg_replace_nodes(job, spg_table_rows(table));
    spg_table_release(table);
    return status;
}

static int64_t count_labels(const spg_tensor *labels)
{
    const int64_t *class_of = spg_tensor_data(labels);
    int64_t count = 0;
    for (int64_t node = 0; node < spg_tensor_numel(labels); node++)
        count += class_of[node] >= 0;
    return count;
}

/* Without `--train`, the training nodes are all that are not held out. */
static spg_status train_on_the_rest(spg_job *job)
{
    spg_tensor **parts = job->labels.parts;
    const int64_t nodes = spg_graph_node_count(job->graph);
    SPG_TRY(spg_ones(SPG_BOOL, 1, &nodes, &parts[SPG_TRAIN], &job->error));
    bool *trains = spg_tensor_mutable_data(parts[SPG_TRAIN]);
    for (int part = SPG_VALID; part < SPG_PART_COUNT; part++)
        for (int64_t i = 0; parts[part] && i < spg_tensor_numel(parts[part]); i++)
            trains[((const int64_t *)spg_tensor_data(parts[part]))[i]] = false;
    return SPG_OK;
}

/* A node whose label the job sees is not held out, and would flatter the accuracy. */
static spg_status drop_training_nodes(spg_job *job, spg_split_part part)
{
    spg_tensor *listed = job->labels.parts[part];
    const int64_t *known = spg_tensor_data(job->labels.known), count = spg_tensor_numel(listed);
    int64_t *nodes = spg_tensor_mutable_data(listed), kept = 0;
    for (int64_t i = 0; i < count; i++)
        if (known[nodes[i]] < 0)
            nodes[kept++] = nodes[i];
    if (kept < count)
        spg_warn(&job->log, "%s: %s also in --train, and left out of the accuracy",
                 spg_title_of(job->given.parts[part]), spg_counted(count - kept, "node").text);
    SPG_TRY(spg_slice(listed, 0, 0, kept, 1, &job->labels.parts[part], &job->error));
    spg_tensor_release(listed);
    return SPG_OK;
}

/* A mask's 0s and 1s would pass for two nodes, each listed many times. */
static spg_status refuse_mask(spg_job *job, const char *path, const spg_tensor *listed)
{
    const int64_t *nodes = spg_tensor_data(listed), count = spg_tensor_numel(listed);
    const int64_t zero = spg_find_node(job, "0"), one = spg_find_node(job, "1");
    bool is_mask = count > 2;
    for (int64_t i = 0; is_mask && i < count; i++)
        is_mask = nodes[i] == zero || nodes[i] == one;
    if (!is_mask)
        return SPG_OK;
    return SPG_FAIL(
        &job->error, SPG_ERROR_INPUT,
        "%s: this looks like a mask of 0s and 1s; list the nodes' names, one on each line",
        spg_title_of(path));
}

spg_status spg_read_splits(spg_job *job)
{
    const spg_settings *given = &job->given;
    spg_tensor **parts = job->labels.parts;
    for (int part = 0; part < SPG_PART_COUNT; part++) {
        if (given->parts[part] && !parts[part]) {
            SPG_TRY(spg_read_positions(job, given->parts[part], true, &parts[part]));
            SPG_TRY(refuse_mask(job, given->parts[part], parts[part]));
        }
    }
    return SPG_OK;
}

static spg_status choose_parts(spg_job *job)
{
    const spg_settings *given = &job->given;
    spg_tensor **parts = job->labels.parts;
    SPG_TRY(spg_read_splits(job));
    if (parts[SPG_TRAIN])
        return SPG_OK;
    if (parts[SPG_VALID] || parts[SPG_TEST])
        return train_on_the_rest(job);
    return given->split_seed >= 0
               ? spg_split_labels(job->labels.all, (uint64_t)given->split_seed, &parts[SPG_TRAIN],
                                  &parts[SPG_VALID], &parts[SPG_TEST], &job->error)
               : SPG_OK;
}

spg_status spg_choose_known_labels(spg_job *job)
{
    const spg_settings *given = &job->given;
    spg_labels *labels = &job->labels;
    const spg_tensor *all = labels->all;
    if (!given->labels || labels->known)
        return SPG_OK;
    SPG_TRY(choose_parts(job));
    const spg_status status = spg_keep_labels(all, labels->all_classes, labels->parts[SPG_TRAIN],
                                              &labels->known, &labels->classes, &job->error);
    if (status != SPG_OK)
        return SPG_FAIL(&job->error, status, "%s: %s", spg_title_of(given->labels),
                        job->error.message);
    const int64_t classes = spg_names_count(labels->classes);
    if (classes == 0)
        return SPG_FAIL(&job->error, SPG_ERROR_INPUT, "%s: none of the %s has a label",
                        spg_title_of(given->labels),
                        count_labels(all) > 0 ? "training nodes" : "graph's nodes");
    spg_report(&job->log, "%s: using %s of %s, in %s%s", spg_title_of(given->labels),
               spg_counted(count_labels(labels->known), "").text,
               spg_counted(count_labels(all), "label").text, spg_counted(classes, "").text,
               classes == 1 ? " class" : " classes");
    if (labels->parts[SPG_TEST] && !given->parts[SPG_TEST])
        spg_report(&job->log, "split 60/20/20 by seed %lld", (long long)given->split_seed);
    for (int part = SPG_VALID; part < SPG_PART_COUNT; part++)
        if (given->parts[part])
            SPG_TRY(drop_training_nodes(job, part));
    return SPG_OK;
}

spg_status spg_require_features_or_labels(spg_job *job)
{
    const spg_settings *given = &job->given;
    const bool has_them = spg_is_typed(job) && !job->graph; /* perhaps, among its types */
    if (given->features ? given->labels != NULL : !given->labels && !has_them)
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "%s needs --features FILE or --labels FILE%s", job->algorithm->name,
                        given->labels ? ", but not both" : "");
    if (given->parts[SPG_TRAIN] && !given->labels)
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "--train hides labels, so it needs --labels");
    if (given->own_label != SPG_OWN_LABEL_AUTO && !given->labels)
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT, "--own-label needs --labels");
    return SPG_OK;
}

bool spg_removes_own_labels(const spg_job *job)
{
    const spg_settings *given = &job->given;
    return given->own_label == SPG_OWN_LABEL_AUTO ? given->parts[SPG_TRAIN] != NULL
                                                  : given->own_label == SPG_OWN_LABEL_REMOVE;
}

spg_status spg_use_labels_as_features(spg_job *job)
{
    const spg_labels *labels = &job->labels;
    if (!labels->all)
        return SPG_OK;
    job->feature_names = spg_names_retain(labels->classes);
    if (!spg_removes_own_labels(job))
        return spg_encode_labels(labels->known, spg_names_count(labels->classes),
                                 job->given.feature_file.dtype, &job->features, &job->error);
    spg_report(&job->log, "own labels removed");
    return SPG_OK;
}
