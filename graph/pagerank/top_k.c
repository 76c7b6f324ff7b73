#include "graph/pagerank/top_k.h"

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

/* Fills the row from `listed` on with the lowest-numbered candidates that it lacks. Those are all
 * below `top`, so the emptied heap has room to mark the candidates that are taken. */
static void pad(spg_ranked *marks, int64_t top, int64_t listed, int64_t *candidates, double *ranks)
{
    for (int64_t candidate = 0; candidate < top; candidate++)
        marks[candidate].rank = 0;
    for (int64_t i = 0; i < listed; i++)
        if (candidates[i] < top)
            marks[candidates[i]].rank = ranks[i];
    for (int64_t candidate = 0; listed < top; candidate++)
        if (marks[candidate].rank == 0) {
            candidates[listed] = candidate;
            ranks[listed++] = 0;
        }
}

void spg_top_k_publish(spg_top_k *list, const spg_listing *listing, int64_t source)
{
    const int64_t top = listing->top, listed = list->count;
    int64_t *nodes = listing->nodes + source * top;
    double *ranks = listing->ranks + source * top;
    while (list->count > 0) {
        const int64_t last = --list->count;
        nodes[last] = list->heap[0].candidate;
        ranks[last] = list->heap[0].rank;
        replace_worst(list, list->heap[last]);
    }
    pad(list->heap, top, listed, nodes, ranks);
    for (int64_t i = 0; listing->among && i < top; i++)
        nodes[i] = listing->among->nodes[nodes[i]];
}
