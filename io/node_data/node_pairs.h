/* Tables whose rows pair a node with something: with a query, or with another node. */
#ifndef SPG_IO_NODE_DATA_NODE_PAIRS_H
#define SPG_IO_NODE_DATA_NODE_PAIRS_H

#include "graph/names/names.h"

#include <spargo/read.h>

/* Starts zeroed. The names and the weights have an element for each row. */
typedef struct spg_node_pairs {
    spg_names *firsts, *nodes;
    spg_tensor *weights; /* of queries */
} spg_node_pairs;

/* Release the pairs whatever the outcome. `nodes` are those of the graph. */

/* A table with the columns query, node and perhaps weight; or else a list of nodes, with no
 * `firsts`. */
SPG_MUST_USE spg_status spg_read_queries(const char *path, const spg_names *nodes,
                                         const spg_text_options *options, spg_node_pairs *pairs,
                                         spg_error *error);

/* The two ends of each row, which are found as those of edges are. */
SPG_MUST_USE spg_status spg_read_pairs(const char *path, const spg_names *nodes,
                                       const spg_text_options *options, spg_node_pairs *pairs,
                                       spg_error *error);
void spg_node_pairs_release(spg_node_pairs *pairs);

#endif
