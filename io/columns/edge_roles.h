/* The roles of the columns in a table of edges. */
#ifndef SPG_IO_COLUMNS_EDGE_ROLES_H
#define SPG_IO_COLUMNS_EDGE_ROLES_H

#include "io/columns/columns.h"

/* What the user and the job say. Each column is a heading, a number from 1, or NULL. */
typedef struct spg_edge_request {
    const char *source, *target, *weight;
    bool unweighted;
    bool lengths;     /* the job takes the weights for lengths */
    bool weights_too; /* and as weights */
} spg_edge_request;

/* Counted from 0; -1 for a column that the table lacks. */
typedef struct spg_edge_roles {
    int64_t source, target, weight;
    int64_t direction;  /* says of each row whether it is directed */
    bool are_two_kinds; /* the headings name a user and an item, or the like */
} spg_edge_roles;

/* The words of such a column, ending with NULL. Those before SPG_FIRST_DIRECTED are undirected. */
extern const char *const SPG_DIRECTION_WORDS[];
enum {
    SPG_FIRST_DIRECTED = 2
};

/* For a table with at least one row. A refusal gives the flags for the likeliest reading. */
SPG_MUST_USE spg_status spg_choose_edge_roles(const spg_columns *table, spg_edge_request request,
                                              spg_edge_roles *roles, spg_error *error);

void spg_note_edge_roles(const spg_columns *table, const spg_edge_roles *roles,
                         bool ignores_the_rest);

/* Whether the table is a square of numbers with the same names along the top and down the side. */
bool spg_is_adjacency_table(const spg_columns *table);

/* Fails for a table that looks like a matrix of another kind. */
SPG_MUST_USE spg_status spg_refuse_matrix(const spg_columns *table, spg_error *error);

#endif
