#ifndef SPARGO_CLI_EACH_SOURCE_SETTINGS_H
#define SPARGO_CLI_EACH_SOURCE_SETTINGS_H

#include <spargo/spargo.h>

typedef struct each_source_settings {
    int none_yet;
} each_source_settings;

#define EACH_SOURCE_SETTINGS_INIT \
    {                             \
        0                         \
    }

#endif
