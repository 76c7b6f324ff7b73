#include "core/context.h"
#include "core/cpu.h"
#include "core/error.h"
#include "core/loader.h"
#include "tests/support/support.h"

START_TEST(older_options_get_later_defaults)
{
    struct {
        size_t size;
        int64_t old_field, new_field;
    } given = {sizeof(size_t) + sizeof(int64_t), 1, 2}, options = {sizeof options, 10, 20};
    ASSERT_OK(spg_read_options(&given, &options, sizeof options, &test_error));
    ck_assert_int_eq(options.old_field, 1);
    ck_assert_int_eq(options.new_field, 20);

    given.size = 0;
    ASSERT_FAILS(spg_read_options(&given, &options, sizeof options, &test_error),
                 SPG_ERROR_ARGUMENT, "_INIT");
    given.size = sizeof options + 8;
    ASSERT_FAILS(spg_read_options(&given, &options, sizeof options, &test_error),
                 SPG_ERROR_ARGUMENT, "newer");
}
END_TEST

static bool go_on_until_half(const char *task, double fraction, void *listener)
{
    (void)task, (void)listener;
    return fraction < 0.5;
}

START_TEST(a_listener_can_cancel)
{
    spg_set_progress_callback(go_on_until_half, NULL);
    ASSERT_OK(spg_progress("reading", 0.1, &test_error));
    ASSERT_FAILS(spg_progress("reading", 0.9, &test_error), SPG_ERROR_CANCELLED, "reading");
}
END_TEST

START_TEST(the_environment_forces_an_instruction_set)
{
    spg_isa isa;
    setenv("SPARGO_ISA", "portable", 1);
    ASSERT_OK(spg_isa_choose(&isa, &test_error));
    ck_assert_int_eq(isa, SPG_ISA_PORTABLE);
    setenv("SPARGO_ISA", "mmx", 1);
    ASSERT_FAILS(spg_isa_choose(&isa, &test_error), SPG_ERROR_UNAVAILABLE, "mmx");
}
END_TEST

START_TEST(the_loader_binds_symbols_or_names_the_package)
{
    double (*cube_root)(double) = NULL;
    const spg_symbol symbols[] = {{"cbrt", &cube_root}};
    spg_library present = {.soname = "libm.so.6", .symbols = symbols, .symbol_count = 1};
    ASSERT_OK(spg_library_load(&present, &test_error));
    ck_assert(cube_root && cube_root(8) == 2);

    spg_library absent = {.soname = "libabsent.so.1", .package = "libabsent1"};
    ASSERT_FAILS(spg_library_load(&absent, &test_error), SPG_ERROR_UNAVAILABLE,
                 "install libabsent1");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, older_options_get_later_defaults);
    tcase_add_test(tests, a_listener_can_cancel);
    tcase_add_test(tests, the_environment_forces_an_instruction_set);
    tcase_add_test(tests, the_loader_binds_symbols_or_names_the_package);
}
