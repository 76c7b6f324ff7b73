/* In a file that mixes directed and undirected rows, each of the latter also stands for its
 * reverse. */
#ifndef SPG_IO_FORMATS_REVERSES_H
#define SPG_IO_FORMATS_REVERSES_H

#include "graph/model/edge_list.h"

/* `undirected` has a flag for each edge of the list. */
SPG_MUST_USE spg_status spg_add_reverses(spg_edge_list *edges, const bool *undirected,
                                         spg_error *error);

#endif
