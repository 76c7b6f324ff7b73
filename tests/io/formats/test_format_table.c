/* The format table is consistent, and the writers accept just the extensions that they list. */
#include "io/formats/format.h"
#include "tests/io/files.h"

#include <stdio.h>
#include <string.h>

START_TEST(each_named_format_reads_graphs_and_owns_its_extensions)
{
    const spg_format *format = spg_format_by_id(_i);
    ck_assert_str_eq(spg_file_format_name(_i), format->name);
    ck_assert(format->read_graph);
    for (const char *const *extension = format->extensions; *extension; extension++)
        ck_assert_int_eq(spg_format_of_path(*extension), _i);
}
END_TEST

START_TEST(a_path_is_known_by_its_last_extension)
{
    ck_assert_int_eq(spg_format_of_path("a.csv.NPZ"), SPG_FORMAT_NPZ);
    ck_assert_int_eq(spg_format_of_path("a.spg.csv"), SPG_FORMAT_AUTO);
    ck_assert_int_eq(spg_format_of_path("spg"), SPG_FORMAT_AUTO);
    ck_assert(spg_is_matrix_path("a.npy") && spg_is_matrix_path("a.npz") &&
              spg_is_matrix_path("a.Mtx"));
    ck_assert(!spg_is_matrix_path("a.spg") && !spg_is_matrix_path("a.json") &&
              !spg_is_matrix_path("-"));
    ck_assert_ptr_null(spg_file_format_name(SPG_FORMAT_PAJEK + 1));
}
END_TEST

START_TEST(the_first_bytes_outrank_the_extension)
{
    static const char *const PATHS[] = {"g.spg", "g.npz", "g.npy", "g.mtx"};
    spg_graph *graph, *read;
    ASSERT_OK(spg_generate_grid(3, 4, &graph, &test_error));
    ASSERT_OK(spg_write_graph(PATHS[_i], graph, NULL, &test_error));
    ck_assert_int_eq(rename(PATHS[_i], "g.metis"), 0);
    ASSERT_OK(spg_read_graph("g.metis", NULL, &read, &test_error));
    ck_assert_int_eq(spg_graph_edge_count(read), spg_graph_edge_count(graph));
    spg_graph_release(graph), spg_graph_release(read);
}
END_TEST

START_TEST(a_refusal_lists_the_extensions_that_are_written)
{
    static const char *const WRITTEN[] = {
        [SPG_CONTENT_GRAPH] = (".txt, .tsv, .csv, .parquet, .pq, .arrow, .feather, .spg, .npz, "
                               ".npy, .mtx, .el, .edges, .edgelist, .graphml"),
        [SPG_CONTENT_DENSE] =
            ".txt, .tsv, .csv, .json, .parquet, .pq, .arrow, .feather, .npz, .npy, .mtx",
        [SPG_CONTENT_SPARSE] = ".npz, .npy, .mtx",
        [SPG_CONTENT_TABLE] =
            ".txt, .tsv, .csv, .json, .parquet, .pq, .arrow, .feather, .npy, .mtx"};
    const spg_format *format;
    ck_assert_int_eq(spg_choose_format("a.metis", _i, &format, &test_error), SPG_ERROR_ARGUMENT);
    ck_assert_str_eq(strstr(test_error.message, "one of ") + strlen("one of "), WRITTEN[_i]);
    ck_assert_int_eq(spg_choose_format("-", _i, &format, NULL) == SPG_OK, _i != SPG_CONTENT_SPARSE);
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_loop_test(tests, each_named_format_reads_graphs_and_owns_its_extensions,
                        SPG_FORMAT_EDGE_LIST, SPG_FORMAT_PAJEK + 1);
    tcase_add_test(tests, a_path_is_known_by_its_last_extension);
    tcase_add_loop_test(tests, the_first_bytes_outrank_the_extension, 0, 4);
    tcase_add_loop_test(tests, a_refusal_lists_the_extensions_that_are_written, 0,
                        SPG_CONTENT_TABLE + 1);
}
