/* The C interfaces for retrieval, with each allocation failed in turn.
 * tests/python/test_retrieval.py compares their values with other libraries'. */
#include "core/error.h"
#include "formats/tensor/sparse.h"
#include "tests/graph/sketch.h"

enum {
    NODES = 12
};

typedef struct made {
    spg_tensor *tensors[7];
    spg_sparse *matrices[1];
} made;

/* On a ring, two nodes share a neighbour just if they are two steps apart. */
static spg_status find_similar(const spg_graph *ring, spg_tensor **t, spg_sparse **m)
{
    SPG_TRY(spg_similar_nodes(ring, 1, NULL, &t[0], &t[1], &t[2], &test_error));
    SPG_TRY(spg_score_pairs(ring, t[0], t[1], SPG_SIMILARITY_COSINE, &t[3], &test_error));
    ck_assert_int_eq(cell_of(t[1], 5, 0), 3);
    ck_assert_double_eq(cell_of(t[2], 5, 0), 1.0 / 3);
    ck_assert_double_eq(cell_of(t[3], 5, 0), 0.5);
    const spg_sparse *edges = adjacency_of(ring);
    SPG_TRY(spg_sparse_matmul_top(edges, edges, 2, edges, &m[0], &test_error));
    ck_assert_int_eq(spg_sparse_nnz(m[0]), 2 * (int64_t)NODES);
    return SPG_OK;
}

/* Each node's two neighbours are the seeds of a query, so the nearest on their side that is no seed
 * is three away. */
static spg_status rank_queries(const spg_graph *ring, spg_tensor **t)
{
    spg_personalized_options options = SPG_PERSONALIZED_OPTIONS_INIT;
    options.excludes_neighbors = true;
    options.side = SPG_SIDE_SAME;
    options.approximate = 1e-4;
    SPG_TRY(
        spg_rank_queries(ring, adjacency_of(ring), 5, &options, &t[0], &t[1], NULL, &test_error));
    ck_assert_int_eq(cell_of(t[0], 5, 0), 2);
    ck_assert_int_eq(cell_of(t[0], 5, 4), -1);
    return SPG_OK;
}

/* A node's own feature is its class, and its neighbours' the opposite. */
static spg_status choose_classifier(const spg_graph *ring, spg_tensor **t)
{
    int64_t labels[NODES];
    spg_propagate_options propagation = SPG_PROPAGATE_OPTIONS_INIT;
    spg_classify_options options = SPG_CLASSIFY_OPTIONS_INIT;
    double auc;
    for (int node = 0; node < NODES; node++)
        labels[node] = node % 2;
    SPG_TRY(spg_tensor_copy_from(labels, SPG_INT64, 1, &(int64_t){NODES}, &t[0], &test_error));
    SPG_TRY(spg_to_dtype(t[0], SPG_FLOAT32, &t[1], &test_error));
    SPG_TRY(spg_choose_classifier(ring, t[1], NULL, t[0], NULL, 2, 0, &propagation, &options, &t[2],
                                  &test_error));
    SPG_TRY(spg_auc(t[2], t[0], &auc, &test_error));
    ck_assert_double_eq(auc, 1);
    return SPG_OK;
}

static spg_status retrieve(void *ring)
{
    spg_status status;
    made all = {0};
    SPG_TRY_OR_CLEANUP(find_similar(ring, all.tensors, all.matrices));
    SPG_TRY_OR_CLEANUP(rank_queries(ring, all.tensors + 4));
    SPG_TRY_OR_CLEANUP(spg_embed(ring, NULL, &all.tensors[6], &test_error));
    ck_assert_int_eq(spg_tensor_shape(all.tensors[6])[1], 128);
cleanup:
    for (size_t i = 0; i < SPG_COUNT_OF(all.tensors); i++)
        spg_tensor_release(all.tensors[i]);
    spg_sparse_release(all.matrices[0]);
    return status;
}

static spg_status classify(void *ring)
{
    spg_tensor *tensors[3] = {NULL};
    const spg_status status = choose_classifier(ring, tensors);
    for (size_t i = 0; i < SPG_COUNT_OF(tensors); i++)
        spg_tensor_release(tensors[i]);
    return status;
}

static spg_graph *make_ring(void)
{
    int64_t sources[NODES], targets[NODES];
    spg_graph_options options = SPG_GRAPH_OPTIONS_INIT;
    spg_graph *ring;
    for (int node = 0; node < NODES; node++)
        sources[node] = node, targets[node] = (node + 1) % NODES;
    options.undirected = true;
    ASSERT_OK(make_graph(NODES, sources, targets, NULL, &options, &ring));
    return ring;
}

START_TEST(retrieval_on_a_ring)
{
    spg_narrow_index_limit = _i % 2 ? 0 : spg_narrow_index_limit;
    spg_graph *ring = make_ring();
    spg_status (*job)(void *) = _i < 2 ? retrieve : classify;
    ASSERT_OK(job(ring)); /* which fills the graph's caches */
    if (_i < 2)
        assert_survives_allocation_failures(job, ring);
    spg_graph_release(ring);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, retrieval_on_a_ring, 0, 3);
}
