/* Noticing that an input which is opened more than once was replaced in between. */
#ifndef SPARGO_CLI_FILE_VERSION_H
#define SPARGO_CLI_FILE_VERSION_H

#include "messages.h"

#include <sys/stat.h>

typedef struct file_version {
    const char *path; /* NULL unless it names a regular file */
    struct stat facts;
} file_version;

/* `path` may be NULL. */
file_version version_of(const char *path);
spg_status require_unchanged(const file_version *before, spg_error *error);

#endif
