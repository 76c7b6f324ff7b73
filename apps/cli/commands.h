/* The commands that are no algorithm, and so have no function in Python. */
#ifndef SPARGO_CLI_COMMANDS_H
#define SPARGO_CLI_COMMANDS_H

#include "io/job/job.h"

extern const spg_algorithm CONVERT, GENERATE, BACKENDS;

#endif
