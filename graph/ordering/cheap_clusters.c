/* Communities for a cache order, by two or three rounds of label propagation from evenly spaced
 * seeds. A sample of the edges estimates the quality. */
#include "graph/ordering/cheap_clusters.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/prefetch.h"

#include <omp.h>
#include <string.h>

enum {
    SAMPLES = 1024, /* a sampled fraction is then within 0.03 of the truth */
    /* About this many rows of features fit the cache, and the reach of the TLB. */
    NEAR = 16384,
    /* A hub has this many times the mean degree. */
    HUB_FACTOR = 8,
    /* Several seeds fall into a community of the size that the cache rewards. */
    ROWS_PER_SEED = 128,
    LABELS = 1 << 16,
    /* A row's first entries show its community as well as all would. */
    MOST_VOTERS = 24,
    /* The first round spreads the labels and the second stabilises them; a third helps where the
     * communities are loose. */
    MOST_ROUNDS = 3,
    LOOKAHEAD = 48
};

/* Fractions of the edges. */
static const double MOST = 0.6, NEARLY_ALL = 0.75, FEW = 0.25;

static int64_t sampled_entry(const spg_csr *csr, int sample)
{
    return spg_share_start(csr->entries, 2 * sample + 1, 2 * (int64_t)SAMPLES) % csr->entries;
}

/* Hubs join every community to every other, and the cache keeps their rows in any order. */
bool spg_may_hide_communities(const spg_csr *csr)
{
    int near = 0, into_hubs = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const int64_t entry = sampled_entry(csr, sample), row = spg_row_of_entry(csr, entry);
        near += imaxabs(spg_column_at(csr, entry) - row) < NEAR;
        into_hubs += spg_row_length(csr, row) > HUB_FACTOR * csr->entries / csr->rows;
    }
    return near < SAMPLES / 2 && into_hubs < MOST * SAMPLES;
}

/* Label propagation in place: a row takes the commonest label of its sources, where 0 is none. */
SPG_INLINE void vote_sized(spg_csr csr, int64_t first_row, int64_t end_row, uint16_t *labels,
                           uint8_t *votes, bool wide)
{
    for (int64_t row = first_row; row < end_row; row++) {
        const int64_t begin = spg_row_start(&csr, row);
        const int64_t voters = spg_min_i64(MOST_VOTERS, spg_row_start(&csr, row + 1) - begin);
        uint16_t cast[MOST_VOTERS];
        uint32_t best = 0; /* the votes in the high half, the label in the low */
        spg_prefetch_at(csr.indices, (begin + SPG_STREAM_LOOKAHEAD) * spg_index_size(wide));
        for (int64_t i = 0; i < voters; i++) {
            __builtin_prefetch(labels +
                               spg_index_at(csr.indices, wide,
                                            spg_min_i64(begin + i + LOOKAHEAD, csr.entries - 1)));
            const uint16_t label = cast[i] = __atomic_load_n(
                labels + spg_index_at(csr.indices, wide, begin + i), __ATOMIC_RELAXED);
            const uint32_t standing =
                (uint32_t)(votes[label] += label != 0) << 16 | (uint16_t)(label ^ row);
            best = standing > best ? standing : best;
        }
        for (int64_t i = 0; i < voters; i++)
            votes[cast[i]] = 0;
        if (best >> 16 > 0) /* the row's own number broke the ties, so no label is favoured */
            __atomic_store_n(labels + row, (uint16_t)(best ^ row), __ATOMIC_RELAXED);
    }
}

static void vote(const spg_csr *csr, int64_t first_row, int64_t end_row, uint16_t *labels,
                 uint8_t *votes)
{
    if (csr->wide)
        vote_sized(*csr, first_row, end_row, labels, votes, true);
    else
        vote_sized(*csr, first_row, end_row, labels, votes, false);
}

/* Estimates the fraction of the edges that lie inside a small community. */
static double fraction_inside(const spg_csr *csr, const uint16_t *labels, uint8_t *counts)
{
    int inside = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const int64_t entry = sampled_entry(csr, sample);
        const uint16_t label = labels[spg_column_at(csr, entry)];
        if (label != 0 && label == labels[spg_row_of_entry(csr, entry)] &&
            counts[label] < SAMPLES / 16) {
            counts[label]++;
            inside++;
        }
    }
    memset(counts, 0, LABELS);
    return (double)inside / SAMPLES;
}

spg_status spg_key_by_community(const spg_csr *csr, uint16_t *keys, bool *found, spg_error *error)
{
    const int threads = spg_threads_for(csr->entries);
    const int64_t spacing = spg_max_i64(ROWS_PER_SEED, csr->rows / (LABELS - 2) + 1);
    uint8_t *votes = spg_alloc_zeroed(threads, LABELS);
    if (!votes)
        return spg_out_of_memory(error);
#pragma omp parallel for num_threads(spg_threads_for(csr->rows))
    for (int64_t first = 0; first < csr->rows; first += spacing) {
        memset(keys + first, 0, spg_min_i64(spacing, csr->rows - first) * sizeof *keys);
        keys[first] = (uint16_t)(1 + first / spacing);
    }
    double inside = 0;
    for (int round = 0; round < MOST_ROUNDS && (round < 2 || (inside > FEW && inside < NEARLY_ALL));
         round++) {
#pragma omp parallel for num_threads(threads) schedule(dynamic)
        for (int64_t first = 0; first < csr->rows; first += NEAR)
            vote(csr, first, spg_min_i64(csr->rows, first + NEAR), keys,
                 votes + (int64_t)omp_get_thread_num() * LABELS);
        inside = fraction_inside(csr, keys, votes);
    }
    spg_free(votes);
    *found = inside > 1 - MOST;
    return SPG_OK;
}
