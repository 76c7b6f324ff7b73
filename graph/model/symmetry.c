#include "graph/model/symmetry.h"

#include "core/context.h"
#include "formats/tensor/entries.h"

enum {
    ROWS_PER_TASK = 1 << 12 /* few, since the first that finds an unpaired edge ends the search */
};

const spg_sparse *spg_out_edges_at_hand(const spg_graph *graph)
{
    return graph->undirected ? graph->in_edges : ((spg_graph *)graph)->out_edges;
}

SPG_INLINE bool has_mirror(const spg_csr *csr, int64_t row, int64_t entry)
{
    const double *weights = csr->values;
    const int64_t column = spg_column_at(csr, entry);
    if (!weights)
        return spg_has_entry(csr, column, row);
    const int64_t mirror = spg_csr_find(csr, column, row);
    return mirror >= 0 && weights[mirror] == weights[entry];
}

/* Counts 1 for each diagonal entry of these rows, and 2 for each entry below the diagonal. Returns
 * -1 as soon as an entry below the diagonal has no mirror. */
SPG_INLINE int64_t count_paired(spg_csr csr, int64_t begin, int64_t end)
{
    int64_t paired = 0;
    for (int64_t row = begin; row < end; row++) {
        const int64_t last = spg_row_start(&csr, row + 1);
        int64_t entry = spg_row_start(&csr, row);
        for (; entry < last && spg_column_at(&csr, entry) < row; entry++, paired += 2)
            if (!has_mirror(&csr, row, entry))
                return -1;
        paired += entry < last && spg_column_at(&csr, entry) == row;
    }
    return paired;
}

static bool is_symmetric(spg_csr csr)
{
    int64_t paired = 0;
    bool refuted = false;
#pragma omp parallel for num_threads(spg_threads_for(csr.entries)) schedule(dynamic) reduction(+ : paired)
    for (int64_t begin = 0; begin < csr.rows; begin += ROWS_PER_TASK) {
        if (SPG_PEEK(refuted))
            continue;
        const int64_t end = spg_min_i64(begin + ROWS_PER_TASK, csr.rows);
        const int64_t found = csr.wide ? count_paired(spg_with_width(csr, true), begin, end)
                                       : count_paired(spg_with_width(csr, false), begin, end);
        if (found < 0)
            SPG_POKE(refuted, true);
        paired += found;
    }
    return !refuted && paired == csr.entries;
}

bool spg_in_edges_are_out_edges(const spg_graph *graph)
{
    if (!spg_out_edges_at_hand(graph) && is_symmetric(spg_csr_of(graph->in_edges))) {
        spg_sparse *shared = spg_sparse_retain(graph->in_edges), *absent = NULL;
        if (!atomic_compare_exchange_strong(&((spg_graph *)graph)->out_edges, &absent, shared))
            spg_sparse_release(shared); /* another thread was first */
    }
    return spg_out_edges_at_hand(graph) == graph->in_edges;
}

bool spg_graph_is_symmetric(const spg_graph *graph)
{
    return graph->undirected || is_symmetric(spg_csr_of(graph->in_edges));
}
