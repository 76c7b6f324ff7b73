/* The parts of the Leiden method, which works on ever smaller graphs, called levels.
 *
 * Both objectives are, up to constants, Σ over the communities of (2 × inner weight − γ × mass²).
 * A node's mass is its degree for modularity, and 1 for the constant Potts model. So a node of mass
 * k that joins a community of mass K, to which its edges weigh w, gains in proportion to w − γkK.
 */
#ifndef SPG_GRAPH_COMMUNITY_LEVEL_H
#define SPG_GRAPH_COMMUNITY_LEVEL_H

#include "core/random.h"
#include "graph/view/view.h"

#include <spargo/network.h>

typedef struct spg_link {
    int32_t node;
    float weight;
} spg_link;

typedef struct spg_level_node {
    const spg_link *links; /* a neighbour may recur, and there is no self-loop */
    int64_t degree;
    double mass;
} spg_level_node;

/* An undirected graph. Starts zeroed. */
typedef struct spg_level {
    int32_t count;
    int64_t link_count, most_links;
    spg_level_node *nodes;
    spg_link *links; /* the nodes' lists, in any order */
} spg_level;

/* Sums the weights of some links by label, in a hash table. The labels stand as they were met. */
typedef struct spg_tally {
    _Alignas(SPG_CACHE_LINE) int32_t *slots; /* one more than a position among the entries, or 0 */
    struct spg_tally_entry {
        int32_t label;
        uint32_t slot;
        double weight;
    } * entries;
    int64_t count, capacity;
    int bits;
} spg_tally;

/* What the phases share. Each array has room for the nodes of the first level. */
typedef struct spg_leiden_state {
    const spg_level *level;
    double gamma;
    spg_random random;
    uint64_t draws;
    int threads;
    spg_tally *tallies;  /* one for each thread */
    int32_t *community;  /* of each node; labels are below the level's count */
    int32_t *refined;    /* each node's part of its community, and so its node in the next level */
    double *masses;      /* by label, of whichever partition a phase is changing */
    int32_t *sizes;      /* likewise */
    int32_t *members;    /* a list of nodes */
    int32_t *boundaries; /* one longer than the others */
    bool *is_active;
} spg_leiden_state;

/* level.c */

/* The first level, and γ for its scaled weights. */
SPG_MUST_USE spg_status spg_build_level(const spg_graph *graph, const spg_leiden_options *options,
                                        spg_level *level, double *gamma, spg_error *error);
void spg_level_release(spg_level *level);

/* Gives each thread's tally room for so many labels. */
SPG_MUST_USE spg_status spg_reserve_tallies(spg_leiden_state *self, int64_t labels,
                                            spg_error *error);

/* Numbers the labels from 0 in the order of their first nodes, and returns their count. Label l's
 * nodes are then the `members` from boundaries[l] to boundaries[l + 1]. It uses `sizes`. */
int32_t spg_group_by_label(spg_leiden_state *self, int32_t *labels);

/* Shuffles a short list. A long one keeps its order, which the cache depends on. */
void spg_shuffle_if_short(spg_random random, int32_t *nodes, int64_t count);

/* Makes a node of each of the `count` grouped parts. `next` keeps any memory that it has. */
SPG_MUST_USE spg_status spg_contract_level(spg_leiden_state *self, int32_t count, spg_level *next,
                                           spg_error *error);

/* local_moving.c: moves single nodes to better communities. */
SPG_MUST_USE spg_status spg_move_nodes(spg_leiden_state *self, spg_error *error);

/* refinement.c: divides each community into connected parts. */
void spg_refine_communities(spg_leiden_state *self);

/* modularity.c */

SPG_MUST_USE spg_status spg_require_community_weights(const spg_graph *graph, spg_error *error);

/* The first node of each node's group, where `groups` is as `spg_modularity` takes it. */
SPG_MUST_USE spg_status spg_first_of_groups(const spg_tensor *groups, int64_t nodes,
                                            spg_tensor **firsts, spg_error *error);

static inline int spg_tally_bits(int64_t labels)
{
    return spg_bit_width(spg_max_i64(1 << 10, 2 * labels) - 1);
}

/* Empties the tally, for at most so many labels. */
SPG_INLINE void spg_restart_tally(spg_tally *tally, int64_t labels)
{
    for (int64_t i = 0; i < tally->count; i++)
        tally->slots[tally->entries[i].slot] = 0;
    tally->count = 0;
    tally->bits = spg_tally_bits(spg_min_i64(labels, tally->capacity));
}

SPG_INLINE void spg_add_to_tally(spg_tally *tally, int32_t label, double weight)
{
    const uint32_t golden_ratio = 0x9e3779b9, mask = UINT32_MAX >> (32 - tally->bits);
    for (uint32_t slot = (uint32_t)label * golden_ratio >> (32 - tally->bits);;
         slot = (slot + 1) & mask) {
        const int32_t place = tally->slots[slot];
        if (place == 0) {
            tally->entries[tally->count] = (struct spg_tally_entry){label, slot, weight};
            tally->slots[slot] = (int32_t)++tally->count;
            return;
        }
        if (tally->entries[place - 1].label == label) {
            tally->entries[place - 1].weight += weight;
            return;
        }
    }
}

#endif
