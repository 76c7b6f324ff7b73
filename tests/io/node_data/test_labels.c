/* Reading labels, sparse features and missing cells: across chunks, and short of memory. */
#include "tests/io/files.h"

#include "io/text/scan.h"

#include <math.h>
#include <stdio.h>

static spg_graph *read_path_of_four(void)
{
    spg_graph *graph;
    put_file("g.txt", "0 1\n1 2\n2 3\n");
    ASSERT_OK(spg_read_graph("g.txt", NULL, &graph, &test_error));
    return graph;
}

/* All that a command does with labels, short of its job. */
static spg_status read_and_score(void *graph)
{
    spg_table *table = NULL;
    spg_tensor *parts[3] = {NULL}, *known = NULL, *aligned = NULL;
    spg_names *classes = NULL, *columns = NULL;
    double accuracy = 1;
    spg_status status = spg_read_labels("y.txt", graph, NULL, &table, &test_error);
    if (status != SPG_OK)
        return status;
    const spg_tensor *all = spg_table_values(table);
    const spg_names *all_classes = spg_table_categories(table);
    status = spg_split_labels(all, 0, &parts[0], &parts[1], &parts[2], &test_error);
    if (status == SPG_OK)
        status = spg_keep_labels(all, all_classes, parts[0], &known, &classes, &test_error);
    if (status == SPG_OK)
        status = spg_align_labels(known, classes, all_classes, &aligned, &columns, &test_error);
    if (status == SPG_OK)
        status = spg_accuracy(aligned, columns, all, all_classes, parts[0], &accuracy, &test_error);
    ck_assert_double_eq(accuracy, 1);
    for (int part = 0; part < 3; part++)
        spg_tensor_release(parts[part]);
    spg_tensor_release(known), spg_tensor_release(aligned), spg_table_release(table);
    spg_names_release(classes), spg_names_release(columns);
    return status;
}

START_TEST(labels_survive_allocation_failures)
{
    static const char *const FILES[] = {
        "node,label\n3,b\n7,a\n0,c\n", "10\n\n9\n10.0\n",
        "%%MatrixMarket matrix array integer general\n4 1\n5\n4\n5\n3\n"};
    spg_graph *graph = read_path_of_four();
    put_file("y.txt", FILES[_i]);
    assert_survives_allocation_failures(read_and_score, graph);
    spg_graph_release(graph);
}
END_TEST

static spg_status read_gappy_and_sparse(void *graph)
{
    spg_table *gappy = NULL, *rows = NULL;
    spg_sparse *sparse = NULL;
    spg_read_features_options options = SPG_READ_FEATURES_OPTIONS_INIT;
    options.missing_rows = SPG_MISSING_ROWS_ZERO;
    options.columns = "2,1";
    spg_status status =
        spg_read_sparse_features("x.mtx", graph, &options, &rows, &sparse, &test_error);
    options.allow_missing = true;
    if (status == SPG_OK) {
        ck_assert_int_eq(spg_sparse_shape(sparse)[0], 4);
        status = spg_read_features("x.csv", graph, &options, &gappy, &test_error);
    }
    spg_table_release(gappy), spg_table_release(rows), spg_sparse_release(sparse);
    return status;
}

START_TEST(features_survive_allocation_failures)
{
    spg_graph *graph = read_path_of_four();
    put_file("x.mtx", "%%MatrixMarket matrix coordinate real general\n3 2 2\n1 1 5\n3 2 6\n");
    put_file("x.mtx.nodes.txt", "3\n0\n1\n");
    put_file("x.csv", "a,b\n7,8\n,\n7,\n7,8\n");
    assert_survives_allocation_failures(read_gappy_and_sparse, graph);
    spg_graph_release(graph);
}
END_TEST

START_TEST(empty_rows_keep_their_place_across_chunks)
{
    enum {
        ROWS = 500
    };
    spg_graph *graph;
    spg_table *table;
    put_file("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n500 500 1\n1 2\n");
    ASSERT_OK(spg_read_graph("g.mtx", NULL, &graph, &test_error));
    FILE *file = fopen("x.csv", "w");
    ck_assert_ptr_nonnull(file);
    fputs("a,b\n", file);
    for (int row = 0; row < ROWS; row++)
        fprintf(file, row % 7 < 3 ? ",\r\n" : "0.5,%d\r\n\r\n", row);
    fclose(file);
    spg_chunk_bytes = 64;
    spg_read_features_options options = SPG_READ_FEATURES_OPTIONS_INIT;
    options.allow_missing = true;
    ASSERT_OK(spg_read_features("x.csv", graph, &options, &table, &test_error));
    const float *cells = spg_tensor_data(spg_table_values(table));
    for (int row = 0; row < ROWS; row++)
        ck_assert(row % 7 < 3 ? isnan(cells[2 * row + 1]) : cells[2 * row + 1] == (float)row);
    spg_table_release(table), spg_graph_release(graph);
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_loop_test(tests, labels_survive_allocation_failures, 0, 3);
    tcase_add_test(tests, features_survive_allocation_failures);
    tcase_add_test(tests, empty_rows_keep_their_place_across_chunks);
}
