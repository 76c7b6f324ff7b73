/* What the command prints on standard error. */
#ifndef SPARGO_CLI_MESSAGES_H
#define SPARGO_CLI_MESSAGES_H

#include "io/job/run_log.h"

#include <stdio.h>

/* Prints as much as fits `room` columns, with "?" for whatever a terminal might act on, and returns
 * the columns taken. With no stream it only measures. */
int print_safely(FILE *stream, const char *text, int room);

/* Prints an error's message. Only the indented lines of a table start new lines. */
void print_message(const char *message);

void print_summary(const spg_run_log *log);

/* Draws a bar once the run has taken a second, where standard error is a terminal. */
void show_progress(spg_run_log *log);
void clear_progress(void);

#endif
