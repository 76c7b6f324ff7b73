/* Lists of node names. */
#ifndef SPG_IO_READ_NAME_LIST_H
#define SPG_IO_READ_NAME_LIST_H

#include "graph/names.h"

/* The names in PATH.nodes.txt, of which there must be `count`; NULL when there is no such file. */
SPG_MUST_USE spg_status spg_read_names_beside(const char *path, int64_t count, spg_names **names,
                                              spg_error *error);

#endif
