/* Numbering 32-bit ids that lie too far apart for a bitmap. */
#ifndef SPG_GRAPH_MODEL_ID_MAP_HASHED_H
#define SPG_GRAPH_MODEL_ID_MAP_HASHED_H

#include "graph/model/edge_list.h"

/* `spg_number_integer_ids`, in memory that follows the number of nodes alone. */
SPG_MUST_USE spg_status spg_number_far_ids(spg_edge_list *edges, spg_names **nodes,
                                           spg_error *error);

#endif
