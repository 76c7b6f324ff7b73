#ifndef SPARGO_CLI_ANALYTICS_SETTINGS_H
#define SPARGO_CLI_ANALYTICS_SETTINGS_H

#include <spargo/spargo.h>

typedef struct analytics_settings {
    int none_yet;
} analytics_settings;

#define ANALYTICS_SETTINGS_INIT \
    {                           \
        0                       \
    }

#endif
