/* Numbering 32-bit ids that lie too far apart for a bitmap. All threads put the ids into one hash
 * table. The distinct ids are then sorted, which undoes the order that the threads met them in, and
 * the table gives each end of an edge its position. */
#include "graph/model/edge_list.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/random.h"
#include "core/sort.h"

enum {
    /* How many ids ahead a slot is prefetched. */
    LOOKAHEAD = 32,
    /* The table grows between rounds, and must have room in case all of a round's ids are new. */
    RUNS_PER_THREAD = 2
};

/* A key is an id moved up to start from 0. A slot has the key in its upper half, and in the lower
 * its position plus 1; an empty one is 0. Open addressing, at most half full. */
typedef struct id_table {
    uint64_t *slots;
    int64_t slot_count; /* a power of two */
    uint64_t *keys;
    int64_t count, capacity;
} id_table;

static uint64_t key_of(int32_t id)
{
    return (uint64_t)((int64_t)id - INT32_MIN);
}

static uint64_t home_of(const id_table *table, uint64_t key)
{
    return spg_mix(key) & (uint64_t)(table->slot_count - 1);
}

/* The key's slot. `*is_new` says whether this call filled it. */
SPG_INLINE uint64_t *claim(const id_table *table, uint64_t key, bool *is_new)
{
    for (uint64_t at = home_of(table, key);; at = (at + 1) & (uint64_t)(table->slot_count - 1)) {
        uint64_t *slot = table->slots + at, seen = SPG_PEEK(*slot);
        *is_new = seen == 0 && __atomic_compare_exchange_n(slot, &seen, key << 32 | 1, false,
                                                           __ATOMIC_RELAXED, __ATOMIC_RELAXED);
        if (*is_new || seen >> 32 == key)
            return slot;
    }
}

/* Gives each key its position in the list. */
static void insert_keys(const id_table *table)
{
#pragma omp parallel for num_threads(spg_threads_for(16 * table->count))
    for (int64_t i = 0; i < table->count; i++) {
        bool is_new;
        if (i + LOOKAHEAD < table->count)
            __builtin_prefetch(table->slots + home_of(table, table->keys[i + LOOKAHEAD]));
        SPG_POKE(*claim(table, table->keys[i], &is_new), table->keys[i] << 32 | (uint64_t)(i + 1));
    }
}

static spg_status make_room(id_table *table, int64_t needed, spg_error *error)
{
    SPG_TRY(spg_reserve(&table->keys, &table->capacity, needed, sizeof *table->keys, error));
    if (2 * needed < table->slot_count)
        return SPG_OK;
    spg_free(table->slots);
    table->slot_count = INT64_C(1) << spg_bit_width(2 * needed);
    if (!(table->slots = spg_alloc_zeroed(table->slot_count, sizeof *table->slots)))
        return spg_out_of_memory(error);
    insert_keys(table);
    return SPG_OK;
}

static void add_ids(id_table *table, const int32_t *ids, int64_t count)
{
    const id_table own = {
        .slots = table->slots, .slot_count = table->slot_count, .keys = table->keys};
    for (int64_t i = 0; i < count; i++) {
        bool is_new;
        if (i + LOOKAHEAD < count)
            __builtin_prefetch(own.slots + home_of(&own, key_of(ids[i + LOOKAHEAD])));
        claim(&own, key_of(ids[i]), &is_new);
        if (is_new)
            own.keys[__atomic_fetch_add(&table->count, 1, __ATOMIC_RELAXED)] = key_of(ids[i]);
    }
}

static spg_status add_round(id_table *table, const spg_entry_run *runs, int64_t count,
                            spg_error *error)
{
    int64_t ends = 0;
    for (int64_t i = 0; i < count; i++)
        ends += 2 * runs[i].count;
    SPG_TRY(make_room(table, table->count + ends, error));
#pragma omp parallel for num_threads(spg_threads_for(16 * ends)) schedule(dynamic)
    for (int64_t i = 0; i < count; i++) {
        add_ids(table, runs[i].rows, runs[i].count);
        add_ids(table, runs[i].columns, runs[i].count);
    }
    return SPG_OK;
}

static spg_status add_all(id_table *table, const spg_edge_list *edges, spg_error *error)
{
    const int64_t round = (int64_t)RUNS_PER_THREAD * spg_get_num_threads();
    for (spg_window window = {0}; spg_next_window(edges, &window);)
        for (int64_t first = 0; first < window.run_count; first += round)
            SPG_TRY(add_round(table, window.runs + first,
                              spg_min_i64(round, window.run_count - first), error));
    if (table->count > INT32_MAX)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "32-bit ids that are far apart may name at most %d nodes", INT32_MAX);
    return SPG_OK;
}

static spg_status sort_keys(id_table *table, spg_error *error)
{
    spg_radix_run run = {table->keys, NULL},
                  spare = {spg_alloc(table->count, sizeof *table->keys), NULL};
    const spg_status status = spare.keys
                                  ? spg_parallel_sort(&run, &spare, table->count, 0, 32, error)
                                  : spg_out_of_memory(error);
    table->keys = run.keys;
    spg_free(spare.keys);
    return status;
}

static void replace_ids(id_table table, int32_t *ids, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        bool is_new;
        if (i + LOOKAHEAD < count)
            __builtin_prefetch(table.slots + home_of(&table, key_of(ids[i + LOOKAHEAD])));
        ids[i] = (int32_t)((uint32_t)*claim(&table, key_of(ids[i]), &is_new) - 1);
    }
}

static void replace_all(const id_table *table, spg_edge_list *edges)
{
    for (spg_window window = {0}; spg_next_window(edges, &window);) {
#pragma omp parallel for num_threads(spg_threads_for(16 * window.count)) schedule(dynamic)
        for (int64_t i = 0; i < window.run_count; i++) {
            replace_ids(*table, window.runs[i].rows, window.runs[i].count);
            replace_ids(*table, window.runs[i].columns, window.runs[i].count);
        }
    }
}

/* The names take over the keys. */
static spg_status name_keys(id_table *table, spg_names **nodes, spg_error *error)
{
    int64_t *ids = (int64_t *)table->keys;
    table->keys = NULL;
#pragma omp parallel for num_threads(spg_threads_for(table->count))
    for (int64_t i = 0; i < table->count; i++)
        ids[i] += INT32_MIN;
    return spg_names_adopt_ascending(ids, table->count, nodes, error);
}

spg_status spg_number_far_ids(spg_edge_list *edges, spg_names **nodes, spg_error *error)
{
    spg_status status;
    id_table table = {0};
    SPG_TRY_OR_CLEANUP(add_all(&table, edges, error));
    SPG_TRY_OR_CLEANUP(sort_keys(&table, error));
    insert_keys(&table);
    replace_all(&table, edges);
    status = name_keys(&table, nodes, error);
cleanup:
    spg_free(table.slots);
    spg_free(table.keys);
    return status;
}
