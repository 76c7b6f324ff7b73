/* The order of Gauss-Seidel's sweeps, and its tiles. */
#include "formats/native/describe.h"
#include "graph/model/graph.h"
#include "graph/pagerank/schedule.h"
#include "tests/graph/sketch.h"

static spg_schedule schedule_of(const spg_graph *graph)
{
    spg_schedule schedule;
    const spg_csr csr = spg_csr_of(graph->in_edges);
    ASSERT_OK(spg_schedule_create(&csr, &schedule, &test_error));
    spg_schedule_release(&schedule);
    return schedule;
}

/* Each node links to nodes a little before it, as a paper cites older ones, or a little after. */
START_TEST(a_sweep_follows_the_edges_in_either_numbering)
{
    enum {
        NODES = 100000,
        EDGES = 6 * NODES
    };
    static int64_t sources[EDGES], targets[EDGES];
    int64_t passes[2];
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        for (int64_t i = 0; i < EDGES; i++) {
            const int64_t source = i / 6, target = source * (i * 7919 % 1000) / 1000;
            sources[i] = mirrored ? NODES - 1 - source : source;
            targets[i] = mirrored ? NODES - 1 - target : target;
        }
        spg_graph *graph;
        spg_tensor *ranks;
        spg_convergence convergence;
        ASSERT_OK(make_graph(EDGES, sources, targets, NULL, NULL, &graph));
        ck_assert(schedule_of(graph).backwards == !mirrored);
        ASSERT_OK(spg_pagerank(graph, NULL, &ranks, &convergence, &test_error));
        passes[mirrored] = convergence.iterations;
        spg_tensor_release(ranks), spg_graph_release(graph);
    }
    ck_assert_int_le(imaxabs(passes[0] - passes[1]), 2);
}
END_TEST

/* The graph has several panels, and hubs that stay out of them. */
START_TEST(tiles_give_the_ranks_in_as_few_passes_at_every_thread_count)
{
    spg_graph *graph;
    spg_tensor *ranks[3];
    spg_convergence convergence[3];
    ASSERT_OK(spg_generate_kronecker(18, 7, 1, &graph, &test_error));
    for (int i = 0; i < 3; i++) {
        spg_smallest_uncached = i == 0 ? INT64_MAX : 0;
        spg_set_num_threads(1 + i);
        ck_assert(schedule_of(graph).tiled == (i > 0));
        ASSERT_OK(spg_pagerank(graph, NULL, &ranks[i], &convergence[i], &test_error));
    }
    assert_same_bits(ranks[1], ranks[2]);
    ck_assert_int_le(convergence[1].iterations, convergence[0].iterations + 3);
    const double *plain = spg_elements(ranks[0]), *tiled = spg_elements(ranks[1]);
    double distance = 0;
    for (int64_t node = 0; node < spg_graph_node_count(graph); node++)
        distance += fabs(plain[node] - tiled[node]);
    ck_assert_double_le(distance, convergence[0].error_bound + convergence[1].error_bound);
    for (int i = 0; i < 3; i++)
        spg_tensor_release(ranks[i]);
    spg_graph_release(graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_sweep_follows_the_edges_in_either_numbering);
    tcase_add_test(tests, tiles_give_the_ranks_in_as_few_passes_at_every_thread_count);
}
