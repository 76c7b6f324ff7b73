/* Finds the commonest of a row's labels, in a thread's scratch space. A tie takes the lowest. */
#ifndef SPG_GRAPH_VIEW_LABEL_COUNTER_H
#define SPG_GRAPH_VIEW_LABEL_COUNTER_H

#include "graph/view/row_loop.h"

enum {
    SPG_FEW_LABELS = 8,              /* are compared with each other, and not hashed */
    SPG_FEWEST_LABEL_SLOTS = 1 << 10 /* so that the many short rows meet few collisions */
};

typedef struct spg_label_count {
    int64_t label, count;
} spg_label_count;

typedef struct spg_label_counter {
    int64_t *labels, capacity; /* the caller fills `labels` */
    spg_label_count *slots;    /* a hash table of twice the capacity, empty between rows */
} spg_label_counter;

static inline int spg_label_slot_bits(int64_t labels)
{
    return spg_bit_width(spg_max_i64(SPG_FEWEST_LABEL_SLOTS, 2 * labels) - 1);
}

/* A counter for at least `labels` that takes all of the scratch space; zeroed if memory ran out. */
static inline spg_label_counter spg_label_counter_in(spg_scratch *scratch, int64_t labels)
{
    const size_t each = sizeof(int64_t) + 2 * sizeof(spg_label_count);
    spg_label_count *slots =
        spg_scratch_reserve(scratch, each << (spg_label_slot_bits(labels) - 1));
    const int64_t capacity = slots ? (int64_t)(scratch->size / each) : 0;
    return (spg_label_counter){slots ? (int64_t *)(slots + 2 * capacity) : NULL, capacity, slots};
}

SPG_INLINE spg_label_count spg_commoner_label(spg_label_count a, spg_label_count b)
{
    const bool first = (a.count > b.count) | ((a.count == b.count) & (a.label < b.label));
    return (spg_label_count){first ? a.label : b.label, first ? a.count : b.count};
}

SPG_INLINE int64_t spg_commonest_of_few(const int64_t *labels, int64_t count)
{
    spg_label_count best = {0, 0};
    for (int64_t i = 0; i < count; i++) {
        spg_label_count own = {labels[i], 1};
        for (int64_t j = 0; j < i; j++)
            own.count += labels[j] == own.label;
        best = spg_commoner_label(own, best);
    }
    return best.label;
}

/* Each label is replaced with its slot, so that the slots can be emptied without a search. */
static inline int64_t spg_commonest_of_many(int64_t *labels, int64_t count, spg_label_count *slots)
{
    const int bits = spg_label_slot_bits(count);
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15), mask = (UINT64_C(1) << bits) - 1;
    spg_label_count best = {0, 0};
    for (int64_t i = 0; i < count; i++) {
        const int64_t label = labels[i];
        uint64_t at = (uint64_t)label * golden_ratio >> (64 - bits);
        while ((slots[at].count != 0) & (slots[at].label != label))
            at = (at + 1) & mask;
        slots[at] = (spg_label_count){label, slots[at].count + 1};
        best = spg_commoner_label(slots[at], best);
        labels[i] = (int64_t)at;
    }
    for (int64_t i = 0; i < count; i++)
        slots[labels[i]].count = 0;
    return best.label;
}

/* Consumes the first `count` labels. One pass suffices where `likely` has a majority. */
SPG_INLINE int64_t spg_commonest_label(spg_label_counter counter, int64_t count, int64_t likely)
{
    int64_t matches = 0;
    for (int64_t i = 0; i < count; i++)
        matches += counter.labels[i] == likely;
    if (2 * matches > count)
        return likely;
    return count <= SPG_FEW_LABELS ? spg_commonest_of_few(counter.labels, count)
                                   : spg_commonest_of_many(counter.labels, count, counter.slots);
}

#endif
