#include "graph/view/node_map.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/sort.h"
#include "formats/backend/backend.h"

enum {
    SMALLEST_CAPACITY = 16,
    PROBE_COST = 8, /* in simple operations, since it may miss the cache */
    NODES_PER_TASK = 256
};

void spg_node_map_release(spg_node_map *map)
{
    spg_free(map->nodes);
    spg_free(map->slots);
    *map = (spg_node_map){0};
}

/* Takes a slot for the node, unless it has one. Threads may race. */
static spg_node_map_slot *claim(const spg_node_map *map, int64_t node)
{
    for (spg_node_map_slot *slot = spg_node_map_home(map, node);;
         slot = spg_node_map_next(map, slot)) {
        int64_t held = __atomic_load_n(&slot->node, __ATOMIC_RELAXED);
        if (held < 0 && __atomic_compare_exchange_n(&slot->node, &held, node, false,
                                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return slot;
        if (held == node)
            return NULL;
    }
}

spg_status spg_node_map_reserve(spg_node_map *map, int64_t total, spg_error *error)
{
    if (map->slots && total <= map->capacity)
        return SPG_OK;
    const int64_t capacity = INT64_C(1) << spg_bit_width(spg_max_i64(total, SMALLEST_CAPACITY) - 1);
    spg_node_map grown = {.capacity = capacity,
                          .nodes = spg_alloc(capacity, sizeof *grown.nodes),
                          .slots = spg_alloc(capacity, 2 * sizeof *grown.slots)};
    if (!grown.nodes || !grown.slots) {
        spg_node_map_release(&grown);
        return spg_out_of_memory(error);
    }
    memset(grown.slots, -1, capacity * 2 * sizeof *grown.slots);
    for (int64_t position = 0; position < map->count; position++)
        spg_node_map_insert(&grown, map->nodes[position]);
    spg_node_map_release(map);
    *map = grown;
    return SPG_OK;
}

/* Gives each new node a slot, and lists them from `total` on in no particular order. Returns
 * where the list then ends. */
static int64_t claim_all(spg_node_map *map, const int64_t *candidates, int64_t count, int64_t total)
{
#pragma omp parallel for num_threads(spg_threads_for(count *PROBE_COST))
    for (int64_t first = 0; first < count; first += NODES_PER_TASK) {
        int64_t fresh[NODES_PER_TASK], found = 0;
        const int64_t end = spg_min_i64(count, first + NODES_PER_TASK);
        for (int64_t i = first; i < end; i++)
            __builtin_prefetch(spg_node_map_home(map, candidates[i]));
        for (int64_t i = first; i < end; i++)
            if (claim(map, candidates[i]))
                fresh[found++] = candidates[i];
        memcpy(map->nodes + __atomic_fetch_add(&total, found, __ATOMIC_RELAXED), fresh,
               found * sizeof *fresh);
    }
    return total;
}

spg_status spg_node_map_admit(spg_node_map *map, const spg_node_run *runs, int run_count,
                              int64_t limit, spg_error *error)
{
    spg_status status;
    int64_t most = map->count, total = map->count;
    for (int i = 0; i < run_count; i++)
        most += runs[i].count;
    SPG_TRY(spg_node_map_reserve(map, spg_min_i64(limit, most), error));
    for (int i = 0; i < run_count; i++)
        total = claim_all(map, runs[i].nodes, runs[i].count, total);
    const int64_t added = total - map->count;
    uint64_t *room = spg_alloc(added, sizeof *room);
    if (!room)
        return spg_out_of_memory(error);
    spg_radix_run sorted = {.keys = (uint64_t *)map->nodes + map->count};
    SPG_TRY_OR_CLEANUP(spg_parallel_sort(&sorted, &(spg_radix_run){.keys = room}, added, 0,
                                         spg_bit_width(limit), error));
#pragma omp parallel for num_threads(spg_threads_for(added *PROBE_COST))
    for (int64_t i = 0; i < added; i++) {
        const int64_t node = map->nodes[map->count + i] = (int64_t)sorted.keys[i];
        spg_node_map_probe(map, node)->position = map->count + i;
    }
    map->count += added;
cleanup:
    spg_free(room);
    return status;
}

spg_status spg_node_list(const spg_graph *graph, const spg_tensor *given, const char *name,
                         spg_tensor **nodes, spg_error *error)
{
    if (given->geometry.dims != 1 || (given->dtype != SPG_INT32 && given->dtype != SPG_INT64))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "%s must be a vector of int32 or int64, not %s with %d dims", name,
                        spg_dtype_name(given->dtype), given->geometry.dims);
    spg_status status = SPG_OK;
    spg_tensor *packed;
    SPG_TRY(spg_pack_on(SPG_DEVICE_CPU, given, SPG_INT64, &packed, error));
    const int64_t *listed = spg_elements(packed), limit = spg_graph_node_count(graph);
    for (int64_t i = 0; status == SPG_OK && i < spg_size_of(packed, 0); i++)
        if (listed[i] < 0 || listed[i] >= limit)
            status = SPG_FAIL(error, SPG_ERROR_INDEX,
                              "%s[%" PRId64 "] is %" PRId64 ", but the graph has %" PRId64 " nodes",
                              name, i, listed[i], limit);
    return spg_deliver(status, packed, nodes);
}

spg_status spg_node_map_read(spg_node_map *map, const spg_graph *graph, const spg_tensor *given,
                             const char *name, bool may_repeat, spg_error *error)
{
    spg_tensor *nodes;
    SPG_TRY(spg_node_list(graph, given, name, &nodes, error));
    const int64_t *listed = spg_elements(nodes), count = spg_size_of(nodes, 0);
    spg_status status = spg_node_map_reserve(map, count, error);
    for (int64_t i = 0; status == SPG_OK && i < count; i++) {
        const int64_t position = spg_node_map_insert(map, listed[i]);
        if (position != i && !may_repeat)
            status = SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                              "%s[%" PRId64 "] and %s[%" PRId64 "] are the same node; list it once",
                              name, position, name, i);
    }
    spg_tensor_release(nodes);
    return status;
}
