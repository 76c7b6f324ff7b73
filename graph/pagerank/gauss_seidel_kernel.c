/* The kernels of Gauss-Seidel PageRank: a pull SpMV over one block's in-edges, and vector
 * updates. */
#include "graph/pagerank/gauss_seidel_kernel.h"
#include "core/prefetch.h"

#include <string.h>

enum {
    /* Contributions are prefetched this many entries ahead, so that their cache misses overlap. */
    LOOKAHEAD = 64,
    ENTRIES_PER_LINE = SPG_CACHE_LINE / sizeof(int32_t),
    /* Sums run in this many lanes, which the compiler turns into vector code. */
    LANES = 8,
    /* Contributions within this many rows of a block are in the second-level cache. */
    NEAR = 1 << 15
};

/* With out-weights in this range, contributions stay within 2^-50 to 2^90, far from float32's
 * limits. */
static const double LIGHTEST = 0x1p-50, HEAVIEST = 0x1p50;

static double teleport_weight(const spg_gauss_seidel *state, int64_t row)
{
    return state->teleport ? state->teleport[row] : 1 / (double)state->in_edges.rows;
}

/* 1 or 0. Where many nodes dangle, a branch on it would mispredict at every other row. */
SPG_INLINE double dangles(double out_weight)
{
    static const double ANSWERS[] = {0, 1};
    return ANSWERS[out_weight <= 0];
}

bool spg_block_is_scattered(const spg_csr *csr, spg_row_block block)
{
    const int64_t begin = spg_row_start(csr, block.first_row),
                  end = spg_row_start(csr, block.end_row);
    bool far = false;
    for (int64_t entry = begin; entry < spg_min_i64(end, begin + ENTRIES_PER_LINE); entry++)
        far |= imaxabs(spg_column_at(csr, entry) - block.first_row) > NEAR;
    return far && end + LOOKAHEAD <= csr->entries;
}

/* With a uniform teleport vector, rank is about proportional to the in-degree. Starting there saves
 * about a pass. */
static double first_guess(const spg_gauss_seidel *state, int64_t row)
{
    const spg_csr *csr = &state->in_edges;
    if (state->teleport)
        return state->teleport[row] * (double)csr->rows;
    const double per_edge = state->damping * (double)csr->rows / (double)(csr->entries + 1);
    return 1 - state->damping + per_edge * (double)spg_row_length(csr, row);
}

double spg_first_teleport_mass(const spg_gauss_seidel *state)
{
    return (double)state->in_edges.rows * (state->teleport ? 1 : 1 - state->damping);
}

bool spg_block_start(const spg_gauss_seidel *state, spg_row_block block)
{
    bool fits = true;
    for (int64_t row = block.first_row; row < block.end_row; row++) {
        const double out = state->out_weights[row], signed_out = out - dangles(out);
        const float weight = (float)(signed_out < HEAVIEST ? signed_out : HEAVIEST);
        fits &= fabs(signed_out) > LIGHTEST && signed_out < HEAVIEST;
        state->weights[row] = weight;
        state->contributions[row] = (float)first_guess(state, row) / fabsf(weight);
    }
    return fits;
}

SPG_INLINE double flow_along(const spg_gauss_seidel *state, int64_t entry, bool plain,
                             bool prefetches)
{
    const spg_csr *csr = &state->in_edges;
    const bool wide = !plain && csr->wide;
    if (prefetches)
        __builtin_prefetch(state->contributions +
                           spg_index_at(csr->indices, wide, entry + LOOKAHEAD));
    const double contribution = state->contributions[spg_index_at(csr->indices, wide, entry)];
    return !plain && csr->values ? ((const double *)csr->values)[entry] * contribution
                                 : contribution;
}

SPG_INLINE void prefetch_entries(const spg_csr *csr, int64_t entry, bool plain)
{
    const bool wide = !plain && csr->wide;
    spg_prefetch_at(csr->indices, (entry + SPG_STREAM_LOOKAHEAD) * spg_index_size(wide));
    if (wide)
        spg_prefetch_at(csr->indices,
                        (entry + SPG_STREAM_LOOKAHEAD) * sizeof(int64_t) + SPG_CACHE_LINE);
    for (int line = 0; line < 2 && !plain && csr->values; line++)
        spg_prefetch_at(csr->values, (entry + SPG_STREAM_LOOKAHEAD) * sizeof(double) +
                                         (size_t)line * SPG_CACHE_LINE);
}

static void prefetch_rows(const void *vector, size_t size, spg_row_block block)
{
    for (size_t byte = block.first_row * size; byte < block.end_row * size; byte += SPG_CACHE_LINE)
        spg_prefetch_at(vector, byte);
}

/* An estimate of the next block's rows, for prefetching. */
static spg_row_block following(spg_row_block block)
{
    return (spg_row_block){.first_row = block.end_row,
                           .end_row = 2 * block.end_row - block.first_row};
}

SPG_INLINE double flow_into(const spg_gauss_seidel *state, int64_t row, bool plain, bool prefetches)
{
    const bool wide = !plain && state->in_edges.wide;
    const int64_t end = spg_index_at(state->in_edges.offsets, wide, row + 1);
    double sum = 0;
    for (int64_t entry = spg_index_at(state->in_edges.offsets, wide, row); entry < end;) {
        prefetch_entries(&state->in_edges, entry, plain);
        for (const int64_t stop = spg_min_i64(end, entry + ENTRIES_PER_LINE); entry < stop; entry++)
            sum += flow_along(state, entry, plain, prefetches);
    }
    return sum;
}

/* A loop for each row would mispredict its end, and drop the reads in flight. So one loop keeps a
 * running sum over all entries, and a row's flow is the difference of two. The last row, which may
 * be of any length, is summed apart. */
SPG_INLINE void gather_flows(const spg_gauss_seidel *state, spg_row_block block, float *flows,
                             bool plain, bool prefetches)
{
    const bool wide = !plain && state->in_edges.wide;
    const void *offsets = state->in_edges.offsets;
    const int64_t last_row = block.end_row - 1,
                  first = spg_index_at(offsets, wide, block.first_row);
    const int64_t count = spg_index_at(offsets, wide, last_row) - first;
    double running[SPG_BLOCK_WORK + 1], sum = running[0] = 0;
    int64_t i = 0;
    for (; i + ENTRIES_PER_LINE <= count; i += ENTRIES_PER_LINE) {
        prefetch_entries(&state->in_edges, first + i, plain);
        for (int64_t j = i; j < i + ENTRIES_PER_LINE;
             j += 2) { /* pairs halve the chain of additions */
            const double one = flow_along(state, first + j, plain, prefetches);
            const double both = one + flow_along(state, first + j + 1, plain, prefetches);
            running[j + 1] = sum + one;
            running[j + 2] = sum += both;
        }
    }
    for (; i < count; i++)
        running[i + 1] = sum += flow_along(state, first + i, plain, prefetches);
    double before = 0;
    for (int64_t row = block.first_row; row < last_row; row++) {
        const double after = running[spg_index_at(offsets, wide, row + 1) - first];
        *flows++ = (float)(after - before);
        before = after;
    }
    *flows = (float)flow_into(state, last_row, plain, prefetches);
}

static bool is_plain(const spg_csr *csr)
{
    return !csr->wide && !csr->values;
}

void spg_block_relax(const spg_gauss_seidel *state, spg_row_block block, double teleport_mass,
                     float *change)
{
    const spg_gauss_seidel own = *state; /* so that the compiler knows that no store changes it */
    float flows[SPG_BLOCK_WORK + 1];
    const bool prefetches = block.scattered;
    prefetch_rows(own.in_edges.offsets, spg_index_size(own.in_edges.wide), block);
    prefetch_rows(own.weights, sizeof(float), block);
    prefetch_rows(own.contributions, sizeof(float), block);
    prefetch_rows(change, sizeof(float), block);
    /* Each branch inlines a copy that is specialised for its constant arguments. */
    if (is_plain(&own.in_edges) && prefetches)
        gather_flows(&own, block, flows, true, true);
    else if (is_plain(&own.in_edges))
        gather_flows(&own, block, flows, true, false);
    else if (!own.in_edges.wide && prefetches)
        gather_flows(&own, block, flows, false, true);
    else
        gather_flows(&own, block, flows, false, prefetches);
    spg_block_relax_from(state, block, flows, teleport_mass, change);
}

double spg_flow_into(const spg_gauss_seidel *state, int64_t row)
{
    const spg_csr *csr = &state->in_edges;
    return flow_into(state, row, false, spg_row_start(csr, row + 1) + LOOKAHEAD <= csr->entries);
}

void spg_block_relax_from(const spg_gauss_seidel *state, spg_row_block block, const float *flows,
                          double teleport_mass, float *change)
{
    const spg_gauss_seidel own = *state;
    const float damping = (float)own.damping,
                even = (float)(teleport_mass / (double)own.in_edges.rows);
    for (int64_t row = block.first_row; row < block.end_row; row++) {
        const float teleported = own.teleport ? (float)(teleport_mass * own.teleport[row]) : even;
        change[row] =
            (damping * flows[row - block.first_row] + teleported) / fabsf(own.weights[row]) -
            own.contributions[row];
    }
}

/* Σ x·y, or Σ |x·y| if `of_sizes`. */
SPG_INLINE double dot(const float *x, const float *y, int64_t length, bool of_sizes)
{
    float lanes[LANES] = {0};
    double sum = 0;
    int64_t i = 0;
    for (; i + LANES <= length; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += of_sizes ? fabsf(x[i + lane] * y[i + lane]) : x[i + lane] * y[i + lane];
    for (; i < length; i++)
        sum += of_sizes ? fabsf(x[i] * y[i]) : x[i] * y[i];
    for (int lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

/* A dangling node's weight is −1, so the dangling mass is half of Σ |c·w| − Σ c·w. */
static spg_rank_sums sum_ranks(const float *contributions, const float *weights, int64_t rows)
{
    const double total = dot(contributions, weights, rows, true);
    return (spg_rank_sums){.total = total,
                           .dangling = (total - dot(contributions, weights, rows, false)) / 2};
}

spg_rank_sums spg_block_apply(const spg_gauss_seidel *state, spg_row_block block,
                              const float *change)
{
    float *contributions = state->contributions;
    for (int64_t row = block.first_row; row < block.end_row; row++) {
        const float contribution = contributions[row] + change[row];
        contributions[row] = contribution > 0 ? contribution : 0;
    }
    const int64_t rows = block.end_row - block.first_row;
    const float *weights = state->weights + block.first_row;
    spg_rank_sums sums = sum_ranks(contributions + block.first_row, weights, rows);
    sums.moved = dot(change + block.first_row, weights, rows, true);
    return sums;
}

void spg_block_gram(const spg_gauss_seidel *state, spg_row_block block,
                    double products[][SPG_SWEEPS_PER_CYCLE])
{
    const int64_t rows = block.end_row - block.first_row;
    const float *weights = state->weights + block.first_row;
    float moves[SPG_SWEEPS_PER_CYCLE][SPG_BLOCK_WORK + 1];
    prefetch_rows(state->weights, sizeof(float), following(block));
    for (int sweep = 0; sweep < SPG_SWEEPS_PER_CYCLE; sweep++) {
        const float *change = state->changes[sweep] + block.first_row;
        prefetch_rows(state->changes[sweep], sizeof(float), following(block));
        for (int64_t i = 0; i < rows; i++)
            moves[sweep][i] = weights[i] * change[i];
        for (int earlier = 0; earlier <= sweep; earlier++)
            products[sweep][earlier] = dot(moves[sweep], moves[earlier], rows, false);
    }
}

spg_rank_sums spg_block_mix(const spg_gauss_seidel *state, spg_row_block block, const float *undone)
{
    const int64_t rows = block.end_row - block.first_row;
    float *contributions = state->contributions + block.first_row, excess[SPG_BLOCK_WORK + 1];
    prefetch_rows(state->contributions, sizeof(float), following(block));
    prefetch_rows(state->weights, sizeof(float), following(block));
    memset(excess, 0, rows * sizeof *excess);
    for (int sweep = 1; sweep < SPG_SWEEPS_PER_CYCLE; sweep++) { /* all of the first change stays */
        const float *change = state->changes[sweep] + block.first_row, fraction = undone[sweep];
        prefetch_rows(state->changes[sweep], sizeof(float), following(block));
        for (int64_t i = 0; i < rows; i++)
            excess[i] += fraction * change[i];
    }
    for (int64_t i = 0; i < rows; i++) {
        const float contribution = contributions[i] - excess[i];
        contributions[i] = contribution > 0 ? contribution : 0;
    }
    return sum_ranks(contributions, state->weights + block.first_row, rows);
}

spg_rank_sums spg_block_exact_sums(const spg_gauss_seidel *state, spg_row_block block)
{
    spg_rank_sums sums = {0};
    for (int64_t row = block.first_row; row < block.end_row; row++) {
        const double out = state->out_weights[row], contribution = state->contributions[row];
        sums.total += contribution * out;
        sums.dangling += contribution * dangles(out);
        sums.returning += teleport_weight(state, row) *
                          dangles(out + (double)spg_row_length(&state->in_edges, row));
    }
    sums.total += sums.dangling;
    return sums;
}

SPG_INLINE double step_rows(const spg_gauss_seidel *state, spg_row_block block, spg_rank_sums sums,
                            double *ranks, bool plain, bool prefetches)
{
    const double scale = 1 / sums.total, following = state->damping * scale;
    const double teleport_mass = following * sums.dangling + (1 - state->damping);
    double moved = 0;
    for (int64_t row = block.first_row; row < block.end_row; row++) {
        const double out = state->out_weights[row];
        ranks[row] = following * flow_into(state, row, plain, prefetches) +
                     teleport_mass * teleport_weight(state, row);
        moved += fabs(ranks[row] - scale * state->contributions[row] * (out + dangles(out)));
    }
    return moved;
}

double spg_block_step(const spg_gauss_seidel *state, spg_row_block block, spg_rank_sums sums,
                      double *ranks)
{
    const spg_gauss_seidel own = *state;
    const bool prefetches = block.scattered;
    return is_plain(&own.in_edges) ? step_rows(&own, block, sums, ranks, true, prefetches)
                                   : step_rows(&own, block, sums, ranks, false, prefetches);
}
