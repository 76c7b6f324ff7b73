#include "each_source.h"
#include "pictures.h"
#include "restart.h"

static spg_status rank_and_deliver(session *self, const spg_tensor *restart)
{
    spg_convergence convergence;
    spg_error shortfall;
    self->given.pagerank.personalization = restart;
    enter_phase(&self->journal, COMPUTE);
    const spg_status outcome =
        spg_pagerank(self->graph, &self->given.pagerank, &self->values, &convergence, &shortfall);
    if (outcome == SPG_OK || outcome == SPG_ERROR_NOT_CONVERGED) {
        say(&self->journal, "PageRank in %s, L1 error at most %.1e",
            counted(convergence.iterations, "iteration").text, convergence.error_bound);
        say_how_it_ran(self);
        TRY(record(&self->journal, "iterations", json_integer(convergence.iterations),
                   &self->error));
        TRY(record(&self->journal, "error_bound", json_real(convergence.error_bound),
                   &self->error));
        TRY(spg_names_create((const char *[]){"pagerank"}, 1, &self->columns, &self->error));
        TRY(deliver(self, self->values, self->given.output));
        TRY(plot_ranking(self, "PageRank"));
    }
    if (outcome != SPG_OK)
        self->error = shortfall;
    return outcome;
}

static spg_status run(session *self)
{
    settings *given = &self->given;
    if (given->pagerank.damping == 1 || given->pagerank.tolerance == 0)
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "--damping must be below 1, and --tol above 0");
    if (given->personalize && given->sources.count > 0)
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "--source and --personalize both set the restart vector; give one");
    if (given->plot && given->each_source.path)
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "--plot draws one ranking, and --each-source makes many; use --source");
    TRY(check_each_source(self));
    given->graph_file.nonnegative = true;
    self->ranked = true;
    TRY(check_result_path(self, given->output));
    TRY(check_plot_path(self));
    TRY(read_inputs(self));
    if (given->each_source.path)
        return rank_each_source(self);

    const spg_text_options text = side_file_options(self);
    spg_tensor *restart = NULL;
    spg_status status = read_restart(self, &text, &restart);
    if (status == SPG_OK)
        status = rank_and_deliver(self, restart);
    spg_tensor_release(restart);
    return status;
}

// clang-format off
static const flag_group FLAGS = {"PageRank", (const flag[]){
    {"top", INTEGER, SETTING(top), "K", "only the K highest, descending", 1, 1e18},
    {"damping", REAL, SETTING(pagerank.damping), "D", "the chance of following an edge (0.85)", 0, 1},
    {"tol", REAL, SETTING(pagerank.tolerance), "E", "the L1 error to prove (1e-6)", 0, 1},
    {"max-iterations", INTEGER, SETTING(pagerank.max_iterations), "N",
     "give up after these, with exit status 3 (1000)", 1, 1e18},
    {"iterations", INTEGER, SETTING(pagerank.iterations), "N",
     "instead take exactly N plain steps from 1/n", 0, 1e18},
    {"source", WORDS, SETTING(sources), "NODE", .help = "restart here; may be repeated"},
    {"personalize", INPUT, SETTING(personalize), "FILE", .help = "restart by these rows of node, weight"},
    {"plot", TEXT, SETTING(plot), "FILE.svg", .help = "draw the ranking; the top 20 without --top"},
    {"each-source", INPUT, SETTING(each_source.path), "FILE",
     .help = "the --top nodes from each of these sources in turn"},
    {"approximate", REAL, SETTING(each_source.approximate), "EPS",
     "with --each-source: a local push, to EPS for each edge", 0, 1},
    {0}}};

const command PAGERANK = {
    "pagerank", "GRAPH", "rank the nodes",
    "PageRank as NetworkX defines it, summing to 1, with a proved bound on its error.",
    "  spargo pagerank links.txt --top 10\n"
    "  spargo pagerank friends.csv --undirected --source ann -o ranks.csv\n"
    "  spargo pagerank friends.csv --each-source users.txt --top 10 --approximate 1e-5\n",
    {&FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run};
// clang-format on
