/* The readers' decisions, each apart from the scanning. */
#include "io/bytes/archive.h"
#include "io/node_data/features.h"
#include "tests/io/files.h"

static const struct {
    const char *text;
    char delimiter;
} DELIMITERS[] = {
    {"a b\nb c\n", ' '},
    {"a,b\nb,c\n", ','},
    {"New York\tBoston, MA\nBoston, MA\tNew York\n", '\t'},
    {"a;b;1,5\nb;c;2,5\n", ';'},
    {"a|b\nb|c\n", '|'},
    {"1 2\t3\n4\t5 6\n", ' '},
    {"1\t2\t0,5\n2\t3\t1,5\n", '\t'},
    {"1 2 0,5\n2 3 1,5\n", ' '},
    {"1, 2\n2, 3\n", ','},
    {"1\t\t2\n2\t5\t3\n", '\t'},
    {"\"a;b\",c\n\"c;d\",e\n", ','},
    {"# a, b, c\n# d, e\na b\n", ' '},
    {"a b {'weight': 1, 'x': 2}\n", ' '},
    {"from node\tto node\n1\t2\n2\t3\n", '\t'},
    {"a,x b\nb c\nc d\n", ' '},
};

START_TEST(the_delimiter_is_the_first_that_most_rows_hold)
{
    const spg_text text = spg_text_of(DELIMITERS[_i].text);
    ck_assert_int_eq(
        spg_choose_delimiter((spg_cursor){.at = text.start, .end = spg_text_end(text)}, "#%"),
        DELIMITERS[_i].delimiter);
}
END_TEST

static const struct {
    const char *text;
    int line; /* of the header, or 0 */
} HEADERS[] = {
    {"1 2\n2 3\n", 0},
    {"Weight,To,FROM\n1,a,b\n", 1},
    {"Title\n\nsrc,dst,note\na,b,x\n", 3},
    {"u v\n1 2\n", 1},
    {"u v\nv 2\n2 3\n", 0},
    {"name value\nvalue 3x\n", 0},
    {",0,1\n0,7,8\n", 1},
    {"\"from\" \"to\"\n\"1\" 7 8\n", 1},
    {"Sender Recipient\nann bo\n", 1},
    {"gene1 gene2\nTP53 MDM2\n", 1},
    {"gene1 gene2\ngene3 gene4\n", 0},
    {"BRCA1 BRCA2\nTP53 MDM2\n", 0},
    {"user item\nuser_1 item_7\n", 1},
    {"user_2 item_3\nuser_1 item_7\n", 0},
    {"source sink\nsource a\n", 0},
    {"who whom when\nann bo 2024-05-01\n", 1},
    {"# A graph\n# FromNodeId\tToNodeId\n1\t2\n", 2},
    {"# my graph\n1 2\n", 0},
    {"#1 2\n2 3\n", 0},
};

START_TEST(a_header_is_told_from_an_edge)
{
    spg_input input;
    spg_sample sample = {0};
    put_file("g.txt", HEADERS[_i].text);
    ASSERT_OK(spg_input_open("g.txt", NULL, &input, &test_error));
    ASSERT_OK(spg_sample_text(&input, SPG_TABLE_OF_EDGES, NULL, &sample, &test_error));
    ck_assert_int_eq(sample.header_line, HEADERS[_i].line);
    spg_release_text_sample(&sample);
    ASSERT_OK(spg_input_close(&input, SPG_OK, &test_error));
}
END_TEST

enum {
    REFUSED = -1
};

static const struct {
    spg_key_evidence evidence;
    int keyed;
} FIRST_COLUMNS[] = {
    {{.nodes = 9, .found = 9, .distinct = true, .numeric = true}, true},
    {{.nodes = 9, .found = 2, .distinct = true, .numeric = false}, true},
    {{.nodes = 9, .found = 0, .distinct = true, .numeric = false}, false},
    {{.nodes = 9, .found = 3, .distinct = false, .numeric = true}, false},
    {{.nodes = 3, .found = 2, .numeric = true, .only_zeros_and_ones = true}, false},
    {{.nodes = 9, .found = 8, .distinct = true, .numeric = true}, REFUSED},
    {{.nodes = 9, .found = 9, .distinct = false, .numeric = true}, REFUSED},
};

START_TEST(a_first_column_is_a_key_only_where_that_is_clear)
{
    bool keyed;
    const spg_status status = spg_judge_key(FIRST_COLUMNS[_i].evidence, false, &keyed, &test_error);
    ck_assert_int_eq(status == SPG_OK ? keyed : REFUSED, FIRST_COLUMNS[_i].keyed);
}
END_TEST

/* The lowest id, the highest, the rows, and the base. */
static const int64_t BASES[][4] = {{0, 9, 10, 0},  {0, 6, 10, 0},       {1, 10, 10, 1},
                                   {3, 10, 10, 1}, {1, 9, 10, REFUSED}, {0, 3, 10, REFUSED}};

START_TEST(rows_count_from_0_or_1_only_where_that_is_clear)
{
    int64_t base;
    const spg_status status =
        spg_choose_index_base(BASES[_i][0], BASES[_i][1], BASES[_i][2], &base, &test_error);
    ck_assert_int_eq(status == SPG_OK ? base : REFUSED, BASES[_i][3]);
}
END_TEST

START_TEST(an_archive_s_side_files_are_passed_over)
{
    ck_assert(spg_may_be_the_data(spg_text_of("web/web.mtx"), true));
    ck_assert(spg_may_be_the_data(spg_text_of("web/out.web_links"), true));
    ck_assert(spg_may_be_the_data(spg_text_of("web/web_edges.csv"), false));
    ck_assert(!spg_may_be_the_data(spg_text_of("web/web_b.mtx"), true));
    ck_assert(!spg_may_be_the_data(spg_text_of("web/README.web"), true));
    ck_assert(!spg_may_be_the_data(spg_text_of("__MACOSX/._web.csv"), false));
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_loop_test(tests, the_delimiter_is_the_first_that_most_rows_hold, 0,
                        SPG_COUNT_OF(DELIMITERS));
    tcase_add_loop_test(tests, a_header_is_told_from_an_edge, 0, SPG_COUNT_OF(HEADERS));
    tcase_add_loop_test(tests, a_first_column_is_a_key_only_where_that_is_clear, 0,
                        SPG_COUNT_OF(FIRST_COLUMNS));
    tcase_add_loop_test(tests, rows_count_from_0_or_1_only_where_that_is_clear, 0,
                        SPG_COUNT_OF(BASES));
    tcase_add_test(tests, an_archive_s_side_files_are_passed_over);
}
