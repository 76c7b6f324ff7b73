/* Commands and flags as tables, from which both the parser and the help are made. */
#ifndef SPARGO_CLI_FLAGS_H
#define SPARGO_CLI_FLAGS_H

#include "settings.h"

#include <stdio.h>

/* With the type of the setting that each fills. */
typedef enum flag_kind {
    SWITCH,  /* bool */
    TEXT,    /* const char * */
    INPUT,   /* const char *, a path that is read */
    WORDS,   /* word_list: the flag may be repeated */
    INTEGER, /* int64_t from `lowest` to `highest` */
    REAL,    /* double, likewise */
    CHOICE,  /* an int or an enum: `lowest` plus the position among the a|b|c of `value` */
    CONSTANT /* an int or an enum, set to `lowest` */
} flag_kind;

typedef struct flag {
    const char *name;
    flag_kind kind;
    size_t offset;
    const char *value; /* what the help calls it */
    const char *help;
    double lowest, highest;
} flag;

#define SETTING(field) offsetof(settings, field)

typedef struct flag_group {
    const char *title;
    const flag *flags; /* until one with no name */
} flag_group;

extern const flag_group GRAPH_FLAGS, TEXT_FLAGS, FEATURE_FLAGS, RESULT_FLAGS, RUN_FLAGS;
extern const flag_group FEATURE_FILE_FLAGS; /* FEATURE_FLAGS without --features itself */
extern const flag_group PROPAGATION_FLAGS, LABEL_FLAGS, OWN_LABEL_FLAGS, SCORING_FLAGS,
    SMOOTHING_FLAGS;

struct session;

typedef struct command {
    const char *name, *operands; /* as in "IN OUT" */
    const char *summary, *details, *examples;
    const flag_group *groups[16];
    spg_status (*run)(struct session *);
} command;

/* Fills `given` from the arguments after the command's name; call `release_settings` either way.
 * A failure is SPG_ERROR_ARGUMENT. */
spg_status parse_arguments(const command *chosen, int argc, char **argv, settings *given,
                           bool *wants_help, spg_error *error);
void release_settings(settings *given);

/* The position of `word` among "a|b|c", or -1. */
int find_choice(const char *choices, const char *word, size_t length);

/* The path given for the nth input flag of a command; NULL past the last. */
const char *nth_input_flag(const command *chosen, const settings *given, int n);

void print_help(const command *chosen, FILE *stream);

#endif
