/* Paths through the types of a graph, and the products along them. */
#ifndef SPG_GRAPH_TYPED_PATH_H
#define SPG_GRAPH_TYPED_PATH_H

#include "graph/typed/typed_graph.h"

enum {
    SPG_MOST_STEPS = 16,
    SPG_MOST_PATHS = 256
};

typedef struct spg_path {
    int64_t first; /* type */
    int length;
    spg_path_step steps[SPG_MOST_STEPS];
} spg_path;

static inline int64_t spg_last_type(const spg_path *path)
{
    return path->length > 0 ? spg_step_target(path->steps[path->length - 1]) : path->first;
}

typedef struct spg_path_text {
    char text[(2 * SPG_MOST_STEPS + 1) * (SPG_TYPE_NAME_SIZE + 1)];
} spg_path_text;

/* path.c */

SPG_MUST_USE spg_status spg_parse_path(const spg_typed_graph *graph, const char *text,
                                       spg_path *path, spg_error *error);

/* It names a relation only where the types leave a choice. */
const char *spg_spell_path(const spg_typed_graph *graph, const spg_path *path, char separator,
                           spg_path_text *buffer);

/* The paths of `spg_propagate_paths`, or with `from_itself` those that start at `to`. Paths that
 * begin alike stand together. Free them with spg_free, whatever the outcome. */
SPG_MUST_USE spg_status spg_list_paths(const spg_typed_graph *graph, const char *to, int64_t steps,
                                       bool from_itself, spg_path **paths, int64_t *count,
                                       spg_error *error);

/* How many of the paths, from the first on, start at one type. */
int64_t spg_count_alike(const spg_path *paths, int64_t count);

/* products.c */

/* A type's features as a contiguous matrix on the host, in the dtype of the work. */
SPG_MUST_USE spg_status spg_take_features(const spg_node_type *type, const spg_tensor *features,
                                          spg_dtype dtype, spg_precision precision,
                                          spg_tensor **taken, spg_error *error);

/* Takes a product, which it borrows, and the position of its path. */
typedef spg_status spg_product_fn(void *state, int64_t index, const spg_tensor *product,
                                  spg_error *error);

/* `spg_propagate_path` for paths that start at one type. */
SPG_MUST_USE spg_status spg_multiply_along(const spg_typed_graph *graph, const spg_path *paths,
                                           int64_t count, const spg_tensor *features,
                                           spg_dtype dtype, spg_product_fn *visit, void *state,
                                           spg_error *error);
SPG_MUST_USE spg_status spg_product_along(const spg_typed_graph *graph, const spg_path *path,
                                          const spg_tensor *features, spg_dtype dtype,
                                          spg_tensor **result, spg_error *error);
SPG_MUST_USE spg_status spg_aggregate_along(const spg_typed_graph *graph, const spg_path *path,
                                            const spg_tensor *features, const spg_aggregation *ops,
                                            int op_count, spg_tensor **result, spg_error *error);
SPG_MUST_USE spg_status spg_require_one_step(const spg_path *path, spg_error *error);

/* path_labels.c */

SPG_MUST_USE spg_status spg_labels_along(const spg_typed_graph *graph, const spg_path *path,
                                         const spg_tensor *labels, int64_t classes, spg_dtype dtype,
                                         spg_tensor **result, spg_error *error);

#endif
