/* Which file a path leads to, whether or not that file exists yet. */
#ifndef SPG_IO_BYTES_PATHS_H
#define SPG_IO_BYTES_PATHS_H

#include "core/base.h"

#include <limits.h>

/* Sets `target` to the path past the symbolic links that `path` ends in, or fails with errno. */
bool spg_follow_links(const char *path, char target[PATH_MAX]);

/* The folder that holds the last part of a path, which must be shorter than PATH_MAX. */
const char *spg_folder_of(const char *path, char buffer[PATH_MAX]);

/* Whether the folder has an entry of this name, be it a link that leads nowhere. */
bool spg_entry_exists(const char *path);

/* A file that exists is its inode. One that does not is its folder's inode and its name. */
typedef struct spg_file_id {
    uint64_t device, inode;
    char name[NAME_MAX + 1];
} spg_file_id;

/* Fails where the file could not be created either. "-" is standard output. */
bool spg_identify_file(const char *path, spg_file_id *id);

/* For qsort, of structs that start with an id. */
int spg_compare_file_ids(const void *a, const void *b);

#endif
