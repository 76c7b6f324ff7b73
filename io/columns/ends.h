/* Which two columns are the ends of an edge: by their headings, and by their values. */
#ifndef SPG_IO_COLUMNS_ENDS_H
#define SPG_IO_COLUMNS_ENDS_H

#include "io/columns/columns.h"

enum {
    SPG_MOST_CANDIDATES = 16
};

typedef struct spg_ends {
    int64_t source, target; /* -1 where there is no such pair */
    bool is_clear;          /* else they are only the likeliest */
} spg_ends;

spg_ends spg_find_headed_ends(const spg_columns *table);

/* For a table of two columns or more. It always gives a pair. */
spg_ends spg_find_ends_by_values(const spg_columns *table);

/* The first column after those that number the rows. */
int64_t spg_first_data_column(const spg_columns *table);

/* Whether neither the type nor the heading of a column rules it out. */
bool spg_may_be_an_end(const spg_columns *table, int64_t column);

/* The first columns that may be ends. */
typedef struct spg_candidates {
    int64_t columns[SPG_MOST_CANDIDATES];
    int count;
} spg_candidates;

spg_candidates spg_list_candidates(const spg_columns *table);

/* Whether two columns seem to hold ids from one set. */
bool spg_draw_on_one_set(const spg_columns *table, int64_t a, int64_t b);

/* Whether every column that may be an end, and stands before the later of `a` and `b`, is one of
 * those two, a row's id, a time, or a handful of names. */
bool spg_follow_only_attributes(const spg_columns *table, int64_t a, int64_t b);

/* Of two pairs that name the same ends, or of which one only groups the other's, the better one.
 * Any other two are in conflict, and then it is `chosen`, as unclear. */
spg_ends spg_reconcile_ends(const spg_columns *table, spg_ends chosen, spg_ends other);

#endif
