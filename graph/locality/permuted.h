/* A job on the host whose rows are not in node order: the graph's stored order, or an arrangement.
 *
 * The features are gathered into that order, and the results back, a block of columns at a time.
 * Blocks are narrow enough that all of this, an arranged copy of the graph included, takes no more
 * room than two results would. */
#ifndef SPG_GRAPH_LOCALITY_PERMUTED_H
#define SPG_GRAPH_LOCALITY_PERMUTED_H

#include "graph/diffusion.h"

/* Sets `whole` to nodes × `count` × columns, which the caller releases whatever the outcome; or
 * leaves it NULL where the job is to run in node order, or on a device. */
SPG_MUST_USE spg_status spg_run_permuted(const spg_diffusion *diffusion, spg_diffusion_fn fill,
                                         const void *job, int64_t count, spg_tensor **whole,
                                         spg_error *error);

#endif
