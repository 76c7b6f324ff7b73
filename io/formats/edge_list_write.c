/* Writing an edge list. */
#include "io/formats/write.h"

#include "core/context.h"
#include "core/error.h"
#include "graph/model/graph.h"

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
    spg_name_buffer digits;
    const spg_text name = self->nodes->kind == SPG_NAMES_TEXT
                              ? spg_names_text(self->nodes, node, &digits)
                              : spg_text_of("");
    if (!spg_is_null_id(name)) {
        spg_put_name(buffer, self->nodes, node, self->style);
        return;
    }
    spg_put_char(buffer, '"');
    spg_put_text(buffer, name);
    spg_put_char(buffer, '"');
}

/* The edges from `begin` to `end` are all the source's, whose name is formatted only once. */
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

void spg_note_isolated_nodes(const spg_graph *graph, const spg_sparse *out_edges)
{
    const spg_csr in = spg_csr_of(graph->in_edges), out = spg_csr_of(out_edges);
    int64_t isolated = 0;
#pragma omp parallel for num_threads(spg_threads_for(in.rows)) reduction(+ : isolated)
    for (int64_t node = 0; node < in.rows; node++)
        isolated += spg_row_start(&in, node) == spg_row_start(&in, node + 1) &&
                    spg_row_start(&out, node) == spg_row_start(&out, node + 1);
    if (isolated > 0)
        spg_note("an edge list leaves out the %" PRId64 " isolated node%s, which .mtx keeps",
                 isolated, spg_plural(isolated));
}

/* Repeats with no weights would be read back as one edge. */
bool spg_lists_weights(const spg_graph *graph)
{
    return spg_csr_of(graph->in_edges).values || !graph->in_edges->form.coalesced;
}

/* Both directions of an undirected edge are listed, so any tool reads the same graph. Unless the
 * extension promises a header row, the header of integer ids is a comment, as in SNAP's files. */
spg_status spg_write_edge_list(spg_writer *writer, const spg_graph *graph, spg_error *error)
{
    spg_status status;
    spg_sparse *out_edges;
    SPG_TRY(spg_sort_by_source(graph, &out_edges, error));
    const bool commas = writer->format->delimiter == ',';
    const char *delimiter = commas ? "," : "\t";
    const spg_name_style style = commas ? spg_style_of(writer) : SPG_STYLE_GUARDED_TSV;
    const bool has_weights = spg_lists_weights(graph);
    const listing self = {spg_csr_of(out_edges), graph->nodes, style, *delimiter, has_weights};
    const bool commented = !writer->format->delimiter && graph->nodes->kind != SPG_NAMES_TEXT;
    spg_note_isolated_nodes(graph, out_edges);
    SPG_TRY_OR_CLEANUP(spg_output_print(&writer->file, error, "%ssource%starget%s%s\n",
                                        commented ? "# " : "", delimiter,
                                        has_weights ? delimiter : "", has_weights ? "weight" : ""));
    status = spg_write_items(&writer->file, self.out_edges.entries, 3, format_edges, &self, error);
cleanup:
    spg_sparse_release(out_edges);
    return status;
}
