#ifndef SPARGO_CLI_PARTITION_SETTINGS_H
#define SPARGO_CLI_PARTITION_SETTINGS_H

#include <spargo/spargo.h>

typedef struct partition_settings {
    int none_yet;
} partition_settings;

#define PARTITION_SETTINGS_INIT \
    {                           \
        0                       \
    }

#endif
