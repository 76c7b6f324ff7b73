#include "core/context.h"
#include "core/memory.h"
#include "core/radix.h"
#include "core/random.h"
#include "core/scan.h"
#include "tests/support/support.h"

static const int64_t LENGTHS[] = {0, 1, 5, 300, 300001};

START_TEST(a_scan_gives_the_sums_before)
{
    const int64_t length = LENGTHS[_i];
    int64_t *counts = spg_alloc(length, sizeof *counts);
    for (int64_t i = 0; i < length; i++)
        counts[i] = i;
    spg_set_num_threads(7);
    ck_assert_int_eq(spg_exclusive_scan(counts, length), length * (length - 1) / 2);
    int64_t wrong = 0;
    for (int64_t i = 0; i < length; i++)
        wrong += counts[i] != i * (i - 1) / 2;
    ck_assert_int_eq(wrong, 0);
    spg_free(counts);
}
END_TEST

START_TEST(the_radix_sort_is_stable_over_its_bits)
{
    const int64_t length = LENGTHS[_i];
    const spg_random stream = spg_random_stream(1, 0);
    uint64_t *room = spg_alloc(4 * length, sizeof *room);
    spg_radix_run run = {room, room + length};
    spg_radix_run spare = {room + 2 * length, room + 3 * length};
    for (int64_t i = 0; i < length; i++) {
        run.keys[i] = spg_random_bits(stream, i);
        run.payloads[i] = i;
    }
    spg_radix_sort(&run, &spare, length, 47, 64);
    int64_t wrong = 0;
    for (int64_t i = 1; i < length; i++) {
        const uint64_t before = run.keys[i - 1] >> 47, after = run.keys[i] >> 47;
        wrong += before > after || (before == after && run.payloads[i - 1] >= run.payloads[i]);
        wrong += run.keys[i] != spg_random_bits(stream, run.payloads[i]);
    }
    ck_assert_int_eq(wrong, 0);
    spg_free(room);
}
END_TEST

START_TEST(bounded_draws_are_even)
{
    int counts[10] = {0};
    for (uint64_t i = 0; i < 100000; i++)
        counts[spg_random_below(spg_random_stream(3, 1), i, 10)]++;
    for (int digit = 0; digit < 10; digit++)
        ck_assert_int_lt(abs(counts[digit] - 10000), 400);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_scan_gives_the_sums_before, 0, SPG_COUNT_OF(LENGTHS));
    tcase_add_loop_test(tests, the_radix_sort_is_stable_over_its_bits, 0, SPG_COUNT_OF(LENGTHS));
    tcase_add_test(tests, bounded_draws_are_even);
}
