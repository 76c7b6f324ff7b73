/* PageRank in float32, on the host: the fast way to an ordinary tolerance on a large graph.
 *
 * A pass waits on one random read for each edge, and twice as much of a float32 vector stays in
 * cache. Sweeps are Gauss-Seidel in fixed waves of blocks: a wave sees the shares that earlier
 * waves have just made, which saves passes, and never those of its own, which keeps the result the
 * same at every thread count. A block whose sources lie too near to be another thread's, as in a
 * mesh, also sees what its own thread has just made. Every few sweeps they are extrapolated. None
 * of that is trusted: the last pass is an exact step in float64, whose residual is the proof. */
#ifndef SPG_GRAPH_PAGERANK_GAUSS_SEIDEL_H
#define SPG_GRAPH_PAGERANK_GAUSS_SEIDEL_H

#include "graph/pagerank/transition.h"

/* Graphs with fewer edges plus nodes are solved in cache anyway. Tests lower it. */
extern int64_t spg_smallest_rough;

/* Ranks in row order, as near to the tolerance as float32 gets, and the bound proved for them; or
 * NULL where the graph or the back end does not suit. The transition operator need not be loaded.
 */
SPG_MUST_USE spg_status spg_rank_roughly(const spg_transition *transition,
                                         const spg_pagerank_options *options, spg_tensor **ranks,
                                         spg_convergence *progress, spg_error *error);

#endif
