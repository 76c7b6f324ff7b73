/* The readers' decisions, each apart from the scanning. */
#include "io/bytes/archive.h"
#include "io/read/edge_rules.h"
#include "io/read/features.h"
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
    int header_line, source, target, weight; /* lines count from 1, and columns from 0 */
    const char *refusal;
} EDGE_TABLES[] = {
    {"1 2\n2 3\n", 0, 0, 1, -1, NULL},
    {"1 2 5 1700000000\n", 0, 0, 1, 2, NULL},
    {"Weight,To,FROM\n1,a,b\n", 1, 2, 1, 0, NULL},
    {"Title\n\nsrc,dst,note\na,b,x\n", 3, 0, 1, -1, NULL},
    {"u v\n1 2\n", 1, 0, 1, -1, NULL},
    {"u v\nv 2\n2 3\n", 0, 0, 1, -1, NULL},
    {"name value\nvalue 3x\n", 0, 0, 1, -1, NULL},
    {"id,user,friend\n1,7,8\n", 1, 1, 2, -1, NULL},
    {"id,friend,weight\n1,7,8\n", 1, 0, 1, 2, NULL},
    {",0,1\n0,7,8\n", 1, 1, 2, -1, NULL},
    {"\"from\" \"to\"\n\"1\" 7 8\n", 1, 1, 2, -1, NULL},
    {"a,b,km,lanes\n1,2,3,4\n", 1, 0, 1, -1, NULL},
    {"a,b,km\n1,2,3\n", 1, 0, 1, 2, NULL},
    {"a,b,Year\n1,2,3\n", .refusal = "--unweighted"},
    {"a,b,movie_id\n1,2,3\n", .refusal = "--weight-column 3"},
    {"1 2 1700000000\n", .refusal = "a time or an id"},
    {"a likes b\n", .refusal = "--target-column"},
    {"1 2 3 4 5\n", .refusal = "--format adjlist"},
    {"1\n2\n", .refusal = "one cell"},
};

START_TEST(an_edge_list_has_its_header_and_columns_chosen)
{
    spg_input input;
    spg_sample sample = {0};
    spg_edge_columns columns;
    put_file("g.txt", EDGE_TABLES[_i].text);
    ASSERT_OK(spg_input_open("g.txt", NULL, &input, &test_error));
    ASSERT_OK(spg_sample_table(&input, SPG_TABLE_OF_EDGES, NULL, &sample, &test_error));
    const spg_status status = spg_choose_edge_columns(&sample, &(spg_read_graph_options){0}, false,
                                                      &columns, &test_error);
    if (EDGE_TABLES[_i].refusal) {
        ASSERT_FAILS(status, SPG_ERROR_INPUT, EDGE_TABLES[_i].refusal);
    } else {
        ASSERT_OK(status);
        ck_assert_int_eq(sample.header_line, EDGE_TABLES[_i].header_line);
        ck_assert_int_eq(columns.source, EDGE_TABLES[_i].source);
        ck_assert_int_eq(columns.target, EDGE_TABLES[_i].target);
        ck_assert_int_eq(columns.weight, EDGE_TABLES[_i].weight);
    }
    spg_sample_release(&sample);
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
    const spg_status status =
        spg_judge_first_column(FIRST_COLUMNS[_i].evidence, false, &keyed, &test_error);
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
    tcase_add_loop_test(tests, an_edge_list_has_its_header_and_columns_chosen, 0,
                        SPG_COUNT_OF(EDGE_TABLES));
    tcase_add_loop_test(tests, a_first_column_is_a_key_only_where_that_is_clear, 0,
                        SPG_COUNT_OF(FIRST_COLUMNS));
    tcase_add_loop_test(tests, rows_count_from_0_or_1_only_where_that_is_clear, 0,
                        SPG_COUNT_OF(BASES));
    tcase_add_test(tests, an_archive_s_side_files_are_passed_over);
}
