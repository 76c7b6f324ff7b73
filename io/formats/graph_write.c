/* Writing a graph. */
#include "graph/model/graph.h"
#include "io/formats/write.h"

#include "core/context.h"
#include "core/error.h"
#include "graph/model/edge_list.h"
#include "graph/model/edge_table.h"
#include "graph/model/permutation.h"

static const spg_sparse_target BY_SOURCE = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);

typedef struct listing {
    spg_csr out_edges; /* the edges out of u are in row u */
    const spg_names *nodes;
    spg_name_style style;
    char delimiter;
    bool has_weights;
} listing;

/* Without quotes, a node named NA would be read back as a missing end. */
static void put_end(const listing *self, int64_t node, spg_buffer *buffer)
{
    spg_name_buffer spelling;
    const spg_text name = self->nodes->kind == SPG_NAMES_TEXT
                              ? spg_names_text(self->nodes, node, &spelling)
                              : spg_text_of("");
    if (!spg_is_null_id(name)) {
        spg_put_name(buffer, self->nodes, node, self->style);
        return;
    }
    spg_put_char(buffer, '"');
    spg_put_text(buffer, name);
    spg_put_char(buffer, '"');
}

/* The edges from `begin` to `end` are all the source's, whose name is spelt only once. */
static void format_row(const listing *self, int64_t source, int64_t begin, int64_t end,
                       spg_buffer *buffer)
{
    const int64_t start = buffer->length, guarded = buffer->guarded;
    put_end(self, source, buffer);
    spg_put_char(buffer, self->delimiter);
    const int64_t length = buffer->length - start;
    buffer->guarded += (buffer->guarded - guarded) * (end - begin - 1);
    for (int64_t edge = begin; edge < end; edge++) {
        if (edge > begin)
            spg_put_again(buffer, start, length);
        put_end(self, spg_column_at(&self->out_edges, edge), buffer);
        if (self->has_weights)
            spg_put_char(buffer, self->delimiter);
        if (self->out_edges.values)
            spg_put_number(buffer, self->out_edges.values, SPG_FLOAT64, edge);
        else if (self->has_weights)
            spg_put_char(buffer, '1');
        spg_put_char(buffer, '\n');
    }
}

/* The same for integer names and no weights, where a line's greatest length is known. */
static void format_plain_row(const listing *self, int64_t source, int64_t begin, int64_t end,
                             spg_buffer *buffer)
{
    char lead[SPG_DECIMAL_ROOM] = {0};
    const int64_t length =
        spg_format_integer(lead, spg_names_integer(self->nodes, source)) - lead + 1;
    lead[length - 1] = self->delimiter;
    if (!spg_buffer_fit(buffer, (end - begin) * 2 * SPG_DECIMAL_ROOM))
        return;
    const spg_csr out_edges =
        self->out_edges; /* so that the compiler knows that no store changes it */
    char *at = buffer->bytes + buffer->length;
    for (int64_t edge = begin; edge < end; edge++) {
        memcpy(at, lead, sizeof lead);
        at = spg_format_integer(at + length,
                                spg_names_integer(self->nodes, spg_column_at(&out_edges, edge)));
        *at++ = '\n';
    }
    buffer->length = at - buffer->bytes;
}

static void format_edges(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    const listing *self = subject;
    const bool plain = self->nodes->kind != SPG_NAMES_TEXT && !self->has_weights;
    for (int64_t source = spg_row_of_entry(&self->out_edges, begin); begin < end; source++) {
        const int64_t stop = spg_min_i64(end, spg_row_start(&self->out_edges, source + 1));
        if (stop > begin)
            (plain ? format_plain_row : format_row)(self, source, begin, stop, buffer);
        begin = stop;
    }
}

static void note_isolated_nodes(const spg_csr *in_edges, const spg_csr *out_edges)
{
    int64_t isolated = 0;
#pragma omp parallel for num_threads(spg_threads_for(in_edges->rows)) reduction(+ : isolated)
    for (int64_t node = 0; node < in_edges->rows; node++)
        isolated += spg_row_start(in_edges, node) == spg_row_start(in_edges, node + 1) &&
                    spg_row_start(out_edges, node) == spg_row_start(out_edges, node + 1);
    if (isolated > 0)
        spg_note("an edge list leaves out the %" PRId64 " isolated node%s, which .mtx keeps",
                 isolated, spg_plural(isolated));
}

/* CSR with a row for each source. Parallel edges stay apart, which a conversion would not do. */
static spg_status sort_by_source(const spg_graph *graph, spg_sparse **out_edges, spg_error *error)
{
    return graph->in_edges->form.coalesced
               ? spg_sparse_convert(graph->adjacency, &BY_SOURCE, out_edges, error)
               : spg_move_rows(graph->adjacency, NULL, graph->nodes->count, out_edges, error);
}

/* Both directions of an undirected edge are listed, so any tool reads the same graph. Outside
 * .csv and .tsv the header is a comment, as in SNAP's files. */
static spg_status write_edge_list(spg_output *output, const spg_graph *graph, spg_name_style style,
                                  spg_error *error)
{
    spg_status status;
    spg_sparse *out_edges;
    SPG_TRY(sort_by_source(graph, &out_edges, error));
    const spg_csr in_edges = spg_csr_of(graph->in_edges);
    const char *delimiter = style == SPG_STYLE_GUARDED_TSV ? "\t" : ",";
    /* Repeats with no weights would be read back as one edge. */
    const bool has_weights = in_edges.values || !graph->in_edges->form.coalesced;
    const listing self = {spg_csr_of(out_edges), graph->nodes, style, *delimiter, has_weights};
    const bool commented = style == SPG_STYLE_GUARDED_TSV &&
                           !spg_has_extension(output->path, ".tsv") &&
                           graph->nodes->kind != SPG_NAMES_TEXT;
    note_isolated_nodes(&in_edges, &self.out_edges);
    SPG_TRY_OR_CLEANUP(spg_output_print(output, error, "%ssource%starget%s%s\n",
                                        commented ? "# " : "", delimiter,
                                        has_weights ? delimiter : "", has_weights ? "weight" : ""));
    status = spg_write_items(output, in_edges.entries, 3, format_edges, &self, error);
cleanup:
    spg_sparse_release(out_edges);
    return status;
}

/* Release `index` whatever the outcome. */
static spg_status make_edge_index(const spg_graph *graph, spg_tensor **index, spg_error *error)
{
    spg_status status;
    spg_sparse *out_edges;
    SPG_TRY(sort_by_source(graph, &out_edges, error));
    const spg_csr csr = spg_csr_of(out_edges);
    SPG_TRY_OR_CLEANUP(spg_empty_matrix(SPG_INT64, 2, csr.entries, index, error));
    int64_t *sources = spg_elements(*index), *targets = sources + csr.entries;
#pragma omp parallel for num_threads(spg_threads_for(csr.entries + csr.rows))
    for (int64_t row = 0; row < csr.rows; row++) {
        for (int64_t edge = spg_row_start(&csr, row); edge < spg_row_start(&csr, row + 1); edge++) {
            sources[edge] = row;
            targets[edge] = spg_column_at(&csr, edge);
        }
    }
cleanup:
    spg_sparse_release(out_edges);
    return status;
}

static spg_status write_edge_index(const char *path, const spg_graph *graph, spg_file_pair *pair,
                                   spg_error *error)
{
    if (spg_graph_is_weighted(graph))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "%.400s: an edge_index has no room for weights; write .npz, or pass --unweighted",
            path);
    spg_status status;
    spg_tensor *index = NULL;
    SPG_TRY_OR_CLEANUP(make_edge_index(graph, &index, error));
    SPG_TRY_OR_CLEANUP(spg_open_numbered(path, graph->nodes, 0, pair, error));
    status = spg_write_npy(&pair->file, index, error);
cleanup:
    spg_tensor_release(index);
    return status;
}

static spg_status check_extension(const char *path, spg_error *error)
{
    static const char *const EXTENSIONS[] = {".spg", ".mtx", ".npz", ".npy",   ".tsv",
                                             ".csv", ".txt", ".el",  ".edges", ".edgelist"};
    for (size_t i = 0; i < SPG_COUNT_OF(EXTENSIONS); i++)
        if (spg_has_extension(path, EXTENSIONS[i]))
            return SPG_OK;
    if (spg_is_stream(path))
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                    "%.400s: the extension picks the format, and must be .spg, .mtx, .npz, .npy, "
                    ".tsv, .csv or .txt",
                    path);
}

spg_status spg_check_graph_path(const char *path, spg_error *error)
{
    SPG_TRY(check_extension(path, error));
    return spg_check_path(path, error);
}

static spg_status write_into(const char *path, const spg_graph *graph, spg_name_style style,
                             spg_file_pair *pair, spg_error *error)
{
    if (spg_has_extension(path, ".npy"))
        return write_edge_index(path, graph, pair, error);
    if (spg_has_extension(path, ".mtx")) {
        SPG_TRY(spg_open_numbered(path, graph->nodes, 1, pair, error));
        return spg_write_market_coordinates(&pair->file, graph->adjacency, graph->undirected,
                                            error);
    }
    SPG_TRY(spg_output_open(path, &pair->file, error));
    if (spg_has_extension(path, ".spg"))
        return spg_write_spg(&pair->file, graph, error);
    return write_edge_list(&pair->file, graph,
                           style == SPG_STYLE_TSV ? SPG_STYLE_GUARDED_TSV : style, error);
}

/* A .spg holds the graph as it is, a matrix the sums of parallel edges, and a list each of them. */
static spg_status choose_view(const char *path, const spg_graph *graph, const spg_graph **view,
                              spg_error *error)
{
    *view = graph;
    if (spg_has_extension(path, ".spg"))
        return SPG_OK;
    SPG_TRY(spg_in_node_order(graph, view, error));
    if (!spg_has_extension(path, ".mtx") && !spg_has_extension(path, ".npz"))
        return spg_view_messages(*view, view, error);
    if (graph->table.has_messages)
        spg_note("a matrix holds the sum of parallel edges, which .spg and edge lists keep apart");
    return SPG_OK;
}

spg_status spg_write_graph(const char *path, const spg_graph *graph,
                           const spg_write_options *options, spg_error *error)
{
    spg_status status;
    spg_write_options rules;
    SPG_TRY(spg_write_options_read(options, &rules, error));
    SPG_TRY(check_extension(path, error));
    SPG_TRY(choose_view(path, graph, &graph, error));
    rules.rows = graph->nodes;
    rules.layout = rules.layout ? rules.layout : &BY_SOURCE;
    if (spg_has_extension(path, ".npz"))
        return spg_write_sparse(path, graph->adjacency, &rules, error);
    spg_file_pair pair = {0};
    SPG_TRY_OR_CLEANUP(write_into(path, graph, spg_style_for(path, &rules), &pair, error));
    status = spg_commit_pair(&pair, error);
cleanup:
    spg_close_pair(&pair);
    return status;
}
