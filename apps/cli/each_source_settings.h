/* What the command line says about `pagerank --each-source`. */
#ifndef SPARGO_CLI_EACH_SOURCE_SETTINGS_H
#define SPARGO_CLI_EACH_SOURCE_SETTINGS_H

#include <stddef.h>

typedef struct each_source_settings {
    const char *path;
    double approximate; /* negative when it was not given */
} each_source_settings;

#define EACH_SOURCE_SETTINGS_INIT \
    {                             \
        NULL, -1                  \
    }

#endif
