/* What the words of a heading say about its column. */
#ifndef SPG_IO_COLUMNS_HEADINGS_H
#define SPG_IO_COLUMNS_HEADINGS_H

#include "core/text.h"

/* Where the words of one heading have several topics, the one that is later here holds. */
typedef enum spg_topic {
    SPG_TOPIC_NONE,
    SPG_TOPIC_ENTITY,
    SPG_TOPIC_NAME,
    SPG_TOPIC_ID,
    SPG_TOPIC_REFERENCE, /* to another row's node, as in manager_id */
    SPG_TOPIC_QUANTITY,  /* this and the later ones are attributes of an edge or of a node */
    SPG_TOPIC_TIME,
    SPG_TOPIC_CATEGORY,
    SPG_TOPIC_LENGTH,
    SPG_TOPIC_WEIGHT
} spg_topic;

/* An opposition is a pair of words, such as from and to, of which one marks a source and the other
 * a target. Each has a bit. */
enum {
    SPG_SOURCE_AND_TARGET = 0x1,
    SPG_GENERAL_OPPOSITIONS = 0xF,     /* their words mark an end even beside another's */
    SPG_ORDINAL_OPPOSITIONS = 0x3F0,   /* 1 and 2, a and b: these only number their columns */
    SPG_INTERVAL_OPPOSITIONS = 0x2002, /* from and to, start and end */
    SPG_HEAD_AND_TAIL = 0x400,
    SPG_UNORDERED_OPPOSITIONS = 0x800, /* parent and child: the edge may run either way */
    SPG_AGENT_AND_PATIENT = 0x40000000 /* from one verb, as rater and ratee, or citing and cited */
};

typedef struct spg_heading {
    spg_topic topic;
    int entity;                /* the kind of thing that it names, such as a person; or 0 */
    uint32_t sources, targets; /* the oppositions in which it marks that end */
    char stem[64];             /* its words but the one that marks an end, in lower case */
    bool is_plain;             /* the stem has only words like id and node, or none */
} spg_heading;

/* Words end at punctuation, at a change of case, and between letters and digits. */
spg_heading spg_parse_heading(spg_text text);

static inline bool spg_are_opposed(const spg_heading *source, const spg_heading *target)
{
    return (source->sources & target->targets) || ((source->sources & SPG_GENERAL_OPPOSITIONS) &&
                                                   (target->targets & SPG_GENERAL_OPPOSITIONS));
}

static inline bool spg_share_a_stem(const spg_heading *a, const spg_heading *b)
{
    return strcmp(a->stem, b->stem) == 0;
}

/* As a user and a film are. */
static inline bool spg_are_two_kinds(const spg_heading *a, const spg_heading *b)
{
    return a->entity && b->entity && a->entity != b->entity;
}

/* Whole headings that mark a key or a column of labels. Each list ends with NULL. */
extern const char *const SPG_KEY_WORDS[], *const SPG_LABEL_WORDS[];

#endif
