/* A table that asks about nodes at given times. */
#ifndef SPG_IO_NODE_DATA_TIMED_ROWS_H
#define SPG_IO_NODE_DATA_TIMED_ROWS_H

#include "graph/model/frame.h"

#include <spargo/read.h>

/* Starts zeroed. */
typedef struct spg_timed_rows {
    spg_frame *listed; /* a copy of each column */
    spg_frame *timed;  /* just the times */
    spg_tensor *nodes; /* their positions, or -1 */
    int64_t strangers; /* rows that name no node */
} spg_timed_rows;

/* What the edges say of such a table. Any text may be NULL. */
typedef struct spg_timed_request {
    const spg_names *nodes;
    const char *time_column, *time_format; /* the times may also be headed "time" */
    const char *type, *other_type;         /* of the nodes, and of their neighbours */
    const char *end_headings[2];           /* which tell the two sides of a bipartite graph */
} spg_timed_request;

/* Release the rows whatever the outcome. */
SPG_MUST_USE spg_status spg_read_timed_rows(const char *path, const spg_timed_request *request,
                                            const spg_text_options *options, spg_timed_rows *rows,
                                            spg_error *error);
void spg_timed_rows_release(spg_timed_rows *rows);

#endif
