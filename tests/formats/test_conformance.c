/* The conformance table on the native back end, on every instruction set. */
#include "tests/support/support.h"

#include <spargo/formats.h>

START_TEST(the_native_back_end_passes_the_table)
{
    ASSERT_OK(spg_backend_check(SPG_BACKEND_NATIVE, &test_error));
    ck_assert_int_eq(spg_get_backend(), SPG_BACKEND_AUTO);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_native_back_end_passes_the_table);
}
