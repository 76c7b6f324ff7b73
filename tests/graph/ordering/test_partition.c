#include "graph/model/permutation.h"
#include "graph/ordering/metis_graph.h"
#include "tests/graph/sketch.h"

#include <signal.h>

static const int64_t *split(const spg_graph *graph, int64_t parts,
                            const spg_partition_options *options, spg_tensor **part_of,
                            spg_partition_quality *quality)
{
    ASSERT_OK(spg_partition(graph, parts, options, part_of, quality, &test_error));
    ck_assert_int_eq(spg_tensor_numel(*part_of), spg_graph_node_count(graph));
    return spg_tensor_data(*part_of);
}

static void assert_quality(const sketch *drawn, const int64_t *part_of, int64_t parts,
                           spg_balance balance, spg_partition_quality quality)
{
    int64_t members[SKETCH_NODES] = {0}, loads[SKETCH_NODES] = {0}, total = 0, largest = 0, cut = 0;
    for (int v = 0; v < SKETCH_NODES; v++) {
        ck_assert(part_of[v] >= 0 && part_of[v] < spg_min_i64(parts, SKETCH_NODES));
        members[part_of[v]]++;
        loads[part_of[v]] += balance == SPG_BALANCE_NODES;
        for (int u = 0; u < SKETCH_NODES; u++) {
            const bool joined = u != v && (drawn->has[v][u] || drawn->has[u][v]);
            loads[part_of[v]] += joined && balance == SPG_BALANCE_EDGES;
            cut += joined && u < v && part_of[u] != part_of[v];
        }
    }
    for (int part = 0; part < spg_min_i64(parts, SKETCH_NODES); part++) {
        ck_assert_int_gt(members[part], 0);
        total += loads[part];
        largest = spg_max_i64(largest, loads[part]);
    }
    ck_assert_int_eq(quality.cut, cut);
    ck_assert_double_eq_tol(quality.imbalance, (double)(largest * parts) / (double)total, 1e-12);
    if (balance == SPG_BALANCE_NODES)
        ck_assert_int_le(largest, spg_ceil_div(SKETCH_NODES, parts) + 1);
}

START_TEST(any_number_of_parts_is_filled_and_truly_reported)
{
    sketch drawn;
    spg_partition_options options = SPG_PARTITION_OPTIONS_INIT;
    options.balance = _i & 1;
    options.minimize = _i >> 1 & 1;
    spg_narrow_index_limit = _i & 4 ? 0 : INT32_MAX;
    draw_sketch(_i, true, &drawn);
    for (int64_t parts = 1; parts <= SKETCH_NODES + 2; parts++) {
        spg_tensor *result;
        spg_partition_quality quality;
        const int64_t *part_of = split(drawn.graph, parts, &options, &result, &quality);
        assert_quality(&drawn, part_of, parts, options.balance, quality);
        spg_tensor_release(result);
    }
    spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(a_grid_is_cut_nearly_as_well_as_by_straight_lines)
{
    spg_graph *grid;
    spg_tensor *result;
    spg_partition_quality quality;
    ASSERT_OK(spg_generate_grid(60, 60, &grid, &test_error));
    split(grid, 4, NULL, &result, &quality);
    ck_assert(quality.cut >= 120 && quality.cut <= 160 && quality.imbalance <= 1.05);
    spg_tensor_release(result), spg_graph_release(grid);
}
END_TEST

START_TEST(only_the_seed_changes_the_parts)
{
    spg_graph *graph, *shuffled;
    spg_tensor *order, *first, *again, *other;
    spg_partition_options options = SPG_PARTITION_OPTIONS_INIT;
    options.balance = SPG_BALANCE_EDGES;
    ASSERT_OK(_i ? spg_generate_kronecker(9, 4, 1, &graph, &test_error)
                 : spg_generate_grid(16, 32, &graph, &test_error));
    ASSERT_OK(spg_randperm(SPG_INT64, 512, 1, &order, &test_error));
    ASSERT_OK(spg_graph_in_order(graph, order, &shuffled, &test_error));
    const int64_t *parts = split(graph, 5, &options, &first, NULL);
    split(shuffled, 5, &options, &again, NULL);
    assert_same_bits(first, again);
    options.seed = 1;
    ck_assert(memcmp(parts, split(graph, 5, &options, &other, NULL), 512 * sizeof *parts) != 0);
    spg_tensor_release(first), spg_tensor_release(again), spg_tensor_release(other);
    spg_tensor_release(order), spg_graph_release(graph), spg_graph_release(shuffled);
}
END_TEST

/* Two triangles, with a heavy edge between them: the fewest edges are not the least weight. */
START_TEST(weights_of_any_size_steer_the_cut_on_request)
{
    const double unit = (double[]){1, 1e-300, 1e306}[_i];
    const int64_t from[] = {0, 1, 2, 3, 4, 5, 0, 1}, to[] = {1, 2, 0, 4, 5, 3, 3, 4};
    double weights[] = {50 * unit, unit, unit, unit, unit, unit, 50 * unit, unit};
    spg_graph *graph, *negative;
    spg_tensor *by_edges, *by_weight;
    spg_partition_options options = SPG_PARTITION_OPTIONS_INIT;
    ASSERT_OK(make_graph(8, from, to, weights, NULL, &graph));
    const int64_t *plain = split(graph, 2, &options, &by_edges, NULL);
    options.minimize = SPG_MINIMIZE_WEIGHT;
    const int64_t *steered = split(graph, 2, &options, &by_weight, NULL);
    ck_assert(plain[0] != plain[3] && steered[0] == steered[3] && steered[0] == steered[1]);
    spg_tensor_release(by_weight);
    weights[2] = -1;
    ASSERT_OK(make_graph(8, from, to, weights, NULL, &negative));
    ASSERT_FAILS(spg_partition(negative, 2, &options, &by_weight, NULL, &test_error),
                 SPG_ERROR_INPUT, "from \"2\" to \"0\" weighs -1");
    spg_tensor_release(by_edges), spg_graph_release(graph), spg_graph_release(negative);
}
END_TEST

static void ignore_signal(int number, siginfo_t *facts, void *context)
{
    (void)number, (void)facts, (void)context;
}

START_TEST(the_process_keeps_its_handlers_and_its_random_numbers)
{
    sketch drawn;
    spg_tensor *result;
    struct sigaction found, own = {.sa_sigaction = ignore_signal, .sa_flags = SA_SIGINFO};
    draw_sketch(1, false, &drawn);
    sigaction(SIGTERM, &own, NULL);
    srandom(7);
    const long expected = random();
    srandom(7);
    split(drawn.graph, 3, NULL, &result, NULL);
    ck_assert_int_eq(random(), expected);
    sigaction(SIGTERM, NULL, &found);
    ck_assert(found.sa_sigaction == ignore_signal);
    ck_assert_int_eq(found.sa_flags & (SA_SIGINFO | SA_RESETHAND), SA_SIGINFO);
    spg_tensor_release(result), spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(what_cannot_be_done_is_refused)
{
    sketch drawn;
    spg_tensor *result;
    spg_partition_options options = SPG_PARTITION_OPTIONS_INIT;
    options.balance = 9;
    draw_sketch(1, false, &drawn);
    ASSERT_FAILS(spg_partition(drawn.graph, 0, NULL, &result, NULL, &test_error),
                 SPG_ERROR_ARGUMENT, "at least 1");
    ASSERT_FAILS(spg_partition(drawn.graph, 2, &options, &result, NULL, &test_error),
                 SPG_ERROR_ARGUMENT, "balance");
    for (spg_metis_size_limit = 50; spg_metis_size_limit <= 200; spg_metis_size_limit += 150)
        ASSERT_FAILS(spg_partition(drawn.graph, 2, NULL, &result, NULL, &test_error),
                     SPG_ERROR_INPUT, "too large for METIS");
    spg_graph_release(drawn.graph);
}
END_TEST

static spg_status split_by_weight(void *graph)
{
    spg_tensor *result = NULL;
    spg_partition_options options = SPG_PARTITION_OPTIONS_INIT;
    options.minimize = SPG_MINIMIZE_WEIGHT;
    const spg_status status = spg_partition(graph, 3, &options, &result, NULL, &test_error);
    spg_tensor_release(result);
    return status;
}

START_TEST(running_out_of_memory_is_survived)
{
    sketch drawn;
    draw_sketch(1, true, &drawn);
    assert_survives_allocation_failures(split_by_weight, drawn.graph);
    spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(a_missing_metis_is_named)
{
    sketch drawn;
    spg_tensor *result;
    draw_sketch(1, false, &drawn);
    ASSERT_FAILS(spg_partition(drawn.graph, 2, NULL, &result, NULL, &test_error),
                 SPG_ERROR_UNAVAILABLE, "install libmetis");
    spg_graph_release(drawn.graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, what_cannot_be_done_is_refused);
    if (spg_partition_probe(NULL) != SPG_OK) {
        tcase_add_test(tests, a_missing_metis_is_named);
        return;
    }
    tcase_add_loop_test(tests, any_number_of_parts_is_filled_and_truly_reported, 0, 8);
    tcase_add_test(tests, a_grid_is_cut_nearly_as_well_as_by_straight_lines);
    tcase_add_loop_test(tests, only_the_seed_changes_the_parts, 0, 2);
    tcase_add_loop_test(tests, weights_of_any_size_steer_the_cut_on_request, 0, 3);
    tcase_add_test(tests, the_process_keeps_its_handlers_and_its_random_numbers);
    tcase_add_test(tests, running_out_of_memory_is_survived);
}
