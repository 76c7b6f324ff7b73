/* Attention over edges.
 *
 * Edges are the stored entries of a sparse matrix in any layout, zeros included, with a row for
 * each target and a column for each source. For a graph that is the transpose of
 * `spg_graph_adjacency`, which costs nothing; a block of <spargo/subgraph.h> is one as it stands.
 * Work is in float32 or float64. */
#ifndef SPARGO_ATTENTION_H
#define SPARGO_ATTENTION_H

#include <spargo/graph.h>

SPG_BEGIN_DECLARATIONS

/* The softmax of each row's stored scores, as CSR. Dense dims, such as heads, are taken apart from
 * each other. A score of −∞ gets 0, even where a row has no other; NaN or +∞ makes its row NaN.
 * Linear time, on the host. */
SPG_API SPG_MUST_USE spg_status spg_edge_softmax(const spg_sparse *scores, spg_sparse **result,
                                                 spg_error *error);

typedef struct spg_attention_options {
    size_t size;
    double scale; /* NaN for 1 / √(the length of a key) */
    /* Each stored value is a number of parallel edges, as `spg_graph_multiplicities` gives them.
     * All of those take part in the softmax, and α is their sum. */
    bool multiplicities;
} spg_attention_options;

#define SPG_ATTENTION_OPTIONS_INIT                \
    {                                             \
        sizeof(spg_attention_options), NAN, false \
    }

/* result[v] = Σ α(v, u) · values[u], where α is the edge softmax of scale · queries[v] · keys[u].
 * A target with no edge gets 0, and by default the values stored in `edges` play no part.
 *
 * `queries` has a row for each target, and `keys` and `values` one for each source. All three are
 * matrices of one dtype, or all have the shape [nodes, heads, length]. Unless it is NULL, `weights`
 * gets α as CSR, with a dense dim for any heads.
 *
 * Each head is an SDDMM and an SpMM on the calling thread's back end. No message is stored. */
SPG_API SPG_MUST_USE spg_status spg_attention(const spg_sparse *edges, const spg_tensor *queries,
                                              const spg_tensor *keys, const spg_tensor *values,
                                              const spg_attention_options *options,
                                              spg_tensor **result, spg_sparse **weights,
                                              spg_error *error);

SPG_END_DECLARATIONS

#endif
