/* From an edge list to a graph: filter, merge repeats, and make symmetric. */
#include "graph/edge_list.h"
#include "graph/graph.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

/* What PageRank needs for each node. A graph that no job could run on is refused before it is
 * built. */
enum {
    LEAST_BYTES_PER_NODE = 96
};

static const char *const MERGE_WORDS[] = {[SPG_MERGE_SUM] = "sum",
                                          [SPG_MERGE_FIRST] = "first",
                                          [SPG_MERGE_MIN] = "min",
                                          [SPG_MERGE_MAX] = "max",
                                          [SPG_MERGE_MEAN] = "mean"};

static const spg_merge MERGE_OF_DUPLICATES[] = {
    [SPG_DUPLICATES_AUTO] = SPG_MERGE_SUM,    [SPG_DUPLICATES_SUM] = SPG_MERGE_SUM,
    [SPG_DUPLICATES_FIRST] = SPG_MERGE_FIRST, [SPG_DUPLICATES_MIN] = SPG_MERGE_MIN,
    [SPG_DUPLICATES_MAX] = SPG_MERGE_MAX,     [SPG_DUPLICATES_ERROR] = SPG_MERGE_FIRST};

static const spg_merge MERGE_OF_DIRECTIONS[] = {[SPG_SYMMETRIZE_MAX] = SPG_MERGE_MAX,
                                                [SPG_SYMMETRIZE_SUM] = SPG_MERGE_SUM,
                                                [SPG_SYMMETRIZE_MEAN] = SPG_MERGE_MEAN,
                                                [SPG_SYMMETRIZE_MIN] = SPG_MERGE_MIN};

spg_status spg_graph_options_read(const spg_graph_options *given, spg_graph_options *options,
                                  spg_error *error)
{
    *options = (spg_graph_options)SPG_GRAPH_OPTIONS_INIT;
    SPG_TRY(spg_read_options(given, options, sizeof *options, error));
    if ((unsigned)options->duplicates >= SPG_COUNT_OF(MERGE_OF_DUPLICATES) ||
        (unsigned)options->symmetrize >= SPG_COUNT_OF(MERGE_OF_DIRECTIONS) ||
        isnan(options->min_weight))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "duplicates, symmetrize or min_weight is out of range");
    return SPG_OK;
}

static spg_status drop_light_edges(spg_edge_list *edges, double min_weight, spg_error *error)
{
    if (!edges->weighted)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "--min-weight needs weights, and the edges have none");
    const int64_t listed = edges->count;
    spg_edge_list_drop_lighter(edges, min_weight);
    spg_note("dropped %" PRId64 " edge%s lighter than %g", listed - edges->count,
             spg_plural(listed - edges->count), min_weight);
    return SPG_OK;
}

/* So that a sum counts an unweighted edge's listings. All runs share one array of ones. */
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

static void turn_round(spg_edge_list *edges)
{
    for (int64_t i = 0; i < edges->run_count; i++) {
        void *rows = edges->runs[i].rows;
        edges->runs[i].rows = edges->runs[i].columns;
        edges->runs[i].columns = rows;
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

/* Frees the edges between the two halves of the work, which is where memory peaks. A spilled list
 * holds the result itself, and gives no matrix. */
static spg_status compress_edges(spg_edge_list *edges, int64_t nodes, bool mirrored,
                                 spg_merge merge, spg_sparse **matrix, spg_repeats *repeats,
                                 spg_error *error)
{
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
    SPG_TRY_OR_CLEANUP(spg_deal_into_buckets(&entries, &buckets, error));
    spg_edge_list_clear(edges);
    SPG_TRY_OR_CLEANUP(spg_progress("building", 0.5, error));
    status = spg_compress_buckets(&buckets, merge, matrix, repeats, error);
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
                    "sum, first, min or max merges repeats",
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

/* Replaces a directed matrix, whose repeats are merged, with its symmetric form. */
static spg_status symmetrize(spg_edge_list *edges, int64_t nodes, spg_symmetrize rule,
                             spg_sparse **matrix, spg_error *error)
{
    spg_repeats repeats;
    if (*matrix)
        SPG_TRY(spg_edge_list_add_matrix(edges, *matrix, spg_sparse_is_wide(*matrix), error));
    spg_sparse_release(*matrix);
    *matrix = NULL;
    if (!edges->weighted && rule == SPG_SYMMETRIZE_SUM)
        SPG_TRY(give_unit_weights(edges, error));
    const bool weighted = edges->weighted;
    SPG_TRY(compress_edges(edges, nodes, true, MERGE_OF_DIRECTIONS[rule], matrix, &repeats, error));
    note_merged(repeats.count / 2, "reciprocal", weighted, MERGE_OF_DIRECTIONS[rule]);
    return SPG_OK;
}

/* Mirroring while compressing saves a second pass, where it cannot confuse repeats with reverses.
 */
static bool can_mirror_at_once(const spg_edge_list *edges, const spg_graph_options *options)
{
    if (!options->undirected || options->duplicates == SPG_DUPLICATES_ERROR)
        return false;
    return (!edges->weighted && options->symmetrize != SPG_SYMMETRIZE_SUM) ||
           lie_in_one_triangle(edges);
}

/* The edges of a symmetric result, with each pair and each loop as one. */
static int64_t count_undirected(const spg_edge_list *edges, const spg_graph *graph)
{
    return edges->spill ? (edges->count + edges->spill->loops) / 2
                        : (spg_graph_edge_count(graph) + spg_graph_self_loop_count(graph)) / 2;
}

/* A spilled list gives no graph. */
static spg_status merge_into_graph(spg_edge_list *edges, const spg_names *nodes,
                                   const spg_graph_options *options, spg_graph **result,
                                   spg_error *error)
{
    spg_status status;
    spg_sparse *inflow = NULL;
    spg_repeats repeats;
    const int64_t listed = edges->count;
    const bool weighted = edges->weighted, mirrored = can_mirror_at_once(edges, options);
    const spg_merge merge = MERGE_OF_DUPLICATES[options->duplicates];
    if (!options->reverse)
        turn_round(edges); /* the inflow matrix has targets for rows */
    SPG_TRY_OR_CLEANUP(
        compress_edges(edges, nodes->count, mirrored, merge, &inflow, &repeats, error));
    if (repeats.count > 0 && options->duplicates == SPG_DUPLICATES_ERROR)
        SPG_TRY_OR_CLEANUP(refuse_repeat(nodes, repeats, options->reverse, error));
    if (!mirrored)
        note_merged(repeats.count, "repeated", weighted, merge);
    if (options->undirected && !mirrored)
        SPG_TRY_OR_CLEANUP(symmetrize(edges, nodes->count, options->symmetrize, &inflow, error));
    if (inflow)
        SPG_TRY_OR_CLEANUP(spg_graph_assemble(inflow, nodes, result, error));
    if (mirrored && repeats.count > 0)
        note_merged(listed - count_undirected(edges, *result),
                    weighted ? "repeated" : "repeated or reciprocal", weighted, merge);
cleanup:
    spg_sparse_release(inflow);
    return status;
}

spg_status spg_check_graph_shape(const int64_t *shape, bool bipartite, spg_error *error)
{
    if (shape[0] != shape[1] && !bipartite)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the matrix is %" PRId64 " by %" PRId64 ", but a graph's is square; "
                        "--bipartite makes its rows and its columns separate nodes",
                        shape[0], shape[1]);
    const int64_t nodes = spg_max_i64(shape[0], shape[1]);
    if ((uint64_t)nodes > spg_memory_limit() / LEAST_BYTES_PER_NODE)
        return SPG_FAIL(error, SPG_ERROR_MEMORY,
                        "%" PRId64 " nodes are more than this machine's memory holds", nodes);
    return SPG_OK;
}

/* Sets `split` for a bipartite graph, whatever the outcome. */
static spg_status build(spg_edge_list *edges, const spg_names *nodes, const int64_t *shape,
                        spg_graph_options rules, spg_names **split, spg_graph **result,
                        spg_error *error)
{
    rules.undirected |= rules.bipartite;
    /* The larger and the smaller weight are defaults, which nobody may have asked for. */
    if (!rules.undirected && rules.symmetrize != SPG_SYMMETRIZE_MAX &&
        rules.symmetrize != SPG_SYMMETRIZE_MIN)
        spg_note("--symmetrize does nothing without --undirected");
    if (rules.bipartite)
        SPG_TRY(spg_split_sides(edges, nodes, shape, split, error));
    if (rules.min_weight > -INFINITY)
        SPG_TRY(drop_light_edges(edges, rules.min_weight, error));
    edges->weighted &= !rules.unweighted;
    if (!edges->weighted && rules.duplicates == SPG_DUPLICATES_SUM)
        SPG_TRY(give_unit_weights(edges, error));
    return merge_into_graph(edges, *split ? *split : nodes, &rules, result, error);
}

spg_status spg_graph_build(spg_edge_list *edges, const spg_names *nodes, const int64_t *shape,
                           const spg_graph_options *options, spg_graph **result, spg_error *error)
{
    spg_status status;
    spg_names *split = NULL;
    spg_graph *graph = NULL;
    SPG_TRY_OR_CLEANUP(spg_check_graph_shape(
        shape ? shape : (int64_t[]){nodes->count, nodes->count}, options->bipartite, error));
    SPG_TRY_OR_CLEANUP(build(edges, nodes, shape, *options, &split, &graph, error));
    graph->undirected = options->undirected || options->bipartite;
    graph->nodes_declared = shape != NULL;
    *result = graph;
cleanup:
    spg_names_release(split);
    spg_edge_list_clear(edges);
    return status;
}

spg_status spg_merge_spilled(spg_edge_list *edges, spg_names **nodes,
                             const spg_graph_options *options, spg_error *error)
{
    spg_names *split = NULL;
    spg_graph *none = NULL;
    const spg_status status = build(edges, *nodes, NULL, *options, &split, &none, error);
    if (split) {
        spg_names_release(*nodes);
        *nodes = split;
    }
    return status;
}
