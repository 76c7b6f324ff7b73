/* Writing a graph. */
#include "graph/graph.h"
#include "io/write/formats.h"

#include "core/context.h"
#include "core/error.h"
#include "formats/compress.h"

typedef struct listing {
    spg_csr outflow; /* the edges out of u are in row u */
    const spg_names *nodes;
    spg_name_style style;
} listing;

static void format_edges(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    const listing *self = subject;
    const char delimiter = self->style == SPG_STYLE_TSV ? '\t' : ',';
    for (int64_t edge = begin, source = spg_row_of_entry(&self->outflow, begin); edge < end;
         edge++) {
        while (spg_row_start(&self->outflow, source + 1) <= edge)
            source++;
        spg_put_name(buffer, self->nodes, source, self->style);
        spg_put_char(buffer, delimiter);
        spg_put_name(buffer, self->nodes, spg_column_at(&self->outflow, edge), self->style);
        if (self->outflow.values) {
            spg_put_char(buffer, delimiter);
            spg_put_number(buffer, self->outflow.values, SPG_FLOAT64, edge);
        }
        spg_put_char(buffer, '\n');
    }
}

static spg_status order_by_source(const spg_graph *graph, spg_sparse **outflow, spg_error *error)
{
    const spg_csr inflow = spg_csr_of(graph->inflow);
    spg_tensor *targets;
    SPG_TRY(spg_expand_rows(&inflow, &targets, error));
    const spg_entry_run run = {inflow.entries, inflow.wide, (void *)inflow.indices,
                               spg_elements(targets), (void *)inflow.values};
    const spg_entries entries = {.runs = &run,
                                 .run_count = 1,
                                 .rows = inflow.rows,
                                 .columns = inflow.rows,
                                 .dtype = SPG_FLOAT64,
                                 .pattern = !inflow.values};
    const spg_status status = spg_compress(&entries, SPG_MERGE_FIRST, outflow, NULL, error);
    spg_tensor_release(targets);
    return status;
}

static void note_isolated_nodes(const spg_csr *inflow, const spg_csr *outflow)
{
    int64_t isolated = 0;
    for (int64_t node = 0; node < inflow->rows; node++)
        isolated += spg_row_start(inflow, node) == spg_row_start(inflow, node + 1) &&
                    spg_row_start(outflow, node) == spg_row_start(outflow, node + 1);
    if (isolated > 0)
        spg_note("an edge list leaves out the %" PRId64 " isolated node%s, which .mtx keeps",
                 isolated, spg_plural(isolated));
}

/* Both directions of an undirected edge are listed, so any tool reads the same graph. Outside
 * .csv and .tsv the header is a comment, as in SNAP's files. */
static spg_status write_edge_list(spg_output *output, const spg_graph *graph, spg_name_style style,
                                  spg_error *error)
{
    spg_status status;
    spg_sparse *outflow;
    SPG_TRY(order_by_source(graph, &outflow, error));
    const listing self = {spg_csr_of(outflow), graph->nodes, style};
    const spg_csr inflow = spg_csr_of(graph->inflow);
    const char *delimiter = style == SPG_STYLE_TSV ? "\t" : ",";
    const bool commented = style == SPG_STYLE_TSV &&
                           !spg_text_ends_with(spg_text_of(output->path), ".tsv") &&
                           graph->nodes->kind != SPG_NAMES_TEXT;
    note_isolated_nodes(&inflow, &self.outflow);
    SPG_TRY_OR_CLEANUP(
        spg_output_print(output, error, "%ssource%starget%s%s\n", commented ? "# " : "", delimiter,
                         inflow.values ? delimiter : "", inflow.values ? "weight" : ""));
    status = spg_write_items(output, inflow.entries, 3, format_edges, &self, error);
cleanup:
    spg_sparse_release(outflow);
    return status;
}

static bool is_edge_list_path(const char *path)
{
    static const char *const EXTENSIONS[] = {".tsv", ".csv", ".txt", ".el", ".edges", ".edgelist"};
    for (size_t i = 0; i < SPG_COUNT_OF(EXTENSIONS); i++)
        if (spg_text_ends_with(spg_text_of(path), EXTENSIONS[i]))
            return true;
    return spg_is_stream(path);
}

spg_status spg_write_graph(const char *path, const spg_graph *graph,
                           const spg_write_options *options, spg_error *error)
{
    spg_status status;
    spg_name_style style;
    SPG_TRY(spg_style_for(path, options, &style, error));
    spg_file_pair pair = {0};
    if (spg_text_ends_with(spg_text_of(path), ".mtx")) {
        SPG_TRY_OR_CLEANUP(spg_open_numbered(path, graph->nodes, 1, &pair, error));
        SPG_TRY_OR_CLEANUP(
            spg_write_market_coordinates(&pair.file, graph->adjacency, graph->undirected, error));
    } else if (is_edge_list_path(path)) {
        SPG_TRY_OR_CLEANUP(spg_output_open(path, &pair.file, error));
        SPG_TRY_OR_CLEANUP(write_edge_list(&pair.file, graph, style, error));
    } else {
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "%.400s: the extension picks the format, and for a graph must be .mtx, "
                        ".tsv, .csv or .txt",
                        path);
    }
    status = spg_commit_pair(&pair, error);
cleanup:
    spg_close_pair(&pair);
    return status;
}
