/* Reading a graph: what all formats have in common. */
#include "io/formats/graph_file.h"

#include "core/context.h"
#include "core/error.h"
#include "io/formats/node_list.h"
#include "io/formats/table_file.h"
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
    SPG_TRY(spg_check_graph_shape(file->shape, spg_may_be_rectangular(file), error));
    if (rows == columns)
        SPG_TRY(spg_read_listed_names(file->input, rows, &file->nodes, error));
    return file->nodes ? SPG_OK
                       : spg_names_range(first, spg_max_i64(rows, columns), &file->nodes, error);
}

void spg_note_graph_kind(const spg_graph_options *rules, bool weighted, bool undirected)
{
    spg_note("%s%s, %s",
             rules->bipartite ? "bipartite"
             : undirected     ? "undirected"
                              : "directed",
             rules->reverse ? ", reversed" : "", weighted ? "weighted" : "unweighted");
}

static spg_status read_edges(spg_graph_file *file, spg_error *error)
{
    const spg_read_graph_options *options = &file->options;
    if (options->format != SPG_FORMAT_EDGE_LIST &&
        (options->source_column || options->target_column ||
         (options->weight_column && !file->format->has_attributes)))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "columns can be chosen only in an edge list, and this is %s",
                        file->format->name);
    if (spg_wants_edge_columns(options) && options->format != SPG_FORMAT_EDGE_LIST &&
        options->format != SPG_FORMAT_SPG)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "times and edge features come from a table or a .spg, and this is %s",
                        file->format->name);
    return file->format->read_graph(file, error);
}

static spg_status build_graph(spg_graph_file *file, spg_error *error)
{
    const bool has_shape =
        file->declared && (file->rules.bipartite || file->shape[0] == file->shape[1]);
    SPG_TRY(spg_graph_build(&file->edges, file->nodes, has_shape ? file->shape : NULL, &file->rules,
                            &file->graph, error));
    return spg_attach_edge_columns(&file->columns, file->nodes, &file->rules, file->graph, error);
}

static spg_status read_graph(spg_graph_file *file, spg_graph **result, spg_error *error)
{
    spg_status status;
    SPG_TRY_OR_CLEANUP(read_edges(file, error));
    if (!file->graph)
        SPG_TRY_OR_CLEANUP(build_graph(file, error));
    *result = spg_graph_retain(file->graph);
    spg_note_graph_kind(&file->rules, spg_graph_is_weighted(*result), (*result)->undirected);
cleanup:
    spg_edge_list_clear(&file->edges);
    spg_edge_columns_release(&file->columns);
    spg_names_release(file->nodes);
    spg_graph_release(file->graph);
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
    SPG_TRY(spg_open_table(path, file->options.text, input, error));
    const spg_format *named = spg_format_by_id(file->options.format);
    if (input->is_columnar || input->parts.count > 1) {
        if (named && named->id != SPG_FORMAT_EDGE_LIST)
            return SPG_FAIL(
                error, SPG_ERROR_INPUT,
                "a columnar table, or one in parts, has a row for each edge; leave out --format");
        named = spg_format_by_id(SPG_FORMAT_EDGE_LIST);
    }
    file->format = named ? named : spg_detect_format(input);
    file->options.format = file->format->id;
    return SPG_OK;
}

spg_status spg_read_graph(const char *path, const spg_read_graph_options *options,
                          spg_graph **result, spg_error *error)
{
    return spg_read_relation(path, options, NULL, result, (int64_t[2]){0}, error);
}

spg_status spg_read_relation(const char *path, const spg_read_graph_options *options,
                             const char *const end_types[2], spg_graph **result, int64_t sides[2],
                             spg_error *error)
{
    spg_input input;
    spg_graph_file file;
    spg_status status = spg_open_graph_file(path, options, &input, &file, error);
    file.end_types = end_types;
    if (status == SPG_OK)
        status = read_graph(&file, result, error);
    for (int end = 0; end < 2; end++)
        sides[end] = file.declared ? file.shape[end ^ file.rules.reverse] : 0;
    return spg_input_close(&input, status, error);
}

spg_status spg_graph_from_arrow(struct ArrowArrayStream *edges,
                                const spg_read_graph_options *options, spg_graph **result,
                                spg_error *error)
{
    spg_read_graph_options own = SPG_READ_GRAPH_OPTIONS_INIT;
    spg_text_options text = SPG_TEXT_OPTIONS_INIT;
    SPG_TRY(spg_read_options(options, &own, sizeof own, error));
    text.stream = edges;
    own.text = &text;
    return spg_read_graph("the table", &own, result, error);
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
        status = file.format->read_tensor ? file.format->read_tensor(&input, dense, sparse, error)
                                          : read_graph(&file, graph, error);
    return spg_input_close(&input, status, error);
}
