/* The part of a typed graph that a job runs on: one path, all paths to a type, or one relation. */
#include "io/job/typed/typed.h"

#include "core/memory.h"
#include "io/disk/stored_features.h"
#include "io/formats/graph_file.h"

static spg_status enter_type(spg_job *job, int64_t position)
{
    const spg_node_type *type = &job->typed.graph->types[position];
    spg_graph_release(job->graph);
    job->graph = NULL;
    return spg_graph_of_nodes(type->nodes, type->nodes_declared, &job->graph, &job->error);
}

static spg_status choose_paths(spg_job *job, const char *path)
{
    spg_settings *given = &job->given;
    spg_typed_input *typed = &job->typed;
    if (path) {
        typed->paths = spg_alloc(typed->path_count = 1, sizeof *typed->paths);
        SPG_TRY(typed->paths ? spg_parse_path(typed->graph, path, typed->paths, &job->error)
                             : spg_out_of_memory(&job->error));
    } else {
        SPG_TRY(spg_list_paths(typed->graph, given->to, given->propagate.hops,
                               given->features || given->labels, &typed->paths, &typed->path_count,
                               &job->error));
    }
    if (given->feature_file.extra_rows == SPG_EXTRA_ROWS_KEEP) /* the type has its nodes already */
        given->feature_file.extra_rows = SPG_EXTRA_ROWS_DROP;
    return enter_type(job, typed->paths->first);
}

static spg_status refuse_relation(spg_job *job)
{
    const spg_typed_graph *graph = job->typed.graph;
    char known[240] = "";
    for (int64_t i = 0; i < graph->relation_count; i++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", i ? ", " : "",
                 graph->relations[i].name);
    return SPG_FAIL(
        &job->error, SPG_ERROR_ARGUMENT, "the graph is typed, so give %s--relation with one of %s",
        spg_is_among("propagate|aggregate", job->algorithm->name) ? "--path, or " : "", known);
}

/* A job that takes features or labels, and was given neither, gets those of the relation's type. */
static spg_status choose_relation(spg_job *job)
{
    const spg_typed_graph *graph = job->typed.graph;
    const char *name = job->given.relation;
    const spg_relation *relation = name ? spg_find_relation(graph, spg_text_of(name))
                                   : graph->relation_count == 1 ? graph->relations
                                                                : NULL;
    if (!relation)
        return refuse_relation(job);
    SPG_TRY(spg_relation_as_graph(graph, relation, &job->graph, &job->error));
    const spg_node_type *type = &graph->types[*relation->types];
    if (!job->given.features && !job->given.labels &&
        spg_is_among("propagate|aggregate", job->algorithm->name) &&
        relation->types[0] == relation->types[1] && type->features) {
        job->given.features = type->name;
        job->features = spg_tensor_retain(type->features);
        job->feature_names = spg_names_retain(type->feature_names);
        job->lends_features = true;
    }
    return spg_adopt_graph(job);
}

spg_status spg_read_typed_input(spg_job *job)
{
    const spg_settings *given = &job->given;
    if ((given->path != NULL) + (given->to != NULL) + (given->relation || given->nodes) > 1)
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "--path and --to go with neither each other, --relation nor --nodes");
    SPG_TRY(job->typed.graph ? SPG_OK : spg_read_typed_graph(job));
    return given->path || given->to ? choose_paths(job, given->path) : choose_relation(job);
}

static spg_status add_side(spg_job *job, const char *name, int64_t count)
{
    spg_names *nodes;
    SPG_TRY(spg_names_range(job->graph->nodes->first, count, &nodes, &job->error));
    const spg_status status =
        spg_typed_graph_add_type(job->typed.graph, name, nodes, NULL, &job->error);
    spg_names_release(nodes);
    return status;
}

spg_status spg_read_any_matrix(spg_job *job)
{
    static const char *const UNNAMED[2] = {NULL, NULL};
    const spg_settings *given = &job->given;
    const bool needs_square = given->graph.bipartite || given->graph.undirected || given->nodes;
    int64_t sides[2];
    SPG_TRY(spg_read_relation(given->operands[0], &given->graph_file, needs_square ? NULL : UNNAMED,
                              &job->graph, sides, &job->error));
    if (needs_square || sides[0] == sides[1])
        return spg_adopt_graph(job);
    spg_report(&job->log, "%s: a relation from %s to %s", spg_title_of(given->operands[0]),
               spg_counted(sides[0], "source").text, spg_counted(sides[1], "target").text);
    SPG_TRY(spg_typed_graph_create(&job->typed.graph, &job->error));
    SPG_TRY(add_side(job, "source", sides[0]));
    SPG_TRY(add_side(job, "target", sides[1]));
    SPG_TRY(spg_typed_graph_add_relation(job->typed.graph, "matrix", "source", "target", job->graph,
                                         &job->error));
    return choose_paths(job, "source,target");
}

/* Rows that Python matched may have brought nodes that the type lacks, and that no edge reaches. */
static spg_status keep_rows_of(spg_job *job, const spg_names *nodes, spg_tensor **rows)
{
    spg_tensor *positions, *kept;
    if (!*rows || spg_names_equal(nodes, job->graph->nodes))
        return SPG_OK;
    SPG_TRY(spg_names_locate(job->graph->nodes, nodes, &positions, &job->error));
    const spg_status status = spg_index_select(*rows, 0, positions, &kept, &job->error);
    spg_tensor_release(positions);
    SPG_TRY(status);
    spg_tensor_release(*rows);
    *rows = kept;
    return SPG_OK;
}

spg_status spg_move_to_last_type(spg_job *job)
{
    spg_typed_input *typed = &job->typed;
    if (!typed->paths || typed->is_at_last_type)
        return SPG_OK;
    const spg_names *nodes = typed->graph->types[typed->paths->first].nodes;
    SPG_TRY(spg_choose_known_labels(job));
    SPG_TRY(keep_rows_of(job, nodes, &job->features));
    SPG_TRY(keep_rows_of(job, nodes, &job->labels.known));
    typed->is_at_last_type = true;
    return enter_type(job, spg_last_type(typed->paths));
}

void spg_release_typed_input(spg_typed_input *typed)
{
    for (int64_t i = 0; i < typed->stored_count; i++)
        spg_close_stored_features(&typed->stored[i]);
    for (int64_t i = 0; typed->products && i < typed->path_count; i++)
        spg_tensor_release(typed->products[i]);
    spg_free(typed->stored);
    spg_free((void *)typed->products);
    spg_free(typed->paths);
    spg_typed_graph_release(typed->graph);
    json_decref(typed->manifest);
    json_decref(typed->files);
}
