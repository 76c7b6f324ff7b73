/* A node map: distinct nodes in the order of their arrival, and a hash table of their places.
 *
 * Work on a small part of a graph keeps its state by place, and so never needs an array with an
 * element for each node. */
#ifndef SPG_GRAPH_VIEW_NODE_MAP_H
#define SPG_GRAPH_VIEW_NODE_MAP_H

#include "core/random.h"
#include "graph/model/graph.h"

typedef struct spg_node_map_slot {
    int64_t node, place; /* both -1 in an empty slot */
} spg_node_map_slot;

/* Starts zeroed. It can be searched once room has been reserved, even for none. */
typedef struct spg_node_map {
    int64_t count, capacity;
    int64_t *nodes;
    spg_node_map_slot *slots; /* twice the capacity, which is a power of two */
} spg_node_map;

void spg_node_map_release(spg_node_map *node_map);

/* Makes room for `total` nodes in all. */
SPG_MUST_USE spg_status spg_node_map_reserve(spg_node_map *node_map, int64_t total,
                                             spg_error *error);

typedef struct spg_node_run {
    const int64_t *nodes;
    int64_t count;
} spg_node_run;

/* Adds the nodes that are new, in ascending order and on the calling thread's team. All are below
 * `limit`. */
SPG_MUST_USE spg_status spg_node_map_admit(spg_node_map *node_map, const spg_node_run *runs,
                                           int run_count, int64_t limit, spg_error *error);

/* A caller's vector of nodes as contiguous int64 on the host. Messages call it `name`. */
SPG_MUST_USE spg_status spg_node_list(const spg_graph *graph, const spg_tensor *given,
                                      const char *name, spg_tensor **nodes, spg_error *error);

/* Enrols such a vector in its order. A repeat is passed over, or else SPG_ERROR_ARGUMENT. */
SPG_MUST_USE spg_status spg_node_map_read(spg_node_map *node_map, const spg_graph *graph,
                                          const spg_tensor *given, const char *name,
                                          bool may_repeat, spg_error *error);

/* Where the search for a node begins, and how it goes on. */
SPG_INLINE spg_node_map_slot *spg_node_map_home(const spg_node_map *node_map, int64_t node)
{
    return &node_map->slots[spg_mix((uint64_t)node) & (uint64_t)(2 * node_map->capacity - 1)];
}

SPG_INLINE spg_node_map_slot *spg_node_map_next(const spg_node_map *node_map,
                                                const spg_node_map_slot *slot)
{
    return &node_map->slots[(slot - node_map->slots + 1) & (2 * node_map->capacity - 1)];
}

/* The node's slot, or the empty one that it would take. */
SPG_INLINE spg_node_map_slot *spg_node_map_probe(const spg_node_map *node_map, int64_t node)
{
    spg_node_map_slot *slot = spg_node_map_home(node_map, node);
    while (slot->node != node && slot->node >= 0)
        slot = spg_node_map_next(node_map, slot);
    return slot;
}

/* The node's place, or -1. */
SPG_INLINE int64_t spg_node_map_find(const spg_node_map *node_map, int64_t node)
{
    return spg_node_map_probe(node_map, node)->place;
}

/* The node's place, which is the next one if it is new. There must be room. */
SPG_INLINE int64_t spg_node_map_insert(spg_node_map *node_map, int64_t node)
{
    spg_node_map_slot *slot = spg_node_map_probe(node_map, node);
    if (slot->node < 0) {
        *slot = (spg_node_map_slot){node, node_map->count};
        node_map->nodes[node_map->count++] = node;
    }
    return slot->place;
}

#endif
