#include "io/arrow/library.h"

#include "core/error.h"
#include "core/loader.h"

#include <pthread.h>

#define REMEDY "run `make parquet` in spargo's source folder, or `pip install 'spargo[parquet]'`"

static const spg_arrow_library *plugin;
static char plugin_path[PATH_MAX];

static void find_plugin(void)
{
    spg_find_plugin("spargo_arrow.so", plugin_path);
}

static spg_status load_plugin(const spg_arrow_library **library, spg_error *error)
{
    static pthread_once_t searched = PTHREAD_ONCE_INIT;
    static const spg_symbol TABLE = {"SPG_ARROW_PLUGIN", &plugin};
    static spg_library file = {.soname = plugin_path,
                               .package = "Apache Arrow again: " REMEDY,
                               .symbols = &TABLE,
                               .symbol_count = 1};
    pthread_once(&searched, find_plugin);
    if (plugin_path[0] != '\0')
        SPG_TRY(spg_library_load(&file, error));
    if (!plugin || plugin->interface != SPG_ARROW_INTERFACE)
        return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE,
                        "Parquet and Arrow files need Apache Arrow's library; " REMEDY);
    *library = plugin;
    return SPG_OK;
}

spg_arrow_loader *spg_load_arrow = load_plugin;
