/* A graph: a sparse adjacency matrix, and its nodes' names. */
#ifndef SPARGO_GRAPH_H
#define SPARGO_GRAPH_H

#include <spargo/formats.h>
#include <spargo/names.h>

#include <math.h>

SPG_BEGIN_DECLARATIONS

/* Never changes once it is built, so threads may share it. */
typedef struct spg_graph spg_graph;

/* What becomes of an edge that is listed more than once. Parallel edges that are kept add up in the
 * adjacency matrix, are a message each for `spg_aggregate`, and give `spg_sssp` their shortest. */
typedef enum spg_duplicates {
    SPG_DUPLICATES_AUTO = 0, /* weighted edges are kept; an unweighted edge counts once */
    SPG_DUPLICATES_SUM,      /* one edge; an unweighted one weighs as many as its listings */
    SPG_DUPLICATES_FIRST,
    SPG_DUPLICATES_MIN,
    SPG_DUPLICATES_MAX,
    SPG_DUPLICATES_ERROR,
    SPG_DUPLICATES_KEEP /* all are kept, weighted or not */
} spg_duplicates;

/* What an undirected edge weighs where both u→v and v→u are listed. */
typedef enum spg_symmetrize {
    SPG_SYMMETRIZE_MAX = 0,
    SPG_SYMMETRIZE_SUM,
    SPG_SYMMETRIZE_MEAN,
    SPG_SYMMETRIZE_MIN,
    /* The larger weight, and the shorter length; with SPG_DUPLICATES_KEEP they are two edges. */
    SPG_SYMMETRIZE_AUTO
} spg_symmetrize;

typedef struct spg_graph_options {
    size_t size;
    bool undirected; /* u→v stands for v→u too; a self-loop stays one edge */
    bool reverse;    /* turn every edge round */
    bool unweighted; /* ignore the weights, once `min_weight` has seen them */
    bool bipartite;  /* sources become the nodes L:name and targets R:name; undirected */
    spg_duplicates duplicates;
    spg_symmetrize symmetrize;
    double min_weight; /* lighter edges are dropped, and their nodes stay */
} spg_graph_options;

#define SPG_GRAPH_OPTIONS_INIT                                                      \
    {                                                                               \
        sizeof(spg_graph_options), false, false, false, false, SPG_DUPLICATES_AUTO, \
            SPG_SYMMETRIZE_AUTO, -INFINITY                                          \
    }

/* Edge i runs from sources[i] to targets[i]: integer vectors of positions in `nodes`. NULL `nodes`
 * means 0 up to the largest position, and NULL `weights` an unweighted graph. Linear time. */
SPG_API SPG_MUST_USE spg_status spg_graph_from_edges(
    const spg_tensor *sources, const spg_tensor *targets, const spg_tensor *weights,
    const spg_names *nodes, const spg_graph_options *options, spg_graph **result, spg_error *error);

/* Each stored entry (u, v) of a real matrix, but a zero within a block, is an edge u→v. The matrix
 * is square, and NULL `nodes` numbers the nodes from 0. A bipartite one has any shape, and `nodes`
 * covers its longer side. */
SPG_API SPG_MUST_USE spg_status spg_graph_from_adjacency(const spg_sparse *adjacency,
                                                         const spg_names *nodes,
                                                         const spg_graph_options *options,
                                                         spg_graph **result, spg_error *error);

/* The same edges among `nodes`, which hold all of the graph's, in any order, and perhaps isolated
 * ones besides. It copies nothing where they are the graph's own. */
SPG_API SPG_MUST_USE spg_status spg_graph_with_nodes(const spg_graph *graph, const spg_names *nodes,
                                                     spg_graph **result, spg_error *error);

SPG_API spg_graph *spg_graph_retain(const spg_graph *graph);
SPG_API void spg_graph_release(spg_graph *graph);

SPG_API int64_t spg_graph_node_count(const spg_graph *graph);

/* The entries of the adjacency matrix: parallel edges count once, and an undirected edge between
 * two nodes counts twice. */
SPG_API int64_t spg_graph_edge_count(const spg_graph *graph);
SPG_API int64_t spg_graph_self_loop_count(const spg_graph *graph);
SPG_API bool spg_graph_is_weighted(const spg_graph *graph);

/* Whether each edge has a reverse of the same weight, however the graph was built. */
SPG_API bool spg_graph_is_symmetric(const spg_graph *graph);

/* Borrowed from the graph. */
SPG_API const spg_names *spg_graph_nodes(const spg_graph *graph);

/* CSC, with read-only float64 values; its entry (u, v) is the edge u→v. It shares the graph's
 * arrays, which a reordered graph first has to sort back. */
SPG_API SPG_MUST_USE spg_status spg_graph_adjacency(const spg_graph *graph, spg_sparse **result,
                                                    spg_error *error);

/* The same entries, with the number of parallel edges that each stands for as its value. */
SPG_API SPG_MUST_USE spg_status spg_graph_multiplicities(const spg_graph *graph,
                                                         spg_sparse **result, spg_error *error);

typedef enum spg_degree {
    SPG_DEGREE_IN, /* edges, as int64 */
    SPG_DEGREE_OUT,
    SPG_DEGREE_IN_WEIGHT, /* the sum of their weights, as float64 */
    SPG_DEGREE_OUT_WEIGHT
} spg_degree;

/* A read-only vector with an element for each node. The graph keeps it for the next call. */
SPG_API SPG_MUST_USE spg_status spg_graph_degree(const spg_graph *graph, spg_degree kind,
                                                 spg_tensor **result, spg_error *error);

typedef struct spg_degree_facts {
    int64_t least, most;
    int64_t zeros; /* nodes with no such edge */
} spg_degree_facts;

/* Like options, these start with their own size and gain fields only at the end. */
typedef struct spg_graph_facts {
    size_t size;
    bool weighted, symmetric;
    int64_t nodes, edges, self_loops;
    int64_t bytes; /* of the adjacency matrix */
    spg_degree_facts in, out;
} spg_graph_facts;

#define SPG_GRAPH_FACTS_INIT                                          \
    {                                                                 \
        sizeof(spg_graph_facts), false, false, 0, 0, 0, 0, {0, 0, 0}, \
        {                                                             \
            0, 0, 0                                                   \
        }                                                             \
    }

SPG_API SPG_MUST_USE spg_status spg_graph_describe(const spg_graph *graph, spg_graph_facts *facts,
                                                   spg_error *error);

SPG_END_DECLARATIONS

#endif
