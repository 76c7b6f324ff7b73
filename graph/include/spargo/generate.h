/* Test graphs, unweighted and with nodes numbered from 0. A seed gives the same graph at every
 * thread count. Edges that are drawn twice merge, so a few fewer remain than were drawn. */
#ifndef SPARGO_GENERATE_H
#define SPARGO_GENERATE_H

#include <spargo/graph.h>

SPG_BEGIN_DECLARATIONS

/* 2^scale nodes, and `degree` directed edges a node drawn with the Graph 500 probabilities: a few
 * hubs, and many isolated nodes. Ids are shuffled. */
SPG_API SPG_MUST_USE spg_status spg_generate_kronecker(int scale, int64_t degree, uint64_t seed,
                                                       spg_graph **result, spg_error *error);

/* Each node draws `degree` targets: with probability `mixing` from all nodes, else from its own
 * community. Ids are shuffled. */
SPG_API SPG_MUST_USE spg_status spg_generate_communities(int64_t nodes, int64_t community_size,
                                                         int64_t degree, double mixing,
                                                         uint64_t seed, spg_graph **result,
                                                         spg_error *error);

/* An undirected lattice, numbered row by row. */
SPG_API SPG_MUST_USE spg_status spg_generate_grid(int64_t rows, int64_t columns, spg_graph **result,
                                                  spg_error *error);

SPG_END_DECLARATIONS

#endif
