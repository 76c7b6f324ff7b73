/* What each writer stores, the readers give back: every name, and every bit of every number. */
#include "core/random.h"
#include "tests/io/files.h"

#include <string.h>
#include <unistd.h>

static const char *const AWKWARD_NAMES[] = {
    "plain",      "two words",  " padded ", "com,ma", "semi;colon",    "tab\tbed",
    "two\nlines", "\"quoted\"", "in\"side", "#tag",   "%rate",         "=SUM(A1)",
    "'=guarded",  "-minus",     "-5",       "@at",    "007",           "7",
    "Zoë",        "名前",       "NA",       "id",     "{'weight': 1}", "a|b"};

enum {
    NODES = SPG_COUNT_OF(AWKWARD_NAMES)
};

/* Random bits make every exponent, where a uniform draw would make few. */
static spg_tensor *draw_values(spg_dtype dtype, int dims, const int64_t *shape, uint64_t seed)
{
    spg_tensor *values;
    ASSERT_OK(spg_empty(dtype, dims, shape, &values, &test_error));
    const size_t size = spg_dtype_size(dtype) / (spg_dtype_is_complex(dtype) ? 2 : 1);
    uint8_t *bytes = spg_tensor_mutable_data(values);
    for (size_t i = 0; i < spg_tensor_numel(values) * spg_dtype_size(dtype); i++) {
        bytes[i] = (uint8_t)spg_random_bits((spg_random){seed}, i);
        if (dtype == SPG_BOOL)
            bytes[i] &= 1;
        else if (dtype >= SPG_FLOAT16 && i % size == size - 1 && (bytes[i] & 0x7C) == 0x7C)
            bytes[i] ^= 0x40; /* neither infinite nor NaN */
    }
    return values;
}

static spg_graph *draw_graph(uint64_t seed, bool named, bool weighted, bool undirected)
{
    const int64_t count = 200;
    spg_tensor *sources, *targets, *weights = draw_values(SPG_FLOAT64, 1, &count, seed);
    spg_names *names = NULL;
    spg_graph *graph;
    ASSERT_OK(spg_randint(SPG_INT32, 1, &count, 0, NODES, 2 * seed, &sources, &test_error));
    ASSERT_OK(spg_randint(SPG_INT32, 1, &count, 0, NODES, 2 * seed + 1, &targets, &test_error));
    if (named)
        ASSERT_OK(spg_names_create(AWKWARD_NAMES, NODES, &names, &test_error));
    spg_graph_options options = SPG_GRAPH_OPTIONS_INIT;
    options.undirected = undirected;
    options.duplicates = SPG_DUPLICATES_FIRST;
    ASSERT_OK(spg_graph_from_edges(sources, targets, weighted ? weights : NULL, names, &options,
                                   &graph, &test_error));
    spg_tensor_release(sources), spg_tensor_release(targets), spg_tensor_release(weights),
        spg_names_release(names);
    return graph;
}

START_TEST(graphs_come_back)
{
    static const char *const PATHS[] = {"g.spg", "g.mtx", "g.npz", "g.tsv",
                                        "g.csv", "g.txt", "g.npy"};
    const bool weighted = _i & 2;
    spg_graph *graph = draw_graph(_i, _i & 1, weighted, _i & 4), *read, *ordered;
    for (size_t i = 0; i < SPG_COUNT_OF(PATHS) - weighted; i++) {
        ASSERT_OK(spg_write_graph(PATHS[i], graph, NULL, &test_error));
        ASSERT_OK(spg_read_graph(PATHS[i], NULL, &read, &test_error));
        ASSERT_OK(spg_graph_with_nodes(read, spg_graph_nodes(graph), &ordered, &test_error));
        assert_same_graph(graph, i < 3 ? read : ordered); /* an edge list has an order of its own */
        spg_graph_release(read), spg_graph_release(ordered);
    }
    spg_graph_release(graph);
}
END_TEST

START_TEST(tables_come_back)
{
    static const char *const PATHS[] = {"x.tsv", "x.csv", "x.npy", "x.mtx"};
    spg_read_features_options options = SPG_READ_FEATURES_OPTIONS_INIT;
    options.dtype = _i & 2 ? SPG_FLOAT64 : SPG_FLOAT32;
    options.text = &(spg_text_options){sizeof(spg_text_options), .comment = ""};
    spg_graph *graph = draw_graph(_i, _i & 1, false, false);
    spg_tensor *values = draw_values(options.dtype, 2, (int64_t[]){NODES, 12}, _i);
    spg_names *columns;
    spg_table *table, *read;
    ASSERT_OK(spg_names_create(AWKWARD_NAMES, 12, &columns, &test_error));
    ASSERT_OK(spg_table_create(values, spg_graph_nodes(graph), columns, &table, &test_error));
    for (size_t i = 0; i < SPG_COUNT_OF(PATHS); i++) {
        ASSERT_OK(spg_write_table(PATHS[i], table, NULL, &test_error));
        ASSERT_OK(spg_read_features(PATHS[i], graph, &options, &read, &test_error));
        assert_same_tensor(values, spg_table_values(read));
        assert_same_names(spg_graph_nodes(graph), spg_table_rows(read));
        if (i < 2)
            assert_same_names(columns, spg_table_columns(read));
        spg_table_release(read);
    }
    spg_table_release(table), spg_names_release(columns), spg_tensor_release(values),
        spg_graph_release(graph);
}
END_TEST

static void assert_file_holds(const char *path, const spg_tensor *expected)
{
    spg_tensor *dense;
    spg_sparse *sparse;
    spg_graph *graph;
    ASSERT_OK(spg_load(path, NULL, &dense, &sparse, &graph, &test_error));
    if (sparse)
        ASSERT_OK(spg_sparse_to_dense(sparse, &dense, &test_error));
    ck_assert(memcmp(spg_tensor_shape(dense), spg_tensor_shape(expected), 2 * sizeof(int64_t)) ==
              0);
    assert_same_tensor(expected, dense);
    spg_tensor_release(dense), spg_sparse_release(sparse);
}

START_TEST(matrices_of_every_dtype_and_layout_come_back)
{
    spg_tensor *drawn = draw_values(_i, 2, (int64_t[]){6, 4}, _i), *matrix;
    ASSERT_OK(spg_transpose(drawn, 0, 1, &matrix, &test_error));
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(spg_write_tensor(i ? "m.mtx" : "m.npy", matrix, NULL, &test_error));
        assert_file_holds(i ? "m.mtx" : "m.npy", matrix);
    }
    for (spg_layout layout = SPG_LAYOUT_COO; layout <= SPG_LAYOUT_BSR; layout++) {
        spg_sparse_target target = SPG_SPARSE_TARGET_INIT(layout);
        target.block[0] = layout == SPG_LAYOUT_BSR ? 2 : 0;
        target.block[1] = layout == SPG_LAYOUT_BSR ? 3 : 0;
        spg_sparse *sparse;
        ASSERT_OK(spg_sparse_from_dense(matrix, &target, &sparse, &test_error));
        for (int i = 0; i < 2; i++) {
            ASSERT_OK(spg_write_sparse(i ? "m.mtx" : "m.npz", sparse, NULL, &test_error));
            assert_file_holds(i ? "m.mtx" : "m.npz", matrix);
        }
        spg_sparse_release(sparse);
    }
    spg_tensor_release(drawn), spg_tensor_release(matrix);
}
END_TEST

START_TEST(an_outdated_list_of_names_is_removed)
{
    spg_graph *named = draw_graph(1, true, false, false),
              *numbered = draw_graph(1, false, false, false);
    ASSERT_OK(spg_write_graph("g.npz", named, NULL, &test_error));
    ck_assert_int_eq(access("g.npz.nodes.txt", F_OK), 0);
    ASSERT_OK(spg_write_graph("g.npz", numbered, NULL, &test_error));
    ck_assert_int_ne(access("g.npz.nodes.txt", F_OK), 0);
    spg_graph_release(named), spg_graph_release(numbered);
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_loop_test(tests, graphs_come_back, 0, 16);
    tcase_add_loop_test(tests, tables_come_back, 0, 8);
    tcase_add_loop_test(tests, matrices_of_every_dtype_and_layout_come_back, SPG_BOOL,
                        SPG_COMPLEX128 + 1);
    tcase_add_test(tests, an_outdated_list_of_names_is_removed);
}
