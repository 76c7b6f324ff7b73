#include "graph/pagerank/ppr_queries.h"

#include "graph/view/node_map.h"
#include "graph/view/view.h"

static spg_status allocate(spg_queries *self, int64_t count, int64_t seeds, spg_error *error)
{
    *self = (spg_queries){count, spg_alloc_zeroed(count + 1, sizeof *self->starts),
                          spg_alloc(seeds, sizeof *self->seeds)};
    return self->starts && self->seeds ? SPG_OK : spg_out_of_memory(error);
}

void spg_queries_release(spg_queries *self)
{
    spg_free(self->starts);
    spg_free(self->seeds);
}

spg_status spg_queries_of_sources(const spg_graph *graph, const spg_tensor *sources,
                                  spg_queries *self, spg_error *error)
{
    spg_tensor *listed;
    SPG_TRY(spg_node_list(graph, sources, "sources", &listed, error));
    const int64_t count = spg_tensor_numel(listed), *nodes = spg_elements(listed);
    const spg_status status = allocate(self, count, count, error);
    for (int64_t query = 0; status == SPG_OK && query < count; query++) {
        self->seeds[query] = (spg_seed){spg_row_of_node(graph, nodes[query]), 1, 0};
        self->starts[query + 1] = query + 1;
    }
    spg_tensor_release(listed);
    return status;
}

static spg_status take_rows(const spg_graph *graph, spg_csr weights, spg_queries *self,
                            spg_error *error)
{
    SPG_TRY(allocate(self, weights.rows, weights.entries, error));
    for (int64_t query = 0, count = 0; query < weights.rows; self->starts[++query] = count) {
        double sum = 0;
        for (int64_t entry = spg_row_start(&weights, query);
             entry < spg_row_start(&weights, query + 1); entry++)
            sum += spg_weight_at(&weights, entry) >= 0 ? spg_weight_at(&weights, entry) : NAN;
        if (!isnormal(sum))
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "query %" PRId64 " (counted from 1) needs a positive weight, and none "
                            "that is negative or not finite",
                            query + 1);
        SPG_FOR_EDGES (entry, node, &weights, query)
            if (spg_weight_at(&weights, entry) > 0)
                self->seeds[count++] = (spg_seed){spg_row_of_node(graph, node),
                                                  spg_weight_at(&weights, entry) / sum, 0};
    }
    return SPG_OK;
}

spg_status spg_queries_of_matrix(const spg_graph *graph, const spg_sparse *weights,
                                 spg_queries *self, spg_error *error)
{
    spg_sparse *matrix;
    if (spg_sparse_dim(weights) != 2 || spg_sparse_shape(weights)[1] != graph->nodes->count)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the queries are a matrix with a column for each of the %" PRId64 " nodes",
                        graph->nodes->count);
    SPG_TRY(spg_as_float64_csr(weights, &matrix, error));
    const spg_status status = take_rows(graph, spg_csr_of(matrix), self, error);
    spg_sparse_release(matrix);
    return status;
}
