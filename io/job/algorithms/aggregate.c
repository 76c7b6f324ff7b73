#include "io/job/algorithms/algorithms.h"

/* In the order of spg_aggregation. */
#define OP_CHOICES "sum|mean|min|max|var|std|median|weighted-mean"

static spg_status add_ops(const char *words, spg_aggregate_settings *list, spg_error *error)
{
    for (const char *word = words;; word++) {
        const int length = (int)strcspn(word, ","), op = spg_find_choice(OP_CHOICES, word, length);
        if (op < 0)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "--op takes some of %s, not \"%.*s\"",
                            OP_CHOICES, length, word);
        for (int i = 0; i < list->count; i++)
            if (list->ops[i] == (spg_aggregation)op)
                return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "--op lists %.*s twice", length, word);
        list->ops[list->count++] = op;
        if (*(word += length) == '\0')
            return SPG_OK;
    }
}

static spg_status check(spg_job *job)
{
    spg_settings *given = &job->given;
    spg_aggregate_settings *list = spg_own_options(job);
    for (int i = 0; i < given->ops.count; i++)
        SPG_TRY(add_ops(given->ops.words[i], list, &job->error));
    if (list->count == 0)
        list->ops[list->count++] = SPG_AGGREGATE_MEAN;
    if (given->labels && given->feature_file.dtype == SPG_DTYPE_AUTO)
        given->feature_file.dtype = SPG_FLOAT64;
    return spg_require_features_or_labels(job);
}

static void describe(spg_job *job, const spg_aggregate_settings *list)
{
    spg_report(&job->log, "%s over incoming edges",
               list->count == 1 ? spg_aggregation_name(*list->ops)
                                : spg_counted(list->count, "aggregate").text);
}

static spg_status run_on_disk(spg_job *job, bool *left)
{
    const spg_aggregate_settings *list = spg_own_options(job);
    SPG_TRY(spg_run_in_panels(job, list->ops, list->count, left));
    if (!*left)
        describe(job, list);
    return SPG_OK;
}

static spg_status run(spg_job *job)
{
    const spg_aggregate_settings *list = spg_own_options(job);
    SPG_TRY(spg_use_labels_as_features(job));
    SPG_TRY(spg_removes_own_labels(job)
                ? spg_aggregate_labels(job->graph, job->labels.known,
                                       spg_names_count(job->labels.classes),
                                       job->given.feature_file.dtype, list->ops, list->count,
                                       &job->result.values, &job->error)
                : spg_aggregate(job->graph, job->features, list->ops, list->count,
                                &job->result.values, &job->error));
    describe(job, list);
    const char *names[SPG_COUNT_OF(list->ops)];
    for (int i = 0; i < list->count; i++)
        names[i] = spg_aggregation_name(list->ops[i]);
    return spg_name_side_by_side(job, names, list->count);
}

// clang-format off
static const spg_option_group OPTIONS = {"Aggregation", (const spg_option[]){
    {"op", SPG_WORDS, SPG_SETTING(ops), "A,B", .help = "one or more of the above, side by side (mean)"},
    {0}}};

const spg_algorithm SPG_AGGREGATION_ALGORITHMS[] = {
    {"aggregate", "summarise each node's neighbours' features",
     "Reduces the messages that reach each node: weight times the source's features, along each\n"
     "incoming edge. A node with no messages gets 0. With --labels instead of --features, each\n"
     "node sends a one-hot row.\n\n"
     "  sum, min, max\n"
     "  mean            over the number of messages\n"
     "  weighted-mean   over the sum of their weights\n"
     "  var, std        the population's\n"
     "  median          the lower middle",
     "  spargo aggregate payments.csv --features accounts.csv --op mean,max,std\n"
     "  spargo aggregate matrix.mtx --reverse --features x.npy --op sum -o product.npy\n",
     run, {&OPTIONS, &SPG_FEATURE_OPTIONS, &SPG_LABEL_OPTIONS, &SPG_OWN_LABEL_OPTIONS,
           &SPG_MEMORY_OPTIONS},
     SPG_DEFAULTS(spg_aggregate_settings, {.count = 0}), .features = SPG_FEATURES_IN_FULL,
     .returns = "A matrix with a row for each node, in the dtype of the work.",
     .check = check, .run_on_disk = run_on_disk},
    {0}};
// clang-format on
