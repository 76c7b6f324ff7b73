/* Sums, extremes and variances over any span of a node's messages, by a segment tree on each node's
 * list. A span is covered by blocks that lie wholly inside it and are aligned to the list's start.
 * Nothing is subtracted, so no value outside the span reaches its bits or its accuracy. */
#ifndef SPG_GRAPH_EVENTS_SUMMARY_H
#define SPG_GRAPH_EVENTS_SUMMARY_H

#include "graph/events/timeline.h"

#include <math.h>

typedef struct spg_summary {
    double count, sum, weight, least, most;
    double mean, squares; /* of the deviations from the mean; both only for a variance */
} spg_summary;

#define SPG_NO_MESSAGES ((spg_summary){.least = INFINITY, .most = -INFINITY})

enum {
    SPG_LEAF_LENGTH = 8
};

typedef struct spg_summary_tree {
    const double *values, *weights; /* at each position of the timeline; the weights may be NULL */
    bool has_variance;
    /* Leaf j of a list that starts at s is at 2(s / SPG_LEAF_LENGTH + j), and the block of 2^k
     * leaves from j on lies 2^k - 1 further. */
    spg_summary *blocks;
} spg_summary_tree;

static inline int64_t spg_count_blocks(const spg_timeline *timeline)
{
    return 2 * (timeline->count / SPG_LEAF_LENGTH);
}

void spg_fill_summary_tree(const spg_timeline *timeline, const spg_summary_tree *tree);

/* The variance follows the pairwise update of Chan, Golub and LeVeque (1979). */
SPG_INLINE void spg_merge_summary(spg_summary *total, const spg_summary *more, bool has_variance)
{
    if (has_variance && more->count > 0) {
        const double gap = more->mean - total->mean,
                     share = more->count / (total->count + more->count);
        total->squares += more->squares + gap * (gap * (total->count * share));
        total->mean += gap * share;
    }
    total->count += more->count;
    total->sum += more->sum;
    total->weight += more->weight;
    total->least = more->least < total->least ? more->least : total->least;
    total->most = more->most > total->most ? more->most : total->most;
}

SPG_INLINE void spg_add_messages(const spg_summary_tree *tree, int64_t begin, int64_t end,
                                 spg_summary *total)
{
    for (int64_t i = begin; i < end; i++) {
        const double value = tree->values[i];
        spg_merge_summary(
            total,
            &(spg_summary){1, value, tree->weights ? tree->weights[i] : 1, value, value, value, 0},
            tree->has_variance);
    }
}

/* `start` is that of the span's list. */
SPG_INLINE spg_summary spg_summarize(const spg_summary_tree *tree, int64_t start, spg_span span)
{
    spg_summary total = SPG_NO_MESSAGES;
    int64_t leaf = spg_ceil_div(span.begin - start, SPG_LEAF_LENGTH);
    const int64_t last = (span.end - start) / SPG_LEAF_LENGTH;
    if (leaf >= last) {
        spg_add_messages(tree, span.begin, span.end, &total);
        return total;
    }
    spg_add_messages(tree, span.begin, start + leaf * SPG_LEAF_LENGTH, &total);
    for (int64_t length; leaf < last; leaf += length) {
        const int64_t fitting = INT64_C(1) << (63 - __builtin_clzll(last - leaf));
        length = (leaf | fitting) & -(leaf | fitting);
        spg_merge_summary(&total, &tree->blocks[2 * (start / SPG_LEAF_LENGTH + leaf) + length - 1],
                          tree->has_variance);
    }
    spg_add_messages(tree, start + last * SPG_LEAF_LENGTH, span.end, &total);
    return total;
}

/* The summary of the same messages, each times a factor. */
static inline spg_summary spg_scale_summary(spg_summary own, double factor)
{
    const double low = factor * own.least, high = factor * own.most;
    if (own.count == 0)
        return own;
    return (spg_summary){own.count,
                         factor * own.sum,
                         factor * own.weight,
                         factor < 0 ? high : low,
                         factor < 0 ? low : high,
                         factor * own.mean,
                         factor * factor * own.squares};
}

#endif
