/* A roster: distinct nodes in the order of their arrival, and a hash table of their places.
 *
 * Work on a small part of a graph keeps its state by place, and so never needs an array with an
 * element for each node. */
#ifndef SPG_GRAPH_BLOCKS_ROSTER_H
#define SPG_GRAPH_BLOCKS_ROSTER_H

#include "core/random.h"
#include "graph/graph.h"

typedef struct spg_roster_slot {
    int64_t node, place; /* both -1 in an empty slot */
} spg_roster_slot;

/* Starts zeroed. It can be searched once room has been reserved, even for none. */
typedef struct spg_roster {
    int64_t count, capacity;
    int64_t *nodes;
    spg_roster_slot *slots; /* twice the capacity, which is a power of two */
} spg_roster;

void spg_roster_release(spg_roster *roster);

/* Makes room for `total` nodes in all. */
SPG_MUST_USE spg_status spg_roster_reserve(spg_roster *roster, int64_t total, spg_error *error);

typedef struct spg_node_run {
    const int64_t *nodes;
    int64_t count;
} spg_node_run;

/* Adds the nodes that are new, in ascending order and on the calling thread's team. All are below
 * `limit`. */
SPG_MUST_USE spg_status spg_roster_admit(spg_roster *roster, const spg_node_run *runs,
                                         int run_count, int64_t limit, spg_error *error);

/* A caller's vector of nodes as contiguous int64 on the host. Messages call it `name`. */
SPG_MUST_USE spg_status spg_node_list(const spg_graph *graph, const spg_tensor *given,
                                      const char *name, spg_tensor **nodes, spg_error *error);

/* Enrols such a vector in its order. A repeat is passed over, or else SPG_ERROR_ARGUMENT. */
SPG_MUST_USE spg_status spg_roster_read(spg_roster *roster, const spg_graph *graph,
                                        const spg_tensor *given, const char *name, bool may_repeat,
                                        spg_error *error);

/* Where the search for a node begins, and how it goes on. */
SPG_INLINE spg_roster_slot *spg_roster_home(const spg_roster *roster, int64_t node)
{
    return &roster->slots[spg_mix((uint64_t)node) & (uint64_t)(2 * roster->capacity - 1)];
}

SPG_INLINE spg_roster_slot *spg_roster_next(const spg_roster *roster, const spg_roster_slot *slot)
{
    return &roster->slots[(slot - roster->slots + 1) & (2 * roster->capacity - 1)];
}

/* The node's slot, or the empty one that it would take. */
SPG_INLINE spg_roster_slot *spg_roster_probe(const spg_roster *roster, int64_t node)
{
    spg_roster_slot *slot = spg_roster_home(roster, node);
    while (slot->node != node && slot->node >= 0)
        slot = spg_roster_next(roster, slot);
    return slot;
}

/* The node's place, or -1. */
SPG_INLINE int64_t spg_roster_find(const spg_roster *roster, int64_t node)
{
    return spg_roster_probe(roster, node)->place;
}

/* The node's place, which is the next one if it is new. There must be room. */
SPG_INLINE int64_t spg_roster_enrol(spg_roster *roster, int64_t node)
{
    spg_roster_slot *slot = spg_roster_probe(roster, node);
    if (slot->node < 0) {
        *slot = (spg_roster_slot){node, roster->count};
        roster->nodes[roster->count++] = node;
    }
    return slot->place;
}

#endif
