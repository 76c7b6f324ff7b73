/* The inside of a typed graph. */
#ifndef SPG_GRAPH_TYPED_TYPED_GRAPH_H
#define SPG_GRAPH_TYPED_TYPED_GRAPH_H

#include "graph/events/events.h"

#include <spargo/typed.h>

enum {
    SPG_TYPE_NAME_SIZE = 64,
    SPG_MOST_ONE_HOT = 1000
};

typedef struct spg_node_type {
    char name[SPG_TYPE_NAME_SIZE];
    spg_names *nodes;
    bool nodes_declared; /* as a graph's */
    bool has_features;   /* perhaps on disk, where the next is NULL */
    spg_tensor *features;
    spg_names *feature_names; /* may be NULL */
} spg_node_type;

typedef struct spg_relation {
    char name[SPG_TYPE_NAME_SIZE];
    int64_t types[2];                  /* of the sources and of the targets */
    spg_graph *edges;                  /* in node order */
    spg_tensor *positions[2];          /* of that graph's nodes in each of the two types, or -1 */
    _Atomic(spg_sparse *) matrices[2]; /* forwards and backwards, once they are used */
} spg_relation;

struct spg_typed_graph {
    atomic_long references;
    spg_node_type *types;
    spg_relation *relations;
    int64_t type_count, type_capacity, relation_count, relation_capacity;
};

/* A relation in one direction. */
typedef struct spg_path_step {
    const spg_relation *relation;
    bool backwards;
} spg_path_step;

static inline int64_t spg_step_source(spg_path_step step)
{
    return step.relation->types[step.backwards];
}

static inline int64_t spg_step_target(spg_path_step step)
{
    return step.relation->types[!step.backwards];
}

/* typed_graph.c. The first two give -1 and NULL for a name that is absent. */
int64_t spg_find_type(const spg_typed_graph *graph, spg_text name);
const spg_relation *spg_find_relation(const spg_typed_graph *graph, spg_text name);
SPG_MUST_USE spg_status spg_require_type(const spg_typed_graph *graph, spg_text name, int64_t *type,
                                         spg_error *error);

static inline bool spg_can_start_a_path(const spg_node_type *type)
{
    return type->has_features || type->nodes->count <= SPG_MOST_ONE_HOT;
}

/* The features that a type holds, or else its one-hot rows in `dtype`. */
SPG_MUST_USE spg_status spg_features_of_type(const spg_node_type *type, spg_dtype dtype,
                                             spg_tensor **features, spg_error *error);

/* relation.c */

/* Sets the `positions` of one end, and fails for an edge whose end is no node of the type. */
SPG_MUST_USE spg_status spg_locate_ends(const spg_node_type *type, int end, spg_relation *relation,
                                        spg_error *error);

/* CSR, with a row for each node that the step reaches. The relation keeps it. */
SPG_MUST_USE spg_status spg_step_matrix(const spg_typed_graph *graph, spg_path_step step,
                                        const spg_sparse **matrix, spg_error *error);

/* The same with an entry for each message, so that a row may repeat a column. */
SPG_MUST_USE spg_status spg_step_messages(const spg_typed_graph *graph, spg_path_step step,
                                          spg_sparse **matrix, spg_error *error);

/* As `spg_events_of`, between the nodes of the two types. */
SPG_MUST_USE spg_status spg_relation_events(const spg_typed_graph *graph,
                                            const spg_relation *relation, spg_events *events,
                                            spg_frame **owned, spg_error *error);

/* A graph on all nodes of the relation's type, or for two types a bipartite graph. */
SPG_MUST_USE spg_status spg_relation_as_graph(const spg_typed_graph *graph,
                                              const spg_relation *relation, spg_graph **result,
                                              spg_error *error);

#endif
