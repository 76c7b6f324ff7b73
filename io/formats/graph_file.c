/* Reading a graph: what all formats have in common. */
#include "io/formats/graph_file.h"

#include "core/context.h"
#include "core/error.h"
#include "graph/model/graph.h"
#include "io/formats/format.h"

#include "graph/model/permutation.h"
#include "io/formats/row_names.h"
#include "io/formats/spg_read.h"
#include "io/text/numbers.h"

/* --unweighted is not offered for a negative weight, since it would turn distrust into trust. */
const char *spg_weight_fault(double weight)
{
    return isfinite(weight) ? "is negative, which this job does not allow; pass --min-weight 0 to "
                              "leave out such edges"
                            : "is not finite; mend it, or pass --unweighted";
}

spg_status spg_parse_weight(const spg_graph_file *file, spg_text cell, const spg_dialect *dialect,
                            double *weight, spg_error *error)
{
    const bool number = spg_parse_number(cell, dialect->delimiter != ',', weight);
    if (spg_looks_grouped(cell, dialect->grouping))
        return SPG_FAIL(error, SPG_ERROR_INPUT, "the weight \"%.*s\" %s", SPG_QUOTED(cell),
                        spg_grouping_doubt(dialect->grouping));
    if (number && (spg_weight_is_acceptable(file, *weight) || !spg_wants_weights(file)))
        return SPG_OK;
    const char *fault = spg_is_missing(cell) ? "is missing; fill it in, or pass --unweighted"
                        : !number            ? "is not a number; mend it, or pass --unweighted"
                                             : spg_weight_fault(*weight);
    return SPG_FAIL(error, SPG_ERROR_INPUT, "the weight \"%.*s\" %s", SPG_QUOTED(cell), fault);
}

spg_status spg_declare_nodes(spg_graph_file *file, int64_t rows, int64_t columns, int64_t first,
                             spg_error *error)
{
    file->declared = true;
    file->shape[0] = rows;
    file->shape[1] = columns;
    SPG_TRY(spg_check_graph_shape(file->shape, file->rules.bipartite, error));
    if (rows == columns)
        SPG_TRY(spg_read_listed_names(file->input, rows, &file->nodes, error));
    return file->nodes ? SPG_OK
                       : spg_names_range(first, spg_max_i64(rows, columns), &file->nodes, error);
}

bool spg_leaves_as_it_is(const spg_graph_options *rules, const spg_file_header *header)
{
    const bool merges_repeats =
        rules->duplicates != SPG_DUPLICATES_AUTO && rules->duplicates != SPG_DUPLICATES_KEEP;
    return !rules->bipartite && rules->min_weight == -INFINITY &&
           !(spg_stores_table(header) && merges_repeats) &&
           (header->flags & SPG_FILE_UNDIRECTED || !(rules->undirected || rules->reverse)) &&
           (header->flags & SPG_FILE_WEIGHTED ? !rules->unweighted
                                              : rules->duplicates != SPG_DUPLICATES_SUM);
}

/* What the rules leave open stays as it was when the graph was stored. */
static void inherit_rules(const spg_graph *graph, spg_graph_options *rules)
{
    const spg_edge_table *table = &graph->table;
    const bool weighted =
        !rules->unweighted && !spg_sparse_is_pattern(table->edges ? table->edges : graph->in_edges);
    if (rules->duplicates == SPG_DUPLICATES_AUTO && table->has_messages && !weighted &&
        !rules->unweighted)
        rules->duplicates = SPG_DUPLICATES_KEEP;
    if (graph->undirected) {
        rules->undirected = true;
        rules->symmetrize =
            table->edges && !rules->unweighted ? table->symmetrize : SPG_SYMMETRIZE_MAX;
    }
    /* KEEP with AUTO would take an undirected edge that is stored both ways for two edges. */
    if (graph->undirected && rules->duplicates == SPG_DUPLICATES_KEEP &&
        rules->symmetrize == SPG_SYMMETRIZE_AUTO) {
        if (weighted)
            rules->duplicates = SPG_DUPLICATES_AUTO;
        else
            rules->symmetrize = SPG_SYMMETRIZE_MAX;
    }
}

static spg_status list_stored_edges(spg_graph_file *file, const spg_graph *graph, spg_error *error)
{
    spg_sparse *adjacency;
    file->nodes = spg_names_retain(graph->nodes);
    file->declared = graph->nodes_declared;
    file->shape[0] = file->shape[1] = graph->nodes->count;
    file->edges.of_a_matrix = !graph->table.has_messages;
    inherit_rules(graph, &file->rules);
    SPG_TRY(spg_matrix_transpose(graph->table.edges ? graph->table.edges : graph->in_edges,
                                 &adjacency, error));
    const spg_status status = spg_edge_list_add_matrix(&file->edges, adjacency,
                                                       spg_needs_wide(graph->nodes->count), error);
    if (status == SPG_OK && spg_is_reordered(graph)) {
        spg_edge_list_map(&file->edges, spg_nodes_of_rows(graph), spg_nodes_of_rows(graph));
        spg_note("rebuilt without its stored order");
    }
    spg_sparse_release(adjacency);
    return status;
}

/* A stored graph is the result as it stands, unless the options change it. */
static spg_status read_stored(spg_graph_file *file, spg_graph **result, spg_error *error)
{
    spg_file_header header;
    spg_graph *graph;
    SPG_TRY(spg_read_spg_header(file->input, &header, error));
    SPG_TRY(spg_read_spg(file->input, file->options.mmap, &graph, error));
    if (spg_leaves_as_it_is(&file->rules, &header)) {
        *result = graph;
        return SPG_OK;
    }
    const spg_status status = list_stored_edges(file, graph, error);
    spg_graph_release(graph);
    return status;
}

static spg_status read_edges(spg_graph_file *file, spg_graph **stored, spg_error *error)
{
    static spg_status (*const READERS[])(spg_graph_file *, spg_error *) = {
        [SPG_FORMAT_EDGE_LIST] = spg_read_edge_list,
        [SPG_FORMAT_ADJACENCY_LIST] = spg_read_adjacency_list,
        [SPG_FORMAT_MATRIX_MARKET] = spg_read_market_graph,
        [SPG_FORMAT_METIS] = spg_read_metis,
        [SPG_FORMAT_DIMACS] = spg_read_dimacs,
        [SPG_FORMAT_NPY] = spg_read_array_graph,
        [SPG_FORMAT_NPZ] = spg_read_array_graph,
        [SPG_FORMAT_MATRIX] = spg_read_matrix_table,
        [SPG_FORMAT_SIF] = spg_read_adjacency_list};
    const spg_read_graph_options *options = &file->options;
    if (options->format != SPG_FORMAT_EDGE_LIST &&
        (options->source_column || options->target_column || options->weight_column))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "columns can be chosen only in an edge list, and this is %s",
                        spg_file_format_name(options->format));
    return options->format == SPG_FORMAT_SPG ? read_stored(file, stored, error)
                                             : READERS[options->format](file, error);
}

void spg_note_graph_kind(const spg_graph_options *rules, bool weighted, bool undirected)
{
    spg_note("%s%s, %s",
             rules->bipartite ? "bipartite"
             : undirected     ? "undirected"
                              : "directed",
             rules->reverse ? ", reversed" : "", weighted ? "weighted" : "unweighted");
}

static spg_status read_graph(spg_graph_file *file, spg_graph **result, spg_error *error)
{
    spg_status status;
    spg_graph *graph = NULL;
    SPG_TRY_OR_CLEANUP(read_edges(file, &graph, error));
    if (!graph)
        SPG_TRY_OR_CLEANUP(spg_graph_build(&file->edges, file->nodes,
                                           file->declared ? file->shape : NULL, &file->rules,
                                           &graph, error));
    spg_note_graph_kind(&file->rules, spg_graph_is_weighted(graph), graph->undirected);
    *result = graph;
cleanup:
    spg_edge_list_clear(&file->edges);
    spg_names_release(file->nodes);
    return status;
}

spg_status spg_open_graph_file(const char *path, const spg_read_graph_options *options,
                               spg_input *input, spg_graph_file *file, spg_error *error)
{
    *input = (spg_input){.path = path};
    *file = (spg_graph_file){.input = input, .options = SPG_READ_GRAPH_OPTIONS_INIT};
    SPG_TRY(spg_read_options(options, &file->options, sizeof file->options, error));
    SPG_TRY(spg_graph_options_read(file->options.graph, &file->rules, error));
    if (!spg_file_format_name(file->options.format))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not a format", (int)file->options.format);
    if ((unsigned)file->options.null_ids > SPG_NULL_IDS_KEEP)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "null_ids is out of range");
    if (file->options.no_bipartite && file->rules.bipartite)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "give either --bipartite or --no-bipartite");
    SPG_TRY(spg_input_open(path, file->options.text, input, error));
    if (file->options.format == SPG_FORMAT_AUTO)
        file->options.format = spg_detect_format(input);
    return SPG_OK;
}

spg_status spg_read_graph(const char *path, const spg_read_graph_options *options,
                          spg_graph **result, spg_error *error)
{
    spg_input input;
    spg_graph_file file;
    spg_status status = spg_open_graph_file(path, options, &input, &file, error);
    if (status == SPG_OK)
        status = read_graph(&file, result, error);
    return spg_input_close(&input, status, error);
}

spg_status spg_load(const char *path, const spg_read_graph_options *options, spg_tensor **dense,
                    spg_sparse **sparse, spg_graph **graph, spg_error *error)
{
    spg_input input;
    spg_graph_file file;
    *dense = NULL;
    *sparse = NULL;
    *graph = NULL;
    spg_status status = spg_open_graph_file(path, options, &input, &file, error);
    if (status == SPG_OK)
        status = spg_format_holds_tensor(file.options.format)
                     ? spg_read_tensor(&input, file.options.format, dense, sparse, error)
                     : read_graph(&file, graph, error);
    return spg_input_close(&input, status, error);
}
