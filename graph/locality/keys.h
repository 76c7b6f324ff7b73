/* Cheap guesses at which rows a product reads together. Each gives every row a key to sort by.
 *
 * They decide only where rows lie in memory, never a result, so they may differ from run to run. */
#ifndef SPG_GRAPH_LOCALITY_KEYS_H
#define SPG_GRAPH_LOCALITY_KEYS_H

#include "graph/graph.h"

/* Whether most entries already lie near the diagonal, or in the first few columns. */
bool spg_is_local(const spg_csr *csr);

/* The most read rows first. Not `found` unless a few hubs send most of the edges. */
SPG_MUST_USE spg_status spg_key_by_popularity(const spg_graph *graph, uint16_t *keys, bool *found,
                                              spg_error *error);

/* A community's rows together. Not `found` unless most edges stay within small ones. */
SPG_MUST_USE spg_status spg_key_by_community(const spg_csr *csr, uint16_t *keys, bool *found,
                                             spg_error *error);

#endif
