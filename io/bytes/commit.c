/* Putting finished files in place, alone or as a set. */
#include "io/bytes/output.h"

#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/folders.h"
#include "io/bytes/paths.h"
#include "io/bytes/signals.h"

#include <spargo/write.h>

#include <errno.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct change {
    struct change *next;
    bool removal; /* of the output's target */
    spg_output output;
    char path[];
} change;

/* The calling thread's changes that wait for `spg_end_output_set`, in their order. */
static _Thread_local struct output_set {
    change *first, *last;
    int depth;
    bool failed;
} set;

static change *append_change(const char *path)
{
    change *added = spg_alloc_zeroed(1, sizeof *added + strlen(path) + 1);
    if (!added)
        return NULL;
    added->output.path = memcpy(added->path, path, strlen(path) + 1);
    *(set.last ? &set.last->next : &set.first) = added;
    return set.last = added;
}

static bool descriptors_run_short(int latest)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)latest > limit.rlim_cur / 2;
}

/* A file with no name lasts only while it is open, so a very large set uses hidden names. */
static spg_status stage(spg_output *output, spg_error *error)
{
    change *staged = append_change(output->path);
    if (!staged)
        return spg_out_of_memory(error);
    staged->output = *output;
    *output = (spg_output){.path = output->path};
    output = &staged->output;
    output->path = staged->path;
    if (set.depth > 1 && descriptors_run_short(output->descriptor) &&
        !(spg_sync(output->descriptor) && spg_output_name_hidden(output) &&
          spg_output_close_descriptor(output)))
        return spg_cannot_write(output, error);
    return SPG_OK;
}

spg_status spg_output_commit(spg_output *output, spg_error *error)
{
    if (output->direct)
        return spg_output_close_descriptor(output) ? SPG_OK : spg_cannot_write(output, error);
    spg_begin_output_set();
    return spg_end_output_set(stage(output, error), error);
}

spg_status spg_remove_output(const char *path, spg_error *error)
{
    spg_begin_output_set();
    change *staged = append_change(path);
    if (staged) {
        staged->removal = true;
        snprintf(staged->output.target, sizeof staged->output.target, "%s", path);
    }
    return spg_end_output_set(staged ? SPG_OK : spg_out_of_memory(error), error);
}

static bool replaces_a_file(const change *changes)
{
    for (const change *each = changes; each; each = each->next)
        if (spg_entry_exists(each->output.target))
            return true;
    return false;
}

static spg_status sync_files(const change *changes, spg_error *error)
{
    for (const change *each = changes; each; each = each->next)
        if (each->output.open && !spg_sync(each->output.descriptor))
            return spg_cannot_write(&each->output, error);
    return SPG_OK;
}

/* Linking and closing can fail for lack of room, so they precede the first replacement. */
static spg_status prepare_renames(change *changes, spg_error *error)
{
    for (change *each = changes; each; each = each->next) {
        spg_output *output = &each->output;
        if (output->open && (*output->temporary || spg_entry_exists(output->target)) &&
            !(spg_output_name_hidden(output) && spg_output_close_descriptor(output)))
            return spg_cannot_write(output, error);
    }
    return SPG_OK;
}

static spg_status apply(change *self, spg_error *error)
{
    spg_output *output = &self->output;
    if (!self->removal)
        return spg_output_name_target(output) ? SPG_OK : spg_cannot_write(output, error);
    if (spg_entry_exists(output->target) && unlink(output->target) != 0 && errno != ENOENT)
        return SPG_FAIL_SYSTEM(error, "cannot remove the outdated %.400s", output->path);
    return SPG_OK;
}

/* No hidden name outlasts the deferral, after which a signal may end the process. */
static spg_status apply_all(change *changes, spg_error *error)
{
    spg_defer_signals();
    spg_status status = prepare_renames(changes, error);
    for (change *each = changes; each && status == SPG_OK; each = each->next)
        status = apply(each, error);
    for (change *each = changes; each; each = each->next)
        spg_output_close(&each->output);
    spg_resume_signals();
    return status;
}

/* Without the syncs, a power cut could leave an empty file in the place of an older one. */
static spg_status commit(change *changes, spg_error *error)
{
    spg_status status;
    spg_folders folders = {0};
    const bool replacing = replaces_a_file(changes);
    for (const change *each = changes; each; each = each->next)
        SPG_TRY_OR_CLEANUP(spg_folders_add(&folders, each->output.target, error));
    if (replacing)
        SPG_TRY_OR_CLEANUP(sync_files(changes, error));
    if (changes->next)
        spg_folders_lock(&folders);
    status = apply_all(changes, error);
    spg_folders_unlock(&folders);
    if (status == SPG_OK && replacing)
        status = spg_folders_sync(&folders, error);
cleanup:
    spg_folders_clear(&folders);
    return status;
}

void spg_begin_output_set(void)
{
    set.depth++;
}

spg_status spg_end_output_set(spg_status status, spg_error *error)
{
    if (set.depth == 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "no output set was begun on this thread");
    set.failed |= status != SPG_OK;
    if (--set.depth > 0)
        return status;
    const struct output_set ended = set;
    set = (struct output_set){0};
    if (status == SPG_OK && ended.failed)
        status = SPG_FAIL(error, SPG_ERROR_SYSTEM,
                          "a file of the set could not be written, so none was put in place");
    if (status == SPG_OK && ended.first)
        status = commit(ended.first, error);
    for (change *each = ended.first, *next; each; each = next) {
        next = each->next;
        spg_output_close(&each->output);
        spg_free(each);
    }
    return status;
}
