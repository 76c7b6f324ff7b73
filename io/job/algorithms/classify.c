#include "io/job/algorithms/algorithms.h"

#include "dense/cast.h"
#include "dense/tensor.h"
#include "graph/learning/labels.h"
#include "io/text/numbers.h"

typedef struct classify_settings {
    spg_classify_options options;
    int64_t seed;
    bool probabilities, smooths;
} classify_settings;

static double cell_of(const spg_tensor *matrix, int64_t row, int64_t column)
{
    return spg_scalar_real(spg_load_element(
        matrix->dtype, (const char *)spg_elements(matrix) +
                           (row * spg_stride_of(matrix, 0) + column * spg_stride_of(matrix, 1)) *
                               (int64_t)spg_dtype_size(matrix->dtype)));
}

/* Whether every labelled node has its class's name, as a number, in this column of the features. */
static bool repeats_labels(const spg_job *job, int64_t column)
{
    const int64_t *class_of = spg_tensor_data(job->labels.all);
    for (int64_t node = 0, nodes = spg_tensor_numel(job->labels.all); node < nodes; node++) {
        spg_name_buffer buffer;
        double number;
        if (class_of[node] >= 0 &&
            !(spg_parse_number(
                  spg_text_of(spg_names_at(job->labels.all_classes, class_of[node], &buffer)),
                  false, &number) &&
              number == cell_of(job->features, node, column)))
            return false;
    }
    return true;
}

/* No list of nodes can hide labels that come in again as a feature. */
static void warn_of_labels_among_features(spg_job *job)
{
    const spg_tensor *features = job->features;
    if (!features || spg_tensor_dim(features) != 2 ||
        spg_tensor_device(features) != SPG_DEVICE_CPU || spg_names_count(job->labels.classes) < 2)
        return;
    int64_t column = 0;
    while (column < spg_size_of(features, 1) && !repeats_labels(job, column))
        column++;
    spg_name_buffer buffer;
    if (column < spg_size_of(features, 1))
        spg_warn(
            &job->log,
            "%s: column %.40s repeats the labels, hidden ones too; leave it out with --columns",
            spg_title_of(job->given.features),
            job->feature_names ? spg_names_at(job->feature_names, column, &buffer)
                               : spg_counted(column + 1, "").text);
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

static spg_status check(spg_job *job)
{
    const classify_settings *own = spg_own_options(job);
    job->given.split_seed = own->seed;
    if (!own->smooths && tunes_smoothing(&job->given.smoothing))
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "--scale and the options of each stage need --correct-and-smooth");
    return SPG_OK;
}

/* The validation labels, without those of any node that is a test node too. */
static spg_status take_valid_labels(spg_job *job, spg_tensor **valid)
{
    spg_tensor *test = NULL;
    SPG_TRY(spg_labels_of_part(job, SPG_VALID, valid));
    const spg_status status = spg_labels_of_part(job, SPG_TEST, &test);
    for (int64_t node = 0; status == SPG_OK && node < spg_tensor_numel(test); node++)
        if (((const int64_t *)spg_elements(test))[node] != SPG_OUTSIDE_PART)
            ((int64_t *)spg_elements(*valid))[node] = -1;
    spg_tensor_release(test);
    return status;
}

static spg_status choose_model(spg_job *job, classify_settings *own, spg_tensor **scores)
{
    spg_propagate_options *propagation = &job->given.propagate;
    const spg_classify_options *options = &own->options;
    spg_tensor *valid = NULL;
    spg_status status = take_valid_labels(job, &valid);
    if (status == SPG_OK)
        status =
            spg_choose_classifier(job->graph, job->features, job->sparse, job->labels.known, valid,
                                  spg_names_count(job->labels.classes), (uint64_t)own->seed,
                                  propagation, &own->options, scores, &job->error);
    const bool has_valid = status == SPG_OK && spg_count_labelled(valid) > 0;
    spg_tensor_release(valid);
    SPG_TRY(status);
    char flags[160];
    snprintf(flags, sizeof flags,
             "--scale-features --method %s --hops %" PRId64 " --epochs %" PRId64
             " --learning-rate %g --weight-decay %g",
             spg_format_option(SPG_PROPAGATION_OPTIONS.options, &job->given).text,
             propagation->hops, options->epochs, options->learning_rate, options->weight_decay);
    spg_report(&job->log, "chose, on %s, %s",
               has_valid ? "the validation nodes" : "a fifth of the training nodes", flags);
    return spg_record(&job->log, "flags", json_string(flags), &job->error);
}

static spg_status fit_model(spg_job *job, classify_settings *own, spg_tensor **scores)
{
    const int64_t classes = spg_names_count(job->labels.classes);
    own->options.propagation = &job->given.propagate;
    SPG_TRY(job->sparse ? spg_classify_sparse(job->graph, job->sparse, job->labels.known, classes,
                                              &own->options, scores, &job->error)
                        : spg_classify(job->graph, job->features, job->labels.known, classes,
                                       &own->options, scores, &job->error));
    spg_describe_propagation(job);
    spg_report(&job->log, "%s", spg_counted(own->options.epochs, "epoch").text);
    return SPG_OK;
}

static spg_status run(spg_job *job)
{
    classify_settings *own = spg_own_options(job);
    spg_tensor **scores = &job->result.arrays[SPG_SCORES];
    SPG_TRY((spg_was_given(&job->given, job->algorithm->chosen) ? fit_model
                                                                : choose_model)(job, own, scores));
    warn_of_labels_among_features(job);
    if (own->smooths)
        SPG_TRY(spg_smooth_predictions(job, *scores));
    SPG_TRY(spg_predict_from_scores(job, own->probabilities));
    return spg_compare_with_chance(job);
}

// clang-format off
#define OWN(field) SPG_OWN(classify_settings, field)

static const spg_option_group OPTIONS = {"The classifier", (const spg_option[]){
    {"epochs", SPG_INTEGER, OWN(options.epochs), "N", "steps of Adam", 0, 1e9},
    {"learning-rate", SPG_REAL, OWN(options.learning_rate), "R", "Adam's", 0, 1e6},
    {"weight-decay", SPG_REAL, OWN(options.weight_decay), "W", "the L2 penalty, on the bias too", 0, 1e6},
    {"scale-features", SPG_SWITCH, OWN(options.scale_features), .help = "first bring the columns to one scale"},
    {"seed", SPG_INTEGER, OWN(seed), "N", "of the split, where no list is given", 0, SPG_UNBOUNDED},
    {"probabilities", SPG_SWITCH, OWN(probabilities), .help = "write a column for each class too"},
    {"correct-and-smooth", SPG_SWITCH, OWN(smooths),
     .help = "then improve the predictions with the graph"},
    {0}}};

const spg_algorithm SPG_CLASSIFICATION_ALGORITHMS[] = {
    {"classify", "predict every node's label from features and some labels",
     "Propagates the features, fits multinomial logistic regression to the training nodes, and\n"
     "gives each node's label. Without --train, --valid or --test, the labelled nodes are split\n"
     "60/20/20 at random. The summary and --stats give the accuracy on each part.\n\n"
     "With no option for the propagation or the fit, it scales the features, chooses both on the\n"
     "validation nodes, and says what it chose. With any, the others have the defaults below.",
     "  spargo classify cites.txt --undirected --features words.mtx --labels topics.csv -o predicted.csv\n"
     "  spargo classify g.mtx --features x.npy --labels y.npy --train train.txt --test test.txt \\\n"
     "      --correct-and-smooth --probabilities\n",
     run, {&OPTIONS, &SPG_PROPAGATION_OPTIONS, &SPG_FEATURE_OPTIONS, &SPG_LABEL_OPTIONS,
           &SPG_SCORING_OPTIONS, &SPG_SMOOTHING_OPTIONS},
     SPG_DEFAULTS(classify_settings, {.options = SPG_CLASSIFY_OPTIONS_INIT}),
     .chosen = "epochs|learning-rate|weight-decay|scale-features|method|hops|restart|time|norm|add-loops|row-normalize",
     .required = "features|labels", .features = SPG_FEATURES_MAY_BE_SPARSE,
     .returns = "A Prediction.", .check = check},
    {0}};
// clang-format on
