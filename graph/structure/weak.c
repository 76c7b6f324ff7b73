/* Weak components by a union-find forest that all threads share. A root only ever goes under a
 * lower row, so a component ends with its lowest row at the root, in whatever order edges come.
 * Finding a root halves the path to it, which keeps even a long chain near linear.
 *
 * As in Afforest (Sutton, Ben-Nun and Barak, 2018), a few edges of each row go first. They join
 * most of a large component, and once the trees are flattened, nearly all other edges are seen at
 * a glance to have both ends under one root. */
#include "graph/structure/components.h"

enum {
    FIRST_EDGES = 2,
    ROWS_AHEAD = 8,
    ENTRIES_AHEAD = 32,
    TASKS_PER_THREAD = 8
};

SPG_INLINE int64_t find_root(int64_t *parents, int64_t row)
{
    for (;;) {
        const int64_t parent = SPG_PEEK(parents[row]), grandparent = SPG_PEEK(parents[parent]);
        if (parent == grandparent)
            return parent;
        SPG_POKE(parents[row], grandparent);
        row = grandparent;
    }
}

/* Returns the root of the joined tree. */
SPG_INLINE int64_t join(int64_t *parents, int64_t a, int64_t b)
{
    for (;;) {
        a = find_root(parents, a);
        b = find_root(parents, b);
        const int64_t low = spg_min_i64(a, b);
        int64_t high = spg_max_i64(a, b);
        if (low == high || __atomic_compare_exchange_n(&parents[high], &high, low, false,
                                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return low;
    }
}

/* Joins by each row's first edges, or by all its others. */
SPG_INLINE void join_rows(spg_csr in, int64_t begin, int64_t end, bool first, int64_t *parents)
{
    for (int64_t row = begin; row < end; row++) {
        const int64_t start = spg_row_start(&in, row), stop = spg_row_start(&in, row + 1);
        const int64_t middle = spg_min_i64(start + FIRST_EDGES, stop), last = first ? middle : stop;
        int64_t root = SPG_PEEK(parents[row]);
        for (int64_t entry = first ? start : middle; entry < last; entry++) {
            const int64_t ahead =
                first ? spg_row_start(&in, spg_min_i64(row + ROWS_AHEAD, end)) + entry - start
                      : entry + ENTRIES_AHEAD;
            if (ahead < in.entries)
                __builtin_prefetch(parents + spg_column_at(&in, ahead));
            const int64_t other = SPG_PEEK(parents[spg_column_at(&in, entry)]);
            if (other != root)
                root = join(parents, root, other);
        }
    }
}

static void join_all(spg_csr in, bool first, int64_t *parents)
{
    const int threads = spg_threads_for(in.rows + in.entries), tasks = TASKS_PER_THREAD * threads;
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int task = 0; task < tasks; task++) {
        const int64_t begin = spg_csr_share_start(&in, task, tasks);
        const int64_t end = spg_csr_share_start(&in, task + 1, tasks);
        if (in.wide)
            join_rows(spg_with_width(in, true), begin, end, first, parents);
        else
            join_rows(spg_with_width(in, false), begin, end, first, parents);
    }
}

/* Puts each row right under its root. Parents only fall here, so no thread undoes another's work.
 */
static void flatten(int64_t *parents, int64_t rows)
{
#pragma omp parallel for num_threads(spg_threads_for(rows))
    for (int64_t row = 0; row < rows; row++) {
        int64_t root = SPG_PEEK(parents[row]);
        for (int64_t above; (above = SPG_PEEK(parents[root])) != root; root = above)
            spg_lower_shared(&parents[root], SPG_PEEK(parents[above]));
        SPG_POKE(parents[row], root);
    }
}

spg_status spg_weak_components(const spg_graph *graph, int64_t *leaders, spg_error *error)
{
    const spg_csr in = spg_csr_of(graph->in_edges);
#pragma omp parallel for num_threads(spg_threads_for(in.rows))
    for (int64_t row = 0; row < in.rows; row++)
        leaders[row] = row;
    for (int pass = 0; pass < 2; pass++) {
        SPG_TRY(spg_progress("connecting", pass / 2.0, error));
        join_all(in, pass == 0, leaders);
        flatten(leaders, in.rows);
    }
    return SPG_OK;
}
