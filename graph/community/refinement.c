/* Refinement. Every node starts as a part of its own. In turn, each node that is still alone joins
 * the neighbouring part of its community that gains most, so every part is connected. Communities
 * do not affect each other, and each is one thread's work. */
#include "graph/community/level.h"

#include <omp.h>

enum {
    AHEAD = 4,
    FAR_AHEAD = 2 * AHEAD
};

static void join_best_part(const spg_leiden_state *self, int32_t u, spg_tally *tally)
{
    const spg_level_node node = self->level->nodes[u];
    const int32_t *community = self->community, own = community[u];
    spg_restart_tally(tally, node.degree);
    for (const spg_link *link = node.links; link < node.links + node.degree; link++)
        if (community[link->node] == own)
            spg_add_to_tally(tally, self->refined[link->node], link->weight);
    int32_t choice = u;
    double best = 0;
    for (int64_t i = 0; i < tally->count; i++) {
        const struct spg_tally_entry entry = tally->entries[i];
        const double gain = entry.weight - self->gamma * node.mass * self->masses[entry.label];
        choice = gain > best ? entry.label : choice;
        best = gain > best ? gain : best;
    }
    if (choice != u) {
        self->refined[u] = choice;
        self->masses[choice] += node.mass;
        self->sizes[choice]++;
    }
}

static void refine(const spg_leiden_state *self, int32_t community, spg_tally *tally)
{
    const spg_level_node *nodes = self->level->nodes;
    int32_t *members = self->members + self->boundaries[community];
    const int64_t count = self->boundaries[community + 1] - self->boundaries[community];
    spg_tally own = *tally;
    spg_shuffle_if_short(spg_random_stream(self->random.key + community, self->draws), members,
                         count);
    for (int64_t i = 0; count > 1 && i < count; i++) {
        __builtin_prefetch(&nodes[members[spg_min_i64(i + FAR_AHEAD, count - 1)]]);
        __builtin_prefetch(nodes[members[spg_min_i64(i + AHEAD, count - 1)]].links);
        if (self->sizes[members[i]] == 1)
            join_best_part(self, members[i], &own);
    }
    *tally = own;
}

void spg_refine_communities(spg_leiden_state *self)
{
    const spg_level *level = self->level;
    const int32_t count = spg_group_by_label(self, self->community);
#pragma omp parallel num_threads(spg_threads_for(4 * level->link_count))
    {
#pragma omp for
        for (int32_t u = 0; u < level->count; u++) {
            self->refined[u] = u;
            self->masses[u] = level->nodes[u].mass;
            self->sizes[u] = 1;
        }
#pragma omp for schedule(dynamic)
        for (int32_t community = 0; community < count; community++)
            refine(self, community, &self->tallies[omp_get_thread_num()]);
    }
    self->draws++;
}
