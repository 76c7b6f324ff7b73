/* Labels as features, against hiding each node's label in turn. */
#include "tests/graph/sketch.h"

#include "graph/model/permutation.h"

enum {
    N = SKETCH_NODES,
    CLASSES = 3,
    METHODS = SPG_METHOD_HEAT + 1,
    NORMS = SPG_NORMALIZATION_NONE + 1,
    OPS = SPG_AGGREGATE_WEIGHTED_MEAN + 1
};

/* With no `rules`, the job is every aggregation. */
typedef struct example {
    spg_graph *graph;
    int64_t class_of[N];
    const spg_propagate_options *rules;
} example;

/* Odd seeds give a weighted graph, and every third a reordered one. */
static example draw_example(int seed, const spg_propagate_options *rules)
{
    sketch drawn;
    draw_sketch(seed, seed % 2, &drawn);
    example made = {.graph = drawn.graph, .rules = rules};
    if (seed % 3 == 0) {
        spg_tensor *order;
        ASSERT_OK(spg_randperm(SPG_INT64, N, seed, &order, &test_error));
        ASSERT_OK(spg_graph_in_order(drawn.graph, order, &made.graph, &test_error));
        spg_tensor_release(order);
        spg_graph_release(drawn.graph);
    }
    for (int node = 0; node < N; node++)
        made.class_of[node] = node % 4 == 0 ? -1 : node * 7 / 3 % CLASSES;
    return made;
}

static spg_status run(const example *of, bool plainly, spg_tensor **result)
{
    spg_status status;
    spg_tensor *labels = NULL, *one_hot = NULL;
    spg_aggregation ops[OPS];
    for (int op = 0; op < OPS; op++)
        ops[op] = op;
    spg_error *error = &test_error;
    status = spg_tensor_copy_from(of->class_of, SPG_INT64, 1, (int64_t[]){N}, &labels, error);
    if (status == SPG_OK)
        status = spg_encode_labels(labels, CLASSES, SPG_FLOAT64, &one_hot, error);
    if (status == SPG_OK && plainly)
        status = of->rules ? spg_propagate(of->graph, one_hot, of->rules, result, error)
                           : spg_aggregate(of->graph, one_hot, ops, OPS, result, error);
    else if (status == SPG_OK)
        status = of->rules ? spg_propagate_labels(of->graph, labels, CLASSES, SPG_FLOAT64,
                                                  of->rules, result, error)
                           : spg_aggregate_labels(of->graph, labels, CLASSES, SPG_DTYPE_AUTO, ops,
                                                  OPS, result, error);
    spg_tensor_release(labels);
    spg_tensor_release(one_hot);
    return status;
}

/* The tolerance is relative, so a 0 must be exact. */
static void assert_same_row(const spg_tensor *ours, const example *other, bool plainly, int node)
{
    spg_tensor *expected;
    ASSERT_OK(run(other, plainly, &expected));
    for (int64_t column = 0; column < spg_size_of(ours, 1); column++) {
        const double wanted = cell_of(expected, node, column);
        ck_assert_double_le(fabs(cell_of(ours, node, column) - wanted), 1e-11 * fabs(wanted));
    }
    spg_tensor_release(expected);
}

static void assert_each_label_is_hidden_alone(example given)
{
    spg_tensor *ours;
    ASSERT_OK(run(&given, false, &ours));
    for (int node = 0; node < N; node++) {
        example hidden = given;
        hidden.class_of[node] = -1;
        assert_same_row(ours, &hidden, true, node);
    }
    spg_tensor_release(ours);
    spg_graph_release(given.graph);
}

START_TEST(up_to_two_hops_only_the_own_label_is_hidden)
{
    spg_propagate_options rules = SPG_PROPAGATE_OPTIONS_INIT;
    rules.method = _i / NORMS;
    rules.norm = _i % NORMS;
    for (rules.hops = 0; rules.hops <= 2; rules.hops++)
        for (rules.add_loops = 0; rules.add_loops <= SPG_LOOPS_NONE; rules.add_loops++)
            assert_each_label_is_hidden_alone(draw_example(_i + (int)rules.add_loops, &rules));
}
END_TEST

START_TEST(a_self_loop_sends_zeros)
{
    assert_each_label_is_hidden_alone(draw_example(_i, NULL));
}
END_TEST

START_TEST(beyond_two_hops_no_row_depends_on_its_own_label)
{
    spg_propagate_options rules = SPG_PROPAGATE_OPTIONS_INIT;
    rules.method = _i;
    rules.hops = 4;
    const example given = draw_example(_i, &rules);
    spg_tensor *ours, *plain;
    ASSERT_OK(run(&given, false, &ours));
    for (int node = 0; node < N; node++) {
        example changed = given;
        const bool labelled = given.class_of[node] >= 0;
        changed.class_of[node] = labelled ? (given.class_of[node] + 1) % CLASSES : -1;
        assert_same_row(ours, &changed, !labelled, node);
    }
    /* A fold hides few of the other labels. */
    ASSERT_OK(run(&given, true, &plain));
    double kept = 0, all = 0;
    for (int node = 0; node < N; node++) {
        for (int64_t column = 0; column < spg_size_of(ours, 1); column++) {
            const bool is_other_class = column % CLASSES != given.class_of[node];
            kept += is_other_class * cell_of(ours, node, column);
            all += is_other_class * cell_of(plain, node, column);
        }
    }
    ck_assert(kept > 0.8 * all && kept < all);
    spg_tensor_release(ours);
    spg_tensor_release(plain);
    spg_graph_release(given.graph);
}
END_TEST

static spg_status run_and_release(void *given)
{
    spg_tensor *result;
    const spg_status status = run(given, false, &result);
    if (status == SPG_OK)
        spg_tensor_release(result);
    return status;
}

START_TEST(allocation_failures_are_survived)
{
    spg_propagate_options rules = SPG_PROPAGATE_OPTIONS_INIT;
    rules.method = SPG_METHOD_SIGN;
    rules.hops = 3;
    example given = draw_example(2, _i ? &rules : NULL);
    assert_survives_allocation_failures(run_and_release, &given);
    spg_graph_release(given.graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, up_to_two_hops_only_the_own_label_is_hidden, 0,
                        SPG_METHOD_HEAT * NORMS);
    tcase_add_loop_test(tests, a_self_loop_sends_zeros, 0, 6);
    tcase_add_loop_test(tests, beyond_two_hops_no_row_depends_on_its_own_label, 0, METHODS);
    tcase_add_loop_test(tests, allocation_failures_are_survived, 0, 2);
}
