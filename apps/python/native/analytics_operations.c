/* The operations of <spargo/analytics.h>. Sources are a contiguous int64 vector. */
#include "operation.h"

static spg_status bfs(const argument *in, call *self)
{
    return spg_bfs(in[0].graph, spg_tensor_data(in[1].tensor), spg_tensor_numel(in[1].tensor),
                   &self->out[0].tensor, &self->error);
}

static spg_status sssp(const argument *in, call *self)
{
    return spg_sssp(in[0].graph, spg_tensor_data(in[1].tensor), spg_tensor_numel(in[1].tensor),
                    &self->out[0].tensor, &self->error);
}

static spg_status components(const argument *in, call *self)
{
    return spg_components(in[0].graph, in[1].flag ? SPG_CONNECTION_STRONG : SPG_CONNECTION_WEAK,
                          &self->out[0].tensor, &self->error);
}

static spg_status clustering_coefficient(const argument *in, call *self)
{
    return spg_clustering_coefficient(in[0].graph, &self->out[0].tensor, &self->out[1].integer,
                                      &self->error);
}

static spg_status communities(const argument *in, call *self)
{
    spg_communities_options options = SPG_COMMUNITIES_OPTIONS_INIT;
    options.iterations = in[1].integer;
    return spg_communities(in[0].graph, &options, &self->out[0].tensor, &self->error);
}

// clang-format off
const operation ANALYTICS_OPERATIONS[] = {
    {"bfs", "gt>t", .run = bfs},
    {"sssp", "gt>t", .run = sssp},
    {"components", "gb>t", .run = components},
    {"clustering_coefficient", "g>tl", .run = clustering_coefficient},
    {"communities", "gl>t", .run = communities},
    {0}};
// clang-format on
