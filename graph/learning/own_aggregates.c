/* Aggregating labels as features, with each node's own label kept out of its row.
 *
 * The label comes back only along a self-loop, and only in the column of its class. So that column
 * is aggregated again for the looped nodes, on a graph in which each of their messages has a source
 * of its own, and the loop's can send a 0. */
#include "graph/learning/labels.h"

#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"
#include "graph/model/edge_table.h"
#include "graph/model/permutation.h"

/* The labelled nodes that have a self-loop, as rows of the graph. */
typedef struct looped_rows {
    const spg_graph *graph;
    spg_csr in_edges;
    const int64_t *class_of; /* by node */
    int64_t *rows, count, capacity;
    int64_t messages; /* the in-edges of those rows */
} looped_rows;

static int64_t class_of_row(const looped_rows *looped, int64_t row)
{
    return looped->class_of[spg_node_of_row(looped->graph, row)];
}

static spg_status find_looped_rows(looped_rows *looped, spg_error *error)
{
    for (int64_t row = 0; row < looped->in_edges.rows; row++) {
        if (class_of_row(looped, row) < 0 || spg_csr_find(&looped->in_edges, row, row) < 0)
            continue;
        SPG_TRY(spg_reserve(&looped->rows, &looped->capacity, looped->count + 1,
                            sizeof *looped->rows, error));
        looped->rows[looped->count++] = row;
        looped->messages += spg_row_length(&looped->in_edges, row);
    }
    return SPG_OK;
}

/* Message m leaves node m, whose feature is `sent[m]`, and looped row i is node i. */
static void list_messages(const looped_rows *looped, int64_t *offsets, double *weights,
                          spg_tensor *sent)
{
    const spg_csr *in_edges = &looped->in_edges;
    const spg_dtype weight_dtype = spg_sparse_dtype(looped->graph->in_edges);
    int64_t message = 0;
    for (int64_t i = 0; i < looped->count; i++) {
        const int64_t row = looped->rows[i], end = spg_row_start(in_edges, row + 1);
        offsets[i] = message;
        for (int64_t entry = spg_row_start(in_edges, row); entry < end; entry++, message++) {
            const int64_t source = spg_column_at(in_edges, entry);
            weights[message] =
                in_edges->values ? spg_real_at(in_edges->values, weight_dtype, entry) : 1;
            spg_set_real(spg_elements(sent), sent->dtype, message,
                         source != row &&
                             class_of_row(looped, source) == class_of_row(looped, row));
        }
    }
    for (int64_t i = looped->count; i <= looped->messages; i++)
        offsets[i] = message;
}

/* Also fills in `sent`, the graph's one feature. */
static spg_status make_message_graph(const looped_rows *looped, spg_tensor *sent,
                                     spg_graph **result, spg_error *error)
{
    spg_status status;
    const int64_t count = looped->messages;
    const spg_sparse_form form = spg_matrix_form(SPG_LAYOUT_CSR, count, count);
    spg_tensor *offsets = NULL, *sources = NULL, *weights = NULL;
    spg_sparse *in_edges = NULL;
    spg_names *names = NULL;
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, count + 1, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, count, &sources, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_FLOAT64, count, &weights, error));
    for (int64_t message = 0; message < count; message++)
        ((int64_t *)spg_elements(sources))[message] = message;
    list_messages(looped, spg_elements(offsets), spg_elements(weights), sent);
    SPG_TRY_OR_CLEANUP(spg_sparse_assemble(&form, offsets, sources, weights, &in_edges, error));
    SPG_TRY_OR_CLEANUP(spg_names_range(0, count, &names, error));
    status = spg_graph_assemble(in_edges, names, result, error);
cleanup:
    spg_tensor_release(offsets);
    spg_tensor_release(sources);
    spg_tensor_release(weights);
    spg_sparse_release(in_edges);
    spg_names_release(names);
    return status;
}

static spg_status aggregate_again(const looped_rows *looped, const spg_aggregation *ops,
                                  int op_count, spg_tensor *result, spg_error *error)
{
    spg_status status;
    const spg_dtype dtype = result->dtype;
    const int64_t width = spg_size_of(result, 1), classes = width / op_count;
    spg_tensor *sent = NULL, *cells = NULL;
    spg_graph *messages = NULL;
    SPG_TRY_OR_CLEANUP(spg_empty_matrix(dtype, looped->messages, 1, &sent, error));
    SPG_TRY_OR_CLEANUP(make_message_graph(looped, sent, &messages, error));
    SPG_TRY_OR_CLEANUP(spg_aggregate(messages, sent, ops, op_count, &cells, error));
    for (int64_t i = 0; i < looped->count; i++) {
        const int64_t node = spg_node_of_row(looped->graph, looped->rows[i]);
        for (int op = 0; op < op_count; op++)
            spg_set_real(spg_elements(result), dtype,
                         node * width + op * classes + looped->class_of[node],
                         spg_real_at(spg_elements(cells), dtype, i * op_count + op));
    }
cleanup:
    spg_tensor_release(sent);
    spg_tensor_release(cells);
    spg_graph_release(messages);
    return status;
}

spg_status spg_aggregate_labels(const spg_graph *graph, const spg_tensor *labels, int64_t classes,
                                spg_dtype dtype, const spg_aggregation *ops, int op_count,
                                spg_tensor **result, spg_error *error)
{
    spg_status status;
    spg_tensor *taken, *one_hot = NULL, *aggregates = NULL;
    const spg_graph *messages;
    SPG_TRY(spg_view_messages(graph, &messages, error));
    SPG_TRY(spg_take_labels(labels, graph->nodes->count, classes, &taken, error));
    looped_rows looped = {.graph = messages,
                          .in_edges = spg_csr_of(messages->in_edges),
                          .class_of = spg_elements(taken)};
    SPG_TRY_OR_CLEANUP(spg_encode_labels(
        taken, classes, dtype == SPG_FLOAT32 ? SPG_FLOAT32 : SPG_FLOAT64, &one_hot, error));
    SPG_TRY_OR_CLEANUP(spg_aggregate(graph, one_hot, ops, op_count, &aggregates, error));
    SPG_TRY_OR_CLEANUP(find_looped_rows(&looped, error));
    if (looped.count > 0)
        status = aggregate_again(&looped, ops, op_count, aggregates, error);
cleanup:
    spg_tensor_release(taken);
    spg_tensor_release(one_hot);
    spg_free(looped.rows);
    return spg_deliver(status, aggregates, result);
}
