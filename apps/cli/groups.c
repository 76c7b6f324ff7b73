/* components and communities: each node's result is the node that its group is named after. */
#include "analytics.h"

#include <stdlib.h>

typedef struct grouping {
    const char *kind, *noun, *plural;
    int64_t *sizes; /* for each node that names a group */
} grouping;

static spg_status summarise(session *self, const grouping *groups)
{
    const int64_t *names = spg_tensor_data(self->values), nodes = spg_graph_node_count(self->graph);
    int64_t count = 0, largest = 0;
    for (int64_t node = 0; node < nodes; node++) {
        const int64_t size = ++groups->sizes[names[node]];
        count += size == 1;
        largest = size > largest ? size : largest;
    }
    say(&self->journal, "%s %s%s, %s %s", counted(count, "").text, groups->kind,
        count == 1 ? groups->noun : groups->plural, count == 1 ? "of" : "the largest of",
        counted(largest, "node").text);
    say_how_it_ran(self);
    TRY(record(&self->journal, groups->plural, json_integer(count), &self->error));
    return record(&self->journal, "largest", json_integer(largest), &self->error);
}

/* The first rows would mostly be of one giant group. A terminal gets the first member of each of
 * the largest groups instead, and their sizes. */
static spg_status show_largest(session *self, const grouping *groups)
{
    const int64_t nodes = spg_graph_node_count(self->graph), shape[] = {nodes, 2};
    const int64_t *names = spg_tensor_data(self->values);
    spg_tensor *table = NULL, *interest = NULL;
    spg_names_release(self->columns);
    self->columns = NULL;
    TRY(spg_names_create((const char *[]){groups->noun, "size"}, 2, &self->columns, &self->error));
    TRY(spg_empty(SPG_INT64, 2, shape, &table, &self->error));
    spg_status status = spg_empty(SPG_INT64, 1, shape, &interest, &self->error);
    if (status == SPG_OK) {
        int64_t *cells = spg_tensor_mutable_data(table),
                *scores = spg_tensor_mutable_data(interest);
        for (int64_t node = 0; node < nodes; node++) {
            cells[2 * node] = names[node];
            cells[2 * node + 1] = groups->sizes[names[node]];
        }
        for (int64_t node = 0; node < nodes; node++) {
            scores[node] = groups->sizes[names[node]];
            groups->sizes[names[node]] = 0;
        }
        status =
            deliver_by_interest(self, table, nodes > ROWS_ON_A_TERMINAL ? interest : NULL, NULL);
    }
    spg_tensor_release(table);
    spg_tensor_release(interest);
    return status;
}

static spg_status deliver_groups(session *self, grouping groups)
{
    enter_phase(&self->journal, WRITE);
    self->categories = spg_names_retain(self->shown ? self->shown : spg_graph_nodes(self->graph));
    groups.sizes = calloc(spg_graph_node_count(self->graph) + 1, sizeof *groups.sizes);
    spg_status status = groups.sizes ? summarise(self, &groups) : out_of_memory(&self->error);
    if (status == SPG_OK)
        status = is_for_a_terminal(self->given.output)
                     ? show_largest(self, &groups)
                     : deliver(self, self->values, self->given.output);
    free(groups.sizes);
    return status;
}

static spg_status run_components(session *self)
{
    const spg_connection connection = self->given.analytics.connection;
    const char *kind = connection == SPG_CONNECTION_STRONG ? "strong " : "";
    skip_weights(&self->given);
    TRY(begin_analysis(self, "component"));
    TRY(spg_components(self->graph, connection, &self->values, &self->error));
    return deliver_groups(self, (grouping){kind, "component", "components", NULL});
}

static spg_status run_communities(session *self)
{
    const spg_communities_options *options = &self->given.analytics.communities;
    skip_weights(&self->given);
    TRY(begin_analysis(self, "community"));
    TRY(spg_communities(self->graph, options, &self->values, &self->error));
    say(&self->journal, "label propagation for %s", counted(options->iterations, "iteration").text);
    return deliver_groups(self, (grouping){"", "community", "communities", NULL});
}

// clang-format off
static const flag_group COMPONENT_FLAGS = {"Components", (const flag[]){
    {"strong", CONSTANT, SETTING(analytics.connection),
     .help = "only nodes with a path each way belong together", .lowest = SPG_CONNECTION_STRONG},
    {0}}};

const command COMPONENTS = {
    "components", "GRAPH", "find the connected parts",
    "Each node's component, named after its first node. Direction counts only with --strong.",
    "  spargo components links.txt -o components.tsv\n"
    "  spargo components imports.csv --strong\n",
    {&COMPONENT_FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run_components};

static const flag_group COMMUNITY_FLAGS = {"Communities", (const flag[]){
    {"iterations", INTEGER, SETTING(analytics.communities.iterations), "N",
     "how often the nodes vote (10)", 0, 1e18},
    {0}}};

const command COMMUNITIES = {
    "communities", "GRAPH", "find communities by label propagation",
    "Each node starts with its own name as a label, and all keep taking the commonest label among\n"
    "their neighbours, or of several the first in node order. Weights are ignored.",
    "  spargo communities friends.csv --undirected\n"
    "  spargo communities links.txt --iterations 20 -o communities.csv\n",
    {&COMMUNITY_FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run_communities};
// clang-format on
