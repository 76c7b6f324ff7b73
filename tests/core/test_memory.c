#include "core/memory.h"
#include "core/storage.h"
#include "tests/support/support.h"

static const int64_t SIZES[] = {0, 1, 1000, 5 << 20};

START_TEST(zeroed_blocks_are_aligned_and_zero)
{
    char *block = spg_alloc_zeroed(SIZES[_i], 1);
    ck_assert_ptr_nonnull(block);
    ck_assert_uint_eq((uintptr_t)block % SPG_CACHE_LINE, 0);
    int64_t nonzero = 0;
    for (int64_t i = 0; i < SIZES[_i]; i++)
        nonzero += block[i] != 0;
    ck_assert_int_eq(nonzero, 0);
    spg_free(block);
}
END_TEST

START_TEST(impossible_sizes_are_refused)
{
    ck_assert_ptr_null(spg_alloc(-1, 1));
    ck_assert_ptr_null(spg_alloc(INT64_MAX, 16));
    ck_assert_ptr_null(spg_alloc(INT64_C(1) << 50, 1));
}
END_TEST

START_TEST(growing_keeps_the_contents)
{
    int32_t *array = NULL;
    int64_t capacity = 0;
    for (int32_t i = 0; i < 2000000; i++) {
        ASSERT_OK(spg_reserve(&array, &capacity, i + 1, sizeof *array, &test_error));
        array[i] = i;
    }
    ck_assert_int_eq(array[7], 7);
    ck_assert_int_eq(array[1000000], 1000000);
    spg_free(array);
}
END_TEST

static void count_release(void *releases)
{
    ++*(int *)releases;
}

START_TEST(a_lender_hears_once_after_the_last_reference)
{
    int releases = 0;
    char bytes[4];
    spg_storage *storage;
    ASSERT_OK(spg_storage_borrow(bytes, 4, count_release, &releases, &storage, &test_error));
    spg_storage_release(spg_storage_retain(storage));
    ck_assert_int_eq(releases, 0);
    spg_storage_release(storage);
    ck_assert_int_eq(releases, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, zeroed_blocks_are_aligned_and_zero, 0, SPG_COUNT_OF(SIZES));
    tcase_add_test(tests, impossible_sizes_are_refused);
    tcase_add_test(tests, growing_keeps_the_contents);
    tcase_add_test(tests, a_lender_hears_once_after_the_last_reference);
}
