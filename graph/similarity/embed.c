/* FastRP: Σ wₖ·Sᵏ·R, where S takes the mean over the neighbours, and R has random signs that shrink
 * with the degree. After a few hops the rows differ little from their mean. So that mean is taken
 * off, and the rows are brought to one length. */
#include "graph/similarity/embed.h"

#include "core/random.h"
#include "dense/reals.h"
#include "graph/propagate/operator.h"
#include "graph/view/symmetrize.h"
#include "graph/view/view.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    PANEL_BYTES = 128, /* of a row */
    CHUNKS = 64        /* of the rows, whose sums are added in order */
};

static const double USUAL_WEIGHTS[] = {0, 0, 1, 4}, DEGREE_POWER = -0.75;

/* The first keeps the features of a hub within float16. The second suits a linear model's usual
 * penalty. */
static const double LARGEST_FEATURE = 1 << 14, ROW_LENGTH = 4;

static spg_status resolve(const spg_embed_options *given, spg_embedder *self, spg_error *error)
{
    spg_embed_options *options = &self->options;
    double total = 0;
    *options = (spg_embed_options)SPG_EMBED_OPTIONS_INIT;
    SPG_TRY(spg_read_options(given, options, sizeof *options, error));
    options->dtype = options->dtype == SPG_DTYPE_AUTO ? SPG_FLOAT32 : options->dtype;
    options->hops = options->hop_weights ? options->hops : (int64_t)SPG_COUNT_OF(USUAL_WEIGHTS);
    options->hop_weights = options->hop_weights ? options->hop_weights : USUAL_WEIGHTS;
    for (int64_t hop = 0; hop < options->hops; hop++)
        total += fabs(options->hop_weights[hop]);
    self->weight_scale = 1 / total;
    if (options->dimensions < 1 || !spg_dtype_is_floating_point(options->dtype) || !isnormal(total))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "an embedding needs a dimension, a float dtype, and finite --hop-weights "
                        "that are not all 0");
    return SPG_OK;
}

/* A node's signs follow its name, so they do not change when other nodes come or go. */
static void describe_nodes(spg_embedder *self, const spg_names *names, spg_csr edges)
{
    int64_t linked = 0;
#pragma omp parallel for num_threads(spg_threads_for(16 * edges.rows)) reduction(+ : linked)
    for (int64_t u = 0; u < edges.rows; u++) {
        spg_name_buffer buffer;
        const spg_text name = spg_names_text(names, u, &buffer);
        const double degree = (double)spg_row_length(&edges, u);
        self->nodes[u] = (struct spg_embedded_node){
            XXH3_64bits_withSeed(name.start, name.length, (uint64_t)self->options.seed),
            degree > 0 ? LARGEST_FEATURE * pow(degree, DEGREE_POWER) : 0, 0};
        linked += degree > 0;
    }
    self->linked_count = linked;
}

static spg_status prepare_operator(spg_embedder *self, const spg_sparse *matrix, spg_error *error)
{
    spg_tensor *host;
    const spg_dtype dtype = self->options.dtype;
    SPG_TRY(spg_operator_prepare(matrix, dtype, &self->edges, error));
    SPG_TRY(spg_invert_row_sums(matrix, spg_sparse_dtype(self->edges.matrix), &host, error));
    const spg_status status = spg_pack_on(self->edges.backend->memory->device, host, host->dtype,
                                          &self->inverse_degrees, error);
    spg_tensor_release(host);
    return status;
}

spg_status spg_embedder_prepare(const spg_graph *graph, const spg_embed_options *options,
                                spg_embedder *self, spg_error *error)
{
    spg_sparse *matrix;
    SPG_TRY(resolve(options, self, error));
    SPG_TRY(
        spg_require_weights_within(graph, 0, 1e20,
                                   "an embedding takes weights from 0 to 1e20, so pass "
                                   "--unweighted, or --min-weight 0 to leave out the negative ones",
                                   error));
    SPG_TRY(spg_in_node_order(graph, &graph, error));
    self->node_count = graph->nodes->count;
    self->nodes = spg_alloc(self->node_count, sizeof *self->nodes);
    self->means = spg_alloc(self->options.dimensions, sizeof *self->means);
    if (!self->nodes || !self->means)
        return spg_out_of_memory(error);
    if (spg_in_edges_are_out_edges(graph))
        matrix = spg_sparse_retain(graph->in_edges);
    else
        SPG_TRY(spg_symmetrized_graph(graph, NULL, spg_graph_is_weighted(graph), &matrix, error));
    describe_nodes(self, graph->nodes, spg_csr_of(matrix));
    const spg_status status = prepare_operator(self, matrix, error);
    spg_sparse_release(matrix);
    return status;
}

void spg_embedder_release(spg_embedder *self)
{
    spg_operator_release(&self->edges);
    spg_tensor_release(self->inverse_degrees);
    spg_free(self->nodes);
    spg_free(self->means);
}

static void draw_features(const spg_embedder *self, int64_t first_column, spg_tensor *features)
{
    const int64_t width = spg_size_of(features, 1);
    const spg_dtype dtype = features->dtype;
    void *cells = spg_elements(features);
#pragma omp parallel for num_threads(spg_threads_for(self->node_count *width))
    for (int64_t u = 0; u < self->node_count; u++) {
        const double values[] = {self->nodes[u].size, -self->nodes[u].size};
        uint64_t signs = 0;
        for (int64_t i = 0, column = first_column; i < width; i++, column++) {
            signs = i > 0 && column % 64
                        ? signs
                        : spg_random_bits((spg_random){self->nodes[u].key}, column / 64);
            spg_set_float(cells, dtype, u * width + i, values[signs >> column % 64 & 1]);
        }
    }
}

/* By Horner's rule: S·(w₁R + S·(w₂R + ...)). */
spg_status spg_propagate_random_panel(const spg_embedder *self, int64_t first_column, int64_t width,
                                      spg_tensor **panel, spg_error *error)
{
    spg_status status;
    const int64_t shape[] = {self->node_count, width}, hops = self->options.hops;
    const double *weights = self->options.hop_weights;
    spg_tensor *host, *random = NULL, *sums[2] = {NULL, NULL};
    SPG_TRY(
        spg_progress("embedding", (double)first_column / (double)self->options.dimensions, error));
    SPG_TRY(spg_empty(self->options.dtype, 2, shape, &host, error));
    draw_features(self, first_column, host);
    SPG_TRY_OR_CLEANUP(
        spg_pack_on(self->edges.backend->memory->device, host, host->dtype, &random, error));
    for (int i = 0; i < 2; i++)
        SPG_TRY_OR_CLEANUP(spg_operator_empty(&self->edges, 2, shape, &sums[i], error));
    for (int64_t hop = hops - 1; hop >= 0; hop--) {
        const bool is_first = hop == hops - 1, adds = hop > 0 && weights[hop - 1] != 0;
        const spg_step step = {.scale = is_first ? self->weight_scale * weights[hop] : 1,
                               .left = self->inverse_degrees,
                               .x = is_first ? random : sums[(hop + 1) % 2],
                               .z_scale = adds ? self->weight_scale * weights[hop - 1] : 0,
                               .z = adds ? random : NULL,
                               .y = sums[hop % 2]};
        SPG_TRY_OR_CLEANUP(spg_operator_step(&self->edges, &step, error));
    }
    status = spg_operator_export(sums[0], panel, error);
cleanup:
    spg_tensor_release(host);
    spg_tensor_release(random);
    spg_tensor_release(sums[0]);
    spg_tensor_release(sums[1]);
    return status;
}

spg_status spg_measure_panel(spg_embedder *self, int64_t first_column, const spg_tensor *panel,
                             spg_error *error)
{
    const int64_t width = spg_size_of(panel, 1), nodes = self->node_count;
    const spg_dtype dtype = panel->dtype;
    const void *cells = spg_elements(panel);
    double *sums = spg_alloc_zeroed(CHUNKS * width, sizeof *sums),
           *means = self->means + first_column;
    if (!sums)
        return spg_out_of_memory(error);
#pragma omp parallel for num_threads(spg_threads_for(nodes *width))
    for (int64_t chunk = 0; chunk < CHUNKS; chunk++)
        for (int64_t u = spg_share_start(nodes, chunk, CHUNKS);
             u < spg_share_start(nodes, chunk + 1, CHUNKS); u++)
            for (int64_t i = 0; i < width; i++)
                sums[chunk * width + i] += spg_float_at(cells, dtype, u * width + i);
    for (int64_t cell = width; cell < CHUNKS * width; cell++)
        sums[cell % width] += sums[cell];
    for (int64_t i = 0; i < width; i++)
        means[i] = sums[i] / fmax(1, (double)self->linked_count);
    spg_free(sums);
#pragma omp parallel for num_threads(spg_threads_for(nodes *width))
    for (int64_t u = 0; u < nodes; u++) {
        double square = self->nodes[u].square;
        for (int64_t i = 0; self->nodes[u].size > 0 && i < width; i++) {
            const double deviation = spg_float_at(cells, dtype, u * width + i) - means[i];
            square += deviation * deviation;
        }
        self->nodes[u].square = square;
    }
    return SPG_OK;
}

void spg_finish_panel(const spg_embedder *self, int64_t first_column, spg_tensor *panel)
{
    const int64_t width = spg_size_of(panel, 1);
    const spg_dtype dtype = panel->dtype;
    void *cells = spg_elements(panel);
#pragma omp parallel for num_threads(spg_threads_for(self->node_count *width))
    for (int64_t u = 0; u < self->node_count; u++) {
        const double scale =
            self->nodes[u].square > 0 ? ROW_LENGTH / sqrt(self->nodes[u].square) : 0;
        for (int64_t i = 0, at = u * width; i < width; i++, at++)
            spg_set_float(cells, dtype, at,
                          scale * (spg_float_at(cells, dtype, at) - self->means[first_column + i]) +
                              0.0);
    }
}

static spg_status add_panel(spg_embedder *self, int64_t first_column, int64_t width,
                            spg_tensor *embedding, spg_error *error)
{
    spg_status status;
    spg_tensor *panel, *place = NULL;
    SPG_TRY(spg_propagate_random_panel(self, first_column, width, &panel, error));
    SPG_TRY_OR_CLEANUP(spg_measure_panel(self, first_column, panel, error));
    SPG_TRY_OR_CLEANUP(
        spg_slice(embedding, 1, first_column, first_column + width, 1, &place, error));
    status = spg_copy_into(place, panel, error);
cleanup:
    spg_tensor_release(panel);
    spg_tensor_release(place);
    return status;
}

spg_status spg_embed(const spg_graph *graph, const spg_embed_options *options,
                     spg_tensor **embedding, spg_error *error)
{
    spg_status status;
    spg_embedder self = {0};
    spg_tensor *found = NULL;
    SPG_TRY_OR_CLEANUP(spg_embedder_prepare(graph, options, &self, error));
    const int64_t columns = self.options.dimensions,
                  width = PANEL_BYTES / (int64_t)spg_dtype_size(self.options.dtype);
    SPG_TRY_OR_CLEANUP(
        spg_empty_matrix(self.options.dtype, self.node_count, columns, &found, error));
    for (int64_t first = 0; first < columns; first += width)
        SPG_TRY_OR_CLEANUP(
            add_panel(&self, first, spg_min_i64(width, columns - first), found, error));
    spg_finish_panel(&self, 0, found);
cleanup:
    spg_embedder_release(&self);
    return spg_deliver(status, found, embedding);
}
