#include "core/memory.h"
#include "formats/tensor/indices.h"
#include "io/plot/overview.h"
#include "tests/io/files.h"

#include <unistd.h>

static const int CELLS[] = {7, 10};

static void assert_same_overview(const spg_overview *a, const spg_overview *b, bool crossed)
{
    ck_assert_int_eq(a->degrees.bins, b->degrees.bins);
    for (int series = 0; series < 2; series++)
        ck_assert_mem_eq(a->degrees.counts[series], b->degrees.counts[series ^ crossed],
                         sizeof a->degrees.counts[0]);
    ck_assert_mem_eq(a->pattern.counts, b->pattern.counts, sizeof(int64_t) * CELLS[0] * CELLS[1]);
}

START_TEST(an_overview_counts_each_node_and_edge_in_its_place)
{
    spg_graph *graph;
    spg_overview overview = {0};
    put_file("g.txt", "0 1\n0 2\n0 4\n1 2\n3 4\n4 4\n");
    ASSERT_OK(spg_read_graph("g.txt", NULL, &graph, &test_error));
    ASSERT_OK(spg_overview_of_graph(graph, false, (int[]){2, 3}, &overview, &test_error));
    const int64_t in[] = {2, 1, 1, 1}, out[] = {1, 3, 0, 1}, cells[] = {1, 2, 1, 0, 0, 2};
    ck_assert(overview.degrees.bins == 4 && overview.degrees.series == 2 &&
              !overview.degrees.doubling);
    ck_assert_mem_eq(overview.degrees.counts[0], in, sizeof in);
    ck_assert_mem_eq(overview.degrees.counts[1], out, sizeof out);
    ck_assert_mem_eq(overview.pattern.counts, cells, sizeof cells);
    spg_overview_clear(&overview), spg_graph_release(graph);
}
END_TEST

/* A graph's in-degrees are the counts of its matrix's columns, hence the crossing. */
START_TEST(a_graph_its_matrix_and_its_reordered_form_agree)
{
    spg_graph *graph, *reordered;
    spg_overview plain = {0}, of_matrix = {0}, in_node_order = {0}, as_stored = {0};
    spg_narrow_index_limit = _i ? 0 : INT32_MAX;
    spg_set_num_threads(3);
    ASSERT_OK(spg_generate_kronecker(13, 12, 1, &graph, &test_error));
    ASSERT_OK(spg_graph_reorder(graph, SPG_ORDERING_DEGREE, &reordered, &test_error));
    ASSERT_OK(spg_overview_of_graph(graph, false, CELLS, &plain, &test_error));
    ASSERT_OK(spg_overview_of_matrix(adjacency_of(graph), CELLS, &of_matrix, &test_error));
    ASSERT_OK(spg_overview_of_graph(reordered, false, CELLS, &in_node_order, &test_error));
    ASSERT_OK(spg_overview_of_graph(reordered, true, CELLS, &as_stored, &test_error));
    assert_same_overview(&plain, &of_matrix, true);
    assert_same_overview(&plain, &in_node_order, false);
    ck_assert(plain.degrees.doubling && plain.degrees.series == 2);
    ck_assert_int_gt(as_stored.pattern.counts[0], 10 * plain.pattern.darkest);
    spg_overview_clear(&plain), spg_overview_clear(&of_matrix);
    spg_overview_clear(&in_node_order), spg_overview_clear(&as_stored);
    spg_graph_release(graph), spg_graph_release(reordered);
}
END_TEST

START_TEST(text_is_escaped_and_cut_between_characters)
{
    static const char *const CASES[][2] = {
        {"a<b>&c", "a&lt;b&gt;&amp;c"},      {"\a\n\x7f", "���"},
        {"\xff\xe6\x9dz\xc0\xaf", "���z��"}, {"\xed\xa0\x80\xef\xbf\xbf\xe2\x80\xa9", "���"},
        {"Zoë 🙂", "Zoë 🙂"},          {"東京都千代田区丸の内", "東京都千代田…"}};
    spg_buffer canvas = {0};
    ck_assert_int_le(spg_svg_escaped(&canvas, CASES[_i][0], 100), 100);
    spg_put_char(&canvas, '\0');
    ck_assert_str_eq(canvas.bytes, CASES[_i][1]);
    spg_free(canvas.bytes);
}
END_TEST

static spg_table *table_of(const double *numbers, int64_t count)
{
    spg_tensor *values;
    spg_table *table;
    ASSERT_OK(spg_tensor_copy_from(numbers, SPG_FLOAT64, 1, &count, &values, &test_error));
    ASSERT_OK(spg_table_create(values, NULL, NULL, &table, &test_error));
    spg_tensor_release(values);
    return table;
}

START_TEST(a_ranking_takes_any_finite_values_but_negative_ones)
{
    const double value = (double[]){0, 5e-324, 1.7e308, -1, NAN, INFINITY}[_i];
    spg_table *table = table_of((double[]){0, value}, 2);
    const spg_status status = spg_plot_ranking("r.svg", table, NULL, &test_error);
    if (_i < 3)
        ASSERT_OK(status);
    else
        ASSERT_FAILS(status, SPG_ERROR_INPUT, "\"1\" has the value");
    ck_assert_int_eq(access("r.svg", F_OK) == 0, _i < 3);
    ASSERT_FAILS(spg_plot_ranking("r.png", table, NULL, &test_error), SPG_ERROR_ARGUMENT, ".svg");
    spg_table_release(table);
}
END_TEST

static spg_status draw_everything(void *table)
{
    spg_graph *graph = NULL;
    spg_sparse *matrix = NULL;
    spg_status status = spg_generate_grid(3, 4, &graph, &test_error);
    if (status == SPG_OK)
        status = spg_plot_graph("g.svg", graph, NULL, &test_error);
    if (status == SPG_OK)
        status = spg_graph_adjacency(graph, &matrix, &test_error);
    if (status == SPG_OK)
        status = spg_plot_matrix("m.svg", matrix, NULL, &test_error);
    if (status == SPG_OK)
        status = spg_plot_ranking("r.svg", table, NULL, &test_error);
    spg_graph_release(graph), spg_sparse_release(matrix);
    return status;
}

START_TEST(running_out_of_memory_is_survived)
{
    spg_table *table = table_of((double[]){1, 3, 2}, 3);
    assert_survives_allocation_failures(draw_everything, table);
    spg_table_release(table);
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_test(tests, an_overview_counts_each_node_and_edge_in_its_place);
    tcase_add_loop_test(tests, a_graph_its_matrix_and_its_reordered_form_agree, 0, 2);
    tcase_add_loop_test(tests, text_is_escaped_and_cut_between_characters, 0, 6);
    tcase_add_loop_test(tests, a_ranking_takes_any_finite_values_but_negative_ones, 0, 6);
    tcase_add_test(tests, running_out_of_memory_is_survived);
}
