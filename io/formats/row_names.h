/* The node list beside an array's file, which is read only if it belongs to that array. */
#ifndef SPG_IO_FORMATS_ROW_NAMES_H
#define SPG_IO_FORMATS_ROW_NAMES_H

#include "io/bytes/input.h"

/* `spg_read_row_names` for a file that is open, and that another may have replaced since. */
SPG_MUST_USE spg_status spg_read_listed_names(const spg_input *array, int64_t count,
                                              spg_names **result, spg_error *error);

/* The same for rows that would otherwise go to the nodes of `graph` by position, so that an array
 * which has lost its list is refused. `graph` may be NULL. */
SPG_MUST_USE spg_status spg_read_row_keys(const spg_input *array, int64_t count,
                                          const spg_graph *graph, spg_names **result,
                                          spg_error *error);

#endif
