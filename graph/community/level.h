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

#include <float.h>

#define SPG_LEAST_LINK FLT_MIN /* a lighter edge is left out */

typedef struct spg_link {
    int32_t node;
    float weight;
} spg_link;

typedef struct spg_level_node {
    const spg_link *links; /* a neighbour may recur, but there is no self-loop and no weight of 0 */
    int64_t degree;
    double mass;
} spg_level_node;

/* An undirected graph. Starts zeroed. */
typedef struct spg_level {
    int32_t count;
    int64_t link_count, node_room, link_room;
    double weight; /* of all links and self-loops; set for the first level */
    spg_level_node *nodes;
    spg_link *links; /* the nodes' lists, in any order */
} spg_level;

/* One thread's sums of the weights of some links, by label. */
typedef struct spg_tally {
    double *weights; /* all 0 between uses */
    int32_t *labels; /* those with a weight, as they were met */
    int64_t count;
} spg_tally;

/* What the phases share. Each array has room for the nodes of the first level. */
typedef struct spg_leiden_state {
    const spg_level *level;
    double gamma;
    double least_gain; /* a sweep that gains less is the last of its level */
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

/* It has no branch, so the processor can wait for many links' labels at once. */
SPG_INLINE void spg_add_to_tally(spg_tally *tally, int32_t label, double weight)
{
    const double before = tally->weights[label];
    tally->labels[tally->count] = label;
    tally->count += before < SPG_LEAST_LINK;
    tally->weights[label] = before + weight;
}

/* Empties a label's sum, and returns it. */
SPG_INLINE double spg_take_from_tally(const spg_tally *tally, int32_t label)
{
    const double weight = tally->weights[label];
    tally->weights[label] = 0;
    return weight;
}

/* Fetches, in two stages, what the nodes that follow place `i` of a list will need. */
SPG_INLINE void spg_prefetch_links(const spg_level *level, const int32_t *list, int64_t i,
                                   int64_t count)
{
    const spg_level_node *near = &level->nodes[list[spg_min_i64(i + 4, count - 1)]];
    __builtin_prefetch(&level->nodes[list[spg_min_i64(i + 8, count - 1)]]);
    __builtin_prefetch(near->links);
    __builtin_prefetch(near->links + spg_min_i64(near->degree, 8));
    __builtin_prefetch(near->links + spg_min_i64(near->degree, 16));
}

#endif
