#include "core/resources.h"

#include "core/memory.h"
#include "core/text.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

const char *spg_system_root = "";

/* The files of one version of the memory controller. The last two are keys of memory.stat. */
typedef struct memory_files {
    const char *limit, *usage, *active_cache, *inactive_cache;
} memory_files;

static const memory_files MEMORY_1 = {"memory.limit_in_bytes", "memory.usage_in_bytes",
                                      "total_active_file ", "total_inactive_file "};
static const memory_files MEMORY_2 = {"memory.max", "memory.current", "active_file ",
                                      "inactive_file "};

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* The number at `position`, from 0, after `key` on the first line that starts with that key; or
 * else `otherwise`. */
static int64_t read_number(const char *folder, const char *name, const char *key, int position,
                           int64_t otherwise)
{
    char line[256];
    FILE *file = open_in(folder, name);
    if (!file)
        return otherwise;
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = spg_text_starts_with(spg_text_of(line), key);
    fclose(file);
    int64_t number = 0;
    for (char *at = line + strlen(key), *end; found && position-- >= 0; at = end) {
        number = strtoll(at, &end, 10);
        found = end > at;
    }
    return found ? number : otherwise;
}

static void heed_memory(const char *folder, const memory_files *files, spg_cgroup_limits *least)
{
    const int64_t limit = read_number(folder, files->limit, "", 0, INT64_MAX);
    if (limit > INT64_MAX / 2) /* version 1's way to say that there is none */
        return;
    const int64_t held = read_number(folder, files->usage, "", 0, 0) -
                         read_number(folder, "memory.stat", files->active_cache, 0, 0) -
                         read_number(folder, "memory.stat", files->inactive_cache, 0, 0);
    least->memory = spg_min_i64(least->memory, limit);
    least->free_memory =
        spg_min_i64(least->free_memory, spg_max_i64(0, limit - spg_max_i64(held, 0)));
}

static void heed_quota(int64_t quota, int64_t period, spg_cgroup_limits *least)
{
    if (quota > 0 && period > 0)
        least->cpus = spg_min_i64(least->cpus, spg_ceil_div(quota, period));
}

static void heed_memory_1(const char *folder, spg_cgroup_limits *least)
{
    heed_memory(folder, &MEMORY_1, least);
}

static void heed_cpu_1(const char *folder, spg_cgroup_limits *least)
{
    heed_quota(read_number(folder, "cpu.cfs_quota_us", "", 0, 0),
               read_number(folder, "cpu.cfs_period_us", "", 0, 0), least);
}

static void heed_version_2(const char *folder, spg_cgroup_limits *least)
{
    heed_memory(folder, &MEMORY_2, least);
    heed_quota(read_number(folder, "cpu.max", "", 0, 0), read_number(folder, "cpu.max", "", 1, 0),
               least);
}

typedef struct controller {
    const char *name; /* in /proc/self/cgroup, where version 2 has none */
    void (*heed)(const char *folder, spg_cgroup_limits *least);
} controller;

static const controller CONTROLLERS[] = {
    {"memory", heed_memory_1}, {"cpu", heed_cpu_1}, {"", heed_version_2}};

/* Each ancestor's limit binds too. In a container the group's own folder is the mount itself. */
static void heed_lineage(const char *root, const controller *which, const char *group,
                         spg_cgroup_limits *least)
{
    char folder[PATH_MAX];
    const int length =
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, which->name, group);
    if (length >= PATH_MAX)
        return;
    const char *top = folder + length - strlen(group);
    for (char *end = folder + length; end; end = strrchr(top, '/')) {
        *end = '\0';
        which->heed(folder, least);
    }
}

spg_cgroup_limits spg_read_cgroup_limits(const char *root)
{
    spg_cgroup_limits least = {INT64_MAX, INT64_MAX, INT64_MAX};
    char line[PATH_MAX];
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return least;
    while (fgets(line, sizeof line, groups)) { /* NUMBER:NAME,NAME:GROUP */
        char *rest = line;
        strsep(&rest, ":");
        char *names = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        for (const char *name; group && (name = strsep(&names, ","));)
            for (size_t i = 0; i < SPG_COUNT_OF(CONTROLLERS); i++)
                if (strcmp(name, CONTROLLERS[i].name) == 0)
                    heed_lineage(root, &CONTROLLERS[i], group, &least);
    }
    fclose(groups);
    return least;
}

static spg_cgroup_limits first_limits;

static void read_first_limits(void)
{
    first_limits = spg_read_cgroup_limits(spg_system_root);
}

const spg_cgroup_limits *spg_first_cgroup_limits(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_first_limits);
    return &first_limits;
}

int64_t spg_free_memory(const char *root)
{
    const int64_t kibibytes =
        read_number(root, "proc/meminfo", "MemAvailable:", 0, (int64_t)(spg_memory_limit() / 1024));
    return spg_min_i64(1024 * kibibytes, spg_read_cgroup_limits(root).free_memory);
}

static int64_t soft_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < INT64_MAX ? (int64_t)limit.rlim_cur
                                                                          : INT64_MAX;
}

int64_t spg_address_space_limit(void)
{
    return spg_min_i64(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA));
}
