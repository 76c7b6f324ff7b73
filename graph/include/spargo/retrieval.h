/* Similar nodes, and embeddings. Both work on the undirected graph, and give the same bits at every
 * thread count and in every stored order. Nodes are positions, given as int32 or int64 vectors and
 * returned as int64; one out of range is SPG_ERROR_INDEX. NULL options are the defaults. */
#ifndef SPARGO_RETRIEVAL_H
#define SPARGO_RETRIEVAL_H

#include <spargo/graph.h>

SPG_BEGIN_DECLARATIONS

/* For two nodes with a and b neighbours, of which they share c. Directions, weights, repeats and
 * self-loops play no part. */
typedef enum spg_similarity {
    SPG_SIMILARITY_JACCARD = 0, /* c / (a + b − c) */
    SPG_SIMILARITY_COSINE,      /* c / √(ab) */
    SPG_SIMILARITY_COMMON,      /* c */
    SPG_SIMILARITY_ADAMIC_ADAR  /* Σ 1 / ln(degree) over those c */
} spg_similarity;

typedef struct spg_similar_options {
    size_t size;
    spg_similarity metric;
    bool excludes_neighbors;
    const spg_tensor *sources; /* NULL for all nodes */
    const spg_tensor *among;   /* the only nodes to list; NULL for all */
} spg_similar_options;

#define SPG_SIMILAR_OPTIONS_INIT                                               \
    {                                                                          \
        sizeof(spg_similar_options), SPG_SIMILARITY_JACCARD, false, NULL, NULL \
    }

/* Each source's `top` most similar other nodes, as three vectors with an element for each pair. The
 * float64 scores descend for each source, ties are in node order, and a score of 0 is left out. The
 * time follows the sources' walks of two edges, and the memory the graph plus the result. */
SPG_API SPG_MUST_USE spg_status spg_similar_nodes(const spg_graph *graph, int64_t top,
                                                  const spg_similar_options *options,
                                                  spg_tensor **sources, spg_tensor **nodes,
                                                  spg_tensor **scores, spg_error *error);

/* The float64 score of each pair, in the lesser degree times a logarithm. */
SPG_API SPG_MUST_USE spg_status spg_score_pairs(const spg_graph *graph, const spg_tensor *sources,
                                                const spg_tensor *nodes, spg_similarity metric,
                                                spg_tensor **scores, spg_error *error);

typedef struct spg_embed_options {
    size_t size;
    int64_t dimensions, seed;
    const double *hop_weights; /* of hops 1, 2 and so on; NULL for 0, 0, 1, 4 */
    int64_t hops;              /* their number */
    spg_dtype dtype;           /* any float; SPG_DTYPE_AUTO for float32 */
} spg_embed_options;

#define SPG_EMBED_OPTIONS_INIT                                     \
    {                                                              \
        sizeof(spg_embed_options), 128, 0, NULL, 0, SPG_DTYPE_AUTO \
    }

/* FastRP (Chen and others, 2019), with a row for each node; docs/retrieval.md has the definition. A
 * negative weight of an edge is SPG_ERROR_INPUT. Time follows hops × edges × dimensions. */
SPG_API SPG_MUST_USE spg_status spg_embed(const spg_graph *graph, const spg_embed_options *options,
                                          spg_tensor **embedding, spg_error *error);

SPG_END_DECLARATIONS

#endif
