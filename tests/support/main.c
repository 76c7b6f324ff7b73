/* Runs one suite. Nothing here may call into OpenMP: Check forks, and a forked team hangs. */
#include "core/memory.h"
#include "tests/support/support.h"

enum {
    SECONDS_PER_TEST = 120
};

static void assert_nothing_leaked(void)
{
    ck_assert_msg(spg_live_allocations() == 0, "%" PRId64 " allocations leaked",
                  spg_live_allocations());
}

int main(int argc, char **argv)
{
    (void)argc;
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, SECONDS_PER_TEST);
    tcase_add_checked_fixture(tests, NULL, assert_nothing_leaked);
    add_tests(tests);

    Suite *suite = suite_create(argv[0]);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
