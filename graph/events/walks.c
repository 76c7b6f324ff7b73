/* Two hops. A walk's message is the far edge's, times the weight of the near edge. */
#include "graph/events/messages.h"

#include "graph/events/windows.h"

enum {
    DIGIT_BITS = 8
};

static spg_span far_edges(const spg_walks *walks, int64_t near_edge)
{
    return spg_span_within(&walks->messages->timeline, walks->messages->senders[near_edge],
                           walks->from, walks->until);
}

spg_summary spg_summarize_walks(const spg_walks *walks, bool has_values)
{
    const spg_messages *messages = walks->messages;
    spg_summary total = SPG_NO_MESSAGES;
    for (int64_t near = walks->first_edges.begin; near < walks->first_edges.end; near++) {
        const spg_span far = far_edges(walks, near);
        if (!has_values) {
            total.count += (double)(far.end - far.begin);
            continue;
        }
        spg_summary own =
            spg_summarize(&messages->tree, messages->timeline.starts[messages->senders[near]], far);
        own = messages->weights ? spg_scale_summary(own, messages->weights[near]) : own;
        spg_merge_summary(&total, &own, messages->tree.has_variance);
    }
    return total;
}

double spg_count_far_senders(const spg_walks *walks, int64_t *marks)
{
    const int64_t *senders = walks->messages->senders, nodes = walks->messages->timeline.nodes,
                  mark = ++marks[2 * nodes];
    int64_t count = 0;
    for (int64_t near = walks->first_edges.begin; near < walks->first_edges.end; near++) {
        if (marks[nodes + senders[near]] == mark)
            continue;
        marks[nodes + senders[near]] = mark;
        const spg_span far = far_edges(walks, near);
        for (int64_t i = far.begin; i < far.end; i++) {
            count += marks[senders[i]] != mark;
            marks[senders[i]] = mark;
        }
    }
    return (double)count;
}

/* Counts the next digit, at `shift`, of the keys that start as `prefix` does. */
static void count_digits(const spg_walks *walks, uint64_t prefix, int shift, int64_t *counts)
{
    const spg_messages *messages = walks->messages;
    for (int64_t near = walks->first_edges.begin; near < walks->first_edges.end; near++) {
        const spg_span far = far_edges(walks, near);
        const double factor = messages->weights ? messages->weights[near] : 1;
        for (int64_t i = far.begin; i < far.end; i++) {
            const uint64_t digits =
                ((uint64_t)spg_key_of_real(factor * messages->values[i]) ^ UINT64_C(1) << 63) >>
                shift;
            counts[digits % (1 << DIGIT_BITS)] += digits >> DIGIT_BITS == prefix;
        }
    }
}

/* A radix selection, which stores no message. */
double spg_median_of_walks(const spg_walks *walks, int64_t count)
{
    uint64_t prefix = 0;
    int64_t rank = (count - 1) / 2;
    for (int shift = 64 - DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        int64_t counts[1 << DIGIT_BITS] = {0};
        count_digits(walks, prefix, shift, counts);
        uint64_t digit = 0;
        while (rank >= counts[digit])
            rank -= counts[digit++];
        prefix = prefix << DIGIT_BITS | digit;
    }
    return spg_real_of_key((int64_t)(prefix ^ UINT64_C(1) << 63));
}
