/* Tables to Arrow streams and back, and text in parts. The Python suites have other producers. */
#include "core/error.h"
#include "io/text/scan.h"
#include "tests/io/files.h"

enum {
    ROWS = 150000 /* several batches */
};

/* An edge from each row's name to its category, with a weight. */
static spg_table *make_edge_table(const spg_names *names)
{
    const int64_t rows = spg_names_count(names);
    spg_tensor *values;
    spg_names *columns;
    spg_table *plain, *keyed, *table;
    ASSERT_OK(spg_empty(SPG_FLOAT64, 2, (int64_t[]){rows, 2}, &values, &test_error));
    double *cells = spg_tensor_mutable_data(values);
    for (int64_t row = 0; row < rows; row++) {
        cells[2 * row] = (double)(row * 7 % rows);
        cells[2 * row + 1] = (double)row + 0.5;
    }
    ASSERT_OK(spg_names_create((const char *[]){"target", "weight"}, 2, &columns, &test_error));
    ASSERT_OK(spg_table_create(values, names, columns, &plain, &test_error));
    ASSERT_OK(spg_table_with_key(plain, "source", &keyed, &test_error));
    ASSERT_OK(spg_table_with_categories(keyed, names, &table, &test_error));
    spg_tensor_release(values), spg_names_release(columns);
    spg_table_release(plain), spg_table_release(keyed);
    return table;
}

static spg_names *make_names(int kind)
{
    spg_names *names;
    ASSERT_OK(
        kind == 0
            ? spg_names_create((const char *[]){"ann", "007", "é"}, 3, &names, &test_error)
            : spg_names_range(kind == 1 ? -5 : INT32_MAX - ROWS / 2, ROWS, &names, &test_error));
    return names;
}

START_TEST(a_stream_gives_the_graph_that_text_gives)
{
    spg_names *names = make_names(_i);
    spg_table *table = make_edge_table(names);
    struct ArrowArrayStream stream;
    spg_graph *streamed, *read;
    ASSERT_OK(spg_write_table("g.tsv", table, NULL, &test_error));
    ASSERT_OK(spg_table_to_arrow(table, &stream, &test_error));
    spg_table_release(table), spg_names_release(names);
    ASSERT_OK(spg_graph_from_arrow(&stream, NULL, &streamed, &test_error));
    ASSERT_OK(spg_read_graph("g.tsv", NULL, &read, &test_error));
    assert_same_graph(streamed, read);
    stream.release(&stream);
    ASSERT_FAILS(spg_graph_from_arrow(&stream, NULL, &read, &test_error), SPG_ERROR_ARGUMENT,
                 "released");
    spg_graph_release(streamed), spg_graph_release(read);
}
END_TEST

/* Reads the table as edges, and then as features and as labels of that graph. */
static spg_status read_three_ways(void *table)
{
    spg_status status;
    struct ArrowArrayStream streams[3] = {0};
    spg_graph *graph = NULL;
    spg_table *features = NULL, *labels = NULL;
    spg_text_options text = SPG_TEXT_OPTIONS_INIT;
    spg_read_features_options as_features = SPG_READ_FEATURES_OPTIONS_INIT;
    spg_read_labels_options as_labels = SPG_READ_LABELS_OPTIONS_INIT;
    as_features.text = as_labels.text = &text;
    as_features.columns = "weight";
    as_labels.column = "target";
    for (int i = 0; i < 3; i++)
        SPG_TRY_OR_CLEANUP(spg_table_to_arrow(table, &streams[i], &test_error));
    SPG_TRY_OR_CLEANUP(spg_graph_from_arrow(&streams[0], NULL, &graph, &test_error));
    text.stream = &streams[1];
    SPG_TRY_OR_CLEANUP(spg_read_features("x", graph, &as_features, &features, &test_error));
    ck_assert_double_eq(((const double *)spg_tensor_data(spg_table_values(features)))[2], 2.5);
    text.stream = &streams[2];
    SPG_TRY_OR_CLEANUP(spg_read_labels("y", graph, &as_labels, &labels, &test_error));
    ck_assert_int_eq(spg_names_count(spg_table_categories(labels)), 3);
cleanup:
    for (int i = 0; i < 3; i++)
        if (streams[i].release)
            streams[i].release(&streams[i]);
    spg_graph_release(graph), spg_table_release(features), spg_table_release(labels);
    return status;
}

START_TEST(streams_survive_allocation_failures)
{
    spg_names *names = make_names(0);
    spg_table *table = make_edge_table(names);
    assert_survives_allocation_failures(read_three_ways, table);
    spg_table_release(table), spg_names_release(names);
}
END_TEST

static spg_status convert_parts(void *unused)
{
    (void)unused;
    spg_graph *graph;
    spg_write_options options = SPG_WRITE_OPTIONS_INIT;
    options.attributes = "nodes.csv";
    SPG_TRY(spg_read_graph("part-*", NULL, &graph, &test_error));
    ck_assert_int_eq(spg_graph_edge_count(graph), 3);
    const spg_status status = spg_write_graph("g.graphml", graph, &options, &test_error);
    spg_graph_release(graph);
    return status;
}

START_TEST(parts_survive_allocation_failures)
{
    put_file("part-0.csv", "source,target\na,b");
    put_file("part-1.csv", "source,target\nb,c\nc,a\n");
    put_file("nodes.csv", "node,age\na,3\n");
    spg_chunk_bytes = 8;
    assert_survives_allocation_failures(convert_parts, NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_loop_test(tests, a_stream_gives_the_graph_that_text_gives, 0, 3);
    tcase_add_test(tests, streams_survive_allocation_failures);
    tcase_add_test(tests, parts_survive_allocation_failures);
}
