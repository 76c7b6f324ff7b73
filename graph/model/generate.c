/* Test graphs. Edge i is a pure function of the seed and i. */
#include "graph/model/edge_list.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/random.h"

#include <spargo/generate.h>

typedef struct edge {
    int64_t source, target;
} edge;

typedef struct generator {
    edge (*draw)(const struct generator *, int64_t index);
    int64_t nodes, edges;
    bool shuffled, undirected;
    uint64_t seed;
    spg_random stream;
    int scale;
    int64_t degree, group; /* a community's nodes, or a grid's columns */
    double mixing;
} generator;

/* At each of `scale` levels the edge falls into one quadrant of the adjacency matrix, with the
 * probabilities 0.57, 0.19, 0.19 and 0.05. */
static edge draw_kronecker(const generator *self, int64_t index)
{
    edge drawn = {0, 0};
    for (int level = 0; level < self->scale; level++) {
        const double chance = spg_random_unit(self->stream, index * self->scale + level);
        const int quadrant = (chance >= 0.57) + (chance >= 0.76) + (chance >= 0.95);
        drawn = (edge){2 * drawn.source + quadrant / 2, 2 * drawn.target + quadrant % 2};
    }
    return drawn;
}

static edge draw_in_community(const generator *self, int64_t index)
{
    const int64_t source = index / self->degree;
    const bool leaves = spg_random_unit(self->stream, 2 * index) < self->mixing;
    const int64_t first = leaves ? 0 : source - source % self->group;
    const int64_t choices = leaves ? self->nodes : spg_min_i64(self->group, self->nodes - first);
    return (edge){source, first + (int64_t)spg_random_below(self->stream, 2 * index + 1, choices)};
}

/* First the edges down from every row but the last, then those along each row. */
static edge draw_on_grid(const generator *self, int64_t index)
{
    const int64_t columns = self->group, along = index - (self->nodes - columns);
    if (along < 0)
        return (edge){index, index + columns};
    const int64_t source = along + along / (columns - 1);
    return (edge){source, source + 1};
}

static void draw_all(const generator *self, const int64_t *labels, spg_entry_run run)
{
#pragma omp parallel for num_threads(spg_threads_for(run.count))
    for (int64_t i = 0; i < run.count; i++) {
        const edge drawn = self->draw(self, i);
        spg_set_index(run.rows, run.wide, i, labels ? labels[drawn.source] : drawn.source);
        spg_set_index(run.columns, run.wide, i, labels ? labels[drawn.target] : drawn.target);
    }
}

static spg_status generate(generator self, spg_graph **result, spg_error *error)
{
    if ((uint64_t)self.edges > spg_memory_limit() / 16)
        return SPG_FAIL(error, SPG_ERROR_MEMORY,
                        "%" PRId64 " edges are more than this machine's memory holds", self.edges);
    spg_status status;
    spg_edge_list edges = {0};
    spg_tensor *labels = NULL;
    spg_names *nodes = NULL;
    spg_entry_run run;
    spg_graph_options options = SPG_GRAPH_OPTIONS_INIT;
    options.undirected = self.undirected;
    self.stream = spg_random_stream(~self.seed, 0); /* apart from the shuffle's */
    if (self.shuffled)
        SPG_TRY_OR_CLEANUP(spg_randperm(SPG_INT64, self.nodes, self.seed, &labels, error));
    SPG_TRY_OR_CLEANUP(
        spg_edge_list_new_run(&edges, self.edges, spg_needs_wide(self.nodes), 0, &run, error));
    draw_all(&self, labels ? spg_elements(labels) : NULL, run);
    SPG_TRY_OR_CLEANUP(spg_edge_list_add_long_run(&edges, run, error));
    SPG_TRY_OR_CLEANUP(spg_names_range(0, self.nodes, &nodes, error));
    status = spg_graph_build(&edges, nodes, (int64_t[]){self.nodes, self.nodes}, &options, result,
                             error);
cleanup:
    spg_edge_list_clear(&edges);
    spg_tensor_release(labels);
    spg_names_release(nodes);
    return status;
}

/* The product of two positive sizes, with room to double it. */
static spg_status multiply_sizes(int64_t a, int64_t b, int64_t *product, spg_error *error)
{
    if (a < 1 || b < 1 || __builtin_mul_overflow(a, b, product) || *product > INT64_MAX / 2)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "a graph's sizes must be positive, and their product below 2^62");
    return SPG_OK;
}

spg_status spg_generate_kronecker(int scale, int64_t degree, uint64_t seed, spg_graph **result,
                                  spg_error *error)
{
    generator self = {draw_kronecker, .nodes = scale >= 0 && scale < 62 ? INT64_C(1) << scale : 0,
                      .shuffled = true, .seed = seed, .scale = scale};
    SPG_TRY(multiply_sizes(self.nodes, degree, &self.edges, error));
    return generate(self, result, error);
}

spg_status spg_generate_communities(int64_t nodes, int64_t community_size, int64_t degree,
                                    double mixing, uint64_t seed, spg_graph **result,
                                    spg_error *error)
{
    if (community_size < 1 || !(mixing >= 0 && mixing <= 1))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the community size must be positive, and the mixing from 0 to 1");
    generator self = {
        draw_in_community,       nodes,           .shuffled = true, .seed = seed, .degree = degree,
        .group = community_size, .mixing = mixing};
    SPG_TRY(multiply_sizes(nodes, degree, &self.edges, error));
    return generate(self, result, error);
}

spg_status spg_generate_grid(int64_t rows, int64_t columns, spg_graph **result, spg_error *error)
{
    generator self = {draw_on_grid, .undirected = true, .group = columns};
    SPG_TRY(multiply_sizes(rows, columns, &self.nodes, error));
    self.edges = 2 * self.nodes - rows - columns;
    return generate(self, result, error);
}
