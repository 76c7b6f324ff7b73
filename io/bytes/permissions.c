#include "io/bytes/permissions.h"

#include <errno.h>
#include <linux/limits.h>
#include <stdbool.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char ACL[] = "system.posix_acl_access";

static bool means_no_acl(int code)
{
    return code == ENODATA || code == ENOTSUP;
}

/* Where the model has no list, the new file loses the one that its folder gave it. */
static bool copy_acl(int descriptor, const char *model, bool same_group)
{
    char entries[XATTR_SIZE_MAX];
    const ssize_t size = getxattr(model, ACL, entries, sizeof entries);
    if (size < 0)
        return means_no_acl(errno) && (fremovexattr(descriptor, ACL) == 0 || means_no_acl(errno));
    return same_group && fsetxattr(descriptor, ACL, entries, (size_t)size, 0) == 0;
}

/* Under another group, people move between the group and the others, so each of the two keeps only
 * what both had. */
static mode_t mode_for_another_group(mode_t mode)
{
    const mode_t shared = mode & mode >> 3 & S_IRWXO;
    return (mode & S_IRWXU) | shared << 3 | shared;
}

/* The owner changes last, since only the owner may change the rest. */
void spg_copy_permissions(int descriptor, const char *model, const struct stat *facts)
{
    const bool same_group = fchown(descriptor, (uid_t)-1, facts->st_gid) == 0;
    const mode_t mode = same_group ? facts->st_mode : mode_for_another_group(facts->st_mode);
    fchmod(descriptor, mode & (copy_acl(descriptor, model, same_group) ? ACCESSPERMS : S_IRWXU));
    (void)!fchown(descriptor, facts->st_uid, (gid_t)-1);
}
