/* From the ids in a file to positions in node order. */
#include "graph/model/edge_list.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

#include <omp.h>

enum {
    /* The tables below cost a fifth of a byte for each number in the ids' range. Where that is more
     * than a few bytes an edge the ids are hashed instead, so memory never follows the largest. */
    RANGE_PER_EDGE = 16,
    RANGE_FOR_ANY = 1 << 16,
    /* Threads that mark one small bitmap contend for its cache lines at every new id. So they get
     * copies of it, as many as fit in this many words. */
    WORDS_IN_COPIES = 1 << 17
};

/* A bit for each id in a range. An id's position is the number of bits set before its own. */
typedef struct id_set {
    int64_t lowest, words, copies;
    bool shared; /* there are fewer copies than threads */
    uint64_t *bits;
    uint32_t *before; /* the bits set before each word */
} id_set;

/* Baseline x86-64 has no instruction for this, and the builtin's fallback is a call. */
static uint32_t count_bits(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (uint32_t)(bits * UINT64_C(0x0101010101010101) >> 56);
}

static void find_range(const spg_edge_list *edges, int64_t *lowest, int64_t *highest)
{
    int32_t low = INT32_MAX, high = INT32_MIN;
    for (spg_window window = {0}; spg_next_window(edges, &window);) {
#pragma omp parallel for num_threads(spg_threads_for(window.count)) reduction(min    \
                                                                              : low) \
    reduction(max                                                                    \
              : high)
        for (int64_t side = 0; side < 2 * window.run_count; side++) {
            const spg_entry_run run = window.runs[side / 2];
            const int32_t *ids = side % 2 ? run.columns : run.rows;
            for (int64_t i = 0; i < run.count; i++) {
                low = ids[i] < low ? ids[i] : low;
                high = ids[i] > high ? ids[i] : high;
            }
        }
    }
    *lowest = edges->count > 0 ? low : 0;
    *highest = edges->count > 0 ? high : -1;
}

static void mark_ids(id_set set, int32_t *ids, int64_t count)
{
    set.bits += omp_get_thread_num() % set.copies * set.words;
    for (int64_t i = 0; i < count; i++) {
        const uint64_t offset = (uint64_t)(ids[i] - set.lowest), bit = UINT64_C(1) << offset % 64;
        uint64_t *word = set.bits + offset / 64;
        if (!set.shared)
            *word |= bit;
        else if (!(SPG_PEEK(*word) & bit)) /* most are marked, and reading keeps a line shared */
            __atomic_fetch_or(word, bit, __ATOMIC_RELAXED);
    }
}

SPG_INLINE void rank_ids_by(id_set set, int32_t *ids, int64_t count, bool instruction)
{
    for (int64_t i = 0; i < count; i++) {
        const uint64_t offset = (uint64_t)(ids[i] - set.lowest);
        const uint64_t lower = set.bits[offset / 64] & ((UINT64_C(1) << offset % 64) - 1);
        ids[i] =
            (int32_t)(set.before[offset / 64] +
                      (instruction ? (uint32_t)__builtin_popcountll(lower) : count_bits(lower)));
    }
}

#ifdef __x86_64__
__attribute__((target("popcnt"))) static void rank_ids_quickly(id_set set, int32_t *ids,
                                                               int64_t count)
{
    rank_ids_by(set, ids, count, true);
}
#endif

static void rank_ids(id_set set, int32_t *ids, int64_t count)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("popcnt")) {
        rank_ids_quickly(set, ids, count);
        return;
    }
#endif
    rank_ids_by(set, ids, count, false);
}

static void shift_ids(id_set set, int32_t *ids, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        ids[i] -= (int32_t)set.lowest;
}

static void for_all_ids(spg_edge_list *edges, id_set set, void (*visit)(id_set, int32_t *, int64_t))
{
    for (spg_window window = {0}; spg_next_window(edges, &window);) {
#pragma omp parallel for num_threads(spg_threads_for(window.count)) schedule(dynamic, 4)
        for (int64_t i = 0; i < window.run_count; i++) {
            visit(set, window.runs[i].rows, window.runs[i].count);
            visit(set, window.runs[i].columns, window.runs[i].count);
        }
    }
}

static spg_status name_marked_ids(id_set set, int64_t count, spg_names **nodes, spg_error *error)
{
    int64_t *integers = spg_alloc(count, sizeof *integers);
    if (!integers)
        return spg_out_of_memory(error);
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t word = 0; word < set.words; word++) {
        int64_t *next = integers + set.before[word];
        for (uint64_t bits = set.bits[word]; bits != 0; bits &= bits - 1)
            *next++ = set.lowest + 64 * word + __builtin_ctzll(bits);
    }
    return spg_names_adopt_ascending(integers, count, nodes, error);
}

static spg_status number_by_bits(spg_edge_list *edges, int64_t lowest, int64_t range,
                                 spg_names **nodes, spg_error *error)
{
    spg_status status;
    const int64_t words = spg_ceil_div(range, 64);
    const int threads = spg_threads_for(edges->count);
    const int64_t copies = spg_min_i64(threads, 1 + WORDS_IN_COPIES / (words + 1));
    const id_set set = {lowest,
                        words,
                        copies,
                        copies < threads,
                        spg_alloc_zeroed(copies * words, sizeof *set.bits),
                        spg_alloc(words, sizeof *set.before)};
    SPG_TRY_OR_CLEANUP(set.bits && set.before ? SPG_OK : spg_out_of_memory(error));
    for_all_ids(edges, set, mark_ids);
    int64_t count = 0;
    for (int64_t word = 0; word < words; word++) {
        for (int64_t copy = 1; copy < copies; copy++)
            set.bits[word] |= set.bits[copy * words + word];
        set.before[word] = (uint32_t)count;
        count += count_bits(set.bits[word]);
    }
    if (count < range || lowest != 0)
        for_all_ids(edges, set, count < range ? rank_ids : shift_ids);
    status = count < range ? name_marked_ids(set, count, nodes, error)
                           : spg_names_range(lowest, count, nodes, error);
cleanup:
    spg_free(set.bits);
    spg_free(set.before);
    return status;
}

spg_status spg_number_named_ids(spg_edge_list *edges, spg_dictionary *ids, spg_names **nodes,
                                spg_error *error)
{
    int64_t *positions;
    SPG_TRY(spg_names_order_ids(ids, nodes, &positions, error));
    if (positions)
        spg_edge_list_map(edges, positions, positions);
    spg_free(positions);
    return SPG_OK;
}

spg_status spg_number_integer_ids(spg_edge_list *edges, spg_names **nodes, spg_error *error)
{
    int64_t lowest, highest;
    find_range(edges, &lowest, &highest);
    const int64_t range = highest - lowest + 1;
    if (range <= spg_min_i64(INT32_MAX, RANGE_FOR_ANY + RANGE_PER_EDGE * edges->count))
        return number_by_bits(edges, lowest, range, nodes, error);
    return spg_number_far_ids(edges, nodes, error);
}
