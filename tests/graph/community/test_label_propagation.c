#include "tests/graph/example.h"

#include <string.h>

static void vote_once(double *labels)
{
    double chosen[NODES];
    for (int node = 0; node < NODES; node++) {
        int votes[NODES] = {0}, best = 0;
        for (int other = 0; other < NODES; other++)
            votes[(int)labels[other]] += has_edge(node, other) + has_edge(other, node);
        for (int label = 0; label < NODES; label++)
            best = votes[label] > votes[best] ? label : best;
        chosen[node] = votes[best] > 0 ? best : labels[node];
    }
    memcpy(labels, chosen, sizeof chosen);
}

START_TEST(labels_follow_the_votes)
{
    double labels[NODES];
    spg_communities_options options = SPG_COMMUNITIES_OPTIONS_INIT;
    draw_example(_i);
    for (int node = 0; node < NODES; node++)
        labels[node] = node;
    for (options.iterations = 0; options.iterations < 20; options.iterations++) {
        spg_tensor *result;
        ASSERT_OK(spg_communities(drawn.graph, options.iterations == 10 ? NULL : &options, &result,
                                  &test_error));
        expect_by_node(result, labels);
        vote_once(labels);
    }
    spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(labels_that_swing_are_known_after_any_number_of_iterations)
{
    spg_graph *graph;
    spg_tensor *result;
    const spg_communities_options options = {sizeof options, INT64_C(1000000000000) + _i};
    ASSERT_OK(make_graph(1, (int64_t[]){0}, (int64_t[]){1}, NULL, NULL, &graph));
    ASSERT_OK(spg_communities(graph, &options, &result, &test_error));
    ck_assert(cell_of(result, 0, 0) == _i && cell_of(result, 1, 0) == 1 - _i);
    spg_tensor_release(result), spg_graph_release(graph);
}
END_TEST

START_TEST(negative_iterations_are_refused)
{
    spg_tensor *result;
    draw_example(0);
    const spg_communities_options backwards = {sizeof backwards, -1};
    ASSERT_FAILS(spg_communities(drawn.graph, &backwards, &result, &test_error), SPG_ERROR_ARGUMENT,
                 "iterations");
    spg_graph_release(drawn.graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, labels_follow_the_votes, 0, EXAMPLES);
    tcase_add_loop_test(tests, labels_that_swing_are_known_after_any_number_of_iterations, 0, 2);
    tcase_add_test(tests, negative_iterations_are_refused);
}
