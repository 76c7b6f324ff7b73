/* The inputs that name some of the nodes. */
#include "io/job/job.h"

#include "io/node_data/node_pairs.h"

#include <stdlib.h>

int64_t spg_find_node(const spg_job *job, const char *name)
{
    const int64_t node = spg_names_find(spg_graph_nodes(job->graph), name);
    return node < 0 && job->shown ? spg_names_find(job->shown, name) : node;
}

static spg_status locate(spg_job *job, const char *title, const spg_names *listed,
                         spg_tensor **nodes)
{
    const int64_t count = spg_names_count(listed);
    SPG_TRY(spg_empty(SPG_INT64, 1, &count, nodes, &job->error));
    int64_t *positions = spg_tensor_mutable_data(*nodes);
    for (int64_t i = 0; i < count; i++) {
        spg_name_buffer buffer;
        const char *name = spg_names_at(listed, i, &buffer);
        if ((positions[i] = spg_find_node(job, name)) < 0)
            return SPG_FAIL(
                &job->error, SPG_ERROR_INPUT,
                "%s: the graph has no node \"%.80s\" (name %" PRId64 " of %" PRId64 "); %s", title,
                name, i + 1, count,
                job->given.graph.bipartite
                    ? "with --bipartite, a source's id is written L:id and a target's R:id"
                    : "mend it or leave it out, and mind that names are case-sensitive");
    }
    return SPG_OK;
}

spg_status spg_read_positions(spg_job *job, const char *path, bool of_a_split, spg_tensor **nodes)
{
    spg_names *listed;
    spg_text_options text = spg_options_for(job, path);
    text.node_column = NULL;
    SPG_TRY(spg_read_node_list(path, spg_graph_nodes(job->graph), of_a_split, &text, &listed,
                               &job->error));
    const spg_status status = locate(job, spg_title_of(path), listed, nodes);
    spg_names_release(listed);
    return status;
}

spg_status spg_read_shown_names(spg_job *job)
{
    const char *path = job->given.names;
    if (!path || job->shown)
        return SPG_OK;
    const spg_text_options text = spg_options_for(job, path);
    SPG_TRY(
        spg_read_display_names(path, spg_graph_nodes(job->graph), &text, &job->shown, &job->error));
    spg_report(&job->log, "%s: names to show", spg_title_of(path));
    return SPG_OK;
}

spg_status spg_read_result_lists(spg_job *job)
{
    const spg_settings *given = &job->given;
    SPG_TRY(spg_read_shown_names(job));
    return given->only && !job->only ? spg_read_positions(job, given->only, false, &job->only)
                                     : SPG_OK;
}

/* Keeps the first of each source. */
static spg_status drop_repeats(spg_job *job, const char *title)
{
    spg_tensor *listed = job->sources;
    int64_t *positions = spg_tensor_mutable_data(listed), count = spg_tensor_numel(listed),
            kept = 0;
    bool *seen = calloc(spg_graph_node_count(job->graph), sizeof *seen);
    if (!seen)
        return spg_out_of_memory(&job->error);
    for (int64_t i = 0; i < count; i++) {
        positions[kept] = positions[i];
        kept += !seen[positions[i]];
        seen[positions[i]] = true;
    }
    free(seen);
    if (kept < count)
        spg_report(&job->log, "%s: %s (%s left out)", title, spg_counted(kept, "source").text,
                   spg_counted(count - kept, "repeat").text);
    else
        spg_report(&job->log, "%s: %s", title, spg_counted(kept, "source").text);
    SPG_TRY(spg_slice(listed, 0, 0, kept, 1, &job->sources, &job->error));
    spg_tensor_release(listed);
    return SPG_OK;
}

/* Numbers the queries as they first appear. A seed that recurs adds up. */
static spg_status build_queries(spg_job *job, const spg_node_pairs *rows, const spg_tensor *seeds)
{
    spg_status status;
    spg_dictionary names = {0};
    spg_tensor *numbers, *indices = NULL;
    SPG_TRY(spg_empty_like(seeds, SPG_INT64, &numbers, &job->error));
    for (int64_t row = 0; row < rows->firsts->count; row++) {
        spg_name_buffer buffer;
        SPG_TRY_OR_CLEANUP(spg_dictionary_intern(&names, spg_names_text(rows->firsts, row, &buffer),
                                                 (int64_t *)spg_elements(numbers) + row,
                                                 &job->error));
    }
    SPG_TRY_OR_CLEANUP(
        spg_stack((const spg_tensor *[]){numbers, seeds}, 2, 0, &indices, &job->error));
    spg_sparse_options options = SPG_SPARSE_OPTIONS_INIT;
    options.dims = 2;
    options.shape = (int64_t[]){names.count, spg_graph_node_count(job->graph)};
    SPG_TRY_OR_CLEANUP(
        spg_sparse_coo(indices, rows->weights, &options, &job->queries, &job->error));
    SPG_TRY_OR_CLEANUP(spg_names_adopt_texts(&names, &job->query_names, &job->error));
    job->query_names->type = rows->firsts->type;
    spg_report(&job->log, "%s: %s in %s %s", spg_title_of(job->given.each_source),
               spg_counted(rows->nodes->count, "seed").text,
               spg_counted(job->query_names->count, "").text,
               job->query_names->count == 1 ? "query" : "queries");
cleanup:
    spg_dictionary_clear(&names);
    spg_tensor_release(numbers);
    spg_tensor_release(indices);
    return status;
}

/* Python's result has a row for each source as it was listed. */
static spg_status read_each_source(spg_job *job, const char *path, spg_node_pairs *rows)
{
    spg_text_options text = spg_options_for(job, path);
    text.node_column = NULL;
    SPG_TRY(spg_read_queries(path, spg_graph_nodes(job->graph), &text, rows, &job->error));
    SPG_TRY(locate(job, spg_title_of(path), rows->nodes, &job->sources));
    if (!rows->firsts)
        return job->is_command ? drop_repeats(job, spg_title_of(path)) : SPG_OK;
    SPG_TRY(build_queries(job, rows, job->sources));
    spg_tensor_release(job->sources);
    job->sources = NULL;
    return SPG_OK;
}

static spg_status read_pairs(spg_job *job, const char *path, spg_node_pairs *rows)
{
    const spg_text_options text = spg_options_for(job, path);
    SPG_TRY(spg_read_pairs(path, spg_graph_nodes(job->graph), &text, rows, &job->error));
    SPG_TRY(locate(job, spg_title_of(path), rows->firsts, &job->sources));
    spg_report(&job->log, "%s: %s", spg_title_of(path),
               spg_counted(rows->nodes->count, "pair").text);
    return locate(job, spg_title_of(path), rows->nodes, &job->targets);
}

static spg_status locate_words(spg_job *job, const char *flag, spg_word_list words,
                               spg_tensor **nodes)
{
    spg_names *listed;
    if (*nodes || words.count == 0)
        return SPG_OK;
    SPG_TRY(spg_names_create(words.words, words.count, &listed, &job->error));
    const spg_status status = locate(job, flag, listed, nodes);
    spg_names_release(listed);
    return status;
}

spg_status spg_read_sources(spg_job *job)
{
    const spg_settings *given = &job->given;
    if ((given->each_source || given->pairs) && !job->sources && !job->queries) {
        spg_node_pairs rows = {0};
        const spg_status status = given->pairs ? read_pairs(job, given->pairs, &rows)
                                               : read_each_source(job, given->each_source, &rows);
        spg_node_pairs_release(&rows);
        return status;
    }
    SPG_TRY(locate_words(job, "--source", given->sources, &job->sources));
    return locate_words(job, "--target", given->targets, &job->targets);
}

static spg_status mark_sources(spg_job *job)
{
    const int64_t nodes = spg_graph_node_count(job->graph), count = spg_tensor_numel(job->sources);
    SPG_TRY(spg_zeros(SPG_FLOAT64, 1, &nodes, &job->restart, &job->error));
    double *weights = spg_tensor_mutable_data(job->restart);
    for (int64_t i = 0; i < count; i++)
        weights[((const int64_t *)spg_tensor_data(job->sources))[i]] = 1;
    spg_report(&job->log, "restarting at %s", spg_counted(count, "source").text);
    return SPG_OK;
}

static spg_status read_restart_weights(spg_job *job, const char *path)
{
    spg_text_options text = spg_options_for(job, path);
    spg_read_features_options options = SPG_READ_FEATURES_OPTIONS_INIT;
    text.node_column = NULL;
    options.text = &text;
    options.dtype = SPG_FLOAT64;
    options.ids = SPG_CHOICE_YES;
    options.nonnegative = true;
    options.extra_rows = SPG_EXTRA_ROWS_ERROR;
    options.missing_rows = SPG_MISSING_ROWS_ZERO;
    spg_table *table;
    SPG_TRY(spg_read_features(path, job->graph, &options, &table, &job->error));
    const spg_names *columns = spg_table_columns(table);
    const int64_t column = spg_names_count(columns) == 1 ? 0 : spg_names_find(columns, "weight");
    spg_report(&job->log, "%s: restart weights", path);
    const spg_status status =
        column >= 0
            ? spg_select(spg_table_values(table), 1, column, &job->restart, &job->error)
            : SPG_FAIL(&job->error, SPG_ERROR_INPUT,
                       "%s: several columns hold numbers; head the one to use \"weight\"", path);
    spg_table_release(table);
    return status;
}

spg_status spg_read_restart(spg_job *job)
{
    if (job->restart)
        return SPG_OK;
    if (job->given.personalize)
        return read_restart_weights(job, job->given.personalize);
    SPG_TRY(spg_read_sources(job));
    return job->sources ? mark_sources(job) : SPG_OK;
}
