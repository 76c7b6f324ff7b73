/* Turning integer ids into names, where 32 bits cannot number them as they stand. */
#ifndef SPG_IO_FORMATS_IDS_AS_TEXT_H
#define SPG_IO_FORMATS_IDS_AS_TEXT_H

#include "graph/model/edge_list.h"

/* The ids of some edges: edge i has its source at i · per_edge, and its target per_end further. */
typedef struct spg_long_ids {
    const int64_t *elements;
    int64_t per_edge, per_end;
} spg_long_ids;

/* Sets the 32-bit ends of `run` to the numbers of their ids' spellings in `ids`, which gets new
 * ones in order of appearance. */
SPG_MUST_USE spg_status spg_format_long_ids(spg_long_ids from, spg_entry_run run,
                                            spg_dictionary *ids, spg_error *error);

/* The same for runs whose ends are the ids. */
SPG_MUST_USE spg_status spg_format_ids(const spg_entry_run *runs, int64_t count,
                                       spg_dictionary *ids, spg_error *error);

#endif
