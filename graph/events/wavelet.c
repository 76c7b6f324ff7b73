#include "graph/events/wavelet.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

typedef struct spg_wavelet_word {
    uint64_t bits;
    int64_t ones_before;
} word;

static int64_t ones_before(const word *level, int64_t position)
{
    const word *own = &level[position / 64];
    return own->ones_before +
           __builtin_popcountll(own->bits & ((UINT64_C(1) << position % 64) - 1));
}

/* Records one bit of each number, and moves those with a 0 before those with a 1. */
static void split_by_bit(const int64_t *numbers, int64_t count, int bit, spg_wavelet *matrix,
                         int64_t *split)
{
    word *level = matrix->bits + bit * matrix->words;
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t w = 0; w < matrix->words; w++) {
        uint64_t bits = 0;
        for (int64_t i = 64 * w; i < spg_min_i64(count, 64 * w + 64); i++)
            bits |= (uint64_t)(numbers[i] >> bit & 1) << i % 64;
        level[w].bits = bits;
    }
    int64_t ones = 0;
    for (word *own = level; own < level + matrix->words; ones += __builtin_popcountll(own++->bits))
        own->ones_before = ones;
    matrix->zeros[bit] = count - ones;
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t w = 0; w < matrix->words; w++) {
        int64_t next[2] = {64 * w - level[w].ones_before,
                           matrix->zeros[bit] + level[w].ones_before};
        for (int64_t i = 64 * w; i < spg_min_i64(count, 64 * w + 64); i++)
            split[next[numbers[i] >> bit & 1]++] = numbers[i];
    }
}

spg_status spg_build_wavelet(const int64_t *numbers, int64_t count, int64_t largest,
                             spg_wavelet *matrix, spg_error *error)
{
    spg_wavelet_release(matrix);
    matrix->levels = spg_bit_width(largest);
    matrix->words = count / 64 + 1;
    matrix->bits = spg_alloc(matrix->levels * matrix->words, sizeof *matrix->bits);
    int64_t *room = spg_alloc(count, 2 * sizeof *room);
    for (int bit = matrix->levels - 1; matrix->bits && room && bit >= 0; bit--) {
        split_by_bit(numbers, count, bit, matrix, room + bit % 2 * count);
        numbers = room + bit % 2 * count;
    }
    spg_free(room);
    return matrix->bits && room ? SPG_OK : spg_out_of_memory(error);
}

void spg_wavelet_release(spg_wavelet *matrix)
{
    spg_free(matrix->bits);
    matrix->bits = NULL;
}

/* Where the numbers of a span lie on the next level: halves[b] for those whose bit is b. */
static void descend(const spg_wavelet *matrix, int bit, spg_span span, spg_span halves[2])
{
    const word *level = matrix->bits + bit * matrix->words;
    const spg_span ones = {ones_before(level, span.begin), ones_before(level, span.end)};
    halves[0] = (spg_span){span.begin - ones.begin, span.end - ones.end};
    halves[1] = (spg_span){matrix->zeros[bit] + ones.begin, matrix->zeros[bit] + ones.end};
}

int64_t spg_count_at_most(const spg_wavelet *matrix, spg_span span, int64_t bound)
{
    int64_t count = 0;
    for (int bit = matrix->levels - 1; bit >= 0 && span.begin < span.end; bit--) {
        spg_span halves[2];
        descend(matrix, bit, span, halves);
        count += bound >> bit & 1 ? halves[0].end - halves[0].begin : 0;
        span = halves[bound >> bit & 1];
    }
    return count + span.end - span.begin;
}

int64_t spg_select_in_span(const spg_wavelet *matrix, spg_span span, int64_t rank)
{
    int64_t number = 0;
    for (int bit = matrix->levels - 1; bit >= 0; bit--) {
        spg_span halves[2];
        descend(matrix, bit, span, halves);
        const bool is_one = rank >= halves[0].end - halves[0].begin;
        rank -= is_one ? halves[0].end - halves[0].begin : 0;
        number |= (int64_t)is_one << bit;
        span = halves[is_one];
    }
    return number;
}
