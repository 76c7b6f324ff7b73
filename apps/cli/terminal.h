/* Results for people to read. */
#ifndef SPARGO_CLI_TERMINAL_H
#define SPARGO_CLI_TERMINAL_H

#include "io/job/job.h"

enum {
    USUAL_ROWS = 20,
    WIDEST_CELL = 40
};

int terminal_width(void);

/* The largest groups, each with its size and its members of most edges. */
spg_status show_groups(spg_job *job, const spg_tensor *groups);

/* The rows that matter most, aligned, as far as the terminal is wide. */
spg_status show_result(spg_job *job, const spg_tensor *values);

/* The result of info, as JSON or as lines of text, and on a terminal with a picture. */
spg_status print_facts(spg_job *job);

#endif
