/* Entries scattered, in their order, into slabs of neighbouring rows that each fit in memory. */
#ifndef SPG_IO_DISK_SLABS_H
#define SPG_IO_DISK_SLABS_H

#include "io/disk/spill.h"

typedef struct spg_slab {
    int64_t start, count; /* its entries in the file; while they are scattered, those so far */
} spg_slab;

/* The file is three arrays of `total` items: rows, counted from their slab's first; columns; and
 * any values. Starts zeroed but for its first four fields. */
typedef struct spg_slabs {
    int64_t nodes;
    bool wide, weighted, mirrored;
    spg_disk_file file;
    int64_t count, total;
    int64_t *first_rows; /* and then the number of rows */
    spg_slab *slabs;
} spg_slabs;

/* Release the slabs whatever the outcome. */
SPG_MUST_USE spg_status spg_scatter_into_slabs(const spg_edge_list *edges, spg_slabs *slabs,
                                               spg_error *error);

/* Free the run's `rows` with spg_free, whatever the outcome. */
SPG_MUST_USE spg_status spg_load_slab(const spg_slabs *slabs, int64_t slab, spg_entry_run *run,
                                      spg_error *error);
void spg_release_slabs(spg_slabs *slabs);

#endif
