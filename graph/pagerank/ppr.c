/* Personalised PageRank from each of many sources, by local push and then batched Gauss-Seidel.
 *
 * Every source begins as a local push, several in parallel. An approximate solve ends there. So
 * does an exact solve whose rank stays near its source, as on a road map. Each other push becomes
 * the start of a column in a batch, which saves the sweeps in which most rows would be zero. */
#include "graph/pagerank/ppr_batch.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/structure/components.h"

enum {
    /* Pushes are taken in groups. Exact ones are larger, and wait in memory for their batch. */
    APPROXIMATE_PER_THREAD = 8,
    EXACT_PER_THREAD = 2,
    PUSH_COST = 1 << 15, /* in simple operations */
    /* An exact push moves to a batch once it reaches 1 / NODE_PARTS of the nodes or 1 / EDGE_PARTS
     * of the edges, but not below the TINY counts. */
    NODE_PARTS = 16,
    EDGE_PARTS = 4,
    TINY_NODES = 256,
    TINY_EDGES = 1 << 14,
    /* An approximate push pauses this often, so that it can be cancelled. */
    EDGES_BETWEEN_REPORTS = 1 << 20
};

typedef struct attempt {
    spg_push push;
    spg_error error;
    spg_status status;
} attempt;

typedef struct job {
    const spg_graph *graph;
    spg_personalized_options options;
    const spg_backend_table *backend;
    spg_push_rules rules;
    spg_push_limits limits;
    spg_queries queries;
    spg_tensor *nodes, *ranks, *sides;
    spg_node_map among;
    spg_listing listing;
    attempt *attempts;
    int64_t group_size;
    spg_batch batch; /* prepared when a source first needs it */
    int64_t finished, batched;
    spg_convergence convergence;
} job;

static double fraction_at(const job *self, int64_t sources)
{
    return (double)sources / (double)self->queries.count;
}

/* Starts or resumes a source's push, and lists its ranks if that ends it. */
static spg_status run_push(const job *self, spg_push *push, int64_t number, spg_error *error)
{
    spg_push_limits limits = self->limits;
    limits.edges += push->edges;
    if (push->rows.count == 0)
        SPG_TRY(spg_push_start(push, &self->rules, &self->queries, number, error));
    SPG_TRY(spg_push_advance(push, &self->rules, limits, error));
    if (!push->done)
        return SPG_OK;
    SPG_TRY(spg_list_push(&self->listing, push, self->rules.damping, number, error));
    spg_push_release(push);
    return SPG_OK;
}

/* The pushes cannot say which weight is at fault, since that takes a search of the graph. */
static spg_status explain_failure(const job *self, const attempt *failed, spg_error *error)
{
    if (failed->status != SPG_ERROR_INPUT)
        return spg_pass_on(&failed->error, error);
    SPG_TRY(spg_require_walkable(self->graph, error));
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "a node's weights have too extreme a sum; rescale them");
}

static spg_status push_group(job *self, int64_t first, int64_t count, spg_error *error)
{
    attempt *attempts = self->attempts;
    for (bool again = true; again;) {
        SPG_TRY(spg_progress("ranking", fraction_at(self, self->finished), error));
#pragma omp parallel for schedule(dynamic) num_threads(spg_threads_for(count *PUSH_COST))
        for (int64_t i = 0; i < count; i++)
            if (!attempts[i].push.done)
                attempts[i].status =
                    run_push(self, &attempts[i].push, first + i, &attempts[i].error);
        again = false;
        for (int64_t i = 0; i < count; i++) {
            if (attempts[i].status != SPG_OK)
                return explain_failure(self, &attempts[i], error);
            again |= self->options.approximate > 0 && !attempts[i].push.done;
        }
    }
    return SPG_OK;
}

static spg_status solve_batch(job *self, spg_error *error)
{
    const int64_t before = self->finished;
    self->finished += self->batch.columns;
    self->batched += self->batch.columns;
    return spg_batch_solve(&self->batch, &self->options, &self->listing,
                           (double[]){fraction_at(self, before), fraction_at(self, self->finished)},
                           &self->convergence, error);
}

/* Batches fill in the sources' order, so their members do not depend on the size of a group. */
static spg_status finish_or_batch(job *self, const spg_push *push, int64_t number, spg_error *error)
{
    spg_batch *batch = &self->batch;
    if (push->done) {
        self->convergence.error_bound =
            fmax(self->convergence.error_bound, spg_push_error(push, self->rules.damping));
        self->finished++;
        return SPG_OK;
    }
    if (batch->width == 0)
        SPG_TRY(spg_batch_prepare(batch, self->graph, self->backend, self->rules.damping,
                                  spg_batch_width(self->graph, self->queries.count - number),
                                  error));
    batch->queries = &self->queries;
    spg_batch_add(batch, push, number);
    return batch->columns == batch->width ? solve_batch(self, error) : SPG_OK;
}

static spg_status rank_all(job *self, spg_error *error)
{
    const int64_t sources = self->queries.count;
    const int64_t each = self->options.approximate > 0 ? APPROXIMATE_PER_THREAD : EXACT_PER_THREAD;
    self->group_size = spg_min_i64(sources, each * spg_get_num_threads());
    if (!(self->attempts = spg_alloc_zeroed(self->group_size, sizeof *self->attempts)))
        return spg_out_of_memory(error);
    for (int64_t first = 0; first < sources; first += self->group_size) {
        const int64_t count = spg_min_i64(self->group_size, sources - first);
        SPG_TRY(push_group(self, first, count, error));
        for (int64_t i = 0; i < count; i++) {
            SPG_TRY(finish_or_batch(self, &self->attempts[i].push, first + i, error));
            spg_push_release(&self->attempts[i].push);
            self->attempts[i].push = (spg_push){0};
        }
    }
    return self->batch.columns > 0 ? solve_batch(self, error) : SPG_OK;
}

/* A back end that was chosen by name does all of the exact work, so the pushes' limits stay 0. */
static spg_status plan_pushes(job *self, spg_error *error)
{
    const spg_personalized_options *options = &self->options;
    const spg_sparse *out_edges;
    self->backend = spg_backend_for(SPG_BACKEND_NATIVE);
    self->rules = (spg_push_rules){.damping = options->damping,
                                   .epsilon = options->approximate,
                                   .tolerance = options->tolerance};
    if (options->approximate > 0) {
        self->limits = (spg_push_limits){INT64_MAX, EDGES_BETWEEN_REPORTS, INT64_MAX};
    } else {
        SPG_TRY(spg_require_walkable(self->graph, error));
        if (self->backend->id != SPG_BACKEND_NATIVE && !options->excludes_neighbors)
            return SPG_OK;
        if (self->backend->id == SPG_BACKEND_NATIVE)
            self->limits = (spg_push_limits){
                spg_max_i64(TINY_NODES, spg_graph_node_count(self->graph) / NODE_PARTS),
                spg_max_i64(TINY_EDGES, spg_graph_edge_count(self->graph) / EDGE_PARTS),
                options->max_iterations};
    }
    SPG_TRY(spg_cached_out_edges(self->graph, &out_edges, error));
    self->rules.out_edges = spg_csr_of(out_edges);
    return SPG_OK;
}

static spg_status find_sides(job *self, spg_error *error)
{
    SPG_TRY(spg_find_sides(self->graph, &self->sides, error));
    const bool *sides = spg_elements(self->sides);
    const spg_queries *queries = &self->queries;
    for (int64_t query = 0; query < queries->count; query++)
        SPG_FOR_SEEDS (seed, queries, query)
            if (sides[seed->row] != sides[queries->seeds[queries->starts[query]].row])
                return SPG_FAIL(error, SPG_ERROR_INPUT,
                                "query %" PRId64
                                " (counted from 1) has seeds on both sides; in place of "
                                "--side, list the wanted nodes with --only",
                                query + 1);
    return SPG_OK;
}

static spg_status plan_listing(job *self, int64_t top, spg_error *error)
{
    const spg_tensor *among = self->options.among;
    if (among)
        SPG_TRY(spg_node_map_read(&self->among, self->graph, among, "among", true, error));
    const int64_t sources = self->queries.count;
    const int64_t candidates = among ? self->among.count : spg_graph_node_count(self->graph);
    top = spg_min_i64(top, candidates);
    SPG_TRY(spg_empty_matrix(SPG_INT64, sources, top, &self->nodes, error));
    SPG_TRY(spg_empty_matrix(SPG_FLOAT64, sources, top, &self->ranks, error));
    if (self->options.side != SPG_SIDE_BOTH)
        SPG_TRY(find_sides(self, error));
    self->listing = (spg_listing){self->graph,
                                  &self->queries,
                                  among ? &self->among : NULL,
                                  self->options.excludes_neighbors ? &self->rules.out_edges : NULL,
                                  self->sides ? spg_elements(self->sides) : NULL,
                                  self->options.side == SPG_SIDE_OTHER,
                                  candidates,
                                  top,
                                  spg_elements(self->nodes),
                                  spg_elements(self->ranks)};
    return SPG_OK;
}

static spg_status check_options(const spg_personalized_options *options, int64_t top,
                                spg_error *error)
{
    if (!(options->damping >= 0 && options->damping < 1))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the damping must be at least 0 and below 1, not %g", options->damping);
    if (!(options->tolerance > 0) || options->max_iterations < 1 || top < 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the tolerance, max_iterations and top must be positive");
    if ((unsigned)options->side > SPG_SIDE_OTHER)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not a side", (int)options->side);
    if (!(options->approximate >= 0 && options->approximate <= 1))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "approximate must be from 0 to 1, not %g",
                        options->approximate);
    return SPG_OK;
}

static spg_status check_convergence(const job *self, spg_error *error)
{
    if (self->options.approximate > 0)
        return SPG_OK;
    if (self->batched < self->finished)
        spg_note("%" PRId64 " by local push alone", self->finished - self->batched);
    if (self->convergence.error_bound <= self->options.tolerance)
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_NOT_CONVERGED,
                    "not converged: after %" PRId64 " iterations the error is proved only below "
                    "%.2g, not %g; raise --max-iterations or --tol",
                    self->convergence.iterations, self->convergence.error_bound,
                    self->options.tolerance);
}

static void release_job(job *self)
{
    for (int64_t i = 0; self->attempts && i < self->group_size; i++)
        spg_push_release(&self->attempts[i].push);
    spg_free(self->attempts);
    spg_batch_release(&self->batch);
    spg_node_map_release(&self->among);
    spg_queries_release(&self->queries);
    spg_tensor_release(self->sides);
    spg_tensor_release(self->nodes);
    spg_tensor_release(self->ranks);
}

/* One of `sources` and `queries` is NULL. */
static spg_status run(const spg_graph *graph, const spg_tensor *sources, const spg_sparse *queries,
                      int64_t top, const spg_personalized_options *options, spg_tensor **nodes,
                      spg_tensor **ranks, spg_convergence *convergence, spg_error *error)
{
    spg_status status;
    job self = {.graph = graph, .options = SPG_PERSONALIZED_OPTIONS_INIT};
    SPG_TRY(spg_read_options(options, &self.options, sizeof self.options, error));
    SPG_TRY(check_options(&self.options, top, error));
    SPG_TRY_OR_CLEANUP(queries ? spg_queries_of_matrix(graph, queries, &self.queries, error)
                               : spg_queries_of_sources(graph, sources, &self.queries, error));
    SPG_TRY_OR_CLEANUP(plan_listing(&self, top, error));
    SPG_TRY_OR_CLEANUP(plan_pushes(&self, error));
    if (self.listing.top > 0)
        SPG_TRY_OR_CLEANUP(rank_all(&self, error));
    *nodes = spg_tensor_retain(self.nodes);
    *ranks = spg_tensor_retain(self.ranks);
    if (convergence)
        *convergence = self.convergence;
    status = check_convergence(&self, error);
cleanup:
    release_job(&self);
    return status;
}

spg_status spg_personalized_pagerank(const spg_graph *graph, const spg_tensor *sources, int64_t top,
                                     const spg_personalized_options *options, spg_tensor **nodes,
                                     spg_tensor **ranks, spg_convergence *convergence,
                                     spg_error *error)
{
    return run(graph, sources, NULL, top, options, nodes, ranks, convergence, error);
}

spg_status spg_rank_queries(const spg_graph *graph, const spg_sparse *queries, int64_t top,
                            const spg_personalized_options *options, spg_tensor **nodes,
                            spg_tensor **ranks, spg_convergence *convergence, spg_error *error)
{
    return run(graph, NULL, queries, top, options, nodes, ranks, convergence, error);
}
