/* The number of threads for a call, and guards for OpenMP's thread pool under limits and forks. */
#include "core/context.h"

#include "core/resources.h"
#include "core/spinning.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    /* About 30 microseconds of work, a few times what it takes to wake a thread. */
    WORK_PER_THREAD = 1 << 15,
    /* libgomp ends the process where it cannot map a thread's stack, which is usually 8 MiB. This
     * leaves the stacks an eighth of a limited address space. */
    ADDRESS_SPACE_PER_THREAD = 64 << 20
};

/* Only LLVM's and Intel's runtimes have it.
 * NOLINTNEXTLINE(readability-redundant-declaration): their header's is not weak. */
extern void kmp_set_blocktime(int milliseconds) __attribute__((weak));

static _Thread_local int chosen_threads;
static int most_by_default;
static bool has_lost_pool;

static bool is_libgomp(void)
{
    return kmp_set_blocktime == NULL;
}

static void find_most_by_default(void)
{
    const int64_t mappable = spg_max_i64(1, spg_address_space_limit() / ADDRESS_SPACE_PER_THREAD);
    const int64_t allowed = spg_min_i64(spg_first_cgroup_limits()->cpus, mappable);
    most_by_default =
        (int)(getenv("OMP_NUM_THREADS") ? SPG_MAX_THREADS : spg_min_i64(allowed, SPG_MAX_THREADS));
}

void spg_set_num_threads(int threads)
{
    chosen_threads = threads;
}

int spg_get_num_threads(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (has_lost_pool)
        return 1;
    if (chosen_threads > 0)
        return (int)spg_min_i64(chosen_threads, SPG_MAX_THREADS);
    pthread_once(&once, find_most_by_default);
    return (int)spg_min_i64(omp_get_max_threads(), most_by_default);
}

int spg_threads_for(int64_t work)
{
    if (work / WORK_PER_THREAD < 2)
        return 1;
    const int most = spg_get_num_threads();
    if (most > 1 && is_libgomp())
        spg_watch_contention(most);
    return (int)spg_min_i64(most, work / WORK_PER_THREAD);
}

/* libgomp keeps a pool for each thread that has led a team, and a forked child would wait for ever
 * on the pool of the one thread that it has. Pausing frees just the calling thread's pool, which
 * the next parallel region makes anew. */
static void free_pool(void)
{
    omp_pause_resource_all(omp_pause_soft);
}

/* The other runtimes handle a fork themselves, unless this variable turns that off, as importing
 * scikit-learn or joblib does. The child would then wait for ever on its parent's pool. */
static void note_lost_pool(void)
{
    has_lost_pool |= getenv("KMP_INIT_AT_FORK") != NULL;
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    if (is_libgomp())
        pthread_atfork(free_pool, NULL, NULL);
    else
        pthread_atfork(NULL, NULL, note_lost_pool);
}
