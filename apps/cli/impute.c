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

static spg_status run(session *self)
{
    const settings *given = &self->given;
    const spg_impute_options *options = &given->learning.impute;
    if (!given->features)
        return fail(&self->error, SPG_ERROR_ARGUMENT, "impute needs --features FILE");
    self->given.feature_file.allow_missing = true;
    TRY(check_result_path(self, given->output));
    TRY(read_inputs(self));
    enter_phase(&self->journal, COMPUTE);
    const spg_tensor *features = spg_table_values(self->features);
    int64_t missing;
    TRY(count_missing(self, features, &missing));
    TRY(spg_impute(self->graph, features, options, &self->values, &self->error));
    say(&self->journal, "%s filled in %s, %s norm", counted(missing, "missing cell").text,
        counted(options->iterations, "iteration").text, norm_word(options->norm));
    say_how_it_ran(self);
    TRY(hint_at_direction(self));
    self->columns = spg_names_retain(spg_table_columns(self->features));
    return deliver(self, self->values, given->output);
}

// clang-format off
static const flag_group FLAGS = {"Imputation", (const flag[]){
    {"iterations", INTEGER, SETTING(learning.impute.iterations), "N", "how many steps (40)", 0, 1e6},
    {"norm", CHOICE, SETTING(learning.impute.norm), "sym|mean|walk|none",
     .help = "as for propagate (sym)"},
    {0}}};

const command IMPUTE = {
    "impute", "GRAPH", "fill in missing features from the neighbours'",
    "Fills the cells that are empty, NA, N/A, NaN or null by feature propagation: starting from 0\n"
    "there, it multiplies by the normalised adjacency matrix and puts the known cells back, again\n"
    "and again. A cell that nothing reaches stays 0. With --norm mean, a cell tends to the mean\n"
    "of its neighbours', and so stays within the range of its column.",
    "  spargo impute friends.csv --undirected --features survey.csv -o complete.csv\n"
    "  spargo impute roads.mtx --features sensors.csv --missing-rows impute --norm mean\n",
    {&FLAGS, &FEATURE_FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run};
// clang-format on
