/* Local push for personalised PageRank, in synchronous rounds. ppr_push.h describes the method. */
#include "graph/pagerank/ppr_push.h"

#include "core/error.h"
#include "core/memory.h"

enum {
    /* The factor by which an exact push lowers its threshold when no node is active. */
    THRESHOLD_STEP = 8,
    NODES_AHEAD = 4
};

static const int64_t WHOLE = (int64_t)(1 / SPG_PUSH_UNIT), QUEUED = INT64_MAX;

static spg_status reserve(spg_push *push, int64_t nodes, spg_error *error)
{
    SPG_TRY(spg_node_map_reserve(&push->rows, nodes, error));
    SPG_TRY(spg_reserve(&push->visits, &push->visit_capacity, nodes, sizeof *push->visits, error));
    return spg_reserve(&push->queue, &push->queue_capacity, nodes, sizeof *push->queue, error);
}

SPG_INLINE void enqueue_if_active(spg_push *push, int64_t local)
{
    spg_visit *visit = &push->visits[local];
    const bool active = visit->residual >= visit->active_at;
    if (active) {
        visit->active_at = QUEUED;
        push->queue[push->queued++] = local;
    }
}

/* A new node is assumed to have one out-edge, so that most nodes' degrees are never read. */
SPG_INLINE void add_residual(spg_push *push, int64_t row, int64_t amount)
{
    const int64_t known = push->rows.count, local = spg_node_map_insert(&push->rows, row);
    if (local == known)
        push->visits[local] = (spg_visit){.active_at = push->threshold};
    push->visits[local].residual += amount;
    enqueue_if_active(push, local);
}

spg_status spg_push_start(spg_push *push, const spg_push_rules *rules, const spg_queries *queries,
                          int64_t query, spg_error *error)
{
    SPG_TRY(reserve(push, queries->starts[query + 1] - queries->starts[query], error));
    push->threshold =
        rules->epsilon > 0 ? spg_max_i64(1, (int64_t)(rules->epsilon / SPG_PUSH_UNIT)) : WHOLE;
    push->residual = WHOLE;
    SPG_FOR_SEEDS (seed, queries, query)
        add_residual(push, seed->row, (int64_t)(seed->weight * (double)WHOLE));
    return SPG_OK;
}

static int64_t activation_threshold(const spg_push *push, const spg_active_node *node)
{
    int64_t amount;
    const int64_t edges = spg_max_i64(1, node->end - node->begin);
    return __builtin_mul_overflow(push->threshold, edges, &amount) ? QUEUED - 1 : amount;
}

/* Puts the queued nodes that are active by their true degree into the frontier, and returns the
 * number of their out-edges. In the first round the seeds are active whatever their degrees. */
static int64_t build_frontier(spg_push *push, const spg_csr *out_edges)
{
    int64_t kept = 0, edges = 0;
    for (int64_t i = 0; i < push->queued; i++) {
        const int64_t local = push->queue[i], row = push->rows.nodes[local];
        push->frontier[i] =
            (spg_active_node){local, push->visits[local].residual, spg_row_start(out_edges, row),
                              spg_row_start(out_edges, row + 1)};
    }
    for (int64_t i = 0; i < push->queued; i++) {
        const spg_active_node node = push->frontier[i];
        const int64_t needed = activation_threshold(push, &node);
        if (node.amount < needed && push->rounds > 0) {
            push->visits[node.local].active_at = needed;
            continue;
        }
        push->queue[kept] = node.local;
        push->frontier[kept++] = node;
        edges += node.end - node.begin;
    }
    push->queued = kept;
    return edges;
}

static void absorb_residuals(spg_push *push, int64_t count)
{
    int64_t total = 0;
    for (int64_t i = 0; i < count; i++) {
        const spg_active_node *node = &push->frontier[i];
        spg_visit *visit = &push->visits[node->local];
        *visit = (spg_visit){.estimate = visit->estimate + (double)node->amount * SPG_PUSH_UNIT,
                             .active_at = activation_threshold(push, node)};
        total += node->amount;
    }
    push->estimate += (double)total * SPG_PUSH_UNIT;
    push->residual -= total;
}

/* NaN where a weight is negative. */
static double out_weight(const spg_csr *out_edges, const spg_active_node *node)
{
    const double *weights = out_edges->values;
    double sum = weights ? 0 : (double)(node->end - node->begin);
    for (int64_t entry = node->begin; weights && entry < node->end; entry++)
        sum += weights[entry] >= 0 ? weights[entry] : NAN;
    return sum;
}

static bool push_node(spg_push *push, const spg_csr *out_edges, double damping,
                      const spg_active_node *node)
{
    const double *weights = out_edges->values, sum = out_weight(out_edges, node);
    if (sum == 0 || !spg_is_usable_out_weight(sum))
        return sum == 0;
    const double passed = damping * (double)node->amount, contribution = passed / sum;
    push->residual += (int64_t)passed;
    for (int64_t entry = node->begin; entry < node->end; entry++)
        add_residual(push, spg_column_at(out_edges, entry),
                     (int64_t)(weights ? contribution * weights[entry] : contribution));
    return true;
}

static bool take_round(spg_push *push, const spg_push_rules *rules)
{
    const spg_csr out_edges = rules->out_edges;
    const int64_t count = push->queued;
    spg_push own = *push; /* a copy, so that the compiler knows that no store changes it */
    bool usable = true;
    absorb_residuals(&own, count);
    own.queued = 0;
    own.rounds++;
    for (int64_t i = 0; usable && i < count; i++) {
        const spg_active_node *coming = &own.frontier[spg_min_i64(i + NODES_AHEAD, count - 1)];
        __builtin_prefetch((const char *)out_edges.indices +
                           coming->begin * spg_index_size(out_edges.wide));
        usable = push_node(&own, &out_edges, rules->damping, &own.frontier[i]);
    }
    *push = own;
    return usable;
}

static void lower_threshold(spg_push *push)
{
    push->threshold = spg_max_i64(1, push->threshold / THRESHOLD_STEP);
    for (int64_t local = 0; local < push->rows.count; local++) {
        push->visits[local].active_at = push->threshold;
        enqueue_if_active(push, local);
    }
}

spg_status spg_push_advance(spg_push *push, const spg_push_rules *rules, spg_push_limits limits,
                            spg_error *error)
{
    const bool exact = rules->epsilon == 0;
    for (;;) {
        push->done =
            exact ? spg_push_error(push, rules->damping) <= rules->tolerance : push->queued == 0;
        if (push->done || push->rounds >= limits.rounds || push->edges >= limits.edges ||
            (push->queued == 0 && push->threshold == 1))
            return SPG_OK;
        if (push->queued == 0)
            lower_threshold(push);
        SPG_TRY(spg_reserve(&push->frontier, &push->frontier_capacity, push->queued,
                            sizeof *push->frontier, error));
        const int64_t edges = build_frontier(push, &rules->out_edges);
        const int64_t most_nodes = spg_min_i64(rules->out_edges.rows, push->rows.count + edges);
        if (most_nodes > limits.nodes)
            return SPG_OK;
        SPG_TRY(reserve(push, most_nodes, error));
        push->edges += edges;
        if (push->queued > 0 && !take_round(push, rules))
            return SPG_ERROR_INPUT;
    }
}

void spg_push_release(spg_push *push)
{
    spg_node_map_release(&push->rows);
    spg_free(push->visits);
    spg_free(push->queue);
    spg_free(push->frontier);
    push->visits = NULL;
    push->queue = NULL;
    push->frontier = NULL;
}

/* The residual leads to at most 1 / (1 − d) times as many visits. */
static double most_to_come(const spg_push *push, double damping)
{
    return (double)spg_max_i64(0, push->residual) * SPG_PUSH_UNIT / (1 - damping);
}

double spg_push_total(const spg_push *push, double damping)
{
    return push->estimate + most_to_come(push, damping);
}

double spg_push_error(const spg_push *push, double damping)
{
    /* Rounding may have dropped a unit at each edge. It counts in the total residual, but at no
     * node. */
    const double dropped = (double)push->edges * SPG_PUSH_UNIT;
    return (damping * most_to_come(push, damping) + dropped) / spg_push_total(push, damping);
}
