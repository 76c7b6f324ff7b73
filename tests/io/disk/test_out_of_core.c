/* Work on disk gives the bytes that work in memory gives. tests/cli/test_memory.py measures peaks.
 */
#include "core/error.h"
#include "core/memory.h"
#include "core/random.h"
#include "formats/tensor/indices.h"
#include "io/disk/budget.h"
#include "io/text/scan.h"
#include "tests/io/files.h"

#include <stdio.h>

enum {
    NODES = 40
};

static void assert_same_file(const char *a, const char *b)
{
    size_t sizes[2];
    char *first = take_file(a, &sizes[0]), *second = take_file(b, &sizes[1]);
    ck_assert_uint_eq(sizes[0], sizes[1]);
    ck_assert(memcmp(first, second, sizes[0]) == 0);
    free(first);
    free(second);
}

typedef enum list_kind {
    PLAIN,
    WEIGHTED,
    ONE_TRIANGLE,
    BOTH_WAYS,
    FAR_APART,
    NAMED_LATE,
    MIXED_TYPES,
    LIST_KINDS
} list_kind;

static void put_edge(FILE *file, list_kind kind, int row, int u, int v, double weight)
{
    if (kind == WEIGHTED)
        fprintf(file, "%d %d %.3f\n", 3 * u, 3 * v, weight);
    else if (kind == ONE_TRIANGLE)
        fprintf(file, "%d %d\n", u < v ? u : v, u < v ? v : u);
    else if (kind == BOTH_WAYS)
        fprintf(file, "%d %d %.3f\n%d %d %.3f\n", u, v, weight, v, u, weight);
    else if (kind == FAR_APART)
        fprintf(file, "%d %d\n", u << 25, v << 25);
    else if (kind == MIXED_TYPES)
        fprintf(file, "n%d,n%d,%s,%.3f\n", u, v, row % 3 ? "Directed" : "Undirected", weight);
    else
        fprintf(file, "%s%d %d\n", kind == NAMED_LATE && row > 700 ? "n" : "", u, v);
}

static void put_edges(list_kind kind, int count)
{
    FILE *file = fopen("g.txt", "w");
    ck_assert_ptr_nonnull(file);
    fputs(kind == MIXED_TYPES ? "source,target,type,weight\n" : "", file);
    for (int row = 0; row < count; row++) {
        const uint64_t bits = spg_mix((uint64_t)row + 1);
        put_edge(file, kind, row, (int)(bits % NODES), (int)((bits >> 20) % NODES),
                 (double)(bits >> 54) / 7);
    }
    fclose(file);
}

static void convert_in_memory(const spg_read_graph_options *options, const char *path)
{
    spg_graph *graph;
    ASSERT_OK(spg_read_graph("g.txt", options, &graph, &test_error));
    ASSERT_OK(spg_write_graph(path, graph, NULL, &test_error));
    spg_graph_release(graph);
}

START_TEST(converting_on_disk_gives_the_same_file)
{
    static const spg_graph_options RULES[] = {
        {.duplicates = SPG_DUPLICATES_AUTO},
        {.reverse = true, .duplicates = SPG_DUPLICATES_SUM},
        {.undirected = true, .duplicates = SPG_DUPLICATES_MIN},
        {.undirected = true, .symmetrize = SPG_SYMMETRIZE_SUM},
        {.undirected = true, .unweighted = true, .symmetrize = SPG_SYMMETRIZE_MEAN},
        {.duplicates = SPG_DUPLICATES_KEEP},
        {.undirected = true, .symmetrize = SPG_SYMMETRIZE_AUTO},
        {.undirected = true, .duplicates = SPG_DUPLICATES_KEEP},
        {.undirected = true, .duplicates = SPG_DUPLICATES_KEEP, .symmetrize = SPG_SYMMETRIZE_AUTO},
        {.undirected = true, .duplicates = SPG_DUPLICATES_MAX, .symmetrize = SPG_SYMMETRIZE_AUTO},
        {.bipartite = true, .duplicates = SPG_DUPLICATES_FIRST}};
    /* Narrow throughout; wide for the entries before they are merged; and wide for the nodes. */
    static const int64_t LIMITS[] = {INT32_MAX, 1400, 7};
    spg_chunk_bytes = 128;
    spg_narrow_index_limit = LIMITS[_i / LIST_KINDS];
    put_edges(_i % LIST_KINDS, 1500);
    for (size_t i = 0; i < SPG_COUNT_OF(RULES); i++) {
        spg_graph_options rules = RULES[i];
        rules.size = sizeof rules;
        rules.min_weight = -INFINITY;
        spg_read_graph_options reading = SPG_READ_GRAPH_OPTIONS_INIT;
        spg_bounded_options options = SPG_BOUNDED_OPTIONS_INIT;
        reading.graph = &rules;
        options.graph = &reading;
        convert_in_memory(&reading, "held.spg");
        ASSERT_OK(spg_convert_bounded("g.txt", "spilled.spg", &options, NULL, &test_error));
        assert_same_file("held.spg", "spilled.spg");
    }
}
END_TEST

static spg_tensor *put_features(int64_t rows)
{
    spg_tensor *features;
    ASSERT_OK(spg_randn(SPG_FLOAT32, 2, (int64_t[]){rows, 5}, 1, &features, &test_error));
    ASSERT_OK(spg_write_tensor("x.npy", features, NULL, &test_error));
    return features;
}

START_TEST(a_job_on_files_gives_the_same_file_at_either_width)
{
    spg_narrow_index_limit = _i ? 7 : INT32_MAX;
    put_edges(WEIGHTED, 300);
    convert_in_memory(NULL, "g.spg");
    const int64_t rows = INT64_C(3) * NODES; /* two of three are isolated */
    spg_tensor *features = put_features(rows), *result;
    spg_names *nodes;
    spg_graph *stored, *graph;
    ASSERT_OK(spg_names_range(0, rows, &nodes, &test_error));
    ASSERT_OK(spg_read_graph("g.spg", NULL, &stored, &test_error));
    ASSERT_OK(spg_graph_with_nodes(stored, nodes, &graph, &test_error));
    ASSERT_OK(spg_propagate(graph, features, NULL, &result, &test_error));
    ASSERT_OK(spg_write_tensor("held.npy", result, NULL, &test_error));

    bool left;
    ASSERT_OK(spg_propagate_bounded("g.spg", "x.npy", "y.npy", NULL, NULL, &left, &test_error));
    ck_assert(left && !spg_is_regular_file("y.npy"));
    ASSERT_OK(spg_propagate_bounded("g.spg", "x.npy", "y.npy", NULL, NULL, NULL, &test_error));
    assert_same_file("held.npy", "y.npy");
    spg_tensor_release(features);
    spg_tensor_release(result);
    spg_graph_release(stored);
    spg_graph_release(graph);
    spg_names_release(nodes);
}
END_TEST

static spg_status convert_and_work(void *argument)
{
    (void)argument;
    static const spg_aggregation OPS[] = {SPG_AGGREGATE_MEAN, SPG_AGGREGATE_MEDIAN};
    SPG_TRY(spg_convert_bounded("g.txt", "g.spg", NULL, NULL, &test_error));
    SPG_TRY(spg_propagate_bounded("g.spg", "x.npy", "y.json", NULL, NULL, NULL, &test_error));
    return spg_aggregate_bounded("g.spg", "x.npy", "y.tsv", OPS, 2, NULL, NULL, &test_error);
}

START_TEST(allocation_failures_are_survived)
{
    put_file("g.txt", "0 2 1.5\n2 0 1\n2 0 3\n");
    spg_tensor_release(put_features(3));
    assert_survives_allocation_failures(convert_and_work, NULL);
}
END_TEST

START_TEST(a_budget_refuses_what_would_pass_it)
{
    spg_set_num_threads(1);
    spg_set_memory_budget(1024 * SPG_MIB);
    void *first = spg_alloc(600, SPG_MIB);
    ck_assert_ptr_nonnull(first);
    ck_assert_ptr_null(spg_alloc(600, SPG_MIB));
    spg_set_memory_budget(0);
    void *second = spg_alloc(600, SPG_MIB);
    ck_assert_ptr_nonnull(second);
    spg_free(first);
    spg_free(second);
    ck_assert_int_eq(spg_claimed_memory(), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_loop_test(tests, converting_on_disk_gives_the_same_file, 0, 3 * LIST_KINDS);
    tcase_add_loop_test(tests, a_job_on_files_gives_the_same_file_at_either_width, 0, 2);
    tcase_add_test(tests, allocation_failures_are_survived);
    tcase_add_test(tests, a_budget_refuses_what_would_pass_it);
}
