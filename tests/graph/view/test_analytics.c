/* Each job against its definition, worked out the slow way on a dense matrix. */
#include "tests/graph/sketch.h"

#include "core/random.h"
#include "graph/model/permutation.h"

#include <string.h>

enum {
    NODES = 70, /* more than one word of bits */
    MOST_EDGES = 900,
    CASES = 48
};

typedef struct example {
    spg_graph *graph;
    double length[NODES][NODES]; /* [source][target]; infinite where there is no edge */
} example;

static example drawn;

static bool has_edge(int from, int to)
{
    return drawn.length[from][to] < INFINITY;
}

static void shuffle_rows(spg_graph **graph, uint64_t seed)
{
    spg_tensor *order;
    spg_graph *shuffled;
    ASSERT_OK(spg_randperm(SPG_INT64, NODES, seed, &order, &test_error));
    ASSERT_OK(spg_graph_in_order(*graph, order, &shuffled, &test_error));
    spg_tensor_release(order), spg_graph_release(*graph);
    *graph = shuffled;
}

/* Cases differ in density, index width and stored order, and are directed, undirected, or symmetric
 * without saying so. All have self-loops, repeats, isolated nodes and lengths of zero. */
static void draw(int which)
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

static void expect(spg_tensor *result, const double expected[NODES])
{
    ck_assert_int_eq(spg_tensor_numel(result), NODES);
    for (int node = 0; node < NODES; node++)
        ck_assert_msg(cell_of(result, node, 0) == expected[node], "node %d has %g, not %g", node,
                      cell_of(result, node, 0), expected[node]);
    spg_tensor_release(result);
}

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
    draw(_i);
    for (int count = 1; count <= 4; count += 3) { /* the second search finds the out-edges ready */
        bellman_ford(sources, count, false, expected);
        ASSERT_OK(spg_bfs(drawn.graph, sources, count, &result, &test_error));
        expect(result, expected);
        bellman_ford(sources, count, true, expected);
        ASSERT_OK(spg_sssp(drawn.graph, sources, count, &result, &test_error));
        expect(result, expected);
    }
    spg_graph_release(drawn.graph);
}
END_TEST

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
    draw(_i);
    for (int connection = SPG_CONNECTION_WEAK; connection <= SPG_CONNECTION_STRONG; connection++) {
        double expected[NODES];
        spg_tensor *result;
        name_components(connection == SPG_CONNECTION_STRONG, expected);
        ASSERT_OK(spg_components(drawn.graph, connection, &result, &test_error));
        expect(result, expected);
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
    draw(_i);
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
    expect(result, expected);
    ck_assert_int_eq(3 * triangles, corners);
    spg_graph_release(drawn.graph);
}
END_TEST

static void vote_once(double *labels)
{
    double chosen[NODES];
    for (int node = 0; node < NODES; node++) {
        int votes[NODES] = {0}, best = 0;
        for (int other = 0; other < NODES; other++)
            votes[(int)labels[other]] += has_edge(node, other) + has_edge(other, node);
        for (int label = 0; label < NODES; label++)
            best = votes[label] > votes[best] ? label : best;
        chosen[node] = votes[best] > 0 ? best : labels[node];
    }
    memcpy(labels, chosen, sizeof chosen);
}

START_TEST(labels_follow_the_votes)
{
    double labels[NODES];
    spg_communities_options options = SPG_COMMUNITIES_OPTIONS_INIT;
    draw(_i);
    for (int node = 0; node < NODES; node++)
        labels[node] = node;
    for (options.iterations = 0; options.iterations < 20; options.iterations++) {
        spg_tensor *result;
        ASSERT_OK(spg_communities(drawn.graph, options.iterations == 10 ? NULL : &options, &result,
                                  &test_error));
        expect(result, labels);
        vote_once(labels);
    }
    spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    spg_graph *graph;
    spg_tensor *result;
    const spg_communities_options backwards = {sizeof backwards, -1};
    ASSERT_OK(make_graph(2, (int64_t[]){0, 2}, (int64_t[]){1, 3}, (double[]){1, -2}, NULL, &graph));
    ASSERT_FAILS(spg_sssp(graph, (int64_t[]){0}, 1, &result, &test_error), SPG_ERROR_INPUT,
                 "from \"2\" to \"3\" weighs -2");
    ASSERT_FAILS(spg_sssp(graph, (int64_t[]){-1}, 1, &result, &test_error), SPG_ERROR_INDEX, "-1");
    ASSERT_FAILS(spg_bfs(graph, (int64_t[]){0, 4}, 2, &result, &test_error), SPG_ERROR_INDEX, "4");
    ASSERT_FAILS(spg_bfs(graph, NULL, 0, &result, &test_error), SPG_ERROR_ARGUMENT, "source");
    ASSERT_FAILS(spg_components(graph, 2, &result, &test_error), SPG_ERROR_ARGUMENT, "connection");
    ASSERT_FAILS(spg_communities(graph, &backwards, &result, &test_error), SPG_ERROR_ARGUMENT,
                 "iterations");
    spg_graph_release(graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, distances_are_the_least, 0, CASES);
    tcase_add_loop_test(tests, components_are_named_after_their_first_nodes, 0, CASES);
    tcase_add_loop_test(tests, coefficients_count_the_edges_between_neighbours, 0, CASES);
    tcase_add_loop_test(tests, labels_follow_the_votes, 0, CASES);
    tcase_add_test(tests, bad_arguments_are_refused);
}
