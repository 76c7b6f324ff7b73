/* Reading a job's files. */
#include "session.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

const char *title_of(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool changes_the_graph(const settings *given)
{
    const spg_graph_options *graph = &given->graph;
    return graph->undirected || graph->reverse || graph->unweighted || graph->bipartite ||
           graph->duplicates != SPG_DUPLICATES_AUTO || graph->min_weight > -INFINITY ||
           given->nodes;
}

static bool is_same_file(const char *input, const struct stat *output)
{
    struct stat facts;
    char archive[PATH_MAX];
    const char *colon = strrchr(input, ':');
    snprintf(archive, sizeof archive, "%.*s", colon ? (int)(colon - input) : 0, input);
    const bool found =
        (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &facts) : stat(input, &facts)) == 0 ||
        stat(archive, &facts) == 0;
    return found && facts.st_dev == output->st_dev && facts.st_ino == output->st_ino;
}

static bool is_node_list_of(const char *input, const struct stat *output)
{
    char list[PATH_MAX];
    struct stat facts;
    snprintf(list, sizeof list, "%s.nodes.txt", input);
    return stat(list, &facts) == 0 && facts.st_dev == output->st_dev &&
           facts.st_ino == output->st_ino;
}

static spg_status refuse_input(session *self, const char *path)
{
    struct stat output;
    if (stat(path, &output) != 0 || !S_ISREG(output.st_mode))
        return SPG_OK;
    const char *input = self->given.operands[0] ? self->given.operands[0] : "-";
    for (int n = 0; input; input = nth_input_flag(self->command, &self->given, n++))
        if (is_same_file(input, &output) || is_node_list_of(input, &output))
            return fail(&self->error, SPG_ERROR_INPUT,
                        "%s is an input too, and would be overwritten; choose another name", path);
    return SPG_OK;
}

static spg_status refuse_node_list(session *self, const char *array)
{
    char list[PATH_MAX + sizeof ".nodes.txt"];
    snprintf(list, sizeof list, "%s.nodes.txt", array);
    return refuse_input(self, list);
}

spg_status protect_inputs(session *self, const char *path)
{
    if (!path)
        return SPG_OK;
    char resolved[PATH_MAX];
    TRY(refuse_input(self, path));
    TRY(refuse_node_list(self, path));
    return realpath(path, resolved) ? refuse_node_list(self, resolved) : SPG_OK;
}

spg_text_options side_file_options(const session *self)
{
    spg_text_options options = self->given.text;
    options.header = SPG_CHOICE_AUTO;
    options.delimiter = NULL;
    return options;
}

static spg_status replace_nodes(session *self, const spg_names *nodes)
{
    spg_graph *graph;
    enter_phase(&self->journal, BUILD);
    TRY(spg_graph_with_nodes(self->graph, nodes, &graph, &self->error));
    spg_graph_release(self->graph);
    self->graph = graph;
    enter_phase(&self->journal, READ);
    return SPG_OK;
}

static spg_status apply_node_list(session *self, const char *path)
{
    spg_names *nodes;
    const spg_text_options text = side_file_options(self);
    TRY(spg_read_node_list(path, spg_graph_nodes(self->graph), false, &text, &nodes, &self->error));
    const spg_status status = replace_nodes(self, nodes);
    spg_names_release(nodes);
    if (status == SPG_ERROR_INDEX)
        return fail(&self->error, SPG_ERROR_INPUT,
                    "%s: %s, but the graph has one; add it to the list", title_of(path),
                    self->error.message);
    if (status != SPG_OK)
        return fail(&self->error, status, "%s: %s", title_of(path), self->error.message);
    return SPG_OK;
}

spg_status settle_graph(session *self)
{
    enter_phase(&self->journal, READ);
    if (self->given.nodes)
        TRY(apply_node_list(self, self->given.nodes));
    say(&self->journal, "%s: %s, %s", title_of(self->given.operands[0]),
        counted(spg_graph_node_count(self->graph), "node").text,
        counted(spg_graph_edge_count(self->graph), "edge").text);
    return SPG_OK;
}

static spg_status read_features(session *self)
{
    spg_text_options text = side_file_options(self);
    spg_read_features_options options = self->given.feature_file;
    text.header = self->given.feature_header;
    text.delimiter = self->given.feature_delimiter;
    options.text = &text;
    options.dtype = self->given.dtype;
    struct stat labels;
    const learning_settings *learning = &self->given.learning;
    if (learning->labels && stat(learning->labels, &labels) == 0 &&
        is_same_file(self->given.features, &labels))
        options.label_column = learning->label_file.column;
    TRY(learning->takes_sparse
            ? spg_read_sparse_features(self->given.features, self->graph, &options, &self->features,
                                       &self->sparse, &self->error)
            : spg_read_features(self->given.features, self->graph, &options, &self->features,
                                &self->error));
    const spg_tensor *values = spg_table_values(self->features);
    const int64_t *shape = self->sparse ? spg_sparse_shape(self->sparse) : spg_tensor_shape(values);
    say(&self->journal, "%s: %s of %s", title_of(self->given.features),
        counted(shape[1], self->sparse ? "sparse column" : "column").text,
        spg_dtype_name(spg_tensor_dtype(values)));
    return SPG_OK;
}

/* Either file may bring isolated nodes, but where there are features those decide. */
static spg_status read_node_data(session *self)
{
    if (self->given.features)
        TRY(read_features(self));
    if (self->given.learning.labels)
        TRY(read_labels(self));
    const spg_table *table = self->features ? self->features : self->labels.all;
    return table ? replace_nodes(self, spg_table_rows(table)) : SPG_OK;
}

int64_t find_node(const session *self, const char *name)
{
    const int64_t node = spg_names_find(spg_graph_nodes(self->graph), name);
    return node < 0 && self->shown ? spg_names_find(self->shown, name) : node;
}

static spg_status locate_nodes(session *self, const char *path, const spg_names *kept,
                               spg_tensor **nodes)
{
    const int64_t count = spg_names_count(kept);
    TRY(spg_empty(SPG_INT64, 1, &count, nodes, &self->error));
    int64_t *positions = spg_tensor_mutable_data(*nodes);
    for (int64_t i = 0; i < count; i++) {
        spg_name_buffer buffer;
        const char *name = spg_names_at(kept, i, &buffer);
        if ((positions[i] = find_node(self, name)) < 0)
            return fail(&self->error, SPG_ERROR_INPUT,
                        "%s: the graph has no node \"%.80s\"; remove it from the list",
                        title_of(path), name);
    }
    return SPG_OK;
}

spg_status read_listed_names(session *self, const char *path, bool of_a_split, spg_names **listed)
{
    spg_text_options text = side_file_options(self);
    text.node_column = NULL;
    return spg_read_node_list(path, spg_graph_nodes(self->graph), of_a_split, &text, listed,
                              &self->error);
}

spg_status read_node_list(session *self, const char *path, bool of_a_split, spg_tensor **nodes)
{
    spg_names *listed;
    TRY(read_listed_names(self, path, of_a_split, &listed));
    const spg_status status = locate_nodes(self, path, listed, nodes);
    spg_names_release(listed);
    return status;
}

spg_status read_inputs(session *self)
{
    const settings *given = &self->given;
    const spg_text_options text = side_file_options(self);
    TRY(spg_read_graph(given->operands[0], &given->graph_file, &self->graph, &self->error));
    TRY(settle_graph(self));
    TRY(read_node_data(self));
    if (given->names) {
        TRY(spg_read_display_names(given->names, spg_graph_nodes(self->graph), &text, &self->shown,
                                   &self->error));
        say(&self->journal, "%s: names to show", title_of(given->names));
    }
    return given->only ? read_node_list(self, given->only, false, &self->only) : SPG_OK;
}
