/* The steps that the Graphalytics commands share. */
#ifndef SPARGO_CLI_ANALYTICS_H
#define SPARGO_CLI_ANALYTICS_H

#include "session.h"

/* For a job that ignores weights, so that no fault or doubt in them stops it. */
void skip_weights(settings *given);

/* Reads the inputs of a job whose result is one column, and starts its clock. */
spg_status begin_analysis(session *self, const char *heading);

#endif
