/* The inside of a list of names. */
#ifndef SPG_GRAPH_NAMES_NAMES_H
#define SPG_GRAPH_NAMES_NAMES_H

#include "graph/names/dictionary.h"
#include "graph/names/integer_id.h"

#include <spargo/names.h>

#include <stdatomic.h>

typedef enum spg_names_kind {
    SPG_NAMES_RANGE,
    SPG_NAMES_ASCENDING, /* integers with gaps */
    SPG_NAMES_TEXT
} spg_names_kind;

/* The type of the column that names came from, in which a typed table gets them back. A .spg file
 * stores the number. */
typedef enum spg_id_type {
    SPG_ID_UNTYPED,
    SPG_ID_INT8,
    SPG_ID_INT16,
    SPG_ID_INT32,
    SPG_ID_INT64,
    SPG_ID_UINT8,
    SPG_ID_UINT16,
    SPG_ID_UINT32,
    SPG_ID_UINT64,
    SPG_ID_DECIMAL,
    SPG_ID_FLOAT32,
    SPG_ID_FLOAT64,
    SPG_ID_BOOL,
    SPG_ID_STRING,
    SPG_ID_LARGE_STRING,
    SPG_ID_BINARY,
    SPG_ID_UUID,
    SPG_ID_TYPE_COUNT
} spg_id_type;

/* Such ids are exact, so "7" and "7.0" are two names. */
static inline bool spg_is_textual(spg_id_type type)
{
    return type >= SPG_ID_STRING;
}

struct spg_names {
    atomic_long references;
    spg_names_kind kind;
    int64_t count;
    int64_t first;        /* of a range */
    int64_t *integers;    /* when ascending */
    spg_dictionary texts; /* otherwise */
    bool whole;           /* each is a whole number in plain decimal form */
    spg_id_type type;
};

/* These take over their first argument, even when they fail. */
SPG_MUST_USE spg_status spg_names_adopt_ascending(int64_t *integers, int64_t count,
                                                  spg_names **result, spg_error *error);
SPG_MUST_USE spg_status spg_names_adopt_texts(spg_dictionary *texts, spg_names **result,
                                              spg_error *error);

/* Puts ids in node order. Where all are whole numbers, that is ascending, with the notations of one
 * number merged, and `positions` gets each id's position. Otherwise they stay as they are, and
 * `positions` gets NULL. Takes over `ids`. */
SPG_MUST_USE spg_status spg_names_order_ids(spg_dictionary *ids, spg_names **result,
                                            int64_t **positions, spg_error *error);

/* names[positions[0]], names[positions[1]], ..., of the same type. NULL `positions` count from 0.
 */
SPG_MUST_USE spg_status spg_names_pick(const spg_names *names, const int64_t *positions,
                                       int64_t count, spg_names **result, spg_error *error);

spg_text spg_names_text(const spg_names *names, int64_t index, spg_name_buffer *buffer);
int64_t spg_names_find_text(const spg_names *names, spg_text name);

/* positions[i] = the position in `names` of wanted[i], or -1. */
void spg_names_find_each(const spg_names *names, const spg_names *wanted, int64_t *positions);

/* The position of a name that stands earlier in the list too, or -1. */
int64_t spg_names_first_repeat(const spg_names *names);

bool spg_names_equal(const spg_names *a, const spg_names *b);

static inline bool spg_names_count_from(const spg_names *names, int64_t first)
{
    return names->count == 0 || (names->kind == SPG_NAMES_RANGE && names->first == first);
}

/* For names of any kind but text. */
static inline int64_t spg_names_integer(const spg_names *names, int64_t index)
{
    return names->kind == SPG_NAMES_RANGE ? names->first + index : names->integers[index];
}

#endif
