/* The roles of the columns in a table with a row for each node. */
#ifndef SPG_IO_COLUMNS_NODE_ROLES_H
#define SPG_IO_COLUMNS_NODE_ROLES_H

#include "graph/names/names.h"
#include "io/columns/columns.h"

typedef struct spg_key_request {
    const spg_names *nodes; /* NULL where they are not known */
    const char *column;     /* the user's choice, or NULL */
    int64_t reserved;       /* a column that is no key, since it holds the labels; or -1 */
} spg_key_request;

typedef enum spg_key_certainty {
    SPG_KEY_UNLIKELY, /* no column looks like one, so this is only the first */
    SPG_KEY_POSSIBLE, /* distinct numbers that name nodes, as a feature may by chance */
    SPG_KEY_CERTAIN
} spg_key_certainty;

typedef struct spg_key {
    int64_t column;
    spg_key_certainty certainty;
} spg_key;

/* The column that names each row's node. */
SPG_MUST_USE spg_status spg_choose_key(const spg_columns *table, spg_key_request request,
                                       spg_key *key, spg_error *error);

/* How many of the column's values name one of `nodes`, which may be NULL. */
int64_t spg_count_nodes_in(const spg_columns *table, int64_t column, const spg_names *nodes);

/* The column headed label or class, or -1. */
int64_t spg_find_headed_labels(const spg_columns *table);

/* For a table with no such column. `key` is -1 where there is none. */
SPG_MUST_USE spg_status spg_deduce_label_column(const spg_columns *table, int64_t key,
                                                int64_t *column, spg_error *error);

/* The column of names to show for the ids in `key`, in a table of two columns or more. */
int64_t spg_choose_name_column(const spg_columns *table, int64_t key);

#endif
