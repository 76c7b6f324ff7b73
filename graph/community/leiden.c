/* The Leiden method (Traag, Waltman and van Eck, 2019). An iteration moves nodes between
 * communities, refines those into parts, and repeats that on the graph of the parts, until no two
 * nodes of a level join. That level's nodes are the communities, which are thus connected. */
#include "graph/community/level.h"

enum {
    MOST_STARTS = 16,
    FEW_LINKS = 1 << 18,  /* fewer get several starts, of which the best counts */
    MANY_LINKS = 1 << 20, /* fewer get iterations that gain very little */
    MOST_ITERATIONS = 20
};

/* As shares of all weight. An iteration or a sweep that gains less is the last. */
typedef struct thresholds {
    double iteration, sweep;
} thresholds;

static const thresholds FOR_MANY_LINKS = {0.01, 0.002}, FOR_FEWER_LINKS = {1e-4, 0};

typedef struct search {
    spg_leiden_state state;
    spg_level first, coarse[2];
    int32_t *result;   /* each node's node in the current level */
    double least_gain; /* of an iteration */
} search;

static spg_status allocate(search *self, spg_error *error)
{
    spg_leiden_state *state = &self->state;
    int32_t **const lists[] = {&self->result, &state->community, &state->refined,
                               &state->sizes, &state->members,   &state->boundaries};
    const int64_t nodes = self->first.count;
    for (size_t i = 0; i < SPG_COUNT_OF(lists); i++)
        if (!(*lists[i] = spg_alloc(nodes + 1, sizeof(int32_t))))
            return spg_out_of_memory(error);
    state->masses = spg_alloc(nodes, sizeof *state->masses);
    state->is_active = spg_alloc(nodes, sizeof *state->is_active);
    state->threads = spg_threads_for(64 * self->first.link_count);
    state->tallies = spg_alloc_zeroed(state->threads, sizeof *state->tallies);
    if (!state->masses || !state->is_active || !state->tallies)
        return spg_out_of_memory(error);
    for (spg_tally *tally = state->tallies; tally < state->tallies + state->threads; tally++)
        if (!(tally->weights = spg_alloc_zeroed(nodes, sizeof *tally->weights)) ||
            !(tally->labels = spg_alloc(nodes + 1, sizeof *tally->labels)))
            return spg_out_of_memory(error);
    return SPG_OK;
}

static void release(search *self)
{
    spg_leiden_state *state = &self->state;
    for (int thread = 0; state->tallies && thread < state->threads; thread++) {
        spg_free(state->tallies[thread].weights);
        spg_free(state->tallies[thread].labels);
    }
    void *blocks[] = {self->result,  state->community, state->refined,
                      state->sizes,  state->members,   state->boundaries,
                      state->masses, state->is_active, state->tallies};
    for (size_t i = 0; i < SPG_COUNT_OF(blocks); i++)
        spg_free(blocks[i]);
    spg_level_release(&self->first);
    spg_level_release(&self->coarse[0]);
    spg_level_release(&self->coarse[1]);
}

/* The weight between the level's nodes, plus γ × Σ mass². The less, the better the objective. */
static double loss_of(const spg_level *level, double gamma)
{
    double loss = 0;
    for (const spg_level_node *node = level->nodes; node < level->nodes + level->count; node++) {
        loss += gamma * node->mass * node->mass;
        for (int64_t i = 0; i < node->degree; i++)
            loss += node->links[i].weight;
    }
    return loss;
}

/* Improves the communities in `result`. */
static spg_status iterate(search *self, spg_error *error)
{
    spg_leiden_state *state = &self->state;
    state->level = &self->first;
    for (int32_t u = 0; u < self->first.count; u++) {
        state->community[u] = self->result[u];
        self->result[u] = u;
    }
    for (int depth = 0;; depth++) {
        SPG_TRY(spg_move_nodes(state, error));
        spg_refine_communities(state);
        const int32_t parts = spg_group_by_label(state, state->refined);
        if (parts == state->level->count)
            return SPG_OK;
        SPG_TRY(spg_contract_level(state, parts, &self->coarse[depth % 2], error));
        for (int32_t part = 0; part < parts; part++) /* no part's first node precedes its number */
            state->community[part] = state->community[state->members[state->boundaries[part]]];
#pragma omp parallel for num_threads(spg_threads_for(self->first.count))
        for (int32_t u = 0; u < self->first.count; u++)
            self->result[u] = state->refined[self->result[u]];
        state->level = &self->coarse[depth % 2];
    }
}

static spg_status run_start(search *self, const spg_leiden_options *options,
                            const spg_tensor *initial, double *loss, spg_error *error)
{
    for (int32_t u = 0; u < self->first.count; u++)
        self->result[u] = initial ? (int32_t)((const int64_t *)spg_elements(initial))[u] : u;
    *loss = INFINITY;
    for (int64_t done = 0; done < (options->iterations < 0 ? MOST_ITERATIONS : options->iterations);
         done++) {
        const double before = *loss;
        SPG_TRY(iterate(self, error));
        *loss = loss_of(self->state.level, self->state.gamma);
        if (options->iterations < 0 && !(before - *loss > self->least_gain))
            break;
    }
    return SPG_OK;
}

static void name_by_first_nodes(const search *self, int64_t *communities)
{
    int32_t *firsts = self->state.members;
    for (int32_t u = self->first.count - 1; u >= 0; u--)
        firsts[self->result[u]] = u;
    for (int32_t u = 0; u < self->first.count; u++)
        communities[u] = firsts[self->result[u]];
}

static spg_status run(search *self, const spg_leiden_options *options, const spg_tensor *initial,
                      int64_t *communities, spg_error *error)
{
    const int64_t starts =
        spg_min_i64(MOST_STARTS, 1 + FEW_LINKS / (1 + self->first.link_count + self->first.count));
    double best = INFINITY, loss;
    SPG_TRY(allocate(self, error));
    self->state.random = spg_random_stream((uint64_t)options->seed, 0);
    const thresholds shares =
        self->first.link_count < MANY_LINKS ? FOR_FEWER_LINKS : FOR_MANY_LINKS;
    self->least_gain = shares.iteration * self->first.weight;
    self->state.least_gain = shares.sweep * self->first.weight;
    for (int64_t start = 0; start < starts; start++) {
        SPG_TRY(run_start(self, options, initial, &loss, error));
        if (start == 0 || loss < best)
            name_by_first_nodes(self, communities);
        best = fmin(best, loss);
    }
    return SPG_OK;
}

static spg_status check(const spg_graph *graph, const spg_leiden_options *options, spg_error *error)
{
    if ((unsigned)options->objective > SPG_OBJECTIVE_CPM || options->iterations == 0 ||
        !(options->resolution >= 0 && options->resolution < INFINITY))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the Leiden method needs a known objective, a finite resolution of at "
                        "least 0, and an iteration");
    if (graph->nodes->count >= INT32_MAX)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "the Leiden method takes fewer than 2^31 nodes; use --method label-propagation");
    return spg_require_community_weights(graph, error);
}

spg_status spg_leiden(const spg_graph *graph, const spg_leiden_options *given,
                      spg_tensor **communities, spg_error *error)
{
    spg_status status;
    spg_leiden_options options = SPG_LEIDEN_OPTIONS_INIT;
    search self = {0};
    spg_tensor *initial = NULL, *found = NULL;
    SPG_TRY(spg_read_options(given, &options, sizeof options, error));
    SPG_TRY(check(graph, &options, error));
    SPG_TRY(spg_in_node_order(graph, &graph, error));
    spg_note_native("the Leiden method");
    if (options.initial)
        SPG_TRY(spg_first_of_groups(options.initial, graph->nodes->count, &initial, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, graph->nodes->count, &found, error));
    SPG_TRY_OR_CLEANUP(spg_build_level(graph, &options, &self.first, &self.state.gamma, error));
    status = run(&self, &options, initial, spg_elements(found), error);
cleanup:
    release(&self);
    spg_tensor_release(initial);
    return spg_deliver(status, found, communities);
}
