/* Local moving, in parallel and yet the same at every thread count.
 *
 * A sweep visits the active nodes in batches. The threads find the best move of each node of a
 * batch while no community changes. One thread then makes those moves that still gain. A batch
 * takes one node from each of many stretches of the list, so that it rarely holds two neighbours. A
 * move activates the neighbours that it leaves outside the node's new community. */
#include "graph/community/level.h"

#include <omp.h>

enum {
    LARGEST_BATCH = 1 << 10,
    FEWEST_BATCHES = 1 << 7, /* in a sweep, unless it has fewer nodes */
    MOST_SWEEPS = 32,        /* neighbours in one batch could swap places for ever */
    ALONE = -1,              /* as a move's target */
    AHEAD = 4
};

typedef struct move {
    int32_t node, target;
    double weight; /* to the target, less that to the node's own community */
} move;

typedef struct sweep {
    spg_leiden_state *state;
    int64_t count, batches, rotation; /* the active nodes are the state's first `count` members */
    int32_t *unused, unused_count;    /* the labels of no node */
    move moves[LARGEST_BATCH];
    int batch_size;
} sweep;

static void propose(const spg_leiden_state *self, spg_tally *tally, move *result)
{
    const spg_level_node node = self->level->nodes[result->node];
    const int32_t *community = self->community, own = community[result->node];
    const double cost = self->gamma * node.mass;
    spg_restart_tally(tally, node.degree + 1);
    spg_add_to_tally(tally, own, 0);
    for (const spg_link *link = node.links; link < node.links + node.degree; link++)
        spg_add_to_tally(tally, community[link->node], link->weight);
    const double staying = tally->entries[0].weight - cost * (self->masses[own] - node.mass);
    const bool leaves = staying < 0 && self->sizes[own] > 1;
    double best = leaves ? 0 : staying;
    int64_t choice = 0;
    for (int64_t i = 1; i < tally->count; i++) {
        const struct spg_tally_entry entry = tally->entries[i];
        const double gain = entry.weight - cost * self->masses[entry.label];
        choice = gain > best ? i : choice;
        best = gain > best ? gain : best;
    }
    const int32_t target = choice == 0 && leaves ? ALONE : tally->entries[choice].label;
    result->target = target;
    result->weight = (choice > 0 ? tally->entries[choice].weight : 0) - tally->entries[0].weight;
    for (const spg_link *link = node.links; target != own && link < node.links + node.degree;
         link++)
        if ((community[link->node] != target) & !SPG_PEEK(self->is_active[link->node]))
            SPG_POKE(self->is_active[link->node], true);
}

static void apply(sweep *self, move proposed)
{
    spg_leiden_state *state = self->state;
    const int32_t own = state->community[proposed.node];
    int32_t target = proposed.target;
    if (target == own)
        return;
    const double mass = state->level->nodes[proposed.node].mass,
                 growth =
                     (target == ALONE ? 0 : state->masses[target]) - (state->masses[own] - mass);
    const bool is_stale = target == ALONE ? state->sizes[own] == 1 : state->sizes[target] == 0;
    if (is_stale || proposed.weight <= state->gamma * mass * growth) {
        state->is_active[proposed.node] = true;
        return;
    }
    target = target == ALONE ? self->unused[--self->unused_count] : target;
    state->community[proposed.node] = target;
    state->masses[target] += mass;
    state->sizes[target]++;
    state->masses[own] -= mass;
    if (--state->sizes[own] == 0) {
        state->masses[own] = 0;
        self->unused[self->unused_count++] = own;
    }
}

static void apply_and_take_batch(sweep *self, int64_t batch)
{
    spg_leiden_state *state = self->state;
    for (int i = 0; i < self->batch_size; i++)
        apply(self, self->moves[i]);
    self->batch_size = 0;
    for (int64_t place = (batch + self->rotation) % self->batches;
         batch < self->batches && place < self->count; place += self->batches) {
        self->moves[self->batch_size++].node = state->members[place];
        state->is_active[state->members[place]] = false;
    }
}

static void run_sweep(sweep *self, int threads)
{
    const spg_leiden_state *state = self->state;
    const spg_level_node *nodes = state->level->nodes;
#pragma omp parallel num_threads(threads)
    {
        spg_tally tally = state->tallies[omp_get_thread_num()];
        for (int64_t batch = 0; batch <= self->batches; batch++) {
#pragma omp single
            apply_and_take_batch(self, batch);
            const int size = self->batch_size;
#pragma omp for schedule(dynamic, 1 + size / (8 * threads))
            for (int i = 0; i < size; i++) {
                __builtin_prefetch(&nodes[self->moves[spg_min_i64(i + 2 * AHEAD, size - 1)].node]);
                __builtin_prefetch(nodes[self->moves[spg_min_i64(i + AHEAD, size - 1)].node].links);
                propose(state, &tally, &self->moves[i]);
            }
        }
        state->tallies[omp_get_thread_num()] = tally;
    }
}

static void start(sweep *self)
{
    spg_leiden_state *state = self->state;
    const int32_t nodes = state->level->count;
    memset(state->masses, 0, nodes * sizeof *state->masses);
    memset(state->sizes, 0, nodes * sizeof *state->sizes);
    memset(state->is_active, true, nodes * sizeof *state->is_active);
    for (int32_t u = 0; u < nodes; u++) {
        state->masses[state->community[u]] += state->level->nodes[u].mass;
        state->sizes[state->community[u]]++;
    }
    for (int32_t label = 0; label < nodes; label++)
        if (state->sizes[label] == 0)
            self->unused[self->unused_count++] = label;
}

/* Returns the links of the nodes that it lists. */
static int64_t list_active_nodes(sweep *self)
{
    spg_leiden_state *state = self->state;
    int64_t links = 0, count = 0;
    for (int32_t u = 0; u < state->level->count; u++) {
        if (state->is_active[u]) {
            state->members[count++] = u;
            links += state->level->nodes[u].degree;
        }
    }
    const spg_random random = spg_random_stream(state->random.key, state->draws++);
    spg_shuffle_if_short(random, state->members, count);
    self->count = count;
    /* An odd stride keeps a batch's nodes in different sets of the cache. */
    self->batches =
        spg_max_i64(spg_min_i64(count, FEWEST_BATCHES), spg_ceil_div(count, LARGEST_BATCH)) | 1;
    self->rotation = (int64_t)spg_random_below(random, 0, self->batches);
    return links;
}

spg_status spg_move_nodes(spg_leiden_state *state, spg_error *error)
{
    sweep self = {state, .unused = state->boundaries};
    SPG_TRY(spg_reserve_tallies(
        state, spg_min_i64(state->level->most_links + 1, state->level->count), error));
    start(&self);
    for (int64_t sweeps = 0, links; sweeps < MOST_SWEEPS && (links = list_active_nodes(&self)) > 0;
         sweeps++) {
        SPG_TRY(spg_progress("grouping", -1, error));
        run_sweep(&self, spg_threads_for(64 * links / self.batches));
    }
    return SPG_OK;
}
