#include "io/job/algorithms/algorithms.h"

static spg_status check(spg_job *job)
{
    const spg_settings *given = &job->given;
    if (given->personalize && given->sources.count > 0)
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "--source and --personalize both set the restart vector; give one");
    return spg_check_each_source(job);
}

static spg_status run(spg_job *job)
{
    if (job->given.each_source)
        return spg_rank_each_source(job);
    spg_pagerank_options *options = spg_own_options(job);
    spg_convergence convergence;
    SPG_TRY(spg_read_restart(job));
    options->personalization = job->restart;
    const spg_status outcome =
        spg_pagerank(job->graph, options, &job->result.values, &convergence, &job->error);
    if (outcome != SPG_OK && outcome != SPG_ERROR_NOT_CONVERGED)
        return outcome;
    spg_report(&job->log, "PageRank in %s, L1 error at most %.1e",
               spg_counted(convergence.iterations, "iteration").text, convergence.error_bound);
    SPG_TRY(spg_record(&job->log, "iterations", json_integer(convergence.iterations), &job->error));
    SPG_TRY(spg_record(&job->log, "error_bound", json_real(convergence.error_bound), &job->error));
    return outcome;
}

// clang-format off
#define OWN(field) SPG_OWN(spg_pagerank_settings, field)

static const spg_option_group OPTIONS = {"PageRank", (const spg_option[]){
    {"top", SPG_INTEGER, SPG_SETTING(top), "K", "only the K highest, descending", 1, SPG_UNBOUNDED},
    {"damping", SPG_REAL, OWN(options.damping), "D", "the chance of following an edge", 0, 1,
     .excludes_highest = true},
    {"tol", SPG_REAL, OWN(options.tolerance), "E", "the L1 error to prove", 0, 1,
     .excludes_lowest = true},
    {"max-iterations", SPG_INTEGER, OWN(options.max_iterations), "N",
     "then give the result as not converged", 1, SPG_UNBOUNDED},
    {"iterations", SPG_INTEGER, OWN(options.iterations), "N",
     "instead take exactly N plain steps from 1/n", 0, SPG_UNBOUNDED},
    {"source", SPG_WORDS, SPG_SETTING(sources), "NODE", .help = "restart here; there may be several"},
    {"personalize", SPG_INPUT, SPG_SETTING(personalize), "FILE",
     .help = "restart by these rows of node, weight"},
    {"plot", SPG_TEXT, SPG_SETTING(plot), "FILE.svg",
     .help = "draw the ranking; the top 20 without --top"},
    {"each-source", SPG_INPUT, SPG_SETTING(each_source), "FILE",
     .help = "the --top nodes from each of these sources or queries"},
    {"approximate", SPG_REAL, OWN(approximate), "EPS",
     "with --each-source: a local push, to EPS for each edge", 0, 1, .excludes_lowest = true},
    {"exclude", SPG_CHOICE, SPG_SETTING(exclude), "neighbors",
     "with --each-source: not the source, nor what it links to", .lowest = 1},
    {"side", SPG_CHOICE, OWN(side), "same|other",
     "with --each-source: only that side of a bipartite graph", .lowest = SPG_SIDE_SAME},
    {0}}};

const spg_algorithm SPG_PAGERANK_ALGORITHMS[] = {
    {"pagerank", "rank the nodes",
     "PageRank as NetworkX defines it, summing to 1, with a proved bound on its error.",
     "  spargo pagerank links.txt --top 10\n"
     "  spargo pagerank friends.csv --undirected --source ann -o ranks.csv\n"
     "  spargo pagerank friends.csv --each-source users.txt --top 10 --approximate 1e-5\n",
     run, {&OPTIONS}, SPG_DEFAULTS(spg_pagerank_settings, {SPG_PAGERANK_OPTIONS_INIT, 0}),
     .weights = SPG_WEIGHTS_NONNEGATIVE, .column = "pagerank", .measure = "PageRank",
     .is_ranked = true, .check = check},
    {0}};
// clang-format on
