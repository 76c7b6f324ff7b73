/* By default an idle thread of libgomp spins for milliseconds. Where the cores are busy, that takes
 * the time slice which the thread that it waits for needs, and a job runs several times slower than
 * on one thread.
 *
 * The command and the Python package set GOMP_SPINCOUNT before libgomp loads. Where another program
 * has loaded it, one documented control is left: libgomp spins only briefly while it has more
 * threads than there are CPUs. So for as long as the process is being preempted, a few more threads
 * are kept asleep in a pool of their own. */
#include "core/spinning.h"

#include "core/base.h"

#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* A thread that shares its core is preempted about once in 6 ms, and on an idle machine a few times
 * a second. */
enum {
    MICROSECONDS_BETWEEN_LOOKS = 2000,
    MICROSECONDS_PER_PREEMPTION = 25000,
    FEWEST_PREEMPTIONS = 2
};

typedef struct reading {
    int64_t microseconds, preemptions;
} reading;

static bool is_policy_chosen;
static atomic_bool is_holding;
static int spare_team;

__attribute__((constructor)) static void read_policy(void)
{
    is_policy_chosen = getenv("GOMP_SPINCOUNT") || getenv("OMP_WAIT_POLICY");
}

static int64_t microseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000) + now.tv_nsec / 1000;
}

static reading take_reading(void)
{
    struct rusage usage;
    return (reading){microseconds_now(), getrusage(RUSAGE_SELF, &usage) == 0 ? usage.ru_nivcsw : 0};
}

static bool shows_contention(reading before, reading after)
{
    const int64_t preemptions = after.preemptions - before.preemptions;
    return preemptions >= FEWEST_PREEMPTIONS &&
           preemptions * MICROSECONDS_PER_PREEMPTION > after.microseconds - before.microseconds;
}

/* libgomp keeps a team's threads until the thread that led them ends. */
static void *hold_spare_threads(void *unused)
{
#pragma omp parallel num_threads(spare_team)
    sched_yield(); /* the compiler would drop an empty region */
    reading before, after = take_reading();
    do {
        before = after;
        sleep(1);
        after = take_reading();
    } while (shows_contention(before, after));
    is_holding = false;
    return unused;
}

static void start_holding(int threads)
{
    pthread_t holder;
    sigset_t all, callers;
    spare_team = 2 + (int)spg_max_i64(0, omp_get_num_procs() - threads);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers); /* signals are for the program's own threads */
    if (pthread_create(&holder, NULL, hold_spare_threads, NULL) == 0)
        pthread_detach(holder);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

void spg_watch_contention(int threads)
{
    static _Thread_local reading start;
    static _Thread_local int64_t last_look;
    if (is_policy_chosen || is_holding ||
        microseconds_now() - last_look < MICROSECONDS_BETWEEN_LOOKS)
        return;
    const reading now = take_reading();
    last_look = now.microseconds;
    if (shows_contention(start, now) && !atomic_exchange(&is_holding, true))
        start_holding(threads);
    if (now.microseconds - start.microseconds >
        (int64_t)FEWEST_PREEMPTIONS * MICROSECONDS_PER_PREEMPTION)
        start = now;
}
