#include "core/arena.h"

#include "core/memory.h"

/* Blocks double between these sizes: a small file takes little, a large one wastes little. */
enum {
    FIRST_BLOCK = 1 << 16,
    LARGEST_BLOCK = 1 << 25
};

typedef struct spg_arena_block {
    struct spg_arena_block *older;
    int64_t used, size;
    _Alignas(SPG_CACHE_LINE) char bytes[];
} block;

static void *take(spg_arena *arena, int64_t bytes)
{
    block *newest = arena->newest;
    if (!newest || newest->size - newest->used < bytes) {
        const int64_t usual = newest ? spg_min_i64(2 * newest->size, LARGEST_BLOCK) : FIRST_BLOCK;
        const int64_t size = spg_max_i64(usual, bytes);
        newest = spg_alloc(1, sizeof *newest + (size_t)size);
        if (!newest)
            return NULL;
        *newest = (block){.older = arena->newest, .size = size};
        arena->newest = newest;
    }
    newest->used += bytes;
    return newest->bytes + newest->used - bytes;
}

void *spg_arena_take(spg_arena *arena, int64_t count, size_t item_size)
{
    const int64_t lines = spg_ceil_div(count * (int64_t)item_size, SPG_CACHE_LINE);
    void *room;
#pragma omp critical(spg_arena)
    room = take(arena, lines * SPG_CACHE_LINE);
    return room;
}

void spg_arena_clear(spg_arena *arena)
{
    while (arena->newest) {
        block *older = arena->newest->older;
        spg_free(arena->newest);
        arena->newest = older;
    }
}
