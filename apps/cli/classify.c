#include "session.h"

static spg_status run(session *self)
{
    learning_settings *given = &self->given.learning;
    label_inputs *labels = &self->labels;
    if (!self->given.features)
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "classify needs --features FILE; with none, see label-propagate");
    given->takes_sparse = true;
    given->classify.propagation = &self->given.propagate;
    TRY(begin_predicting(self, true));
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
