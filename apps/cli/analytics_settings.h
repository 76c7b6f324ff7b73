#ifndef SPARGO_CLI_ANALYTICS_SETTINGS_H
#define SPARGO_CLI_ANALYTICS_SETTINGS_H

#include <spargo/spargo.h>

typedef struct analytics_settings {
    spg_symmetrize two_way_length;
    spg_connection connection;
    spg_communities_options communities;
} analytics_settings;

#define ANALYTICS_SETTINGS_INIT                                               \
    {                                                                         \
        SPG_SYMMETRIZE_MIN, SPG_CONNECTION_WEAK, SPG_COMMUNITIES_OPTIONS_INIT \
    }

#endif
