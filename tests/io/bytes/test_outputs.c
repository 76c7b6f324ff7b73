/* Putting files in place. The suite stands in for rename and fsync, to act between two steps. */
#include "tests/io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    RENAMES_PER_PAIR = 3,
    NOBODY = 65534,
    OTHER_GROUP = 54321
};

static char steps[64]; /* r for a rename, f for the sync of a file, and d for that of a folder */
static int renames_before_action, signal_to_send, pipe_ends[2];
static void (*action)(void);
static bool syncs_fail;

static void log_step(char step)
{
    steps[strnlen(steps, sizeof steps - 2)] = step;
}

int rename(const char *old, const char *new)
{
    if (action && renames_before_action-- == 0)
        action();
    log_step('r');
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}

int fsync(int fd)
{
    struct stat facts;
    log_step(fstat(fd, &facts) == 0 && S_ISDIR(facts.st_mode) ? 'd' : 'f');
    return syncs_fail ? (errno = EIO, -1) : (int)syscall(SYS_fsync, fd);
}

/* The rows are the nodes "a", "b" and "c" in turn from the `first`, and each holds its letter. */
static spg_status write_pair(const char *path, int first)
{
    static const char *const LETTERS[] = {"a", "b", "c", "a", "b"};
    int64_t cells[3];
    for (int row = 0; row < 3; row++)
        cells[row] = (unsigned char)*LETTERS[first + row];
    spg_names *names = NULL;
    spg_tensor *values = NULL;
    spg_write_options options = SPG_WRITE_OPTIONS_INIT;
    spg_status status = spg_names_create(LETTERS + first, 3, &names, &test_error);
    options.rows = names;
    if (status == SPG_OK)
        status = spg_tensor_copy_from(cells, SPG_INT64, 1, (int64_t[]){3}, &values, &test_error);
    if (status == SPG_OK)
        status = spg_write_tensor(path, values, &options, &test_error);
    spg_names_release(names), spg_tensor_release(values);
    return status;
}

/* The `first` that the pair was written with, or -1 where it is refused. A pair that is read out of
 * step fails the test. */
static int read_pair(const char *path)
{
    spg_names *names;
    if (spg_read_row_names(path, 3, &names, &test_error) != SPG_OK)
        return -1;
    size_t size;
    spg_name_buffer buffer;
    char *bytes = take_file(path, &size);
    const int letter = (unsigned char)*spg_names_at(names, 0, &buffer);
    ck_assert_int_eq(bytes[size - 3 * sizeof(int64_t)], letter);
    free(bytes), spg_names_release(names);
    return letter - 'a';
}

static spg_status write_set(void *first)
{
    spg_begin_output_set();
    spg_status status = write_pair("x0.npy", *(int *)first);
    if (status == SPG_OK)
        status = write_pair("x1.npy", *(int *)first);
    return spg_end_output_set(status, &test_error);
}

static int wait_for(pid_t child)
{
    int outcome;
    ck_assert_int_eq(waitpid(child, &outcome, 0), child);
    return outcome;
}

static void *send_signal(void *unused)
{
    raise(signal_to_send);
    return unused;
}

static void signal_another_thread(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, send_signal, NULL) == 0)
        pthread_join(thread, NULL);
}

static void signal_a_writer(int number, int renames)
{
    const pid_t child = fork();
    if (child == 0) {
        signal(number, SIG_DFL);
        signal_to_send = number;
        renames_before_action = renames;
        action = signal_another_thread;
        _exit(write_set(&(int){1}));
    }
    const int outcome = wait_for(child);
    ck_assert(WIFSIGNALED(outcome) && WTERMSIG(outcome) == number);
}

START_TEST(a_signal_waits_for_the_whole_set)
{
    ASSERT_OK(write_set(&(int){0}));
    signal_a_writer(_i % 2 ? SIGINT : SIGTERM, _i);
    ck_assert_int_eq(read_pair("x0.npy"), 1);
    ck_assert_int_eq(read_pair("x1.npy"), 1);
}
END_TEST

static void remove_mark(const char *path)
{
    size_t size;
    char *bytes = take_file(path, &size);
    for (char *tab; (tab = memchr(bytes, '\t', size));)
        *tab = ' ';
    ASSERT_OK(spg_write_bytes(path, bytes, size, &test_error));
    free(bytes);
}

START_TEST(a_killed_writer_leaves_no_pair_out_of_step)
{
    ASSERT_OK(write_set(&(int){0}));
    if (_i % 2) {
        remove_mark("x0.npy");
        ck_assert_int_eq(unlink("x0.npy.nodes.sum"), 0);
    }
    const int renames = _i / 2;
    signal_a_writer(SIGKILL, renames);
    ck_assert(read_pair("x0.npy") == 1 || renames < RENAMES_PER_PAIR);
    ck_assert_int_eq(read_pair("x1.npy"), 0);
    glob_t hidden;
    ck_assert_int_eq(glob(".spargo-*", 0, NULL, &hidden), 0);
    for (size_t i = 0; i < hidden.gl_pathc; i++)
        unlink(hidden.gl_pathv[i]);
    globfree(&hidden);
}
END_TEST

/* A rival that did not wait its turn would finish during the pause. */
static void start_the_rival(void)
{
    ck_assert_int_eq(write(pipe_ends[1], "", 1), 1);
    usleep(100000);
}

START_TEST(two_writers_take_turns)
{
    ASSERT_OK(write_set(&(int){0}));
    ck_assert_int_eq(pipe(pipe_ends), 0);
    const pid_t rival = fork();
    if (rival == 0)
        _exit(read(pipe_ends[0], &(char){0}, 1) != 1 || write_set(&(int){2}) != SPG_OK);
    renames_before_action = _i;
    action = start_the_rival;
    ASSERT_OK(write_set(&(int){1}));
    ck_assert_int_eq(wait_for(rival), 0);
    ck_assert_int_eq(read_pair("x0.npy"), 2);
    ck_assert_int_eq(read_pair("x1.npy"), 2);
}
END_TEST

START_TEST(only_a_replacement_is_synced)
{
    ASSERT_OK(write_pair("x.npy", 0));
    ck_assert_ptr_null(strpbrk(steps, "fd"));
    memset(steps, 0, sizeof steps);
    ASSERT_OK(write_pair("x.npy", 1));
    ck_assert_str_eq(steps, "fffrrrd");
    syncs_fail = true;
    ASSERT_FAILS(write_pair("x.npy", 2), SPG_ERROR_SYSTEM, "cannot write x.npy");
    ck_assert_int_eq(read_pair("x.npy"), 1);
}
END_TEST

START_TEST(a_failure_discards_the_set)
{
    ASSERT_OK(write_pair("x0.npy", 0));
    ck_assert_int_eq(symlink("absent/x.npy", "x1.npy"), 0);
    ASSERT_FAILS(write_set(&(int){1}), SPG_ERROR_SYSTEM, "cannot write x1.npy");
    ck_assert_int_eq(read_pair("x0.npy"), 0);
    ASSERT_FAILS(spg_end_output_set(SPG_OK, &test_error), SPG_ERROR_ARGUMENT, "no output set");
    ck_assert_int_eq(unlink("x1.npy"), 0);
    assert_survives_allocation_failures(write_set, &(int){1});
    ck_assert_int_eq(read_pair("x0.npy"), 1);
}
END_TEST

static void assert_permissions(const char *path, uid_t owner, gid_t group, mode_t mode)
{
    struct stat facts;
    ck_assert_int_eq(stat(path, &facts), 0);
    ck_assert_int_eq(facts.st_uid, owner);
    ck_assert_int_eq(facts.st_gid, group);
    ck_assert_int_eq(facts.st_mode & ACCESSPERMS, mode);
}

START_TEST(the_owner_group_and_mode_are_kept_or_narrowed)
{
    put_file("out", "old");
    ck_assert(chown("out", NOBODY, OTHER_GROUP) == 0 && chmod("out", 0664) == 0);
    put_file("out", "new");
    assert_permissions("out", NOBODY, OTHER_GROUP, 0664);

    ck_assert_int_eq(chmod(".", 0777), 0);
    const pid_t outsider = fork();
    if (outsider == 0)
        _exit(setgroups(0, NULL) != 0 || setgid(NOBODY) != 0 || setuid(NOBODY) != 0 ||
              spg_write_bytes("out", "x", 1, NULL) != SPG_OK);
    ck_assert_int_eq(wait_for(outsider), 0);
    assert_permissions("out", NOBODY, NOBODY, 0644);
}
END_TEST

START_TEST(an_access_control_list_is_neither_lost_nor_gained)
{
    static const char ACCESS[] = "system.posix_acl_access";
    const struct {
        struct posix_acl_xattr_header header;
        struct posix_acl_xattr_entry entries[5];
    } acl = {{POSIX_ACL_XATTR_VERSION},
             {{ACL_USER_OBJ, ACL_READ | ACL_WRITE, 0},
              {ACL_USER, ACL_READ, NOBODY},
              {ACL_GROUP_OBJ, 0, 0},
              {ACL_MASK, ACL_READ, 0},
              {ACL_OTHER, 0, 0}}};
    put_file("with", "old");
    put_file("without", "old");
    if (setxattr("with", ACCESS, &acl, sizeof acl, 0) != 0)
        return; /* the file system has none */
    put_file("with", "new");
    ck_assert_int_eq(getxattr("with", ACCESS, NULL, 0), sizeof acl);
    ck_assert_int_eq(setxattr(".", "system.posix_acl_default", &acl, sizeof acl, 0), 0);
    put_file("without", "new");
    ck_assert_int_eq(getxattr("without", ACCESS, NULL, 0), -1);
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_loop_test(tests, a_signal_waits_for_the_whole_set, 0, 2 * RENAMES_PER_PAIR);
    tcase_add_loop_test(tests, a_killed_writer_leaves_no_pair_out_of_step, 0,
                        2 * (RENAMES_PER_PAIR + 1));
    tcase_add_loop_test(tests, two_writers_take_turns, 1, RENAMES_PER_PAIR + 1);
    tcase_add_test(tests, only_a_replacement_is_synced);
    tcase_add_test(tests, a_failure_discards_the_set);
    tcase_add_test(tests, an_access_control_list_is_neither_lost_nor_gained);
    if (geteuid() == 0) /* only root can give a file away */
        tcase_add_test(tests, the_owner_group_and_mode_are_kept_or_narrowed);
}
