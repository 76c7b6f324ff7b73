#include "core/loader.h"

#include "core/error.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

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
