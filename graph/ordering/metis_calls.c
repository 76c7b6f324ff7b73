#include "graph/ordering/metis_calls.h"

#include "core/error.h"
#include "core/loader.h"
#include "core/random.h"

#ifdef SPG_METIS_SONAME

#include <metis.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

typedef __typeof__(METIS_PartGraphKway) partitioner;

static struct {
    __typeof__(METIS_SetDefaultOptions) *set_default_options;
    partitioner *k_way, *recursive;
} metis;

static const spg_symbol SYMBOLS[] = {
    {"METIS_SetDefaultOptions", &metis.set_default_options},
    {"METIS_PartGraphKway", &metis.k_way},
    {"METIS_PartGraphRecursive", &metis.recursive},
};

spg_status spg_partition_probe(spg_error *error)
{
    static spg_library library = {.soname = SPG_METIS_SONAME,
                                  .package = "libmetis5",
                                  .symbols = SYMBOLS,
                                  .symbol_count = SPG_COUNT_OF(SYMBOLS)};
    return spg_library_load(&library, error);
}

/* The process state that METIS changes: it reseeds rand(), and traps two signals, whose handlers it
 * restores without their flags. */
typedef struct process_state {
    struct sigaction on_abort, on_terminate;
    char *generator;
} process_state;

static pthread_mutex_t one_call_at_a_time = PTHREAD_MUTEX_INITIALIZER;

static void lock_and_save_state(process_state *saved)
{
    static int32_t generator_for_metis[32];
    pthread_mutex_lock(&one_call_at_a_time);
    sigaction(SIGABRT, NULL, &saved->on_abort);
    sigaction(SIGTERM, NULL, &saved->on_terminate);
    saved->generator = initstate(1, (char *)generator_for_metis, sizeof generator_for_metis);
}

static void restore_state_and_unlock(const process_state *saved)
{
    setstate(saved->generator);
    sigaction(SIGABRT, &saved->on_abort, NULL);
    sigaction(SIGTERM, &saved->on_terminate, NULL);
    pthread_mutex_unlock(&one_call_at_a_time);
}

static spg_status status_of(int outcome, spg_error *error)
{
    switch (outcome) {
    case METIS_OK:
        return SPG_OK;
    case METIS_ERROR_MEMORY:
        return SPG_FAIL(error, SPG_ERROR_MEMORY, "METIS ran out of memory");
    case METIS_ERROR:
        return SPG_FAIL(error, SPG_ERROR_CANCELLED, "METIS was stopped by a signal");
    default:
        return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE,
                        "%s refused its options; rebuild spargo against this METIS",
                        SPG_METIS_SONAME);
    }
}

/* The cut varies by a fifth from try to try, so a graph that takes only milliseconds gets several
 * tries. */
static idx_t tries_for(const spg_metis_graph *metis_graph)
{
    const int64_t most = 4, work_to_spend = 1 << 20;
    const int64_t work = (int64_t)metis_graph->nodes + metis_graph->offsets[metis_graph->nodes];
    return (idx_t)spg_max_i64(spg_min_i64(work_to_spend / work, most), 1);
}

static spg_status call(partitioner *method, const spg_metis_graph *metis_graph, idx_t parts,
                       real_t *shares, uint64_t seed, idx_t *part_of, spg_error *error)
{
    idx_t nodes = metis_graph->nodes, constraints = 1, cut, options[METIS_NOPTIONS];
    metis.set_default_options(options);
    options[METIS_OPTION_SEED] = (idx_t)(spg_random_stream(seed, 0).key >> 33);
    options[METIS_OPTION_NCUTS] = tries_for(metis_graph);
    process_state saved;
    lock_and_save_state(&saved);
    const int outcome = method(&nodes, &constraints, metis_graph->offsets, metis_graph->neighbours,
                               metis_graph->loads, NULL, metis_graph->costs, &parts, shares, NULL,
                               options, &cut, part_of);
    restore_state_and_unlock(&saved);
    return status_of(outcome, error);
}

spg_status spg_metis_split(const spg_metis_graph *metis_graph, int32_t parts, uint64_t seed,
                           int32_t *part_of, spg_error *error)
{
    SPG_TRY(spg_partition_probe(error));
    return call(metis.k_way, metis_graph, parts, NULL, seed, part_of, error);
}

spg_status spg_metis_bisect(const spg_metis_graph *metis_graph, double share, uint64_t seed,
                            int32_t *part_of, spg_error *error)
{
    real_t shares[] = {(real_t)share, (real_t)(1 - share)};
    SPG_TRY(spg_partition_probe(error));
    return call(metis.recursive, metis_graph, 2, shares, seed, part_of, error);
}

#else

spg_status spg_partition_probe(spg_error *error)
{
    return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE,
                    "this spargo was built without METIS; install libmetis-dev and build it again");
}

spg_status spg_metis_split(const spg_metis_graph *metis_graph, int32_t parts, uint64_t seed,
                           int32_t *part_of, spg_error *error)
{
    (void)metis_graph, (void)parts, (void)seed, (void)part_of;
    return spg_partition_probe(error);
}

spg_status spg_metis_bisect(const spg_metis_graph *metis_graph, double share, uint64_t seed,
                            int32_t *part_of, spg_error *error)
{
    (void)metis_graph, (void)share, (void)seed, (void)part_of;
    return spg_partition_probe(error);
}

#endif
