#include "graph/pagerank/ppr_push.h"

#include "core/error.h"
#include "core/memory.h"

enum {
    /* By how much an exact push lowers its threshold when no node is ripe. */
    THRESHOLD_STEP = 8,
    PARCELS_AHEAD = 4
};

static const int64_t WHOLE = (int64_t)(1 / SPG_PUSH_UNIT), QUEUED = INT64_MAX;

static spg_status reserve(spg_push *push, int64_t nodes, spg_error *error)
{
    SPG_TRY(spg_node_map_reserve(&push->rows, nodes, error));
    SPG_TRY(spg_reserve(&push->visits, &push->visit_capacity, nodes, sizeof *push->visits, error));
    return spg_reserve(&push->queue, &push->queue_capacity, nodes, sizeof *push->queue, error);
}

SPG_INLINE void enqueue_if_ripe(spg_push *push, int64_t place)
{
    spg_visit *visit = &push->visits[place];
    const bool ripe = visit->waiting >= visit->ripe_at;
    if (ripe) {
        visit->ripe_at = QUEUED;
        push->queue[push->queued++] = place;
    }
}

/* A new node is taken to have one edge, which spares most of them a look at the graph. */
SPG_INLINE void give(spg_push *push, int64_t row, int64_t amount)
{
    const int64_t known = push->rows.count, place = spg_node_map_insert(&push->rows, row);
    if (place == known)
        push->visits[place] = (spg_visit){.ripe_at = push->threshold};
    push->visits[place].waiting += amount;
    enqueue_if_ripe(push, place);
}

spg_status spg_push_start(spg_push *push, const spg_push_rules *rules, int64_t row,
                          spg_error *error)
{
    SPG_TRY(reserve(push, 1, error));
    push->threshold =
        rules->epsilon > 0 ? spg_max_i64(1, (int64_t)(rules->epsilon / SPG_PUSH_UNIT)) : WHOLE;
    push->waiting = WHOLE;
    give(push, row, WHOLE);
    return SPG_OK;
}

static int64_t amount_to_ripen(const spg_push *push, const spg_parcel *parcel)
{
    int64_t amount;
    const int64_t edges = spg_max_i64(1, parcel->end - parcel->begin);
    return __builtin_mul_overflow(push->threshold, edges, &amount) ? QUEUED - 1 : amount;
}

/* Keeps those of the queue that are truly ripe, with a parcel for each, and counts their edges. The
 * source is ripe at first however many it has. */
static int64_t pack_parcels(spg_push *push, const spg_csr *out_edges)
{
    int64_t kept = 0, edges = 0;
    for (int64_t i = 0; i < push->queued; i++) {
        const int64_t place = push->queue[i], row = push->rows.nodes[place];
        push->parcels[i] =
            (spg_parcel){place, push->visits[place].waiting, spg_row_start(out_edges, row),
                         spg_row_start(out_edges, row + 1)};
    }
    for (int64_t i = 0; i < push->queued; i++) {
        const spg_parcel parcel = push->parcels[i];
        const int64_t needed = amount_to_ripen(push, &parcel);
        if (parcel.amount < needed && push->rounds > 0) {
            push->visits[parcel.place].ripe_at = needed;
            continue;
        }
        push->queue[kept] = parcel.place;
        push->parcels[kept++] = parcel;
        edges += parcel.end - parcel.begin;
    }
    push->queued = kept;
    return edges;
}

static void settle_parcels(spg_push *push, int64_t count)
{
    int64_t total = 0;
    for (int64_t i = 0; i < count; i++) {
        const spg_parcel *parcel = &push->parcels[i];
        spg_visit *visit = &push->visits[parcel->place];
        *visit = (spg_visit){.settled = visit->settled + (double)parcel->amount * SPG_PUSH_UNIT,
                             .ripe_at = amount_to_ripen(push, parcel)};
        total += parcel->amount;
    }
    push->settled += (double)total * SPG_PUSH_UNIT;
    push->waiting -= total;
}

/* NaN where a weight is negative. */
static double out_weight(const spg_csr *out_edges, const spg_parcel *parcel)
{
    const double *weights = out_edges->values;
    double sum = weights ? 0 : (double)(parcel->end - parcel->begin);
    for (int64_t entry = parcel->begin; weights && entry < parcel->end; entry++)
        sum += weights[entry] >= 0 ? weights[entry] : NAN;
    return sum;
}

static bool send_parcel(spg_push *push, const spg_csr *out_edges, double damping,
                        const spg_parcel *parcel)
{
    const double *weights = out_edges->values, sum = out_weight(out_edges, parcel);
    if (sum == 0 || !spg_is_usable_out_weight(sum))
        return sum == 0;
    const double passed = damping * (double)parcel->amount, share = passed / sum;
    push->waiting += (int64_t)passed;
    for (int64_t entry = parcel->begin; entry < parcel->end; entry++)
        give(push, spg_column_at(out_edges, entry),
             (int64_t)(weights ? share * weights[entry] : share));
    return true;
}

static bool take_round(spg_push *push, const spg_push_rules *rules)
{
    const spg_csr out_edges = rules->out_edges;
    const int64_t count = push->queued;
    spg_push own = *push; /* a copy, so that the compiler knows that no store changes it */
    bool usable = true;
    settle_parcels(&own, count);
    own.queued = 0;
    own.rounds++;
    for (int64_t i = 0; usable && i < count; i++) {
        const spg_parcel *coming = &own.parcels[spg_min_i64(i + PARCELS_AHEAD, count - 1)];
        __builtin_prefetch((const char *)out_edges.indices +
                           coming->begin * spg_index_size(out_edges.wide));
        usable = send_parcel(&own, &out_edges, rules->damping, &own.parcels[i]);
    }
    *push = own;
    return usable;
}

static void lower_threshold(spg_push *push)
{
    push->threshold = spg_max_i64(1, push->threshold / THRESHOLD_STEP);
    for (int64_t place = 0; place < push->rows.count; place++) {
        push->visits[place].ripe_at = push->threshold;
        enqueue_if_ripe(push, place);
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
        SPG_TRY(spg_reserve(&push->parcels, &push->parcel_capacity, push->queued,
                            sizeof *push->parcels, error));
        const int64_t edges = pack_parcels(push, &rules->out_edges);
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
    spg_free(push->parcels);
    push->visits = NULL;
    push->queue = NULL;
    push->parcels = NULL;
}

/* What waits leads to at most 1 / (1 − d) times as many visits. */
static double most_to_come(const spg_push *push, double damping)
{
    return (double)spg_max_i64(0, push->waiting) * SPG_PUSH_UNIT / (1 - damping);
}

double spg_push_total(const spg_push *push, double damping)
{
    return push->settled + most_to_come(push, damping);
}

double spg_push_error(const spg_push *push, double damping)
{
    /* Each edge may have dropped a unit, which counts as waiting but is no node's visit. */
    const double dropped = (double)push->edges * SPG_PUSH_UNIT;
    return (damping * most_to_come(push, damping) + dropped) / spg_push_total(push, damping);
}
