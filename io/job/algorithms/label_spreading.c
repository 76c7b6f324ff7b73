/* Label propagation, and Correct and Smooth. */
#include "io/job/algorithms/algorithms.h"

static spg_status run_label_propagation(spg_job *job)
{
    const spg_label_propagate_options *options = spg_own_options(job);
    SPG_TRY(spg_label_propagate(job->graph, job->labels.known, spg_names_count(job->labels.classes),
                                options, &job->result.arrays[SPG_SCORES], &job->error));
    spg_report(&job->log, "%s at damping %g, %s norm", spg_counted(options->hops, "hop").text,
               options->damping, spg_norm_word(options->norm));
    return spg_predict_from_scores(job, true);
}

spg_status spg_smooth_predictions(spg_job *job, const spg_tensor *predictions)
{
    const spg_correct_and_smooth_options *options = &job->given.smoothing;
    spg_tensor *scores;
    SPG_TRY(spg_correct_and_smooth(job->graph, predictions, job->labels.known, options, &scores,
                                   &job->error));
    spg_tensor_release(job->result.arrays[SPG_SCORES]);
    job->result.arrays[SPG_SCORES] = scores;
    spg_phrase scale = {"automatic scale"};
    if (options->scale >= 0)
        snprintf(scale.text, sizeof scale.text, "scale %g", options->scale);
    spg_report(&job->log, "corrected in %s with %s, smoothed in %s",
               spg_counted(options->correct_hops, "hop").text, scale.text,
               spg_counted(options->smooth_hops, "hop").text);
    return SPG_OK;
}

/* The predictions' columns become the classes. */
static spg_status align_labels(spg_job *job)
{
    spg_labels *labels = &job->labels;
    spg_tensor *aligned;
    spg_names *classes;
    if (!job->feature_names)
        SPG_TRY(spg_names_range(
            0, spg_tensor_dim(job->features) > 1 ? spg_tensor_shape(job->features)[1] : 1,
            &job->feature_names, &job->error));
    SPG_TRY(spg_align_labels(labels->known, labels->classes, job->feature_names, &aligned, &classes,
                             &job->error));
    spg_tensor_release(labels->known);
    spg_names_release(labels->classes);
    labels->known = aligned;
    labels->classes = classes;
    return SPG_OK;
}

static spg_status run_correct_and_smooth(spg_job *job)
{
    SPG_TRY(align_labels(job));
    SPG_TRY(spg_smooth_predictions(job, job->features));
    return spg_predict_from_scores(job, true);
}

// clang-format off
#define OWN(field) SPG_OWN(spg_label_propagate_options, field)

static const spg_option_group SPREADING = {"Label propagation", (const spg_option[]){
    {"hops", SPG_INTEGER, OWN(hops), "K", "how many steps", 0, 1e6},
    {"damping", SPG_REAL, OWN(damping), "D", "the neighbours' share", 0, 1},
    {"norm", SPG_CHOICE, OWN(norm), SPG_NORM_CHOICES, .help = "as for propagate"},
    {"dtype", SPG_CHOICE, OWN(dtype), "float32|float64", "of the scores (float32)",
     .lowest = SPG_FLOAT32},
    {"index-base", SPG_CHOICE, SPG_SETTING(feature_file.index_base), "0|1",
     .help = "the node of the first label, if rows have no names"},
    {"extra-rows", SPG_CHOICE, SPG_SETTING(feature_file.extra_rows), "keep|drop|error",
     .help = "labels that name no node; keep makes them isolated nodes"},
    {0}}};

static const spg_option_group MODEL = {"The model", (const spg_option[]){
    {"predictions", SPG_INPUT, SPG_SETTING(features), "FILE",
     .help = "a probability for each node and class"},
    {0}}};

const spg_option_group SPG_SMOOTHING_OPTIONS = {"Correct and Smooth", (const spg_option[]){
    {"correct-hops", SPG_INTEGER, SPG_SETTING(smoothing.correct_hops), "K",
     "steps that spread the errors", 0, 1e6},
    {"correct-damping", SPG_REAL, SPG_SETTING(smoothing.correct_damping), "D",
     "the neighbours' share in those", 0, 1},
    {"correct-norm", SPG_CHOICE, SPG_SETTING(smoothing.correct_norm), SPG_NORM_CHOICES,
     .help = "as for propagate"},
    {"scale", SPG_REAL, SPG_SETTING(smoothing.scale), "S",
     "of the correction (by default, chosen for each node)", 0, 1e6},
    {"smooth-hops", SPG_INTEGER, SPG_SETTING(smoothing.smooth_hops), "K",
     "steps that spread the corrected scores", 0, 1e6},
    {"smooth-damping", SPG_REAL, SPG_SETTING(smoothing.smooth_damping), "D",
     "the neighbours' share in those", 0, 1},
    {"smooth-norm", SPG_CHOICE, SPG_SETTING(smoothing.smooth_norm), SPG_NORM_CHOICES,
     .help = "as for propagate"},
    {0}}};

const spg_algorithm SPG_SPREADING_ALGORITHMS[] = {
    {"label-propagate", "spread a few known labels to the other nodes",
     "With Y the one-hot labels and S the normalised adjacency matrix, repeats\n"
     "H = clamp(D S H + (1 - D) Y, 0, 1). Gives each node's label, and then its score for each\n"
     "class. The label is empty where none arrives, and a tie takes the first class.",
     "  spargo label-propagate friends.csv --undirected --labels known.csv -o all.csv\n"
     "  spargo label-propagate graph.mtx --labels y.npy --train train.txt --test test.txt\n",
     run_label_propagation, {&SPREADING, &SPG_LABEL_OPTIONS, &SPG_SCORING_OPTIONS},
     SPG_DEFAULTS(spg_label_propagate_options, SPG_LABEL_PROPAGATE_OPTIONS_INIT),
     .required = "labels", .returns = "A Prediction."},
    {"correct-and-smooth", "improve any model's predictions with the graph",
     "Spreads the model's errors at the labelled nodes and adds them to its class probabilities;\n"
     "then puts the labels in those nodes' rows, and spreads all rows. Gives each node's label,\n"
     "and then its score for each class. Head each column of the predictions with its class, or\n"
     "keep them in the classes' order.",
     "  spargo correct-and-smooth cites.txt --undirected --predictions mlp.csv --labels known.csv\n"
     "  spargo correct-and-smooth g.mtx --predictions p.npy --labels y.npy --train train.txt \\\n"
     "      --test test.txt --correct-damping 1 --scale 20 -o better.csv\n",
     run_correct_and_smooth,
     {&MODEL, &SPG_SMOOTHING_OPTIONS, &SPG_LABEL_OPTIONS, &SPG_SCORING_OPTIONS,
      &SPG_FEATURE_FILE_OPTIONS},
     .required = "predictions|labels", .returns = "A Prediction."},
    {0}};
// clang-format on
