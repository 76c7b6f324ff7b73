/* With A the simple undirected graph, A·A counts the neighbours that two nodes share. */
#include "formats/native/top_product.h"
#include "graph/view/node_map.h"
#include "graph/view/symmetrize.h"
#include "graph/view/view.h"

#include <spargo/retrieval.h>

/* Starts zeroed. */
typedef struct scorer {
    spg_similarity metric;
    spg_sparse *matrix;
    spg_csr edges;
    double *inner; /* what each shared neighbour adds; NULL for 1 */
    bool *is_listed;
    spg_tensor *lists[2]; /* of the caller's nodes */
} scorer;

/* 1 / ln(degree), as a multiple of 2⁻⁴⁶, so that sums below 128 are exact in any order. A power is
 * taken from its root, so that two neighbours of degree 4 tie with one of degree 2. */
static double inverse_logarithm(int64_t degree)
{
    for (int power = 4; degree > 1; power--) {
        const double root = round(pow((double)degree, 1.0 / power));
        if (pow(root, power) == (double)degree)
            return round(0x1p46 / 12 / log(root)) * (12.0 / power) * 0x1p-46;
    }
    return 0;
}

static spg_status prepare(const spg_graph *graph, spg_similarity metric, scorer *self,
                          spg_error *error)
{
    if ((unsigned)metric > SPG_SIMILARITY_ADAMIC_ADAR)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not a similarity", (int)metric);
    spg_note_native("the ranking of a product");
    SPG_TRY(spg_in_node_order(graph, &graph, error));
    SPG_TRY(spg_simple_graph(graph, &self->matrix, error));
    self->metric = metric;
    self->edges = spg_csr_of(self->matrix);
    if (metric != SPG_SIMILARITY_ADAMIC_ADAR)
        return SPG_OK;
    if (!(self->inner = spg_alloc(self->edges.rows, sizeof *self->inner)))
        return spg_out_of_memory(error);
#pragma omp parallel for num_threads(spg_threads_for(64 * self->edges.rows))
    for (int64_t u = 0; u < self->edges.rows; u++)
        self->inner[u] = inverse_logarithm(spg_row_length(&self->edges, u));
    return SPG_OK;
}

static void release(scorer *self)
{
    spg_sparse_release(self->matrix);
    spg_free(self->inner);
    spg_free(self->is_listed);
    spg_tensor_release(self->lists[0]);
    spg_tensor_release(self->lists[1]);
}

/* Each score comes from one quotient of whole numbers, so scores that are equal have the same bits.
 */
static void rescore(const void *state, int64_t u, spg_ranked *entries, int64_t count)
{
    const scorer *self = state;
    const double own = (double)spg_row_length(&self->edges, u);
    for (int64_t i = 0; self->metric <= SPG_SIMILARITY_COSINE && i < count; i++) {
        const double shared = entries[i].rank,
                     other = (double)spg_row_length(&self->edges, entries[i].candidate);
        entries[i].rank = self->metric == SPG_SIMILARITY_JACCARD
                              ? shared / (own + other - shared)
                              : sqrt(shared * shared / (own * other));
    }
}

static spg_status take_lists(const spg_graph *graph, const spg_similar_options *options,
                             scorer *self, spg_error *error)
{
    if (options->sources)
        SPG_TRY(spg_node_list(graph, options->sources, "sources", &self->lists[0], error));
    if (!options->among)
        return SPG_OK;
    SPG_TRY(spg_node_list(graph, options->among, "among", &self->lists[1], error));
    if (!(self->is_listed = spg_alloc_zeroed(graph->nodes->count, sizeof *self->is_listed)))
        return spg_out_of_memory(error);
    for (int64_t i = 0; i < spg_tensor_numel(self->lists[1]); i++)
        self->is_listed[((const int64_t *)spg_elements(self->lists[1]))[i]] = true;
    return SPG_OK;
}

static spg_status list_pairs(const spg_top_product *product, const spg_top_rows *rows,
                             spg_tensor **columns, spg_error *error)
{
    for (int i = 0; i < 3; i++)
        SPG_TRY(spg_empty_vector(i < 2 ? SPG_INT64 : SPG_FLOAT64, rows->starts[product->row_count],
                                 &columns[i], error));
    int64_t *sources = spg_elements(columns[0]), *nodes = spg_elements(columns[1]);
    double *scores = spg_elements(columns[2]);
    for (int64_t place = 0; place < product->row_count; place++) {
        for (int64_t entry = rows->starts[place]; entry < rows->starts[place + 1]; entry++) {
            sources[entry] = product->rows ? product->rows[place] : place;
            nodes[entry] = rows->entries[entry].candidate;
            scores[entry] = rows->entries[entry].rank;
        }
    }
    return SPG_OK;
}

spg_status spg_similar_nodes(const spg_graph *graph, int64_t top, const spg_similar_options *given,
                             spg_tensor **sources, spg_tensor **nodes, spg_tensor **scores,
                             spg_error *error)
{
    spg_status status;
    spg_similar_options options = SPG_SIMILAR_OPTIONS_INIT;
    scorer self = {0};
    spg_top_rows rows = {0};
    spg_tensor *columns[3] = {NULL};
    SPG_TRY(spg_read_options(given, &options, sizeof options, error));
    SPG_TRY_OR_CLEANUP(take_lists(graph, &options, &self, error));
    SPG_TRY_OR_CLEANUP(prepare(graph, options.metric, &self, error));
    const spg_top_product product = {self.edges,
                                     self.edges,
                                     top,
                                     .rows = self.lists[0] ? spg_elements(self.lists[0]) : NULL,
                                     .row_count = self.lists[0] ? spg_tensor_numel(self.lists[0])
                                                                : self.edges.rows,
                                     .inner = self.inner,
                                     .rescore = rescore,
                                     .state = &self,
                                     .mask = options.excludes_neighbors ? &self.edges : NULL,
                                     .skips_diagonal = true,
                                     .is_listed = self.is_listed};
    SPG_TRY_OR_CLEANUP(spg_multiply_top(&product, &rows, error));
    status = list_pairs(&product, &rows, columns, error);
cleanup:
    release(&self);
    spg_top_rows_release(&rows);
    return spg_deliver(spg_deliver(spg_deliver(status, columns[0], sources), columns[1], nodes),
                       columns[2], scores);
}

/* Each neighbour of the node with fewer is looked up among the other's. */
static double score_pair(const scorer *self, int64_t u, int64_t v)
{
    const spg_csr *edges = &self->edges;
    const int64_t few = spg_row_length(edges, u) < spg_row_length(edges, v) ? u : v,
                  many = u + v - few, end = spg_row_start(edges, many + 1);
    int64_t low = spg_row_start(edges, many);
    spg_ranked shared = {0, v};
    SPG_FOR_NEIGHBOURS (w, edges, few) {
        for (int64_t high = end, middle; low < high;)
            if (spg_column_at(edges, middle = (low + high) / 2) < w)
                low = middle + 1;
            else
                high = middle;
        if (low < end && spg_column_at(edges, low) == w)
            shared.rank += self->inner ? self->inner[w] : 1;
    }
    if (shared.rank > 0)
        rescore(self, u, &shared, 1);
    return shared.rank;
}

static spg_status score_lists(const scorer *self, double *scores, spg_error *error)
{
    const int64_t count = spg_tensor_numel(self->lists[0]), round = 1 << 16,
                  *sources = spg_elements(self->lists[0]), *nodes = spg_elements(self->lists[1]);
    if (spg_tensor_numel(self->lists[1]) != count)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the two ends of the pairs differ in number");
    for (int64_t first = 0; first < count; first += round) {
        SPG_TRY(spg_progress("scoring", (double)first / (double)count, error));
#pragma omp parallel for num_threads(spg_threads_for(64 * count)) schedule(dynamic, 64)
        for (int64_t i = first; i < spg_min_i64(first + round, count); i++)
            scores[i] = score_pair(self, sources[i], nodes[i]);
    }
    return SPG_OK;
}

spg_status spg_score_pairs(const spg_graph *graph, const spg_tensor *sources,
                           const spg_tensor *nodes, spg_similarity metric, spg_tensor **scores,
                           spg_error *error)
{
    spg_status status;
    scorer self = {0};
    spg_tensor *found = NULL;
    SPG_TRY_OR_CLEANUP(spg_node_list(graph, sources, "sources", &self.lists[0], error));
    SPG_TRY_OR_CLEANUP(spg_node_list(graph, nodes, "nodes", &self.lists[1], error));
    SPG_TRY_OR_CLEANUP(prepare(graph, metric, &self, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_FLOAT64, spg_tensor_numel(sources), &found, error));
    status = score_lists(&self, spg_elements(found), error);
cleanup:
    release(&self);
    return spg_deliver(status, found, scores);
}
