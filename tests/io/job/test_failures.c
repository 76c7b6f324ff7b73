/* Whole jobs, from files to a file, with each allocation failed and each report cancelled in turn.
 */
#include "core/error.h"
#include "tests/io/files.h"

#include <string.h>

typedef struct job {
    const char *graph_path, *graph_text; /* with no text, the graph is stored there first */
    spg_graph_options rules;
    const char *features_path, *features_text;
    const char *output;
} job;

static const job JOBS[] = {
    {"g.txt", "1 2\n2 5\n2 5\n", .output = "out.tsv"},
    {"g.txt", "1 2000000000\n", {.duplicates = SPG_DUPLICATES_SUM}, .output = "out.npy"},
    {"g.txt", "1.0 2 1\n2 1 3\n", {.undirected = true}, .output = "out.mtx"},
    {"g.csv",
     "source,target,type\na,é,Undirected\nc,a,Directed\n",
     {.bipartite = true},
     .output = "out.json"},
    {"g.mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n", .output = "out.csv"},
    {"g.graph", "2 1 1\n2 4\n1 4\n", .output = "out.tsv"},
    {"g.csv", ",p,q,r\np,0,1,2\nq,1,0,0\nr,0,1,0\n", .output = "out.tsv"},
    {"g.csv", "#user,item\n1,a\n2,b\n", .output = "out.tsv"},
    {"g.txt", "a b\n", {0}, "x.tsv", "id\tv\na\t1,2,3\nb\t4,5,6\n", "out.tsv"},
    {"g.gr", "p sp 2 1\na 1 2 3\n", .output = "out.tsv"},
    {"g.gml", "graph [ node [ id 1 label \"a\" ] edge [ source 1 target 1 weight 2 ] ]",
     .output = "out.tsv"},
    {"g.net", "*Vertices 2\n1 a\n2 b\n*Arcs\n1 2 3\n*Edges\n2 2\n", .output = "out.tsv"},
    {"g.graphml",
     "<graphml><key id='w' attr.name='weight'/><graph><edge source='a' target='b'><data "
     "key='w'>2</data></edge></graph></graphml>",
     .output = "out.tsv"},
    {"g.adjlist", "a b c\nd\n", .output = "out.tsv"},
    {"g.spg", NULL, {.reverse = true}, .output = "out.tsv"},
    {"g.npz", NULL, .output = "out.tsv"},
    {"g.npy", NULL, .output = "out.tsv"},
    {"g.txt", "a b\n", {0}, "x.csv", "node,x,label\nb,1,p\nc,2,q\na,3,r\n", "out.npy"},
    {"g.txt", "0 1 2\n0 1 3\n1 0 4\n", {.undirected = true}, "x.txt", "1\n2\n", "out.tsv"},
    {"g.txt", "0 1\n0 1\n", {.duplicates = SPG_DUPLICATES_KEEP}, "x.txt", "1\n2\n", "out.tsv"},
    {"g.txt", "3 1\n", {0}, "x.txt", "3 0.5\n2 1\n1 4\n", "out.json"},
    {"g.txt",
     "0 2\n",
     {0},
     "x.mtx",
     "%%MatrixMarket matrix coordinate real general\n3 2 1\n1 2 5\n",
     "out.tsv"},
};

static spg_status work_on_features(const job *what, const spg_graph *edges, spg_tensor **result,
                                   spg_names **rows)
{
    static const spg_aggregation OPS[] = {SPG_AGGREGATE_WEIGHTED_MEAN, SPG_AGGREGATE_MEDIAN,
                                          SPG_AGGREGATE_STD};
    spg_status status;
    spg_error *error = &test_error;
    spg_table *features = NULL;
    spg_graph *graph = NULL;
    spg_tensor *smooth = NULL, *hops = NULL;
    spg_propagate_options options = SPG_PROPAGATE_OPTIONS_INIT;
    options.method = SPG_METHOD_SIGN;
    options.row_normalize = true;
    SPG_TRY_OR_CLEANUP(spg_read_features(what->features_path, edges, NULL, &features, error));
    SPG_TRY_OR_CLEANUP(spg_graph_with_nodes(edges, spg_table_rows(features), &graph, error));
    SPG_TRY_OR_CLEANUP(spg_propagate(graph, spg_table_values(features), NULL, &smooth, error));
    SPG_TRY_OR_CLEANUP(spg_propagate(graph, smooth, &options, &hops, error));
    SPG_TRY_OR_CLEANUP(spg_aggregate(graph, hops, OPS, SPG_COUNT_OF(OPS), result, error));
    *rows = spg_names_retain(spg_graph_nodes(graph));
cleanup:
    spg_table_release(features), spg_graph_release(graph), spg_tensor_release(smooth),
        spg_tensor_release(hops);
    return status;
}

static spg_status run_job(void *argument)
{
    spg_status status;
    spg_error *error = &test_error;
    const job *what = argument;
    spg_graph_options rules = what->rules;
    rules.size = sizeof rules;
    rules.min_weight = -INFINITY;
    spg_read_graph_options options = SPG_READ_GRAPH_OPTIONS_INIT;
    options.graph = &rules;
    spg_graph *graph = NULL;
    spg_tensor *result = NULL;
    spg_names *rows = NULL;
    spg_table *table = NULL;
    if (!what->graph_text) {
        SPG_TRY_OR_CLEANUP(spg_read_graph("source.txt", NULL, &graph, error));
        SPG_TRY_OR_CLEANUP(spg_write_graph(what->graph_path, graph, NULL, error));
        spg_graph_release(graph);
        graph = NULL;
    }
    SPG_TRY_OR_CLEANUP(spg_read_graph(what->graph_path, &options, &graph, error));
    SPG_TRY_OR_CLEANUP(what->features_path ? work_on_features(what, graph, &result, &rows)
                                           : spg_pagerank(graph, NULL, &result, NULL, error));
    SPG_TRY_OR_CLEANUP(
        spg_table_create(result, rows ? rows : spg_graph_nodes(graph), NULL, &table, error));
    status = spg_write_table(what->output, table, NULL, error);
cleanup:
    spg_table_release(table), spg_names_release(rows), spg_tensor_release(result),
        spg_graph_release(graph);
    char *output = take_file(what->output, NULL);
    ck_assert_msg((strcmp(output, "old") == 0) == (status != SPG_OK),
                  "the output does not match the outcome");
    free(output);
    return status;
}

static job *set_up(int index)
{
    const job *what = &JOBS[index];
    put_file(what->graph_text ? what->graph_path : "source.txt",
             what->graph_text ? what->graph_text : "a b\nb c\n");
    if (what->features_path)
        put_file(what->features_path, what->features_text);
    put_file(what->output, "old");
    return (job *)what;
}

START_TEST(any_allocation_may_fail)
{
    assert_survives_allocation_failures(run_job, set_up(_i));
}
END_TEST

static bool count_down(const char *task, double fraction, void *reports_left)
{
    (void)task, (void)fraction;
    return --*(int *)reports_left >= 0;
}

START_TEST(any_report_may_cancel)
{
    job *what = set_up(_i);
    spg_status status = SPG_ERROR_CANCELLED;
    int allowed = 0, left;
    spg_set_progress_callback(count_down, &left);
    for (; status == SPG_ERROR_CANCELLED; allowed++) {
        left = allowed;
        status = run_job(what);
    }
    spg_set_progress_callback(NULL, NULL);
    ASSERT_OK(status);
    ck_assert_int_gt(allowed, 3);
}
END_TEST

void add_tests(TCase *tests)
{
    work_in_scratch_folders(tests);
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, SPG_COUNT_OF(JOBS));
    tcase_add_loop_test(tests, any_report_may_cancel, 0, SPG_COUNT_OF(JOBS));
}
