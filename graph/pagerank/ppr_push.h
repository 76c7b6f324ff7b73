/* Local push (Andersen, Chung and Lang, 2006).
 *
 * With P the transition matrix, whose columns are zero at dangling nodes, the PageRank of the
 * restart vector s is y / Σy, where y = s + d·P·y counts the walk's visits. A push keeps the
 * invariant
 *
 *     y = estimate + (I − d·P)⁻¹ · residual
 *
 * as it adds a node's residual to its estimate, and sends d times that residual along its
 * out-edges.
 *
 * All active nodes are pushed at once, in rounds, and residuals are fixed-point integers. So no
 * result depends on the order of nodes or edges, and nodes that a symmetry exchanges tie
 * exactly. */
#ifndef SPG_GRAPH_PAGERANK_PPR_PUSH_H
#define SPG_GRAPH_PAGERANK_PPR_PUSH_H

#include "graph/pagerank/ppr_queries.h"
#include "graph/view/node_map.h"

typedef struct spg_push_rules {
    spg_csr out_edges;
    double damping;
    double epsilon;   /* a node is active from this residual per out-edge; 0 for an exact push */
    double tolerance; /* an exact push lowers its threshold until the L1 error is at most this */
} spg_push_rules;

/* A push pauses before it might exceed `nodes`, and once it has reached `edges` or `rounds`. */
typedef struct spg_push_limits {
    int64_t nodes, edges, rounds;
} spg_push_limits;

typedef struct spg_visit {
    double estimate;
    int64_t residual;
    int64_t active_at; /* a lower bound on the residual that activates it; INT64_MAX while queued */
} spg_visit;

typedef struct spg_active_node {
    int64_t local, amount;
    int64_t begin, end; /* its out-edges */
} spg_active_node;

/* Starts zeroed. */
typedef struct spg_push {
    spg_node_map rows;
    spg_visit *visits; /* by local id, which is a row's position in `rows` */
    int64_t *queue;    /* the local ids of the nodes that may be active */
    spg_active_node *frontier;
    int64_t visit_capacity, queue_capacity, frontier_capacity;
    int64_t queued, threshold;
    double estimate;
    int64_t residual; /* the total, including what rounding has dropped */
    int64_t edges, rounds;
    bool done;
} spg_push;

/* The unit of the fixed-point residuals. */
#define SPG_PUSH_UNIT 0x1p-60

SPG_MUST_USE spg_status spg_push_start(spg_push *push, const spg_push_rules *rules,
                                       const spg_queries *queries, int64_t query, spg_error *error);

/* Pushes until it is done or pauses. It uses no other thread. SPG_ERROR_INPUT, which comes with no
 * message, stands for unusable weights. */
SPG_MUST_USE spg_status spg_push_advance(spg_push *push, const spg_push_rules *rules,
                                         spg_push_limits limits, spg_error *error);

/* Frees the nodes, any number of times. The totals stay. */
void spg_push_release(spg_push *push);

/* A lower bound on y at a node. */
static inline double spg_push_visits(const spg_push *push, int64_t local)
{
    return push->visits[local].estimate + (double)push->visits[local].residual * SPG_PUSH_UNIT;
}

/* An upper bound on Σy. Visits over this are ranks that never exceed the exact ones. */
double spg_push_total(const spg_push *push, double damping);

/* 1 minus the sum of those ranks, which is their L1 error. */
double spg_push_error(const spg_push *push, double damping);

/* Whether a node's out-edges may weigh this much together. */
static inline bool spg_is_usable_out_weight(double sum)
{
    return sum == 0 || (sum >= 1e-280 && sum <= 1e280);
}

#endif
