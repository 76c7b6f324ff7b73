#ifndef SPG_GRAPH_VIEW_DIJKSTRA_H
#define SPG_GRAPH_VIEW_DIJKSTRA_H

#include "graph/view/view.h"

/* A path to a row whose edges are still to be followed. A shorter one makes it stale. */
typedef struct spg_lead {
    double distance;
    int64_t row;
} spg_lead;

/* Starts zeroed. */
typedef struct spg_leads {
    spg_lead *items;
    int64_t count, capacity;
} spg_leads;

/* False where memory has run out. */
static inline bool spg_leads_add(spg_leads *leads, spg_lead lead)
{
    if (leads->count == leads->capacity &&
        spg_reserve(&leads->items, &leads->capacity, leads->count + 1, sizeof lead, NULL) != SPG_OK)
        return false;
    leads->items[leads->count++] = lead;
    return true;
}

/* Makes `distances` exact, given lengths of real paths there and all their leads, in any order. */
SPG_MUST_USE spg_status spg_dijkstra(const spg_csr *out, spg_leads *leads, double *distances,
                                     spg_error *error);

#endif
