/* What a job does for the cache's sake: that orders are found, and that no bit changes. */
#include "core/memory.h"
#include "formats/native/describe.h"
#include "graph/model/graph.h"
#include "graph/ordering/cache_order.h"
#include "tests/graph/sketch.h"

enum {
    SCALE = 17,
    NODES = 1 << SCALE
};

static spg_graph *make_kind(int kind)
{
    spg_graph *graph;
    ASSERT_OK(kind == 3 ? spg_generate_kronecker(SCALE, 12, 1, &graph, &test_error)
                        : spg_generate_communities(NODES, kind == 0 ? 100 : 500, 10,
                                                   kind == 2 ? 1 : 0.1, 1, &graph, &test_error));
    return graph;
}

static double share_near_the_diagonal(const spg_sparse *matrix)
{
    const spg_csr csr = spg_csr_of(matrix);
    int64_t near = 0;
    for (int64_t row = 0; row < csr.rows; row++)
        for (int64_t entry = spg_row_start(&csr, row); entry < spg_row_start(&csr, row + 1);
             entry++)
            near += imaxabs(spg_column_at(&csr, entry) - row) < NODES / 32;
    return (double)near / (double)csr.entries;
}

/* The last two kinds have none to find. */
START_TEST(communities_are_drawn_together)
{
    spg_graph *graph = make_kind(_i);
    const spg_cache_order *order;
    ASSERT_OK(
        spg_find_cache_order(graph->in_edges, 256, 4, false, &graph->order, &order, &test_error));
    ck_assert_double_lt(share_near_the_diagonal(graph->in_edges), 0.2);
    ck_assert((order == NULL) == (_i >= 2));
    if (order)
        ck_assert_double_gt(share_near_the_diagonal(order->matrix), 0.5);
    spg_graph_release(graph);
}
END_TEST

static spg_graph *give_weights(spg_graph *pattern)
{
    spg_tensor *weights;
    spg_sparse *matrix;
    spg_graph *graph;
    ASSERT_OK(spg_rand(SPG_FLOAT64, 1, (int64_t[]){spg_graph_edge_count(pattern)}, 2, &weights,
                       &test_error));
    ASSERT_OK(spg_sparse_with_values(adjacency_of(pattern), weights, &matrix, &test_error));
    ASSERT_OK(spg_graph_from_adjacency(matrix, NULL, NULL, &graph, &test_error));
    spg_tensor_release(weights), spg_sparse_release(matrix), spg_graph_release(pattern);
    return graph;
}

START_TEST(reordering_changes_no_bit)
{
    spg_narrow_index_limit = _i == 1 ? 0 : INT32_MAX;
    spg_graph *graph = _i == 2 ? give_weights(make_kind(1)) : make_kind(_i);
    if (_i == 1) {
        spg_graph *reordered = NULL;
        ASSERT_OK(spg_graph_reorder(graph, SPG_ORDERING_DEGREE, &reordered, &test_error));
        spg_graph_release(graph);
        graph = reordered;
    }
    spg_tensor *x, *results[2];
    ASSERT_OK(spg_rand(SPG_FLOAT32, 2, (int64_t[]){NODES, 99}, 1, &x, &test_error));
    spg_propagate_options options = SPG_PROPAGATE_OPTIONS_INIT;
    options.method = _i == 0 ? SPG_METHOD_SGC : _i == 1 ? SPG_METHOD_APPNP : SPG_METHOD_SSGC;
    options.norm = (spg_normalization)_i;
    options.hops = 3;
    for (int i = 0; i < 2; i++) {
        spg_smallest_uncached = i == 0 ? INT64_MAX : 0;
        ASSERT_OK(spg_propagate(graph, x, &options, &results[i], &test_error));
        ck_assert_int_eq(spg_tensor_dim(results[i]), 2);
    }
    ck_assert_int_eq(spg_last_propagation_plan()->order, SPG_ROWS_BY_COMMUNITY);
    assert_same_bits(results[0], results[1]);
    spg_tensor_release(results[0]), spg_tensor_release(results[1]), spg_tensor_release(x);
    spg_graph_release(graph);
}
END_TEST

/* Communities, hubs and a band, each with an even and an odd number of hops and with restarts. The
 * plan says how each ran, and its bytes are enough to run it again. */
START_TEST(overwriting_the_features_changes_no_bit)
{
    static const spg_fusion FUSIONS[] = {SPG_FUSION_NONE, SPG_FUSION_STRIPS, SPG_FUSION_NONE};
    const int kind = _i / 3, variant = _i % 3;
    spg_graph *graph = kind < 2 ? make_kind(3 * kind) : NULL;
    if (!graph)
        ASSERT_OK(spg_generate_grid(NODES / 128, 128, &graph, &test_error));
    spg_smallest_uncached = 0;
    spg_tensor *x, *expected, *result;
    ASSERT_OK(spg_rand(SPG_FLOAT32, 2, (int64_t[]){NODES, 136}, 1, &x, &test_error));
    spg_propagate_options options = SPG_PROPAGATE_OPTIONS_INIT;
    options.method = variant == 2 ? SPG_METHOD_APPNP : SPG_METHOD_SGC;
    options.hops = variant == 1 ? 3 : 4;
    ASSERT_OK(spg_propagate(graph, x, &options, &expected, &test_error));
    const spg_propagation_plan *plan = spg_last_propagation_plan();
    ck_assert_int_eq(plan->order, kind == 0 ? SPG_ROWS_BY_COMMUNITY : SPG_ROWS_BY_NODE);
    ck_assert_int_eq(plan->fusion, FUSIONS[kind]);
    spg_cap_claims(spg_claimed_memory() + plan->bytes);
    ASSERT_OK(spg_propagate(graph, x, &options, &result, &test_error));
    spg_cap_claims(INT64_MAX);
    spg_tensor_release(result);

    ASSERT_OK(spg_propagate_overwriting(graph, x, &options, &result, &test_error));
    assert_same_bits(result, expected);
    ck_assert(plan->overwrites_features ==
              (variant == 0 || kind == 0 || (variant == 1 && kind == 1)));
    ck_assert(plan->overwrites_features == (spg_elements(result) == spg_elements(x)));
    spg_tensor_release(result), spg_tensor_release(expected), spg_tensor_release(x);
    spg_graph_release(graph);
}
END_TEST

START_TEST(later_calls_and_propagators_reuse_the_order)
{
    spg_graph *graph = give_weights(make_kind(1));
    spg_tensor *x, *plain, *result;
    spg_propagator *propagator;
    spg_propagator_options options = SPG_PROPAGATOR_OPTIONS_INIT;
    options.transpose = _i == 1;
    options.dtype = _i == 2 ? SPG_FLOAT64 : SPG_FLOAT32;
    ASSERT_OK(spg_rand(SPG_FLOAT32, 2, (int64_t[]){NODES, 96}, 1, &x, &test_error));
    ASSERT_OK(spg_propagator_create(graph, &options, &propagator, &test_error));
    spg_smallest_uncached = INT64_MAX;
    ASSERT_OK(spg_propagator_apply(propagator, x, 2, &plain, &test_error));
    ck_assert_ptr_null(graph->order);
    spg_smallest_uncached = 0;
    ASSERT_OK(spg_propagate(graph, x, NULL, &result, &test_error));
    spg_tensor_release(result);
    const spg_cache_order *first = graph->order;
    ck_assert_ptr_nonnull(first);
    ASSERT_OK(spg_propagator_apply(propagator, x, 2, &result, &test_error));
    ck_assert_int_eq(spg_last_propagation_plan()->order, SPG_ROWS_BY_COMMUNITY);
    ck_assert_ptr_eq(graph->order, first);
    assert_same_bits(plain, result);
    spg_tensor_release(x), spg_tensor_release(plain), spg_tensor_release(result);
    spg_propagator_release(propagator), spg_graph_release(graph);
}
END_TEST

START_TEST(read_only_features_are_not_overwritten)
{
    spg_graph *graph = make_kind(2);
    spg_tensor *x, *copy, *result;
    ASSERT_OK(spg_rand(SPG_FLOAT32, 2, (int64_t[]){NODES, 4}, 1, &x, &test_error));
    ASSERT_OK(spg_clone(x, &copy, &test_error));
    x->read_only = true;
    ASSERT_OK(spg_propagate_overwriting(graph, x, NULL, &result, &test_error));
    assert_same_bits(x, copy);
    spg_tensor_release(result), spg_tensor_release(copy), spg_tensor_release(x);
    spg_graph_release(graph);
}
END_TEST

static spg_status propagate_wide_features(void *graph)
{
    spg_tensor *x = NULL, *result = NULL;
    spg_status status = spg_zeros(SPG_FLOAT32, 2, (int64_t[]){NODES, 128}, &x, &test_error);
    if (status == SPG_OK)
        status = spg_propagate_overwriting(graph, x, NULL, &result, &test_error);
    spg_tensor_release(result), spg_tensor_release(x);
    return status;
}

START_TEST(strips_survive_allocation_failures)
{
    spg_graph *graph;
    ASSERT_OK(spg_generate_kronecker(SCALE, 1, 1, &graph, &test_error));
    assert_survives_allocation_failures(propagate_wide_features, graph);
    spg_graph_release(graph);
}
END_TEST

static spg_status reorder(void *argument)
{
    const spg_graph *graph = argument;
    const spg_cache_order *order;
    spg_order_cache cache = NULL;
    const spg_status status =
        spg_find_cache_order(graph->in_edges, 256, 4, false, &cache, &order, &test_error);
    spg_clear_order_cache(&cache);
    return status;
}

START_TEST(reordering_survives_allocation_failures)
{
    spg_graph *graph = make_kind(0);
    assert_survives_allocation_failures(reorder, graph);
    spg_graph_release(graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, communities_are_drawn_together, 0, 4);
    tcase_add_loop_test(tests, reordering_changes_no_bit, 0, 3);
    tcase_add_loop_test(tests, overwriting_the_features_changes_no_bit, 0, 9);
    tcase_add_loop_test(tests, later_calls_and_propagators_reuse_the_order, 0, 3);
    tcase_add_test(tests, read_only_features_are_not_overwritten);
    tcase_add_test(tests, strips_survive_allocation_failures);
    tcase_add_test(tests, reordering_survives_allocation_failures);
}
