#include "session.h"

static spg_status run(session *self)
{
    label_inputs *labels = &self->labels;
    const spg_label_propagate_options *options = &self->given.learning.spreading;
    TRY(begin_predicting(self, false));
    TRY(spg_label_propagate(self->graph, labels->known, spg_names_count(labels->classes), options,
                            &labels->scores, &self->error));
    say(&self->journal, "%s at damping %g, %s norm", counted(options->hops, "hop").text,
        options->damping, norm_word(options->norm));
    return deliver_predictions(self, true);
}

// clang-format off
static const flag_group FLAGS = {"Label propagation", (const flag[]){
    {"hops", INTEGER, SETTING(learning.spreading.hops), "K", "how many steps (50)", 0, 1e6},
    {"damping", REAL, SETTING(learning.spreading.damping), "D", "the neighbours' share (0.9)", 0, 1},
    {"norm", CHOICE, SETTING(learning.spreading.norm), "sym|mean|walk|none",
     .help = "as for propagate (sym)"},
    {"dtype", CHOICE, SETTING(learning.spreading.dtype), "float32|float64",
     "of the scores (float32)", .lowest = SPG_FLOAT32},
    {"index-base", CHOICE, SETTING(feature_file.index_base), "0|1",
     .help = "the node of the first label, if rows have no names"},
    {"extra-rows", CHOICE, SETTING(feature_file.extra_rows), "keep|drop|error",
     .help = "labels that name no node (keep: as isolated nodes)"},
    {0}}};

const command LABEL_PROPAGATE = {
    "label-propagate", "GRAPH", "spread a few known labels to the other nodes",
    "With Y the one-hot labels and S the normalised adjacency matrix, repeats\n"
    "H = clamp(D S H + (1 - D) Y, 0, 1). Writes each node's label, and then its score for each\n"
    "class. The label is empty where none arrives, and a tie takes the first class.",
    "  spargo label-propagate friends.csv --undirected --labels known.csv -o all.csv\n"
    "  spargo label-propagate graph.mtx --labels y.npy --train train.txt --test test.txt\n",
    {&FLAGS, &LABEL_FLAGS, &SCORING_FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS},
    run};
// clang-format on
