/* The types of Arrow columns, from the format strings of the C data interface. */
#ifndef SPG_IO_ARROW_TYPES_H
#define SPG_IO_ARROW_TYPES_H

#include "graph/names/names.h"

#include <spargo/arrow.h>

typedef enum spg_arrow_kind {
    SPG_ARROW_UNSUPPORTED,
    SPG_ARROW_NULLS,
    SPG_ARROW_BOOL,
    SPG_ARROW_SIGNED,
    SPG_ARROW_UNSIGNED,
    SPG_ARROW_FLOAT,
    SPG_ARROW_DECIMAL, /* a duration is one too, of seconds */
    SPG_ARROW_DATE,    /* in days */
    SPG_ARROW_TIMESTAMP,
    SPG_ARROW_STRING,
    SPG_ARROW_STRING_VIEW,
    SPG_ARROW_UUID,
    SPG_ARROW_LIST,
    SPG_ARROW_FIXED_LIST
} spg_arrow_kind;

typedef struct spg_arrow_layout {
    spg_arrow_kind kind;
    int width; /* the bytes of a value or of an offset; the length of a fixed list */
    int scale; /* a decimal or a timestamp counts units of 10^-scale */
    spg_id_type id_type;
    bool has_zone; /* a timestamp is then an instant in UTC, and otherwise a local time */
} spg_arrow_layout;

typedef struct spg_arrow_type {
    spg_arrow_layout values;
    spg_arrow_layout indices;  /* where the values lie in a dictionary; else of width 0 */
    spg_arrow_layout elements; /* of a list */
    const char *noun;          /* for messages, as in "it holds structs" */
} spg_arrow_type;

spg_arrow_type spg_arrow_type_of(const struct ArrowSchema *field);

/* The layout and the format string in which ids of a type are written. */
spg_arrow_layout spg_id_layout(spg_id_type type, const char **format);

static inline bool spg_arrow_is_number(spg_arrow_layout layout)
{
    return layout.kind >= SPG_ARROW_BOOL && layout.kind <= SPG_ARROW_DECIMAL;
}

static inline bool spg_arrow_is_string(spg_arrow_layout layout)
{
    return layout.kind == SPG_ARROW_STRING || layout.kind == SPG_ARROW_STRING_VIEW;
}

static inline bool spg_arrow_is_time(spg_arrow_layout layout)
{
    return layout.kind == SPG_ARROW_DATE || layout.kind == SPG_ARROW_TIMESTAMP;
}

static inline bool spg_arrow_is_list(spg_arrow_layout layout)
{
    return layout.kind >= SPG_ARROW_LIST;
}

static inline bool spg_arrow_is_scalar(spg_arrow_layout layout)
{
    return layout.kind != SPG_ARROW_UNSUPPORTED && !spg_arrow_is_list(layout);
}

#endif
