/* What the machine and the process's control groups, of version 1 or 2, let the process use. In
 * each function `root` is "" but in tests. */
#ifndef SPG_CORE_RESOURCES_H
#define SPG_CORE_RESOURCES_H

#include "core/base.h"

/* Each is the least over the process's groups and their ancestors, and INT64_MAX for no limit. */
typedef struct spg_cgroup_limits {
    int64_t cpus;        /* the CPU quota, rounded up */
    int64_t memory;      /* in bytes */
    int64_t free_memory; /* counting the page cache, which the kernel can take back */
} spg_cgroup_limits;

spg_cgroup_limits spg_read_cgroup_limits(const char *root);

/* The limits as they were when this was first called. */
const spg_cgroup_limits *spg_first_cgroup_limits(void);

/* The least that the machine and the groups have free, counting the page cache. */
int64_t spg_free_memory(const char *root);

/* What `ulimit -v` and `ulimit -d` let the process map; INT64_MAX for no limit. */
int64_t spg_address_space_limit(void);

/* For tests: the root that the library itself reads. Set it before any other call. */
extern const char *spg_system_root;

#endif
