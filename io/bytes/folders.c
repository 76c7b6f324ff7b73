#include "io/bytes/folders.h"

#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/output.h"
#include "io/bytes/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    MICROSECONDS_BETWEEN_TRIES = 2000,
    MOST_TRIES = 5000
};

typedef struct spg_folder {
    spg_file_id id;
    const char *file; /* one of those in it */
    int lock;         /* the descriptor that holds it, or -1 */
} spg_folder;

spg_status spg_folders_add(spg_folders *folders, const char *file, spg_error *error)
{
    char buffer[PATH_MAX];
    spg_folder folder = {.file = file, .lock = -1};
    if (!spg_identify_file(spg_folder_of(file, buffer), &folder.id))
        return SPG_FAIL_SYSTEM(error, "cannot write %.400s", file);
    for (int64_t i = folders->count - 1; i >= 0; i--)
        if (spg_compare_file_ids(&folders->items[i], &folder) == 0)
            return SPG_OK;
    SPG_TRY(
        spg_reserve(&folders->items, &folders->capacity, folders->count + 1, sizeof folder, error));
    folders->items[folders->count++] = folder;
    return SPG_OK;
}

static int open_folder(const spg_folder *folder)
{
    char buffer[PATH_MAX];
    return open(spg_folder_of(folder->file, buffer), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* All runs lock in one order, so that no two wait for each other. The wait has an end because the
 * holder may be the caller's own parent, as in `flock . spargo`. */
void spg_folders_lock(spg_folders *folders)
{
    qsort(folders->items, (size_t)folders->count, sizeof *folders->items, spg_compare_file_ids);
    int tries = 0;
    for (spg_folder *folder = folders->items; folder < folders->items + folders->count; folder++) {
        folder->lock = open_folder(folder);
        while (folder->lock >= 0 && flock(folder->lock, LOCK_EX | LOCK_NB) != 0 &&
               errno == EWOULDBLOCK && tries++ < MOST_TRIES)
            usleep(MICROSECONDS_BETWEEN_TRIES);
    }
}

/* Closing alone would leave the lock with a child that was forked meanwhile. */
void spg_folders_unlock(spg_folders *folders)
{
    for (spg_folder *folder = folders->items; folder < folders->items + folders->count; folder++) {
        if (folder->lock >= 0) {
            flock(folder->lock, LOCK_UN);
            close(folder->lock);
        }
        folder->lock = -1;
    }
}

/* A folder that may be written but not read cannot be synced. */
spg_status spg_folders_sync(const spg_folders *folders, spg_error *error)
{
    spg_status status = SPG_OK;
    for (int64_t i = 0; i < folders->count && status == SPG_OK; i++) {
        const int descriptor = open_folder(&folders->items[i]);
        if (descriptor < 0)
            continue;
        if (!spg_sync(descriptor))
            status =
                SPG_FAIL_SYSTEM(error, "cannot sync the folder of %.400s", folders->items[i].file);
        close(descriptor);
    }
    return status;
}

void spg_folders_clear(spg_folders *folders)
{
    spg_free(folders->items);
}
