/* A union-find forest that threads share without locks. A root is only ever linked under a lower
 * row, so each set's root is its lowest row, whatever the order of the unions. Path halving keeps
 * even a long chain near linear time. */
#ifndef SPG_GRAPH_VIEW_UNION_FIND_H
#define SPG_GRAPH_VIEW_UNION_FIND_H

#include "core/context.h"

static inline void spg_atomic_min(int64_t *target, int64_t value)
{
    for (int64_t present = SPG_PEEK(*target); value < present;)
        if (__atomic_compare_exchange_n(target, &present, value, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            return;
}

static inline void spg_make_singletons(int64_t *parents, int64_t rows)
{
#pragma omp parallel for num_threads(spg_threads_for(rows))
    for (int64_t row = 0; row < rows; row++)
        parents[row] = row;
}

SPG_INLINE int64_t spg_find_root(int64_t *parents, int64_t row)
{
    for (;;) {
        const int64_t parent = SPG_PEEK(parents[row]), grandparent = SPG_PEEK(parents[parent]);
        if (parent == grandparent)
            return parent;
        SPG_POKE(parents[row], grandparent);
        row = grandparent;
    }
}

/* Returns the root of the united set. */
SPG_INLINE int64_t spg_unite(int64_t *parents, int64_t a, int64_t b)
{
    for (;;) {
        a = spg_find_root(parents, a);
        b = spg_find_root(parents, b);
        const int64_t low = spg_min_i64(a, b);
        int64_t high = spg_max_i64(a, b);
        if (low == high || __atomic_compare_exchange_n(&parents[high], &high, low, false,
                                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return low;
    }
}

/* Makes each row's parent its root. Parents only decrease, so no thread undoes another's work. */
static inline void spg_flatten_forest(int64_t *parents, int64_t rows)
{
#pragma omp parallel for num_threads(spg_threads_for(rows))
    for (int64_t row = 0; row < rows; row++) {
        int64_t root = SPG_PEEK(parents[row]);
        for (int64_t above; (above = SPG_PEEK(parents[root])) != root; root = above)
            spg_atomic_min(&parents[root], SPG_PEEK(parents[above]));
        SPG_POKE(parents[row], root);
    }
}

#endif
