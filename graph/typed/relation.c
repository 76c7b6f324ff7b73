/* A relation is held as a graph on the ids of both its ends. These turn it into the forms that the
 * jobs need. */
#include "graph/typed/typed_graph.h"

#include "core/error.h"
#include "graph/model/edge_list.h"
#include "graph/model/edge_table.h"

spg_status spg_locate_ends(const spg_node_type *type, int end, spg_relation *relation,
                           spg_error *error)
{
    const spg_names *ids = relation->edges->nodes;
    spg_tensor *degrees;
    SPG_TRY(spg_empty_vector(SPG_INT64, ids->count, &relation->positions[end], error));
    SPG_TRY(
        spg_graph_degree(relation->edges, end ? SPG_DEGREE_IN : SPG_DEGREE_OUT, &degrees, error));
    int64_t *positions = spg_elements(relation->positions[end]), node = 0;
    spg_names_find_each(type->nodes, ids, positions);
    while (node < ids->count &&
           (positions[node] >= 0 || ((const int64_t *)spg_elements(degrees))[node] == 0))
        node++;
    spg_tensor_release(degrees);
    spg_name_buffer buffer;
    return node == ids->count
               ? SPG_OK
               : SPG_FAIL(error, SPG_ERROR_INPUT,
                          "the %s \"%.80s\" is no node of %s; add it to that type's nodes, or "
                          "check which column is which",
                          end ? "target" : "source", spg_names_at(ids, node, &buffer), type->name);
}

/* `edges` is the relation's graph, or a view of it. */
static spg_status build_matrix(const spg_typed_graph *graph, spg_path_step step,
                               const spg_graph *edges, spg_merge merge, spg_sparse **matrix,
                               spg_error *error)
{
    spg_status status;
    spg_edge_list list = {0};
    spg_tensor *const *positions = step.relation->positions;
    const int64_t rows = graph->types[spg_step_target(step)].nodes->count,
                  columns = graph->types[spg_step_source(step)].nodes->count;
    const bool wide = spg_needs_wide(spg_max_i64(edges->nodes->count, spg_max_i64(rows, columns)));
    SPG_TRY_OR_CLEANUP(spg_edge_list_add_matrix(
        &list, step.backwards ? edges->adjacency : edges->in_edges, wide, error));
    spg_edge_list_map(&list, spg_elements(positions[!step.backwards]),
                      spg_elements(positions[step.backwards]));
    const spg_entries entries = {.runs = list.runs,
                                 .run_count = list.run_count,
                                 .rows = rows,
                                 .columns = columns,
                                 .dtype = SPG_FLOAT64,
                                 .pattern = !list.weighted};
    status = spg_compress(&entries, merge, matrix, NULL, error);
cleanup:
    spg_edge_list_clear(&list);
    return status;
}

spg_status spg_step_matrix(const spg_typed_graph *graph, spg_path_step step,
                           const spg_sparse **matrix, spg_error *error)
{
    _Atomic(spg_sparse *) *cache = &((spg_relation *)step.relation)->matrices[step.backwards];
    if (!*cache) {
        spg_sparse *built, *absent = NULL;
        SPG_TRY(build_matrix(graph, step, step.relation->edges, SPG_MERGE_SUM, &built, error));
        if (!atomic_compare_exchange_strong(cache, &absent, built))
            spg_sparse_release(built); /* another thread was first */
    }
    *matrix = *cache;
    return SPG_OK;
}

spg_status spg_step_messages(const spg_typed_graph *graph, spg_path_step step, spg_sparse **matrix,
                             spg_error *error)
{
    const spg_graph *messages;
    const spg_sparse *cached;
    SPG_TRY(spg_view_messages(step.relation->edges, &messages, error));
    if (messages != step.relation->edges)
        return build_matrix(graph, step, messages, SPG_MERGE_NONE, matrix, error);
    SPG_TRY(spg_step_matrix(graph, step, &cached, error));
    *matrix = spg_sparse_retain(cached);
    return SPG_OK;
}

spg_status spg_relation_events(const spg_typed_graph *graph, const spg_relation *relation,
                               spg_events *events, spg_frame **owned, spg_error *error)
{
    const spg_graph *edges = relation->edges;
    SPG_TRY(spg_events_of(edges, edges->columns.events, events, owned, error));
    spg_edge_columns mapped = {*owned ? *owned : spg_frame_retain(events->columns), NULL};
    const spg_status status = spg_map_event_ends(&mapped, spg_elements(relation->positions[0]),
                                                 spg_elements(relation->positions[1]), error);
    events->columns = *owned = mapped.events;
    for (int end = 0; end < 2; end++)
        events->names[end] = graph->types[relation->types[end]].nodes;
    return status;
}

spg_status spg_relation_as_graph(const spg_typed_graph *graph, const spg_relation *relation,
                                 spg_graph **result, spg_error *error)
{
    const spg_graph *edges = relation->edges, *messages;
    if (relation->types[0] == relation->types[1])
        return spg_graph_with_nodes(edges, graph->types[*relation->types].nodes, result, error);
    spg_status status;
    spg_edge_list list = {0};
    spg_graph *made = NULL;
    spg_graph_options rules = SPG_GRAPH_OPTIONS_INIT;
    spg_edge_columns columns = spg_edge_columns_retain(edges->columns);
    rules.bipartite = true;
    rules.duplicates = edges->table.has_messages ? SPG_DUPLICATES_KEEP : SPG_DUPLICATES_AUTO;
    SPG_TRY_OR_CLEANUP(spg_view_messages(edges, &messages, error));
    SPG_TRY_OR_CLEANUP(spg_edge_list_add_matrix(&list, messages->adjacency,
                                                spg_needs_wide(2 * edges->nodes->count), error));
    SPG_TRY_OR_CLEANUP(spg_graph_build(&list, edges->nodes, NULL, &rules, &made, error));
    SPG_TRY_OR_CLEANUP(spg_attach_edge_columns(&columns, edges->nodes, &rules, made, error));
    *result = spg_graph_retain(made);
cleanup:
    spg_graph_release(made);
    spg_edge_columns_release(&columns);
    spg_edge_list_clear(&list);
    return status;
}
