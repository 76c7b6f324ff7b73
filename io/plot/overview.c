#include "io/plot/overview.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/model/permutation.h"
#include "graph/view/degree.h"

/* Degrees are tallied in slots, one for each small degree and then one for each bit width. */
enum {
    SMALL_DEGREES = 20,
    SLOTS = SMALL_DEGREES + SPG_MOST_BINS,
    LEAST_CONTRAST =
        16, /* between the ends of the scale, or an even pattern would show its noise */
    SHARES = 1024
};

static const spg_overview_words GRAPH_WORDS = {.kind = "Graph",
                                               .entries = "edges",
                                               .degree = "degree",
                                               .counted = "nodes",
                                               .axes = {"source", "target"},
                                               .series = {"in", "out"}},
                                MATRIX_WORDS = {.kind = "Matrix",
                                                .entries = "entries",
                                                .degree = "entries",
                                                .counted = "rows or columns",
                                                .axes = {"row", "column"},
                                                .series = {"rows", "columns"}};

static int slot_of(int64_t degree)
{
    return degree < SMALL_DEGREES ? (int)degree : SMALL_DEGREES + spg_bit_width(degree);
}

static void fill_histogram(int64_t slots[2][SLOTS], spg_histogram *degrees)
{
    for (int slot = SMALL_DEGREES; slot < SLOTS; slot++)
        degrees->doubling |= slots[0][slot] > 0 || slots[1][slot] > 0;
    degrees->bins = 1;
    for (int series = 0; series < 2; series++) {
        for (int slot = 0; slot < SLOTS; slot++) {
            if (slots[series][slot] == 0)
                continue;
            const int bin = slot >= SMALL_DEGREES ? slot - SMALL_DEGREES
                            : degrees->doubling   ? spg_bit_width(slot)
                                                  : slot;
            degrees->counts[series][bin] += slots[series][slot];
            degrees->bins = bin < degrees->bins ? degrees->bins : bin + 1;
        }
    }
    degrees->series = memcmp(slots[0], slots[1], sizeof slots[0]) == 0 ? 1 : 2;
}

static void widen_range(const int64_t *counts, int64_t length, int64_t *fewest, int64_t *most)
{
    for (int64_t i = 0; i < length; i++) {
        if (counts[i] > 0 && (*fewest == 0 || counts[i] < *fewest))
            *fewest = counts[i];
        *most = spg_max_i64(*most, counts[i]);
    }
}

static spg_status begin(const int64_t shape[2], const int cells[2], spg_overview *overview,
                        spg_error *error)
{
    spg_density *pattern = &overview->pattern;
    for (int axis = 0; axis < 2; axis++) {
        overview->shape[axis] = shape[axis];
        pattern->span[axis] = spg_max_i64(spg_ceil_div(shape[axis], cells[axis]), 1);
        pattern->cells[axis] = (int)spg_max_i64(spg_ceil_div(shape[axis], pattern->span[axis]), 1);
    }
    pattern->counts =
        spg_alloc_zeroed((int64_t)pattern->cells[0] * pattern->cells[1], sizeof *pattern->counts);
    return pattern->counts ? spg_progress("drawing", 0, error) : spg_out_of_memory(error);
}

static void finish(int64_t slots[2][SLOTS], spg_overview *overview)
{
    spg_histogram *degrees = &overview->degrees;
    spg_density *pattern = &overview->pattern;
    fill_histogram(slots, degrees);
    for (int series = 0; series < 2; series++)
        widen_range(degrees->counts[series], degrees->bins, &degrees->fewest, &degrees->most);
    widen_range(pattern->counts, (int64_t)pattern->cells[0] * pattern->cells[1], &pattern->palest,
                &pattern->darkest);
    pattern->palest =
        spg_min_i64(pattern->palest, spg_max_i64(pattern->darkest / LEAST_CONTRAST, 1));
}

static int64_t cell_of(const spg_density *pattern, int64_t row, int64_t column)
{
    return row / pattern->span[0] * pattern->cells[1] + column / pattern->span[1];
}

/* `nodes` gives the place of each stored row in the picture; NULL leaves them where they are. */
static void tally_edges(const spg_csr *in_edges, const int64_t *nodes, const spg_density *pattern)
{
    int64_t *counts = pattern->counts;
    const int length = pattern->cells[0] * pattern->cells[1];
#pragma omp parallel for num_threads(spg_threads_for(in_edges->entries)) schedule(dynamic) reduction(+ : counts[ : length])
    for (int64_t share = 0; share < SHARES; share++) {
        const int64_t end = spg_csr_share_start(in_edges, share + 1, SHARES);
        for (int64_t row = spg_csr_share_start(in_edges, share, SHARES); row < end; row++) {
            const int64_t stop = spg_row_start(in_edges, row + 1);
            for (int64_t entry = spg_row_start(in_edges, row); entry < stop; entry++) {
                const int64_t source = spg_column_at(in_edges, entry);
                counts[cell_of(pattern, nodes ? nodes[source] : source,
                               nodes ? nodes[row] : row)]++;
            }
        }
    }
}

static spg_status tally_degrees(const spg_graph *graph, spg_degree kind, int64_t *slots,
                                spg_error *error)
{
    const spg_tensor *cached;
    SPG_TRY(spg_cached_degree(graph, kind, &cached, error));
    const int64_t *degrees = spg_elements(cached), nodes = spg_tensor_numel(cached);
#pragma omp parallel for num_threads(spg_threads_for(nodes)) reduction(+ : slots[:SLOTS])
    for (int64_t node = 0; node < nodes; node++)
        slots[slot_of(degrees[node])]++;
    return SPG_OK;
}

spg_status spg_overview_of_graph(const spg_graph *graph, bool stored_order, const int cells[2],
                                 spg_overview *overview, spg_error *error)
{
    const spg_csr in_edges = spg_csr_of(graph->in_edges);
    int64_t slots[2][SLOTS] = {{0}};
    SPG_TRY(begin(graph->in_edges->form.shape, cells, overview, error));
    SPG_TRY(tally_degrees(graph, SPG_DEGREE_IN, slots[0], error));
    SPG_TRY(tally_degrees(graph, SPG_DEGREE_OUT, slots[1], error));
    tally_edges(&in_edges, stored_order ? NULL : spg_nodes_of_rows(graph), &overview->pattern);
    finish(slots, overview);
    overview->words = &GRAPH_WORDS;
    overview->size = spg_label_of(
        "%s node%s, %s edge%s%s", spg_grouped(in_edges.rows).text, spg_plural(in_edges.rows),
        spg_grouped(in_edges.entries).text, spg_plural(in_edges.entries),
        stored_order && spg_is_reordered(graph) ? ", in stored order" : "");
    return SPG_OK;
}

/* The lines, rows or columns, are counted from their entries' sorted coordinates, so that a vast
 * and nearly empty matrix costs nothing for its size. */
static spg_status tally_lines(const spg_sparse *coo, int axis, int64_t *slots, spg_error *error)
{
    spg_status status;
    spg_tensor *coordinates = NULL, *sorted = NULL;
    SPG_TRY_OR_CLEANUP(spg_select(coo->indices, 0, axis, &coordinates, error));
    SPG_TRY_OR_CLEANUP(spg_sort(coordinates, 0, false, &sorted, NULL, error));
    const bool wide = spg_sparse_is_wide(coo);
    const char *lines = spg_elements(sorted);
    const int64_t count = spg_sparse_nnz(coo);
    int64_t filled = 0;
#pragma omp parallel for num_threads(spg_threads_for(count)) reduction(+ : filled, slots[:SLOTS])
    for (int64_t i = 0; i < count; i++) {
        const int64_t line = spg_index_at(lines, wide, i);
        if (i > 0 && spg_index_at(lines, wide, i - 1) == line)
            continue;
        slots[slot_of(
            spg_lower_bound(lines + i * spg_index_size(wide), wide, count - i, line + 1))]++;
        filled++;
    }
    slots[0] = coo->form.shape[axis] - filled;
cleanup:
    spg_tensor_release(coordinates);
    spg_tensor_release(sorted);
    return status;
}

static void tally_entries(const spg_sparse *coo, const spg_density *pattern)
{
    const bool wide = spg_sparse_is_wide(coo);
    const void *coordinates = spg_elements(coo->indices);
    const int64_t count = spg_sparse_nnz(coo);
    int64_t *counts = pattern->counts;
    const int length = pattern->cells[0] * pattern->cells[1];
#pragma omp parallel for num_threads(spg_threads_for(count)) reduction(+ : counts[:length])
    for (int64_t i = 0; i < count; i++)
        counts[cell_of(pattern, spg_index_at(coordinates, wide, i),
                       spg_index_at(coordinates, wide, count + i))]++;
}

spg_status spg_overview_of_matrix(const spg_sparse *matrix, const int cells[2],
                                  spg_overview *overview, spg_error *error)
{
    const int64_t *shape = matrix->form.shape;
    if (spg_form_dims(&matrix->form) != 2 || matrix->form.sparse_dims != 2)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "only a matrix can be drawn: two sparse dims, and no others");
    spg_status status;
    spg_sparse *listed = NULL, *coo = NULL;
    int64_t slots[2][SLOTS] = {{0}};
    SPG_TRY(spg_require_on_host(matrix, error));
    SPG_TRY(begin(shape, cells, overview, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_convert(matrix, NULL, &listed, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_coalesce(listed, &coo, error));
    for (int axis = 0; axis < 2; axis++)
        SPG_TRY_OR_CLEANUP(tally_lines(coo, axis, slots[axis], error));
    tally_entries(coo, &overview->pattern);
    finish(slots, overview);
    overview->words = &MATRIX_WORDS;
    overview->size = spg_label_of("%s × %s, %s %s", spg_grouped(shape[0]).text,
                                  spg_grouped(shape[1]).text, spg_grouped(spg_sparse_nnz(coo)).text,
                                  spg_sparse_nnz(coo) == 1 ? "entry" : "entries");
cleanup:
    spg_sparse_release(listed);
    spg_sparse_release(coo);
    return status;
}

void spg_overview_clear(spg_overview *overview)
{
    spg_free(overview->pattern.counts);
}

double spg_bar_length(const spg_histogram *degrees, int64_t count, int64_t full)
{
    if (count == 0)
        return 0;
    /* A logarithmic axis starts at a half, so that a count of 1 shows. */
    return spg_wants_logarithms(degrees) ? log(2 * (double)count) / log(2 * (double)full)
                                         : (double)count / (double)full;
}

int spg_shade_at(const spg_density *pattern, int row, int column, int shades)
{
    const int64_t count = pattern->counts[row * pattern->cells[1] + column];
    if (count == 0 || count == pattern->darkest)
        return count == 0 ? 0 : shades;
    const double palest = (double)pattern->palest;
    const double depth = log((double)count / palest) / log((double)pattern->darkest / palest);
    return 1 + (int)lround(depth * depth * (shades - 1));
}
