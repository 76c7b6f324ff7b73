/* The steps of `spg_embed`, for a caller who cannot hold all columns. Each column is propagated and
 * measured, and once all have been, it can be finished. No bit depends on the width of a panel. */
#ifndef SPG_GRAPH_SIMILARITY_EMBED_H
#define SPG_GRAPH_SIMILARITY_EMBED_H

#include "formats/backend/backend.h"

#include <spargo/retrieval.h>

/* Starts zeroed. */
typedef struct spg_embedder {
    spg_embed_options options; /* resolved */
    double weight_scale;       /* brings the hops' weights to a sum of 1 in magnitude */
    spg_operator edges;
    spg_tensor *inverse_degrees;
    struct spg_embedded_node {
        uint64_t key;  /* of its random signs */
        double size;   /* of its random features; 0 where it has no edge */
        double square; /* the sum over the columns that have been measured */
    } * nodes;
    int64_t node_count, linked_count;
    double *means; /* of the columns */
} spg_embedder;

/* Release the embedder whatever the outcome. */
SPG_MUST_USE spg_status spg_embedder_prepare(const spg_graph *graph,
                                             const spg_embed_options *options, spg_embedder *self,
                                             spg_error *error);
void spg_embedder_release(spg_embedder *self);

enum {
    SPG_EMBEDDING_PANELS = 3 /* that propagating one holds at once */
};

SPG_MUST_USE spg_status spg_propagate_random_panel(const spg_embedder *self, int64_t first_column,
                                                   int64_t width, spg_tensor **panel,
                                                   spg_error *error);

/* The panels must come in order. They are contiguous, and on the host. */
SPG_MUST_USE spg_status spg_measure_panel(spg_embedder *self, int64_t first_column,
                                          const spg_tensor *panel, spg_error *error);
void spg_finish_panel(const spg_embedder *self, int64_t first_column, spg_tensor *panel);

#endif
