/* Noticing that an input which is opened more than once was replaced in between. */
#ifndef SPG_IO_JOB_FILE_VERSION_H
#define SPG_IO_JOB_FILE_VERSION_H

#include "core/error.h"

#include <sys/stat.h>

typedef struct spg_file_version {
    const char *path; /* NULL unless it names a regular file */
    struct stat facts;
} spg_file_version;

/* `path` may be NULL. */
spg_file_version spg_version_of(const char *path);
spg_status spg_require_unchanged(const spg_file_version *before, spg_error *error);

#endif
