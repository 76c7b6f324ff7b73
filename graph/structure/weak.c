/* Weak components by union-find, in the order of Afforest (Sutton, Ben-Nun and Barak, 2018).
 *
 * A first pass unites along a few edges of each row, which joins most of a large component. Once
 * the trees are flattened, one comparison shows that nearly every other edge has both ends under
 * one root. */
#include "graph/structure/components.h"
#include "graph/view/union_find.h"

enum {
    FIRST_EDGES = 2,
    ROWS_AHEAD = 8,
    ENTRIES_AHEAD = 32
};

/* Unites along each row's first edges, or along all its others. */
SPG_INLINE double unite_rows(spg_csr in, spg_row_range rows, bool first, int64_t *parents)
{
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const int64_t start = spg_row_start(&in, row), stop = spg_row_start(&in, row + 1);
        const int64_t middle = spg_min_i64(start + FIRST_EDGES, stop), last = first ? middle : stop;
        int64_t root = SPG_PEEK(parents[row]);
        for (int64_t entry = first ? start : middle; entry < last; entry++) {
            const int64_t ahead =
                first ? spg_row_start(&in, spg_min_i64(row + ROWS_AHEAD, rows.end)) + entry - start
                      : entry + ENTRIES_AHEAD;
            if (ahead < in.entries)
                __builtin_prefetch(parents + spg_column_at(&in, ahead));
            const int64_t other = SPG_PEEK(parents[spg_column_at(&in, entry)]);
            if (other != root)
                root = spg_unite(parents, root, other);
        }
    }
    return 0;
}

static double unite_first_edges(spg_csr in, spg_row_range rows, void *parents)
{
    return SPG_BY_WIDTH(unite_rows, in, rows, true, parents);
}

static double unite_other_edges(spg_csr in, spg_row_range rows, void *parents)
{
    return SPG_BY_WIDTH(unite_rows, in, rows, false, parents);
}

spg_status spg_weak_components(const spg_graph *graph, int64_t *leaders, spg_error *error)
{
    const spg_csr in = spg_in_edges(graph);
    spg_make_singletons(leaders, in.rows);
    /* Threads on nearby rows of a mesh would contend for the same parents. */
    spg_row_loop loop = {.task = "connecting", .passes = 2, .long_ranges = true};
    for (; loop.pass < loop.passes; loop.pass++) {
        SPG_TRY(spg_for_rows(in, loop.pass == 0 ? unite_first_edges : unite_other_edges, leaders,
                             loop, error));
        spg_flatten_forest(leaders, in.rows);
    }
    return SPG_OK;
}
