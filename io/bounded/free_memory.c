/* What the machine and the process's control groups have free. */
#include "io/bounded/budget.h"

#include "core/memory.h"
#include "core/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* The files of one version of the memory controller. The last two are keys of memory.stat. */
typedef struct controller {
    const char *mount, *limit, *usage, *active_cache, *inactive_cache;
} controller;

static const controller VERSION_1 = {"/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                     "memory.usage_in_bytes", "total_active_file ",
                                     "total_inactive_file "};
static const controller VERSION_2 = {"/sys/fs/cgroup", "memory.max", "memory.current",
                                     "active_file ", "inactive_file "};

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* The number after `key` on the first line that starts with it, or else `otherwise`. */
static int64_t read_number(const char *folder, const char *name, const char *key, int64_t otherwise)
{
    char line[256], *end;
    FILE *file = open_in(folder, name);
    if (!file)
        return otherwise;
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = spg_text_starts_with(spg_text_of(line), key);
    fclose(file);
    if (!found)
        return otherwise;
    const int64_t number = strtoll(line + strlen(key), &end, 10);
    return end > line + strlen(key) ? number : otherwise;
}

static int64_t lower_to_group(int64_t least, const controller *files, const char *folder)
{
    const int64_t limit = read_number(folder, files->limit, "", INT64_MAX);
    if (limit > INT64_MAX / 2) /* version 1's way to say that there is none */
        return least;
    const int64_t held = read_number(folder, files->usage, "", 0) -
                         read_number(folder, "memory.stat", files->active_cache, 0) -
                         read_number(folder, "memory.stat", files->inactive_cache, 0);
    return spg_min_i64(least, spg_max_i64(0, limit - spg_max_i64(held, 0)));
}

/* Each ancestor's limit binds too. In a container the group's own folder is the mount itself. */
static int64_t lower_to_lineage(int64_t least, const controller *files, const char *root,
                                const char *group)
{
    char folder[PATH_MAX];
    const size_t top = strlen(root) + strlen(files->mount);
    if (snprintf(folder, sizeof folder, "%s%s%s", root, files->mount, group) >= PATH_MAX)
        return least;
    for (char *end = folder + strlen(folder); end; end = strrchr(folder + top, '/')) {
        *end = '\0';
        least = lower_to_group(least, files, folder);
    }
    return least;
}

int64_t spg_free_memory(const char *root)
{
    int64_t least = 1024 * read_number(root, "proc/meminfo",
                                       "MemAvailable:", (int64_t)(spg_memory_limit() / 1024));
    char line[PATH_MAX];
    FILE *groups = open_in(root, "proc/self/cgroup");
    while (groups && fgets(line, sizeof line, groups)) { /* NUMBER:CONTROLLERS:GROUP */
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (group && (!*controllers || strstr(controllers, "memory")))
            least = lower_to_lineage(least, *controllers ? &VERSION_1 : &VERSION_2, root, group);
    }
    if (groups)
        fclose(groups);
    return least;
}
