#include "graph/model/graph.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/model/permutation.h"

spg_status spg_graph_assemble(const spg_sparse *in_edges, const spg_names *nodes,
                              spg_graph **result, spg_error *error)
{
    spg_status status;
    spg_tensor *weights = NULL;
    spg_graph *graph = spg_alloc(1, sizeof *graph);
    if (!graph)
        return spg_out_of_memory(error);
    *graph = (spg_graph){.references = 1, .nodes = spg_names_retain(nodes)};
    SPG_TRY_OR_CLEANUP(spg_tensor_frozen(in_edges->values, &weights, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_assemble(&in_edges->form, in_edges->offsets, in_edges->indices,
                                           weights, &graph->in_edges, error));
    SPG_TRY_OR_CLEANUP(spg_matrix_transpose(graph->in_edges, &graph->adjacency, error));
    *result = spg_graph_retain(graph);
cleanup:
    spg_tensor_release(weights);
    spg_graph_release(graph);
    return status;
}

spg_status spg_graph_with_in_edges(const spg_graph *graph, const spg_sparse *in_edges,
                                   spg_graph **result, spg_error *error)
{
    SPG_TRY(spg_graph_assemble(in_edges, graph->nodes, result, error));
    (*result)->node_of_row = spg_tensor_retain(graph->node_of_row);
    (*result)->row_of_node = spg_tensor_retain(graph->row_of_node);
    (*result)->undirected = graph->undirected;
    (*result)->nodes_declared = graph->nodes_declared;
    (*result)->columns = spg_edge_columns_retain(graph->columns);
    return SPG_OK;
}

spg_status spg_cached_view(const spg_graph *graph, const _Atomic(spg_graph *) *cache,
                           spg_derive_fn derive, const spg_graph **view, spg_error *error)
{
    _Atomic(spg_graph *) *slot = (_Atomic(spg_graph *) *)cache;
    if (!*slot) {
        spg_graph *built, *absent = NULL;
        SPG_TRY(derive(graph, &built, error));
        if (!atomic_compare_exchange_strong(slot, &absent, built))
            spg_graph_release(built); /* another thread was first */
    }
    *view = *slot;
    return SPG_OK;
}

spg_graph *spg_graph_retain(const spg_graph *graph)
{
    spg_graph *shared = (spg_graph *)graph;
    if (shared)
        atomic_fetch_add(&shared->references, 1);
    return shared;
}

void spg_clear_order_cache(spg_order_cache *cache)
{
    spg_cache_order *order = atomic_exchange(cache, NULL);
    if (!order)
        return;
    spg_tensor_release(order->row_at_place);
    spg_tensor_release(order->place_of_row);
    spg_sparse_release(order->matrix);
    spg_free(order);
}

void spg_graph_release(spg_graph *graph)
{
    if (!graph || atomic_fetch_sub(&graph->references, 1) > 1)
        return;
    for (int kind = 0; kind < SPG_DEGREE_KINDS; kind++)
        spg_tensor_release(graph->degrees[kind]);
    spg_tensor_release(graph->node_of_row);
    spg_tensor_release(graph->row_of_node);
    spg_graph_release(graph->in_node_order);
    spg_graph_release(graph->messages);
    spg_graph_release(graph->lengths);
    spg_sparse_release(graph->table.edges);
    spg_edge_columns_release(&graph->columns);
    spg_sparse_release(graph->out_edges);
    spg_clear_order_cache(&graph->order);
    spg_names_release(graph->nodes);
    spg_sparse_release(graph->adjacency);
    spg_sparse_release(graph->in_edges);
    spg_free(graph);
}

int64_t spg_graph_node_count(const spg_graph *graph)
{
    return graph->nodes->count;
}

int64_t spg_graph_edge_count(const spg_graph *graph)
{
    return spg_sparse_nnz(graph->adjacency);
}

bool spg_graph_is_weighted(const spg_graph *graph)
{
    return !spg_sparse_is_pattern(graph->adjacency);
}

const spg_names *spg_graph_nodes(const spg_graph *graph)
{
    return graph->nodes;
}

spg_status spg_graph_adjacency(const spg_graph *graph, spg_sparse **result, spg_error *error)
{
    SPG_TRY(spg_in_node_order(graph, &graph, error));
    *result = spg_sparse_retain(graph->adjacency);
    return SPG_OK;
}

spg_status spg_cached_out_edges(const spg_graph *graph, const spg_sparse **out_edges,
                                spg_error *error)
{
    static const spg_sparse_target BY_SOURCE = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);
    _Atomic(spg_sparse *) *cache = &((spg_graph *)graph)->out_edges;
    if (!graph->undirected && !*cache) {
        spg_sparse *built, *absent = NULL;
        SPG_TRY(spg_sparse_convert(graph->adjacency, &BY_SOURCE, &built, error));
        if (!atomic_compare_exchange_strong(cache, &absent, built))
            spg_sparse_release(built); /* another thread was first */
    }
    *out_edges = graph->undirected ? graph->in_edges : *cache;
    return SPG_OK;
}

spg_status spg_require_weights_within(const spg_graph *graph, double lowest, double highest,
                                      const char *remedy, spg_error *error)
{
    const spg_csr csr = spg_csr_of(graph->in_edges);
    const double *weights = csr.values;
    if (!weights)
        return SPG_OK;
    int64_t first = csr.entries;
#pragma omp parallel for num_threads(spg_threads_for(csr.entries)) reduction(min : first)
    for (int64_t entry = 0; entry < csr.entries; entry++)
        if (!(weights[entry] >= lowest && weights[entry] <= highest) && entry < first)
            first = entry;
    if (first == csr.entries)
        return SPG_OK;
    const int64_t target = spg_row_of_entry(&csr, first);
    spg_name_buffer buffers[2];
    const spg_text from = spg_names_text(
        graph->nodes, spg_node_of_row(graph, spg_column_at(&csr, first)), &buffers[0]);
    const spg_text to = spg_names_text(graph->nodes, spg_node_of_row(graph, target), &buffers[1]);
    return SPG_FAIL(error, SPG_ERROR_INPUT, "the edge from \"%.*s\" to \"%.*s\" weighs %g; %s",
                    SPG_QUOTED(from), SPG_QUOTED(to), weights[first], remedy);
}

spg_status spg_require_distinct_nodes(const spg_names *nodes, spg_error *error)
{
    const int64_t repeat = spg_names_first_repeat(nodes);
    spg_name_buffer buffer;
    return repeat < 0 ? SPG_OK
                      : SPG_FAIL(error, SPG_ERROR_INPUT, "the node \"%.80s\" is listed twice",
                                 spg_names_at(nodes, repeat, &buffer));
}

spg_status spg_hand_over_facts(const spg_graph_facts *found, spg_graph_facts *facts,
                               spg_error *error)
{
    const size_t size = facts->size;
    if (size < sizeof size || size > sizeof *found)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "start the facts from SPG_GRAPH_FACTS_INIT of this spargo or an older one");
    memcpy(facts, found, size);
    facts->size = size;
    return SPG_OK;
}
