/* Local push (Andersen, Chung and Lang, 2006).
 *
 * With P the walk's matrix, whose columns are zero at nodes with no out-weight, the PageRank of the
 * source s is y / Σy, where y = eₛ + d·P·y counts the walk's visits. A push keeps
 *
 *     y = settled + (I − d·P)⁻¹ · waiting
 *
 * true while it settles what waits at a node and passes the share d of that along its edges.
 *
 * All ripe nodes are pushed at once, in rounds, and what waits is counted in integers. So no result
 * depends on the order of nodes or edges, and nodes that a symmetry exchanges tie exactly. */
#ifndef SPG_GRAPH_PAGERANK_PPR_PUSH_H
#define SPG_GRAPH_PAGERANK_PPR_PUSH_H

#include "graph/view/node_map.h"

typedef struct spg_push_rules {
    spg_csr out_edges;
    double damping;
    double epsilon;   /* a node is ripe once this much waits for each edge; or 0, and then... */
    double tolerance; /* ...ever less will do, until the L1 error is at most this */
} spg_push_rules;

/* A push pauses at these: before it might pass the first, and once it has reached another. */
typedef struct spg_push_limits {
    int64_t nodes, edges, rounds;
} spg_push_limits;

typedef struct spg_visit {
    double settled;
    int64_t waiting;
    int64_t ripe_at; /* no more than the true amount, and out of reach while it is queued */
} spg_visit;

typedef struct spg_parcel {
    int64_t place, amount;
    int64_t begin, end; /* the edges that it leaves by */
} spg_parcel;

/* Starts zeroed. */
typedef struct spg_push {
    spg_node_map rows;
    spg_visit *visits; /* by place */
    int64_t *queue;    /* the places that may be ripe */
    spg_parcel *parcels;
    int64_t visit_capacity, queue_capacity, parcel_capacity;
    int64_t queued, threshold;
    double settled;
    int64_t waiting; /* in all, with what rounding has dropped */
    int64_t edges, rounds;
    bool done;
} spg_push;

/* What the integer 1 stands for. */
#define SPG_PUSH_UNIT 0x1p-60

SPG_MUST_USE spg_status spg_push_start(spg_push *push, const spg_push_rules *rules, int64_t row,
                                       spg_error *error);

/* Pushes until it is done or pauses. It uses no other thread. SPG_ERROR_INPUT, which comes with no
 * message, stands for unusable weights. */
SPG_MUST_USE spg_status spg_push_advance(spg_push *push, const spg_push_rules *rules,
                                         spg_push_limits limits, spg_error *error);

/* Frees the nodes, any number of times. The totals stay. */
void spg_push_release(spg_push *push);

/* The visits to a place that are certain. */
static inline double spg_push_visits(const spg_push *push, int64_t place)
{
    return push->visits[place].settled + (double)push->visits[place].waiting * SPG_PUSH_UNIT;
}

/* An upper bound on Σy. Visits over this are ranks that never exceed the exact ones. */
double spg_push_total(const spg_push *push, double damping);

/* By how much those ranks fall short of a sum of 1, which is their L1 error. */
double spg_push_error(const spg_push *push, double damping);

/* Whether a node's out-edges may weigh this much together. */
static inline bool spg_is_usable_out_weight(double sum)
{
    return sum == 0 || (sum >= 1e-280 && sum <= 1e280);
}

#endif
