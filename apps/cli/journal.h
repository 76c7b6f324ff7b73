/* What a run tells its user besides the result: the summary, the progress bar and the statistics.
 */
#ifndef SPARGO_CLI_JOURNAL_H
#define SPARGO_CLI_JOURNAL_H

#include <spargo/spargo.h>

#include <jansson.h>

typedef enum phase {
    READ,
    BUILD,
    COMPUTE,
    WRITE,
    PHASE_COUNT
} phase;

typedef struct journal {
    bool quiet, may_draw, drawn;
    phase current;
    double started, phase_started, last_drawn, seconds[PHASE_COUNT];
    char notes[2048];    /* heard since the last clause */
    char lines[2][4096]; /* of the summary: the inputs, then the work */
    json_t *findings;    /* more for `--stats`; may be NULL */
} journal;

/* Starts the clock, and listens to the library on this thread. */
void open_journal(journal *self, bool quiet);
void enter_phase(journal *self, phase next);

/* Adds a clause to the summary, followed by the library's notes since the last. */
void say(journal *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds a key to `--stats`, and takes over its value; NULL stands for a failure to make one. */
spg_status record(journal *self, const char *key, json_t *value, spg_error *error);

void clear_progress(journal *self);
void print_summary(journal *self);
spg_status write_stats(journal *self, const char *path, spg_error *error);

/* Writes an object, which it releases; NULL stands for a failure to make one. */
spg_status write_json(const char *path, json_t *object, spg_error *error);

#endif
