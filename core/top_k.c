#include "core/top_k.h"

static bool is_worse(spg_ranked a, spg_ranked b)
{
    return a.rank < b.rank || (a.rank == b.rank && a.candidate > b.candidate);
}

static void append(spg_top_k *list, spg_ranked ranked)
{
    int64_t hole = list->count++;
    for (; hole > 0 && is_worse(ranked, list->heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        list->heap[hole] = list->heap[(hole - 1) / 2];
    list->heap[hole] = ranked;
}

static void replace_worst(spg_top_k *list, spg_ranked ranked)
{
    int64_t hole = 0;
    for (int64_t child = 1; child < list->count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < list->count && is_worse(list->heap[child + 1], list->heap[child]);
        if (!is_worse(list->heap[child], ranked))
            break;
        list->heap[hole] = list->heap[child];
    }
    list->heap[hole] = ranked;
}

void spg_top_k_insert(spg_top_k *list, spg_ranked ranked)
{
    if (list->count < list->capacity)
        append(list, ranked);
    else if (is_worse(list->heap[0], ranked))
        replace_worst(list, ranked);
    if (list->count == list->capacity)
        list->floor = list->heap[0].rank;
}

void spg_top_k_sort(spg_top_k *list)
{
    const int64_t count = list->count;
    while (list->count > 1) {
        const spg_ranked worst = list->heap[0];
        replace_worst(list, list->heap[--list->count]);
        list->heap[list->count] = worst;
    }
    list->count = count;
}
