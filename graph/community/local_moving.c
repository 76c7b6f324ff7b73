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
    ALONE = -1               /* as a move's target */
};

typedef struct move {
    int32_t target;
    double weight; /* to the target, less that to the node's own community */
} move;

typedef struct sweep {
    spg_leiden_state *state;
    int64_t count, batches, rotation; /* the active nodes are the state's first `count` members */
    int32_t *unused, unused_count;    /* the labels of no node */
    int32_t batch[LARGEST_BATCH];
    move moves[LARGEST_BATCH];
    int batch_size;
    double gain;
} sweep;

/* The store that is not needed goes to a spare flag, since a branch here would often be
 * mispredicted. */
static void activate_neighbours(const spg_leiden_state *self, spg_level_node node, int32_t target)
{
    bool spare, *is_active = self->is_active;
    const int32_t *community = self->community;
    for (const spg_link *link = node.links; link < node.links + node.degree; link++) {
        bool *const flags[] = {&spare, &is_active[link->node]};
        SPG_POKE(*flags[(community[link->node] != target) & !SPG_PEEK(is_active[link->node])],
                 true);
    }
}

static move propose(const spg_leiden_state *self, spg_tally tally, int32_t u)
{
    const spg_level_node node = self->level->nodes[u];
    const int32_t *community = self->community, own = community[u];
    const double cost = self->gamma * node.mass, *masses = self->masses;
    for (const spg_link *link = node.links; link < node.links + node.degree; link++)
        spg_add_to_tally(&tally, community[link->node], link->weight);
    const double inner = spg_take_from_tally(&tally, own),
                 staying = inner - cost * (masses[own] - node.mass);
    const bool leaves = staying < 0 && self->sizes[own] > 1;
    double best = leaves ? 0 : staying;
    move result = {leaves ? ALONE : own, -inner};
    for (int64_t i = 0; i < tally.count; i++) {
        const double weight = spg_take_from_tally(&tally, tally.labels[i]);
        if (weight > best && weight - cost * masses[tally.labels[i]] > best && weight > 0) {
            best = weight - cost * masses[tally.labels[i]];
            result = (move){tally.labels[i], weight - inner};
        }
    }
    if (result.target != own)
        activate_neighbours(self, node, result.target);
    return result;
}

static void apply(sweep *self, int32_t u, move proposed)
{
    spg_leiden_state *state = self->state;
    const int32_t own = state->community[u];
    int32_t target = proposed.target;
    if (target == own)
        return;
    const double mass = state->level->nodes[u].mass,
                 growth =
                     (target == ALONE ? 0 : state->masses[target]) - (state->masses[own] - mass),
                 gain = proposed.weight - state->gamma * mass * growth;
    const bool is_stale = target == ALONE ? state->sizes[own] == 1 : state->sizes[target] == 0;
    if (is_stale || gain <= 0) {
        state->is_active[u] = true;
        return;
    }
    self->gain += 2 * gain;
    target = target == ALONE ? self->unused[--self->unused_count] : target;
    state->community[u] = target;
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
        apply(self, self->batch[i], self->moves[i]);
    self->batch_size = 0;
    for (int64_t place = (batch + self->rotation) % self->batches;
         batch < self->batches && place < self->count; place += self->batches) {
        self->batch[self->batch_size++] = state->members[place];
        state->is_active[state->members[place]] = false;
    }
}

static void run_sweep(sweep *self, int threads)
{
    const spg_leiden_state *state = self->state;
    self->gain = 0;
#pragma omp parallel num_threads(threads)
    for (int64_t batch = 0; batch <= self->batches; batch++) {
        const spg_tally tally = state->tallies[omp_get_thread_num()];
#pragma omp master
        apply_and_take_batch(self, batch);
#pragma omp barrier
        const int size = self->batch_size;
#pragma omp for schedule(dynamic, 1 + size / (8 * threads))
        for (int i = 0; i < size; i++) {
            spg_prefetch_links(state->level, self->batch, i, size);
            self->moves[i] = propose(state, tally, self->batch[i]);
        }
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
    sweep self = {state, .unused = state->boundaries, .gain = INFINITY};
    start(&self);
    for (int64_t sweeps = 0, links; sweeps < MOST_SWEEPS && self.gain > state->least_gain &&
                                    (links = list_active_nodes(&self)) > 0;
         sweeps++) {
        SPG_TRY(spg_progress("grouping", -1, error));
        run_sweep(&self, spg_threads_for(64 * links / self.batches));
    }
    return SPG_OK;
}
