/* The jobs of <spargo/typed.h>, which take their paths as text. */
#include "graph/typed/path.h"

#include "core/error.h"
#include "core/memory.h"

/* Parses a path, and gives `features` or else those of its first type. */
static spg_status start_path(const spg_typed_graph *graph, const char *text,
                             const spg_tensor *features, spg_dtype dtype, spg_path *path,
                             spg_tensor **x, spg_error *error)
{
    SPG_TRY(spg_parse_path(graph, text, path, error));
    *x = spg_tensor_retain(features);
    return features ? SPG_OK : spg_features_of_type(&graph->types[path->first], dtype, x, error);
}

spg_status spg_propagate_path(const spg_typed_graph *graph, const char *path,
                              const spg_tensor *features, spg_dtype dtype, spg_tensor **result,
                              spg_error *error)
{
    spg_path parsed;
    spg_tensor *x;
    SPG_TRY(start_path(graph, path, features, dtype, &parsed, &x, error));
    const spg_status status = spg_product_along(graph, &parsed, x, dtype, result, error);
    spg_tensor_release(x);
    return status;
}

spg_status spg_aggregate_path(const spg_typed_graph *graph, const char *path,
                              const spg_tensor *features, const spg_aggregation *ops, int op_count,
                              spg_tensor **result, spg_error *error)
{
    spg_path parsed;
    spg_tensor *x;
    SPG_TRY(start_path(graph, path, features, SPG_FLOAT64, &parsed, &x, error));
    const spg_status status = spg_aggregate_along(graph, &parsed, x, ops, op_count, result, error);
    spg_tensor_release(x);
    return status;
}

spg_status spg_propagate_path_labels(const spg_typed_graph *graph, const char *path,
                                     const spg_tensor *labels, int64_t classes, spg_dtype dtype,
                                     spg_tensor **result, spg_error *error)
{
    spg_path parsed;
    SPG_TRY(spg_parse_path(graph, path, &parsed, error));
    return spg_labels_along(graph, &parsed, labels, classes, dtype, result, error);
}

typedef struct visitor {
    const spg_typed_graph *graph;
    const spg_path *paths;
    spg_path_fn *visit;
    void *state;
} visitor;

static spg_status visit_by_name(void *state, int64_t index, const spg_tensor *product,
                                spg_error *error)
{
    const visitor *self = state;
    spg_path_text buffer;
    return self->visit(self->state, spg_spell_path(self->graph, &self->paths[index], ',', &buffer),
                       product, error);
}

spg_status spg_propagate_paths(const spg_typed_graph *graph, const char *to, int steps,
                               spg_dtype dtype, spg_path_fn *visit, void *state, spg_error *error)
{
    spg_path *paths;
    int64_t count;
    spg_status status = spg_list_paths(graph, to, steps, false, &paths, &count, error);
    for (int64_t first = 0, alike; status == SPG_OK && first < count; first += alike) {
        spg_tensor *x = NULL;
        alike = spg_count_alike(paths + first, count - first);
        status = spg_features_of_type(&graph->types[paths[first].first], dtype, &x, error);
        if (status == SPG_OK)
            status = spg_multiply_along(graph, paths + first, alike, x, dtype, visit_by_name,
                                        &(visitor){graph, paths + first, visit, state}, error);
        spg_tensor_release(x);
    }
    spg_free(paths);
    return status;
}
