/* Graphs with several types of node, such as authors, papers and venues. Each type has its own ids,
 * and a relation between two types is a rectangular matrix. docs/typed.md has examples.
 *
 * A path is its types with commas between, as in "venue,paper,author". A relation runs either way.
 * Where several could make a step, one's name stands between the types, with ~ in front to run it
 * backwards: "paper,~cites,paper". A path has at most 16 steps. */
#ifndef SPARGO_TYPED_H
#define SPARGO_TYPED_H

#include <spargo/jobs.h>

SPG_BEGIN_DECLARATIONS

/* Threads may share it once all of its types and relations are added. */
typedef struct spg_typed_graph spg_typed_graph;

SPG_API SPG_MUST_USE spg_status spg_typed_graph_create(spg_typed_graph **result, spg_error *error);
SPG_API spg_typed_graph *spg_typed_graph_retain(const spg_typed_graph *graph);
SPG_API void spg_typed_graph_release(spg_typed_graph *graph);

/* The features, which may be NULL, have a row for each node. A type with none is one-hot if it has
 * at most 1,000 nodes. A name has up to 63 bytes, no comma or slash, and no ~ in front. */
SPG_API SPG_MUST_USE spg_status spg_typed_graph_add_type(spg_typed_graph *graph, const char *name,
                                                         const spg_names *nodes,
                                                         const spg_tensor *features,
                                                         spg_error *error);

/* In `edges`, the name of a source is an id of the type `from`, and that of a target an id of `to`.
 */
SPG_API SPG_MUST_USE spg_status spg_typed_graph_add_relation(spg_typed_graph *graph,
                                                             const char *name, const char *from,
                                                             const char *to, const spg_graph *edges,
                                                             spg_error *error);

/* Carries features from the path's first type to its last, as a weighted mean at each step. NULL
 * `features` stand for the type's own, and `dtype` is as in spg_propagate_options. The path's
 * matrix is never built, so the time follows the relations' edges times the columns. */
SPG_API SPG_MUST_USE spg_status spg_propagate_path(const spg_typed_graph *graph, const char *path,
                                                   const spg_tensor *features, spg_dtype dtype,
                                                   spg_tensor **result, spg_error *error);

/* The same for one-hot labels, as <spargo/learning.h> has them. A node's own label never reaches
 * its row: up to two steps it alone is left out, and on a longer path so is a tenth of the others.
 */
SPG_API SPG_MUST_USE spg_status spg_propagate_path_labels(const spg_typed_graph *graph,
                                                          const char *path,
                                                          const spg_tensor *labels, int64_t classes,
                                                          spg_dtype dtype, spg_tensor **result,
                                                          spg_error *error);

/* Both the path and its product are borrowed. */
typedef spg_status spg_path_fn(void *state, const char *path, const spg_tensor *product,
                               spg_error *error);

/* Visits every path of 1 to `steps` steps that starts at a type with features, or a one-hot type,
 * and ends at `to`. There may be 256 of them. Paths that begin alike share their products. */
SPG_API SPG_MUST_USE spg_status spg_propagate_paths(const spg_typed_graph *graph, const char *to,
                                                    int steps, spg_dtype dtype, spg_path_fn *visit,
                                                    void *state, spg_error *error);

/* `spg_aggregate` along a path of one step. */
SPG_API SPG_MUST_USE spg_status spg_aggregate_path(const spg_typed_graph *graph, const char *path,
                                                   const spg_tensor *features,
                                                   const spg_aggregation *ops, int op_count,
                                                   spg_tensor **result, spg_error *error);

SPG_END_DECLARATIONS

#endif
