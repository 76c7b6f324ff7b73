/* GML: pairs of a key and a value, where a value is a number, a "string" or a [ list of pairs ].
 * The list `graph` holds `directed`, and a list `node` or `edge` for each of those. */
#include "io/formats/attributed.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/text/lines.h"
#include "io/text/sample.h"
#include "io/text/scan.h"

#include <ctype.h>
#include <stdlib.h>

/* How many lists are open around a pair. */
enum {
    IN_FILE,
    IN_GRAPH,
    IN_RECORD
};

typedef struct reader {
    spg_attributed graph;
    int64_t depth, line;
    bool in_graph, in_node, in_edge, is_directed;
    int graphs;
    spg_buffer key;  /* that waits for its value; empty while none does */
    spg_buffer text; /* the value, with its entities replaced */
    spg_buffer label;
    int64_t node;   /* of the open record, or -1 until its id */
    bool *declared; /* of each node */
    int64_t declared_capacity;
} reader;

bool spg_has_gml_opening(const spg_input *input)
{
    return spg_text_format_is(input, "GML");
}

static spg_text text_of(const spg_buffer *buffer)
{
    return (spg_text){buffer->bytes ? buffer->bytes : "", (size_t)buffer->length};
}

static void put_code_point(spg_buffer *buffer, unsigned long code)
{
    const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    spg_put_char(buffer, (char)((trailing ? 0xFF00 >> (trailing + 1) : 0) | code >> 6 * trailing));
    for (int i = trailing - 1; i >= 0; i--)
        spg_put_char(buffer, (char)(0x80 | (code >> 6 * i & 0x3F)));
}

/* Puts the character of the entity that starts `rest`, and returns where that ends. Any other &
 * stays. */
static const char *put_entity(spg_buffer *buffer, spg_text rest)
{
    static const char *const NAMED[] = {"&&amp;", "\"&quot;", "<&lt;", ">&gt;", "'&apos;"};
    for (size_t i = 0; i < SPG_COUNT_OF(NAMED); i++) {
        if (spg_text_starts_with(rest, NAMED[i] + 1)) {
            spg_put_char(buffer, *NAMED[i]);
            return rest.start + strlen(NAMED[i] + 1);
        }
    }
    const bool is_hex = spg_text_starts_with(rest, "&#x");
    const char *digits = rest.start + 2 + is_hex;
    char *end = NULL;
    const unsigned long code = spg_text_starts_with(rest, "&#") && isxdigit((unsigned char)*digits)
                                   ? strtoul(digits, &end, is_hex ? 16 : 10)
                                   : 0;
    const bool is_valid = code > 0 && code <= 0x10FFFF && *end == ';';
    put_code_point(buffer, is_valid ? code : '&');
    return is_valid ? end + 1 : rest.start + 1;
}

static void unescape(spg_text text, spg_buffer *buffer)
{
    buffer->length = 0;
    for (const char *at = text.start, *end = spg_text_end(text); at < end;)
        if (*at == '&')
            at = put_entity(buffer, spg_text_between(at, end));
        else
            spg_put_char(buffer, *at++);
}

static spg_status find_node(reader *self, spg_text id, int64_t *node, spg_error *error)
{
    const int64_t known = self->graph.ids.count;
    SPG_TRY(spg_reserve(&self->declared, &self->declared_capacity, known + 1, sizeof(bool), error));
    self->declared[known] = false;
    return spg_attributed_node(&self->graph, id, node, error);
}

/* igraph keeps the names in `name`, and NetworkX in `label`, which holds where a node has both. */
static spg_status take_node_pair(reader *self, spg_text key, spg_text value, spg_error *error)
{
    if (spg_text_is(key, "label") || (spg_text_is(key, "name") && self->label.length == 0)) {
        self->label.length = 0;
        spg_put_text(&self->label, value);
    }
    if (!spg_text_is(key, "id"))
        return SPG_OK;
    SPG_TRY(find_node(self, value, &self->node, error));
    if (self->declared[self->node])
        return SPG_FAIL(error, SPG_ERROR_INPUT, "a second node has the id %.*s; give each its own",
                        SPG_QUOTED(value));
    self->declared[self->node] = true;
    return SPG_OK;
}

static spg_status take_pair(reader *self, spg_text key, spg_text value, spg_error *error)
{
    if (self->in_graph && self->depth == IN_GRAPH && spg_text_is(key, "directed"))
        self->is_directed = !spg_text_is(value, "0") && !spg_text_is(value, "false");
    if (self->depth != IN_RECORD || !(self->in_node || self->in_edge))
        return SPG_OK;
    if (self->in_node)
        return take_node_pair(self, key, value, error);
    spg_attributed_edge *edge = &self->graph.edges[self->graph.edge_count - 1];
    if (spg_text_is(key, "source") || spg_text_is(key, "target"))
        return find_node(self, value, spg_text_is(key, "source") ? &edge->source : &edge->target,
                         error);
    if (spg_text_is(key, "key"))
        return SPG_OK; /* it only tells a multigraph's parallel edges apart */
    return spg_attributed_set(&self->graph, key, value, false, self->line, error);
}

static spg_status open_list(reader *self, spg_text key, spg_error *error)
{
    if (++self->depth == IN_GRAPH)
        self->in_graph = spg_text_is(key, "graph");
    if (self->depth == IN_GRAPH && self->in_graph && self->graphs++ > 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "a second graph starts here; keep one in each file");
    if (self->depth != IN_RECORD || !self->in_graph)
        return SPG_OK;
    self->in_node = spg_text_is(key, "node");
    self->in_edge = spg_text_is(key, "edge");
    self->node = -1;
    self->label.length = 0;
    return self->in_edge ? spg_attributed_add_edge(&self->graph, -1, -1, false, self->line, error)
                         : SPG_OK;
}

static spg_status close_list(reader *self, spg_error *error)
{
    if (self->depth == IN_FILE)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "this ] closes no list; remove it");
    const bool ends_node = self->depth == IN_RECORD && self->in_node;
    if (self->depth-- == IN_RECORD)
        self->in_node = self->in_edge = false;
    if (ends_node && self->node < 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "the node that ends here has no id; give it one");
    return ends_node && self->label.length > 0
               ? spg_attributed_label(&self->graph, self->node, text_of(&self->label), error)
               : SPG_OK;
}

static spg_status take_token(reader *self, spg_text token, spg_error *error)
{
    const spg_text key = text_of(&self->key);
    const bool is_string = *token.start == '"';
    self->key.length = 0;
    if (key.length == 0 && *token.start == ']')
        return close_list(self, error);
    if (key.length == 0 ? !isalpha((unsigned char)*token.start) && *token.start != '_'
                        : *token.start == ']')
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "expected %s, but found %.*s; mend the pair before it",
                        key.length == 0 ? "a key" : "a value", SPG_QUOTED(token));
    if (key.length == 0)
        spg_put_text(&self->key, token);
    else if (*token.start != '[')
        unescape(is_string ? (spg_text){token.start + 1, token.length - 2} : token, &self->text);
    if (self->key.failed || self->text.failed || self->label.failed)
        return spg_out_of_memory(error);
    if (key.length == 0)
        return SPG_OK;
    return *token.start == '[' ? open_list(self, key, error)
                               : take_pair(self, key, text_of(&self->text), error);
}

/* Where the token or the comment at `at` ends; NULL for a string that does not. */
static const char *find_token_end(const char *at, const char *end)
{
    if (*at == '"') {
        const char *quote = memchr(at + 1, '"', end - at - 1);
        return quote ? quote + 1 : NULL;
    }
    if (strchr("[] \t\r\n", *at))
        return at + 1;
    return at + strcspn(at, *at == '#' ? "\r\n" : "[]\" \t\r\n");
}

static spg_status take_chunk(void *state, spg_chunk *chunk, void *piece)
{
    (void)piece;
    reader *self = state;
    chunk->fault_line = 0;
    for (const char *at = chunk->cursor.at, *next; at < chunk->cursor.end; at = next) {
        self->line = chunk->first_line + chunk->fault_line;
        if (*at == '\0')
            return SPG_FAIL(&chunk->error, SPG_ERROR_INPUT,
                            "the text holds a NUL byte; the file may be damaged");
        if (!(next = find_token_end(at, chunk->cursor.end)))
            return SPG_FAIL(&chunk->error, SPG_ERROR_INPUT,
                            "a quote opens and never closes; close it");
        if (!strchr("# \t\r\n", *at))
            SPG_TRY(take_token(self, spg_text_between(at, next), &chunk->error));
        for (; at < next; at++)
            chunk->fault_line += spg_is_line_end(*at) && spg_past_line_end(at) == at + 1;
    }
    return SPG_OK;
}

static spg_status check_edges(reader *self, spg_error *error)
{
    spg_attributed *graph = &self->graph;
    if (self->depth > IN_FILE || self->key.length > 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "the file ends inside a list; it may be truncated");
    for (int64_t i = 0; i < graph->edge_count; i++) {
        const spg_attributed_edge *edge = &graph->edges[i];
        if (edge->source < 0 || edge->target < 0 || !self->declared[edge->source] ||
            !self->declared[edge->target])
            return SPG_FAIL_AT(
                graph->file->input, edge->line, error,
                "the edge needs a source and a target that are ids of nodes; mend it");
        graph->undirected[i] = !self->is_directed;
    }
    return SPG_OK;
}

spg_status spg_read_gml(spg_graph_file *file, spg_error *error)
{
    static const spg_scan_job JOB = {.collect = take_chunk};
    spg_status status;
    spg_cursor start;
    reader self = {{file}};
    SPG_TRY(spg_head_cursor(file->input, &start, error));
    SPG_TRY_OR_CLEANUP(spg_scan(file->input, start, &JOB, &self, error));
    SPG_TRY_OR_CLEANUP(check_edges(&self, error));
    spg_note("GML");
    status = spg_attributed_finish(&self.graph, -1, true, error);
cleanup:
    spg_attributed_release(&self.graph);
    spg_free(self.key.bytes);
    spg_free(self.text.bytes);
    spg_free(self.label.bytes);
    spg_free(self.declared);
    return status;
}
