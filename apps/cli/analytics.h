/* The steps that the Graphalytics commands share. */
#ifndef SPARGO_CLI_ANALYTICS_H
#define SPARGO_CLI_ANALYTICS_H

#include "session.h"

enum {
    ROWS_ON_A_TERMINAL = 20
};

/* analytics.c */

/* For a job that ignores weights, so that no fault or doubt in them stops it. */
void skip_weights(settings *given);

/* Reads the inputs of a job whose result is one column, and starts its clock. */
spg_status begin_analysis(session *self, const char *heading);

/* results.c */

bool is_for_a_terminal(const char *path);

/* `deliver`, where `--top` and a terminal take the nodes that are highest in `interest`. */
spg_status deliver_by_interest(session *self, const spg_tensor *values, const spg_tensor *interest,
                               const char *path);

#endif
