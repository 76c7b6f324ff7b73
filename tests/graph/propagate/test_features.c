/* Propagation and aggregation against their definitions. */
#include "tests/graph/sketch.h"

#include <string.h>

enum {
    N = SKETCH_NODES,
    COLUMNS = 19,
    HOPS = 3
};

static void normalize_by_definition(const sketch *drawn, spg_normalization norm, spg_loops loops,
                                    double s[N][N])
{
    double in[N] = {0}, out[N] = {0};
    for (int v = 0; v < N; v++) {
        for (int u = 0; u < N; u++) {
            s[v][u] = drawn->weight[v][u] +
                      (u == v && (loops == SPG_LOOPS_ALL ||
                                  (loops == SPG_LOOPS_MISSING && !drawn->has[v][v])));
            in[v] += s[v][u];
            out[u] += s[v][u];
        }
    }
    for (int v = 0; v < N; v++) {
        for (int u = 0; u < N; u++) {
            const double divisor = (double[]){sqrt(in[v] * in[u]), in[v], out[u], 1}[norm];
            s[v][u] = divisor > 0 ? s[v][u] / divisor : 0;
        }
    }
}

/* The largest relative gap between one column of the result and its definition. */
static double gap_in_column(double s[N][N], const spg_tensor *x,
                            const spg_propagate_options *options, const spg_tensor *result,
                            int column)
{
    const double restart = options->method == SPG_METHOD_APPNP ? options->restart : 0;
    double h[N], worst = 0;
    for (int v = 0; v < N; v++)
        h[v] = cell_of(x, v, column);
    for (int hop = 0; hop <= options->hops; hop++) {
        double next[N] = {0};
        for (int v = 0; v < N; v++) {
            if (options->method == SPG_METHOD_SIGN || hop == options->hops) {
                const double got = cell_of(
                    result, v, column + (options->method == SPG_METHOD_SIGN ? hop * COLUMNS : 0));
                const double gap = fabs(got - h[v]) / (1 + fabs(h[v]));
                worst = gap <= worst ? worst : gap;
            }
            for (int u = 0; u < N; u++)
                next[v] += (1 - restart) * s[v][u] * h[u];
            next[v] += restart * cell_of(x, v, column);
        }
        memcpy(h, next, sizeof h);
    }
    return worst;
}

START_TEST(propagation_follows_its_definition)
{
    sketch drawn;
    spg_tensor *x, *result;
    const spg_dtype dtype = _i % 2 ? SPG_FLOAT64 : SPG_FLOAT32;
    draw_sketch(_i, _i / 2 % 2, &drawn);
    ASSERT_OK(spg_rand(dtype, 2, (int64_t[]){N, COLUMNS}, 5, &x, &test_error));
    spg_propagate_options options = SPG_PROPAGATE_OPTIONS_INIT;
    options.hops = _i / 4;
    for (int choice = 0; choice < 3 * 4 * 3; choice++) {
        double s[N][N];
        options.method = choice % 3;
        options.norm = choice / 3 % 4;
        options.add_loops = SPG_LOOPS_MISSING + choice / 12;
        normalize_by_definition(&drawn, options.norm, options.add_loops, s);
        ASSERT_OK(spg_propagate(drawn.graph, x, &options, &result, &test_error));
        ck_assert_int_eq(spg_tensor_dtype(result), dtype);
        for (int column = 0; column < COLUMNS; column += 6)
            ck_assert_double_le(gap_in_column(s, x, &options, result, column),
                                dtype == SPG_FLOAT32 ? 2e-6 : 1e-13);
        spg_tensor_release(result);
    }
    spg_tensor_release(x), spg_graph_release(drawn.graph);
}
END_TEST

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double aggregate_by_definition(const sketch *drawn, const spg_tensor *x, spg_aggregation op,
                                      int v, int column)
{
    double messages[N], sum = 0, weights = 0, squares = 0;
    int count = 0;
    for (int u = 0; u < N; u++) {
        if (drawn->has[v][u])
            sum += messages[count++] = drawn->weight[v][u] * cell_of(x, u, column);
        weights += drawn->weight[v][u];
    }
    if (count == 0)
        return 0;
    qsort(messages, count, sizeof *messages, compare_doubles);
    for (int i = 0; i < count; i++)
        squares += pow(messages[i] - sum / count, 2);
    return (double[]){sum,
                      sum / count,
                      messages[0],
                      messages[count - 1],
                      squares / count,
                      sqrt(squares / count),
                      messages[(count - 1) / 2],
                      weights > 0 ? sum / weights : 0}[op];
}

static const spg_aggregation ALL_OPS[] = {
    SPG_AGGREGATE_MEDIAN, SPG_AGGREGATE_SUM, SPG_AGGREGATE_MEAN, SPG_AGGREGATE_MIN,
    SPG_AGGREGATE_MAX,    SPG_AGGREGATE_VAR, SPG_AGGREGATE_STD,  SPG_AGGREGATE_WEIGHTED_MEAN};

START_TEST(aggregation_follows_its_definition)
{
    sketch drawn;
    spg_tensor *x, *result;
    draw_sketch(_i, _i / 2, &drawn);
    ASSERT_OK(spg_randn(_i % 2 ? SPG_FLOAT64 : SPG_FLOAT32, 2, (int64_t[]){N, COLUMNS}, 5, &x,
                        &test_error));
    ASSERT_OK(spg_aggregate(drawn.graph, x, ALL_OPS, SPG_COUNT_OF(ALL_OPS), &result, &test_error));
    for (int v = 0; v < N; v++)
        for (int cell = 0; cell < COLUMNS * (int)SPG_COUNT_OF(ALL_OPS); cell++)
            ck_assert_double_eq_tol(
                cell_of(result, v, cell),
                aggregate_by_definition(&drawn, x, ALL_OPS[cell / COLUMNS], v, cell % COLUMNS),
                _i % 2 ? 1e-12 : 1e-5);
    spg_tensor_release(x), spg_tensor_release(result), spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(a_hub_of_equal_messages_has_no_spread)
{
    enum {
        LEAVES = 30000
    };
    static int64_t leaves[LEAVES], hubs[LEAVES];
    for (int i = 0; i < LEAVES; i++)
        leaves[i] = i;
    spg_graph *graph;
    spg_tensor *x, *result;
    ASSERT_OK(make_graph(LEAVES, leaves, hubs, NULL, NULL, &graph));
    ASSERT_OK(spg_full(SPG_FLOAT32, 1, (int64_t[]){LEAVES}, spg_real(1000.1), &x, &test_error));
    ASSERT_OK(spg_aggregate(graph, x, (spg_aggregation[]){SPG_AGGREGATE_STD, SPG_AGGREGATE_MEDIAN},
                            2, &result, &test_error));
    ck_assert(cell_of(result, 0, 0) == 0 && cell_of(result, 0, 1) == (float)1000.1);
    spg_tensor_release(x), spg_tensor_release(result), spg_graph_release(graph);
}
END_TEST

START_TEST(bits_are_the_same_at_1_2_and_7_threads)
{
    static const int THREADS[] = {1, 2, 7};
    spg_graph *graph;
    spg_tensor *x, *results[3][2];
    ASSERT_OK(
        spg_generate_kronecker(15, 24, 3, &graph, &test_error)); /* its hubs take several chunks */
    ASSERT_OK(spg_randn(SPG_FLOAT32, 2, (int64_t[]){1 << 15, 9}, 5, &x, &test_error));
    for (size_t i = 0; i < SPG_COUNT_OF(THREADS); i++) {
        spg_set_num_threads(THREADS[i]);
        ASSERT_OK(spg_propagate(graph, x, NULL, &results[i][0], &test_error));
        ASSERT_OK(
            spg_aggregate(graph, x, ALL_OPS, SPG_COUNT_OF(ALL_OPS), &results[i][1], &test_error));
        assert_same_bits(results[0][0], results[i][0]);
        assert_same_bits(results[0][1], results[i][1]);
    }
    for (size_t i = 0; i < SPG_COUNT_OF(THREADS); i++)
        spg_tensor_release(results[i][0]), spg_tensor_release(results[i][1]);
    spg_tensor_release(x), spg_graph_release(graph);
}
END_TEST

START_TEST(what_cannot_be_normalised_is_refused)
{
    static const struct {
        double weight;
        const char *words;
    } CASES[] = {{-3, "negative degree -2"}, {1e300, "--dtype float64"}};
    spg_graph *graph;
    spg_tensor *x, *result;
    ASSERT_OK(spg_ones(SPG_FLOAT32, 1, (int64_t[]){2}, &x, &test_error));
    for (size_t i = 0; i < SPG_COUNT_OF(CASES); i++) {
        ASSERT_OK(make_graph(1, (int64_t[]){0}, (int64_t[]){1}, &CASES[i].weight, NULL, &graph));
        ASSERT_FAILS(spg_propagate(graph, x, NULL, &result, &test_error), SPG_ERROR_INPUT,
                     CASES[i].words);
        spg_graph_release(graph);
    }
    ASSERT_OK(make_graph(1, (int64_t[]){0}, (int64_t[]){2}, NULL, NULL, &graph));
    ASSERT_FAILS(spg_propagate(graph, x, NULL, &result, &test_error), SPG_ERROR_ARGUMENT, "2 rows");
    spg_tensor_release(x), spg_graph_release(graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, propagation_follows_its_definition, 0, 4 * (HOPS + 1));
    tcase_add_loop_test(tests, aggregation_follows_its_definition, 0, 4);
    tcase_add_test(tests, a_hub_of_equal_messages_has_no_spread);
    tcase_add_test(tests, bits_are_the_same_at_1_2_and_7_threads);
    tcase_add_test(tests, what_cannot_be_normalised_is_refused);
}
