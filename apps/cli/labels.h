/* The settings, the state and the shared steps of the commands that take labels. */
#ifndef SPARGO_CLI_LABELS_H
#define SPARGO_CLI_LABELS_H

#include <spargo/spargo.h>

typedef enum split_part {
    TRAIN,
    VALID,
    TEST,
    PART_COUNT
} split_part;

typedef enum own_label {
    OWN_LABEL_AUTO, /* removed where there is a --train */
    OWN_LABEL_REMOVE,
    OWN_LABEL_KEEP
} own_label;

typedef struct learning_settings {
    const char *labels, *parts[PART_COUNT];
    int label_header, own_label;
    spg_read_labels_options label_file;
    bool takes_sparse; /* the command's own: sparse features stay so, in the session's `sparse` */
    bool probabilities, smooths;
    int64_t seed;
    spg_impute_options impute;
    spg_label_propagate_options spreading;
    spg_correct_and_smooth_options smoothing;
    spg_classify_options classify;
} learning_settings;

#define LEARNING_SETTINGS_INIT                                                                  \
    {                                                                                           \
        .label_file = SPG_READ_LABELS_OPTIONS_INIT, .impute = SPG_IMPUTE_OPTIONS_INIT,          \
        .spreading = SPG_LABEL_PROPAGATE_OPTIONS_INIT,                                          \
        .smoothing = SPG_CORRECT_AND_SMOOTH_OPTIONS_INIT, .classify = SPG_CLASSIFY_OPTIONS_INIT \
    }

typedef struct label_inputs {
    spg_table *all;                /* as read; only accuracy may look at these */
    spg_tensor *parts[PART_COUNT]; /* sets of nodes; may be NULL */
    spg_tensor *known;             /* the labels that the job sees */
    spg_names *classes;            /* of those */
    spg_tensor *scores, *predicted;
} label_inputs;

void release_labels(label_inputs *labels);

struct session;

/* labels.c */

/* Reads `--labels`, for the features' nodes if there are features. */
spg_status read_labels(struct session *self);

/* Reads the lists of nodes, and hides all but the training labels. With no list at all, those are
 * a seeded share of the labels if the job `splits`, and else all of them. */
spg_status choose_known_labels(struct session *self, bool splits);

/* For the commands that take either. The second does nothing where there are features. */
spg_status require_features_or_labels(struct session *self);
spg_status use_labels_as_features(struct session *self);

/* Whether the job is to keep each node's own label out of its row. It then works on the known
 * labels, and the features have only their columns' names. */
bool removes_own_labels(const struct session *self);

/* predictions.c */

/* Fails before any work where `--labels` is lacking or the result could not be written; then reads
 * the inputs, and chooses the known labels. */
spg_status begin_predicting(struct session *self, bool splits);

/* Decodes the scores, reports the accuracy on each part, and delivers the column `label`. */
spg_status deliver_predictions(struct session *self, bool with_scores);

/* correct_and_smooth.c */

/* Sets the scores, from predictions that may be the scores. */
spg_status correct_and_smooth(struct session *self, const spg_tensor *predictions);

#endif
