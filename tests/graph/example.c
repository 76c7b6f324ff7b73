#include "tests/graph/example.h"

#include "core/random.h"
#include "graph/model/permutation.h"

example drawn;

static void shuffle_rows(spg_graph **graph, uint64_t seed)
{
    spg_tensor *order;
    spg_graph *shuffled;
    ASSERT_OK(spg_randperm(SPG_INT64, NODES, seed, &order, &test_error));
    ASSERT_OK(spg_graph_in_order(*graph, order, &shuffled, &test_error));
    spg_tensor_release(order), spg_graph_release(*graph);
    *graph = shuffled;
}

void draw_example(int which)
{
    const int count = (const int[]){40, 90, 200, MOST_EDGES}[which % 4], kind = which / 4 % 3;
    const spg_random stream = spg_random_stream(which, 0);
    int64_t sources[MOST_EDGES], targets[MOST_EDGES];
    double lengths[MOST_EDGES];
    for (int i = 0; i < NODES * NODES; i++)
        drawn.length[i / NODES][i % NODES] = INFINITY;
    for (uint64_t i = 0; i < (uint64_t)count; i++) {
        const bool mirrors = kind == 2 && i % 2 == 1;
        const int64_t u = i == 0 ? NODES - 1 : (int64_t)spg_random_below(stream, 3 * i, NODES - 3);
        const int64_t v = i % 20 == 2 ? u : (int64_t)spg_random_below(stream, 3 * i + 1, NODES - 3);
        sources[i] = mirrors ? targets[i - 1] : u;
        targets[i] = mirrors ? sources[i - 1] : v;
        lengths[i] = mirrors ? lengths[i - 1] : (double)spg_random_below(stream, 3 * i + 2, 9) / 7;
        double *there = &drawn.length[sources[i]][targets[i]];
        *there = fmin(*there, lengths[i]);
        if (kind == 1)
            drawn.length[targets[i]][sources[i]] = *there;
    }
    spg_graph_options options = SPG_GRAPH_OPTIONS_INIT;
    options.undirected = kind == 1;
    options.duplicates = SPG_DUPLICATES_MIN;
    options.symmetrize = SPG_SYMMETRIZE_MIN;
    if (which / 12 % 2)
        spg_narrow_index_limit = 0;
    ASSERT_OK(make_graph(count, sources, targets, lengths, &options, &drawn.graph));
    if (which / 24)
        shuffle_rows(&drawn.graph, which);
}

void expect_by_node(spg_tensor *result, const double expected[NODES])
{
    ck_assert_int_eq(spg_tensor_numel(result), NODES);
    for (int node = 0; node < NODES; node++)
        ck_assert_msg(cell_of(result, node, 0) == expected[node], "node %d has %g, not %g", node,
                      cell_of(result, node, 0), expected[node]);
    spg_tensor_release(result);
}
