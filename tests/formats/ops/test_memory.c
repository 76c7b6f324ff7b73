/* Running out of memory is an error like any other. */
#include "tests/formats/examples.h"
#include "tests/formats/starving.h"

START_TEST(every_allocation_may_fail)
{
    assert_operations_survive_allocation_failures(24);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_allocation_may_fail);
}
