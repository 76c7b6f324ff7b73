/* The paths that a run writes to. */
#ifndef SPARGO_CLI_OUTPUTS_H
#define SPARGO_CLI_OUTPUTS_H

#include "session.h"

#include <limits.h>

#define HOP_MARK "{hop}"

/* A path that is cut short here is still too long for the system, which then says so. */
typedef struct file_path {
    char text[PATH_MAX + 2];
} file_path;

/* Whether -o stands for a file for each hop. */
bool writes_each_hop(const settings *given);

/* The number of files that -o stands for, and the path of each, which is NULL without -o. */
int64_t count_result_files(const settings *given);
const char *result_path(const settings *given, int64_t file, file_path *buffer);

/* `check_result_path` for each of those. */
spg_status check_result_paths(session *self);

/* Fails where --stats cannot be written, or where two outputs of any kind are one file. */
spg_status check_outputs(session *self);

/* Points out the next file of an older set that had more hops. It may be anyone's, so it stays. */
void mention_older_hops(session *self);

#endif
