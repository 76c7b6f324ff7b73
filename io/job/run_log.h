/* What a run tells its user besides the result: the summary, warnings, progress and statistics. */
#ifndef SPG_IO_JOB_RUN_LOG_H
#define SPG_IO_JOB_RUN_LOG_H

#include "core/base.h"

#include <spargo/context.h>

#include <jansson.h>

typedef enum spg_phase {
    SPG_PHASE_READ,
    SPG_PHASE_BUILD,
    SPG_PHASE_COMPUTE,
    SPG_PHASE_WRITE,
    SPG_PHASE_COUNT
} spg_phase;

/* Starts zeroed. */
typedef struct spg_run_log {
    spg_progress_fn on_progress; /* the caller's, or NULL */
    spg_phase phase;
    double phase_started, seconds[SPG_PHASE_COUNT];
    char notes[2048];    /* the library's, since the last clause */
    char lines[2][4096]; /* of the summary: the inputs, then the work */
    char warnings[1024]; /* each ends in a newline */
    json_t *findings;    /* more for --stats; may be NULL */
} spg_run_log;

/* Shorter work shows no progress bar. */
#define SPG_SECONDS_BEFORE_BAR 1.0

double spg_seconds_now(void);

/* Follows a task's progress. Starts zeroed. */
typedef struct spg_forecast {
    const char *task;
    double started, first_fraction, last_fraction;
    bool has_advised;
} spg_forecast;

/* The seconds that a task still needs, or 0 where that is not known yet. `advice` gets a hint at a
 * quicker way, once for a task that has long to go, and otherwise NULL. */
double spg_seconds_left(spg_forecast *forecast, const char *task, double fraction,
                        const char **advice);

/* Starts the clock, and listens to the library on this thread. */
void spg_start_log(spg_run_log *log);
void spg_listen_to_library(spg_run_log *log);
void spg_enter_phase(spg_run_log *log, spg_phase next);

/* Adds a clause to the summary, followed by the library's notes since the last. */
void spg_report(spg_run_log *log, const char *format, ...) SPG_PRINTF(2, 3);
void spg_report_backend(spg_run_log *log);

/* For what makes a result doubtful. The command prints it, and Python issues a warning. */
void spg_warn(spg_run_log *log, const char *format, ...) SPG_PRINTF(2, 3);

/* Adds a key to --stats, and takes over its value; NULL stands for a failure to make one. */
spg_status spg_record(spg_run_log *log, const char *key, json_t *value, spg_error *error);

/* All of --stats; NULL where memory ran out. */
json_t *spg_collect_stats(spg_run_log *log);
spg_status spg_write_stats(spg_run_log *log, const char *path, spg_error *error);

/* Writes an object, which it releases; NULL stands for a failure to make one. */
spg_status spg_write_object(const char *path, json_t *object, spg_error *error);

/* "1,234 nodes" */
typedef struct spg_phrase {
    char text[64];
} spg_phrase;
spg_phrase spg_counted(int64_t count, const char *noun);

/* "40 s", "3 min" or "2.5 h" */
spg_phrase spg_duration(double seconds);

#endif
