/* Graphs in NumPy's files: an edge_index, or an adjacency matrix. */
#include "io/formats/graph_file.h"

#include "core/context.h"
#include "core/dtype.h"
#include "core/error.h"
#include "io/formats/ids.h"
#include "io/formats/node_list.h"
#include "io/formats/write.h"

static spg_status add_sparse_edges(spg_graph_file *file, const spg_sparse *matrix, spg_error *error)
{
    const int64_t *shape = spg_sparse_shape(matrix);
    if (spg_dtype_is_complex(spg_sparse_dtype(matrix)))
        return SPG_FAIL(error, SPG_ERROR_INPUT, "complex values cannot weigh edges");
    SPG_TRY(spg_edge_list_add_sparse(&file->edges, matrix,
                                     spg_needs_wide(spg_max_i64(shape[0], shape[1])), error));
    file->edges.weighted &= spg_sparse_dtype(matrix) != SPG_BOOL;
    return SPG_OK;
}

spg_status spg_add_dense_edges(spg_graph_file *file, const spg_tensor *matrix, spg_error *error)
{
    spg_sparse *sparse;
    SPG_TRY(spg_sparse_from_dense(
        matrix, &(spg_sparse_target)SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR), &sparse, error));
    const spg_status status = add_sparse_edges(file, sparse, error);
    spg_sparse_release(sparse);
    return status;
}

/* An edge_index's dim of size 2: 0 as in PyTorch Geometric, or else 1. -1 for another array. */
static int dim_of_ends(const spg_tensor *array)
{
    if (array->geometry.dims != 2 || spg_dtype_category(array->dtype) != SPG_CATEGORY_INTEGER)
        return -1;
    return spg_size_of(array, 0) == 2 ? 0 : spg_size_of(array, 1) == 2 ? 1 : -1;
}

/* Sets the ends to the ids, or to their numbers in `ids` where some id needs more than 32 bits. */
static spg_status copy_ids(const spg_tensor *index, int ends_dim, spg_entry_run run,
                           spg_dictionary *ids, spg_error *error)
{
    const int64_t *elements = spg_elements(index), per_end = spg_stride_of(index, ends_dim),
                  per_edge = spg_stride_of(index, !ends_dim);
    bool narrow = true;
#pragma omp parallel for num_threads(spg_threads_for(run.count)) reduction(&& : narrow)
    for (int64_t i = 0; i < run.count; i++) {
        const int64_t source = elements[i * per_edge], target = elements[i * per_edge + per_end];
        ((int32_t *)run.rows)[i] = (int32_t)source;
        ((int32_t *)run.columns)[i] = (int32_t)target;
        narrow = narrow && source == (int32_t)source && target == (int32_t)target;
    }
    return narrow
               ? SPG_OK
               : spg_format_long_ids((spg_long_ids){elements, per_edge, per_end}, run, ids, error);
}

/* With a list of names beside the file, the ids are positions in that list. */
static spg_status apply_listed_names(spg_graph_file *file, spg_error *error)
{
    spg_status status;
    spg_names *listed, *ids = file->nodes;
    spg_tensor *positions = NULL;
    spg_names *numbers = NULL;
    SPG_TRY(spg_read_listed_names(file->input, -1, &listed, error));
    if (!listed)
        return SPG_OK;
    file->nodes = listed;
    file->declared = true;
    file->shape[0] = file->shape[1] = listed->count;
    SPG_TRY_OR_CLEANUP(spg_names_range(0, listed->count, &numbers, error));
    SPG_TRY_OR_CLEANUP(spg_names_locate(numbers, ids, &positions, error));
    spg_edge_list_map(&file->edges, spg_elements(positions), spg_elements(positions));
cleanup:
    spg_names_release(ids);
    spg_names_release(numbers);
    spg_tensor_release(positions);
    return status;
}

static spg_status add_edge_index(spg_graph_file *file, const spg_tensor *array, int ends_dim,
                                 spg_error *error)
{
    spg_status status;
    spg_tensor *index;
    spg_dictionary ids = {0};
    spg_entry_run run;
    spg_note("an edge_index, with sources in its first %s", ends_dim == 0 ? "row" : "column");
    SPG_TRY(spg_to_dtype(array, SPG_INT64, &index, error));
    SPG_TRY_OR_CLEANUP(
        spg_edge_list_new_run(&file->edges, spg_size_of(index, !ends_dim), false, 0, &run, error));
    SPG_TRY_OR_CLEANUP(copy_ids(index, ends_dim, run, &ids, error));
    SPG_TRY_OR_CLEANUP(spg_edge_list_add_long_run(&file->edges, run, error));
    SPG_TRY_OR_CLEANUP(ids.count > 0 ? spg_number_named_ids(&file->edges, &ids, &file->nodes, error)
                                     : spg_number_integer_ids(&file->edges, &file->nodes, error));
    status = apply_listed_names(file, error);
cleanup:
    spg_tensor_release(index);
    spg_dictionary_clear(&ids);
    return status;
}

spg_status spg_read_array_graph(spg_graph_file *file, spg_error *error)
{
    spg_status status;
    spg_tensor *dense = NULL;
    spg_sparse *sparse = NULL;
    SPG_TRY(file->format->read_tensor(file->input, &dense, &sparse, error));
    if (dense && dim_of_ends(dense) >= 0) {
        status = add_edge_index(file, dense, dim_of_ends(dense), error);
    } else if (dense &&
               (dense->geometry.dims != 2 || (spg_size_of(dense, 0) != spg_size_of(dense, 1) &&
                                              !spg_may_be_rectangular(file)))) {
        status = SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "a graph in an array is an edge_index of integers, 2 by the edges, or a square matrix");
    } else {
        const int64_t *shape = dense ? spg_tensor_shape(dense) : spg_sparse_shape(sparse);
        spg_note("an adjacency matrix");
        SPG_TRY_OR_CLEANUP(spg_declare_nodes(file, shape[0], shape[1], 0, error));
        status =
            dense ? spg_add_dense_edges(file, dense, error) : add_sparse_edges(file, sparse, error);
    }
cleanup:
    spg_tensor_release(dense);
    spg_sparse_release(sparse);
    return status;
}

spg_status spg_write_edge_index(spg_writer *writer, const spg_graph *graph, spg_error *error)
{
    if (spg_graph_is_weighted(graph))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "%.400s: an edge_index has no room for weights; write .npz, or pass --unweighted",
            writer->file.path);
    spg_status status;
    spg_sparse *out_edges;
    spg_tensor *index = NULL;
    SPG_TRY(spg_sort_by_source(graph, &out_edges, error));
    const spg_csr csr = spg_csr_of(out_edges);
    SPG_TRY_OR_CLEANUP(spg_empty_matrix(SPG_INT64, 2, csr.entries, &index, error));
    int64_t *sources = spg_elements(index), *targets = sources + csr.entries;
#pragma omp parallel for num_threads(spg_threads_for(csr.entries + csr.rows))
    for (int64_t row = 0; row < csr.rows; row++) {
        for (int64_t edge = spg_row_start(&csr, row); edge < spg_row_start(&csr, row + 1); edge++) {
            sources[edge] = row;
            targets[edge] = spg_column_at(&csr, edge);
        }
    }
cleanup:
    spg_sparse_release(out_edges);
    if (status == SPG_OK)
        status = spg_write_npy(writer, index, error);
    spg_tensor_release(index);
    return status;
}
