/* A cheap guess at a graph's communities.
 *
 * It decides only where rows lie in memory, never a result, so it may differ from run to run. */
#ifndef SPG_GRAPH_ORDERING_CHEAP_CLUSTERS_H
#define SPG_GRAPH_ORDERING_CHEAP_CLUSTERS_H

#include "formats/tensor/sparse.h"

/* From a sample of the entries, of which there must be some. Not where most lie near the diagonal
 * already. */
bool spg_may_hide_communities(const spg_csr *csr);

/* A key for each row, which a community's rows share. Not `found` unless many edges stay within
 * small ones. */
SPG_MUST_USE spg_status spg_key_by_community(const spg_csr *csr, uint16_t *keys, bool *found,
                                             spg_error *error);

#endif
