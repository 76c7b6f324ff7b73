#include "session.h"

#include <stdlib.h>
#include <string.h>

/* Adds the fields of `more`, which it releases. NULL stands for a failure to make them. */
static spg_status add_facts(json_t *facts, json_t *more, spg_error *error)
{
    return json_object_update_new(facts, more) == 0 ? SPG_OK : out_of_memory(error);
}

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

static json_t *describe_degrees(const spg_tensor *degrees)
{
    const int64_t *counts = spg_tensor_data(degrees), nodes = spg_tensor_numel(degrees);
    json_int_t least = nodes > 0 ? counts[0] : 0, most = 0, total = 0, zeros = 0;
    for (int64_t node = 0; node < nodes; node++) {
        least = counts[node] < least ? counts[node] : least;
        most = counts[node] > most ? counts[node] : most;
        total += counts[node];
        zeros += counts[node] == 0;
    }
    return json_pack("{s:I, s:f, s:I, s:I}", "min", least, "mean",
                     nodes > 0 ? (double)total / (double)nodes : 0.0, "max", most, "zeros", zeros);
}

static spg_status add_graph_facts(session *self, json_t *facts)
{
    const spg_graph *graph = self->graph;
    TRY(add_facts(
        facts,
        json_pack("{s:I, s:I, s:I, s:b, s:b}", "nodes", (json_int_t)spg_graph_node_count(graph),
                  "edges", (json_int_t)spg_graph_edge_count(graph), "self_loops",
                  (json_int_t)spg_graph_self_loop_count(graph), "weighted",
                  spg_graph_is_weighted(graph), "symmetric", spg_graph_is_symmetric(graph)),
        &self->error));
    for (spg_degree kind = SPG_DEGREE_IN; kind <= SPG_DEGREE_OUT; kind++) {
        spg_tensor *degrees;
        TRY(spg_graph_degree(graph, kind, &degrees, &self->error));
        json_t *described = json_pack("{s:o}", kind == SPG_DEGREE_IN ? "in_degree" : "out_degree",
                                      describe_degrees(degrees));
        spg_tensor_release(degrees);
        TRY(add_facts(facts, described, &self->error));
    }
    return SPG_OK;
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

/* A sparse matrix is described as a graph too, where it can be one. */
static spg_status read_file(session *self)
{
    const settings *given = &self->given;
    TRY(spg_load(given->operands[0], &given->graph_file, &self->values, &self->sparse, &self->graph,
                 &self->error));
    const spg_sparse *matrix = self->sparse;
    if (matrix && spg_sparse_dim(matrix) == 2 && !spg_dtype_is_complex(spg_sparse_dtype(matrix)) &&
        (spg_sparse_shape(matrix)[0] == spg_sparse_shape(matrix)[1] || given->graph.bipartite))
        TRY(spg_graph_from_adjacency(matrix, NULL, &given->graph, &self->graph, &self->error));
    if (self->graph && !matrix)
        return settle_graph(self);
    say(&self->journal, "%s: a %s", given->operands[0], matrix ? "sparse matrix" : "dense array");
    return SPG_OK;
}

static spg_status run(session *self)
{
    TRY(read_file(self));
    enter_phase(&self->journal, COMPUTE);
    json_t *facts = json_object();
    spg_status status = self->graph ? add_graph_facts(self, facts) : SPG_OK;
    if (status == SPG_OK)
        status = add_facts(
            facts,
            self->values
                ? describe_dense(self->values)
                : describe_sparse(self->sparse ? self->sparse : spg_graph_adjacency(self->graph)),
            &self->error);
    enter_phase(&self->journal, WRITE);
    clear_progress(&self->journal);
    if (status == SPG_OK && self->given.json)
        return write_json("-", facts, &self->error);
    if (status == SPG_OK)
        print_facts(facts);
    json_decref(facts);
    return status;
}

// clang-format off
static const flag_group FLAGS = {"Description", (const flag[]){
    {"json", SWITCH, SETTING(json), .help = "print it as JSON"},
    {0}}};

const command INFO = {
    "info", "FILE", "describe a graph or a matrix",
    "The size, degrees, layout and memory of a graph, or of a matrix of any shape.",
    "  spargo info links.txt.gz\n"
    "  spargo info matrix.mtx --json\n",
    {&FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run};
// clang-format on
