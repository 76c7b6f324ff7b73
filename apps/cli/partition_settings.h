/* The settings of `partition`, and of the pictures. */
#ifndef SPARGO_CLI_PARTITION_SETTINGS_H
#define SPARGO_CLI_PARTITION_SETTINGS_H

#include <spargo/spargo.h>

typedef struct partition_settings {
    int64_t parts; /* 0 when none was given */
    spg_partition_options options;
    bool stored_order;
} partition_settings;

#define PARTITION_SETTINGS_INIT               \
    {                                         \
        .options = SPG_PARTITION_OPTIONS_INIT \
    }

#endif
