/* However a file is cut into chunks and shared among threads, it reads the same. */
#include "core/random.h"
#include "formats/tensor/indices.h"
#include "graph/model/graph.h"
#include "io/text/id_pairs.h"
#include "io/text/numbers.h"
#include "io/text/scan.h"
#include "tests/io/files.h"

#include <stdio.h>

enum {
    EDGES = 30000
};

static const struct {
    const char *header, *row, *late_row;
} STYLES[] = {
    {"", "%d %d\n", ""},
    {"# a comment\r\n", "%d\t%d\t0.5\r\n", "# another\r\n\r\n"},
    {"", "%d %d\r", ""},
    {"", "%d %d\n", "1 named\n"},
    {"", "%d %d\n", "1 7.0\n"},
    {"", "%d000000000007 %d000000000007\n", ""},
    {"", "%d0000 -%d0000\n", ""},
    {"source,target,note\n", "\"a, \"\"%d\"\"\",node %d,\"two\nlines\"\n", ""},
    {"source,target,type\n", "%d,%d,Undirected\n", "1,2,Directed\n"},
    {"source,target\n", "n%d,n%d\n", "a 5\" nail,b\n"},
    {"%%MatrixMarket matrix coordinate integer general\n5000 5000 30000\n", "%d %d 3\n",
     "% a comment\n"},
};

static int64_t write_edges(int style, const char *last_row)
{
    const spg_random stream = spg_random_stream(style, 0);
    FILE *file = fopen("g.txt", "w");
    if (!file)
        fail_with_error("g.txt", __FILE__, __LINE__);
    fputs(STYLES[style].header, file);
    for (uint64_t i = 0; i < EDGES; i++) {
        fprintf(file, STYLES[style].row, 1 + (int)spg_random_below(stream, 2 * i, 5000),
                1 + (int)spg_random_below(stream, 2 * i + 1, 5000));
        fputs(i == 2 * EDGES / 3 ? STYLES[style].late_row : "", file);
    }
    fputs(last_row, file);
    fclose(file);

    int64_t lines = 1;
    file = fopen("g.txt", "r");
    for (int character, previous = 0; file && (character = getc(file)) != EOF; previous = character)
        lines += character == '\r' || (character == '\n' && previous != '\r');
    ck_assert(file && fclose(file) == 0);
    return lines;
}

START_TEST(chunks_and_threads_change_nothing)
{
    static const int64_t CHUNKS[] = {61, 5000};
    spg_graph *whole, *cut;
    write_edges(_i, "");
    spg_set_num_threads(1);
    spg_chunk_bytes = 1 << 22;
    ASSERT_OK(spg_read_graph("g.txt", NULL, &whole, &test_error));
    ck_assert_int_gt(spg_graph_edge_count(whole), EDGES - 50);
    for (size_t i = 0; i < SPG_COUNT_OF(CHUNKS); i++) {
        spg_set_num_threads(3);
        spg_chunk_bytes = CHUNKS[i];
        spg_narrow_index_limit = i == 0 ? INT32_MAX : 100;
        ASSERT_OK(spg_read_graph("g.txt", NULL, &cut, &test_error));
        assert_same_graph(whole, cut);
        spg_graph_release(cut);
    }
    spg_graph_release(whole);
}
END_TEST

/* Spreading the ids out keeps their order, so only the names may change. */
START_TEST(ids_far_apart_give_the_graph_of_near_ones)
{
    spg_graph *graphs[2];
    spg_set_num_threads(3);
    spg_chunk_bytes = 3000;
    for (int i = 0; i < 2; i++) {
        FILE *file = fopen("g.txt", "w");
        ck_assert_ptr_nonnull(file);
        for (uint64_t end = 0; end < 2 * (uint64_t)EDGES; end++) {
            const int64_t id = end < 2 ? 4095 * (int64_t)end : (int64_t)(spg_mix(end) % 4096);
            fprintf(file, "%" PRId64 "%c", i ? INT32_MIN + id * (UINT32_MAX / 4095) : id,
                    end % 2 ? '\n' : ' ');
        }
        fclose(file);
        ASSERT_OK(spg_read_graph("g.txt", NULL, &graphs[i], &test_error));
    }
    const spg_csr near = spg_csr_of(graphs[0]->in_edges), far = spg_csr_of(graphs[1]->in_edges);
    ck_assert(near.rows == 4096 && far.rows == near.rows && far.entries == near.entries);
    ck_assert_mem_eq(near.offsets, far.offsets, (near.rows + 1) * sizeof(int32_t));
    ck_assert_mem_eq(near.indices, far.indices, near.entries * sizeof(int32_t));
    for (int64_t node = 0; node < far.rows; node++)
        ck_assert_int_eq(spg_names_integer(graphs[1]->nodes, node),
                         INT32_MIN + node * (UINT32_MAX / 4095));
    spg_graph_release(graphs[0]), spg_graph_release(graphs[1]);
}
END_TEST

START_TEST(a_fault_far_down_has_its_line)
{
    spg_graph *graph;
    char place[40];
    snprintf(place, sizeof place, "g.txt, line %" PRId64 ": ", write_edges(_i, "7"));
    spg_set_num_threads(3);
    spg_chunk_bytes = 3000;
    ASSERT_FAILS(spg_read_graph("g.txt", NULL, &graph, &test_error), SPG_ERROR_INPUT, place);
}
END_TEST

START_TEST(the_fast_path_reads_ids_of_every_length)
{
    for (int32_t expected = 0; expected < 1000000000; expected = expected * 2 + expected % 7 + 1) {
        char text[32] = {0};
        int32_t id = -1;
        const int length = snprintf(text, sizeof text,
                                    "%d \xFF"
                                    "9",
                                    expected) -
                           3;
        ck_assert(spg_scan_id(text, &id) == text + length && id == expected);
    }
    int32_t id;
    ck_assert(!spg_scan_id("007     ", &id) && !spg_scan_id("x7      ", &id) &&
              !spg_scan_id("\xB1       ", &id));
}
END_TEST

static void assert_spelt_as_printf_does(int64_t id)
{
    char spelt[SPG_DECIMAL_ROOM + 1], printed[SPG_DECIMAL_ROOM];
    *spg_format_integer(spelt, id) = '\0';
    snprintf(printed, sizeof printed, "%" PRId64, id);
    ck_assert_str_eq(spelt, printed);
}

START_TEST(ids_are_spelt_right_with_any_four_digits_in_either_half)
{
    static const int64_t ENDS[] = {INT64_MIN, -1, 99999999, 100000000, INT64_MAX};
    for (int64_t four = 0; four < 10000; four++) {
        assert_spelt_as_printf_does(four);
        assert_spelt_as_printf_does(10000 * four + 9999 - four);
    }
    for (size_t i = 0; i < SPG_COUNT_OF(ENDS); i++)
        assert_spelt_as_printf_does(ENDS[i]);
}
END_TEST

enum {
    PAIRS = 24,
    PAIR_TEXT = 40 * PAIRS + SPG_PADDING
};

/* One to eight digits, in every order of lengths. */
static int32_t short_id(uint64_t seed)
{
    static const int32_t LIMITS[] = {2, 100, 1000, 10000, 100000, 1000000, 10000000, 90000000};
    return 1 + (int32_t)(spg_mix(seed) % LIMITS[spg_mix(~seed) % SPG_COUNT_OF(LIMITS)]);
}

START_TEST(pairs_are_taken_up_to_the_first_line_that_is_not_plain)
{
    static const char *const ODD[] = {
        "01 2\n",
        "1 02\n",
        " 1 2\n",
        "1  2\n",
        "1\t2\n",
        "1 2 3\n",
        "1 2\r3",
        "1 \n",
        "\n",
        "1\n",
        "1 2:\n",
        "/1 2\n",
        "1 \xB2\n",
        "0 1\n",
        "1 0\n",
        "1 90000001\n",
        "1234567890 1\n",
        "1 123456789012345678901234567890123456789012345678901234567890123456789\n"};
    const spg_pair_form form = {' ', 1, {999999999, 90000000}};
    for (size_t trial = 0; trial < PAIRS * SPG_COUNT_OF(ODD); trial++) {
        const int odd_line = (int)(trial % PAIRS);
        int32_t written[2][PAIRS], taken[2][PAIRS];
        char text[PAIR_TEXT] = {0}, *end = text, *odd_start = NULL;
        for (int line = 0; line < PAIRS; line++) {
            const uint64_t seed = 2 * (trial * PAIRS + line);
            written[0][line] = seed % 74 == 0 ? 999999999 : short_id(seed);
            written[1][line] = short_id(seed + 1);
            if (line == odd_line)
                end = stpcpy(odd_start = end, ODD[trial / PAIRS]);
            end += snprintf(end, 40, "%d %d%s", written[0][line], written[1][line],
                            _i ? "\r\n" : "\n");
        }
        spg_cursor cursor = {.at = text, .end = end};
        ck_assert_int_eq(spg_scan_id_pairs(&cursor, form, taken[0], taken[1]), odd_line);
        ck_assert(cursor.at == odd_start && cursor.line == odd_line);
        for (int i = 0; i < 2 * odd_line; i++)
            ck_assert_int_eq(taken[i % 2][i / 2], written[i % 2][i / 2] - 1);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_loop_test(tests, chunks_and_threads_change_nothing, 0, SPG_COUNT_OF(STYLES));
    tcase_add_test(tests, ids_far_apart_give_the_graph_of_near_ones);
    tcase_add_loop_test(tests, a_fault_far_down_has_its_line, 0, SPG_COUNT_OF(STYLES));
    tcase_add_test(tests, the_fast_path_reads_ids_of_every_length);
    tcase_add_test(tests, ids_are_spelt_right_with_any_four_digits_in_either_half);
    tcase_add_loop_test(tests, pairs_are_taken_up_to_the_first_line_that_is_not_plain, 0, 2);
}
