/* The allocator. All of the library's host memory comes from here. */
#ifndef SPG_CORE_MEMORY_H
#define SPG_CORE_MEMORY_H

#include "core/base.h"

/* Room for `count` items, aligned to a cache line and, when large, backed by huge pages. NULL only
 * on failure, which includes a size that overflows or that the machine could never hold, and one
 * that would take the process past the limit of its control group. */
SPG_MUST_USE void *spg_alloc(int64_t count, size_t item_size);
SPG_MUST_USE void *spg_alloc_zeroed(int64_t count, size_t item_size);
void spg_free(void *block);

/* Grows the array whose pointer is at `array_address`, by doubling, until its `*capacity` is at
 * least `needed` items. On failure the array is as it was. */
SPG_MUST_USE spg_status spg_reserve(void *array_address, int64_t *capacity, int64_t needed,
                                    size_t item_size, spg_error *error);

/* The machine's memory and swap, or a control group's limit where that is less, in bytes. */
uint64_t spg_memory_limit(void);

/* The process's account of what the library may have resident. The allocator claims each block,
 * and whoever maps a file claims its pages. A large claim fails where it would pass the ceiling. */
SPG_MUST_USE bool spg_claim_memory(int64_t bytes);
void spg_return_memory(int64_t bytes);
int64_t spg_claimed_memory(void);
void spg_cap_claims(int64_t ceiling); /* INT64_MAX for none */

/* For tests: stands in for the machine's memory, unless it is 0. */
extern uint64_t spg_pretended_memory;

/* For tests: lets `successes` allocations through and fails the next. Negative fails none. Returns
 * whether the failure planned before this call took place. */
bool spg_plan_allocation_failure(int64_t successes);
int64_t spg_live_allocations(void);

#endif
