#include "io/job/algorithms/algorithms.h"

enum {
    USUAL_TOP = 10
};

static spg_status check(spg_job *job)
{
    spg_settings *given = &job->given;
    if (given->pairs && (given->each_source || given->top || given->exclude || given->only))
        return SPG_FAIL(
            &job->error, SPG_ERROR_ARGUMENT,
            "--pairs scores every given pair, so it takes no sources, --top, --exclude or --only");
    if (given->output && spg_is_matrix_path(given->output))
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "each row has two names, so --output takes a table, such as .csv");
    given->top = given->top || given->pairs ? given->top : USUAL_TOP;
    return SPG_OK;
}

static spg_status score(spg_job *job, spg_tensor **sources, spg_tensor **nodes, spg_tensor **scores)
{
    spg_similar_options *options = spg_own_options(job);
    if (job->queries)
        return SPG_FAIL(
            &job->error, SPG_ERROR_INPUT,
            "similar takes a list of sources; queries of several seeds are for pagerank");
    if (job->targets) {
        *sources = spg_tensor_retain(job->sources);
        *nodes = spg_tensor_retain(job->targets);
        return spg_score_pairs(job->graph, *sources, *nodes, options->metric, scores, &job->error);
    }
    options->excludes_neighbors = job->given.exclude;
    options->sources = job->sources;
    options->among = job->only;
    return spg_similar_nodes(job->graph, job->given.top, options, sources, nodes, scores,
                             &job->error);
}

static spg_status run(spg_job *job)
{
    spg_status status;
    spg_tensor *sources = NULL, *nodes = NULL, *scores = NULL;
    SPG_TRY_OR_CLEANUP(score(job, &sources, &nodes, &scores));
    spg_report(&job->log, "%s by %s", spg_counted(spg_tensor_numel(scores), "pair").text,
               spg_format_option((*job->algorithm->groups)->options, &job->given).text);
    spg_enter_phase(&job->log, SPG_PHASE_WRITE);
    job->result.key = "source";
    status = spg_lay_out_pairs(job, spg_shown_nodes(job), sources, nodes, scores, "score");
cleanup:
    spg_tensor_release(sources);
    spg_tensor_release(nodes);
    spg_tensor_release(scores);
    return status;
}

// clang-format off
static const spg_option_group OPTIONS = {"Similarity", (const spg_option[]){
    {"metric", SPG_CHOICE, SPG_OWN(spg_similar_options, metric), "jaccard|cosine|common|adamic-adar",
     .help = "how the shared neighbours count"},
    {"top", SPG_INTEGER, SPG_SETTING(top), "K", "the K best for each source (10)", 1, SPG_UNBOUNDED},
    {"each-source", SPG_INPUT, SPG_SETTING(each_source), "FILE", .help = "only these sources"},
    {"exclude", SPG_CHOICE, SPG_SETTING(exclude), "neighbors", "not the nodes that a source is linked to", .lowest = 1},
    {"pairs", SPG_INPUT, SPG_SETTING(pairs), "FILE", .help = "instead score each of these pairs"},
    {0}}};

const spg_algorithm SPG_SIMILARITY_ALGORITHMS[] = {
    {"similar", "list the nodes that share most neighbours with each",
     "Rows of source, node and score: each node's best others, with ties in node order and no score of\n"
     "0. Directions, weights, repeats and self-loops play no part.",
     "  spargo similar friends.csv --top 5 --exclude neighbors\n"
     "  spargo similar friends.csv --pairs candidates.csv --metric adamic-adar -o scores.csv\n",
     run, {&OPTIONS}, SPG_DEFAULTS(spg_similar_options, SPG_SIMILAR_OPTIONS_INIT),
     .weights = SPG_WEIGHTS_IGNORED, .returns = "A Table.", .check = check},
    {0}};
// clang-format on
