#include "core/error.h"
#include "formats/tensor/indices.h"
#include "graph/model/permutation.h"
#include "io/formats/spg_format.h"
#include "tests/io/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum {
    NODES = 50,
    COLUMNS = 3
};

/* Node v hears from v % 7 others, so the rows differ in length and some are empty. */
static spg_graph *store_graph(bool reordered)
{
    char text[4096], *end = text;
    int64_t order[NODES];
    for (int node = 0; node < NODES; node++) {
        order[node] = reordered ? (7 * node + 3) % NODES : node;
        for (int i = 0; i < node % 7; i++)
            end += sprintf(end, "%d %d %d.5\n", (node + 9 * i + 1) % NODES, node, i);
    }
    spg_graph *plain, *graph;
    spg_tensor *nodes;
    put_file("g.txt", text);
    ASSERT_OK(spg_read_graph("g.txt", NULL, &plain, &test_error));
    ASSERT_OK(spg_tensor_copy_from(order, SPG_INT64, 1, (int64_t[]){NODES}, &nodes, &test_error));
    ASSERT_OK(spg_graph_in_order(plain, reordered ? nodes : NULL, &graph, &test_error));
    ASSERT_OK(spg_write_graph("g.spg", graph, NULL, &test_error));
    spg_graph_release(plain), spg_tensor_release(nodes);
    return graph;
}

static spg_tensor *store_features(int64_t rows)
{
    spg_tensor *numbers, *matrix;
    ASSERT_OK(spg_arange(SPG_FLOAT32, spg_integer(0), spg_integer(rows * COLUMNS), spg_integer(1),
                         &numbers, &test_error));
    ASSERT_OK(spg_reshape(numbers, 2, (int64_t[]){rows, COLUMNS}, &matrix, &test_error));
    ASSERT_OK(spg_write_tensor("x.npy", matrix, NULL, &test_error));
    spg_tensor_release(numbers);
    return matrix;
}

START_TEST(the_parts_are_the_whole_graph_in_even_shares)
{
    spg_narrow_index_limit = _i & 1 ? 0 : INT32_MAX;
    spg_graph *graph = store_graph(_i & 2);
    const spg_csr whole = spg_csr_of(graph->in_edges);
    const int parts = _i & 4 ? 3 : 2 * NODES;
    int64_t row = 0, edge = 0;
    for (int part = 0; part < parts; part++) {
        spg_sparse *in_edges;
        spg_tensor *nodes;
        ASSERT_OK(spg_read_graph_part("g.spg", part, parts, &in_edges, &nodes, &test_error));
        const spg_csr own = spg_csr_of(in_edges);
        ck_assert_int_le(own.rows + own.entries, (NODES + whole.entries) / parts + 7);
        for (int64_t i = 0; i < own.rows; i++, row++) {
            ck_assert_int_eq(edge + spg_row_start(&own, i), spg_row_start(&whole, row));
            ck_assert_int_eq(((const int64_t *)spg_tensor_data(nodes))[i],
                             spg_node_of_row(graph, row));
        }
        for (int64_t i = 0; i < own.entries; i++, edge++) {
            ck_assert_int_eq(spg_column_at(&own, i), spg_column_at(&whole, edge));
            ck_assert(((const double *)own.values)[i] == ((const double *)whole.values)[edge]);
        }
        spg_sparse_release(in_edges), spg_tensor_release(nodes);
    }
    ck_assert(row == NODES && edge == whole.entries);
    spg_graph_release(graph);
}
END_TEST

static spg_status read_part(int part, int parts)
{
    spg_sparse *in_edges = NULL;
    spg_tensor *nodes = NULL;
    const spg_status status =
        spg_read_graph_part("g.spg", part, parts, &in_edges, &nodes, &test_error);
    spg_sparse_release(in_edges), spg_tensor_release(nodes);
    return status;
}

static void damage_the_end_of(spg_section_kind kind)
{
    spg_file_header header;
    const int file = open("g.spg", O_RDWR);
    ck_assert_int_eq(read(file, &header, sizeof header), sizeof header);
    const spg_section section = header.sections[kind];
    ck_assert_int_eq(pwrite(file, "\xAA", 1, section.offset + section.bytes - 8), 1);
    close(file);
}

START_TEST(a_part_verifies_each_section_that_it_reads)
{
    static const spg_section_kind KINDS[] = {SPG_SECTION_OFFSETS, SPG_SECTION_INDICES,
                                             SPG_SECTION_WEIGHTS, SPG_SECTION_PERMUTATION};
    spg_graph_release(store_graph(true));
    damage_the_end_of(KINDS[_i]);
    ASSERT_FAILS(read_part(1, 2), SPG_ERROR_INPUT, "g.spg: the file is damaged, in its data");
}
END_TEST

START_TEST(a_part_reads_no_other_edges)
{
    spg_graph *grid;
    ASSERT_OK(spg_generate_grid(300, 300, &grid, &test_error));
    ASSERT_OK(spg_write_graph("g.spg", grid, NULL, &test_error));
    damage_the_end_of(SPG_SECTION_INDICES);
    ASSERT_OK(read_part(0, 2));
    ASSERT_FAILS(read_part(1, 2), SPG_ERROR_INPUT, "damaged");
    ASSERT_FAILS(read_part(2, 2), SPG_ERROR_ARGUMENT, "no part 2 of 2");
    spg_graph_release(grid);
}
END_TEST

START_TEST(rows_are_matched_as_whole_features_are)
{
    spg_graph *whole, *bare;
    spg_names *nodes;
    spg_tensor *rows;
    int64_t count = 0;
    spg_read_features_options options = SPG_READ_FEATURES_OPTIONS_INIT;
    put_file("g.txt", "0 2\n2 6\n");
    ASSERT_OK(spg_read_graph("g.txt", NULL, &whole, &test_error));
    ASSERT_OK(spg_write_graph("g.spg", whole, NULL, &test_error));
    ASSERT_OK(spg_read_graph_nodes("g.spg", &bare, &test_error));
    assert_same_names(spg_graph_nodes(whole), spg_graph_nodes(bare));
    spg_tensor_release(store_features(8));
    ASSERT_OK(spg_match_feature_rows("x.npy", bare, NULL, &nodes, &rows, &count, &test_error));
    ck_assert(spg_names_count(nodes) == 8 && !rows && count == 8);
    spg_names_release(nodes);

    spg_tensor_release(store_features(4));
    ASSERT_FAILS(spg_match_feature_rows("x.npy", bare, NULL, &nodes, &rows, &count, &test_error),
                 SPG_ERROR_INPUT, "node \"6\" has no row");
    options.missing_rows = SPG_MISSING_ROWS_ZERO;
    options.extra_rows = SPG_EXTRA_ROWS_DROP;
    ASSERT_OK(spg_match_feature_rows("x.npy", bare, &options, &nodes, &rows, &count, &test_error));
    ck_assert(memcmp(spg_tensor_data(rows), (int64_t[]){0, 2, -1}, 3 * sizeof(int64_t)) == 0);
    spg_names_release(nodes), spg_tensor_release(rows);
    spg_graph_release(whole), spg_graph_release(bare);
}
END_TEST

/* Copies x.npy to y.npy in two slabs, the second first. */
static spg_status copy_in_slabs(void *rows)
{
    const int64_t total = *(const int64_t *)rows, cut = total / 5;
    spg_status status;
    spg_error *error = &test_error;
    spg_tensor *head = NULL, *tail = NULL;
    spg_draft *draft = NULL;
    SPG_TRY_OR_CLEANUP(spg_read_feature_rows("x.npy", NULL, 0, cut, &head, error));
    SPG_TRY_OR_CLEANUP(spg_read_feature_rows("x.npy", NULL, cut, total - cut, &tail, error));
    SPG_TRY_OR_CLEANUP(spg_draft_create("y.npy", head, total, &draft, error));
    SPG_TRY_OR_CLEANUP(spg_write_draft_rows(spg_draft_path(draft), cut, tail, error));
    SPG_TRY_OR_CLEANUP(spg_write_draft_rows(spg_draft_path(draft), 0, head, error));
    status = spg_draft_commit(draft, NULL, error);
cleanup:
    spg_draft_release(draft);
    spg_tensor_release(head), spg_tensor_release(tail);
    return status;
}

START_TEST(slabs_of_several_blocks_make_the_same_file)
{
    int64_t rows = 500000;
    spg_tensor *features = store_features(rows), *copied;
    spg_sparse *sparse;
    spg_graph *graph;
    put_file("y.npy.nodes.txt", "of an older file\n");
    ASSERT_OK(copy_in_slabs(&rows));
    ASSERT_OK(spg_load("y.npy", NULL, &copied, &sparse, &graph, &test_error));
    assert_same_tensor(features, copied);
    ck_assert_int_ne(access("y.npy.nodes.txt", F_OK), 0);
    spg_tensor_release(features), spg_tensor_release(copied);
    rows++;
    ASSERT_FAILS(copy_in_slabs(&rows), SPG_ERROR_INDEX, "not among its 500000");
    ck_assert_int_eq(truncate("x.npy", rows), 0);
    ASSERT_FAILS(copy_in_slabs(&rows), SPG_ERROR_INPUT, "truncated");
}
END_TEST

START_TEST(a_draft_that_is_not_committed_changes_nothing)
{
    spg_draft *draft;
    spg_tensor *rows = store_features(4);
    put_file("y.npy", "older");
    ASSERT_OK(spg_draft_create("y.npy", rows, 6, &draft, &test_error));
    char *hidden = strdup(spg_draft_path(draft));
    ASSERT_OK(spg_write_draft_rows(hidden, 2, rows, &test_error));
    ASSERT_FAILS(spg_write_draft_rows(hidden, 3, rows, &test_error), SPG_ERROR_ARGUMENT, "fit");
    spg_draft_release(draft);
    ASSERT_FAILS(spg_write_draft_rows(hidden, 0, rows, &test_error), SPG_ERROR_SYSTEM, "folder");
    char *kept = take_file("y.npy", NULL);
    ck_assert_str_eq(kept, "older");
    free(kept), free(hidden), spg_tensor_release(rows);
}
END_TEST

static spg_status read_and_match(void *rows)
{
    spg_graph *bare;
    spg_names *nodes = NULL;
    spg_tensor *matched = NULL;
    spg_read_features_options options = SPG_READ_FEATURES_OPTIONS_INIT;
    options.extra_rows = SPG_EXTRA_ROWS_DROP;
    options.columns = "2";
    SPG_TRY(read_part(1, 3));
    SPG_TRY(spg_read_graph_nodes("g.spg", &bare, &test_error));
    const spg_status status =
        spg_match_feature_rows("x.npy", bare, &options, &nodes, &matched, rows, &test_error);
    spg_graph_release(bare), spg_names_release(nodes), spg_tensor_release(matched);
    return status;
}

START_TEST(allocation_failures_are_survived)
{
    int64_t rows = NODES + 5;
    spg_graph_release(store_graph(true));
    spg_tensor_release(store_features(rows));
    assert_survives_allocation_failures(read_and_match, &rows);
    assert_survives_allocation_failures(copy_in_slabs, &rows);
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_loop_test(tests, the_parts_are_the_whole_graph_in_even_shares, 0, 8);
    tcase_add_loop_test(tests, a_part_verifies_each_section_that_it_reads, 0, 4);
    tcase_add_test(tests, a_part_reads_no_other_edges);
    tcase_add_test(tests, rows_are_matched_as_whole_features_are);
    tcase_add_test(tests, slabs_of_several_blocks_make_the_same_file);
    tcase_add_test(tests, a_draft_that_is_not_committed_changes_nothing);
    tcase_add_test(tests, allocation_failures_are_survived);
}
