/* Writing GraphML. */
#include "io/formats/write.h"

#include "core/context.h"
#include "core/error.h"
#include "graph/model/graph.h"
#include "io/formats/node_columns.h"

typedef struct document {
    const spg_graph *graph;
    spg_csr out_edges;
    spg_node_columns columns;
    bool has_weights, has_names;
} document;

#define PUT(buffer, literal) spg_put_text(buffer, (spg_text){literal, sizeof(literal) - 1})

/* XML 1.0 cannot hold most control characters, U+FFFE or U+FFFF, even as references. */
static size_t forbidden_length(const char *at, const char *end)
{
    if ((unsigned char)*at < ' ')
        return !strchr("\t\r\n", *at);
    return end - at >= 3 && memcmp(at, "\xEF\xBF", 2) == 0 && (at[2] & 0xFE) == 0xBE ? 3 : 0;
}

/* A parser turns a bare tab or line end in an attribute into a space. A forbidden control character
 * becomes its picture, from U+2400 on, and the two others become the two characters after those. */
static void put_escaped(spg_buffer *buffer, spg_text text)
{
    for (const char *at = text.start, *end = spg_text_end(text); at < end; at++) {
        const size_t forbidden = forbidden_length(at, end);
        if (!forbidden && !strchr("&<>\"\t\r\n", *at)) {
            spg_put_char(buffer, *at);
            continue;
        }
        PUT(buffer, "&#");
        spg_put_integer(buffer, forbidden == 3 ? 0x2420 + (at[2] & 1)
                                : forbidden    ? 0x2400 + *at
                                               : *at);
        spg_put_char(buffer, ';');
        at += forbidden == 3 ? 2 : 0;
    }
}

static void put_node_name(const document *self, int64_t node, spg_buffer *buffer)
{
    spg_name_buffer digits;
    put_escaped(buffer, spg_names_text(self->graph->nodes, node, &digits));
}

static void format_keys(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    static const char *const TYPES[] = {"string", "boolean", "long", "double", "string"};
    const document *self = subject;
    for (int64_t column = begin; column < end; column++) {
        PUT(buffer, "  <key id=\"d");
        spg_put_integer(buffer, column);
        PUT(buffer, "\" for=\"node\" attr.name=\"");
        put_escaped(buffer, spg_dictionary_text(&self->columns.headings, column));
        PUT(buffer, "\" attr.type=\"");
        spg_put_text(buffer, spg_text_of(TYPES[self->columns.types[column]]));
        PUT(buffer, "\"/>\n");
    }
}

static void put_cell(const document *self, int64_t column, spg_text cell, spg_buffer *buffer)
{
    const bool is_boolean = self->columns.types[column] == SPG_COLUMN_BOOLEAN;
    PUT(buffer, "<data key=\"d");
    spg_put_integer(buffer, column);
    PUT(buffer, "\">");
    put_escaped(buffer,
                is_boolean ? spg_text_of(spg_text_is(cell, "true") ? "true" : "false") : cell);
    PUT(buffer, "</data>");
}

static void format_nodes(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    const document *self = subject;
    for (int64_t node = begin; node < end; node++) {
        PUT(buffer, "    <node id=\"");
        put_node_name(self, node, buffer);
        PUT(buffer, "\">");
        if (self->has_names) {
            PUT(buffer, "<data key=\"name\">");
            put_node_name(self, node, buffer);
            PUT(buffer, "</data>");
        }
        for (int64_t column = 0; column < self->columns.headings.count; column++)
            if (spg_node_cell(&self->columns, node, column).start)
                put_cell(self, column, spg_node_cell(&self->columns, node, column), buffer);
        PUT(buffer, "</node>\n");
    }
}

static void format_edges(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    const document *self = subject;
    const spg_csr *edges = &self->out_edges;
    for (int64_t edge = begin, source = spg_row_of_entry(edges, begin); edge < end; edge++) {
        while (spg_row_start(edges, source + 1) <= edge)
            source++;
        if (self->graph->undirected && spg_column_at(edges, edge) < source)
            continue;
        PUT(buffer, "    <edge source=\"");
        put_node_name(self, source, buffer);
        PUT(buffer, "\" target=\"");
        put_node_name(self, spg_column_at(edges, edge), buffer);
        PUT(buffer, "\">");
        if (self->has_weights) {
            PUT(buffer, "<data key=\"weight\">");
            spg_put_number(buffer, edges->values ? edges->values : &(double){1}, SPG_FLOAT64,
                           edges->values ? edge : 0);
            PUT(buffer, "</data>");
        }
        PUT(buffer, "</edge>\n");
    }
}

static void note_forbidden_characters(const spg_dictionary *texts)
{
    for (int64_t i = 0; i < texts->count; i++) {
        const spg_text text = spg_dictionary_text(texts, i);
        for (const char *at = text.start; at < spg_text_end(text); at++) {
            if (forbidden_length(at, spg_text_end(text))) {
                spg_note("XML holds no control characters, so their pictures stand for them");
                return;
            }
        }
    }
}

static spg_status write_document(spg_output *file, const document *self, spg_error *error)
{
    const int64_t columns = self->columns.headings.count;
    SPG_TRY(spg_output_print(
        file, error,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n%s%s",
        self->has_weights
            ? "  <key id=\"weight\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"/>\n"
            : "",
        self->has_names
            ? "  <key id=\"name\" for=\"node\" attr.name=\"name\" attr.type=\"string\"/>\n"
            : ""));
    SPG_TRY(spg_write_items(file, columns, 4, format_keys, self, error));
    SPG_TRY(spg_output_print(file, error, "  <graph edgedefault=\"%sdirected\">\n",
                             self->graph->undirected ? "un" : ""));
    SPG_TRY(spg_write_items(file, self->graph->nodes->count, 4 * (2 + columns), format_nodes, self,
                            error));
    SPG_TRY(spg_write_items(file, self->out_edges.entries, 8, format_edges, self, error));
    return spg_output_print(file, error, "  </graph>\n</graphml>\n");
}

/* igraph takes a node's name from the attribute of that name, and NetworkX from its id. */
spg_status spg_write_graphml(spg_writer *writer, const spg_graph *graph, spg_error *error)
{
    spg_status status;
    spg_sparse *out_edges;
    SPG_TRY(spg_sort_by_source(graph, &out_edges, error));
    document self = {graph, spg_csr_of(out_edges), .has_weights = spg_lists_weights(graph)};
    if (writer->options.attributes)
        SPG_TRY_OR_CLEANUP(spg_read_node_columns(writer->options.attributes, graph->nodes,
                                                 writer->options.text, &self.columns, error));
    if (writer->options.attributes && self.columns.headings.count == 0)
        SPG_TRY_OR_CLEANUP(
            SPG_FAIL(error, SPG_ERROR_INPUT,
                     "%.300s: the table needs a column of nodes, and others beside it",
                     writer->options.attributes));
    self.has_names = spg_dictionary_find(&self.columns.headings, spg_text_of("name")) < 0;
    note_forbidden_characters(&graph->nodes->texts);
    note_forbidden_characters(&self.columns.cells);
    status = write_document(&writer->file, &self, error);
cleanup:
    spg_node_columns_release(&self.columns);
    spg_sparse_release(out_edges);
    return status;
}
