/* How a product is cut into tasks.
 *
 * Tasks hold about equally many entries. A hub, a row too long for one task, is cut into chunks of
 * a fixed length whose partial results are folded in order. So the order of a row's terms depends
 * on nothing but the row. */
#ifndef SPG_FORMATS_NATIVE_PLAN_H
#define SPG_FORMATS_NATIVE_PLAN_H

#include "formats/tensor/sparse.h"

/* Long enough to hide the cost of taking a task, short enough to balance the threads. Changing it
 * changes the rounding of long rows. */
enum {
    SPG_CHUNK_ENTRIES = 8192
};

typedef struct spg_task {
    int64_t first_row, rows;
    int64_t first_entry, end_entry;
    int64_t chunk; /* which partial result it makes; -1 for a task of whole rows */
} spg_task;

typedef struct spg_hub {
    int64_t row, first_chunk, end_chunk;
} spg_hub;

typedef struct spg_plan {
    spg_task *tasks;
    spg_hub *hubs;
    int64_t task_count, hub_count, chunk_count;
    int64_t *chunk_numbers; /* 0, 1, 2, ...: the "columns" of the rows that fold the chunks */
} spg_plan;

/* Release the plan whatever the outcome. */
SPG_MUST_USE spg_status spg_plan_create(const spg_csr *csr, spg_plan *plan, spg_error *error);
void spg_plan_release(spg_plan *plan);

/* Whether most of the columns lie far from the diagonal, by a sample. */
bool spg_is_scattered(const spg_csr *csr);

#endif
