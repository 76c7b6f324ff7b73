/* Turning 32-bit integer ids into names, in a file that turns out to have other ids too. */
#ifndef SPG_IO_READ_SPELLING_H
#define SPG_IO_READ_SPELLING_H

#include "graph/edge_list.h"

/* Replaces each id with the number of its spelling in `ids`, which gets new ones in order of
 * appearance. */
SPG_MUST_USE spg_status spg_spell_ids(const spg_entry_run *runs, int64_t count, spg_dictionary *ids,
                                      spg_error *error);

#endif
