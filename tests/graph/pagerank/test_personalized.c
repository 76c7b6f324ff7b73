/* Personalised PageRank, against plain power steps and against itself. */
#include "tests/graph/sketch.h"

#include "core/memory.h"
#include "graph/model/permutation.h"

typedef struct ranking {
    spg_tensor *nodes, *ranks;
    spg_convergence convergence;
} ranking;

static const spg_personalized_options DEFAULTS = SPG_PERSONALIZED_OPTIONS_INIT;

static spg_tensor *list_of(const int64_t *nodes, int64_t count)
{
    spg_tensor *list;
    ASSERT_OK(spg_tensor_copy_from(nodes, SPG_INT64, 1, &count, &list, &test_error));
    return list;
}

/* From the nodes 0 to `count` - 1. */
static spg_status try_ranking(const spg_graph *graph, int64_t count, int64_t top,
                              const spg_personalized_options *options, ranking *found)
{
    int64_t first[100];
    spg_tensor *sources = NULL;
    for (int64_t i = 0; i < count; i++)
        first[i] = i;
    *found = (ranking){0};
    spg_status status = spg_tensor_copy_from(first, SPG_INT64, 1, &count, &sources, &test_error);
    if (status == SPG_OK)
        status = spg_personalized_pagerank(graph, sources, top, options, &found->nodes,
                                           &found->ranks, &found->convergence, &test_error);
    spg_tensor_release(sources);
    return status;
}

static void release_ranking(ranking found)
{
    spg_tensor_release(found.nodes);
    spg_tensor_release(found.ranks);
}

static spg_tensor *exact_ranks(const spg_graph *graph, int64_t source, double damping)
{
    spg_pagerank_options options = SPG_PAGERANK_OPTIONS_INIT;
    spg_tensor *restart, *ranks;
    ASSERT_OK(spg_zeros(SPG_FLOAT64, 1, &graph->nodes->count, &restart, &test_error));
    ((double *)spg_elements(restart))[source] = 1;
    options.personalization = restart;
    options.damping = damping;
    options.tolerance = 1e-13;
    options.max_iterations = 5000;
    ASSERT_OK(spg_pagerank(graph, &options, &ranks, NULL, &test_error));
    spg_tensor_release(restart);
    return ranks;
}

/* Of a row that lists every node: its L1 error, once its order has been checked. */
static double error_of(const spg_graph *graph, ranking found, int64_t source, double damping)
{
    spg_tensor *exact = exact_ranks(graph, source, damping);
    const int64_t count = graph->nodes->count;
    const int64_t *nodes = (int64_t *)spg_elements(found.nodes) + source * count;
    const double *ranks = (double *)spg_elements(found.ranks) + source * count;
    double error = 0;
    bool ordered = true;
    for (int64_t i = 0; i < count; i++) {
        error += fabs(ranks[i] - cell_of(exact, nodes[i], 0));
        ordered &= i == 0 || ranks[i - 1] > ranks[i] ||
                   (ranks[i - 1] == ranks[i] && nodes[i - 1] < nodes[i]);
    }
    ck_assert(ordered);
    spg_tensor_release(exact);
    return error;
}

static ranking assert_within_bound(const spg_graph *graph, int64_t sources,
                                   const spg_personalized_options *options)
{
    ranking found;
    ASSERT_OK(try_ranking(graph, sources, INT64_MAX, options, &found));
    if (options->approximate == 0)
        ck_assert_double_le(found.convergence.error_bound, options->tolerance);
    for (int64_t source = 0; source < sources; source++)
        ck_assert_double_le(error_of(graph, found, source, options->damping),
                            found.convergence.error_bound + 2e-13);
    return found;
}

static spg_graph *shuffled(const spg_graph *graph)
{
    spg_tensor *order;
    spg_graph *moved;
    ASSERT_OK(spg_randperm(SPG_INT64, graph->nodes->count, 5, &order, &test_error));
    ASSERT_OK(spg_graph_in_order(graph, order, &moved, &test_error));
    spg_tensor_release(order);
    return moved;
}

static spg_graph *kronecker(void)
{
    spg_graph *graph;
    ASSERT_OK(spg_generate_kronecker(11, 16, 1, &graph, &test_error));
    return graph;
}

START_TEST(small_graphs_meet_every_bound_on_each_back_end)
{
    const spg_backend backend = _i & 1 ? SPG_BACKEND_GRAPHBLAS : SPG_BACKEND_NATIVE;
    if (spg_set_backend(backend, NULL) != SPG_OK)
        return;
    spg_narrow_index_limit = _i & 4 ? 0 : spg_narrow_index_limit;
    sketch drawn;
    draw_sketch(_i, _i & 2, &drawn);
    const double settings[][3] = {{0.85, 1e-6}, {0.99, 1e-10},   {0, 1e-6},      {0.5, 0.3},
                                  {0.85, 1, 1}, {0.85, 1, 1e-3}, {0.9, 1, 1e-30}};
    for (size_t i = 0; i < SPG_COUNT_OF(settings); i++) {
        spg_personalized_options options = DEFAULTS;
        options.damping = settings[i][0];
        options.tolerance = settings[i][1];
        options.approximate = settings[i][2];
        release_ranking(assert_within_bound(drawn.graph, SKETCH_NODES, &options));
    }
    spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(batches_meet_the_bound_in_few_passes)
{
    spg_narrow_index_limit = _i == 1 ? 0 : spg_narrow_index_limit;
    spg_graph *plain = kronecker(), *graph = _i == 2 ? shuffled(plain) : spg_graph_retain(plain);
    spg_personalized_options options = DEFAULTS;
    options.tolerance = _i == 3 ? 1e-12 : 1e-6;
    spg_pretended_memory = _i == 4 ? 1 << 20 : 0; /* narrow batches */
    const ranking found = assert_within_bound(graph, 50, &options);
    ck_assert_int_gt(found.convergence.iterations, 0);
    ck_assert_int_lt(found.convergence.iterations, 30);
    release_ranking(found);
    spg_graph_release(graph);
    spg_graph_release(plain);
}
END_TEST

/* Extrapolation gains nothing on a cycle, and float32 cannot hold the weights. */
START_TEST(a_long_cycle_of_extreme_weights_converges)
{
    enum {
        COUNT = 300
    };
    int64_t sources[COUNT], targets[COUNT];
    double weights[COUNT];
    for (int64_t i = 0; i < COUNT; i++) {
        sources[i] = (i + 1) % COUNT;
        targets[i] = i;
        weights[i] = i % 2 ? 1e200 : 1e-200;
    }
    spg_graph *graph;
    spg_personalized_options options = DEFAULTS;
    options.damping = 0.97;
    ASSERT_OK(make_graph(COUNT, sources, targets, weights, NULL, &graph));
    const ranking found = assert_within_bound(graph, 2, &options);
    ck_assert_int_gt(found.convergence.iterations, 0);
    release_ranking(found);
    spg_graph_release(graph);
}
END_TEST

START_TEST(results_do_not_depend_on_the_thread_count)
{
    spg_graph *graph = kronecker();
    spg_personalized_options options = DEFAULTS;
    options.approximate = _i ? 1e-5 : 0;
    ranking one, many;
    spg_set_num_threads(1);
    ASSERT_OK(try_ranking(graph, 70, 9, &options, &one));
    spg_set_num_threads(5);
    ASSERT_OK(try_ranking(graph, 70, 9, &options, &many));
    assert_same_bits(one.nodes, many.nodes);
    assert_same_bits(one.ranks, many.ranks);
    release_ranking(one);
    release_ranking(many);
    spg_graph_release(graph);
}
END_TEST

START_TEST(a_push_keeps_ties_however_the_graph_is_stored)
{
    spg_graph *grid;
    spg_personalized_options options = DEFAULTS;
    options.approximate = _i ? 1e-5 : 0;
    ASSERT_OK(spg_generate_grid(300, 300, &grid, &test_error));
    spg_graph *moved = shuffled(grid);
    ranking plain, other;
    ASSERT_OK(try_ranking(grid, 1, 50, &options, &plain));
    ASSERT_OK(try_ranking(moved, 1, 50, &options, &other));
    ck_assert_int_eq(plain.convergence.iterations, 0);
    ck_assert(cell_of(plain.nodes, 0, 1) == 1 && cell_of(plain.nodes, 0, 2) == 300);
    ck_assert(cell_of(plain.ranks, 0, 1) == cell_of(plain.ranks, 0, 2));
    assert_same_bits(plain.nodes, other.nodes);
    assert_same_bits(plain.ranks, other.ranks);
    release_ranking(plain);
    release_ranking(other);
    spg_graph_release(grid);
    spg_graph_release(moved);
}
END_TEST

START_TEST(an_approximate_rank_falls_short_by_at_most_its_degree)
{
    spg_graph *grid;
    spg_personalized_options options = DEFAULTS;
    options.approximate = 1e-4;
    ASSERT_OK(spg_generate_grid(30, 30, &grid, &test_error));
    const ranking found = assert_within_bound(grid, 1, &options);
    spg_tensor *exact = exact_ranks(grid, 0, 0.85);
    for (int64_t i = 0; i < 900; i++) {
        const double shortfall =
            cell_of(exact, (int64_t)cell_of(found.nodes, 0, i), 0) - cell_of(found.ranks, 0, i);
        ck_assert(shortfall >= -1e-13 && shortfall <= 4 * options.approximate);
    }
    ck_assert_double_eq_tol(error_of(grid, found, 0, 0.85), found.convergence.error_bound, 1e-12);
    spg_tensor_release(exact);
    release_ranking(found);
    spg_graph_release(grid);
}
END_TEST

START_TEST(among_filters_the_whole_ranking)
{
    spg_graph *plain = kronecker(), *graph = shuffled(plain);
    spg_personalized_options options = DEFAULTS;
    options.approximate = _i ? 1e-5 : 0;
    ranking all, few;
    ASSERT_OK(try_ranking(graph, 12, INT64_MAX, &options, &all));
    spg_tensor *among = list_of((int64_t[]){2, 100, 100, 700, 1500}, 5);
    options.among = among;
    ASSERT_OK(try_ranking(graph, 12, 9, &options, &few));
    ck_assert_int_eq(spg_size_of(few.nodes, 1), 4);
    for (int64_t source = 0; source < 12; source++)
        for (int64_t i = 0, kept = 0; kept < 4; i++) {
            const double node = cell_of(all.nodes, source, i);
            if (node != 2 && node != 100 && node != 700 && node != 1500)
                continue;
            ck_assert(cell_of(few.nodes, source, kept) == node);
            ck_assert(cell_of(few.ranks, source, kept++) == cell_of(all.ranks, source, i));
        }
    release_ranking(all);
    release_ranking(few);
    spg_tensor_release(among);
    spg_graph_release(graph);
    spg_graph_release(plain);
}
END_TEST

START_TEST(too_few_passes_still_give_a_true_bound)
{
    spg_graph *graph = kronecker();
    spg_personalized_options options = DEFAULTS;
    options.max_iterations = 1 + _i;
    ranking found;
    ASSERT_FAILS(try_ranking(graph, 12, INT64_MAX, &options, &found), SPG_ERROR_NOT_CONVERGED,
                 "--max-iterations");
    ck_assert_int_eq(found.convergence.iterations, options.max_iterations);
    for (int64_t source = 0; source < 12; source++)
        ck_assert_double_le(error_of(graph, found, source, 0.85), found.convergence.error_bound);
    release_ranking(found);
    spg_graph_release(graph);
}
END_TEST

static bool cancel(const char *task, double fraction, void *listener)
{
    (void)task, (void)fraction, (void)listener;
    return false;
}

START_TEST(bad_arguments_are_refused)
{
    spg_graph *graph;
    ranking found;
    spg_personalized_options options = DEFAULTS;
    options.approximate = _i ? 1e-3 : 0;
    ASSERT_OK(make_graph(2, (int64_t[]){0, 1}, (int64_t[]){1, 0}, (double[]){1, -1}, NULL, &graph));
    ASSERT_FAILS(try_ranking(graph, 1, 1, &options, &found), SPG_ERROR_INPUT, "weighs -1");
    ASSERT_FAILS(try_ranking(graph, 3, 1, &options, &found), SPG_ERROR_INDEX, "sources[2] is 2");
    ASSERT_FAILS(try_ranking(graph, 1, 0, &options, &found), SPG_ERROR_ARGUMENT, "top");
    spg_graph_release(graph);
    graph = kronecker();
    ASSERT_OK(try_ranking(graph, 0, 1, &options, &found));
    release_ranking(found);
    spg_set_progress_callback(cancel, NULL);
    ASSERT_FAILS(try_ranking(graph, 1, 1, &options, &found), SPG_ERROR_CANCELLED, "ranking");
    options.approximate = NAN;
    ASSERT_FAILS(try_ranking(graph, 1, 1, &options, &found), SPG_ERROR_ARGUMENT, "approximate");
    spg_graph_release(graph);
}
END_TEST

static spg_status rank_slowly(void *graph)
{
    spg_personalized_options options = DEFAULTS;
    options.damping = 0.999; /* too slow for a push */
    ranking found;
    const spg_status status = try_ranking(graph, 3, 4, &options, &found);
    ck_assert(status != SPG_OK || found.convergence.iterations > 0);
    release_ranking(found);
    return status;
}

START_TEST(allocation_failures_are_survived)
{
    spg_graph *grid;
    ASSERT_OK(spg_generate_grid(5, 5, &grid, &test_error));
    ASSERT_OK(rank_slowly(grid)); /* fills the graph's caches */
    assert_survives_allocation_failures(rank_slowly, grid);
    spg_graph_release(grid);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, small_graphs_meet_every_bound_on_each_back_end, 0, 8);
    tcase_add_loop_test(tests, batches_meet_the_bound_in_few_passes, 0, 5);
    tcase_add_test(tests, a_long_cycle_of_extreme_weights_converges);
    tcase_add_loop_test(tests, results_do_not_depend_on_the_thread_count, 0, 2);
    tcase_add_loop_test(tests, a_push_keeps_ties_however_the_graph_is_stored, 0, 2);
    tcase_add_test(tests, an_approximate_rank_falls_short_by_at_most_its_degree);
    tcase_add_loop_test(tests, among_filters_the_whole_ranking, 0, 2);
    tcase_add_loop_test(tests, too_few_passes_still_give_a_true_bound, 0, 4);
    tcase_add_loop_test(tests, bad_arguments_are_refused, 0, 2);
    tcase_add_test(tests, allocation_failures_are_survived);
}
