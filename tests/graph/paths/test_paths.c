#include "tests/graph/example.h"

static void bellman_ford(const int64_t *sources, int count, bool weighted, double *distances)
{
    for (int node = 0; node < NODES; node++)
        distances[node] = INFINITY;
    for (int i = 0; i < count; i++)
        distances[sources[i]] = 0;
    for (int step = 0; step < NODES * NODES * NODES; step++) {
        const int u = step / NODES % NODES, v = step % NODES;
        if (has_edge(u, v))
            distances[v] = fmin(distances[v], distances[u] + (weighted ? drawn.length[u][v] : 1));
    }
}

START_TEST(distances_are_the_least)
{
    const int64_t sources[] = {NODES - 1, 5, 5, 17};
    double expected[NODES];
    spg_tensor *result;
    draw_example(_i);
    for (int count = 1; count <= 4; count += 3) { /* the second search finds the out-edges ready */
        bellman_ford(sources, count, false, expected);
        ASSERT_OK(spg_bfs(drawn.graph, sources, count, &result, &test_error));
        expect_by_node(result, expected);
        bellman_ford(sources, count, true, expected);
        ASSERT_OK(spg_sssp(drawn.graph, sources, count, &result, &test_error));
        expect_by_node(result, expected);
    }
    spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    spg_graph *graph;
    spg_tensor *result;
    ASSERT_OK(make_graph(2, (int64_t[]){0, 2}, (int64_t[]){1, 3}, (double[]){1, -2}, NULL, &graph));
    ASSERT_FAILS(spg_sssp(graph, (int64_t[]){0}, 1, &result, &test_error), SPG_ERROR_INPUT,
                 "from \"2\" to \"3\" weighs -2");
    ASSERT_FAILS(spg_sssp(graph, (int64_t[]){-1}, 1, &result, &test_error), SPG_ERROR_INDEX, "-1");
    ASSERT_FAILS(spg_bfs(graph, (int64_t[]){0, 4}, 2, &result, &test_error), SPG_ERROR_INDEX, "4");
    ASSERT_FAILS(spg_bfs(graph, NULL, 0, &result, &test_error), SPG_ERROR_ARGUMENT, "source");
    spg_graph_release(graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, distances_are_the_least, 0, EXAMPLES);
    tcase_add_test(tests, bad_arguments_are_refused);
}
