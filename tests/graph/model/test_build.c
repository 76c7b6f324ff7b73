#include "formats/tensor/indices.h"
#include "graph/model/graph.h"
#include "tests/graph/sketch.h"

/* 0→1 twice, 1→0 once, and a self-loop at 2. */
static const int64_t SOURCES[] = {0, 1, 0, 2}, TARGETS[] = {1, 0, 1, 2};
static const double WEIGHTS[] = {2, 4, 1, 8};

static const struct {
    spg_graph_options options;
    double forward, backward, loop;
} CASES[] = {
    {{.duplicates = SPG_DUPLICATES_AUTO}, 3, 4, 8},
    {{.duplicates = SPG_DUPLICATES_FIRST}, 2, 4, 8},
    {{.duplicates = SPG_DUPLICATES_MIN}, 1, 4, 8},
    {{.duplicates = SPG_DUPLICATES_MAX, .reverse = true}, 4, 2, 8},
    {{.unweighted = true}, 1, 1, 1},
    {{.unweighted = true, .duplicates = SPG_DUPLICATES_SUM}, 2, 1, 1},
    {{.unweighted = true, .min_weight = 3}, 0, 1, 1},
    {{.undirected = true}, 4, 4, 8},
    {{.undirected = true, .symmetrize = SPG_SYMMETRIZE_SUM}, 7, 7, 8},
    {{.undirected = true, .symmetrize = SPG_SYMMETRIZE_MEAN}, 3.5, 3.5, 8},
    {{.undirected = true, .symmetrize = SPG_SYMMETRIZE_MIN}, 3, 3, 8},
    {{.undirected = true, .unweighted = true}, 1, 1, 1},
    {{.undirected = true, .unweighted = true, .symmetrize = SPG_SYMMETRIZE_SUM}, 2, 2, 1},
    {{.undirected = true, .min_weight = 3}, 4, 4, 8},
};

START_TEST(repeats_and_directions_merge_by_the_rules)
{
    spg_graph_options options = CASES[_i].options;
    options.size = sizeof options;
    spg_graph *graph;
    spg_tensor *matrix;
    ASSERT_OK(make_graph(4, SOURCES, TARGETS, WEIGHTS, &options, &graph));
    ASSERT_OK(spg_sparse_to_dense(adjacency_of(graph), &matrix, &test_error));
    ck_assert_double_eq(cell_of(matrix, 0, 1), CASES[_i].forward);
    ck_assert_double_eq(cell_of(matrix, 1, 0), CASES[_i].backward);
    ck_assert_double_eq(cell_of(matrix, 2, 2), CASES[_i].loop);
    ck_assert(spg_graph_is_symmetric(graph) == (CASES[_i].forward == CASES[_i].backward));
    ck_assert_int_eq(spg_graph_self_loop_count(graph), 1);
    ck_assert(spg_tensor_is_read_only(spg_sparse_values(adjacency_of(graph))));
    spg_tensor_release(matrix), spg_graph_release(graph);
}
END_TEST

START_TEST(bad_edges_are_named)
{
    spg_graph *graph;
    spg_graph_options options = SPG_GRAPH_OPTIONS_INIT;
    options.duplicates = SPG_DUPLICATES_ERROR;
    ASSERT_FAILS(make_graph(4, SOURCES, TARGETS, NULL, &options, &graph), SPG_ERROR_INPUT,
                 "from \"0\" to \"1\"");
    ASSERT_FAILS(make_graph(1, (int64_t[]){-5}, TARGETS, NULL, NULL, &graph), SPG_ERROR_INDEX,
                 "-5");
    ASSERT_FAILS(make_graph(1, (int64_t[]){INT64_C(1) << 50}, TARGETS, NULL, NULL, &graph),
                 SPG_ERROR_MEMORY, "nodes");
}
END_TEST

START_TEST(other_nodes_keep_the_edges_and_degrees)
{
    spg_graph *graph, *wider;
    spg_names *nodes;
    ASSERT_OK(make_graph(4, SOURCES, TARGETS, WEIGHTS, NULL, &graph));
    ASSERT_OK(spg_names_create((const char *[]){"2", "new", "1", "0"}, 4, &nodes, &test_error));
    ASSERT_OK(spg_graph_with_nodes(graph, nodes, &wider, &test_error));
    static const double EXPECTED[][4] = {{1, 0, 1, 1}, {1, 0, 1, 1}, {8, 0, 3, 4}, {8, 0, 4, 3}};
    for (spg_degree kind = SPG_DEGREE_IN; kind <= SPG_DEGREE_OUT_WEIGHT; kind++) {
        spg_tensor *degrees;
        ASSERT_OK(spg_graph_degree(wider, kind, &degrees, &test_error));
        for (int node = 0; node < 4; node++)
            ck_assert_double_eq(cell_of(degrees, node, 0), EXPECTED[kind][node]);
        spg_tensor_release(degrees);
    }
    spg_graph *narrower;
    ASSERT_FAILS(spg_graph_with_nodes(wider, spg_graph_nodes(graph), &narrower, &test_error),
                 SPG_ERROR_INDEX, "\"new\"");
    spg_names_release(nodes), spg_graph_release(graph), spg_graph_release(wider);
}
END_TEST

START_TEST(generated_graphs_have_their_shapes)
{
    spg_graph *grid, *kronecker[2], *communities;
    spg_graph_facts facts = SPG_GRAPH_FACTS_INIT;
    ASSERT_OK(spg_generate_grid(3, 5, &grid, &test_error));
    ASSERT_OK(spg_graph_describe(grid, &facts, &test_error));
    ck_assert(facts.nodes == 15 && facts.edges == 44 && facts.symmetric && facts.in.least == 2 &&
              facts.in.most == 4);

    ASSERT_OK(spg_generate_communities(1000, 64, 8, 0, 1, &communities, &test_error));
    ASSERT_OK(spg_graph_describe(communities, &facts, &test_error));
    ck_assert(facts.nodes == 1000 && facts.out.least > 3 && facts.out.most == 8);

    for (int i = 0; i < 2; i++) {
        spg_set_num_threads(1 + 4 * i);
        ASSERT_OK(spg_generate_kronecker(14, 16, 9, &kronecker[i], &test_error));
    }
    assert_same_bits(spg_sparse_indices(adjacency_of(kronecker[0])),
                     spg_sparse_indices(adjacency_of(kronecker[1])));
    ASSERT_OK(spg_graph_describe(kronecker[0], &facts, &test_error));
    ck_assert(facts.in.most > 1000 && facts.in.zeros > 1000);
    spg_graph_release(grid), spg_graph_release(communities), spg_graph_release(kronecker[0]),
        spg_graph_release(kronecker[1]);
}
END_TEST

/* Hubs wrap a byte's count round many times, and the largest team has to share its tallies. */
START_TEST(out_degrees_are_exact_at_any_thread_count)
{
    spg_graph *graph;
    spg_tensor *degrees;
    ASSERT_OK(spg_generate_kronecker(15, 16, 1, &graph, &test_error));
    const spg_csr csr = spg_csr_of(graph->in_edges);
    int64_t *expected = calloc(csr.columns, sizeof *expected), most = 0;
    ck_assert_ptr_nonnull(expected);
    for (int64_t entry = 0; entry < csr.entries; entry++)
        most = spg_max_i64(most, ++expected[spg_column_at(&csr, entry)]);
    ck_assert_int_gt(most, 3000);
    spg_set_num_threads(1 + 5 * _i);
    ASSERT_OK(spg_graph_degree(graph, SPG_DEGREE_OUT, &degrees, &test_error));
    ck_assert_mem_eq(spg_tensor_data(degrees), expected, csr.columns * sizeof *expected);
    free(expected);
    spg_tensor_release(degrees), spg_graph_release(graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, repeats_and_directions_merge_by_the_rules, 0, SPG_COUNT_OF(CASES));
    tcase_add_test(tests, bad_edges_are_named);
    tcase_add_test(tests, other_nodes_keep_the_edges_and_degrees);
    tcase_add_loop_test(tests, out_degrees_are_exact_at_any_thread_count, 0, 3);
    tcase_add_test(tests, generated_graphs_have_their_shapes);
}
