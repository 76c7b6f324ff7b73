#include "core/loader.h"

#include "core/error.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static spg_status open_and_bind(const spg_library *library, spg_error *error)
{
    void *handle = dlopen(library->soname, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE, "%s; install %s", dlerror(),
                        library->package);
    for (size_t i = 0; i < library->symbol_count; i++) {
        const spg_symbol *symbol = &library->symbols[i];
        void *address = dlsym(handle, symbol->name);
        if (!address)
            return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE, "%s lacks %s; install a current %s",
                            library->soname, symbol->name, library->package);
        memcpy(symbol->address_holder, &address, sizeof address);
    }
    return library->start ? library->start(error) : SPG_OK;
}

spg_status spg_library_load(spg_library *library, spg_error *error)
{
    static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
    if (library->loaded)
        return SPG_OK;
    pthread_mutex_lock(&loading);
    spg_status status = library->loaded ? SPG_OK : open_and_bind(library, error);
    library->loaded = status == SPG_OK;
    pthread_mutex_unlock(&loading);
    return status;
}

/* The folder of the file that holds this code: the shared library, or the program or Python module
 * that has linked the static one. */
static bool find_home(char home[PATH_MAX])
{
    static const char ANCHOR = 0;
    Dl_info unused;
    struct link_map *file;
    const bool is_library =
        dladdr1(&ANCHOR, &unused, (void **)&file, RTLD_DL_LINKMAP) && file->l_name[0] != '\0';
    if (!realpath(is_library ? file->l_name : "/proc/self/exe", home))
        return false;
    *strrchr(home, '/') = '\0';
    return true;
}

/* Looks beside that file, as in a build folder, and then in the installed places relative to the
 * library and to the command. */
void spg_find_plugin(const char *file, char path[PATH_MAX])
{
    static const char *const FOLDERS[] = {".", "spargo", SPG_BINDIR_TO_LIBDIR "/spargo"};
    char home[PATH_MAX];
    const bool has_home = find_home(home);
    for (size_t i = 0; has_home && i < SPG_COUNT_OF(FOLDERS); i++)
        if (snprintf(path, PATH_MAX, "%s/%s/%s", home, FOLDERS[i], file) < PATH_MAX &&
            access(path, F_OK) == 0)
            return;
    path[0] = '\0';
}
