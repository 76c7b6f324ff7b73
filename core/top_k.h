/* Top-k selection with a binary min-heap. Of equal ranks, the lower candidate is the better. */
#ifndef SPG_CORE_TOP_K_H
#define SPG_CORE_TOP_K_H

#include "core/base.h"

typedef struct spg_ranked {
    double rank;
    int64_t candidate;
} spg_ranked;

/* Set `heap` and `capacity`, and any `floor`, and zero the rest. */
typedef struct spg_top_k {
    spg_ranked *heap; /* with the worst first */
    int64_t capacity, count;
    double floor; /* nothing lower can enter */
} spg_top_k;

void spg_top_k_insert(spg_top_k *list, spg_ranked ranked);

/* A rank of 0 never enters. */
SPG_INLINE void spg_top_k_offer(spg_top_k *list, double rank, int64_t candidate)
{
    if (rank >= list->floor && rank != 0)
        spg_top_k_insert(list, (spg_ranked){rank, candidate});
}

/* Puts the best first, after which it is no heap. */
void spg_top_k_sort(spg_top_k *list);

#endif
