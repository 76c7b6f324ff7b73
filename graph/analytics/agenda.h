/* Leads that wait their turn, sorted roughly by distance. Each thread files its own. */
#ifndef SPG_GRAPH_ANALYTICS_AGENDA_H
#define SPG_GRAPH_ANALYTICS_AGENDA_H

#include "graph/analytics/dijkstra.h"

enum {
    SPG_AGENDA_BUCKETS = 1 << 10
};

typedef struct spg_agenda_share {
    _Alignas(SPG_CACHE_LINE) spg_leads buckets[SPG_AGENDA_BUCKETS + 1]; /* the last has no end */
} spg_agenda_share;

typedef struct spg_agenda {
    double origin, width; /* bucket b is for distances from origin + b × width */
    int current;          /* the buckets before it are empty */
    int share_count;
    int shares_in_use; /* the later ones are empty; whoever files there raises it */
    spg_agenda_share *shares;
    spg_leads due; /* taken from the buckets, to be followed now */
    int64_t steps; /* spent on the agenda itself */
} spg_agenda;

/* With a share for each of `threads`. Release it whatever the outcome. */
SPG_MUST_USE spg_status spg_agenda_create(int threads, double width, spg_agenda *agenda,
                                          spg_error *error);
void spg_agenda_release(spg_agenda *agenda);

/* Files a lead that is no nearer than the current bucket. False where memory has run out. */
SPG_INLINE bool spg_agenda_file(const spg_agenda *agenda, int share, spg_lead lead)
{
    const double place = (lead.distance - agenda->origin) / agenda->width;
    const int bucket = place < SPG_AGENDA_BUCKETS ? (int)place : SPG_AGENDA_BUCKETS;
    return spg_leads_add(&agenda->shares[share].buckets[bucket], lead);
}

/* Replaces the due leads with those of the nearest bucket; with none only when none is left. */
SPG_MUST_USE spg_status spg_agenda_take_nearest(spg_agenda *agenda, spg_error *error);

/* Makes all other leads due too. */
SPG_MUST_USE spg_status spg_agenda_take_all(spg_agenda *agenda, spg_error *error);

#endif
