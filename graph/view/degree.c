/* Degrees: sums over the rows and over the columns of the in-edge matrix. */
#include "graph/view/degree.h"

#include "graph/view/view.h"

enum {
    LOOKAHEAD = 64,
    /* A tally has a byte for each node, so these together are no larger than the degrees. */
    MOST_BYTE_TALLIES = 8
};

static double sum_rows(spg_csr in, spg_row_range rows, void *state)
{
    const double *weights = in.values;
    double *sums = state;
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const int64_t begin = spg_row_start(&in, row), end = spg_row_start(&in, row + 1);
        double sum = weights ? 0 : (double)(end - begin);
        for (int64_t entry = begin; weights && entry < end; entry++)
            sum += weights[entry];
        sums[row] = sum;
    }
    return 0;
}

static void tally(spg_csr csr, int64_t begin, int64_t end, double *sums)
{
    const double *weights = csr.values;
    memset(sums, 0, csr.columns * sizeof *sums);
    for (int64_t entry = begin; entry < end; entry++) {
        if (entry + LOOKAHEAD < end)
            __builtin_prefetch(sums + spg_column_at(&csr, entry + LOOKAHEAD), 1);
        sums[spg_column_at(&csr, entry)] += weights ? weights[entry] : 1;
    }
}

static spg_status sum_columns(const spg_csr *csr, double *sums, spg_error *error)
{
    /* Weights round, so their parts must not follow the thread count. Counts are exact. */
    const int threads = spg_threads_for(csr->entries);
    const int64_t worthwhile = spg_max_i64(1, csr->entries / (csr->columns + 1));
    const int64_t parts = spg_min_i64(spg_min_i64(SPG_MOST_TALLIES, worthwhile),
                                      csr->values ? SPG_MOST_TALLIES : threads);
    double *others = spg_alloc(csr->columns, (parts - 1) * sizeof *others);
    if (!others)
        return spg_out_of_memory(error);
#pragma omp parallel num_threads(threads)
    {
#pragma omp for
        for (int64_t part = 0; part < parts; part++)
            tally(*csr, spg_share_start(csr->entries, part, parts),
                  spg_share_start(csr->entries, part + 1, parts),
                  part == 0 ? sums : others + (part - 1) * csr->columns);
#pragma omp for
        for (int64_t column = 0; column < csr->columns; column++)
            for (int64_t part = 1; part < parts; part++)
                sums[column] += others[(part - 1) * csr->columns + column];
    }
    spg_free(others);
    return SPG_OK;
}

/* A byte that wraps round carries into the sum, which is exact in any order. */
SPG_INLINE void count_entries(const int32_t *columns, int64_t count, uint8_t *counts, double *sums,
                              bool shared)
{
    for (int64_t i = 0; i < count; i++) {
        const int32_t column = columns[i];
        const uint8_t counted =
            shared ? __atomic_add_fetch(counts + column, 1, __ATOMIC_RELAXED) : ++counts[column];
        if (counted == 0) {
#pragma omp atomic
            sums[column] += UINT8_MAX + 1;
        }
    }
}

/* Bytes need an eighth of the cache that sums do. Threads beyond the tallies share them. */
static spg_status count_columns(const spg_csr *csr, double *sums, spg_error *error)
{
    const int threads = spg_threads_for(csr->entries);
    const int64_t tallies = spg_min_i64(MOST_BYTE_TALLIES, threads), columns = csr->columns;
    uint8_t *counts = spg_alloc_zeroed(columns, tallies);
    if (!counts)
        return spg_out_of_memory(error);
#pragma omp parallel num_threads(threads)
    {
#pragma omp for
        for (int64_t column = 0; column < columns; column++)
            sums[column] = 0;
#pragma omp for
        for (int part = 0; part < threads; part++) {
            uint8_t *own = counts + part * tallies / threads * columns;
            const int64_t begin = spg_share_start(csr->entries, part, threads),
                          count = spg_share_start(csr->entries, part + 1, threads) - begin;
            const int32_t *share = (const int32_t *)csr->indices + begin;
            if (threads > tallies)
                count_entries(share, count, own, sums, true);
            else
                count_entries(share, count, own, sums, false);
        }
#pragma omp for
        for (int64_t column = 0; column < columns; column++) {
            int count = 0;
            for (int64_t i = 0; i < tallies; i++)
                count += counts[i * columns + column];
            sums[column] += count;
        }
    }
    spg_free(counts);
    return SPG_OK;
}

static spg_status compute_degree(const spg_graph *graph, spg_degree kind, spg_tensor **result,
                                 spg_error *error)
{
    spg_status status;
    const bool counted = kind == SPG_DEGREE_IN || kind == SPG_DEGREE_OUT;
    spg_csr csr = spg_in_edges(graph);
    if (counted)
        csr.values = NULL;
    spg_tensor *sums;
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, csr.rows, &sums, error));
    if (kind == SPG_DEGREE_IN || kind == SPG_DEGREE_IN_WEIGHT || graph->undirected)
        SPG_TRY_OR_CLEANUP(spg_for_rows(csr, sum_rows, spg_elements(sums),
                                        (spg_row_loop){.long_ranges = true}, error));
    else
        SPG_TRY_OR_CLEANUP((csr.values || csr.wide ? sum_columns : count_columns)(
            &csr, spg_elements(sums), error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(sums, counted ? SPG_INT64 : SPG_FLOAT64, result, error));
    (*result)->read_only = true;
cleanup:
    spg_tensor_release(sums);
    return status;
}

spg_status spg_cached_degree(const spg_graph *graph, spg_degree kind, const spg_tensor **degrees,
                             spg_error *error)
{
    _Atomic(spg_tensor *) *cache = &((spg_graph *)graph)->degrees[kind];
    if (!*cache) {
        spg_tensor *computed, *absent = NULL;
        SPG_TRY(compute_degree(graph, kind, &computed, error));
        if (!atomic_compare_exchange_strong(cache, &absent, computed))
            spg_tensor_release(computed); /* another thread was first */
    }
    *degrees = *cache;
    return SPG_OK;
}

spg_status spg_graph_degree(const spg_graph *graph, spg_degree kind, spg_tensor **result,
                            spg_error *error)
{
    if ((unsigned)kind >= SPG_DEGREE_KINDS)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not a kind of degree", (int)kind);
    const spg_tensor *degrees;
    SPG_TRY(spg_cached_degree(graph, kind, &degrees, error));
    SPG_TRY(spg_to_node_order(graph, degrees, result, error));
    if (spg_is_reordered(graph))
        (*result)->read_only = true;
    return SPG_OK;
}
