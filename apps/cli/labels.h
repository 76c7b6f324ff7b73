#ifndef SPARGO_CLI_LABELS_H
#define SPARGO_CLI_LABELS_H

#include <spargo/spargo.h>

typedef struct learning_settings {
    int none_yet;
} learning_settings;

#define LEARNING_SETTINGS_INIT \
    {                          \
        0                      \
    }

typedef struct label_inputs {
    int none_yet;
} label_inputs;

static inline void release_labels(label_inputs *labels)
{
    (void)labels;
}

#endif
