#include "graph/model/merge_edges.h"

#include "core/context.h"
#include "core/error.h"
#include "graph/model/precision.h"

static const char *const MERGE_WORDS[] = {[SPG_MERGE_SUM] = "sum",
                                          [SPG_MERGE_FIRST] = "first",
                                          [SPG_MERGE_MIN] = "min",
                                          [SPG_MERGE_MAX] = "max",
                                          [SPG_MERGE_MEAN] = "mean"};

static const spg_merge MERGE_OF_DUPLICATES[] = {
    [SPG_DUPLICATES_AUTO] = SPG_MERGE_NONE,   [SPG_DUPLICATES_SUM] = SPG_MERGE_SUM,
    [SPG_DUPLICATES_FIRST] = SPG_MERGE_FIRST, [SPG_DUPLICATES_MIN] = SPG_MERGE_MIN,
    [SPG_DUPLICATES_MAX] = SPG_MERGE_MAX,     [SPG_DUPLICATES_ERROR] = SPG_MERGE_FIRST,
    [SPG_DUPLICATES_KEEP] = SPG_MERGE_NONE};

static const spg_merge MERGE_OF_DIRECTIONS[] = {[SPG_SYMMETRIZE_MAX] = SPG_MERGE_MAX,
                                                [SPG_SYMMETRIZE_SUM] = SPG_MERGE_SUM,
                                                [SPG_SYMMETRIZE_MEAN] = SPG_MERGE_MEAN,
                                                [SPG_SYMMETRIZE_MIN] = SPG_MERGE_MIN,
                                                [SPG_SYMMETRIZE_AUTO] = SPG_MERGE_MAX};

typedef struct merger {
    spg_edge_list *edges;
    const spg_names *nodes;
    const spg_graph_options *options;
    spg_merged *merged;
    bool has_table;
} merger;

/* With weights of 1, a sum counts an edge's listings. All runs share one array of ones. */
static spg_status give_unit_weights(spg_edge_list *edges, spg_error *error)
{
    int64_t longest = 0;
    for (int64_t i = 0; i < edges->run_count; i++)
        longest = spg_max_i64(longest, edges->runs[i].count);
    double *ones = spg_arena_take(&edges->arena, longest, sizeof *ones);
    if (!ones)
        return spg_out_of_memory(error);
    for (int64_t i = 0; i < longest; i++)
        ones[i] = 1;
    for (int64_t i = 0; i < edges->run_count; i++)
        edges->runs[i].values = ones;
    edges->weighted = true;
    return SPG_OK;
}

static void reverse_edges(spg_edge_list *edges)
{
    for (int64_t i = 0; i < edges->run_count; i++) {
        void *rows = edges->runs[i].rows;
        edges->runs[i].rows = edges->runs[i].columns;
        edges->runs[i].columns = rows;
    }
}

/* Makes the two directions of an undirected edge parallel edges. */
static void fold_into_lower_triangle(spg_edge_list *edges)
{
    for (spg_window window = {0}; spg_next_window(edges, &window);) {
#pragma omp parallel for num_threads(spg_threads_for(window.count))
        for (int64_t r = 0; r < window.run_count; r++) {
            const spg_entry_run run = window.runs[r];
            for (int64_t i = 0; i < run.count; i++) {
                const int64_t row = spg_index_at(run.rows, run.wide, i),
                              column = spg_index_at(run.columns, run.wide, i);
                spg_set_index(run.rows, run.wide, i, spg_max_i64(row, column));
                spg_set_index(run.columns, run.wide, i, spg_min_i64(row, column));
            }
        }
    }
}

/* Where all edges lie in one triangle, as in a symmetric file, none is another's reverse. */
static bool lie_in_one_triangle(const spg_edge_list *edges)
{
    bool above = false, below = false;
    for (spg_window window = {0}; spg_next_window(edges, &window);) {
#pragma omp parallel for num_threads(spg_threads_for(window.count)) reduction(|| : above, below)
        for (int64_t r = 0; r < window.run_count; r++) {
            const spg_entry_run run = window.runs[r];
            for (int64_t i = 0; i < run.count && !(above && below); i++) {
                const int64_t gap =
                    spg_index_at(run.rows, run.wide, i) - spg_index_at(run.columns, run.wide, i);
                above |= gap < 0;
                below |= gap > 0;
            }
        }
    }
    return !(above && below);
}

/* Sets the in-edge matrix. It frees the edges between the two halves of the work, which is where
 * memory peaks. */
static spg_status compress(const merger *self, bool mirrored, spg_merge merge, spg_repeats *repeats,
                           spg_error *error)
{
    spg_edge_list *edges = self->edges;
    const int64_t nodes = self->nodes->count;
    if (edges->spill)
        return edges->spill->compress(edges, nodes, mirrored, merge, repeats, error);
    spg_status status;
    const spg_entries entries = {.runs = edges->runs,
                                 .run_count = edges->run_count,
                                 .rows = nodes,
                                 .columns = nodes,
                                 .dtype = SPG_FLOAT64,
                                 .pattern = !edges->weighted,
                                 .mirrored = mirrored};
    spg_buckets buckets = {0};
    SPG_TRY_OR_CLEANUP(spg_progress("building", 0, error));
    SPG_TRY_OR_CLEANUP(spg_scatter_into_buckets(&entries, &buckets, error));
    spg_edge_list_clear(edges);
    SPG_TRY_OR_CLEANUP(spg_progress("building", 0.5, error));
    status = spg_compress_buckets(&buckets, merge, &self->merged->in_edges, repeats, error);
cleanup:
    spg_buckets_release(&buckets);
    return status;
}

static spg_status refuse_repeat(const spg_names *nodes, spg_repeats repeats, bool reversed,
                                spg_error *error)
{
    spg_name_buffer buffers[2];
    const spg_text from =
        spg_names_text(nodes, reversed ? repeats.row : repeats.column, &buffers[0]);
    const spg_text to = spg_names_text(nodes, reversed ? repeats.column : repeats.row, &buffers[1]);
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "the edge from \"%.*s\" to \"%.*s\" is listed more than once; --duplicates "
                    "keep takes each listing, and sum, first, min or max merges them",
                    SPG_QUOTED(from), SPG_QUOTED(to));
}

static void note_merged(int64_t count, const char *what, bool weighted, spg_merge merge)
{
    if (count > 0 && weighted)
        spg_note("merged %" PRId64 " %s edge%s (%s of weights)", count, what, spg_plural(count),
                 MERGE_WORDS[merge]);
    else if (count > 0)
        spg_note("merged %" PRId64 " %s edge%s", count, what, spg_plural(count));
}

/* Makes the current matrix the edge table too. */
static spg_status keep_table(merger *self, spg_error *error)
{
    spg_spill *spill = self->edges->spill;
    self->has_table = true;
    self->merged->table.edges = spg_sparse_retain(self->merged->in_edges);
    return spill ? spill->keep_table(self->edges, error) : SPG_OK;
}

static void drop_table(merger *self)
{
    if (self->edges->spill)
        spg_edge_list_clear(&self->edges->spill->table);
    spg_sparse_release(self->merged->table.edges);
    self->merged->table.edges = NULL;
    self->has_table = false;
}

/* The current matrix, which has parallel edges, becomes the table. Their sums replace it. */
static spg_status sum_parallel_edges(merger *self, spg_error *error)
{
    spg_merged *merged = self->merged;
    SPG_TRY(keep_table(self, error));
    if (self->edges->spill) {
        spg_repeats repeats;
        if (!self->edges->weighted)
            SPG_TRY(give_unit_weights(self->edges, error));
        return compress(self, false, SPG_MERGE_SUM, &repeats, error);
    }
    spg_sparse_release(merged->in_edges);
    merged->in_edges = NULL;
    SPG_TRY(spg_sum_repeats(merged->table.edges, &merged->in_edges, error));
    return spg_require_no_overflow(merged->table.edges->values, merged->in_edges->values,
                                   "scale down the weights of the repeated edges", error);
}

/* Replaces the directed matrix, whose repeats are merged, with its symmetric form. By default that
 * form has the larger weights, so the table has to keep any smaller ones, which are the lengths. */
static spg_status symmetrize(merger *self, spg_error *error)
{
    spg_status status;
    spg_edge_list *edges = self->edges;
    const spg_symmetrize rule = self->options->symmetrize;
    const bool provisional = !self->has_table && rule == SPG_SYMMETRIZE_AUTO;
    spg_repeats repeats;
    if (provisional)
        SPG_TRY(keep_table(self, error));
    spg_sparse *directed = self->merged->in_edges;
    self->merged->in_edges = NULL;
    if (directed)
        SPG_TRY_OR_CLEANUP(spg_edge_list_borrow_matrix(edges, directed, error));
    if (!edges->weighted && rule == SPG_SYMMETRIZE_SUM)
        SPG_TRY_OR_CLEANUP(give_unit_weights(edges, error));
    const bool weighted = edges->weighted;
    SPG_TRY_OR_CLEANUP(compress(self, true, MERGE_OF_DIRECTIONS[rule], &repeats, error));
    note_merged(repeats.count / 2, "reciprocal", weighted, MERGE_OF_DIRECTIONS[rule]);
    if (provisional && !repeats.unequal)
        drop_table(self);
    self->merged->table.symmetrize = rule;
cleanup:
    spg_sparse_release(directed);
    return status;
}

static spg_merge choose_merge(const spg_edge_list *edges, spg_duplicates duplicates)
{
    return duplicates == SPG_DUPLICATES_AUTO && !edges->weighted ? SPG_MERGE_FIRST
                                                                 : MERGE_OF_DUPLICATES[duplicates];
}

/* Mirroring while compressing saves a pass, but cannot tell a repeat from a reverse edge. */
static bool can_mirror_at_once(const spg_edge_list *edges, const spg_graph_options *options)
{
    if (!options->undirected || options->duplicates == SPG_DUPLICATES_ERROR)
        return false;
    const bool listings_matter = edges->weighted || options->symmetrize == SPG_SYMMETRIZE_SUM ||
                                 options->duplicates == SPG_DUPLICATES_KEEP;
    return !listings_matter || lie_in_one_triangle(edges);
}

/* The edges of a symmetric result, with each pair and each loop as one. */
static int64_t count_undirected(const merger *self)
{
    if (self->edges->spill)
        return (self->edges->count + self->edges->spill->loops) / 2;
    const spg_csr in_edges = spg_csr_of(self->merged->in_edges);
    return (in_edges.entries + spg_count_diagonal(&in_edges)) / 2;
}

static spg_status merge_repeats(merger *self, bool mirrored, spg_error *error)
{
    const spg_graph_options *options = self->options;
    const int64_t listed = self->edges->count;
    const bool weighted = self->edges->weighted;
    const bool one_message = self->edges->of_a_matrix && options->duplicates == SPG_DUPLICATES_AUTO;
    const spg_merge merge = choose_merge(self->edges, options->duplicates);
    spg_repeats repeats;
    SPG_TRY(compress(self, mirrored, merge, &repeats, error));
    if (repeats.count == 0)
        return SPG_OK;
    if (options->duplicates == SPG_DUPLICATES_ERROR)
        return refuse_repeat(self->nodes, repeats, options->reverse, error);
    if (merge == SPG_MERGE_NONE)
        SPG_TRY(sum_parallel_edges(self, error));
    const int64_t count = mirrored ? listed - count_undirected(self) : repeats.count;
    self->merged->table.has_messages = merge == SPG_MERGE_NONE && !one_message;
    if (self->merged->table.has_messages)
        spg_note("kept %" PRId64 " repeated edge%s", count, spg_plural(count));
    else
        note_merged(count, mirrored && !weighted ? "repeated or reciprocal" : "repeated", weighted,
                    merge == SPG_MERGE_NONE ? SPG_MERGE_SUM : merge);
    return SPG_OK;
}

spg_status spg_merge_edges(spg_edge_list *edges, const spg_names *nodes,
                           const spg_graph_options *options, spg_merged *merged, spg_error *error)
{
    merger self = {edges, nodes, options, merged, false};
    merged->table.symmetrize = SPG_SYMMETRIZE_AUTO;
    if (options->undirected && options->duplicates == SPG_DUPLICATES_KEEP &&
        options->symmetrize == SPG_SYMMETRIZE_AUTO)
        fold_into_lower_triangle(edges);
    if (!edges->weighted && options->duplicates == SPG_DUPLICATES_SUM)
        SPG_TRY(give_unit_weights(edges, error));
    if (!options->reverse)
        reverse_edges(edges); /* the in-edge matrix has targets for rows */
    const bool mirrored = can_mirror_at_once(edges, options);
    SPG_TRY(merge_repeats(&self, mirrored, error));
    return options->undirected && !mirrored ? symmetrize(&self, error) : SPG_OK;
}
