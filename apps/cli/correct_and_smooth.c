#include "session.h"

spg_status correct_and_smooth(session *self, const spg_tensor *predictions)
{
    const spg_correct_and_smooth_options *options = &self->given.learning.smoothing;
    spg_tensor *scores;
    TRY(spg_correct_and_smooth(self->graph, predictions, self->labels.known, options, &scores,
                               &self->error));
    spg_tensor_release(self->labels.scores);
    self->labels.scores = scores;
    phrase scale = {"automatic scale"};
    if (options->scale >= 0)
        snprintf(scale.text, sizeof scale.text, "scale %g", options->scale);
    say(&self->journal, "corrected in %s with %s, smoothed in %s",
        counted(options->correct_hops, "hop").text, scale.text,
        counted(options->smooth_hops, "hop").text);
    return SPG_OK;
}

/* The predictions' columns become the classes. */
static spg_status align_labels(session *self)
{
    label_inputs *labels = &self->labels;
    spg_tensor *aligned;
    spg_names *classes;
    TRY(spg_align_labels(labels->known, labels->classes, spg_table_columns(self->features),
                         &aligned, &classes, &self->error));
    spg_tensor_release(labels->known);
    spg_names_release(labels->classes);
    labels->known = aligned;
    labels->classes = classes;
    return SPG_OK;
}

static spg_status run(session *self)
{
    if (!self->given.features)
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "correct-and-smooth needs --predictions FILE");
    TRY(begin_predicting(self, false));
    TRY(align_labels(self));
    TRY(correct_and_smooth(self, spg_table_values(self->features)));
    return deliver_predictions(self, true);
}

// clang-format off
static const flag_group FLAGS = {"The model", (const flag[]){
    {"predictions", INPUT, SETTING(features), "FILE", .help = "a probability for each node and class"},
    {0}}};

const flag_group SMOOTHING_FLAGS = {"Correct and Smooth", (const flag[]){
    {"correct-hops", INTEGER, SETTING(learning.smoothing.correct_hops), "K",
     "steps that spread the errors (50)", 0, 1e6},
    {"correct-damping", REAL, SETTING(learning.smoothing.correct_damping), "D",
     "the neighbours' share in those (0.8)", 0, 1},
    {"correct-norm", CHOICE, SETTING(learning.smoothing.correct_norm), "sym|mean|walk|none",
     .help = "as for propagate (sym)"},
    {"scale", REAL, SETTING(learning.smoothing.scale), "S",
     "of the correction (by default, chosen for each node)", 0, 1e6},
    {"smooth-hops", INTEGER, SETTING(learning.smoothing.smooth_hops), "K",
     "steps that spread the corrected scores (50)", 0, 1e6},
    {"smooth-damping", REAL, SETTING(learning.smoothing.smooth_damping), "D",
     "the neighbours' share in those (0.8)", 0, 1},
    {"smooth-norm", CHOICE, SETTING(learning.smoothing.smooth_norm), "sym|mean|walk|none",
     .help = "as for propagate (sym)"},
    {0}}};

const command CORRECT_AND_SMOOTH = {
    "correct-and-smooth", "GRAPH", "improve any model's predictions with the graph",
    "Spreads the model's errors at the labelled nodes and adds them to its class probabilities;\n"
    "then puts the labels in those nodes' rows, and spreads all rows. Writes each node's label,\n"
    "and then its score for each class. Head each column of the predictions with its class, or\n"
    "keep them in the classes' order.",
    "  spargo correct-and-smooth cites.txt --undirected --predictions mlp.csv --labels known.csv\n"
    "  spargo correct-and-smooth g.mtx --predictions p.npy --labels y.npy --train train.txt \\\n"
    "      --test test.txt --correct-damping 1 --scale 20 -o better.csv\n",
    {&FLAGS, &SMOOTHING_FLAGS, &LABEL_FLAGS, &SCORING_FLAGS, &FEATURE_FILE_FLAGS, &RESULT_FLAGS,
     &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run};
// clang-format on
