#include "core/memory.h"
#include "core/random.h"
#include "graph/names/names.h"
#include "tests/support/support.h"

#include <spargo/context.h>

#include <stdio.h>

static const struct {
    const char *text;
    spg_wholeness wholeness;
    const char *plain;
} SPELLINGS[] = {
    {"0", SPG_WHOLE, "0"},
    {"-0", SPG_WHOLE, "0"},
    {"+3", SPG_WHOLE, "3"},
    {"3.0", SPG_WHOLE, "3"},
    {"3,0", SPG_WHOLE, "3"},
    {"-3.000e+00", SPG_WHOLE, "-3"},
    {"1e+05", SPG_WHOLE, "100000"},
    {"1.234567890123000000e+12", SPG_WHOLE, "1234567890123"},
    {"18446744073709551616", SPG_WHOLE, "18446744073709551616"},
    {"1.23457E+18", SPG_WHOLE_BUT_ROUNDED, "1234570000000000000"},
    {"9007199254740994.0", SPG_WHOLE_BUT_ROUNDED, "9007199254740994"},
    {"007", SPG_NOT_WHOLE, NULL},
    {"3.5", SPG_NOT_WHOLE, NULL},
    {"1,000", SPG_NOT_WHOLE, NULL},
    {"1e", SPG_NOT_WHOLE, NULL},
    {"1e99", SPG_NOT_WHOLE, NULL},
    {"-", SPG_NOT_WHOLE, NULL},
    {"", SPG_NOT_WHOLE, NULL},
};

START_TEST(whole_numbers_are_recognised_in_any_spelling)
{
    spg_whole value = 0;
    spg_name_buffer buffer;
    ck_assert_int_eq(spg_parse_whole(spg_text_of(SPELLINGS[_i].text), &value),
                     SPELLINGS[_i].wholeness);
    if (SPELLINGS[_i].plain)
        ck_assert_str_eq(spg_format_whole(value, &buffer).start, SPELLINGS[_i].plain);
}
END_TEST

START_TEST(a_dictionary_finds_texts_of_every_length)
{
    enum {
        COUNT = 20000
    };
    spg_dictionary dictionary = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < COUNT; i++) {
            char name[32];
            const spg_text text = {name, (size_t)snprintf(name, sizeof name, "%*d", i % 20, i)};
            int64_t found, number;
            spg_dictionary_find_many(&dictionary, &text, 1, &found);
            ASSERT_OK(spg_dictionary_intern(&dictionary, text, &number, &test_error));
            if (found != (pass == 0 ? -1 : i) || number != i ||
                !spg_text_equal(spg_dictionary_text(&dictionary, i), text))
                ck_abort_msg("\"%s\" is misplaced", name);
        }
    }
    ck_assert_int_eq(dictionary.count, COUNT);
    spg_dictionary_clear(&dictionary);
}
END_TEST

enum {
    MANY = 120000
};

/* Short and long, with repeats both near each other and far apart. */
static const spg_text *many_texts(void)
{
    static char spellings[MANY][32];
    static spg_text texts[MANY];
    for (int i = 0; i < MANY; i++) {
        const int id = (int)(spg_mix(i) % (i % 3 ? 50000 : 1 + i / 100));
        texts[i] = (spg_text){
            spellings[i], (size_t)snprintf(spellings[i], sizeof spellings[i], "%*d", id % 20, id)};
    }
    return texts;
}

START_TEST(many_texts_are_numbered_as_one_by_one)
{
    static int64_t numbers[MANY];
    const spg_text *texts = many_texts();
    spg_dictionary together = {0}, singly = {0};
    spg_set_num_threads(1 + 3 * _i);
    ASSERT_OK(spg_dictionary_intern_many(&together, texts, 0, numbers, &test_error));
    ASSERT_OK(spg_dictionary_intern_many(&together, texts, 5, numbers, &test_error));
    ASSERT_OK(spg_dictionary_intern_many(&together, texts + 5, MANY - 5, numbers + 5, &test_error));
    for (int i = 0; i < MANY; i++) {
        int64_t number;
        ASSERT_OK(spg_dictionary_intern(&singly, texts[i], &number, &test_error));
        if (numbers[i] != number || spg_dictionary_find(&together, texts[i]) != number ||
            strcmp(spg_dictionary_text(&together, number).start, texts[i].start) != 0)
            ck_abort_msg("\"%s\" is misplaced", texts[i].start);
    }
    ck_assert_int_eq(together.count, singly.count);
    spg_dictionary_clear(&together);
    spg_dictionary_clear(&singly);
}
END_TEST

/* Whatever fails, the dictionary stays fit for another try. */
static spg_status intern_twice(void *texts)
{
    static int64_t numbers[MANY];
    spg_dictionary dictionary = {0};
    const spg_status status =
        spg_dictionary_intern_many(&dictionary, texts, MANY / 4, numbers, &test_error);
    if (status != SPG_OK)
        ck_assert_int_eq(spg_dictionary_intern_many(&dictionary, texts, MANY / 4, numbers, NULL),
                         SPG_OK);
    for (int i = 0; i < MANY / 4; i++)
        if (!spg_text_equal(spg_dictionary_text(&dictionary, numbers[i]), ((spg_text *)texts)[i]))
            ck_abort_msg("text %d is misplaced", i);
    spg_dictionary_clear(&dictionary);
    return status;
}

START_TEST(adding_many_texts_survives_allocation_failures)
{
    assert_survives_allocation_failures(intern_twice, (void *)many_texts());
}
END_TEST

static const char *const ORDERS[][2][4] = {
    {{"10", "9.0", "-2", "9"}, {"-2", "9", "10"}},
    {{"10", "09", "-2"}, {"10", "09", "-2"}},
    {{"18446744073709551616", "5", "-18446744073709551616"},
     {"-18446744073709551616", "5", "18446744073709551616"}},
};

START_TEST(integers_ascend_and_other_ids_stay_in_order)
{
    spg_dictionary ids = {0};
    for (int i = 0; i < 4 && ORDERS[_i][0][i]; i++)
        ASSERT_OK(spg_dictionary_append(&ids, spg_text_of(ORDERS[_i][0][i]), &test_error));
    spg_names *names;
    int64_t *positions;
    ASSERT_OK(spg_names_order_ids(&ids, &names, &positions, &test_error));
    ck_assert_int_eq(spg_names_count(names), 3);
    for (int i = 0; i < 3; i++) {
        spg_name_buffer buffer;
        ck_assert_str_eq(spg_names_at(names, i, &buffer), ORDERS[_i][1][i]);
        ck_assert_int_eq(spg_names_find(names, ORDERS[_i][0][i]), positions ? positions[i] : i);
    }
    ck_assert_int_eq(spg_names_find(names, "009"), -1);
    spg_free(positions);
    spg_names_release(names);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, whole_numbers_are_recognised_in_any_spelling, 0,
                        SPG_COUNT_OF(SPELLINGS));
    tcase_add_test(tests, a_dictionary_finds_texts_of_every_length);
    tcase_add_loop_test(tests, many_texts_are_numbered_as_one_by_one, 0, 3);
    tcase_add_test(tests, adding_many_texts_survives_allocation_failures);
    tcase_add_loop_test(tests, integers_ascend_and_other_ids_stay_in_order, 0,
                        SPG_COUNT_OF(ORDERS));
}
