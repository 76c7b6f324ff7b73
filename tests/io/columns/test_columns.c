/* The roles of columns, chosen from typed values with no file behind them. */
#include "io/columns/edge_roles.h"
#include "io/columns/node_roles.h"
#include "tests/support/support.h"

#include "core/memory.h"
#include "core/random.h"

#include <stdio.h>

enum {
    ROWS = 200,
    MOST_COLUMNS = 8,
    NODES = 30
};

/* A table in which each letter of `kinds` says what a column holds. */
typedef struct drawn_table {
    spg_columns table;
    spg_text headings[MOST_COLUMNS];
    char texts[MOST_COLUMNS][ROWS][24];
} drawn_table;

static int64_t draw(int64_t end)
{
    static uint64_t drawn;
    return (int64_t)spg_random_below(spg_random_stream(1, 0), drawn++, end);
}

static spg_value draw_value(char kind, int64_t row, const int64_t ends[2], char *text)
{
    const int64_t end = ends[(kind | 0x20) == 't'];
    const struct {
        char kind;
        spg_value_type type;
        double number;
    } KINDS[] = {{'s', SPG_VALUE_INTEGER, (double)end}, /* the source's id */
                 {'t', SPG_VALUE_INTEGER, (double)end}, /* the target's */
                 {'S', SPG_VALUE_TEXT, (double)end},    /* the source's name */
                 {'T', SPG_VALUE_TEXT, (double)end},
                 {'g', SPG_VALUE_TEXT, (double)(100 + ends[0] % 4)}, /* the source's group */
                 {'h', SPG_VALUE_TEXT, (double)(100 + ends[1] % 4)},
                 {'c', SPG_VALUE_INTEGER, (double)row},              /* a counter */
                 {'p', SPG_VALUE_INTEGER, (double)(row * 7 % ROWS)}, /* its permutation */
                 {'P', SPG_VALUE_TEXT, (double)(1000 + row)},
                 {'u', SPG_VALUE_INTEGER, 1.6e9 + 20 * (double)row}, /* a Unix time */
                 {'d', SPG_VALUE_TIME, (double)(2000 + row)},
                 {'n', SPG_VALUE_INTEGER, (double)(1 + draw(5))}, /* a small number */
                 {'f', SPG_VALUE_REAL, (double)draw(1000) + 0.5},
                 {'r', SPG_VALUE_TEXT, (double)(300 + draw(3))},  /* a relation */
                 {'x', SPG_VALUE_TEXT, (double)(400 + draw(40))}, /* things of another kind */
                 {'y', SPG_VALUE_TEXT, (double)(500 + draw(40))}};
    size_t i = 0;
    while (KINDS[i].kind != kind)
        i++;
    sprintf(text, KINDS[i].type == SPG_VALUE_TEXT ? "n%.10g" : "%.10g", KINDS[i].number);
    return (spg_value){KINDS[i].type, KINDS[i].number, spg_text_of(text)};
}

static spg_columns *draw_table(const char *headings, const char *kinds)
{
    static drawn_table drawn;
    spg_columns *table = &drawn.table;
    *table = (spg_columns){.count = (int64_t)strlen(kinds),
                           .rows = ROWS,
                           .is_whole = true,
                           .headings = headings ? drawn.headings : NULL};
    for (int64_t column = 0; headings && column < table->count; column++) {
        drawn.headings[column] = (spg_text){headings, strcspn(headings, ",")};
        headings += drawn.headings[column].length + 1;
    }
    table->values = spg_alloc(table->count * ROWS, sizeof *table->values);
    for (int64_t row = 0; row < ROWS; row++) {
        const int64_t source = draw(NODES),
                      ends[] = {source, (source + 1 + draw(NODES - 1)) % NODES};
        for (int64_t column = 0; column < table->count; column++)
            table->values[column * ROWS + row] =
                draw_value(kinds[column], row, ends, drawn.texts[column][row]);
    }
    ASSERT_OK(spg_profile_columns(table, &test_error));
    return table;
}

static const char *const OPPOSED[][2] = {{"from_station_id", "to_station_id"},
                                         {"~from", "~to"},
                                         {":START_ID(User)", ":END_ID(User)"},
                                         {"FromNodeId", "ToNodeId"},
                                         {"src_ip", "dst_ip"},
                                         {"SOURCEID", "TARGETID"},
                                         {"sender", "receiver"},
                                         {"origin", "dest"},
                                         {"subject", "object"},
                                         {"gene1", "gene2"},
                                         {"PULocationID", "DOLocationID"},
                                         {"nameOrig", "nameDest"},
                                         {"citing", "cited"},
                                         {"follower", "followee"},
                                         {"rater_id", "ratee_id"},
                                         {"Interactor A", "Interactor B"}};

START_TEST(opposed_headings_give_the_direction_in_either_order)
{
    char headings[100];
    spg_edge_roles roles;
    snprintf(headings, sizeof headings, "when,%s,note,%s", OPPOSED[_i][1], OPPOSED[_i][0]);
    spg_columns *table = draw_table(headings, "dTrS");
    ASSERT_OK(spg_choose_edge_roles(table, (spg_edge_request){0}, &roles, &test_error));
    ck_assert_int_eq(roles.source, 3);
    ck_assert_int_eq(roles.target, 1);
    spg_columns_release(table);
}
END_TEST

static const struct {
    const char *headings, *kinds;
    int source, target, weight;
    bool lengths;
    const char *refusal;
} EDGES[] = {
    {NULL, "st", 0, 1, -1, false, NULL},
    {NULL, "stn", 0, 1, 2, false, NULL},
    {NULL, "stfu", 0, 1, 2, false, NULL},
    {NULL, "ust", 1, 2, -1, false, NULL},
    {NULL, "dST", 1, 2, -1, false, NULL},
    {NULL, "SrT", 0, 2, -1, false, NULL},
    {NULL, "srt", 0, 2, -1, false, NULL},
    {NULL, "ustgh", 1, 2, -1, false, NULL},
    {NULL, "cst", .refusal = "--source-column 2 --target-column 3"},
    {NULL, "cstf", .refusal = "--source-column 2 --target-column 3 --weight-column 4"},
    {NULL, "snt", .refusal = "--source-column 1 --target-column 3 --unweighted"},
    {NULL, "stu", .refusal = "--weight-column 3"},
    {NULL, "Sxy", .refusal = "--source-column"},
    {"id,user,friend", "cst", 1, 2, -1, false, NULL},
    {"id,friend,weight", "stn", 0, 1, 2, false, NULL},
    {",0,1", "cst", 1, 2, -1, false, NULL},
    {"a,b,km", "stn", 0, 1, 2, false, NULL},
    {"a,b,km,lanes", "stnn", 0, 1, -1, false, NULL},
    {"a,b,km,lanes", "stnn", 0, 1, 2, true, NULL},
    {"a,b,weight,cost", "stnn", 0, 1, 3, true, NULL},
    {"a,b,km,minutes", "stnn", .lengths = true, .refusal = "--weight-column km"},
    {"a,b,lanes,toll", "stnf", .lengths = true, .refusal = "--weight-column toll"},
    {"src,dst,edge_type", "STn", 0, 1, -1, false, NULL},
    {"src,dst,timestamp", "stu", 0, 1, -1, false, NULL},
    {"src,dst,time", "stn", .refusal = "--weight-column time"},
    {"from_name,from_id,to_name,to_id", "SsTt", 1, 3, -1, false, NULL},
    {"from_team,to_team,from_player,to_player", "ghST", 2, 3, -1, false, NULL},
    {"from_team,to_team,from_city,to_city", "xyST", .refusal = "not clear"},
    {"wer,wen,from_team,to_team", "STgh", 0, 1, -1, false, NULL},
    {"gene1,gene2,start,end", "STcu", 0, 1, -1, false, NULL},
    {"a,b,km,cost_per_km", "stnf", 0, 1, 2, true, NULL},
    {"valid_from,valid_to,wer,wen", "ddST", 2, 3, -1, false, NULL},
    {"tf,target,source", "STr", .refusal = "--source-column tf --target-column target"},
    {"user,item,f1,f2", "Sxnn", 0, 1, -1, false, NULL},
    {"review_id,user_id,stars,business_id", "PSnx", 1, 3, -1, false, NULL},
    {"employee_id,name,manager_id", "cxs", 0, 2, -1, false, NULL},
    {"tail,relation,head", "TrS", 2, 0, -1, false, NULL},
    {"tail,head,capacity", "stn", .refusal = "--source-column tail --target-column head"},
};

START_TEST(the_ends_and_the_weight_are_found_or_refused)
{
    spg_edge_roles roles;
    spg_columns *table = draw_table(EDGES[_i].headings, EDGES[_i].kinds);
    const spg_status status = spg_choose_edge_roles(
        table, (spg_edge_request){.lengths = EDGES[_i].lengths}, &roles, &test_error);
    spg_columns_release(table);
    if (EDGES[_i].refusal) {
        ASSERT_FAILS(status, SPG_ERROR_INPUT, EDGES[_i].refusal);
        return;
    }
    ASSERT_OK(status);
    ck_assert_int_eq(roles.source, EDGES[_i].source);
    ck_assert_int_eq(roles.target, EDGES[_i].target);
    ck_assert_int_eq(roles.weight, EDGES[_i].weight);
}
END_TEST

/* The nodes are the integers below ROWS. */
static const struct {
    const char *headings, *kinds;
    int column;
    spg_key_certainty certainty;
} KEYS[] = {
    {"age,id", "np", 1, SPG_KEY_CERTAIN},        {"age,paper_id,x", "npf", 1, SPG_KEY_CERTAIN},
    {"cluster_id,x", "nf", 0, SPG_KEY_UNLIKELY}, {",who,x", "cpf", 1, SPG_KEY_POSSIBLE},
    {"x,y,who", "ffp", 2, SPG_KEY_POSSIBLE},     {NULL, "pf", 0, SPG_KEY_POSSIBLE},
    {NULL, "ff", 0, SPG_KEY_UNLIKELY},
};

START_TEST(the_key_is_the_column_that_names_the_nodes)
{
    spg_key key;
    spg_names *nodes;
    ASSERT_OK(spg_names_range(0, ROWS, &nodes, &test_error));
    spg_columns *table = draw_table(KEYS[_i].headings, KEYS[_i].kinds);
    ASSERT_OK(spg_choose_key(table, (spg_key_request){nodes, NULL, -1}, &key, &test_error));
    ck_assert_int_eq(key.column, KEYS[_i].column);
    ck_assert_int_eq(key.certainty, KEYS[_i].certainty);
    spg_columns_release(table);
    spg_names_release(nodes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, opposed_headings_give_the_direction_in_either_order, 0,
                        SPG_COUNT_OF(OPPOSED));
    tcase_add_loop_test(tests, the_ends_and_the_weight_are_found_or_refused, 0,
                        SPG_COUNT_OF(EDGES));
    tcase_add_loop_test(tests, the_key_is_the_column_that_names_the_nodes, 0, SPG_COUNT_OF(KEYS));
}
