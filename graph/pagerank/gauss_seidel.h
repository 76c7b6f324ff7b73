/* PageRank by block Gauss-Seidel in float32, on the host: the fast way to an ordinary tolerance on
 * a large graph.
 *
 * A sweep makes one random read for each edge, and twice as much of a float32 vector stays in
 * cache. Rows read the contributions that the sweep has already updated, which saves sweeps;
 * schedule.h says in what order. Every few sweeps the iterates are extrapolated. The last pass is
 * an exact power step in float64, whose residual alone proves the error bound. */
#ifndef SPG_GRAPH_PAGERANK_GAUSS_SEIDEL_H
#define SPG_GRAPH_PAGERANK_GAUSS_SEIDEL_H

#include "graph/pagerank/transition.h"

/* Graphs with fewer edges plus nodes are solved in cache anyway. Tests lower it. */
extern int64_t spg_smallest_gauss_seidel;

/* Sets `ranks`, in row order, as near to the tolerance as float32 gets, and `progress` to their
 * proved bound. `ranks` is NULL where the graph or the back end does not suit. The transition
 * operator need not be loaded. */
SPG_MUST_USE spg_status spg_pagerank_gauss_seidel(const spg_transition *transition,
                                                  const spg_pagerank_options *options,
                                                  spg_tensor **ranks, spg_convergence *progress,
                                                  spg_error *error);

#endif
