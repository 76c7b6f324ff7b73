#include <spargo/base.h>

#define QUOTED(number) #number
#define VERSION(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

const char *spg_version(void)
{
    return VERSION(SPG_VERSION_MAJOR, SPG_VERSION_MINOR, SPG_VERSION_PATCH);
}
