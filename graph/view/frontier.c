#include "graph/view/frontier.h"

enum {
    BATCH = 512,
    ROWS_PER_TASK = 64,
    WORDS_PER_TASK = 64,
    LOOKAHEAD = 8,
    STEPS_PER_ROW = 4 /* the cost of starting a row, beside its entries */
};

/* The rows that one thread has found and not yet added to the next level. */
typedef struct batch {
    int64_t count, rows[BATCH];
} batch;

static void flush(spg_frontier *self, batch *found)
{
    const int64_t first = __atomic_fetch_add(&self->next_count, found->count, __ATOMIC_RELAXED);
    memcpy(self->next_rows + first, found->rows, found->count * sizeof *found->rows);
    found->count = 0;
}

SPG_INLINE void collect(spg_frontier *self, batch *found, int64_t row)
{
    found->rows[found->count++] = row;
    if (found->count == BATCH)
        flush(self, found);
}

static void swap_levels(spg_frontier *self)
{
    int64_t *former = self->rows;
    self->rows = self->next_rows;
    self->count = self->next_count;
    self->next_rows = former;
    self->next_count = 0;
}

spg_status spg_frontier_create(int64_t rows, spg_frontier *frontier, spg_error *error)
{
    const int64_t words = spg_ceil_div(rows, 64);
    *frontier = (spg_frontier){.rows = spg_alloc(rows + 1, sizeof(int64_t)),
                               .next_rows = spg_alloc(rows + 1, sizeof(int64_t)),
                               .seen = spg_alloc_zeroed(words, sizeof(uint64_t)),
                               .next_seen = spg_alloc(words, sizeof(uint64_t)),
                               .edgeless = spg_alloc_zeroed(words, sizeof(uint64_t))};
    if (!frontier->rows || !frontier->next_rows || !frontier->seen || !frontier->next_seen ||
        !frontier->edgeless)
        return spg_out_of_memory(error);
    if (rows % 64 != 0)
        frontier->edgeless[words - 1] = ~UINT64_C(0) << rows % 64; /* past the last row */
    return SPG_OK;
}

void spg_frontier_release(spg_frontier *frontier)
{
    spg_free(frontier->rows);
    spg_free(frontier->next_rows);
    spg_free(frontier->seen);
    spg_free(frontier->next_seen);
    spg_free(frontier->edgeless);
    *frontier = (spg_frontier){0};
}

void spg_frontier_add(spg_frontier *frontier, int64_t row)
{
    if (!spg_has_bit(frontier->seen, row))
        frontier->rows[frontier->count++] = row;
    frontier->seen[row / 64] |= UINT64_C(1) << row % 64;
}

/* Marks a row as seen, and says whether the caller was the first to do so. */
SPG_INLINE bool claim(uint64_t *seen, uint64_t row)
{
    const uint64_t bit = UINT64_C(1) << row % 64;
    return !(SPG_PEEK(seen[row / 64]) & bit) &&
           !(__atomic_fetch_or(&seen[row / 64], bit, __ATOMIC_RELAXED) & bit);
}

SPG_INLINE void prefetch_coming(const spg_csr *forward, const spg_frontier *self, int64_t i)
{
    if (i + LOOKAHEAD + LOOKAHEAD >= self->count)
        return;
    spg_prefetch_index(forward->offsets, forward->wide, self->rows[i + LOOKAHEAD + LOOKAHEAD]);
    spg_prefetch_index(forward->indices, forward->wide,
                       spg_row_start(forward, self->rows[i + LOOKAHEAD]));
}

SPG_INLINE void push_rows(spg_csr forward, spg_frontier *self, int64_t begin, int64_t end,
                          batch *found)
{
    for (int64_t i = begin; i < end; i++) {
        prefetch_coming(&forward, self, i);
        SPG_FOR_NEIGHBOURS (v, &forward, self->rows[i])
            if (claim(self->seen, v))
                collect(self, found, v);
    }
}

/* Whether a neighbour is new cannot be predicted, so each is written down, and counted if it is.
 * The level has room for one row more than there are. */
SPG_INLINE void push_alone(spg_csr forward, spg_frontier *self)
{
    uint64_t *seen = self->seen;
    int64_t *next = self->next_rows, found = 0;
    for (int64_t i = 0; i < self->count; i++) {
        prefetch_coming(&forward, self, i);
        SPG_FOR_NEIGHBOURS (v, &forward, self->rows[i]) {
            const uint64_t word = seen[(uint64_t)v / 64], bit = UINT64_C(1) << (uint64_t)v % 64;
            next[found] = v;
            found += !(word & bit);
            seen[(uint64_t)v / 64] = word | bit;
        }
    }
    self->next_count = found;
}

static void push_in_team(spg_frontier *self, spg_csr forward)
{
    batch found;
    found.count = 0;
#pragma omp for schedule(dynamic) nowait
    for (int64_t begin = 0; begin < self->count; begin += ROWS_PER_TASK) {
        const int64_t end = spg_min_i64(begin + ROWS_PER_TASK, self->count);
        SPG_BY_WIDTH(push_rows, forward, self, begin, end, &found);
    }
    flush(self, &found);
}

void spg_frontier_push(spg_frontier *frontier, const spg_csr *forward, int64_t entries)
{
    const int threads = spg_threads_for(entries + STEPS_PER_ROW * frontier->count);
    if (threads == 1) { /* a long path has too many levels to open a region for each */
        SPG_BY_WIDTH(push_alone, *forward, frontier);
    } else {
#pragma omp parallel num_threads(threads)
        push_in_team(frontier, *forward);
    }
    swap_levels(frontier);
}

/* Pulls for the 64 rows of one word. `seen` does not change until all words are done. */
SPG_INLINE int64_t pull_word(spg_csr reverse, spg_frontier *self, int64_t word, batch *found)
{
    const uint64_t *seen = self->seen;
    uint64_t reached = 0, edgeless = self->edgeless[word];
    int64_t steps = 1;
    for (uint64_t open = ~(seen[word] | edgeless); open; open &= open - 1) {
        const int64_t row = 64 * word + __builtin_ctzll(open);
        const int64_t begin = spg_row_start(&reverse, row), end = spg_row_start(&reverse, row + 1);
        int64_t entry = begin;
        while (entry < end && !spg_has_bit(seen, spg_column_at(&reverse, entry)))
            entry++;
        reached |= entry < end ? open & -open : 0;
        edgeless |= begin == end ? open & -open : 0;
        steps += STEPS_PER_ROW + entry - begin;
    }
    self->edgeless[word] = edgeless;
    self->next_seen[word] = seen[word] | reached;
    for (; reached; reached &= reached - 1)
        collect(self, found, 64 * word + __builtin_ctzll(reached));
    return steps;
}

int64_t spg_frontier_pull(spg_frontier *frontier, const spg_csr *reverse)
{
    const int64_t words = spg_ceil_div(reverse->rows, 64);
    int64_t steps = 0;
#pragma omp parallel num_threads(spg_threads_for(reverse->rows + reverse->entries)) reduction(+ : steps)
    {
        batch found;
        found.count = 0;
#pragma omp for schedule(dynamic, WORDS_PER_TASK) nowait
        for (int64_t word = 0; word < words; word++)
            steps += SPG_BY_WIDTH(pull_word, *reverse, frontier, word, &found);
        flush(frontier, &found);
    }
    uint64_t *stale = frontier->seen;
    frontier->seen = frontier->next_seen;
    frontier->next_seen = stale;
    swap_levels(frontier);
    return steps;
}
