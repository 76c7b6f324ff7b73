/* Refinement. Every node starts as a part of its own. In turn, each node that is still alone joins
 * the neighbouring part of its community that gains most, so every part is connected. Communities
 * do not affect each other, and each is one thread's work. */
#include "graph/community/level.h"

#include <omp.h>

static void join_best_part(const spg_leiden_state *self, int32_t u, spg_tally tally)
{
    const spg_level_node node = self->level->nodes[u];
    const int32_t *community = self->community, own = community[u];
    const double cost = self->gamma * node.mass;
    /* Links to other communities are summed under the node's own label, with no branch. */
    for (const spg_link *link = node.links; link < node.links + node.degree; link++)
        spg_add_to_tally(&tally,
                         self->refined[u + (community[link->node] == own) * (link->node - u)],
                         link->weight);
    int32_t choice = u;
    double best = 0;
    spg_take_from_tally(&tally, u);
    for (int64_t i = 0; i < tally.count; i++) {
        const double gain =
            spg_take_from_tally(&tally, tally.labels[i]) - cost * self->masses[tally.labels[i]];
        choice = gain > best ? tally.labels[i] : choice;
        best = gain > best ? gain : best;
    }
    if (choice != u) {
        self->refined[u] = choice;
        self->masses[choice] += node.mass;
        self->sizes[choice]++;
    }
}

static void refine(const spg_leiden_state *self, int32_t community)
{
    const spg_tally tally = self->tallies[omp_get_thread_num()];
    int32_t *members = self->members + self->boundaries[community];
    const int64_t count = self->boundaries[community + 1] - self->boundaries[community];
    if (count < 2)
        return;
    spg_shuffle_if_short(spg_random_stream(self->random.key + community, self->draws), members,
                         count);
    for (int64_t i = 0; i < count; i++) {
        spg_prefetch_links(self->level, members, i, count);
        if (self->sizes[members[i]] == 1)
            join_best_part(self, members[i], tally);
    }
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
#pragma omp for schedule(dynamic, 1 + count / 4096)
        for (int32_t community = 0; community < count; community++)
            refine(self, community);
    }
    self->draws++;
}
