/* Typed graphs, which a job reads and other jobs are then given. */
#include "operation.h"

#include "io/job/typed/typed.h"

/* Takes a manifest's text, or None for the job's own file. */
static spg_status read_typed(const argument *in, call *self)
{
    spg_job *job = in[0].job;
    job->given.feature_file.precision = SPG_PRECISION_FULL; /* since any job may follow */
    job->given.graph_file.keeps_rows = true;
    SPG_TRY(in[1].text ? spg_take_manifest(job, json_loads(in[1].text, 0, NULL), NULL)
                       : spg_find_manifest(job));
    if (!job->typed.manifest)
        return SPG_FAIL(&job->error, SPG_ERROR_INPUT,
                        "%.300s is no .json manifest, and no folder in OGB's layout",
                        job->given.operands[0]);
    SPG_TRY(spg_read_typed_graph(job));
    self->out[0].typed = spg_typed_graph_retain(job->typed.graph);
    return SPG_OK;
}

static spg_status give_typed(const argument *in, call *Py_UNUSED(self))
{
    in[0].job->typed.graph = spg_typed_graph_retain(in[1].typed);
    return SPG_OK;
}

static spg_status is_typed(const argument *in, call *self)
{
    self->out[0].flag = spg_is_typed(in[0].job);
    return SPG_OK;
}

/* Takes the position of one of the job's paths. */
static spg_status product(const argument *in, call *self)
{
    const spg_typed_input *typed = &in[0].job->typed;
    if (typed->products && in[1].integer >= 0 && in[1].integer < typed->path_count)
        self->out[0].tensor = spg_tensor_retain(typed->products[in[1].integer]);
    return SPG_OK;
}

static spg_status nodes_of_type(const argument *in, call *self)
{
    int64_t type;
    SPG_TRY(spg_require_type(in[0].typed, spg_text_of(in[1].text), &type, &self->error));
    self->out[0].names = spg_names_retain(in[0].typed->types[type].nodes);
    return SPG_OK;
}

/* Gives JSON: the types, and each relation as its source's type, its name and its target's type. */
static spg_status describe(const argument *in, call *self)
{
    const spg_typed_graph *graph = in[0].typed;
    json_t *found = json_pack("[[], []]");
    for (int64_t i = 0; i < graph->type_count; i++)
        json_array_append_new(json_array_get(found, 0), json_string(graph->types[i].name));
    for (const spg_relation *each = graph->relations;
         each < graph->relations + graph->relation_count; each++)
        json_array_append_new(json_array_get(found, 1),
                              json_pack("[s, s, s]", graph->types[each->types[0]].name, each->name,
                                        graph->types[each->types[1]].name));
    self->out[0].text = json_dumps(found, JSON_COMPACT);
    json_decref(found);
    return self->out[0].text ? SPG_OK : spg_out_of_memory(&self->error);
}

// clang-format off
const operation TYPED_OPERATIONS[] = {
    {"job_read_typed", "ju?>G", .run = read_typed},
    {"job_give_typed", "jG>", .run = give_typed},
    {"job_is_typed", "j>b", .run = is_typed},
    {"job_product", "jl>t", .run = product},
    {"typed_nodes", "Gu>n", .run = nodes_of_type},
    {"typed_describe", "G>u", .run = describe},
    {0}};
// clang-format on
