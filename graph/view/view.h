/* What the analytics share. All of them work in row order, straight on the CSR arrays. */
#ifndef SPG_GRAPH_VIEW_VIEW_H
#define SPG_GRAPH_VIEW_VIEW_H

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/model/permutation.h"
#include "graph/model/symmetry.h"

#include <spargo/analytics.h>

/* Lowers a number that other threads may be lowering too, and says whether it did. */
static inline bool spg_lower_shared(int64_t *place, int64_t value)
{
    for (int64_t present = SPG_PEEK(*place); value < present;)
        if (__atomic_compare_exchange_n(place, &present, value, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            return true;
    return false;
}

static inline bool spg_has_bit(const uint64_t *bits, uint64_t position)
{
    return bits[position / 64] >> position % 64 & 1;
}

SPG_INLINE void spg_prefetch_index(const void *indices, bool wide, int64_t position)
{
    __builtin_prefetch(spg_index_address(indices, wide, position));
}

/* `spg_cached_out_edges`, sparing a symmetric graph the copy: it gets the very arrays of its
 * in-edges.
 */
SPG_MUST_USE spg_status spg_out_edges(const spg_graph *graph, spg_csr *out, spg_error *error);

SPG_MUST_USE spg_status spg_require_sources(const spg_graph *graph, const int64_t *sources,
                                            int64_t count, spg_error *error);

/* A float64 infinity for each row. */
SPG_MUST_USE spg_status spg_unreached(const spg_graph *graph, spg_tensor **result,
                                      spg_error *error);

/* Tells whoever chose another back end that `job` does not use it. */
void spg_note_native(const char *job);

#endif
