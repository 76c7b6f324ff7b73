/* Building the first level, and each further one from the parts of the last. */
#include "graph/community/level.h"

#include <omp.h>

enum {
    LONGEST_SHUFFLED = 1 << 12,
    TASKS = 1 << 10
};

typedef struct first_level {
    spg_both_ways edges;
    spg_level *level;
    double scale;
    bool is_undirected, counts_nodes;
} first_level;

/* Appends a row's edges but for its loop, and adds all their weights to the node's mass. */
static void copy_links(const first_level *self, const spg_csr *edges, int64_t u, spg_link *links,
                       spg_level_node *node)
{
    SPG_FOR_EDGES (entry, v, edges, u) {
        const double weight = self->scale * spg_weight_at(edges, entry);
        node->mass += v == u && self->is_undirected ? 2 * weight : weight;
        if (v != u && weight >= SPG_LEAST_LINK)
            links[node->degree++] = (spg_link){(int32_t)v, (float)weight};
    }
}

static double copy_rows(spg_csr in, spg_row_range rows, void *state)
{
    const first_level *self = state;
    const spg_csr *out = self->edges.symmetric ? NULL : &self->edges.out;
    double total = 0;
    for (int64_t u = rows.begin; u < rows.end; u++) {
        spg_link *links =
            self->level->links + spg_row_start(&in, u) + (out ? spg_row_start(out, u) : 0);
        spg_level_node node = {links, 0, 0};
        copy_links(self, &in, u, links, &node);
        if (out)
            copy_links(self, out, u, links, &node);
        total += node.mass;
        node.mass = self->counts_nodes ? 1 : node.mass;
        self->level->nodes[u] = node;
    }
    return total;
}

static spg_status reserve_level(spg_level *level, int32_t nodes, int64_t links, spg_error *error)
{
    if (!level->nodes || nodes > level->node_room || links > level->link_room) {
        spg_level_release(level);
        level->nodes = spg_alloc(nodes, sizeof *level->nodes);
        level->links = spg_alloc(links, sizeof *level->links);
        level->node_room = nodes;
        level->link_room = links;
    }
    level->count = nodes;
    level->link_count = links;
    return level->nodes && level->links ? SPG_OK : spg_out_of_memory(error);
}

/* Where a directed graph is symmetric, its in-edges stand for both directions at half the weight.
 */
spg_status spg_build_level(const spg_graph *graph, const spg_leiden_options *options,
                           spg_level *level, double *gamma, spg_error *error)
{
    first_level self = {.level = level,
                        .scale = spg_scale_of_weights(graph),
                        .is_undirected = graph->undirected,
                        .counts_nodes = options->objective == SPG_OBJECTIVE_CPM};
    double total;
    SPG_TRY(spg_edges_both_ways(graph, &self.edges, error));
    const spg_csr in = self.edges.in;
    SPG_TRY(
        reserve_level(level, (int32_t)in.rows, in.entries * (self.edges.symmetric ? 1 : 2), error));
    SPG_TRY(spg_for_rows(in, copy_rows, &self, (spg_row_loop){.sum = &total}, error));
    level->weight = total;
    const bool is_halved = self.edges.symmetric && !graph->undirected;
    *gamma = options->resolution * (self.counts_nodes ? self.scale / (1 + is_halved)
                                    : total > 0       ? 1 / total
                                                      : 0);
    return SPG_OK;
}

void spg_level_release(spg_level *level)
{
    spg_free(level->nodes);
    spg_free(level->links);
    *level = (spg_level){0};
}

int32_t spg_group_by_label(spg_leiden_state *self, int32_t *labels)
{
    const int32_t nodes = self->level->count;
    int32_t count = 0, *numbers = self->sizes, *ends = self->boundaries;
    memset(numbers, -1, nodes * sizeof *numbers);
    for (int32_t u = 0; u < nodes; u++) {
        if (numbers[labels[u]] < 0)
            ends[numbers[labels[u]] = count++] = 0;
        ends[labels[u] = numbers[labels[u]]]++;
    }
    for (int32_t label = 1; label < count; label++)
        ends[label] += ends[label - 1];
    ends[count] = nodes;
    for (int32_t u = nodes - 1; u >= 0; u--)
        self->members[--ends[labels[u]]] = u;
    return count;
}

void spg_shuffle_if_short(spg_random random, int32_t *nodes, int64_t count)
{
    for (int64_t last = count <= LONGEST_SHUFFLED ? count - 1 : 0; last > 0; last--) {
        const uint64_t other = spg_random_below(random, last, last + 1);
        const int32_t node = nodes[other];
        nodes[other] = nodes[last];
        nodes[last] = node;
    }
}

/* Sums the links of a part's nodes, and returns its mass. */
SPG_INLINE double tally_part(const spg_leiden_state *self, int32_t part, spg_tally *tally)
{
    double mass = 0;
    for (int32_t i = self->boundaries[part]; i < self->boundaries[part + 1]; i++) {
        const spg_level_node node = self->level->nodes[self->members[i]];
        spg_prefetch_links(self->level, self->members, i, self->level->count);
        mass += node.mass;
        for (const spg_link *link = node.links; link < node.links + node.degree; link++)
            spg_add_to_tally(tally, self->refined[link->node], link->weight);
    }
    return mass;
}

/* Gives the parts from `first` to `end` their lists, one after another from `links` on. */
static int64_t contract_parts(const spg_leiden_state *self, int32_t first, int32_t end,
                              spg_link *links, spg_level *next)
{
    int64_t used = 0;
    for (int32_t part = first; part < end; part++) {
        spg_tally tally = self->tallies[omp_get_thread_num()];
        spg_level_node node = {links + used, 0, tally_part(self, part, &tally)};
        for (int64_t i = 0; i < tally.count; i++) {
            const double weight = spg_take_from_tally(&tally, tally.labels[i]);
            if (tally.labels[i] != part)
                links[used + node.degree++] = (spg_link){tally.labels[i], (float)weight};
        }
        next->nodes[part] = node;
        used += node.degree;
    }
    return used;
}

/* A part has no more links than its nodes had, nor than there are parts. */
static int64_t bound_links(const spg_leiden_state *self, int32_t first, int32_t end, int32_t parts)
{
    int64_t links = 0;
    for (int32_t i = self->boundaries[first]; i < self->boundaries[end]; i++)
        links += self->level->nodes[self->members[i]].degree;
    return spg_min_i64(links, (int64_t)(end - first) * parts);
}

spg_status spg_contract_level(spg_leiden_state *self, int32_t count, spg_level *next,
                              spg_error *error)
{
    int64_t reserved = 0, used = 0;
    SPG_TRY(reserve_level(next, count, spg_min_i64(self->level->link_count, (int64_t)count * count),
                          error));
#pragma omp parallel for num_threads(spg_threads_for(4 * self->level->link_count)) schedule(dynamic) reduction(+ : used)
    for (int64_t task = 0; task < TASKS; task++) {
        const int32_t first = (int32_t)spg_share_start(count, task, TASKS),
                      end = (int32_t)spg_share_start(count, task + 1, TASKS);
        const int64_t start =
            __atomic_fetch_add(&reserved, bound_links(self, first, end, count), __ATOMIC_RELAXED);
        used += contract_parts(self, first, end, next->links + start, next);
    }
    next->link_count = used;
    return SPG_OK;
}
