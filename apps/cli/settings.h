/* All that a command line can say. */
#ifndef SPARGO_CLI_SETTINGS_H
#define SPARGO_CLI_SETTINGS_H

#include "labels.h"

#include <spargo/spargo.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    MOST_OPERANDS = 2
};

typedef struct word_list {
    const char **words;
    int count;
} word_list;

typedef struct each_source_settings {
    const char *path;
    double approximate; /* negative when it was not given */
} each_source_settings;

typedef struct analytics_settings {
    spg_connection connection;
    spg_communities_options communities;
} analytics_settings;

typedef struct partition_settings {
    int64_t parts; /* 0 when none was given */
    spg_partition_options options;
} partition_settings;

typedef struct settings {
    const char *operands[MOST_OPERANDS];

    int backend;
    int64_t threads;
    bool quiet;
    const char *stats;

    const char *output, *only, *names;
    int64_t top;
    bool raw_names;

    const char *nodes;
    spg_text_options text;
    spg_graph_options graph;
    spg_read_graph_options graph_file;

    const char *features, *feature_delimiter;
    int dtype, feature_header;
    spg_read_features_options feature_file;

    spg_pagerank_options pagerank;
    word_list sources;
    const char *personalize;
    spg_propagate_options propagate;
    word_list ops;
    learning_settings learning;
    each_source_settings each_source;
    analytics_settings analytics;
    partition_settings partition;
    const char *plot, *memory;
    int reorder;
    bool json, check, stored_order;
    int layout; /* negative when none was given */
    const char *block_size;

    struct {
        int64_t seed, scale, degree, nodes, community_size, rows, columns;
        double mixing;
    } generate;
} settings;

#endif
