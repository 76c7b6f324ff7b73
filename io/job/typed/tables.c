/* From a manifest's tables to a typed graph. The relations are read first, since a type's nodes are
 * the ids at their ends, and any more that its own table brings. */
#include "io/job/typed/typed.h"

#include "core/memory.h"
#include "io/disk/stored_features.h"
#include "io/formats/graph_file.h"

enum {
    FEW_IDS = 10 /* may all differ by chance */
};

typedef struct relation_table {
    const char *name, *types[2];
    spg_graph *edges;
    int64_t sides[2]; /* as from spg_read_relation */
} relation_table;

typedef struct reader {
    spg_job *job;
    relation_table *relations;
    int64_t count;
} reader;

static const char *text_in(const json_t *entry, const char *key)
{
    return json_string_value(json_object_get(entry, key));
}

static bool lists_word(const char *list, const char *word)
{
    for (const char *at = list; at && (at = strstr(at, word)); at++)
        if ((at == list || strchr(",~ ", at[-1])) && strchr(",", at[strlen(word)]))
            return true;
    return false;
}

/* The job's own flags for times and edge features are meant for the relation that it runs on. */
static bool is_chosen(const spg_settings *given, const relation_table *relation)
{
    const char *path = given->path;
    if (!path)
        return !given->relation || strcmp(given->relation, relation->name) == 0;
    if (strchr(path, ',') != strrchr(path, ','))
        return lists_word(path, relation->name);
    char ways[2][2 * SPG_TYPE_NAME_SIZE];
    for (int end = 0; end < 2; end++)
        snprintf(ways[end], sizeof ways[end], "%s,%s", relation->types[end], relation->types[!end]);
    return strcmp(path, ways[0]) == 0 || strcmp(path, ways[1]) == 0;
}

static spg_status read_relation(spg_job *job, const json_t *entry, relation_table *relation)
{
    spg_settings own;
    spg_read_graph_options *options = &own.graph_file;
    const char *path = text_in(entry, "file");
    const spg_lent_input lent = spg_find_lent(job, path);
    const bool is_within_a_type = strcmp(relation->types[0], relation->types[1]) == 0;
    SPG_TRY(spg_apply_entry(job, entry, &own));
    if (is_chosen(&job->given, relation)) {
        job->given.graph_file.time_format = options->time_format; /* which serves --at too */
    } else {
        options->time_column = options->edge_features = NULL;
        options->keeps_rows = false;
    }
    options->no_bipartite = true;
    own.graph.bipartite = false;
    own.graph.undirected &= is_within_a_type;
    own.text.stream = lent.stream;
    if (!(relation->edges = spg_graph_retain(lent.graph)))
        SPG_TRY(spg_read_relation(path, options, is_within_a_type ? NULL : relation->types,
                                  &relation->edges, relation->sides, &job->error));
    if (is_within_a_type)
        relation->sides[0] = relation->edges->nodes->count;
    spg_report(&job->log, "%s: %s", relation->name,
               spg_counted(spg_graph_edge_count(relation->edges), "edge").text);
    return SPG_OK;
}

/* `count` gets the number of ids at that end. */
static spg_status add_ids(const relation_table *relation, int end, spg_dictionary *ids,
                          int64_t *count, spg_error *error)
{
    spg_status status = SPG_OK;
    const spg_names *nodes = relation->edges->nodes;
    spg_tensor *degrees;
    SPG_TRY(
        spg_graph_degree(relation->edges, end ? SPG_DEGREE_IN : SPG_DEGREE_OUT, &degrees, error));
    for (int64_t node = 0, number; status == SPG_OK && node < nodes->count; node++) {
        spg_name_buffer buffer;
        if (node >= relation->sides[end] && ((const int64_t *)spg_elements(degrees))[node] == 0)
            continue;
        status = spg_dictionary_intern(ids, spg_names_text(nodes, node, &buffer), &number, error);
        ++*count;
    }
    spg_tensor_release(degrees);
    return status;
}

/* The ids at the relations' ends, in node order, and in the type of their columns if those agree.
 */
static spg_status collect_ids(const reader *self, spg_node_type *type, const char *name)
{
    spg_status status;
    spg_error *error = &self->job->error;
    spg_dictionary ids = {0};
    int64_t *positions = NULL;
    spg_id_type id_type = SPG_ID_UNTYPED;
    for (int64_t i = 0, seen = 0; i < 2 * self->count; i++) {
        const relation_table *relation = &self->relations[i / 2];
        const spg_id_type own = relation->edges->nodes->type;
        if (strcmp(relation->types[i % 2], name) != 0)
            continue;
        int64_t before = ids.count, count = 0;
        SPG_TRY_OR_CLEANUP(add_ids(relation, (int)(i % 2), &ids, &count, error));
        if (4 * (before + count - ids.count) < spg_min_i64(before, count) - FEW_IDS)
            spg_warn(&self->job->log,
                     "few of the ids of %s in %s occur in the relations before it: are some "
                     "\"from\" and \"to\" swapped?",
                     name, relation->name);
        id_type = seen++ == 0 || own == id_type                    ? own
                  : spg_is_textual(own) || spg_is_textual(id_type) ? SPG_ID_STRING
                                                                   : SPG_ID_UNTYPED;
    }
    SPG_TRY_OR_CLEANUP(spg_is_textual(id_type)
                           ? spg_names_adopt_texts(&ids, &type->nodes, error)
                           : spg_names_order_ids(&ids, &type->nodes, &positions, error));
    type->nodes->type = id_type;
cleanup:
    spg_dictionary_clear(&ids);
    spg_free(positions);
    return status;
}

static void replace_nodes(spg_node_type *type, spg_names *nodes)
{
    spg_names_release(type->nodes);
    type->nodes = nodes;
    type->nodes_declared = true;
}

static spg_status list_nodes(const reader *self, const char *name, const json_t *entry,
                             const spg_settings *own, spg_node_type *type)
{
    spg_job *job = self->job;
    const json_t *listed = json_object_get(entry, "nodes");
    const spg_tensor *rows = spg_find_lent(job, own->features).array;
    if ((type->nodes_declared = json_is_integer(listed) || (rows && !listed))) {
        const int64_t count = listed                     ? json_integer_value(listed)
                              : spg_tensor_dim(rows) > 0 ? spg_size_of(rows, 0)
                                                         : 0;
        SPG_TRY(spg_check_graph_shape((int64_t[]){count, count}, false, &job->error));
        return spg_names_range(0, count, &type->nodes, &job->error);
    }
    SPG_TRY(collect_ids(self, type, name));
    if (!listed)
        return SPG_OK;
    spg_names *nodes;
    spg_text_options text = spg_options_for(job, json_string_value(listed));
    text.node_column = own->text.node_column;
    text.encoding = own->text.encoding;
    text.comment = own->text.comment;
    SPG_TRY(spg_read_node_list(json_string_value(listed), type->nodes, false, &text, &nodes,
                               &job->error));
    replace_nodes(type, nodes);
    return SPG_OK;
}

spg_status spg_graph_of_nodes(const spg_names *nodes, bool are_declared, spg_graph **graph,
                              spg_error *error)
{
    spg_tensor *none;
    SPG_TRY(spg_empty_vector(SPG_INT64, 0, &none, error));
    const spg_status status = spg_graph_from_edges(none, none, NULL, nodes, NULL, graph, error);
    spg_tensor_release(none);
    if (status == SPG_OK)
        (*graph)->nodes_declared = are_declared;
    return status;
}

static spg_status read_features(spg_job *job, const spg_settings *own, spg_stored_features *stored,
                                spg_node_type *type)
{
    spg_status status;
    spg_text_options text;
    spg_read_features_options options = spg_feature_options_for(job, own, &text);
    spg_graph *bare, *grown = NULL;
    spg_names *nodes = NULL;
    spg_table *table = NULL;
    SPG_TRY(spg_graph_of_nodes(type->nodes, type->nodes_declared, &bare, &job->error));
    if (stored)
        SPG_TRY_OR_CLEANUP(
            spg_open_stored_features(own->features, bare, &options, stored, &nodes, &job->error));
    if (!nodes) {
        SPG_TRY_OR_CLEANUP(spg_read_features(own->features, bare, &options, &table, &job->error));
        type->features = spg_tensor_retain(spg_table_values(table));
        type->feature_names = spg_names_retain(spg_table_columns(table));
    }
    /* This keeps the type of the ids. */
    SPG_TRY_OR_CLEANUP(
        spg_graph_with_nodes(bare, nodes ? nodes : spg_table_rows(table), &grown, &job->error));
    replace_nodes(type, spg_names_retain(grown->nodes));
cleanup:
    spg_table_release(table);
    spg_names_release(nodes);
    spg_graph_release(bare);
    spg_graph_release(grown);
    return status;
}

/* Where the nodes are listed, features that the job does not use need not be read. */
static bool needs_features(const spg_job *job, const spg_node_type *type)
{
    return !type->nodes_declared || (spg_has_group(job->algorithm, &SPG_FEATURE_OPTIONS) &&
                                     !job->given.features && !job->given.labels);
}

static spg_status read_type(const reader *self, const char *name, const json_t *entry)
{
    spg_status status;
    spg_job *job = self->job;
    spg_typed_graph *graph = job->typed.graph;
    spg_settings own;
    spg_node_type type = {0};
    SPG_TRY(spg_apply_entry(job, entry, &own));
    SPG_TRY_OR_CLEANUP(list_nodes(self, name, entry, &own, &type));
    type.features = spg_tensor_retain(spg_find_lent(job, own.features).array);
    if (own.features && !type.features && needs_features(job, &type))
        SPG_TRY_OR_CLEANUP(read_features(
            job, &own, job->typed.stored ? &job->typed.stored[graph->type_count] : NULL, &type));
    SPG_TRY_OR_CLEANUP(
        spg_typed_graph_add_type(graph, name, type.nodes, type.features, &job->error));
    spg_node_type *added = &graph->types[graph->type_count - 1];
    added->nodes_declared = type.nodes_declared;
    added->has_features = own.features != NULL;
    added->feature_names = spg_names_retain(type.feature_names);
    spg_report(&job->log, "%s: %s", name, spg_counted(type.nodes->count, "node").text);
cleanup:
    spg_names_release(type.nodes);
    spg_tensor_release(type.features);
    spg_names_release(type.feature_names);
    return status;
}

static spg_status read_tables(reader *self)
{
    spg_job *job = self->job;
    const char *name;
    json_t *entry;
    json_object_foreach (json_object_get(job->typed.manifest, "edges"), name, entry) {
        relation_table *relation = &self->relations[self->count++];
        *relation = (relation_table){name, {text_in(entry, "from"), text_in(entry, "to")}};
        SPG_TRY(spg_in_entry(job, "edges", name, read_relation(job, entry, relation)));
    }
    json_object_foreach (json_object_get(job->typed.manifest, "nodes"), name, entry)
        SPG_TRY(spg_in_entry(job, "nodes", name, read_type(self, name, entry)));
    for (const relation_table *each = self->relations; each < self->relations + self->count; each++)
        SPG_TRY(
            spg_in_entry(job, "edges", each->name,
                         spg_typed_graph_add_relation(job->typed.graph, each->name, each->types[0],
                                                      each->types[1], each->edges, &job->error)));
    return SPG_OK;
}

spg_status spg_read_typed_graph(spg_job *job)
{
    spg_typed_input *typed = &job->typed;
    const int64_t types = (int64_t)json_object_size(json_object_get(typed->manifest, "nodes"));
    SPG_TRY(spg_typed_graph_create(&typed->graph, &job->error));
    if (job->given.memory && (job->given.path || job->given.to)) {
        if (!(typed->stored = spg_alloc_zeroed(types, sizeof *typed->stored)))
            return spg_out_of_memory(&job->error);
        typed->stored_count = types;
    }
    reader self = {job,
                   spg_alloc((int64_t)json_object_size(json_object_get(typed->manifest, "edges")),
                             sizeof *self.relations)};
    const spg_status status = self.relations ? read_tables(&self) : spg_out_of_memory(&job->error);
    while (self.count > 0)
        spg_graph_release(self.relations[--self.count].edges);
    spg_free(self.relations);
    return status;
}
