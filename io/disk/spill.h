/* An edge list on disk: where its runs lie, how it is sorted, and how it becomes a .spg. */
#ifndef SPG_IO_DISK_SPILL_H
#define SPG_IO_DISK_SPILL_H

#include "graph/model/edge_list.h"
#include "io/bytes/disk_file.h"
#include "io/disk/budget.h"

enum {
    /* No run is larger: neither one of a chunk of text, nor one of sorted entries. */
    SPG_RUN_BYTES = 384 << 10,
    SPG_RUN_ENTRIES = 1 << 14,
    SPG_MOST_SEGMENTS = 256,
    /* What storing the sorted entries needs for each node. */
    SPG_STORING_BYTES_PER_NODE = 16
};

/* The file grows by mapped segments, so that runs never move. Starts zeroed. */
typedef struct spg_spill_file {
    spg_spill hooks;
    const char *output;
    spg_budget budget;
    int64_t claimed;
    int64_t needed; /* the memory that a step which ran short would need; else 0 */
    spg_disk_file file;
    struct {
        char *start;
        int64_t size;
    } segments[SPG_MOST_SEGMENTS];
    int segment_count;
    int pinned;         /* the first segments, which stay mapped after their files are closed */
    int64_t size, used; /* of the file, and of its last segment */
} spg_spill_file;

/* The memory that the runs of a spill take, while `threads` parse or visit them. */
int64_t spg_estimate_spill(int threads);

/* Close it whatever the outcome. */
SPG_MUST_USE spg_status spg_open_spill(const char *output, spg_budget budget, spg_spill_file *spill,
                                       spg_error *error);
void spg_close_spill(spg_spill_file *spill);

/* Keeps the runs made so far valid until the spill is closed. */
void spg_pin_spilled(spg_spill_file *spill);

/* Drops all runs of a spilled list, and gives the room of those not pinned back to the disk. */
SPG_MUST_USE spg_status spg_empty_spilled(spg_edge_list *edges, spg_error *error);

/* The `compress` of the hooks. */
SPG_MUST_USE spg_status spg_sort_spilled(spg_edge_list *edges, int64_t nodes, bool mirrored,
                                         spg_merge merge, spg_repeats *repeats, spg_error *error);

/* Writes the sorted entries of an in-edge matrix as `spg_write_spg` would write their graph.
 * `flags` are the header's that the entries do not show, and `table` has the rules of any edge
 * table. */
SPG_MUST_USE spg_status spg_store_spilled(const spg_edge_list *edges, const spg_edge_table *table,
                                          const spg_names *nodes, uint32_t flags,
                                          const spg_disk_file *file, spg_error *error);

#endif
