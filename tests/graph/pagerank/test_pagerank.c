#include "core/random.h"
#include "formats/tensor/indices.h"
#include "graph/pagerank/gauss_seidel.h"
#include "tests/graph/sketch.h"

#include <pthread.h>
#include <string.h>

/* The definition, iterated far past any tolerance. */
static void rank_by_definition(const sketch *drawn, double damping, const double *restart,
                               int steps, double *ranks)
{
    for (int node = 0; node < SKETCH_NODES; node++)
        ranks[node] = 1.0 / SKETCH_NODES;
    for (int step = 0; step < steps; step++) {
        double next[SKETCH_NODES] = {0};
        for (int source = 0; source < SKETCH_NODES; source++) {
            double out = 0;
            for (int target = 0; target < SKETCH_NODES; target++)
                out += drawn->weight[target][source];
            for (int target = 0; target < SKETCH_NODES; target++)
                next[target] +=
                    ranks[source] *
                    ((1 - damping) * restart[target] +
                     damping * (out > 0 ? drawn->weight[target][source] / out : restart[target]));
        }
        memcpy(ranks, next, sizeof next);
    }
}

static double distance_to(const spg_tensor *ranks, const double *expected)
{
    double distance = 0;
    long double sum = 0;
    for (int64_t node = 0; node < spg_tensor_numel(ranks); node++) {
        distance += fabs(cell_of(ranks, node, 0) - expected[node]);
        sum += cell_of(ranks, node, 0);
        if (cell_of(ranks, node, 0) < 0)
            ck_abort_msg("a rank is negative");
    }
    ck_assert_double_eq_tol((double)sum, 1, 1e-12);
    return distance;
}

START_TEST(the_error_is_within_the_proved_bound)
{
    static const double DAMPINGS[] = {0, 0.5, 0.85, 0.99}, TOLERANCES[] = {1e-2, 1e-6, 1e-11};
    sketch drawn;
    spg_smallest_gauss_seidel = _i < 24 ? INT64_MAX : 0;
    spg_narrow_index_limit = _i % 5 == 0 ? 0 : INT32_MAX;
    draw_sketch(_i, _i % 2, &drawn);
    const bool personal = _i % 3 == 0;
    double restart[SKETCH_NODES], exact[SKETCH_NODES];
    for (int node = 0; node < SKETCH_NODES; node++)
        restart[node] = personal ? 0.75 * (node == 7) + 0.25 * (node == 0) : 1.0 / SKETCH_NODES;
    spg_tensor *weights, *ranks;
    ASSERT_OK(spg_tensor_copy_from(restart, SPG_FLOAT64, 1, (int64_t[]){SKETCH_NODES}, &weights,
                                   &test_error));

    spg_pagerank_options options = SPG_PAGERANK_OPTIONS_INIT;
    options.personalization = personal ? weights : NULL;
    options.damping = DAMPINGS[_i / 6 % 4];
    rank_by_definition(&drawn, options.damping, restart, 4000, exact);
    for (size_t i = 0; i < SPG_COUNT_OF(TOLERANCES); i++) {
        spg_convergence convergence;
        options.tolerance = TOLERANCES[i];
        ASSERT_OK(spg_pagerank(drawn.graph, &options, &ranks, &convergence, &test_error));
        ck_assert_double_le(convergence.error_bound, options.tolerance);
        ck_assert_double_le(distance_to(ranks, exact), convergence.error_bound + 1e-13);
        spg_tensor_release(ranks);
    }
    options.iterations = 3;
    rank_by_definition(&drawn, options.damping, restart, 3, exact);
    ASSERT_OK(spg_pagerank(drawn.graph, &options, &ranks, NULL, &test_error));
    ck_assert_double_le(distance_to(ranks, exact), 1e-14);
    spg_tensor_release(ranks), spg_tensor_release(weights), spg_graph_release(drawn.graph);
}
END_TEST

/* Rank from one source creeps round a ring a node a step, which no extrapolation can hasten. */
START_TEST(a_ring_converges_about_as_plain_steps_would)
{
    enum {
        NODES = 500
    };
    int64_t sources[NODES], targets[NODES];
    double exact[NODES];
    spg_smallest_gauss_seidel = _i ? 0 : INT64_MAX;
    for (int node = 0; node < NODES; node++) {
        sources[node] = node;
        targets[node] = (node + 1) % NODES;
        exact[node] = 0.15 * pow(0.85, node) / (1 - pow(0.85, NODES));
    }
    spg_graph *graph;
    spg_tensor *restart, *ranks;
    spg_convergence convergence;
    ASSERT_OK(make_graph(NODES, sources, targets, NULL, NULL, &graph));
    ASSERT_OK(spg_tensor_copy_from((double[NODES]){5}, SPG_FLOAT64, 1, (int64_t[]){NODES}, &restart,
                                   &test_error));
    spg_pagerank_options options = SPG_PAGERANK_OPTIONS_INIT;
    options.personalization = restart;
    ASSERT_OK(spg_pagerank(graph, &options, &ranks, &convergence, &test_error));
    ck_assert_double_le(distance_to(ranks, exact), 1e-6);
    ck_assert_int_le(convergence.iterations, 125); /* plain steps take 100 */
    spg_tensor_release(ranks);

    options.max_iterations = 3;
    ASSERT_FAILS(spg_pagerank(graph, &options, &ranks, &convergence, &test_error),
                 SPG_ERROR_NOT_CONVERGED, "after 3 iterations");
    ck_assert_double_le(distance_to(ranks, exact), convergence.error_bound);
    spg_tensor_release(ranks), spg_tensor_release(restart), spg_graph_release(graph);
}
END_TEST

/* Large enough for several waves. The last variant restarts at a few nodes. */
START_TEST(gauss_seidel_in_waves_keeps_its_bound)
{
    spg_graph *graph;
    spg_tensor *exact, *ranks, *restart;
    spg_convergence convergence;
    ASSERT_OK(_i == 0   ? spg_generate_grid(300, 400, &graph, &test_error)
              : _i == 1 ? spg_generate_communities(50000, 200, 12, 0.05, 1, &graph, &test_error)
                        : spg_generate_kronecker(16, 12, 1, &graph, &test_error));
    ASSERT_OK(
        spg_zeros(SPG_FLOAT64, 1, (int64_t[]){spg_graph_node_count(graph)}, &restart, &test_error));
    for (int node = 0; node < 9; node++)
        ((double *)spg_tensor_mutable_data(restart))[node] = node;
    spg_pagerank_options options = SPG_PAGERANK_OPTIONS_INIT;
    options.personalization = _i == 3 ? restart : NULL;
    options.iterations = 120; /* 2 · 0.85^120 is under 1e-8 */
    ASSERT_OK(spg_pagerank(graph, &options, &exact, NULL, &test_error));
    options.iterations = -1;
    ASSERT_OK(spg_pagerank(graph, &options, &ranks, &convergence, &test_error));
    ck_assert_double_le(convergence.error_bound, options.tolerance);
    ck_assert_double_le(distance_to(ranks, spg_tensor_data(exact)), convergence.error_bound + 1e-8);
    ck_assert_int_le(convergence.iterations, 24);
    spg_tensor_release(exact), spg_tensor_release(ranks), spg_tensor_release(restart);
    spg_graph_release(graph);
}
END_TEST

/* Many of these nodes are isolated. Plain sweeps take 11 passes, while the teleport mass
 * converges. */
START_TEST(isolated_nodes_cost_no_passes)
{
    spg_graph *graph;
    spg_tensor *ranks;
    spg_convergence convergence;
    ASSERT_OK(spg_generate_kronecker(17, 4, 1, &graph, &test_error));
    ASSERT_OK(spg_pagerank(graph, NULL, &ranks, &convergence, &test_error));
    ck_assert_int_le(convergence.iterations, 9);
    spg_tensor_release(ranks), spg_graph_release(graph);
}
END_TEST

/* Its leaves dangle, but are not isolated. Solving for their teleport mass too would take 13
 * passes. */
START_TEST(a_random_tree_takes_few_passes)
{
    enum {
        EDGES = 149999
    };
    static int64_t parents[EDGES], children[EDGES];
    for (int64_t edge = 0; edge < EDGES; edge++) {
        parents[edge] = (int64_t)(spg_mix(edge) % (uint64_t)(edge + 1));
        children[edge] = edge + 1;
    }
    spg_graph *graph;
    spg_tensor *ranks;
    spg_convergence convergence;
    ASSERT_OK(make_graph(EDGES, parents, children, NULL, NULL, &graph));
    ASSERT_OK(spg_pagerank(graph, NULL, &ranks, &convergence, &test_error));
    ck_assert_int_le(convergence.iterations, 10);
    spg_tensor_release(ranks), spg_graph_release(graph);
}
END_TEST

/* A band of many waves, whose blocks are conflict-free. The uneven one has rows of several lengths,
 * and a few far edges. */
static spg_graph *make_band(bool uneven)
{
    enum {
        NODES = 200000,
        EDGES = 4 * NODES,
        WIDTH = 300
    };
    static const int64_t REACHES[] = {1, NODES - 1, WIDTH, NODES - WIDTH};
    static int64_t sources[EDGES], targets[EDGES];
    spg_graph *graph;
    for (int64_t edge = 0; edge < EDGES; edge++) {
        const uint64_t noise = spg_mix(edge);
        const int64_t reach =
            edge % 9973 == 0 && uneven ? (int64_t)(noise % NODES) : REACHES[edge % 4];
        sources[edge] = edge / 4;
        targets[edge] = (edge / 4 + (noise % (uneven ? 3 : 499) == 0 ? 2 : reach)) % NODES;
    }
    ASSERT_OK(make_graph(EDGES, sources, targets, NULL, NULL, &graph));
    return graph;
}

START_TEST(a_band_gets_the_same_bits_at_any_thread_count)
{
    spg_graph *graph = make_band(_i);
    spg_tensor *first, *ranks;
    spg_set_num_threads(1);
    ASSERT_OK(spg_pagerank(graph, NULL, &first, NULL, &test_error));
    for (int threads = 2; threads <= 7; threads += 5) {
        spg_set_num_threads(threads);
        ASSERT_OK(spg_pagerank(graph, NULL, &ranks, NULL, &test_error));
        assert_same_bits(ranks, first);
        spg_tensor_release(ranks);
    }
    spg_tensor_release(first), spg_graph_release(graph);
}
END_TEST

START_TEST(weights_beyond_float32_skip_gauss_seidel)
{
    spg_graph *graph;
    spg_tensor *ranks;
    spg_smallest_gauss_seidel = 0;
    ASSERT_OK(make_graph(3, (int64_t[]){0, 1, 2}, (int64_t[]){1, 2, 0},
                         (double[]){1e-200, 1, 1e200}, NULL, &graph));
    ASSERT_OK(spg_pagerank(graph, NULL, &ranks, NULL, &test_error));
    for (int node = 0; node < 3; node++)
        ck_assert_double_eq_tol(cell_of(ranks, node, 0), 1 / 3.0, 1e-12);
    spg_tensor_release(ranks), spg_graph_release(graph);
}
END_TEST

static spg_status rank_past_gauss_seidel(void *graph)
{
    spg_tensor *ranks = NULL;
    spg_pagerank_options options = SPG_PAGERANK_OPTIONS_INIT;
    options.tolerance = 1e-10;
    const spg_status status = spg_pagerank(graph, &options, &ranks, NULL, &test_error);
    spg_tensor_release(ranks);
    return status;
}

START_TEST(gauss_seidel_survives_allocation_failures)
{
    sketch drawn;
    spg_smallest_gauss_seidel = 0;
    draw_sketch(1, true, &drawn);
    ASSERT_OK(rank_past_gauss_seidel(drawn.graph)); /* fills the graph's caches */
    assert_survives_allocation_failures(rank_past_gauss_seidel, drawn.graph);
    spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(bad_weights_and_options_are_refused)
{
    static const double WEIGHTS[] = {-1, NAN, INFINITY};
    spg_graph *graph;
    spg_tensor *ranks, *zeros;
    for (size_t i = 0; i < SPG_COUNT_OF(WEIGHTS); i++) {
        ASSERT_OK(make_graph(2, (int64_t[]){0, 2}, (int64_t[]){1, 1}, (double[]){1, WEIGHTS[i]},
                             NULL, &graph));
        ASSERT_FAILS(spg_pagerank(graph, NULL, &ranks, NULL, &test_error), SPG_ERROR_INPUT,
                     "from \"2\" to \"1\"");
        spg_graph_release(graph);
    }
    ASSERT_OK(make_graph(1, (int64_t[]){0}, (int64_t[]){1}, NULL, NULL, &graph));
    ASSERT_OK(spg_zeros(SPG_FLOAT32, 1, (int64_t[]){2}, &zeros, &test_error));
    spg_pagerank_options options = SPG_PAGERANK_OPTIONS_INIT;
    options.personalization = zeros;
    ASSERT_FAILS(spg_pagerank(graph, &options, &ranks, NULL, &test_error), SPG_ERROR_INPUT,
                 "sum to 0");
    options.damping = 1;
    ASSERT_FAILS(spg_pagerank(graph, &options, &ranks, NULL, &test_error), SPG_ERROR_ARGUMENT,
                 "damping");
    spg_tensor_release(zeros), spg_graph_release(graph);
}
END_TEST

typedef struct worker {
    const spg_graph *graph;
    int threads;
    spg_tensor *ranks;
    spg_status status;
} worker;

static void *rank_on_own_team(void *argument)
{
    worker *self = argument;
    spg_set_num_threads(self->threads);
    self->status = spg_pagerank(self->graph, NULL, &self->ranks, NULL, NULL);
    return NULL;
}

/* The graph's caches are still empty when the threads start, so they race to fill them. */
START_TEST(threads_share_a_graph_and_get_the_same_bits)
{
    spg_graph *pattern, *graph;
    spg_tensor *weights;
    spg_sparse *weighted;
    ASSERT_OK(spg_generate_kronecker(16, 8, 1, &pattern, &test_error));
    ASSERT_OK(spg_rand(SPG_FLOAT64, 1, (int64_t[]){spg_graph_edge_count(pattern)}, 2, &weights,
                       &test_error));
    ASSERT_OK(spg_sparse_with_values(adjacency_of(pattern), weights, &weighted, &test_error));
    ASSERT_OK(spg_graph_from_adjacency(weighted, NULL, NULL, &graph, &test_error));
    worker workers[] = {{.threads = 1}, {.threads = 2}, {.threads = 7}};
    pthread_t threads[SPG_COUNT_OF(workers)];
    for (size_t i = 0; i < SPG_COUNT_OF(workers); i++) {
        workers[i].graph = _i ? graph : pattern;
        ck_assert_int_eq(pthread_create(&threads[i], NULL, rank_on_own_team, &workers[i]), 0);
    }
    for (size_t i = 0; i < SPG_COUNT_OF(workers); i++) {
        pthread_join(threads[i], NULL);
        ASSERT_OK(workers[i].status);
        assert_same_bits(workers[0].ranks, workers[i].ranks);
    }
    for (size_t i = 0; i < SPG_COUNT_OF(workers); i++)
        spg_tensor_release(workers[i].ranks);
    spg_graph_release(pattern), spg_graph_release(graph), spg_tensor_release(weights),
        spg_sparse_release(weighted);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_error_is_within_the_proved_bound, 0, 48);
    tcase_add_loop_test(tests, a_ring_converges_about_as_plain_steps_would, 0, 2);
    tcase_add_loop_test(tests, gauss_seidel_in_waves_keeps_its_bound, 0, 4);
    tcase_add_test(tests, isolated_nodes_cost_no_passes);
    tcase_add_test(tests, a_random_tree_takes_few_passes);
    tcase_add_loop_test(tests, a_band_gets_the_same_bits_at_any_thread_count, 0, 2);
    tcase_add_test(tests, weights_beyond_float32_skip_gauss_seidel);
    tcase_add_test(tests, gauss_seidel_survives_allocation_failures);
    tcase_add_test(tests, bad_weights_and_options_are_refused);
    tcase_add_loop_test(tests, threads_share_a_graph_and_get_the_same_bits, 0, 2);
}
