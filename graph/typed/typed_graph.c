#include "graph/typed/typed_graph.h"

#include "core/error.h"
#include "core/memory.h"
#include "graph/model/permutation.h"

#include <stdio.h>

spg_status spg_typed_graph_create(spg_typed_graph **result, spg_error *error)
{
    if (!(*result = spg_alloc_zeroed(1, sizeof **result)))
        return spg_out_of_memory(error);
    (*result)->references = 1;
    return SPG_OK;
}

spg_typed_graph *spg_typed_graph_retain(const spg_typed_graph *graph)
{
    if (graph)
        ((spg_typed_graph *)graph)->references++;
    return (spg_typed_graph *)graph;
}

static void release_relation(spg_relation *relation)
{
    spg_graph_release(relation->edges);
    for (int i = 0; i < 2; i++) {
        spg_tensor_release(relation->positions[i]);
        spg_sparse_release(relation->matrices[i]);
    }
}

void spg_typed_graph_release(spg_typed_graph *graph)
{
    if (!graph || --graph->references > 0)
        return;
    for (int64_t i = 0; i < graph->type_count; i++) {
        spg_names_release(graph->types[i].nodes);
        spg_tensor_release(graph->types[i].features);
        spg_names_release(graph->types[i].feature_names);
    }
    for (int64_t i = 0; i < graph->relation_count; i++)
        release_relation(&graph->relations[i]);
    spg_free(graph->types);
    spg_free(graph->relations);
    spg_free(graph);
}

int64_t spg_find_type(const spg_typed_graph *graph, spg_text name)
{
    int64_t type = graph->type_count - 1;
    while (type >= 0 && !spg_text_equal(name, spg_text_of(graph->types[type].name)))
        type--;
    return type;
}

const spg_relation *spg_find_relation(const spg_typed_graph *graph, spg_text name)
{
    for (int64_t i = 0; i < graph->relation_count; i++)
        if (spg_text_equal(name, spg_text_of(graph->relations[i].name)))
            return &graph->relations[i];
    return NULL;
}

spg_status spg_require_type(const spg_typed_graph *graph, spg_text name, int64_t *type,
                            spg_error *error)
{
    if ((*type = spg_find_type(graph, name)) >= 0)
        return SPG_OK;
    char known[240] = "";
    for (int64_t i = 0; i < graph->type_count; i++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", i ? ", " : "",
                 graph->types[i].name);
    return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "there is no type \"%.*s\"; the types are %s",
                    SPG_QUOTED(name), known);
}

/* Names stand in paths, and those in the names of files. */
static spg_status take_name(const spg_typed_graph *graph, const char *name,
                            char copy[SPG_TYPE_NAME_SIZE], spg_error *error)
{
    if (!*name || *name == '~' || strlen(name) >= SPG_TYPE_NAME_SIZE || strpbrk(name, ",/"))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "a name has 1 to 63 bytes, no comma or slash, and no ~ in front, unlike \"%.80s\"",
            name);
    if (spg_find_type(graph, spg_text_of(name)) >= 0 || spg_find_relation(graph, spg_text_of(name)))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "another type or relation is named \"%s\"; rename one", name);
    memcpy(copy, name, strlen(name) + 1);
    return SPG_OK;
}

spg_status spg_typed_graph_add_type(spg_typed_graph *graph, const char *name,
                                    const spg_names *nodes, const spg_tensor *features,
                                    spg_error *error)
{
    spg_node_type type = {.nodes_declared = true, .has_features = features != NULL};
    SPG_TRY(take_name(graph, name, type.name, error));
    SPG_TRY(spg_require_distinct_nodes(nodes, error));
    if (features && (features->geometry.dims < 1 || spg_size_of(features, 0) != nodes->count))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the features need a row for each of the %" PRId64 " nodes of %s",
                        nodes->count, name);
    SPG_TRY(spg_reserve(&graph->types, &graph->type_capacity, graph->type_count + 1, sizeof type,
                        error));
    type.nodes = spg_names_retain(nodes);
    type.features = spg_tensor_retain(features);
    graph->types[graph->type_count++] = type;
    return SPG_OK;
}

static spg_status fill_relation(const spg_typed_graph *graph, const char *const types[2],
                                const spg_graph *edges, spg_relation *relation, spg_error *error)
{
    SPG_TRY(spg_in_node_order(edges, &edges, error));
    relation->edges = spg_graph_retain(edges);
    for (int end = 0; end < 2; end++) {
        SPG_TRY(spg_require_type(graph, spg_text_of(types[end]), &relation->types[end], error));
        SPG_TRY(spg_locate_ends(&graph->types[relation->types[end]], end, relation, error));
    }
    return SPG_OK;
}

spg_status spg_typed_graph_add_relation(spg_typed_graph *graph, const char *name, const char *from,
                                        const char *to, const spg_graph *edges, spg_error *error)
{
    SPG_TRY(spg_reserve(&graph->relations, &graph->relation_capacity, graph->relation_count + 1,
                        sizeof *graph->relations, error));
    spg_relation *relation = memset(&graph->relations[graph->relation_count], 0, sizeof *relation);
    SPG_TRY(take_name(graph, name, relation->name, error));
    const spg_status status =
        fill_relation(graph, (const char *[]){from, to}, edges, relation, error);
    if (status != SPG_OK) {
        release_relation(relation);
        return status;
    }
    graph->relation_count++;
    return SPG_OK;
}

spg_status spg_features_of_type(const spg_node_type *type, spg_dtype dtype, spg_tensor **features,
                                spg_error *error)
{
    const int64_t count = type->nodes->count;
    if (!spg_can_start_a_path(type))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "%s has no features, and more than %d nodes, which is too many to be "
                        "one-hot; give it features, or start at another type",
                        type->name, SPG_MOST_ONE_HOT);
    *features = spg_tensor_retain(type->features);
    return *features ? SPG_OK
                     : spg_eye(dtype == SPG_DTYPE_AUTO ? SPG_FLOAT32 : dtype, count, count,
                               features, error);
}
