#include "io/bytes/paths.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40 /* as many as Linux follows */
};

static size_t last_part_offset(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* realpath would fail at a link whose file is yet to be written. */
bool spg_follow_links(const char *path, char target[PATH_MAX])
{
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return errno = ENAMETOOLONG, false;
    for (int followed = 0; followed <= MOST_LINKS; followed++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0)
            return true;
        const size_t kept = *link == '/' ? 0 : last_part_offset(target);
        if (kept + (size_t)length >= PATH_MAX)
            return errno = ENAMETOOLONG, false;
        memcpy(target + kept, link, (size_t)length);
        target[kept + (size_t)length] = '\0';
    }
    return errno = ELOOP, false;
}

const char *spg_folder_of(const char *path, char buffer[PATH_MAX])
{
    snprintf(buffer, PATH_MAX, "%s", path);
    return dirname(buffer);
}

bool spg_entry_exists(const char *path)
{
    struct stat facts;
    return lstat(path, &facts) == 0;
}

bool spg_identify_file(const char *path, spg_file_id *id)
{
    struct stat facts;
    char target[PATH_MAX], folder[PATH_MAX];
    *id = (spg_file_id){0};
    if ((strcmp(path, "-") == 0 ? fstat(STDOUT_FILENO, &facts) : stat(path, &facts)) != 0 &&
        (!spg_follow_links(path, target) || stat(spg_folder_of(target, folder), &facts) != 0 ||
         snprintf(id->name, sizeof id->name, "%s", target + last_part_offset(target)) > NAME_MAX))
        return false;
    id->device = facts.st_dev;
    id->inode = facts.st_ino;
    return true;
}

int spg_compare_file_ids(const void *a, const void *b)
{
    const spg_file_id *first = a, *second = b;
    if (first->device != second->device)
        return first->device < second->device ? -1 : 1;
    if (first->inode != second->inode)
        return first->inode < second->inode ? -1 : 1;
    return strcmp(first->name, second->name);
}
