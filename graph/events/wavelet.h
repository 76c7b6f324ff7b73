/* A wavelet matrix (Claude and Navarro, 2012): rank and selection within any span of a sequence of
 * numbers below 2^levels, in one step for each level, and in two bits a number for each level. */
#ifndef SPG_GRAPH_EVENTS_WAVELET_H
#define SPG_GRAPH_EVENTS_WAVELET_H

#include "graph/events/timeline.h"

/* Starts zeroed. */
typedef struct spg_wavelet {
    int levels;
    int64_t words; /* of a level */
    struct spg_wavelet_word *bits;
    int64_t zeros[64];
} spg_wavelet;

/* Replaces any earlier contents. Release the matrix whatever the outcome. */
SPG_MUST_USE spg_status spg_build_wavelet(const int64_t *numbers, int64_t count, int64_t largest,
                                          spg_wavelet *matrix, spg_error *error);
void spg_wavelet_release(spg_wavelet *matrix);

/* How many numbers in the span are at most `bound`, which is at most the largest. */
int64_t spg_count_at_most(const spg_wavelet *matrix, spg_span span, int64_t bound);

/* The number that has `rank` others before it, if the span were sorted. */
int64_t spg_select_in_span(const spg_wavelet *matrix, spg_span span, int64_t rank);

#endif
