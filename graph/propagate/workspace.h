/* Room that one block of columns leaves for the next. First touching fresh memory costs about as
 * much as a product with good locality does. */
#ifndef SPG_GRAPH_PROPAGATE_WORKSPACE_H
#define SPG_GRAPH_PROPAGATE_WORKSPACE_H

#include "dense/tensor.h"

enum {
    SPG_WORKSPACE_PLACES = 5 /* X, the panels and three spares */
};

/* Starts zeroed. Storage that only the workspace refers to is free. */
typedef struct spg_workspace {
    spg_storage *places[SPG_WORKSPACE_PLACES];
} spg_workspace;

/* An uninitialised, contiguous matrix on the host. */
SPG_MUST_USE spg_status spg_take_from_workspace(spg_workspace *workspace, spg_dtype dtype,
                                                const int64_t shape[2], spg_tensor **matrix,
                                                spg_error *error);
void spg_workspace_release(spg_workspace *workspace);

#endif
