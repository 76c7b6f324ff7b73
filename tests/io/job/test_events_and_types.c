/* The C interfaces to events and typed graphs, with each allocation failed in turn. */
#include "core/error.h"
#include "tests/io/files.h"

#include <stdio.h>

static const spg_aggregation OPS[] = {SPG_AGGREGATE_SUM, SPG_AGGREGATE_MEDIAN,
                                      SPG_AGGREGATE_DISTINCT};

static double cell_at(const spg_tensor *matrix, int64_t position)
{
    ck_assert_int_eq(spg_tensor_dtype(matrix), SPG_FLOAT64);
    return ((const double *)spg_tensor_data(matrix))[position];
}

/* Node 0 gets the amount t at each time t, from 40 down to 1, and from one of three senders. */
static void put_events(void)
{
    char text[1024] = "source,target,t,amount\n";
    for (int time = 40; time > 0; time--)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%d,0,%d,%d\n", 1 + time % 3,
                 time, time);
    put_file("e.csv", text);
}

static spg_status gather_events(void *unused)
{
    (void)unused;
    spg_status status;
    spg_error *error = &test_error;
    spg_read_graph_options reading = SPG_READ_GRAPH_OPTIONS_INIT;
    spg_graph *read = NULL, *stored = NULL;
    spg_tensor *nodes = NULL, *times = NULL, *result = NULL;
    reading.time_column = "t";
    reading.edge_features = "amount";
    reading.keeps_rows = true;
    SPG_TRY_OR_CLEANUP(spg_read_graph("e.csv", &reading, &read, error));
    SPG_TRY_OR_CLEANUP(spg_write_graph("e.spg", read, NULL, error));
    SPG_TRY_OR_CLEANUP(spg_read_graph("e.spg", NULL, &stored, error));
    SPG_TRY_OR_CLEANUP(
        spg_tensor_copy_from((int64_t[]){0, -1}, SPG_INT64, 1, &(int64_t){2}, &nodes, error));
    SPG_TRY_OR_CLEANUP(
        spg_tensor_copy_from((double[]){35.5, 9}, SPG_FLOAT64, 1, &(int64_t){2}, &times, error));
    const spg_neighbor_options options = {sizeof options,
                                          OPS,
                                          3,
                                          &(spg_gathering){SPG_GATHER_BOTH},
                                          1,
                                          2,
                                          &(double){30},
                                          1,
                                          "amount",
                                          nodes,
                                          times,
                                          0};
    SPG_TRY_OR_CLEANUP(spg_neighbor_features(stored, NULL, &options, &result, error));
    const double expected[12] = {615, 20, 3, 6150, 20, 1};
    for (int i = 0; i < 12; i++)
        ck_assert_double_eq(cell_at(result, i), expected[i]);
cleanup:
    spg_graph_release(read), spg_graph_release(stored);
    spg_tensor_release(nodes), spg_tensor_release(times), spg_tensor_release(result);
    return status;
}

START_TEST(events)
{
    put_events();
    assert_survives_allocation_failures(gather_events, NULL);
}
END_TEST

static spg_status count_path(void *count, const char *path, const spg_tensor *product,
                             spg_error *error)
{
    (void)error;
    ++*(int *)count;
    if (strcmp(path, "paper,author,paper") == 0)
        ck_assert_double_eq(cell_at(product, 1), 17.5);
    return SPG_OK;
}

static spg_status follow_paths(const spg_typed_graph *graph, const spg_tensor *labels)
{
    spg_status status;
    spg_error *error = &test_error;
    spg_tensor *found[4] = {0};
    int paths = 0;
    SPG_TRY_OR_CLEANUP(
        spg_propagate_path(graph, "paper,author", NULL, SPG_DTYPE_AUTO, &found[0], error));
    SPG_TRY_OR_CLEANUP(spg_aggregate_path(graph, "paper,author", NULL, OPS, 2, &found[1], error));
    SPG_TRY_OR_CLEANUP(spg_propagate_path_labels(graph, "paper,author,paper", labels, 2,
                                                 SPG_FLOAT64, &found[2], error));
    SPG_TRY_OR_CLEANUP(spg_propagate_path_labels(graph, "paper,author,paper,author,paper", labels,
                                                 2, SPG_FLOAT64, &found[3], error));
    SPG_TRY_OR_CLEANUP(
        spg_propagate_paths(graph, "paper", 3, SPG_DTYPE_AUTO, count_path, &paths, error));
    ck_assert_double_eq(cell_at(found[0], 0), 15);
    ck_assert_double_eq(cell_at(found[1], 0), 30);
    ck_assert(cell_at(found[2], 0) == 0 && cell_at(found[2], 1) == 0.5);
    ck_assert(cell_at(found[3], 0) == 0 && cell_at(found[3], 1) == 0.625);
    ck_assert_int_eq(paths, 3);
cleanup:
    for (int i = 0; i < 4; i++)
        spg_tensor_release(found[i]);
    return status;
}

static spg_status build_and_follow(void *unused)
{
    (void)unused;
    spg_status status;
    spg_error *error = &test_error;
    spg_typed_graph *graph = NULL;
    spg_graph *writes = NULL;
    spg_names *ids = NULL;
    spg_tensor *pages = NULL, *labels = NULL;
    SPG_TRY_OR_CLEANUP(spg_read_graph("w.txt", NULL, &writes, error));
    SPG_TRY_OR_CLEANUP(spg_names_range(1, 2, &ids, error));
    SPG_TRY_OR_CLEANUP(
        spg_tensor_copy_from((double[]){10, 20}, SPG_FLOAT64, 1, &(int64_t){2}, &pages, error));
    SPG_TRY_OR_CLEANUP(
        spg_tensor_copy_from((int64_t[]){0, 1}, SPG_INT64, 1, &(int64_t){2}, &labels, error));
    SPG_TRY_OR_CLEANUP(spg_typed_graph_create(&graph, error));
    SPG_TRY_OR_CLEANUP(spg_typed_graph_add_type(graph, "author", ids, NULL, error));
    SPG_TRY_OR_CLEANUP(spg_typed_graph_add_type(graph, "paper", ids, pages, error));
    SPG_TRY_OR_CLEANUP(
        spg_typed_graph_add_relation(graph, "writes", "author", "paper", writes, error));
    status = follow_paths(graph, labels);
cleanup:
    spg_typed_graph_release(graph), spg_graph_release(writes), spg_names_release(ids);
    spg_tensor_release(pages), spg_tensor_release(labels);
    return status;
}

START_TEST(types)
{
    put_file("w.txt", "1 1\n1 2\n2 2\n");
    assert_survives_allocation_failures(build_and_follow, NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_test(tests, events);
    tcase_add_test(tests, types);
}
