/* Graphs from tensors. */
#include "graph/model/edge_list.h"
#include "graph/model/graph.h"

#include "core/context.h"
#include "core/dtype.h"
#include "core/error.h"
#include "core/memory.h"

/* The caller's names, checked, or else `count` numbers from 0. */
static spg_status choose_nodes(const spg_names *given, int64_t count, spg_names **nodes,
                               spg_error *error)
{
    if (!given)
        return spg_names_range(0, count, nodes, error);
    SPG_TRY(spg_require_distinct_nodes(given, error));
    if (given->count != count)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "there are %" PRId64 " names for %" PRId64 " nodes", given->count, count);
    *nodes = spg_names_retain(given);
    return SPG_OK;
}

static spg_status check_edge_vectors(const spg_tensor *sources, const spg_tensor *targets,
                                     const spg_tensor *weights, spg_error *error)
{
    const spg_tensor *vectors[] = {sources, targets, weights ? weights : sources};
    for (size_t i = 0; i < SPG_COUNT_OF(vectors); i++)
        if (vectors[i]->geometry.dims != 1 || spg_size_of(vectors[i], 0) != spg_size_of(sources, 0))
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                            "sources, targets and weights must be vectors of one length");
    if (spg_dtype_category(sources->dtype) != SPG_CATEGORY_INTEGER ||
        spg_dtype_category(targets->dtype) != SPG_CATEGORY_INTEGER ||
        spg_dtype_is_complex(vectors[2]->dtype))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "sources and targets must be integers, and weights real");
    return SPG_OK;
}

static spg_status copy_vector(const spg_tensor *vector, spg_dtype dtype, void *elements,
                              spg_error *error)
{
    spg_storage *storage;
    spg_tensor *target = NULL;
    const spg_geometry geometry = {.dims = 1, .shape = {spg_size_of(vector, 0)}, .strides = {1}};
    SPG_TRY(spg_storage_borrow(elements, geometry.shape[0] * spg_dtype_size(dtype), NULL, NULL,
                               &storage, error));
    spg_status status = spg_tensor_over(storage, dtype, &geometry, &target, error);
    if (status == SPG_OK)
        status = spg_copy_into(target, vector, error);
    spg_tensor_release(target);
    spg_storage_release(storage);
    return status;
}

/* How many nodes the positions in a run call for, at most `most`. */
static spg_status count_nodes(spg_entry_run run, int64_t most, int64_t *count, spg_error *error)
{
    int64_t lowest = 0, highest = -1;
#pragma omp parallel for num_threads(spg_threads_for(run.count)) reduction(min       \
                                                                           : lowest) \
    reduction(max                                                                    \
              : highest)
    for (int64_t i = 0; i < run.count; i++) {
        const int64_t source = spg_index_at(run.rows, run.wide, i),
                      target = spg_index_at(run.columns, run.wide, i);
        lowest = spg_min_i64(lowest, spg_min_i64(source, target));
        highest = spg_max_i64(highest, spg_max_i64(source, target));
    }
    if (lowest < 0 || highest >= most)
        return SPG_FAIL(error, SPG_ERROR_INDEX,
                        "an edge has the end %" PRId64 ", which is not a node's position",
                        lowest < 0 ? lowest : highest);
    *count = highest + 1;
    return SPG_OK;
}

spg_status spg_graph_from_edges(const spg_tensor *sources, const spg_tensor *targets,
                                const spg_tensor *weights, const spg_names *nodes,
                                const spg_graph_options *options, spg_graph **result,
                                spg_error *error)
{
    spg_status status;
    spg_graph_options rules;
    SPG_TRY(spg_graph_options_read(options, &rules, error));
    SPG_TRY(check_edge_vectors(sources, targets, weights, error));
    const bool wide = sources->dtype == SPG_INT64 || targets->dtype == SPG_INT64;
    spg_edge_list edges = {.weighted = weights != NULL};
    spg_names *names = NULL;
    spg_entry_run run;
    int64_t count;
    SPG_TRY_OR_CLEANUP(spg_edge_list_new_run(&edges, spg_size_of(sources, 0), wide,
                                             weights ? sizeof(double) : 0, &run, error));
    SPG_TRY_OR_CLEANUP(copy_vector(sources, spg_index_dtype(wide), run.rows, error));
    SPG_TRY_OR_CLEANUP(copy_vector(targets, spg_index_dtype(wide), run.columns, error));
    if (weights)
        SPG_TRY_OR_CLEANUP(copy_vector(weights, SPG_FLOAT64, run.values, error));
    SPG_TRY_OR_CLEANUP(spg_edge_list_add_long_run(&edges, run, error));
    SPG_TRY_OR_CLEANUP(count_nodes(run, nodes ? nodes->count : INT64_MAX, &count, error));
    SPG_TRY_OR_CLEANUP(choose_nodes(nodes, nodes ? nodes->count : count, &names, error));
    const int64_t shape[] = {names->count, names->count};
    status = spg_graph_build(&edges, names, nodes && !rules.bipartite ? shape : NULL, &rules,
                             result, error);
cleanup:
    spg_names_release(names);
    spg_edge_list_clear(&edges);
    return status;
}

spg_status spg_graph_from_adjacency(const spg_sparse *adjacency, const spg_names *nodes,
                                    const spg_graph_options *options, spg_graph **result,
                                    spg_error *error)
{
    spg_status status;
    spg_graph_options rules;
    SPG_TRY(spg_require_on_host(adjacency, error));
    SPG_TRY(spg_graph_options_read(options, &rules, error));
    const spg_sparse_form *form = &adjacency->form;
    if (spg_sparse_dim(adjacency) != 2 || form->sparse_dims != 2 ||
        spg_dtype_is_complex(spg_sparse_dtype(adjacency)))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "an adjacency matrix has two sparse dims and real values");
    spg_edge_list edges = {0};

    spg_names *names = NULL;
    SPG_TRY_OR_CLEANUP(
        choose_nodes(nodes, spg_max_i64(form->shape[0], form->shape[1]), &names, error));
    SPG_TRY_OR_CLEANUP(
        spg_edge_list_add_sparse(&edges, adjacency, spg_needs_wide(names->count), error));
    status = spg_graph_build(&edges, names, form->shape, &rules, result, error);
cleanup:
    spg_edge_list_clear(&edges);
    spg_names_release(names);
    return status;
}
