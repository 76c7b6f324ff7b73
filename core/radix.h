/* A stable LSD radix sort for one thread and a run of keys that fits its cache. Callers with more
 * data first partition it, in parallel, into such runs. */
#ifndef SPG_CORE_RADIX_H
#define SPG_CORE_RADIX_H

#include "core/base.h"

typedef struct spg_radix_run {
    uint64_t *keys;
    uint64_t *payloads; /* travel with the keys; NULL for none */
} spg_radix_run;

/* Orders `run` by bits `low_bit` .. `high_bit` - 1 of its keys. The data moves between `run` and
 * `spare`, which is as large; on return they are swapped, if need be, so that `run` holds it. */
void spg_radix_sort(spg_radix_run *run, spg_radix_run *spare, int64_t count, int low_bit,
                    int high_bit);

#endif
