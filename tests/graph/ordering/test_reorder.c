#include "graph/model/edge_list.h"
#include "graph/model/permutation.h"
#include "graph/view/degree.h"
#include "tests/graph/sketch.h"

static spg_graph *reordered(const spg_graph *graph, spg_ordering ordering)
{
    spg_graph *result;
    ASSERT_OK(spg_graph_reorder(graph, ordering, &result, &test_error));
    ck_assert(spg_is_reordered(result) == (ordering != SPG_ORDERING_NONE));
    return result;
}

/* The same shape under shuffled ids. */
static spg_graph *shuffled_grid(int64_t rows, int64_t columns)
{
    spg_graph *grid, *result;
    spg_tensor *moves;
    spg_sparse *moved;
    ASSERT_OK(spg_generate_grid(rows, columns, &grid, &test_error));
    ASSERT_OK(spg_randperm(SPG_INT64, rows * columns, 5, &moves, &test_error));
    ASSERT_OK(
        spg_move_rows(grid->in_edges, spg_elements(moves), rows * columns, &moved, &test_error));
    ASSERT_OK(spg_graph_assemble(moved, grid->nodes, &result, &test_error));
    spg_graph_release(grid), spg_tensor_release(moves), spg_sparse_release(moved);
    return result;
}

/* The stored entries that lie more than `band` rows from the diagonal. */
static int64_t count_outside(const spg_graph *graph, int64_t band)
{
    const spg_csr csr = spg_csr_of(graph->in_edges);
    int64_t count = 0;
    for (int64_t entry = 0; entry < csr.entries; entry++)
        count += llabs(spg_row_of_entry(&csr, entry) - spg_column_at(&csr, entry)) > band;
    return count;
}

START_TEST(every_order_keeps_the_graph_and_forgets_the_last)
{
    sketch drawn;
    const spg_ordering ordering = _i / 4;
    spg_narrow_index_limit = _i & 1 ? 0 : INT32_MAX;
    draw_sketch(_i, _i & 2, &drawn);
    spg_graph *direct = reordered(drawn.graph, ordering);
    spg_graph *between = reordered(drawn.graph, SPG_ORDERING_RCM);
    spg_graph *indirect = reordered(between, ordering);
    const spg_sparse *before = adjacency_of(drawn.graph), *after = adjacency_of(direct);
    assert_same_bits(before->offsets, after->offsets);
    assert_same_bits(before->indices, after->indices);
    for (int64_t entry = 0; entry < spg_sparse_nnz(before); entry++)
        ck_assert(cell_of(before->values, entry, 0) == cell_of(after->values, entry, 0));
    for (int64_t row = 0; row < SKETCH_NODES; row++)
        ck_assert_int_eq(spg_node_of_row(direct, row), spg_node_of_row(indirect, row));
    spg_graph_release(direct), spg_graph_release(between), spg_graph_release(indirect);
    spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(degrees_fall_and_ties_keep_node_order)
{
    sketch drawn;
    const spg_tensor *cached;
    draw_sketch(3, false, &drawn);
    spg_graph *graph = reordered(drawn.graph, SPG_ORDERING_DEGREE);
    ASSERT_OK(spg_cached_degree(graph, SPG_DEGREE_OUT, &cached, &test_error));
    const int64_t *degrees = spg_elements(cached), *nodes = spg_nodes_of_rows(graph);
    for (int row = 1; row < SKETCH_NODES; row++)
        ck_assert(degrees[row - 1] > degrees[row] ||
                  (degrees[row - 1] == degrees[row] && nodes[row - 1] < nodes[row]));
    spg_graph_release(graph), spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(cuthill_mckee_finds_the_band_of_a_strip)
{
    const int64_t width = _i ? 12 : 1;
    spg_graph *strip = shuffled_grid(width, 60000 / width);
    spg_graph *banded = reordered(strip, SPG_ORDERING_RCM);
    ck_assert_int_gt(count_outside(strip, width + 1), 100000);
    ck_assert_int_eq(count_outside(banded, width + _i), 0);
    spg_graph_release(strip), spg_graph_release(banded);
}
END_TEST

/* The least degree is that of a twig in the middle of a chain, whose ends are the rim. */
START_TEST(cuthill_mckee_starts_at_the_rim)
{
    const int64_t from[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 1, 7},
                  to[] = {5, 2, 3, 4, 5, 6, 7, 8, 9, 3, 9};
    spg_graph *graph;
    ASSERT_OK(make_graph(SPG_COUNT_OF(from), from, to, NULL, NULL, &graph));
    spg_graph *banded = reordered(graph, SPG_ORDERING_RCM);
    ck_assert(spg_row_of_node(banded, 0) > 2 && spg_row_of_node(banded, 0) < 7);
    spg_graph_release(graph), spg_graph_release(banded);
}
END_TEST

START_TEST(threads_make_the_same_cuthill_mckee_order)
{
    spg_graph *graph;
    ASSERT_OK(spg_generate_communities(20000, 1000, 8, 0.3, 1, &graph, &test_error));
    spg_set_num_threads(1);
    spg_graph *alone = reordered(graph, SPG_ORDERING_RCM);
    spg_set_num_threads(4);
    spg_graph *together = reordered(graph, SPG_ORDERING_RCM);
    assert_same_bits(alone->node_of_row, together->node_of_row);
    spg_graph_release(graph), spg_graph_release(alone), spg_graph_release(together);
}
END_TEST

START_TEST(the_metis_order_suits_caches_and_ranks)
{
    spg_graph *grid = shuffled_grid(180, 180), *graph = reordered(grid, SPG_ORDERING_METIS);
    const spg_csr csr = spg_csr_of(graph->in_edges);
    ck_assert_int_lt(count_outside(graph, 2100), csr.entries / 40);
    const int64_t seam = spg_csr_share_start(&csr, 1, 2);
    int64_t crossing = 0;
    for (int64_t entry = 0; entry < spg_row_start(&csr, seam); entry++)
        crossing += spg_column_at(&csr, entry) >= seam;
    ck_assert_int_lt(crossing, csr.entries / 100);
    spg_graph_release(grid), spg_graph_release(graph);
}
END_TEST

/* The band is nodes / 64, and a grid's edges reach as far as it is wide. The last is too small. */
START_TEST(a_large_banded_graph_keeps_node_order)
{
    static const struct {
        int64_t rows, columns;
        bool kept;
    } GRIDS[] = {{64, 1024, true}, {63, 1056, false}, {255, 257, false}};
    spg_graph *grid, *stored, *result;
    spg_tensor *shuffle;
    const int64_t rows = GRIDS[_i / 2].rows, columns = GRIDS[_i / 2].columns;
    ASSERT_OK(spg_generate_grid(rows, columns, &grid, &test_error));
    ASSERT_OK(spg_randperm(SPG_INT64, rows * columns, 5, &shuffle, &test_error));
    ASSERT_OK(spg_graph_in_order(grid, _i & 1 ? shuffle : NULL, &stored, &test_error));
    ASSERT_OK(spg_graph_reorder(stored, SPG_ORDERING_DEGREE, &result, &test_error));
    ck_assert(spg_is_reordered(result) != GRIDS[_i / 2].kept);
    spg_graph_release(grid), spg_graph_release(stored), spg_graph_release(result);
    spg_tensor_release(shuffle);
}
END_TEST

static spg_ordering ordering_under_test;

static spg_status build_and_reorder(void *unused)
{
    (void)unused;
    spg_graph *graph = NULL, *result = NULL;
    spg_status status = spg_generate_kronecker(4, 3, 1, &graph, &test_error);
    if (status == SPG_OK)
        status = spg_graph_reorder(graph, ordering_under_test, &result, &test_error);
    spg_graph_release(graph), spg_graph_release(result);
    return status;
}

START_TEST(running_out_of_memory_is_survived)
{
    ordering_under_test = _i;
    assert_survives_allocation_failures(build_and_reorder, NULL);
}
END_TEST

START_TEST(an_unknown_ordering_is_refused)
{
    spg_graph *graph = shuffled_grid(2, 2), *result;
    ASSERT_FAILS(spg_graph_reorder(graph, 17, &result, &test_error), SPG_ERROR_ARGUMENT, "17");
    spg_graph_release(graph);
}
END_TEST

void add_tests(TCase *tests)
{
    const bool has_metis = spg_partition_probe(NULL) == SPG_OK;
    const int orderings = SPG_ORDERING_METIS + has_metis;
    tcase_add_loop_test(tests, every_order_keeps_the_graph_and_forgets_the_last, 0, 4 * orderings);
    tcase_add_test(tests, degrees_fall_and_ties_keep_node_order);
    tcase_add_loop_test(tests, cuthill_mckee_finds_the_band_of_a_strip, 0, 2);
    tcase_add_test(tests, cuthill_mckee_starts_at_the_rim);
    tcase_add_test(tests, threads_make_the_same_cuthill_mckee_order);
    tcase_add_loop_test(tests, running_out_of_memory_is_survived, 1, orderings);
    tcase_add_loop_test(tests, a_large_banded_graph_keeps_node_order, 0, 6);
    tcase_add_test(tests, an_unknown_ordering_is_refused);
    if (has_metis)
        tcase_add_test(tests, the_metis_order_suits_caches_and_ranks);
}
