/* Attention, the propagator, subgraphs and sampling, against a sketch's dense matrix. */
#include "tests/graph/sketch.h"

#include "graph/model/permutation.h"

static spg_tensor *list_of(const int64_t *nodes, int64_t count)
{
    spg_tensor *list;
    ASSERT_OK(spg_tensor_copy_from(nodes, SPG_INT64, 1, &count, &list, &test_error));
    return list;
}

static spg_tensor *noise(int64_t rows, int64_t columns, uint64_t seed)
{
    spg_tensor *matrix;
    ASSERT_OK(spg_rand(SPG_FLOAT64, 2, (int64_t[]){rows, columns}, seed, &matrix, &test_error));
    return matrix;
}

static void shuffle(spg_graph **graph)
{
    spg_tensor *order;
    spg_graph *plain = *graph;
    ASSERT_OK(spg_randperm(SPG_INT64, plain->nodes->count, 5, &order, &test_error));
    ASSERT_OK(spg_graph_in_order(plain, order, graph, &test_error));
    spg_tensor_release(order);
    spg_graph_release(plain);
}

enum {
    VARIANTS = 8
};

/* Weighted or not, with either index width, and reordered or not. */
static void draw_variant(int variant, sketch *drawn)
{
    spg_narrow_index_limit = variant & 2 ? 0 : spg_narrow_index_limit;
    draw_sketch(variant, variant & 1, drawn);
    if (variant & 4)
        shuffle(&drawn->graph);
}

/* NaN where there is no entry. */
static double entry_of(const spg_sparse *matrix, int64_t row, int64_t column)
{
    const spg_csr csr = spg_csr_of(matrix);
    const int64_t entry = spg_csr_find(&csr, row, column);
    return entry < 0 ? NAN : cell_of(matrix->values, entry, 0);
}

static void assert_induced(const sketch *drawn, const spg_graph *part, const spg_tensor *nodes)
{
    const int64_t *kept = spg_elements(nodes), count = spg_tensor_numel(nodes);
    ck_assert_int_eq(spg_graph_node_count(part), count);
    for (int64_t i = 0; i < count; i++) {
        spg_name_buffer buffer;
        ck_assert_int_eq(strtol(spg_names_at(part->nodes, i, &buffer), NULL, 10), kept[i]);
        for (int64_t j = 0; j < count; j++) {
            const double weight = entry_of(part->in_edges, i, j);
            ck_assert(drawn->has[kept[i]][kept[j]] ? weight == drawn->weight[kept[i]][kept[j]]
                                                   : isnan(weight));
        }
    }
}

START_TEST(a_subgraph_has_the_edges_between_its_nodes)
{
    sketch drawn;
    draw_variant(_i, &drawn);
    const int64_t kept[] = {30, 4, 17, 0, 9, 22, 5, 39, 11, 12, 13, 8};
    for (int64_t count = 0; count <= 12; count += 4) {
        spg_graph *part;
        spg_tensor *nodes = list_of(kept, count);
        ASSERT_OK(spg_subgraph(drawn.graph, nodes, &part, &test_error));
        assert_induced(&drawn, part, nodes);
        spg_tensor_release(nodes);
        spg_graph_release(part);
    }
    spg_graph_release(drawn.graph);
}
END_TEST

static int64_t list_within_two_hops(const sketch *drawn, spg_direction direction, int64_t *nodes)
{
    bool met[SKETCH_NODES] = {[20] = true, [7] = true};
    int64_t count = 0;
    nodes[count++] = 20;
    nodes[count++] = 7;
    for (int64_t hop = 0, known = count; hop < 2; hop++, known = count)
        for (int64_t node = 0; node < SKETCH_NODES; node++)
            for (int64_t i = 0; i < known && !met[node]; i++) {
                met[node] = (direction != SPG_DIRECTION_OUT && drawn->has[nodes[i]][node]) ||
                            (direction != SPG_DIRECTION_IN && drawn->has[node][nodes[i]]);
                if (met[node])
                    nodes[count++] = node;
            }
    return count;
}

START_TEST(k_hops_list_the_seeds_and_then_each_hop)
{
    sketch drawn;
    draw_variant(_i, &drawn);
    spg_tensor *seeds = list_of((int64_t[]){20, 7, 20}, 3);
    for (spg_direction way = SPG_DIRECTION_IN; way <= SPG_DIRECTION_BOTH; way++) {
        int64_t met[SKETCH_NODES];
        spg_graph *part;
        spg_tensor *nodes, *expected = list_of(met, list_within_two_hops(&drawn, way, met));
        ASSERT_OK(spg_k_hop_subgraph(drawn.graph, seeds, 2, way, &part, &nodes, &test_error));
        assert_same_bits(nodes, expected);
        assert_induced(&drawn, part, nodes);
        spg_tensor_release(nodes), spg_tensor_release(expected);
        spg_graph_release(part);
    }
    spg_tensor_release(seeds);
    spg_graph_release(drawn.graph);
}
END_TEST

static void assert_sampled(const sketch *drawn, const spg_sparse *block, const int64_t *nodes,
                           int64_t fanout)
{
    for (int64_t i = 0; i < block->form.shape[0]; i++) {
        int64_t degree = 0, found = 0;
        for (int64_t source = 0; source < SKETCH_NODES; source++)
            degree += drawn->has[nodes[i]][source];
        for (int64_t j = 0; j < block->form.shape[1]; j++) {
            const double weight = entry_of(block, i, j);
            found += !isnan(weight);
            ck_assert(isnan(weight) || (drawn->has[nodes[i]][nodes[j]] &&
                                        weight == drawn->weight[nodes[i]][nodes[j]]));
        }
        ck_assert_int_eq(found, fanout < 0 ? degree : spg_min_i64(degree, fanout));
    }
}

START_TEST(blocks_chain_and_hold_true_edges)
{
    sketch drawn;
    draw_variant(_i, &drawn);
    const int64_t fanouts[] = {2, 0, 3, -1};
    spg_tensor *seeds = list_of((int64_t[]){20, 0, 7}, 3), *nodes;
    spg_sparse *blocks[4];
    ASSERT_OK(
        spg_sample_neighbors(drawn.graph, seeds, fanouts, 4, NULL, &nodes, blocks, &test_error));
    int64_t met = 3;
    for (int hop = 0; hop < 4; hop++) {
        ck_assert_int_eq(blocks[hop]->form.shape[0], met);
        assert_sampled(&drawn, blocks[hop], spg_elements(nodes), fanouts[hop]);
        met = blocks[hop]->form.shape[1];
        spg_sparse_release(blocks[hop]);
    }
    ck_assert_int_eq(spg_tensor_numel(nodes), met);
    ck_assert(cell_of(nodes, 0, 0) == 20 && cell_of(nodes, 2, 0) == 7);
    spg_tensor_release(seeds), spg_tensor_release(nodes);
    spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(draws_are_even)
{
    enum {
        LEAVES = 60,
        ROUNDS = 3000
    };
    const int64_t fanout = _i ? 40 : 6; /* one for each way to draw */
    int64_t leaves[LEAVES], hub[LEAVES] = {0}, counts[LEAVES + 1] = {0};
    for (int64_t i = 0; i < LEAVES; i++)
        leaves[i] = 1 + i;
    spg_graph *star;
    spg_tensor *seeds = list_of(hub, 1), *nodes;
    spg_sampling_options options = SPG_SAMPLING_OPTIONS_INIT;
    ASSERT_OK(make_graph(LEAVES, leaves, hub, NULL, NULL, &star));
    for (; options.seed < ROUNDS; options.seed++) {
        spg_sparse *block;
        ASSERT_OK(
            spg_sample_neighbors(star, seeds, &fanout, 1, &options, &nodes, &block, &test_error));
        for (int64_t i = 1; i < spg_tensor_numel(nodes); i++)
            counts[(int64_t)cell_of(nodes, i, 0)]++;
        spg_tensor_release(nodes), spg_sparse_release(block);
    }
    const double chance = (double)fanout / LEAVES;
    for (int64_t leaf = 1; leaf <= LEAVES; leaf++)
        ck_assert_double_eq_tol((double)counts[leaf], ROUNDS * chance,
                                4.5 * sqrt(ROUNDS * chance * (1 - chance)));
    spg_tensor_release(seeds);
    spg_graph_release(star);
}
END_TEST

START_TEST(a_sample_depends_on_neither_threads_nor_storage)
{
    spg_graph *graph;
    spg_tensor *seeds = list_of((int64_t[]){1, 2, 3}, 3), *nodes[2];
    spg_sparse *blocks[2][5];
    ASSERT_OK(spg_generate_communities(20000, 100, 12, 0.9, 1, &graph, &test_error));
    for (int run = 0; run < 2; run++) {
        spg_set_num_threads(run ? 4 : 1);
        ASSERT_OK(spg_sample_neighbors(graph, seeds, (int64_t[]){9, 9, 9, 9, 9}, 5, NULL,
                                       &nodes[run], blocks[run], &test_error));
        shuffle(&graph);
    }
    assert_same_bits(nodes[0], nodes[1]);
    for (int hop = 0; hop < 5; hop++) {
        assert_same_bits(blocks[0][hop]->indices, blocks[1][hop]->indices);
        spg_sparse_release(blocks[0][hop]), spg_sparse_release(blocks[1][hop]);
    }
    spg_tensor_release(seeds), spg_tensor_release(nodes[0]), spg_tensor_release(nodes[1]);
    spg_graph_release(graph);
}
END_TEST

static double dot_of(const spg_tensor *a, const spg_tensor *b)
{
    double sum = 0;
    for (int64_t i = 0; i < spg_tensor_numel(a); i++)
        sum += ((double *)spg_elements(a))[i] * ((double *)spg_elements(b))[i];
    return sum;
}

START_TEST(a_propagator_repeats_propagate_and_has_a_transpose)
{
    sketch drawn;
    draw_variant(_i, &drawn);
    spg_propagator_options options = SPG_PROPAGATOR_OPTIONS_INIT;
    spg_propagate_options whole = SPG_PROPAGATE_OPTIONS_INIT;
    spg_propagator *forward, *backward;
    options.dtype = SPG_FLOAT64;
    options.norm = whole.norm = (spg_normalization)(_i / 2);
    ASSERT_OK(spg_propagator_create(drawn.graph, &options, &forward, &test_error));
    options.transpose = true;
    ASSERT_OK(spg_propagator_create(drawn.graph, &options, &backward, &test_error));
    for (whole.hops = 0; whole.hops < 4; whole.hops++) {
        spg_tensor *x = noise(SKETCH_NODES, 1 + whole.hops, 1), *expected, *found, *back;
        spg_tensor *y = noise(SKETCH_NODES, 1 + whole.hops, 2);
        ASSERT_OK(spg_propagate(drawn.graph, x, &whole, &expected, &test_error));
        ASSERT_OK(spg_propagator_apply(forward, x, whole.hops, &found, &test_error));
        ASSERT_OK(spg_propagator_apply(backward, y, whole.hops, &back, &test_error));
        assert_same_bits(found, expected);
        ck_assert_double_eq_tol(dot_of(y, found), dot_of(back, x), 1e-9);
        ASSERT_OK(spg_propagator_apply_into(x, forward, x, whole.hops, &test_error));
        assert_same_bits(x, expected);
        spg_tensor_release(x), spg_tensor_release(y), spg_tensor_release(expected);
        spg_tensor_release(found), spg_tensor_release(back);
    }
    spg_graph_release(drawn.graph);
    spg_propagator_release(forward), spg_propagator_release(backward);
}
END_TEST

START_TEST(attention_follows_its_definition)
{
    sketch drawn;
    draw_variant(_i, &drawn);
    spg_sparse *edges, *weights;
    spg_tensor *queries = noise(SKETCH_NODES, 1, 1), *keys = noise(SKETCH_NODES, 1, 2), *sums;
    spg_tensor *values = noise(SKETCH_NODES, 3, 3);
    ASSERT_OK(spg_sparse_transpose(adjacency_of(drawn.graph), 0, 1, &edges, &test_error));
    ASSERT_OK(spg_attention(edges, queries, keys, values, NULL, &sums, &weights, &test_error));
    for (int64_t v = 0; v < SKETCH_NODES; v++) {
        double terms[SKETCH_NODES], total = 0, sum = 0;
        for (int64_t u = 0; u < SKETCH_NODES; u++)
            total += terms[u] = drawn.has[v][u] * exp(cell_of(queries, v, 0) * cell_of(keys, u, 0));
        for (int64_t u = 0; u < SKETCH_NODES; u++)
            if (drawn.has[v][u]) {
                ck_assert_double_eq_tol(entry_of(weights, v, u), terms[u] / total, 1e-14);
                sum += terms[u] / total * cell_of(values, u, 2);
            }
        ck_assert_double_eq_tol(cell_of(sums, v, 2), sum, 1e-14);
    }
    ASSERT_FAILS(spg_attention(edges, queries, values, values, NULL, &sums, NULL, &test_error),
                 SPG_ERROR_ARGUMENT, "a key has 3");
    spg_tensor_release(queries), spg_tensor_release(keys), spg_tensor_release(values);
    spg_tensor_release(sums), spg_sparse_release(edges), spg_sparse_release(weights);
    spg_graph_release(drawn.graph);
}
END_TEST

START_TEST(bad_nodes_are_named)
{
    sketch drawn;
    draw_variant(0, &drawn);
    spg_graph *part;
    spg_tensor *twice = list_of((int64_t[]){3, 5, 3}, 3), *past = list_of((int64_t[]){40}, 1),
               *nodes;
    ASSERT_FAILS(spg_subgraph(drawn.graph, twice, &part, &test_error), SPG_ERROR_ARGUMENT,
                 "nodes[0] and nodes[2]");
    ASSERT_FAILS(
        spg_k_hop_subgraph(drawn.graph, past, 1, SPG_DIRECTION_IN, &part, NULL, &test_error),
        SPG_ERROR_INDEX, "seeds[0] is 40");
    ASSERT_FAILS(
        spg_sample_neighbors(drawn.graph, past, &(int64_t){-2}, 1, NULL, &nodes, NULL, &test_error),
        SPG_ERROR_ARGUMENT, "fan-out");
    spg_tensor_release(twice), spg_tensor_release(past);
    spg_graph_release(drawn.graph);
}
END_TEST

static spg_status use_every_block(void *graph)
{
    spg_tensor *seeds = NULL, *nodes = NULL, *x = NULL, *heads = NULL, *sums = NULL, *y = NULL;
    spg_sparse *blocks[2] = {0}, *weights = NULL, *softer = NULL;
    spg_graph *part = NULL;
    spg_propagator *hop = NULL;
    spg_error *error = &test_error;
    const int64_t shape[] = {SKETCH_NODES, 2, 3};
    const spg_sparse *edges = ((spg_graph *)graph)->in_edges;
    spg_status status;
    (void)((status =
                spg_tensor_copy_from(&(int64_t){20}, SPG_INT64, 1, &(int64_t){1}, &seeds, error)) ||
           (status = spg_k_hop_subgraph(graph, seeds, 2, SPG_DIRECTION_IN, &part, NULL, error)) ||
           (status =
                spg_sample_neighbors(graph, seeds, &shape[1], 2, NULL, &nodes, blocks, error)) ||
           (status = spg_zeros(SPG_FLOAT32, 3, shape, &heads, error)) ||
           (status = spg_attention(edges, heads, heads, heads, NULL, &sums, &weights, error)) ||
           (status = spg_edge_softmax(weights, &softer, error)) ||
           (status = spg_zeros(SPG_FLOAT32, 2, shape, &x, error)) ||
           (status = spg_propagator_create(graph, NULL, &hop, error)) ||
           (status = spg_propagator_apply(hop, x, 2, &y, error)) ||
           (status = spg_propagator_apply_into(x, hop, x, 2, error)));
    spg_tensor_release(seeds), spg_tensor_release(nodes), spg_tensor_release(x);
    spg_tensor_release(heads), spg_tensor_release(sums), spg_tensor_release(y);
    spg_sparse_release(blocks[0]), spg_sparse_release(blocks[1]);
    spg_sparse_release(weights), spg_sparse_release(softer);
    spg_graph_release(part), spg_propagator_release(hop);
    return status;
}

START_TEST(allocation_failures_are_survived)
{
    sketch drawn;
    draw_variant(1, &drawn);
    ASSERT_OK(use_every_block(drawn.graph)); /* fills the graph's caches */
    assert_survives_allocation_failures(use_every_block, drawn.graph);
    spg_graph_release(drawn.graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_subgraph_has_the_edges_between_its_nodes, 0, VARIANTS);
    tcase_add_loop_test(tests, k_hops_list_the_seeds_and_then_each_hop, 0, VARIANTS);
    tcase_add_loop_test(tests, blocks_chain_and_hold_true_edges, 0, VARIANTS);
    tcase_add_loop_test(tests, draws_are_even, 0, 2);
    tcase_add_test(tests, a_sample_depends_on_neither_threads_nor_storage);
    tcase_add_loop_test(tests, a_propagator_repeats_propagate_and_has_a_transpose, 0, VARIANTS);
    tcase_add_loop_test(tests, attention_follows_its_definition, 0, VARIANTS);
    tcase_add_test(tests, bad_nodes_are_named);
    tcase_add_test(tests, allocation_failures_are_survived);
}
