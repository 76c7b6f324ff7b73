/* Room that one block of columns leaves for the next. First touching fresh memory costs about as
 * much as a product with good locality does. */
#ifndef SPG_GRAPH_LOCALITY_SHELF_H
#define SPG_GRAPH_LOCALITY_SHELF_H

#include "dense/tensor.h"

enum {
    SPG_SHELF_PLACES = 5 /* X, the panels and three spares */
};

/* Starts zeroed. Storage that only the shelf refers to is free. */
typedef struct spg_shelf {
    spg_storage *places[SPG_SHELF_PLACES];
} spg_shelf;

/* An uninitialised, contiguous matrix on the host. */
SPG_MUST_USE spg_status spg_take_from_shelf(spg_shelf *shelf, spg_dtype dtype,
                                            const int64_t shape[2], spg_tensor **matrix,
                                            spg_error *error);
void spg_shelf_release(spg_shelf *shelf);

#endif
