#include "pictures.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A larger dense array is drawn only on request, since its nonzeros have to be listed first. */
static const int64_t MOST_CELLS_DRAWN_UNASKED = 1 << 22;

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

static json_t *describe_graph(const spg_graph_facts *graph)
{
    return json_pack("{s:I, s:I, s:I, s:b, s:b, s:o, s:o}", "nodes", (json_int_t)graph->nodes,
                     "edges", (json_int_t)graph->edges, "self_loops", (json_int_t)graph->self_loops,
                     "weighted", graph->weighted, "symmetric", graph->symmetric, "in_degree",
                     describe_degrees(graph, graph->in), "out_degree",
                     describe_degrees(graph, graph->out));
}

static json_t *describe_storage(const session *self, const spg_graph_facts *graph)
{
    if (self->values || self->sparse)
        return self->values ? describe_dense(self->values) : describe_sparse(self->sparse);
    return describe_matrix(2, (int64_t[]){graph->nodes, graph->nodes}, SPG_FLOAT64, graph->edges,
                           spg_layout_name(SPG_LAYOUT_CSC), graph->bytes);
}

static void print_value(json_t *value)
{
    const char *key, *separator = "";
    json_t *part;
    if (json_is_integer(value))
        fputs(counted(json_integer_value(value), "").text, stdout);
    else if (json_is_real(value))
        printf("%.2f", json_real_value(value));
    else if (!json_is_object(value))
        fputs(json_is_string(value) ? json_string_value(value)
              : json_is_true(value) ? "yes"
                                    : "no",
              stdout);
    json_object_foreach (value, key, part) {
        printf("%s%s ", separator, key);
        print_value(part);
        separator = ", ";
    }
}

static void print_facts(json_t *facts)
{
    const char *key;
    json_t *value;
    json_object_foreach (facts, key, value) {
        if (json_is_array(value))
            continue;
        printf("%-12s", key);
        print_value(value);
        putchar('\n');
    }
    fflush(stdout);
}

static bool is_edge_index(const char *path, const spg_tensor *array)
{
    return (strstr(path, ".npy") || strstr(path, ".npz")) && spg_tensor_dim(array) == 2 &&
           spg_tensor_shape(array)[0] == 2 &&
           (spg_tensor_dtype(array) == SPG_INT64 || spg_tensor_dtype(array) == SPG_INT32);
}

/* A matrix is described as a graph too, where it can be one. */
static spg_status read_file(session *self)
{
    const settings *given = &self->given;
    const char *path = given->operands[0];
    if (!changes_the_graph(given))
        TRY(spg_load(path, &given->graph_file, &self->values, &self->sparse, &self->graph,
                     &self->error));
    if (changes_the_graph(given) || (self->values && is_edge_index(path, self->values)))
        TRY(spg_read_graph(path, &given->graph_file, &self->graph, &self->error));
    if (self->graph)
        return settle_graph(self);
    const spg_sparse *matrix = self->sparse;
    if (matrix && !spg_dtype_is_complex(spg_sparse_dtype(matrix)) &&
        spg_sparse_shape(matrix)[0] == spg_sparse_shape(matrix)[1])
        TRY(spg_graph_from_adjacency(matrix, NULL, NULL, &self->graph, &self->error));
    say(&self->journal, "%s: a %s", path, matrix ? "sparse matrix" : "dense array");
    return SPG_OK;
}

static spg_status describe(session *self, bool draws)
{
    const char *path = self->given.operands[0];
    const bool from_header =
        has_extension(path, ".spg") && !changes_the_graph(&self->given) && !draws;
    spg_graph_facts graph = SPG_GRAPH_FACTS_INIT;
    TRY(from_header ? spg_read_graph_facts(path, &graph, &self->error) : read_file(self));
    if (from_header)
        say(&self->journal, "%s: described from its header", path);
    enter_phase(&self->journal, COMPUTE);
    if (self->graph)
        TRY(spg_graph_describe(self->graph, &graph, &self->error));
    json_t *facts = from_header || self->graph ? describe_graph(&graph) : json_object();
    const spg_status status = json_object_update_new(facts, describe_storage(self, &graph)) == 0
                                  ? SPG_OK
                                  : out_of_memory(&self->error);
    enter_phase(&self->journal, WRITE);
    clear_progress(&self->journal);
    if (status == SPG_OK && self->given.json)
        return write_json("-", facts, &self->error);
    if (status == SPG_OK)
        print_facts(facts);
    json_decref(facts);
    return status;
}

static bool is_worth_drawing(const session *self)
{
    if (self->graph || self->sparse)
        return true;
    return spg_tensor_dim(self->values) == 2 &&
           spg_tensor_numel(self->values) <= MOST_CELLS_DRAWN_UNASKED;
}

static spg_status run(session *self)
{
    const settings *given = &self->given;
    const bool for_a_reader = !given->json && isatty(STDOUT_FILENO);
    TRY(check_plot_path(self));
    TRY(describe(self, for_a_reader || given->plot));
    if (given->plot)
        return plot_structure(self, given->plot);
    return for_a_reader && is_worth_drawing(self) ? plot_structure(self, "-") : SPG_OK;
}

// clang-format off
static const flag_group FLAGS = {"Description", (const flag[]){
    {"json", SWITCH, SETTING(json), .help = "print it as JSON"},
    {"plot", TEXT, SETTING(plot), "FILE.svg", .help = "draw the degrees and the sparsity pattern"},
    {"stored-order", SWITCH, SETTING(stored_order),
     .help = "draw a reordered .spg as it is stored"},
    {0}}};

const command INFO = {
    "info", "FILE", "describe a graph or a matrix",
    "The size, degrees, layout and memory of a graph, or of a matrix of any shape. On a terminal it\n"
    "also draws the degree distribution and the sparsity pattern.",
    "  spargo info links.txt.gz\n"
    "  spargo info matrix.mtx --json\n"
    "  spargo info mesh.spg --plot mesh.svg\n",
    {&FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run};
// clang-format on
