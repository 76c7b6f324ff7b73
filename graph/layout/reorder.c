/* Choosing a graph's stored order. */
#include "core/error.h"
#include "graph/order.h"

#include <spargo/partition.h>

static spg_status order_by_degree(const spg_graph *graph, spg_tensor **order, spg_error *error)
{
    spg_tensor *degrees;
    SPG_TRY(spg_graph_degree(graph, SPG_DEGREE_OUT, &degrees, error));
    const spg_status status = spg_sort(degrees, 0, true, NULL, order, error);
    spg_tensor_release(degrees);
    return status;
}

spg_status spg_graph_reorder(const spg_graph *graph, spg_ordering ordering, spg_graph **result,
                             spg_error *error)
{
    spg_tensor *order = NULL;
    if ((unsigned)ordering > SPG_ORDERING_DEGREE)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not an ordering", (int)ordering);
    if (ordering == SPG_ORDERING_DEGREE)
        SPG_TRY(order_by_degree(graph, &order, error));
    const spg_status status = spg_graph_in_order(graph, order, result, error);
    spg_tensor_release(order);
    return status;
}
