#include "session.h"

static spg_status count_missing(session *self, const spg_tensor *features, int64_t *count)
{
    spg_tensor *missing, *sum;
    TRY(spg_ne(features, features, &missing, &self->error));
    const spg_status status = spg_sum(missing, SPG_ALL_DIMS, false, &sum, &self->error);
    spg_tensor_release(missing);
    TRY(status);
    *count = *(const int64_t *)spg_tensor_data(sum);
    spg_tensor_release(sum);
    return SPG_OK;
}

static spg_status report(session *self, const spg_tensor *features)
{
    const spg_impute_options *options = &self->given.learning.impute;
    int64_t missing, unreached;
    TRY(count_missing(self, features, &missing));
    TRY(count_missing(self, self->values, &unreached));
    say(&self->journal, "%s filled in %s, %s norm",
        counted(missing - unreached, "missing cell").text,
        counted(options->iterations, "iteration").text, norm_word(options->norm));
    if (unreached > 0)
        say(&self->journal, "%s still missing, which no known value reaches in so many steps",
            counted(unreached, "cell").text);
    TRY(record(&self->journal, "filled", json_integer(missing - unreached), &self->error));
    return record(&self->journal, "missing", json_integer(unreached), &self->error);
}

static spg_status run(session *self)
{
    const settings *given = &self->given;
    if (!given->features)
        return fail(&self->error, SPG_ERROR_ARGUMENT, "impute needs --features FILE");
    self->given.feature_file.allow_missing = true;
    self->given.feature_file.precision =
        SPG_PRECISION_FULL; /* known cells come back as they were */
    TRY(check_result_path(self, given->output));
    TRY(read_inputs(self));
    enter_phase(&self->journal, COMPUTE);
    const spg_tensor *features = spg_table_values(self->features);
    TRY(spg_impute(self->graph, features, &given->learning.impute, &self->values, &self->error));
    TRY(report(self, features));
    say_how_it_ran(self);
    TRY(hint_at_direction(self));
    self->columns = spg_names_retain(spg_table_columns(self->features));
    return deliver(self, self->values, given->output);
}

// clang-format off
static const flag_group FLAGS = {"Imputation", (const flag[]){
    {"iterations", INTEGER, SETTING(learning.impute.iterations), "N", "how many steps (40)", 0, 1e6},
    {"norm", CHOICE, SETTING(learning.impute.norm), "sym|mean|walk|none",
     .help = "as for propagate (mean)"},
    {0}}};

const command IMPUTE = {
    "impute", "GRAPH", "fill in missing features from the neighbours'",
    "Fills the cells that are empty, NA, N/A, NaN or null. Each step gives such a cell the mean of\n"
    "those neighbours' cells that have a value so far, so it stays within the range of its column.\n"
    "A cell that no known value reaches stays missing. --norm sym is PyTorch Geometric's\n"
    "FeaturePropagation, whose values scale with the degree.",
    "  spargo impute friends.csv --undirected --features survey.csv -o complete.csv\n"
    "  spargo impute roads.mtx --features sensors.csv --missing-rows impute\n",
    {&FLAGS, &FEATURE_FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run};
// clang-format on
