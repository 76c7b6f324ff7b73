#include "io/job/algorithms/algorithms.h"

#include "core/memory.h"

#include <sys/stat.h>

static json_t *describe_matrix(int dims, const int64_t *shape, spg_dtype dtype, int64_t entries,
                               const char *layout, int64_t bytes)
{
    json_t *sizes = json_array();
    for (int dim = 0; dim < dims; dim++)
        json_array_append_new(sizes, json_integer(shape[dim]));
    return json_pack("{s:I, s:I, s:o*, s:I, s:s, s:s, s:I}", "rows",
                     (json_int_t)(dims > 0 ? shape[0] : 1), "columns",
                     (json_int_t)(dims > 1 ? shape[1] : 1), "shape", sizes, "entries",
                     (json_int_t)entries, "dtype", spg_dtype_name(dtype), "layout", layout, "bytes",
                     (json_int_t)bytes);
}

static json_t *describe_dense(const spg_tensor *dense)
{
    const spg_dtype dtype = spg_tensor_dtype(dense);
    const int64_t cells = spg_tensor_numel(dense);
    return describe_matrix(spg_tensor_dim(dense), spg_tensor_shape(dense), dtype, cells, "dense",
                           cells * (int64_t)spg_dtype_size(dtype));
}

static json_t *describe_sparse(const spg_sparse *sparse)
{
    return describe_matrix(spg_sparse_dim(sparse), spg_sparse_shape(sparse),
                           spg_sparse_dtype(sparse), spg_tensor_numel(spg_sparse_values(sparse)),
                           spg_layout_name(spg_sparse_layout(sparse)), spg_sparse_nbytes(sparse));
}

static json_t *describe_degrees(const spg_graph_facts *graph, spg_degree_facts degrees)
{
    const double mean = graph->nodes > 0 ? (double)graph->edges / (double)graph->nodes : 0;
    return json_pack("{s:I, s:f, s:I, s:I}", "min", (json_int_t)degrees.least, "mean", mean, "max",
                     (json_int_t)degrees.most, "zeros", (json_int_t)degrees.zeros);
}

/* As in NetworkX, a self-loop counts towards the density, but not among the possible edges. */
static json_t *describe_graph(const spg_graph_facts *graph)
{
    const int64_t ends = graph->edges + (graph->symmetric ? graph->self_loops : 0);
    const double pairs = (double)graph->nodes * (double)(graph->nodes - 1);
    return json_pack("{s:I, s:I, s:o*, s:I, s:f, s:b, s:b, s:o, s:o}", "nodes",
                     (json_int_t)graph->nodes, "edges", (json_int_t)graph->edges,
                     "undirected_edges", graph->symmetric ? json_integer(ends / 2) : NULL,
                     "self_loops", (json_int_t)graph->self_loops, "density",
                     pairs > 0 ? (double)ends / pairs : 0, "weighted", graph->weighted, "symmetric",
                     graph->symmetric, "in_degree", describe_degrees(graph, graph->in),
                     "out_degree", describe_degrees(graph, graph->out));
}

static spg_status add_components(spg_job *job)
{
    spg_tensor *components;
    int64_t count, largest;
    SPG_TRY(spg_components(job->graph, SPG_CONNECTION_WEAK, &components, &job->error));
    const spg_status status = spg_count_groups(components, &count, &largest, &job->error);
    spg_tensor_release(components);
    SPG_TRY(status);
    json_t *facts = json_pack("{s:I, s:I}", "components", (json_int_t)count, "largest_component",
                              (json_int_t)largest);
    return json_object_update_new(job->result.facts, facts) == 0 ? SPG_OK
                                                                 : spg_out_of_memory(&job->error);
}

static json_t *describe_storage(const spg_job *job, const spg_graph_facts *graph)
{
    if (job->result.values || job->sparse)
        return job->result.values ? describe_dense(job->result.values)
                                  : describe_sparse(job->sparse);
    return describe_matrix(2, (int64_t[]){graph->nodes, graph->nodes}, SPG_FLOAT64, graph->edges,
                           spg_layout_name(SPG_LAYOUT_CSC), graph->bytes);
}

static bool is_edge_index(const char *path, const spg_tensor *array)
{
    return (strstr(path, ".npy") || strstr(path, ".npz")) && spg_tensor_dim(array) == 2 &&
           spg_tensor_shape(array)[0] == 2 &&
           (spg_tensor_dtype(array) == SPG_INT64 || spg_tensor_dtype(array) == SPG_INT32);
}

/* A matrix is described as a graph too, where it can be one. */
static spg_status read_file(spg_job *job)
{
    const spg_settings *given = &job->given;
    const char *path = given->operands[0];
    if (job->graph || spg_is_typed(job))
        return spg_read_job_graph(job);
    if (!spg_changes_the_graph(given) && !job->sparse)
        SPG_TRY(spg_load(path, &given->graph_file, &job->result.values, &job->sparse, &job->graph,
                         &job->error));
    if (spg_changes_the_graph(given) ||
        (job->result.values && is_edge_index(path, job->result.values)))
        SPG_TRY(spg_read_graph(path, &given->graph_file, &job->graph, &job->error));
    if (job->graph)
        return spg_adopt_graph(job);
    const spg_sparse *matrix = job->sparse;
    if (matrix && !spg_dtype_is_complex(spg_sparse_dtype(matrix)) &&
        spg_sparse_shape(matrix)[0] == spg_sparse_shape(matrix)[1])
        SPG_TRY(spg_graph_from_adjacency(matrix, NULL, NULL, &job->graph, &job->error));
    spg_report(&job->log, "%s: a %s", path, matrix ? "sparse matrix" : "dense array");
    return SPG_OK;
}

static spg_status describe_types(spg_job *job)
{
    SPG_TRY(spg_read_typed_graph(job));
    const spg_typed_graph *graph = job->typed.graph;
    json_t *nodes = json_object(), *edges = json_object();
    for (const spg_node_type *type = graph->types; type < graph->types + graph->type_count; type++)
        json_object_set_new(nodes, type->name, json_integer(type->nodes->count));
    for (const spg_relation *each = graph->relations;
         each < graph->relations + graph->relation_count; each++)
        json_object_set_new(edges, each->name, json_integer(spg_graph_edge_count(each->edges)));
    job->result.facts = json_pack("{s:o, s:o}", "nodes", nodes, "edges", edges);
    return job->result.facts ? SPG_OK : spg_out_of_memory(&job->error);
}

static spg_status run(spg_job *job)
{
    if (spg_is_typed(job) && !job->given.relation && !job->given.plot)
        return describe_types(job);
    const spg_info_settings *own = spg_own_options(job);
    const char *path = job->given.operands[0], *plot = job->given.plot;
    const bool draws = plot || (job->show && !own->json && !own->brief);
    struct stat file;
    const bool is_huge = stat(path, &file) == 0 && (uint64_t)file.st_size > spg_memory_limit() / 2;
    const bool from_header = spg_format_of_path(path) == SPG_FORMAT_SPG &&
                             !spg_changes_the_graph(&job->given) && (own->brief || is_huge) &&
                             !draws;
    spg_graph_facts graph = SPG_GRAPH_FACTS_INIT;
    SPG_TRY(from_header ? spg_read_graph_facts(path, &graph, &job->error) : read_file(job));
    if (from_header)
        spg_report(&job->log, "%s: described from its header", path);
    SPG_TRY(spg_keep_largest_component(job));
    spg_enter_phase(&job->log, SPG_PHASE_COMPUTE);
    if (job->graph)
        SPG_TRY(spg_graph_describe(job->graph, &graph, &job->error));
    job->result.facts = from_header || job->graph ? describe_graph(&graph) : json_object();
    SPG_TRY(job->graph && !own->brief ? add_components(job) : SPG_OK);
    if (json_object_update_new(job->result.facts, describe_storage(job, &graph)) != 0)
        return spg_out_of_memory(&job->error);
    spg_enter_phase(&job->log, SPG_PHASE_WRITE);
    return plot ? spg_draw_structure(job, plot, own->stored_order) : SPG_OK;
}

// clang-format off
static const spg_option_group OPTIONS = {"Description", (const spg_option[]){
    {"json", SPG_SWITCH, SPG_OWN(spg_info_settings, json), .help = "print it as JSON"},
    {"brief", SPG_SWITCH, SPG_OWN(spg_info_settings, brief), .help = "no components or picture, so only the header of a .spg is read"},
    {"plot", SPG_TEXT, SPG_SETTING(plot), "FILE.svg", .help = "draw the degrees and the sparsity pattern"},
    {"stored-order", SPG_SWITCH, SPG_OWN(spg_info_settings, stored_order),
     .help = "draw a reordered .spg as it is stored"},
    {0}}};

const spg_algorithm SPG_DESCRIPTION_ALGORITHMS[] = {
    {"info", "describe a graph or a matrix",
     "The size, degrees, components and memory of a graph, or of a matrix of any shape. On a terminal\n"
     "the command also draws the degree distribution and the sparsity pattern.",
     "  spargo info links.txt.gz\n"
     "  spargo info matrix.mtx --json\n"
     "  spargo info mesh.spg --plot mesh.svg\n",
     run, {&OPTIONS, &SPG_GRAPH_OPTIONS, &SPG_TEXT_OPTIONS, &SPG_RUN_OPTIONS},
     .returns = "A dict of those facts.", .operands = "FILE"},
    {0}};
// clang-format on
