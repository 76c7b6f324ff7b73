#include "graph/events/messages.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"
#include "graph/events/windows.h"

enum {
    SHORT_SPAN = 24, /* is scanned faster than a wavelet matrix is descended */
    AHEAD = 16
};

static bool has(unsigned ops, spg_aggregation op)
{
    return ops >> op & 1;
}

static spg_status gather_senders_and_weights(const spg_frame *events, bool with_senders,
                                             spg_messages *self, spg_error *error)
{
    const spg_timeline *timeline = &self->timeline;
    const spg_column *weights = spg_frame_find(events, SPG_ROLE_WEIGHT, (spg_text){0});
    if ((with_senders && !(self->senders = spg_alloc(timeline->count, sizeof *self->senders))) ||
        (weights && !(self->weights = spg_alloc(timeline->count, sizeof *self->weights))))
        return spg_out_of_memory(error);
#pragma omp parallel for num_threads(spg_threads_for(timeline->count))
    for (int64_t i = 0; i < (with_senders || weights ? timeline->count : 0); i++) {
        if (with_senders)
            self->senders[i] = spg_sender_of(events, timeline->entries[i]);
        if (weights)
            self->weights[i] =
                ((const double *)spg_elements(weights->values))[timeline->entries[i] >> 1];
    }
    return SPG_OK;
}

/* A span has a message from each of its senders whose previous one lies before the span. */
static spg_status link_senders(int64_t senders, spg_messages *self, spg_error *error)
{
    const spg_timeline *timeline = &self->timeline;
    int64_t *last = spg_alloc_zeroed(senders, sizeof *last);
    self->previous = spg_alloc(timeline->count, sizeof *self->previous);
    for (int64_t node = 0; last && self->previous && node < timeline->nodes; node++) {
        for (int64_t start = timeline->starts[node], i = start; i < timeline->starts[node + 1];
             i++) {
            self->previous[i] = spg_max_i64(0, last[self->senders[i]] - start);
            last[self->senders[i]] = i + 1;
        }
    }
    spg_free(last);
    if (!last || !self->previous)
        return spg_out_of_memory(error);
    return timeline->keys && timeline->longest > SHORT_SPAN
               ? spg_build_wavelet(self->previous, timeline->count, timeline->longest,
                                   &self->by_previous, error)
               : SPG_OK;
}

spg_status spg_prepare_messages(const spg_event_order *order, spg_gathering direction, unsigned ops,
                                int hops, spg_messages *messages, spg_error *error)
{
    const spg_events *events = order->events;
    const bool counts_senders = has(ops, SPG_AGGREGATE_DISTINCT);
    SPG_TRY(spg_build_timeline(order, direction, &messages->timeline, error));
    SPG_TRY(
        gather_senders_and_weights(events->columns, counts_senders || hops > 1, messages, error));
    return counts_senders
               ? link_senders(events->names[direction != SPG_GATHER_IN]->count, messages, error)
               : SPG_OK;
}

static spg_status rank_values(spg_messages *self, spg_error *error)
{
    spg_status status;
    const int64_t count = self->timeline.count;
    int64_t *positions = spg_alloc(count, sizeof *positions),
            *ranks = spg_alloc(count, sizeof *ranks);
    self->sorted = self->sorted ? self->sorted : spg_alloc(count, sizeof *self->sorted);
    SPG_TRY_OR_CLEANUP(positions && ranks && self->sorted ? SPG_OK : spg_out_of_memory(error));
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t i = 0; i < count; i++)
        self->sorted[i] = spg_key_of_real(self->values[positions[i] = i]);
    SPG_TRY_OR_CLEANUP(spg_sort_payloads(&self->sorted, &positions, count, error));
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t rank = 0; rank < count; rank++)
        ranks[positions[rank]] = rank;
    status = spg_build_wavelet(ranks, count, count, &self->by_rank, error);
cleanup:
    spg_free(positions);
    spg_free(ranks);
    return status;
}

static int64_t cell_of(const spg_frame *events, spg_feature feature, int64_t entry)
{
    return feature.stride * (feature.is_of_edges ? entry >> 1 : spg_sender_of(events, entry));
}

static void gather_values(const spg_events *events, spg_feature feature, const spg_messages *self)
{
    const int64_t count = self->timeline.count, *entries = self->timeline.entries;
    const spg_frame *frame = events->columns;
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t i = 0; i < count; i++) {
        if (feature.is_of_edges && i + AHEAD < count)
            __builtin_prefetch((const double *)feature.cells + (entries[i + AHEAD] >> 1));
        const bool is_hidden =
            events->hides_loops && !feature.is_of_edges &&
            spg_sender_of(frame, entries[i]) == spg_sender_of(frame, entries[i] ^ 1);
        const double value = is_hidden ? 0
                                       : spg_real_at(feature.cells, feature.dtype,
                                                     cell_of(frame, feature, entries[i]));
        self->values[i] = self->weights ? self->weights[i] * value : value;
    }
}

spg_status spg_load_feature(const spg_events *events, spg_feature feature, unsigned ops,
                            spg_messages *self, spg_error *error)
{
    const spg_timeline *timeline = &self->timeline;
    if (!self->values) {
        self->values = spg_alloc(timeline->count, sizeof *self->values);
        self->tree = (spg_summary_tree){self->values, self->weights,
                                        has(ops, SPG_AGGREGATE_VAR) || has(ops, SPG_AGGREGATE_STD),
                                        spg_alloc(spg_count_blocks(timeline), sizeof(spg_summary))};
    }
    if (!self->values || !self->tree.blocks)
        return spg_out_of_memory(error);
    gather_values(events, feature, self);
    spg_fill_summary_tree(timeline, &self->tree);
    return has(ops, SPG_AGGREGATE_MEDIAN) && timeline->longest > SHORT_SPAN
               ? rank_values(self, error)
               : SPG_OK;
}

void spg_messages_release(spg_messages *messages)
{
    spg_timeline_release(&messages->timeline);
    spg_free(messages->senders);
    spg_free(messages->weights);
    spg_free(messages->values);
    spg_free(messages->tree.blocks);
    spg_free(messages->previous);
    spg_free(messages->sorted);
    spg_wavelet_release(&messages->by_previous);
    spg_wavelet_release(&messages->by_rank);
    *messages = (spg_messages){0};
}

double spg_count_senders(const spg_messages *messages, int64_t start, spg_span span)
{
    if (messages->by_previous.bits && span.end - span.begin > SHORT_SPAN)
        return (double)spg_count_at_most(&messages->by_previous, span, span.begin - start);
    int64_t count = 0;
    for (int64_t i = span.begin; i < span.end; i++)
        count += messages->previous[i] <= span.begin - start;
    return (double)count;
}

double spg_median_in(const spg_messages *messages, spg_span span)
{
    const int64_t count = span.end - span.begin;
    if (count > SHORT_SPAN)
        return spg_real_of_key(
            messages->sorted[spg_select_in_span(&messages->by_rank, span, (count - 1) / 2)]);
    double sorted[SHORT_SPAN] = {0};
    for (int64_t i = 0; i < count; i++) {
        int64_t place = i;
        for (; place > 0 && sorted[place - 1] > messages->values[span.begin + i]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = messages->values[span.begin + i];
    }
    return sorted[(count - 1) / 2];
}
