/* A node map: distinct nodes in the order of insertion, and a hash table of their positions.
 *
 * Work on a small part of a graph keeps its state by position, and so never needs an array with an
 * element for each node. */
#ifndef SPG_GRAPH_VIEW_NODE_MAP_H
#define SPG_GRAPH_VIEW_NODE_MAP_H

#include "core/random.h"
#include "graph/model/graph.h"

typedef struct spg_node_map_slot {
    int64_t node, position; /* both -1 in an empty slot */
} spg_node_map_slot;

/* Starts zeroed. It can be searched once room has been reserved, even for none. */
typedef struct spg_node_map {
    int64_t count, capacity;
    int64_t *nodes;
    spg_node_map_slot *slots; /* twice the capacity, which is a power of two */
} spg_node_map;

void spg_node_map_release(spg_node_map *map);

/* Makes room for `total` nodes in all. */
SPG_MUST_USE spg_status spg_node_map_reserve(spg_node_map *map, int64_t total, spg_error *error);

typedef struct spg_node_run {
    const int64_t *nodes;
    int64_t count;
} spg_node_run;

/* Inserts the nodes that are new, in ascending order and on the calling thread's team. All are
 * below `limit`. */
SPG_MUST_USE spg_status spg_node_map_admit(spg_node_map *map, const spg_node_run *runs,
                                           int run_count, int64_t limit, spg_error *error);

/* A caller's vector of nodes as contiguous int64 on the host. Messages call it `name`. */
SPG_MUST_USE spg_status spg_node_list(const spg_graph *graph, const spg_tensor *given,
                                      const char *name, spg_tensor **nodes, spg_error *error);

/* Inserts such a vector in its order. Unless `may_repeat`, a repeat is SPG_ERROR_ARGUMENT. */
SPG_MUST_USE spg_status spg_node_map_read(spg_node_map *map, const spg_graph *graph,
                                          const spg_tensor *given, const char *name,
                                          bool may_repeat, spg_error *error);

/* Linear probing: a node's first slot, and the slot after another. */
SPG_INLINE spg_node_map_slot *spg_node_map_home(const spg_node_map *map, int64_t node)
{
    return &map->slots[spg_mix((uint64_t)node) & (uint64_t)(2 * map->capacity - 1)];
}

SPG_INLINE spg_node_map_slot *spg_node_map_next(const spg_node_map *map,
                                                const spg_node_map_slot *slot)
{
    return &map->slots[(slot - map->slots + 1) & (2 * map->capacity - 1)];
}

/* The node's slot, or the empty one that it would take. */
SPG_INLINE spg_node_map_slot *spg_node_map_probe(const spg_node_map *map, int64_t node)
{
    spg_node_map_slot *slot = spg_node_map_home(map, node);
    while (slot->node != node && slot->node >= 0)
        slot = spg_node_map_next(map, slot);
    return slot;
}

/* The node's position, or -1. */
SPG_INLINE int64_t spg_node_map_find(const spg_node_map *map, int64_t node)
{
    return spg_node_map_probe(map, node)->position;
}

/* The node's position, which is the next one if it is new. There must be room. */
SPG_INLINE int64_t spg_node_map_insert(spg_node_map *map, int64_t node)
{
    spg_node_map_slot *slot = spg_node_map_probe(map, node);
    if (slot->node < 0) {
        *slot = (spg_node_map_slot){node, map->count};
        map->nodes[map->count++] = node;
    }
    return slot->position;
}

#endif
