/* The last step from an edge list to a graph: sort, merge repeats, and make symmetric. */
#ifndef SPG_GRAPH_MODEL_MERGE_EDGES_H
#define SPG_GRAPH_MODEL_MERGE_EDGES_H

#include "graph/model/edge_list.h"

/* Starts zeroed. A spilled list holds the entries itself, and leaves both matrices NULL. */
typedef struct spg_merged {
    spg_sparse *in_edges;
    spg_edge_table table;
} spg_merged;

/* Applies `reverse`, `undirected`, `duplicates` and `symmetrize`. Release both matrices whatever
 * the outcome. */
SPG_MUST_USE spg_status spg_merge_edges(spg_edge_list *edges, const spg_names *nodes,
                                        const spg_graph_options *options, spg_merged *merged,
                                        spg_error *error);

#endif
