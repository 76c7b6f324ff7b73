/* Control groups are mock files here, since a test may not make real ones. */
#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/resources.h"
#include "tests/support/support.h"

#include <ftw.h>
#include <omp.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIB (INT64_C(1) << 20)

static char root[] = P_tmpdir "/spargo-test-XXXXXX";

static void put(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void make_root(void)
{
    static const char *const FOLDERS[] = {"proc",
                                          "proc/self",
                                          "sys",
                                          "sys/fs",
                                          "sys/fs/cgroup",
                                          "sys/fs/cgroup/a",
                                          "sys/fs/cgroup/a/b",
                                          "sys/fs/cgroup/memory",
                                          "sys/fs/cgroup/cpu"};
    ck_assert(mkdtemp(root) && chdir(root) == 0);
    for (size_t i = 0; i < SPG_COUNT_OF(FOLDERS); i++)
        ck_assert_int_eq(mkdir(FOLDERS[i], 0700), 0);
    put("proc/self/cgroup", "4:memory:/outside\n3:cpuacct,cpu:/\n2:cpuset:/\n0::/a/b\n");
    spg_system_root = root;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_root(void)
{
    ck_assert_int_eq(nftw(root, remove_entry, 8, FTW_DEPTH), 0);
}

START_TEST(free_memory_heeds_each_control_group)
{
    put("proc/meminfo", "MemTotal: 99 kB\nMemAvailable:      50 kB\n");
    put("sys/fs/cgroup/a/b/memory.max", "max\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    ck_assert_int_eq(spg_free_memory(root), 51200);

    put("sys/fs/cgroup/a/memory.max", "9000\n");
    put("sys/fs/cgroup/a/memory.current", "5000\n");
    put("sys/fs/cgroup/a/memory.stat", "anon 1\ninactive_file 300\nactive_file 20\n");
    ck_assert_int_eq(spg_free_memory(root), 4320);

    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n");
    put("sys/fs/cgroup/memory/memory.usage_in_bytes", "1000\n");
    put("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 100\n");
    ck_assert_int_eq(spg_free_memory(root), 2100);
}
END_TEST

START_TEST(the_least_cpu_quota_counts_rounded_up)
{
    put("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
    ck_assert_int_eq(spg_read_cgroup_limits(root).cpus, INT64_MAX);
    put("sys/fs/cgroup/a/cpu.max", "450000 100000\n");
    ck_assert_int_eq(spg_read_cgroup_limits(root).cpus, 5);
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n");
    ck_assert_int_eq(spg_read_cgroup_limits(root).cpus, 3);
}
END_TEST

START_TEST(the_quota_limits_only_the_default_team)
{
    put("sys/fs/cgroup/a/cpu.max", "300000 100000\n");
    unsetenv("OMP_NUM_THREADS");
    omp_set_num_threads(64);
    ck_assert_int_eq(spg_get_num_threads(), 3);
    spg_set_num_threads(8);
    ck_assert_int_eq(spg_get_num_threads(), 8);
}
END_TEST

START_TEST(blocks_that_together_pass_the_memory_limit_are_refused)
{
    put("sys/fs/cgroup/a/memory.max", "104857600\n");
    ck_assert_uint_eq(spg_memory_limit(), 100 * MIB);
    void *first = spg_alloc(60, MIB);
    ck_assert_ptr_nonnull(first);
    ck_assert_ptr_null(spg_alloc(60, MIB));
    spg_free(first);
    first = spg_alloc(60, MIB);
    ck_assert_ptr_nonnull(first);
    spg_free(first);

    put("sys/fs/cgroup/a/memory.current", "52428800\n"); /* held by others */
    ck_assert_ptr_null(spg_alloc(60, MIB));
    ASSERT_FAILS(spg_out_of_memory(&test_error), SPG_ERROR_MEMORY,
                 "control group allows the process 100 MiB");
}
END_TEST

static int count_team(void)
{
    int members = 0;
#pragma omp parallel num_threads(spg_threads_for(INT32_MAX)) reduction(+ : members)
    members++;
    return members;
}

START_TEST(a_child_has_a_team_after_its_parent_had_one)
{
    spg_set_num_threads(3);
    ck_assert_int_eq(count_team(), 3);
    const pid_t child = fork();
    if (child == 0) {
        alarm(20); /* so that a hang leaves no process behind */
        _exit(count_team());
    }
    int outcome;
    ck_assert_int_eq(waitpid(child, &outcome, 0), child);
    ck_assert(WIFEXITED(outcome) && WEXITSTATUS(outcome) == 3);
    ck_assert_int_eq(count_team(), 3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, make_root, remove_root);
    tcase_add_test(tests, free_memory_heeds_each_control_group);
    tcase_add_test(tests, the_least_cpu_quota_counts_rounded_up);
    tcase_add_test(tests, the_quota_limits_only_the_default_team);
    tcase_add_test(tests, blocks_that_together_pass_the_memory_limit_are_refused);
    tcase_add_test(tests, a_child_has_a_team_after_its_parent_had_one);
}
