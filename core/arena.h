/* Many arrays with one lifetime, carved from a few large blocks so that they get huge pages. */
#ifndef SPG_CORE_ARENA_H
#define SPG_CORE_ARENA_H

#include "core/base.h"

/* Starts zeroed. */
typedef struct spg_arena {
    struct spg_arena_block *newest;
} spg_arena;

/* Room for `count` items, or NULL. The threads of a team may call it at once. */
SPG_MUST_USE void *spg_arena_take(spg_arena *arena, int64_t count, size_t item_size);

/* Frees all that was taken, and leaves the arena empty. */
void spg_arena_clear(spg_arena *arena);

#endif
