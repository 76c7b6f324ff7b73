/* The GraphBLAS back end. */
#include "tests/support/support.h"

#include <spargo/formats.h>

START_TEST(graphblas_passes_the_table)
{
    ASSERT_OK(spg_backend_check(SPG_BACKEND_GRAPHBLAS, &test_error));
    ck_assert_int_eq(spg_last_backend(), SPG_BACKEND_GRAPHBLAS);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, graphblas_passes_the_table);
}
