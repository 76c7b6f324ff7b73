#include "graph/model/edge_table.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/scan.h"
#include "graph/model/edge_list.h"
#include "graph/model/permutation.h"

enum {
    ROWS_PER_TASK = 256,
    STEPS_PER_EDGE = 4 /* a search in another row may miss the cache */
};

/* Parallel edges: neighbouring entries of the table. */
typedef struct edge_range {
    const double *weights; /* NULL where each is 1 */
    int64_t count;
} edge_range;

typedef struct listing {
    spg_csr matrix, table;
    spg_symmetrize symmetrize;
    bool undirected;
} listing;

static listing listing_of(const spg_graph *graph)
{
    return (listing){spg_csr_of(graph->in_edges), spg_csr_of(graph->table.edges),
                     graph->table.symmetrize, graph->undirected};
}

static double weight_in(edge_range edges, int64_t i)
{
    return edges.weights ? edges.weights[i] : 1;
}

static edge_range find_edges(const spg_csr *table, int64_t row, int64_t column)
{
    const int64_t row_end = spg_row_start(table, row + 1);
    int64_t begin = spg_row_start(table, row), end = row_end;
    while (begin < end) {
        const int64_t middle = begin + (end - begin) / 2;
        if (spg_column_at(table, middle) < column)
            begin = middle + 1;
        else
            end = middle;
    }
    while (end < row_end && spg_column_at(table, end) == column)
        end++;
    return (edge_range){table->values ? (const double *)table->values + begin : NULL, end - begin};
}

/* Finds the edges behind an entry of the matrix, and returns in how many directions there are any.
 * That is 0 only for a file whose table contradicts its matrix. */
static int find_directions(const listing *self, int64_t row, int64_t entry, edge_range found[2])
{
    const int64_t column = spg_column_at(&self->matrix, entry);
    found[0] = find_edges(&self->table, row, column);
    int directions = found[0].count > 0;
    if (self->undirected && row != column) {
        found[directions] = find_edges(&self->table, column, row);
        directions += found[directions].count > 0;
    }
    return directions;
}

static edge_range entry_as_edge(const listing *self, int64_t entry)
{
    const double *weights = self->matrix.values;
    return (edge_range){weights ? weights + entry : NULL, 1};
}

/* A NaN is kept, so that `spg_sssp` refuses it. */
static double shorter(double a, double b)
{
    return b < a || isnan(b) ? b : a;
}

static double shortest_of(edge_range edges)
{
    double shortest = weight_in(edges, 0);
    for (int64_t i = 1; i < edges.count; i++)
        shortest = shorter(shortest, weight_in(edges, i));
    return shortest;
}

static double length_of(const listing *self, int64_t row, int64_t entry)
{
    edge_range found[2];
    const int directions = find_directions(self, row, entry, found);
    if (directions < 2)
        return shortest_of(directions == 1 ? found[0] : entry_as_edge(self, entry));
    const double there = shortest_of(found[0]), back = shortest_of(found[1]);
    switch (self->symmetrize) {
    case SPG_SYMMETRIZE_MAX:
        return -shorter(-there, -back);
    case SPG_SYMMETRIZE_SUM:
        return there + back;
    case SPG_SYMMETRIZE_MEAN:
        return (there + back) / 2;
    default:
        return shorter(there, back);
    }
}

static spg_status derive_lengths(const spg_graph *graph, spg_graph **result, spg_error *error)
{
    spg_status status;
    const listing self = listing_of(graph);
    const spg_sparse *in_edges = graph->in_edges;
    spg_tensor *values;
    spg_sparse *matrix = NULL;
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, self.matrix.entries, &values, error));
    double *lengths = spg_elements(values);
#pragma omp parallel for schedule(dynamic, ROWS_PER_TASK) \
    num_threads(spg_threads_for(STEPS_PER_EDGE *self.matrix.entries))
    for (int64_t row = 0; row < self.matrix.rows; row++) {
        const int64_t end = spg_row_start(&self.matrix, row + 1);
        for (int64_t entry = spg_row_start(&self.matrix, row); entry < end; entry++)
            lengths[entry] = length_of(&self, row, entry);
    }
    SPG_TRY_OR_CLEANUP(spg_sparse_assemble(&in_edges->form, in_edges->offsets, in_edges->indices,
                                           values, &matrix, error));
    status = spg_graph_with_in_edges(graph, matrix, result, error);
cleanup:
    spg_tensor_release(values);
    spg_sparse_release(matrix);
    return status;
}

spg_status spg_view_lengths(const spg_graph *graph, const spg_graph **view, spg_error *error)
{
    *view = graph;
    return graph->table.edges ? spg_cached_view(graph, &graph->lengths, derive_lengths, view, error)
                              : SPG_OK;
}

static double sum_of(edge_range edges)
{
    double sum = 0;
    for (int64_t i = 0; i < edges.count; i++)
        sum += weight_in(edges, i);
    return sum;
}

/* Equal sums are told apart by the edges alone, so that both ends make the same choice. */
static bool is_heavier(edge_range a, edge_range b)
{
    const double sum_a = sum_of(a), sum_b = sum_of(b);
    if (sum_a != sum_b)
        return sum_a > sum_b;
    if (a.count != b.count)
        return a.count > b.count;
    int64_t i = 0;
    while (i + 1 < a.count && weight_in(a, i) == weight_in(b, i))
        i++;
    return weight_in(a, i) > weight_in(b, i);
}

/* Where both directions are listed, the messages are those of the direction whose weight the matrix
 * has. A sum or a mean of the two is one message. */
static edge_range messages_of(const listing *self, int64_t row, int64_t entry)
{
    edge_range found[2];
    const int directions = find_directions(self, row, entry, found);
    if (directions == 1)
        return found[0];
    if (directions == 0 || self->symmetrize == SPG_SYMMETRIZE_SUM ||
        self->symmetrize == SPG_SYMMETRIZE_MEAN)
        return entry_as_edge(self, entry);
    return found[is_heavier(found[1], found[0]) != (self->symmetrize == SPG_SYMMETRIZE_MIN)];
}

/* Counts the messages that reach the row, and writes them to any `target` from `first` on. */
static int64_t list_messages(const listing *self, int64_t row, const spg_csr *target, int64_t first)
{
    int64_t next = first;
    const int64_t end = spg_row_start(&self->matrix, row + 1);
    for (int64_t entry = spg_row_start(&self->matrix, row); entry < end; entry++) {
        const edge_range messages = messages_of(self, row, entry);
        for (int64_t i = 0; target && i < messages.count; i++) {
            spg_set_index((void *)target->indices, target->wide, next + i,
                          spg_column_at(&self->matrix, entry));
            if (target->values)
                ((double *)target->values)[next + i] = weight_in(messages, i);
        }
        next += messages.count;
    }
    return next - first;
}

void spg_count_messages(const spg_graph *graph, int64_t first, int64_t count, int64_t *messages)
{
    const listing self = listing_of(graph);
#pragma omp parallel for schedule(dynamic, ROWS_PER_TASK) \
    num_threads(spg_threads_for(STEPS_PER_EDGE *self.matrix.entries))
    for (int64_t i = 0; i < count; i++)
        messages[i] = list_messages(&self, first + i, NULL, 0);
}

static spg_status allocate_messages(const listing *self, int64_t count, spg_sparse **result,
                                    spg_error *error)
{
    spg_status status;
    const int64_t rows = self->matrix.rows;
    const spg_dtype index_dtype = spg_index_dtype(spg_needs_wide(spg_max_i64(count, rows)));
    const bool weighted = self->table.values || self->symmetrize == SPG_SYMMETRIZE_SUM ||
                          self->symmetrize == SPG_SYMMETRIZE_MEAN;
    spg_sparse_form form = spg_matrix_form(SPG_LAYOUT_CSR, rows, rows);
    form.coalesced = false;
    spg_tensor *offsets = NULL, *indices = NULL, *weights = NULL;
    SPG_TRY_OR_CLEANUP(spg_empty_vector(index_dtype, rows + 1, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(index_dtype, count, &indices, error));
    SPG_TRY_OR_CLEANUP(weighted ? spg_empty_vector(SPG_FLOAT64, count, &weights, error)
                                : spg_pattern_values(SPG_FLOAT64, count, &weights, error));
    status = spg_sparse_assemble(&form, offsets, indices, weights, result, error);
cleanup:
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    spg_tensor_release(weights);
    return status;
}

static spg_status mirror_messages(const spg_graph *graph, spg_sparse **result, spg_error *error)
{
    spg_status status;
    const listing self = listing_of(graph);
    const int64_t rows = self.matrix.rows;
    int64_t *starts = spg_alloc_zeroed(rows + 1, sizeof *starts);
    if (!starts)
        return spg_out_of_memory(error);
    spg_count_messages(graph, 0, rows, starts);
    SPG_TRY_OR_CLEANUP(
        allocate_messages(&self, spg_exclusive_scan(starts, rows + 1), result, error));
    const spg_csr target = spg_csr_of(*result);
#pragma omp parallel for schedule(dynamic, ROWS_PER_TASK) \
    num_threads(spg_threads_for(STEPS_PER_EDGE *self.matrix.entries))
    for (int64_t row = 0; row <= rows; row++) {
        spg_set_index((void *)target.offsets, target.wide, row, starts[row]);
        if (row < rows)
            list_messages(&self, row, &target, starts[row]);
    }
cleanup:
    spg_free(starts);
    return status;
}

static spg_status derive_messages(const spg_graph *graph, spg_graph **result, spg_error *error)
{
    if (!graph->undirected)
        return spg_graph_with_in_edges(graph, graph->table.edges, result, error);
    spg_sparse *messages;
    SPG_TRY(mirror_messages(graph, &messages, error));
    const spg_status status = spg_graph_with_in_edges(graph, messages, result, error);
    spg_sparse_release(messages);
    return status;
}

spg_status spg_view_messages(const spg_graph *graph, const spg_graph **view, spg_error *error)
{
    *view = graph;
    return graph->table.has_messages
               ? spg_cached_view(graph, &graph->messages, derive_messages, view, error)
               : SPG_OK;
}

spg_status spg_graph_multiplicities(const spg_graph *graph, spg_sparse **result, spg_error *error)
{
    spg_status status;
    SPG_TRY(spg_in_node_order(graph, &graph, error));
    SPG_TRY(spg_view_messages(graph, &graph, error));
    const spg_sparse *messages = graph->in_edges;
    spg_sparse *pattern, *counts = NULL;
    SPG_TRY(spg_pattern_of(messages, &pattern, error));
    if (!messages->form.coalesced)
        SPG_TRY_OR_CLEANUP(spg_sum_repeats(pattern, &counts, error));
    status = spg_matrix_transpose(counts ? counts : pattern, result, error);
cleanup:
    spg_sparse_release(pattern);
    spg_sparse_release(counts);
    return status;
}

spg_status spg_graph_transform(const spg_graph *graph, spg_transform_fn transform,
                               const void *argument, const spg_names *nodes, spg_graph **result,
                               spg_error *error)
{
    spg_status status;
    spg_sparse *in_edges = NULL, *listed = NULL;
    SPG_TRY_OR_CLEANUP(transform(graph->in_edges, argument, nodes->count, &in_edges, error));
    if (graph->table.edges)
        SPG_TRY_OR_CLEANUP(transform(graph->table.edges, argument, nodes->count, &listed, error));
    SPG_TRY_OR_CLEANUP(spg_graph_assemble(in_edges, nodes, result, error));
    (*result)->undirected = graph->undirected;
    (*result)->nodes_declared = graph->nodes_declared;
    (*result)->columns = spg_edge_columns_retain(graph->columns);
    (*result)->table = graph->table;
    (*result)->table.edges = spg_sparse_retain(listed);
cleanup:
    spg_sparse_release(in_edges);
    spg_sparse_release(listed);
    return status;
}
