/* The dtype of the work, long sums and overflow, for tensors in memory. */
#include "tests/graph/sketch.h"

#include "formats/backend/backend.h"
#include "formats/native/describe.h"

static const spg_aggregation MEAN = SPG_AGGREGATE_MEAN;

/* Every other node has an edge to node 0. */
static spg_graph *make_star(int64_t nodes)
{
    spg_graph *star;
    int64_t *sources = calloc(nodes, sizeof *sources), *targets = calloc(nodes, sizeof *targets);
    for (int64_t i = 0; i < nodes - 1; i++)
        sources[i] = i + 1;
    ASSERT_OK(make_graph(nodes - 1, sources, targets, NULL, NULL, &star));
    free(sources);
    free(targets);
    return star;
}

static spg_tensor *filled(spg_dtype dtype, int64_t rows, int64_t columns, double value)
{
    spg_tensor *matrix;
    ASSERT_OK(
        spg_full(dtype, 2, (int64_t[]){rows, columns}, spg_real(value), &matrix, &test_error));
    return matrix;
}

START_TEST(integers_keep_their_value)
{
    const double value = 0x1p24 + _i;
    spg_graph *star = make_star(2);
    spg_tensor *x = filled(SPG_INT64, 2, 1, value), *propagated, *aggregated;
    spg_propagate_options rules = SPG_PROPAGATE_OPTIONS_INIT;
    rules.norm = SPG_NORMALIZATION_MEAN;
    ASSERT_OK(spg_propagate(star, x, &rules, &propagated, &test_error));
    ASSERT_OK(spg_aggregate(star, x, &MEAN, 1, &aggregated, &test_error));
    ck_assert_int_eq(propagated->dtype, _i ? SPG_FLOAT64 : SPG_FLOAT32);
    ck_assert_int_eq(aggregated->dtype, SPG_FLOAT64);
    ck_assert(cell_of(propagated, 0, 0) == value && cell_of(aggregated, 0, 0) == value);
    spg_tensor_release(x), spg_tensor_release(propagated), spg_tensor_release(aggregated);
    spg_graph_release(star);
}
END_TEST

START_TEST(a_long_float32_mean_keeps_its_digits)
{
    static const int64_t NODES[] = {8000, 8000, 8000, 2000000}, COLUMNS[] = {1, 19, 70, 1};
    spg_graph *star = make_star(NODES[_i]);
    spg_tensor *x = filled(SPG_FLOAT32, NODES[_i], COLUMNS[_i], 1000100.5), *mean;
    ASSERT_OK(spg_aggregate(star, x, &MEAN, 1, &mean, &test_error));
    ck_assert_double_eq_tol(cell_of(mean, 0, 0), 1000100.5, 1);
    for (int64_t column = 1; column < COLUMNS[_i]; column++)
        ck_assert(cell_of(mean, 0, column) == cell_of(mean, 0, 0));
    spg_tensor_release(x), spg_tensor_release(mean);
    spg_graph_release(star);
}
END_TEST

/* A grid's hops are single, and those of a Kronecker graph run in strips. */
START_TEST(any_thread_reports_overflow_but_not_an_infinite_feature)
{
    spg_graph *graph;
    spg_smallest_uncached = 0;
    spg_set_num_threads(3);
    ASSERT_OK(_i % 2 ? spg_generate_grid(600, 30, &graph, &test_error)
                     : spg_generate_kronecker(14, 8, 1, &graph, &test_error));
    const int64_t nodes = spg_graph_node_count(graph), columns = _i < 2 ? 128 : 4;
    spg_propagate_options rules = SPG_PROPAGATE_OPTIONS_INIT;
    rules.norm = SPG_NORMALIZATION_NONE;
    rules.add_loops = SPG_LOOPS_ALL;
    spg_tensor *x = filled(SPG_FLOAT32, nodes, columns, 1), *y;
    float *last_rows = (float *)spg_elements(x) + (nodes - 100) * columns;
    for (int64_t i = 0; i < 100 * columns; i++)
        last_rows[i] = 3e38F;
    ASSERT_FAILS(spg_propagate(graph, x, &rules, &y, &test_error), SPG_ERROR_INPUT, "overflow");
    for (int64_t i = 0; i < 100 * columns; i++)
        last_rows[i] = INFINITY;
    ASSERT_OK(spg_propagate(graph, x, &rules, &y, &test_error));
    spg_tensor_release(x), spg_tensor_release(y);
    spg_graph_release(graph);
}
END_TEST

START_TEST(a_propagator_reports_overflow_in_its_sums_and_its_casts)
{
    spg_graph *star = make_star(3);
    spg_propagator *propagator;
    spg_propagator_options rules = SPG_PROPAGATOR_OPTIONS_INIT;
    rules.norm = SPG_NORMALIZATION_NONE;
    ASSERT_OK(spg_propagator_create(star, &rules, &propagator, &test_error));
    spg_tensor *x =
        filled(_i == 0 ? SPG_FLOAT64 : SPG_FLOAT32, 3, 1, (double[]){1e300, 3e38, 1e6}[_i]);
    spg_tensor *y = filled(_i == 2 ? SPG_FLOAT16 : SPG_FLOAT32, 3, 1, 0);
    ASSERT_FAILS(spg_propagator_apply_into(y, propagator, x, 1, &test_error), SPG_ERROR_INPUT,
                 "overflow");
    spg_tensor_release(x), spg_tensor_release(y);
    spg_propagator_release(propagator);
    spg_graph_release(star);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, integers_keep_their_value, 0, 2);
    tcase_add_loop_test(tests, a_long_float32_mean_keeps_its_digits, 0, 4);
    tcase_add_loop_test(tests, any_thread_reports_overflow_but_not_an_infinite_feature, 0, 4);
    tcase_add_loop_test(tests, a_propagator_reports_overflow_in_its_sums_and_its_casts, 0, 3);
}
