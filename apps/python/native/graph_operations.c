/* The operations of <spargo/graph.h>, <spargo/names.h> and <spargo/jobs.h>. */
#include "operation.h"

spg_graph_options graph_options_from(const argument *in)
{
    spg_graph_options options = SPG_GRAPH_OPTIONS_INIT;
    options.undirected = in[0].flag;
    options.reverse = in[1].flag;
    options.unweighted = in[2].flag;
    options.bipartite = in[3].flag;
    options.duplicates = in[4].choice;
    options.symmetrize = in[5].choice;
    options.min_weight = in[6].real;
    return options;
}

static spg_status from_edges(const argument *in, call *self)
{
    const spg_graph_options options = graph_options_from(&in[4]);
    return spg_graph_from_edges(in[0].tensor, in[1].tensor, in[2].tensor, in[3].names, &options,
                                &self->out[0].graph, &self->error);
}

static spg_status from_adjacency(const argument *in, call *self)
{
    const spg_graph_options options = graph_options_from(&in[2]);
    return spg_graph_from_adjacency(in[0].sparse, in[1].names, &options, &self->out[0].graph,
                                    &self->error);
}

static spg_status with_nodes(const argument *in, call *self)
{
    return spg_graph_with_nodes(in[0].graph, in[1].names, &self->out[0].graph, &self->error);
}

static spg_status describe(const argument *in, call *self)
{
    self->out[0].integer = spg_graph_node_count(in[0].graph);
    self->out[1].integer = spg_graph_edge_count(in[0].graph);
    self->out[2].flag = spg_graph_is_weighted(in[0].graph);
    self->out[3].names = spg_names_retain(spg_graph_nodes(in[0].graph));
    return SPG_OK;
}

static spg_status adjacency(const argument *in, call *self)
{
    return spg_graph_adjacency(in[0].graph, &self->out[0].sparse, &self->error);
}

static spg_status multiplicities(const argument *in, call *self)
{
    return spg_graph_multiplicities(in[0].graph, &self->out[0].sparse, &self->error);
}

static spg_status names_range(const argument *in, call *self)
{
    return spg_names_range(0, in[0].integer, &self->out[0].names, &self->error);
}

static spg_status names_find(const argument *in, call *self)
{
    self->out[0].integer = spg_names_find(in[0].names, in[1].text);
    return SPG_OK;
}

/* As names_locate, but a name that is absent gets -1. */
static spg_status names_find_each(const argument *in, call *self)
{
    const int64_t count = spg_names_count(in[1].names);
    const spg_status status = spg_empty(SPG_INT64, 1, &count, &self->out[0].tensor, &self->error);
    if (status != SPG_OK)
        return status;
    int64_t *positions = spg_tensor_mutable_data(self->out[0].tensor);
    for (int64_t i = 0; i < count; i++) {
        spg_name_buffer buffer;
        positions[i] = spg_names_find(in[0].names, spg_names_at(in[1].names, i, &buffer));
    }
    return SPG_OK;
}

static spg_status names_locate(const argument *in, call *self)
{
    return spg_names_locate(in[0].names, in[1].names, &self->out[0].tensor, &self->error);
}

static spg_status pagerank(const argument *in, call *self)
{
    spg_pagerank_options options = SPG_PAGERANK_OPTIONS_INIT;
    options.damping = in[1].real;
    options.tolerance = in[2].real;
    options.max_iterations = in[3].integer;
    options.iterations = in[4].integer;
    options.personalization = in[5].tensor;
    spg_convergence convergence = {0};
    const spg_status status =
        spg_pagerank(in[0].graph, &options, &self->out[0].tensor, &convergence, &self->error);
    self->out[1].integer = convergence.iterations;
    self->out[2].real = convergence.error_bound;
    return status;
}

static spg_status aggregate(const argument *in, call *self)
{
    spg_aggregation ops[SPG_MAX_DIMS];
    for (int i = 0; i < in[2].shape.count; i++)
        ops[i] = in[2].shape.items[i];
    return spg_aggregate(in[0].graph, in[1].tensor, ops, in[2].shape.count, &self->out[0].tensor,
                         &self->error);
}

// clang-format off
const operation GRAPH_OPERATIONS[] = {
    {"graph_from_edges", "ttt?n?bbbbiir>g", .run = from_edges},
    {"graph_from_adjacency", "sn?bbbbiir>g", .run = from_adjacency},
    {"graph_with_nodes", "gn>g", .run = with_nodes},
    {"graph_describe", "g>llbn", .run = describe},
    {"graph_adjacency", "g>s", .run = adjacency},
    {"graph_multiplicities", "g>s", .run = multiplicities},
    {"names_range", "l>n", .run = names_range},
    {"names_find", "nu>l", .run = names_find},
    {"names_find_each", "nn>t", .run = names_find_each},
    {"names_locate", "nn>t", .run = names_locate},

    {"pagerank", "grrllt?>tlr", .run = pagerank},
    {"aggregate", "gtz>t", .run = aggregate},
    {0}};
// clang-format on
