#include "io/job/algorithms/algorithms.h"

static spg_status count_missing(spg_job *job, const spg_tensor *features, int64_t *count)
{
    spg_status status;
    spg_tensor *host = NULL, *missing = NULL, *sum = NULL;
    SPG_TRY_OR_CLEANUP(spg_tensor_to_device(features, SPG_DEVICE_CPU, &host, &job->error));
    SPG_TRY_OR_CLEANUP(spg_ne(host, host, &missing, &job->error));
    SPG_TRY_OR_CLEANUP(spg_sum(missing, SPG_ALL_DIMS, false, &sum, &job->error));
    *count = *(const int64_t *)spg_tensor_data(sum);
cleanup:
    spg_tensor_release(host);
    spg_tensor_release(missing);
    spg_tensor_release(sum);
    return status;
}

static spg_status report(spg_job *job, const spg_tensor *features)
{
    const spg_impute_options *options = spg_own_options(job);
    int64_t missing, unreached;
    SPG_TRY(count_missing(job, features, &missing));
    SPG_TRY(count_missing(job, job->result.values, &unreached));
    spg_report(&job->log, "%s filled in %s, %s norm",
               spg_counted(missing - unreached, "missing cell").text,
               spg_counted(options->iterations, "iteration").text, spg_norm_word(options->norm));
    if (unreached > 0)
        spg_report(&job->log, "%s still missing, which no known value reaches in so many steps",
                   spg_counted(unreached, "cell").text);
    SPG_TRY(spg_record(&job->log, "filled", json_integer(missing - unreached), &job->error));
    return spg_record(&job->log, "missing", json_integer(unreached), &job->error);
}

static spg_status run(spg_job *job)
{
    SPG_TRY(spg_impute(job->graph, job->features, spg_own_options(job), &job->result.values,
                       &job->error));
    job->result.columns = spg_names_retain(job->feature_names);
    return report(job, job->features);
}

// clang-format off
static const spg_option_group OPTIONS = {"Imputation", (const spg_option[]){
    {"iterations", SPG_INTEGER, SPG_OWN(spg_impute_options, iterations), "N", "how many steps", 0, 1e6},
    {"norm", SPG_CHOICE, SPG_OWN(spg_impute_options, norm), SPG_NORM_CHOICES, .help = "as for propagate"},
    {0}}};

const spg_algorithm SPG_IMPUTATION_ALGORITHMS[] = {
    {"impute", "fill in missing features from the neighbours'",
     "Fills the cells that are empty, NA, N/A, NaN or null. Each step gives such a cell the mean of\n"
     "those neighbours' cells that have a value so far, so it stays within the range of its column.\n"
     "A cell that no known value reaches stays missing. --norm sym is PyTorch Geometric's\n"
     "FeaturePropagation, whose values scale with the degree.",
     "  spargo impute friends.csv --undirected --features survey.csv -o complete.csv\n"
     "  spargo impute roads.mtx --features sensors.csv --missing-rows impute\n",
     run, {&OPTIONS, &SPG_FEATURE_OPTIONS}, SPG_DEFAULTS(spg_impute_options, SPG_IMPUTE_OPTIONS_INIT),
     .required = "features", .features = SPG_FEATURES_IN_FULL | SPG_FEATURES_WITH_GAPS,
     .returns = "A matrix with a row for each node, in the dtype of the work."},
    {0}};
// clang-format on
