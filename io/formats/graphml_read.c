/* Reading GraphML, with Expat. That never opens an external entity or DTD by itself, and it
 * limits how far internal entities may expand. */
#include "io/formats/attributed.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/text/lines.h"
#include "io/text/rows.h"

#include <expat.h>

enum {
    DEEPEST_NESTING = 64,
    BLOCK_BYTES = 1 << 18,
    OPENING_BYTES = 1 << 12
};

/* In the order of ELEMENTS. */
typedef enum element_kind {
    OTHER = -1,
    KEY,
    DEFAULT,
    GRAPH,
    NODE,
    EDGE,
    DATA,
    HYPEREDGE,
    ROOT
} element_kind;

static const char *const ELEMENTS[] = {"key",  "default",   "graph",   "node", "edge",
                                       "data", "hyperedge", "graphml", NULL};

typedef struct element {
    element_kind kind;
    int64_t subject;    /* the node of a <node>; the key of a <key> or a <data>, or -1 */
    bool is_undirected; /* the default of the enclosing graph */
} element;

typedef struct reader {
    spg_attributed graph;
    XML_Parser parser;
    element open[DEEPEST_NESTING + 1]; /* the first stands for the document */
    int depth, graphs;
    spg_dictionary key_ids, key_names;
    bool key_is_for_edges; /* the last one */
    spg_buffer text;
    spg_status status;
    spg_error *error;
} reader;

bool spg_has_graphml_root(const spg_input *input)
{
    const size_t length = (size_t)spg_min_i64(input->head.length, OPENING_BYTES);
    const char *start =
        input->head.bytes + strspn(input->head.bytes, SPG_BYTE_ORDER_MARK " \t\r\n");
    return *start == '<' && memmem(input->head.bytes, length, "<graphml", strlen("<graphml"));
}

static const char *attribute_of(const char **attributes, const char *name, const char *otherwise)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return otherwise;
}

static int64_t current_line(const reader *self)
{
    return (int64_t)XML_GetCurrentLineNumber(self->parser);
}

static spg_status open_key(reader *self, const char **attributes, element *key)
{
    const char *id = attribute_of(attributes, "id", ""),
               *domain = attribute_of(attributes, "for", "all");
    key->subject = self->key_ids.count;
    self->key_is_for_edges = strcmp(domain, "edge") == 0 || strcmp(domain, "all") == 0;
    SPG_TRY(spg_dictionary_append(&self->key_ids, spg_text_of(id), self->error));
    return spg_dictionary_append(
        &self->key_names, spg_text_of(attribute_of(attributes, "attr.name", id)), self->error);
}

static spg_status open_edge(reader *self, const char **attributes, bool is_undirected)
{
    int64_t source, target;
    const spg_text directed =
        spg_text_of(attribute_of(attributes, "directed", is_undirected ? "false" : "true"));
    SPG_TRY(spg_attributed_node(&self->graph, spg_text_of(attribute_of(attributes, "source", "")),
                                &source, self->error));
    SPG_TRY(spg_attributed_node(&self->graph, spg_text_of(attribute_of(attributes, "target", "")),
                                &target, self->error));
    return spg_attributed_add_edge(&self->graph, source, target,
                                   spg_text_is(directed, "false") || spg_text_is(directed, "0"),
                                   current_line(self), self->error);
}

/* Some writers use a key that they have not declared, whose id is then its name. */
static spg_status open_data(reader *self, const char **attributes, element *data)
{
    const spg_text id = spg_text_of(attribute_of(attributes, "key", ""));
    SPG_TRY(spg_dictionary_intern(&self->key_ids, id, &data->subject, self->error));
    return data->subject == self->key_names.count
               ? spg_dictionary_append(&self->key_names, id, self->error)
               : SPG_OK;
}

/* As in NetworkX, a graph that states no default is undirected. */
static spg_status open_element(reader *self, const char *name, const char **attributes)
{
    const element *parent = &self->open[self->depth];
    if (self->depth == DEEPEST_NESTING)
        return SPG_FAIL(self->error, SPG_ERROR_INPUT,
                        "the elements nest deeper than the limit of %d", DEEPEST_NESTING);
    const char *prefix_end = strchr(name, ':');
    const bool is_content = self->depth > 0 && (parent->kind == OTHER || parent->kind == DATA);
    element *own = &self->open[++self->depth];
    *own = (element){
        is_content ? OTHER
                   : spg_text_among(spg_text_of(prefix_end ? prefix_end + 1 : name), ELEMENTS),
        -1, parent->is_undirected};
    self->text.length = 0;
    if (self->depth == 1 && own->kind != ROOT)
        return SPG_FAIL(self->error, SPG_ERROR_INPUT,
                        "this is XML, but its root is <%.80s> and not <graphml>", name);
    if (own->kind == GRAPH && parent->kind == ROOT && self->graphs++ > 0)
        return SPG_FAIL(self->error, SPG_ERROR_INPUT,
                        "a second graph starts here; keep one in each file");
    switch (own->kind) {
    case KEY:
        return open_key(self, attributes, own);
    case GRAPH:
        own->is_undirected =
            strcmp(attribute_of(attributes, "edgedefault", own->is_undirected ? "" : "directed"),
                   "directed") != 0;
        return SPG_OK;
    case NODE:
        return spg_attributed_node(&self->graph, spg_text_of(attribute_of(attributes, "id", "")),
                                   &own->subject, self->error);
    case EDGE:
        return open_edge(self, attributes, own->is_undirected);
    case DATA:
        return open_data(self, attributes, own);
    case HYPEREDGE:
        return SPG_FAIL(self->error, SPG_ERROR_INPUT,
                        "a hyperedge joins any number of nodes; replace it with edges");
    default:
        return SPG_OK;
    }
}

static spg_text trim_white_space(spg_text text)
{
    while (text.length > 0 && strchr(" \t\r\n", *text.start))
        text = (spg_text){text.start + 1, text.length - 1};
    while (text.length > 0 && strchr(" \t\r\n", spg_text_end(text)[-1]))
        text.length--;
    return text;
}

static spg_status close_element(reader *self)
{
    const element *own = &self->open[self->depth--], *parent = own - 1;
    const bool is_default = own->kind == DEFAULT && parent->kind == KEY && self->key_is_for_edges;
    if (own->kind != DATA && !is_default)
        return SPG_OK;
    if (self->text.failed)
        return spg_out_of_memory(self->error);
    const spg_text name = spg_dictionary_text(&self->key_names,
                                              is_default ? parent->subject : own->subject),
                   value = {self->text.bytes ? self->text.bytes : "", (size_t)self->text.length};
    if (is_default || parent->kind == EDGE)
        return spg_attributed_set(&self->graph, name, trim_white_space(value), is_default,
                                  current_line(self), self->error);
    return parent->kind == NODE && spg_text_is(name, "name")
               ? spg_attributed_label(&self->graph, parent->subject, value, self->error)
               : SPG_OK;
}

/* Expat may call a handler once more after it has been stopped. */
static void on_start(void *state, const char *name, const char **attributes)
{
    reader *self = state;
    if (self->status == SPG_OK && (self->status = open_element(self, name, attributes)) != SPG_OK)
        XML_StopParser(self->parser, false);
}

static void on_end(void *state, const char *name)
{
    (void)name;
    reader *self = state;
    if (self->status == SPG_OK && (self->status = close_element(self)) != SPG_OK)
        XML_StopParser(self->parser, false);
}

static void on_text(void *state, const char *text, int length)
{
    reader *self = state;
    const element_kind kind = self->open[self->depth].kind;
    if (kind == DATA || kind == DEFAULT)
        spg_put_text(&self->text, (spg_text){text, (size_t)length});
}

/* Without this, Expat would leave the entity out and say nothing. */
static int refuse_external_entity(XML_Parser parser, const char *context, const char *base,
                                  const char *system_id, const char *public_id)
{
    (void)parser, (void)context, (void)base, (void)system_id, (void)public_id;
    return XML_STATUS_ERROR;
}

static spg_status parse(reader *self)
{
    spg_input *input = self->graph.file->input;
    for (size_t got = BLOCK_BYTES; got == BLOCK_BYTES;) {
        char *block = XML_GetBuffer(self->parser, BLOCK_BYTES);
        if (!block)
            return spg_out_of_memory(self->error);
        SPG_TRY(spg_progress("reading", spg_source_fraction(input->source), self->error));
        SPG_TRY(spg_input_read_some(input, block, BLOCK_BYTES, &got, self->error));
        if (XML_ParseBuffer(self->parser, (int)got, got < BLOCK_BYTES) == XML_STATUS_OK)
            continue;
        input->fault_line = current_line(self);
        SPG_TRY(self->status);
        if (XML_GetErrorCode(self->parser) == XML_ERROR_EXTERNAL_ENTITY_HANDLING)
            return SPG_FAIL(
                self->error, SPG_ERROR_INPUT,
                "an entity refers to another file, which is not read; put its text here");
        return SPG_FAIL(self->error, SPG_ERROR_INPUT,
                        "the GraphML is faulty XML (%s); export it again, or see --encoding",
                        XML_ErrorString(XML_GetErrorCode(self->parser)));
    }
    return SPG_OK;
}

/* igraph numbers its ids n0, n1 and so on, and keeps the nodes' own names in an attribute. */
static bool are_generated(const spg_dictionary *ids)
{
    for (int64_t node = 0, number; node < ids->count; node++) {
        const spg_text id = spg_dictionary_text(ids, node);
        if (*id.start != 'n' ||
            !spg_parse_integer((spg_text){id.start + 1, id.length - 1}, &number) || number != node)
            return false;
    }
    return true;
}

spg_status spg_read_graphml(spg_graph_file *file, spg_error *error)
{
    spg_status status;
    reader self = {{file},
                   XML_ParserCreate(file->input->text.encoding ? "UTF-8" : NULL),
                   {{OTHER, -1, true}},
                   .error = error};
    if (!self.parser)
        return spg_out_of_memory(error);
    XML_SetUserData(self.parser, &self);
    XML_SetElementHandler(self.parser, on_start, on_end);
    XML_SetCharacterDataHandler(self.parser, on_text);
    XML_SetExternalEntityRefHandler(self.parser, refuse_external_entity);
    SPG_TRY_OR_CLEANUP(parse(&self));
    spg_note("GraphML");
    status = spg_attributed_finish(&self.graph, -1, are_generated(&self.graph.ids), error);
cleanup:
    XML_ParserFree(self.parser);
    spg_attributed_release(&self.graph);
    spg_dictionary_clear(&self.key_ids);
    spg_dictionary_clear(&self.key_names);
    spg_free(self.text.bytes);
    return status;
}
