#include "session.h"

#include <stdlib.h>

/* Whether every labelled node has its class's name, as a number, in this column of the features. */
static bool repeats_labels(const session *self, int64_t column)
{
    const spg_tensor *features = spg_table_values(self->features);
    const spg_tensor *labels = spg_table_values(self->labels.all);
    const spg_names *classes = spg_table_categories(self->labels.all);
    const int64_t *class_of = spg_tensor_data(labels), *strides = spg_tensor_strides(features);
    const void *cells = spg_tensor_data(features);
    const bool is_double = spg_tensor_dtype(features) == SPG_FLOAT64;
    for (int64_t node = 0, nodes = spg_tensor_numel(labels); node < nodes; node++) {
        if (class_of[node] < 0)
            continue;
        const int64_t at = node * strides[0] + column * strides[1];
        const double cell = is_double ? ((const double *)cells)[at] : ((const float *)cells)[at];
        spg_name_buffer buffer;
        char *end;
        if (strtod(spg_names_at(classes, class_of[node], &buffer), &end) != cell || *end)
            return false;
    }
    return true;
}

/* No list of nodes can hide labels that come in again as a feature. */
static void warn_of_labels_among_features(session *self)
{
    if (self->sparse || spg_names_count(self->labels.classes) < 2)
        return;
    const spg_names *headings = spg_table_columns(self->features);
    const int64_t columns = spg_tensor_shape(spg_table_values(self->features))[1];
    for (int64_t column = 0; column < columns; column++) {
        if (!repeats_labels(self, column))
            continue;
        spg_name_buffer buffer;
        say(&self->journal,
            "%s: column %.40s repeats the labels, hidden ones too; leave it out with --columns",
            title_of(self->given.features),
            headings ? spg_names_at(headings, column, &buffer) : counted(column + 1, "").text);
        return;
    }
}

static bool tunes_smoothing(const spg_correct_and_smooth_options *given)
{
    const spg_correct_and_smooth_options usual = SPG_CORRECT_AND_SMOOTH_OPTIONS_INIT;
    return given->correct_hops != usual.correct_hops || given->smooth_hops != usual.smooth_hops ||
           given->correct_damping != usual.correct_damping ||
           given->smooth_damping != usual.smooth_damping ||
           given->correct_norm != usual.correct_norm || given->smooth_norm != usual.smooth_norm ||
           given->scale != usual.scale;
}

static spg_status run(session *self)
{
    learning_settings *given = &self->given.learning;
    label_inputs *labels = &self->labels;
    if (!self->given.features)
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "classify needs --features FILE; with none, see label-propagate");
    if (!given->smooths && tunes_smoothing(&given->smoothing))
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "--scale and the flags of each stage need --correct-and-smooth");
    given->takes_sparse = true;
    given->classify.propagation = &self->given.propagate;
    TRY(begin_predicting(self, true));
    warn_of_labels_among_features(self);
    const int64_t classes = spg_names_count(labels->classes);
    TRY(self->sparse ? spg_classify_sparse(self->graph, self->sparse, labels->known, classes,
                                           &given->classify, &labels->scores, &self->error)
                     : spg_classify(self->graph, spg_table_values(self->features), labels->known,
                                    classes, &given->classify, &labels->scores, &self->error));
    describe_propagation(self);
    say(&self->journal, "%s", counted(given->classify.epochs, "epoch").text);
    if (given->smooths)
        TRY(correct_and_smooth(self, labels->scores));
    return deliver_predictions(self, given->probabilities);
}

// clang-format off
static const flag_group FLAGS = {"The classifier", (const flag[]){
    {"epochs", INTEGER, SETTING(learning.classify.epochs), "N", "steps of Adam (100)", 0, 1e9},
    {"learning-rate", REAL, SETTING(learning.classify.learning_rate), "R", "Adam's (0.2)", 0, 1e6},
    {"weight-decay", REAL, SETTING(learning.classify.weight_decay), "W",
     "the L2 penalty, on the bias too (5e-6)", 0, 1e6},
    {"seed", INTEGER, SETTING(learning.seed), "N", "of the split, where no list is given (0)", 0, 9e18},
    {"probabilities", SWITCH, SETTING(learning.probabilities), .help = "add a column for each class"},
    {"correct-and-smooth", SWITCH, SETTING(learning.smooths),
     .help = "then improve the predictions with the graph"},
    {0}}};

const command CLASSIFY = {
    "classify", "GRAPH", "predict every node's label from features and some labels",
    "Propagates the features, fits multinomial logistic regression to the training nodes, and\n"
    "writes each node's label. Without --train, --valid or --test, the labelled nodes are split\n"
    "60/20/20 at random. The summary and --stats give the accuracy on each part.",
    "  spargo classify cites.txt --undirected --features words.mtx --row-normalize \\\n"
    "      --labels topics.csv -o predicted.csv\n"
    "  spargo classify g.mtx --features x.npy --labels y.npy --train train.txt --test test.txt \\\n"
    "      --correct-and-smooth --probabilities\n",
    {&FLAGS, &PROPAGATION_FLAGS, &FEATURE_FLAGS, &LABEL_FLAGS, &SCORING_FLAGS, &SMOOTHING_FLAGS,
     &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run};
// clang-format on
