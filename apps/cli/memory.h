/* --memory, and work that does not fit in it. */
#ifndef SPARGO_CLI_MEMORY_H
#define SPARGO_CLI_MEMORY_H

#include "session.h"

extern const flag_group MEMORY_FLAGS;

/* Each puts the process on the budget of `--memory`, if one was given, and does the whole of a
 * command that would not fit in memory. Otherwise it sets `left`. */
spg_status propagate_in_panels(session *self, bool *left);
spg_status aggregate_in_panels(session *self, const spg_aggregation *ops, int count, bool *left);
spg_status convert_on_disk(session *self, bool *left);

/* Ends the summary of a job in panels. */
void say_what_was_written(session *self);

/* Passes on the outcome of work that was left, with a remedy where it outgrew the budget. */
spg_status explain_shortage(session *self, spg_status status);

#endif
