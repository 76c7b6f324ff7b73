/* The operator S with its rows reordered by community. */
#include "graph/propagate/operator.h"

#include "core/error.h"
#include "graph/model/permutation.h"
#include "graph/ordering/cache_order.h"

int64_t spg_reordered_bytes_per_row(const spg_diffusion *plain)
{
    const int64_t composed = spg_is_reordered(plain->graph) ? 2 * sizeof(int64_t) : 0;
    return spg_cache_order_bytes_per_row(plain->in_edges.matrix) + composed;
}

/* outer[inner[i]], where NULL is the identity. */
static spg_status compose(const spg_tensor *outer, const spg_tensor *inner, spg_tensor **result,
                          spg_error *error)
{
    if (outer && inner)
        return spg_index_select(outer, 0, inner, result, error);
    *result = spg_tensor_retain(outer ? outer : inner);
    return SPG_OK;
}

static spg_status move_diagonal(const spg_tensor *diagonal, const spg_cache_order *order,
                                spg_tensor **moved, spg_error *error)
{
    return diagonal ? spg_index_select(diagonal, 0, order->row_at_place, moved, error) : SPG_OK;
}

static spg_status move_operator(const spg_operator *plain, const spg_cache_order *order,
                                spg_operator *moved, spg_error *error)
{
    spg_sparse *matrix;
    SPG_TRY(spg_in_cache_order(plain->matrix, order, &matrix, error));
    const spg_status status =
        spg_operator_prepare_on(plain->backend, matrix, plain->dtype, moved, error);
    spg_sparse_release(matrix);
    return status;
}

static spg_status apply_order(const spg_diffusion *plain, const spg_cache_order *order,
                              spg_diffusion *moved, spg_error *error)
{
    const spg_graph *graph = plain->graph;
    *moved = (spg_diffusion){.graph = graph,
                             .features = spg_tensor_retain(plain->features),
                             .amplifies = plain->amplifies,
                             .home = plain->home};
    SPG_TRY(compose(graph->node_of_row, order->row_at_place, &moved->node_of_row, error));
    SPG_TRY(compose(order->place_of_row, graph->row_of_node, &moved->row_of_node, error));
    SPG_TRY(move_operator(&plain->in_edges, order, &moved->in_edges, error));
    SPG_TRY(move_diagonal(plain->left, order, &moved->left, error));
    SPG_TRY(move_diagonal(plain->loops, order, &moved->loops, error));
    if (plain->right != plain->left)
        return move_diagonal(plain->right, order, &moved->right, error);
    moved->right = spg_tensor_retain(moved->left);
    return SPG_OK;
}

spg_status spg_reorder_diffusion(const spg_diffusion *plain, int64_t products,
                                 spg_diffusion *reordered, spg_error *error)
{
    const spg_sparse *in_edges = plain->in_edges.matrix;
    const int64_t cell_bytes = (int64_t)spg_dtype_size(plain->in_edges.dtype);
    spg_order_cache *cache = plain->order ? plain->order : &((spg_graph *)plain->graph)->order;
    const spg_cache_order *order;
    SPG_TRY(spg_find_cache_order(in_edges, spg_size_of(plain->features, 1) * cell_bytes, products,
                                 plain->order != NULL, cache, &order, error));
    return order ? apply_order(plain, order, reordered, error) : SPG_OK;
}
