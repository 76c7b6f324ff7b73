/* The folders in which a set of files is put in place. */
#ifndef SPG_IO_BYTES_FOLDERS_H
#define SPG_IO_BYTES_FOLDERS_H

#include "core/base.h"

/* Starts zeroed. */
typedef struct spg_folders {
    struct spg_folder *items;
    int64_t count, capacity;
} spg_folders;

/* Adds the folder of `file`, a path that must outlive the folders. */
SPG_MUST_USE spg_status spg_folders_add(spg_folders *folders, const char *file, spg_error *error);

/* Waits until no other run is putting files in place in any of them. Where a folder cannot be
 * locked, or some other program keeps its lock for seconds, the caller goes on without that lock.
 */
void spg_folders_lock(spg_folders *folders);
void spg_folders_unlock(spg_folders *folders);

/* Forces their entries to the disk. */
SPG_MUST_USE spg_status spg_folders_sync(const spg_folders *folders, spg_error *error);

void spg_folders_clear(spg_folders *folders);

#endif
