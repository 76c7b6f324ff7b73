#include "io/bytes/output.h"

#include "core/error.h"

#include <spargo/write.h>

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static spg_status cannot_write(const spg_output *output, spg_error *error)
{
    return SPG_FAIL_SYSTEM(error, "cannot write %.400s",
                           strcmp(output->path, "-") == 0 ? "to standard output" : output->path);
}

bool spg_is_stream(const char *path)
{
    struct stat facts;
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
           strcmp(path, "/dev/stderr") == 0 ||
           (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode));
}

/* A name beside the target that no other writer uses. */
static bool name_temporary(const spg_output *output, char name[PATH_MAX])
{
    static atomic_uint serial;
    char copy[PATH_MAX];
    memcpy(copy, output->target, sizeof copy);
    errno = ENAMETOOLONG;
    return snprintf(name, PATH_MAX, "%s/.spargo-%d-%u.tmp", dirname(copy), (int)getpid(),
                    serial++) < PATH_MAX;
}

static int create_unseen(spg_output *output)
{
    char name[PATH_MAX];
    if (!name_temporary(output, name))
        return -1;
    int descriptor = open(dirname(name), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor >= 0 || (errno != EOPNOTSUPP && errno != EISDIR) ||
        !name_temporary(output, name))
        return descriptor;
    /* Some file systems, NFS among them, have no unnamed files. */
    descriptor = open(name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor >= 0)
        memcpy(output->temporary, name, sizeof name);
    return descriptor;
}

static int create_replacement(spg_output *output)
{
    struct stat old;
    const bool exists = stat(output->path, &old) == 0;
    if (!exists && errno != ENOENT)
        return -1;
    if (exists && S_ISDIR(old.st_mode))
        return errno = EISDIR, -1;
    if (exists && (access(output->path, W_OK) != 0 || !realpath(output->path, output->target)))
        return -1;
    if (!exists)
        snprintf(output->target, sizeof output->target, "%s", output->path);
    const int descriptor = create_unseen(output);
    if (descriptor >= 0 && exists)
        fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

spg_status spg_output_open(const char *path, spg_output *output, spg_error *error)
{
    *output = (spg_output){.path = path, .direct = spg_is_stream(path)};
    if (!output->direct)
        output->descriptor = create_replacement(output);
    else if (strcmp(path, "-") == 0)
        output->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    else
        output->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    output->open = output->descriptor >= 0;
    return output->open ? SPG_OK : cannot_write(output, error);
}

spg_status spg_output_write(spg_output *output, const void *bytes, size_t size, spg_error *error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(output->descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return cannot_write(output, error);
        done += written > 0 ? (size_t)written : 0;
    }
    return SPG_OK;
}

spg_status spg_output_print(spg_output *output, spg_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int written = vdprintf(output->descriptor, format, arguments);
    va_end(arguments);
    return written >= 0 ? SPG_OK : cannot_write(output, error);
}

/* An unnamed file can be linked only to a new name. Where an old file is in the way, it takes a
 * temporary one for the instant before the rename. */
static bool give_name(spg_output *output)
{
    char own[64], name[PATH_MAX];
    snprintf(own, sizeof own, "/proc/self/fd/%d", output->descriptor);
    if (linkat(AT_FDCWD, own, AT_FDCWD, output->target, AT_SYMLINK_FOLLOW) == 0)
        return true;
    if (errno != EEXIST || !name_temporary(output, name) ||
        linkat(AT_FDCWD, own, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0)
        return false;
    memcpy(output->temporary, name, sizeof name);
    return true;
}

spg_status spg_output_commit(spg_output *output, spg_error *error)
{
    if (!output->direct && !*output->temporary && !give_name(output))
        return cannot_write(output, error);
    output->open = false;
    if (close(output->descriptor) != 0 ||
        (*output->temporary && rename(output->temporary, output->target) != 0))
        return cannot_write(output, error);
    *output->temporary = '\0';
    return SPG_OK;
}

void spg_output_close(spg_output *output)
{
    if (output->open)
        close(output->descriptor);
    if (*output->temporary)
        unlink(output->temporary);
}

spg_status spg_write_bytes(const char *path, const void *bytes, size_t size, spg_error *error)
{
    spg_status status;
    spg_output output;
    SPG_TRY_OR_CLEANUP(spg_output_open(path, &output, error));
    SPG_TRY_OR_CLEANUP(spg_output_write(&output, bytes, size, error));
    status = spg_output_commit(&output, error);
cleanup:
    spg_output_close(&output);
    return status;
}

spg_status spg_check_path(const char *path, spg_error *error)
{
    spg_output output;
    if (spg_is_stream(path))
        return SPG_OK; /* closing a pipe would end it for its reader */
    const spg_status status = spg_output_open(path, &output, error);
    spg_output_close(&output);
    return status;
}
