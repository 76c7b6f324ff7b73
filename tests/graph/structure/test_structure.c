#include "tests/graph/example.h"

static void name_components(bool strong, double *firsts)
{
    bool reaches[NODES][NODES];
    for (int u = 0; u < NODES; u++)
        for (int v = 0; v < NODES; v++)
            reaches[u][v] = u == v || has_edge(u, v) || (!strong && has_edge(v, u));
    for (int via = 0; via < NODES; via++)
        for (int u = 0; u < NODES; u++)
            for (int v = 0; v < NODES; v++)
                reaches[u][v] |= reaches[u][via] && reaches[via][v];
    for (int u = 0; u < NODES; u++)
        for (int v = u; v >= 0; v--)
            if (reaches[u][v] && reaches[v][u])
                firsts[u] = v;
}

START_TEST(components_are_named_after_their_first_nodes)
{
    draw_example(_i);
    for (int connection = SPG_CONNECTION_WEAK; connection <= SPG_CONNECTION_STRONG; connection++) {
        double expected[NODES];
        spg_tensor *result;
        name_components(connection == SPG_CONNECTION_STRONG, expected);
        ASSERT_OK(spg_components(drawn.graph, connection, &result, &test_error));
        expect_by_node(result, expected);
    }
    spg_graph_release(drawn.graph);
}
END_TEST

static bool are_neighbours(int u, int v)
{
    return u != v && (has_edge(u, v) || has_edge(v, u));
}

START_TEST(coefficients_count_the_edges_between_neighbours)
{
    double expected[NODES];
    int64_t corners = 0, triangles;
    spg_tensor *result;
    draw_example(_i);
    for (int node = 0; node < NODES; node++) {
        int pairs = 0, edges = 0;
        for (int u = 0; u < NODES; u++)
            for (int v = 0; v < NODES; v++)
                if (u != v && are_neighbours(node, u) && are_neighbours(node, v)) {
                    pairs++;
                    edges += has_edge(u, v);
                    corners += u < v && are_neighbours(u, v);
                }
        expected[node] = pairs > 0 ? (double)edges / pairs : 0;
    }
    ASSERT_OK(spg_clustering_coefficient(drawn.graph, &result, &triangles, &test_error));
    expect_by_node(result, expected);
    ck_assert_int_eq(3 * triangles, corners);
    spg_graph_release(drawn.graph);
}
END_TEST

/* Few of a real graph's rows share a slot of the hash table; here all of a clique's do. */
START_TEST(a_clique_is_found_among_colliding_rows)
{
    enum {
        MEMBERS = 12,
        APART = 1 << 13
    };
    int64_t sources[MEMBERS * MEMBERS], targets[MEMBERS * MEMBERS], count = 0, triangles;
    for (int64_t u = 0; u < MEMBERS; u++)
        for (int64_t v = u == MEMBERS - 1; v < u; v++, count++) /* one edge is missing */
            sources[count] = u * APART, targets[count] = v * APART;
    spg_graph *graph;
    spg_tensor *result;
    ASSERT_OK(make_graph(count, sources, targets, NULL, NULL, &graph));
    ASSERT_OK(spg_clustering_coefficient(graph, &result, &triangles, &test_error));
    ck_assert_int_eq(triangles, MEMBERS * (MEMBERS - 1) * (MEMBERS - 2) / 6 - (MEMBERS - 2));
    ck_assert(cell_of(result, 0, 0) == 0.5);
    spg_tensor_release(result), spg_graph_release(graph);
}
END_TEST

START_TEST(an_unknown_connection_is_refused)
{
    spg_tensor *result;
    draw_example(0);
    ASSERT_FAILS(spg_components(drawn.graph, 2, &result, &test_error), SPG_ERROR_ARGUMENT,
                 "connection");
    spg_graph_release(drawn.graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, components_are_named_after_their_first_nodes, 0, EXAMPLES);
    tcase_add_loop_test(tests, coefficients_count_the_edges_between_neighbours, 0, EXAMPLES);
    tcase_add_test(tests, a_clique_is_found_among_colliding_rows);
    tcase_add_test(tests, an_unknown_connection_is_refused);
}
