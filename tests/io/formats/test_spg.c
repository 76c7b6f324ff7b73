#include "formats/tensor/indices.h"
#include "graph/model/permutation.h"
#include "io/formats/spg_format.h"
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

static spg_graph *store_reordered(const char *path)
{
    spg_graph *plain, *reordered;
    put_file("g.txt", ITS_EDGES);
    ASSERT_OK(spg_read_graph("g.txt", NULL, &plain, &test_error));
    ASSERT_OK(spg_graph_reorder(plain, SPG_ORDERING_DEGREE, &reordered, &test_error));
    ASSERT_OK(spg_write_graph(path, reordered, NULL, &test_error));
    spg_graph_release(reordered);
    return plain;
}

START_TEST(a_stored_order_is_kept_and_does_not_show)
{
    spg_narrow_index_limit = _i ? 0 : INT32_MAX;
    spg_graph *plain = store_reordered("g.spg"), *stored;
    ASSERT_OK(spg_read_graph("g.spg", NULL, &stored, &test_error));
    ck_assert_int_eq(spg_node_of_row(stored, 0), spg_names_find(stored->nodes, "Zoë"));
    assert_same_graph(plain, stored);
    for (spg_degree kind = SPG_DEGREE_IN; kind <= SPG_DEGREE_OUT_WEIGHT; kind++) {
        spg_tensor *computed, *kept;
        ASSERT_OK(spg_graph_degree(plain, kind, &computed, &test_error));
        ASSERT_OK(spg_graph_degree(stored, kind, &kept, &test_error));
        assert_same_tensor(computed, kept);
        spg_tensor_release(computed), spg_tensor_release(kept);
    }
    spg_graph_release(plain), spg_graph_release(stored);
}
END_TEST

/* Makes the checksums fit the bytes again, as a faulty writer would have. */
static void seal(char *bytes)
{
    spg_file_header header;
    const void *contents[SPG_SECTION_COUNT];
    memcpy(&header, bytes, sizeof header);
    for (int kind = 0; kind < SPG_SECTION_COUNT; kind++)
        contents[kind] = bytes + header.sections[kind].offset;
    const spg_section checksums = header.sections[SPG_SECTION_CHECKSUMS];
    spg_checksum_chunks(&header, contents, (uint64_t *)(bytes + checksums.offset));
    header.checksum_of_checksums = spg_checksum(bytes + checksums.offset, checksums.bytes);
    header.checksum = spg_checksum(&header, offsetof(spg_file_header, checksum));
    memcpy(bytes, &header, sizeof header);
}

START_TEST(an_order_that_is_no_permutation_is_refused)
{
    size_t size;
    spg_graph *graph;
    spg_graph_release(store_reordered("g.spg"));
    char *bytes = take_file("g.spg", &size);
    const spg_section section = ((spg_file_header *)bytes)->sections[SPG_SECTION_PERMUTATION];
    int64_t *order = (int64_t *)(bytes + section.offset);
    order[3] = (int64_t[]){order[0], 4, -1, INT64_MIN}[_i];
    ASSERT_OK(spg_write_bytes("g.spg", bytes, size, &test_error));
    ASSERT_FAILS(spg_read_graph("g.spg", NULL, &graph, &test_error), SPG_ERROR_INPUT, "its data");
    seal(bytes);
    ASSERT_OK(spg_write_bytes("g.spg", bytes, size, &test_error));
    ASSERT_FAILS(spg_read_graph("g.spg", NULL, &graph, &test_error), SPG_ERROR_INPUT, "its order");
    free(bytes);
}
END_TEST

static spg_status open_among_more_nodes(void *nodes)
{
    spg_graph *stored = NULL, *grown = NULL;
    spg_status status = spg_read_graph("g.spg", NULL, &stored, &test_error);
    if (status == SPG_OK)
        status = spg_graph_with_nodes(stored, nodes, &grown, &test_error);
    if (status == SPG_OK)
        status = spg_write_graph("grown.tsv", grown, NULL, &test_error);
    spg_graph_release(stored), spg_graph_release(grown);
    return status;
}

/* The last case outgrows 32-bit indices by its new nodes. */
START_TEST(a_reordered_graph_takes_other_nodes)
{
    spg_names *nodes;
    spg_graph *stored, *expected, *grown;
    spg_narrow_index_limit = (int64_t[]){INT32_MAX, 0, 5}[_i];
    spg_graph *plain = store_reordered("g.spg");
    ASSERT_OK(spg_names_create((const char *[]){"x", "di", "Zoë", "y", "ann", "bo", "z"}, 7, &nodes,
                               &test_error));
    ASSERT_OK(spg_read_graph("g.spg", NULL, &stored, &test_error));
    ASSERT_OK(spg_graph_with_nodes(plain, nodes, &expected, &test_error));
    ASSERT_OK(spg_graph_with_nodes(stored, nodes, &grown, &test_error));
    ck_assert(spg_is_reordered(grown));
    assert_same_graph(expected, grown);
    assert_survives_allocation_failures(open_among_more_nodes, nodes);
    spg_graph_release(plain), spg_graph_release(stored), spg_graph_release(expected);
    spg_graph_release(grown), spg_names_release(nodes);
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_test(tests, a_version_1_file_opens_whole);
    tcase_add_test(tests, damage_to_any_byte_is_refused_or_harmless);
    tcase_add_test(tests, a_newer_file_is_called_so);
    tcase_add_loop_test(tests, options_apply_to_a_stored_graph_of_either_width, 0, 16);
    tcase_add_loop_test(tests, a_stored_order_is_kept_and_does_not_show, 0, 2);
    tcase_add_loop_test(tests, an_order_that_is_no_permutation_is_refused, 0, 4);
    tcase_add_loop_test(tests, a_reordered_graph_takes_other_nodes, 0, 3);
}
