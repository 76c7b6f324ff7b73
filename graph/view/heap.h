/* Lists of rows with tentative distances, and a binary min-heap on such a list. There is no
 * decrease-key: a shorter path adds another item, and the user skips the stale one. */
#ifndef SPG_GRAPH_VIEW_HEAP_H
#define SPG_GRAPH_VIEW_HEAP_H

#include "core/memory.h"

typedef struct spg_queue_item {
    double distance;
    int64_t row;
} spg_queue_item;

/* Starts zeroed. */
typedef struct spg_item_list {
    spg_queue_item *items;
    int64_t count, capacity;
} spg_item_list;

/* False where memory has run out. */
static inline bool spg_item_list_add(spg_item_list *list, spg_queue_item item)
{
    if (list->count == list->capacity &&
        spg_reserve(&list->items, &list->capacity, list->count + 1, sizeof item, NULL) != SPG_OK)
        return false;
    list->items[list->count++] = item;
    return true;
}

/* Extends the heap in the items before `at` by the item at `at`. */
static inline void spg_heap_sift_up(spg_queue_item *heap, int64_t at)
{
    const spg_queue_item rising = heap[at];
    for (; at > 0 && rising.distance < heap[(at - 1) / 2].distance; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = rising;
}

/* The gap sinks to a leaf with one comparison a level, and the last item rarely rises far. */
static inline spg_queue_item spg_heap_pop(spg_item_list *list)
{
    spg_queue_item *heap = list->items;
    const spg_queue_item nearest = heap[0];
    const int64_t last = --list->count;
    int64_t gap = 0;
    for (int64_t child = 1; child < last; gap = child, child = 2 * child + 1) {
        child += child + 1 < last && heap[child + 1].distance < heap[child].distance;
        heap[gap] = heap[child];
    }
    heap[gap] = heap[last];
    spg_heap_sift_up(heap, gap);
    return nearest;
}

#endif
