/* A cheap guess at a graph's communities.
 *
 * It decides only where rows lie in memory, never a result, so it may differ from run to run. */
#ifndef SPG_GRAPH_ORDERING_CHEAP_CLUSTERS_H
#define SPG_GRAPH_ORDERING_CHEAP_CLUSTERS_H

#include "formats/tensor/sparse.h"

/* Whether reordering might help, from a sample of the entries, of which there must be some. False
 * where most lie near the diagonal already, or lead to hubs. */
bool spg_may_hide_communities(const spg_csr *csr);

/* Sets a key for each row, which a community's rows share. `found` is false unless many edges stay
 * within small communities. */
SPG_MUST_USE spg_status spg_key_by_community(const spg_csr *csr, uint16_t *keys, bool *found,
                                             spg_error *error);

#endif
