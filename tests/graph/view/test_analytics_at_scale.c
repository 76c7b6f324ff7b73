/* The analytics on teams of threads, on shapes that would make a careless method quadratic or
 * overflow its stack, and where memory runs out or the caller cancels. */
#include "tests/graph/sketch.h"

#include "core/random.h"
#include "graph/model/permutation.h"

typedef enum job {
    BFS,
    SSSP,
    WEAK,
    STRONG,
    CLUSTERING,
    COMMUNITIES,
    JOBS
} job;

static spg_status try_job(job which, const spg_graph *graph, int64_t source, spg_tensor **result)
{
    if (which == BFS || which == SSSP)
        return (which == BFS ? spg_bfs : spg_sssp)(graph, &source, 1, result, &test_error);
    if (which == WEAK || which == STRONG)
        return spg_components(graph, which == WEAK ? SPG_CONNECTION_WEAK : SPG_CONNECTION_STRONG,
                              result, &test_error);
    return which == CLUSTERING ? spg_clustering_coefficient(graph, result, NULL, &test_error)
                               : spg_communities(graph, NULL, result, &test_error);
}

static spg_tensor *run(job which, const spg_graph *graph, int64_t source)
{
    spg_tensor *result;
    ASSERT_OK(try_job(which, graph, source, &result));
    return result;
}

/* Lengths are uniform, or `wild`: a tenth zero, and the rest spread over 180 orders of magnitude.
 */
static double draw_length(int64_t edge, bool wild)
{
    const double unit = spg_random_unit(spg_random_stream(7, 0), edge);
    return !wild ? unit : unit < 0.1 ? 0 : ldexp(unit, (int)(600 * unit) - 300);
}

static spg_graph *with_lengths(spg_graph *pattern, bool wild)
{
    const int64_t edges = spg_graph_edge_count(pattern);
    spg_tensor *lengths;
    spg_sparse *matrix;
    spg_graph *graph;
    ASSERT_OK(spg_empty_vector(SPG_FLOAT64, edges, &lengths, &test_error));
    for (int64_t edge = 0; edge < edges; edge++)
        ((double *)spg_elements(lengths))[edge] = draw_length(edge, wild);
    ASSERT_OK(spg_sparse_with_values(adjacency_of(pattern), lengths, &matrix, &test_error));
    ASSERT_OK(spg_graph_from_adjacency(matrix, NULL, NULL, &graph, &test_error));
    spg_tensor_release(lengths), spg_sparse_release(matrix), spg_graph_release(pattern);
    return graph;
}

static spg_graph *shuffled(const spg_graph *graph, uint64_t seed)
{
    spg_tensor *order;
    spg_graph *result;
    ASSERT_OK(spg_randperm(SPG_INT64, spg_graph_node_count(graph), seed, &order, &test_error));
    ASSERT_OK(spg_graph_in_order(graph, order, &result, &test_error));
    spg_tensor_release(order);
    return result;
}

/* Each distance but the source's is the least that an in-edge offers. */
static void verify_distances(const spg_graph *graph, int64_t source, bool weighted,
                             spg_tensor *result)
{
    const spg_csr in = spg_csr_of(graph->in_edges);
    const double *distances = spg_elements(result), *lengths = in.values;
    int64_t wrong = 0, reached = 0;
    for (int64_t node = 0; node < in.rows; node++) {
        double least = node == source ? 0 : INFINITY;
        for (int64_t i = spg_row_start(&in, node); i < spg_row_start(&in, node + 1); i++)
            least = fmin(least, distances[spg_column_at(&in, i)] + (weighted ? lengths[i] : 1));
        wrong += distances[node] != least;
        reached += least < INFINITY;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_gt(reached, in.rows / 4);
    spg_tensor_release(result);
}

static int64_t some_source(const spg_graph *graph)
{
    const spg_csr in = spg_csr_of(graph->in_edges);
    return spg_column_at(&in, in.entries / 2);
}

static spg_graph *generate(int kind)
{
    spg_graph *graph;
    ASSERT_OK(kind == 0   ? spg_generate_kronecker(13, 16, 1, &graph, &test_error)
              : kind == 1 ? spg_generate_communities(70000, 30, 3, 0.1, 1, &graph, &test_error)
                          : spg_generate_grid(150, 200, &graph, &test_error));
    return graph;
}

START_TEST(threads_widths_and_stored_orders_give_the_same_bits)
{
    spg_graph *graph = with_lengths(generate(_i % 3), _i >= 3);
    const int64_t source = some_source(graph);
    verify_distances(graph, source, false, run(BFS, graph, source));
    verify_distances(graph, source, true, run(SSSP, graph, source));
    if (_i % 2)
        spg_narrow_index_limit = 0;
    spg_graph *other = shuffled(graph, _i);
    for (job which = 0; which < (_i < 3 ? JOBS : WEAK); which++) {
        spg_set_num_threads(1);
        spg_tensor *alone = run(which, graph, source);
        spg_set_num_threads(5);
        spg_tensor *together = run(which, other, source);
        assert_same_bits(alone, together);
        spg_tensor_release(alone), spg_tensor_release(together);
    }
    spg_graph_release(graph), spg_graph_release(other);
}
END_TEST

typedef enum shape {
    PATH_UP,
    PATH_DOWN,
    RING,
    STAR,   /* with edges both ways but to the last node */
    CYCLES, /* of three nodes, each with an edge on to the next */
    SHAPES
} shape;

enum {
    LONG = 3 * 50000
};

static spg_graph *build_shape(shape kind)
{
    static int64_t sources[2 * LONG], targets[2 * LONG];
    int64_t count = 0;
    for (int64_t node = 1; node < LONG; node++) {
        sources[count] = kind == STAR ? 0 : kind == PATH_DOWN ? node : node - 1;
        targets[count++] = kind == PATH_DOWN ? node - 1 : node;
        if (kind == RING   ? node == LONG - 1
            : kind == STAR ? node < LONG - 1
                           : kind == CYCLES && node % 3 == 2) {
            sources[count] = node;
            targets[count++] = kind == CYCLES ? node - 2 : 0;
        }
    }
    spg_graph *graph;
    ASSERT_OK(make_graph(count, sources, targets, NULL, NULL, &graph));
    return with_lengths(graph, kind != RING);
}

static double expected_on(shape kind, job which, int64_t node)
{
    if (which == CLUSTERING)
        return kind != CYCLES                                   ? 0
               : node % 3 == 1 || node == 0 || node == LONG - 1 ? 1.0 / 2
                                                                : 1.0 / 6;
    if (which == WEAK || kind == RING || (kind == STAR && node < LONG - 1))
        return 0;
    return (double)(kind == CYCLES ? node - node % 3 : node);
}

START_TEST(long_and_thin_shapes_are_solved)
{
    const shape kind = _i % SHAPES;
    const int64_t source = kind == PATH_DOWN ? LONG - 1 : 0;
    spg_graph *plain = build_shape(kind);
    spg_graph *graph = _i < SHAPES ? spg_graph_retain(plain) : shuffled(plain, _i);
    spg_set_num_threads(3);
    for (job which = WEAK; which <= CLUSTERING; which++) {
        spg_tensor *result = run(which, graph, 0);
        int64_t wrong = 0;
        for (int64_t node = 0; node < LONG; node++)
            wrong += cell_of(result, node, 0) != expected_on(kind, which, node);
        ck_assert_msg(wrong == 0, "job %d is wrong at %" PRId64 " nodes", which, wrong);
        spg_tensor_release(result);
    }
    verify_distances(plain, source, false, run(BFS, graph, source));
    verify_distances(plain, source, true, run(SSSP, graph, source));
    spg_graph_release(plain), spg_graph_release(graph);
}
END_TEST

/* Each node of a path is offered ever shorter paths, and all within one bucket: heavy edges that
 * lead nowhere are the majority, and make the buckets wide. */
START_TEST(a_trap_for_delta_stepping_is_solved)
{
    static int64_t sources[5 * LONG], targets[5 * LONG];
    static double lengths[5 * LONG];
    int64_t count = 0;
    for (int64_t node = 1; node < LONG; node++) {
        sources[count] = node - 1, targets[count] = node, lengths[count++] = 1;
        sources[count] = 0, targets[count] = LONG - node,
        lengths[count++] = 2.0 * (double)(LONG - node);
        for (int64_t back = 1; back <= 3 && back <= node; back++)
            sources[count] = node, targets[count] = node - back, lengths[count++] = 1e12;
    }
    spg_graph *graph;
    spg_graph_options shortest = SPG_GRAPH_OPTIONS_INIT;
    shortest.duplicates = SPG_DUPLICATES_MIN; /* the check below reads the matrix */
    ASSERT_OK(make_graph(count, sources, targets, lengths, &shortest, &graph));
    verify_distances(graph, 0, true, run(SSSP, graph, 0));
    spg_graph_release(graph);
}
END_TEST

typedef struct attempt {
    job which;
    const spg_graph *graph;
} attempt;

/* On a graph of its own, whose caches go with it. */
static spg_status attempt_job(void *argument)
{
    const attempt *self = argument;
    spg_graph *graph = NULL;
    spg_tensor *result = NULL;
    spg_status status =
        spg_graph_in_order(self->graph, self->graph->row_of_node, &graph, &test_error);
    if (status == SPG_OK)
        status = try_job(self->which, graph, spg_node_of_row(self->graph, some_source(self->graph)),
                         &result);
    spg_tensor_release(result), spg_graph_release(graph);
    return status;
}

static bool give_up(const char *task, double fraction, void *listener)
{
    (void)task, (void)fraction, (void)listener;
    return false;
}

START_TEST(jobs_survive_allocation_failures_and_cancelling)
{
    spg_graph *pattern;
    spg_tensor *result;
    ASSERT_OK(spg_generate_communities(300, 10, 2, 0.1, 1, &pattern, &test_error));
    spg_graph *plain = with_lengths(pattern, _i >= JOBS), *graph = shuffled(plain, 1);
    assert_survives_allocation_failures(attempt_job, &(attempt){_i % JOBS, graph});
    spg_set_progress_callback(give_up, NULL);
    ASSERT_FAILS(try_job(_i % JOBS, graph, 0, &result), SPG_ERROR_CANCELLED, "cancelled");
    spg_graph_release(plain), spg_graph_release(graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_widths_and_stored_orders_give_the_same_bits, 0, 6);
    tcase_add_loop_test(tests, long_and_thin_shapes_are_solved, 0, 2 * SHAPES);
    tcase_add_test(tests, a_trap_for_delta_stepping_is_solved);
    tcase_add_loop_test(tests, jobs_survive_allocation_failures_and_cancelling, 0, JOBS + SSSP + 1);
}
