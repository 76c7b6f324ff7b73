#include "formats/indices.h"
#include "io/spg_format.h"
#include "tests/io/files.h"

/* Written by the first release. It must open for as long as spargo exists: never regenerate it. */
static const char VERSION_1[] = TEST_DATA "/version-1.spg";
static const char ITS_EDGES[] = "ann bo 1.5\nbo Zoë 2\nZoë ann 0.25\nZoë Zoë 4\ndi ann 1\n";

START_TEST(a_version_1_file_opens_whole)
{
    spg_graph *stored, *expected;
    spg_graph_facts peeked = SPG_GRAPH_FACTS_INIT, described = SPG_GRAPH_FACTS_INIT;
    put_file("g.txt", ITS_EDGES);
    ASSERT_OK(spg_read_graph("g.txt", NULL, &expected, &test_error));
    ASSERT_OK(spg_read_graph(VERSION_1, NULL, &stored, &test_error));
    assert_same_graph(expected, stored);
    for (spg_degree kind = SPG_DEGREE_IN; kind <= SPG_DEGREE_OUT_WEIGHT; kind++) {
        spg_tensor *computed, *kept;
        ASSERT_OK(spg_graph_degree(expected, kind, &computed, &test_error));
        ASSERT_OK(spg_graph_degree(stored, kind, &kept, &test_error));
        assert_same_tensor(computed, kept);
        spg_tensor_release(computed), spg_tensor_release(kept);
    }
    ASSERT_OK(spg_read_graph_facts(VERSION_1, &peeked, &test_error));
    ASSERT_OK(spg_graph_describe(expected, &described, &test_error));
    ck_assert(peeked.weighted && !peeked.symmetric && peeked.nodes == 4 && peeked.edges == 5 &&
              peeked.self_loops == 1);
    ck_assert(peeked.bytes == described.bytes && peeked.in.zeros == 1 && peeked.out.most == 2);
    spg_graph_release(stored), spg_graph_release(expected);
}
END_TEST

/* Only the padding between sections may change unnoticed, and that changes nothing. */
START_TEST(damage_to_any_byte_is_refused_or_harmless)
{
    size_t size, refused = 0;
    char *bytes = take_file(VERSION_1, &size);
    spg_graph *intact, *graph;
    ASSERT_OK(spg_read_graph(VERSION_1, NULL, &intact, &test_error));
    for (size_t i = 0; i < size; i++) {
        ASSERT_OK(spg_write_bytes("cut.spg", bytes, i, &test_error));
        ck_assert_int_eq(spg_read_graph("cut.spg", NULL, &graph, &test_error), SPG_ERROR_INPUT);
        bytes[i] ^= 0x10;
        ASSERT_OK(spg_write_bytes("g.spg", bytes, size, &test_error));
        bytes[i] ^= 0x10;
        const spg_status status = spg_read_graph("g.spg", NULL, &graph, &test_error);
        refused += status == SPG_ERROR_INPUT;
        if (status != SPG_ERROR_INPUT) {
            ASSERT_OK(status);
            assert_same_graph(intact, graph);
            spg_graph_release(graph);
        }
    }
    ck_assert_int_gt(refused, sizeof(spg_file_header));
    spg_graph_release(intact);
    free(bytes);
}
END_TEST

START_TEST(a_newer_file_is_called_so)
{
    size_t size;
    spg_graph *graph;
    char *bytes = take_file(VERSION_1, &size);
    bytes[offsetof(spg_file_header, version)] = SPG_FILE_VERSION + 1;
    ASSERT_OK(spg_write_bytes("g.spg", bytes, size, &test_error));
    ASSERT_FAILS(spg_read_graph("g.spg", NULL, &graph, &test_error), SPG_ERROR_INPUT,
                 "newer spargo");
    free(bytes);
}
END_TEST

START_TEST(options_apply_to_a_stored_graph_of_either_width)
{
    spg_graph *plain, *expected, *stored;
    spg_graph_options rules = SPG_GRAPH_OPTIONS_INIT;
    spg_read_graph_options options = SPG_READ_GRAPH_OPTIONS_INIT;
    options.graph = &rules;
    rules.undirected = _i & 1;
    rules.reverse = _i & 2;
    rules.unweighted = _i & 4;
    spg_narrow_index_limit = _i & 8 ? 0 : INT32_MAX;
    put_file("g.txt", "10 20 1\n20 10 3\n20 35 2\n");
    ASSERT_OK(spg_read_graph("g.txt", NULL, &plain, &test_error));
    ASSERT_OK(spg_write_graph("g.spg", plain, NULL, &test_error));
    ASSERT_OK(spg_read_graph("g.txt", &options, &expected, &test_error));
    ASSERT_OK(spg_read_graph("g.spg", &options, &stored, &test_error));
    assert_same_graph(expected, stored);
    spg_graph_release(plain), spg_graph_release(expected), spg_graph_release(stored);
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_test(tests, a_version_1_file_opens_whole);
    tcase_add_test(tests, damage_to_any_byte_is_refused_or_harmless);
    tcase_add_test(tests, a_newer_file_is_called_so);
    tcase_add_loop_test(tests, options_apply_to_a_stored_graph_of_either_width, 0, 16);
}
