/* A sample of a table as named, typed columns. The roles of the columns are chosen from this alone,
 * whatever kind of file or object the table came from. */
#ifndef SPG_IO_COLUMNS_COLUMNS_H
#define SPG_IO_COLUMNS_COLUMNS_H

#include "io/columns/headings.h"

enum {
    SPG_MOST_SAMPLED_ROWS = 1024,
    SPG_MOST_PROFILED_COLUMNS = 256
};

typedef enum spg_value_type {
    SPG_VALUE_MISSING,
    SPG_VALUE_INTEGER,
    SPG_VALUE_REAL,
    SPG_VALUE_TIME,
    SPG_VALUE_TEXT
} spg_value_type;

typedef struct spg_value {
    spg_value_type type;
    double number; /* of an integer or a real */
    spg_text text; /* as a node's name or a message would have it */
} spg_value;

/* The counts leave out missing values. */
typedef struct spg_profile {
    spg_heading heading;
    int64_t present, distinct, numbers, reals, fractions, times, zeros;
    double least, greatest;
    bool ascends; /* numbers that never fall, and rise at least once */
    bool counts;  /* each is 1 more than the last */
} spg_profile;

typedef struct spg_columns {
    int64_t count, rows;
    const spg_text *headings; /* borrowed; NULL where there are none */
    spg_value *values;        /* column by column */
    bool is_whole;            /* the table has no further rows */
    int64_t profiled;         /* how many columns, from the first, have a profile */
    spg_profile *profiles;
} spg_columns;

/* Call it once the values are set. */
SPG_MUST_USE spg_status spg_profile_columns(spg_columns *table, spg_error *error);
void spg_columns_release(spg_columns *table);

static inline const spg_value *spg_values_of(const spg_columns *table, int64_t column)
{
    return table->values + column * table->rows;
}

/* A column that has none gets an empty one. */
const spg_profile *spg_profile_of(const spg_columns *table, int64_t column);

static inline bool spg_is_numeric(const spg_profile *column)
{
    return 2 * column->numbers > column->present;
}

/* Whether the numbers could be seconds, or a finer unit, from 1973 to 2096. */
bool spg_holds_unix_times(const spg_columns *table, int64_t column);

/* How two columns' values meet. */
typedef struct spg_overlap {
    int64_t shared;        /* distinct values that both have */
    int64_t loops;         /* rows in which the two are equal */
    double expected_loops; /* if the columns were independent */
} spg_overlap;

spg_overlap spg_overlap_of(const spg_columns *table, int64_t a, int64_t b);

/* Whether rows that agree in column `a` nearly always agree in `b`, as ids and their names do. */
bool spg_determines(const spg_columns *table, int64_t a, int64_t b);

/* The columns that pandas and R put in front for their row numbers, once for each saving. */
int64_t spg_count_index_columns(const spg_columns *table);

/* Whether the whole heading, past the ~ or : of a graph database, is one of `words`. */
bool spg_is_headed(const spg_columns *table, int64_t column, const char *const *words);

/* The first column that is headed by one of `words`, or -1. */
int64_t spg_headed_column(const spg_columns *table, const char *const *words);

#endif
