/* Parts of a graph: subgraphs, and sampled neighbourhoods.
 *
 * Nodes are positions, given as int32 or int64 vectors and returned as int64; one out of range is
 * SPG_ERROR_INDEX. Time and memory follow the part and not the graph, except that the first call to
 * go along a directed graph's edges, or to sample a reordered graph, copies its edges for good. */
#ifndef SPARGO_SUBGRAPH_H
#define SPARGO_SUBGRAPH_H

#include <spargo/graph.h>

SPG_BEGIN_DECLARATIONS

/* The graph of `nodes`, in that order and with their names, and all edges between them, with their
 * weights. A repeated node is SPG_ERROR_ARGUMENT. It reads the edges into those nodes. */
SPG_API SPG_MUST_USE spg_status spg_subgraph(const spg_graph *graph, const spg_tensor *nodes,
                                             spg_graph **result, spg_error *error);

typedef enum spg_direction {
    SPG_DIRECTION_IN = 0, /* against edges, to the nodes that features come from */
    SPG_DIRECTION_OUT,    /* along them */
    SPG_DIRECTION_BOTH
} spg_direction;

/* The subgraph of the nodes within `hops` edges of any of `seeds`, and their positions in `graph`.
 * The seeds come first, in their order and without repeats; then each hop's new nodes, ascending.
 * Either result may be NULL, and is then not made. */
SPG_API SPG_MUST_USE spg_status spg_k_hop_subgraph(const spg_graph *graph, const spg_tensor *seeds,
                                                   int64_t hops, spg_direction direction,
                                                   spg_graph **result, spg_tensor **nodes,
                                                   spg_error *error);

typedef struct spg_sampling_options {
    size_t size;
    uint64_t seed;
    int64_t first_hop; /* to carry a sample on from its `nodes`: the hops that it has had */
} spg_sampling_options;

#define SPG_SAMPLING_OPTIONS_INIT          \
    {                                      \
        sizeof(spg_sampling_options), 0, 0 \
    }

/* GraphSAGE's sampling (Hamilton, Ying and Leskovec, 2017). At hop h, every node met so far draws
 * fanouts[h] of the edges into it, evenly and without replacement; it takes all where it has no
 * more, or the fan-out is −1. A node's draws depend on the seed, the hop and the node alone.
 *
 * `nodes` gets the seeds, which must be distinct, and then each hop's new nodes, ascending.
 * blocks[h] is a CSR matrix whose entry (i, j) is a drawn edge from nodes[j] to nodes[i]. It has a
 * row for each node met before hop h, and a column for each met by its end. So a model gathers the
 * features of `nodes`, and multiplies by the blocks from the last to the first. Their values are
 * the edges' weights, as float64. */
SPG_API SPG_MUST_USE spg_status spg_sample_neighbors(
    const spg_graph *graph, const spg_tensor *seeds, const int64_t *fanouts, int hops,
    const spg_sampling_options *options, spg_tensor **nodes, spg_sparse **blocks, spg_error *error);

SPG_END_DECLARATIONS

#endif
