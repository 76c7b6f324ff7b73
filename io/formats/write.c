/* The public writers. Each chooses a format by the path, and converts what it is given where that
 * format has no writer for it. */
#include "io/formats/write.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/access.h"
#include "graph/model/edge_list.h"
#include "graph/model/edge_table.h"
#include "graph/model/permutation.h"
#include "io/formats/table.h"

static const spg_sparse_target CSR = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);

static spg_status prepare(const char *path, spg_content content, const spg_write_options *options,
                          spg_writer *writer, spg_error *error)
{
    *writer = (spg_writer){.options = SPG_WRITE_OPTIONS_INIT};
    SPG_TRY(spg_read_options(options, &writer->options, sizeof writer->options, error));
    return spg_choose_format(path, content, &writer->format, error);
}

/* Commits the file unless `status` is a failure, and closes it. */
static spg_status finish(spg_writer *writer, spg_status status, spg_error *error)
{
    if (status == SPG_OK)
        status = spg_commit_writer(writer, error);
    spg_output_close(&writer->file);
    return status;
}

static spg_status check_row_names(const spg_names *rows, int dims, const int64_t *shape,
                                  spg_error *error)
{
    if (rows && (dims == 0 || rows->count != shape[0]))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the %" PRId64 " names are not one for each row",
                        rows->count);
    return SPG_OK;
}

static spg_status write_as_table(const char *path, const spg_tensor *tensor,
                                 const spg_write_options *options, spg_error *error)
{
    spg_table *table;
    SPG_TRY(spg_table_create(tensor, options->rows, NULL, &table, error));
    const spg_status status = spg_write_table(path, table, options, error);
    spg_table_release(table);
    return status;
}

static spg_status write_as_sparse(const char *path, const spg_tensor *tensor,
                                  const spg_write_options *options, spg_error *error)
{
    spg_sparse *sparse;
    SPG_TRY(spg_sparse_from_dense(tensor, &CSR, &sparse, error));
    const spg_status status = spg_write_sparse(path, sparse, options, error);
    spg_sparse_release(sparse);
    return status;
}

static spg_status write_as_dense(const char *path, const spg_sparse *sparse,
                                 const spg_write_options *options, spg_error *error)
{
    spg_tensor *dense;
    SPG_TRY(spg_sparse_to_dense(sparse, &dense, error));
    const spg_status status = spg_write_tensor(path, dense, options, error);
    spg_tensor_release(dense);
    return status;
}

spg_status spg_write_tensor(const char *path, const spg_tensor *tensor,
                            const spg_write_options *options, spg_error *error)
{
    spg_writer writer;
    SPG_TRY(spg_require_readable(tensor, error));
    SPG_TRY(prepare(path, SPG_CONTENT_DENSE, options, &writer, error));
    SPG_TRY(
        check_row_names(writer.options.rows, tensor->geometry.dims, tensor->geometry.shape, error));
    if (!writer.format->write_dense)
        return writer.format->write_sparse ? write_as_sparse(path, tensor, &writer.options, error)
                                           : write_as_table(path, tensor, &writer.options, error);
    spg_status status = spg_open_writer(path, &writer, error);
    if (status == SPG_OK)
        status = writer.format->write_dense(&writer, tensor, error);
    return finish(&writer, status, error);
}

spg_status spg_write_sparse(const char *path, const spg_sparse *sparse,
                            const spg_write_options *options, spg_error *error)
{
    spg_writer writer;
    SPG_TRY(spg_require_on_host(sparse, error));
    SPG_TRY(prepare(path, SPG_CONTENT_SPARSE, options, &writer, error));
    SPG_TRY(
        check_row_names(writer.options.rows, spg_sparse_dim(sparse), sparse->form.shape, error));
    if (!writer.format->write_sparse)
        return write_as_dense(path, sparse, &writer.options, error);
    if (spg_sparse_dim(sparse) != 2 || sparse->form.sparse_dims != 2)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "%s holds a matrix with two sparse dims and no others",
                        writer.format->extensions[0]);
    spg_status status = spg_open_writer(path, &writer, error);
    if (status == SPG_OK)
        status = writer.format->write_sparse(&writer, sparse, error);
    return finish(&writer, status, error);
}

spg_status spg_write_table(const char *path, const spg_table *table,
                           const spg_write_options *options, spg_error *error)
{
    spg_writer writer;
    spg_name_buffer buffer;
    SPG_TRY(prepare(path, SPG_CONTENT_TABLE, options, &writer, error));
    writer.options.rows = table->rows;
    if (!writer.format->write_table) {
        if (table->categories)
            spg_note(
                "the format holds no text, so each %.40s is its position, from 0",
                spg_names_at(table->columns, __builtin_ctzll(table->category_columns), &buffer));
        return spg_write_tensor(path, table->values, &writer.options, error);
    }
    spg_table printable = *table;
    SPG_TRY(spg_to_dtype(table->values, spg_printable_dtype(table->values->dtype),
                         &printable.values, error));
    spg_status status = spg_open_writer(path, &writer, error);
    if (status == SPG_OK)
        status = writer.format->write_table(&writer, &printable, error);
    spg_tensor_release(printable.values);
    return finish(&writer, status, error);
}

spg_status spg_sort_by_source(const spg_graph *graph, spg_sparse **out_edges, spg_error *error)
{
    return graph->in_edges->form.coalesced
               ? spg_sparse_convert(graph->adjacency, &CSR, out_edges, error)
               : spg_move_rows(graph->adjacency, NULL, graph->nodes->count, out_edges, error);
}

/* A sparse matrix holds the sums of parallel edges, and a list holds each of them. */
static spg_status choose_view(const spg_format *format, const spg_graph **graph, spg_error *error)
{
    if (format->keeps_order)
        return SPG_OK;
    if ((*graph)->columns.events)
        spg_note("only a .spg keeps the edges' times and features");
    if (format->write_sparse && (*graph)->table.has_messages)
        spg_note("a matrix holds the sum of parallel edges, which .spg and edge lists keep apart");
    SPG_TRY(spg_in_node_order(*graph, graph, error));
    return format->write_sparse ? SPG_OK : spg_view_messages(*graph, graph, error);
}

spg_status spg_write_graph(const char *path, const spg_graph *graph,
                           const spg_write_options *options, spg_error *error)
{
    spg_writer writer;
    SPG_TRY(prepare(path, SPG_CONTENT_GRAPH, options, &writer, error));
    SPG_TRY(choose_view(writer.format, &graph, error));
    writer.options.rows = graph->nodes;
    writer.options.layout = writer.options.layout ? writer.options.layout : &CSR;
    if (!writer.format->write_graph)
        return spg_write_sparse(path, graph->adjacency, &writer.options, error);
    spg_status status = spg_open_writer(path, &writer, error);
    if (status == SPG_OK)
        status = writer.format->write_graph(&writer, graph, error);
    return finish(&writer, status, error);
}

spg_status spg_check_table_path(const char *path, spg_error *error)
{
    const spg_format *format;
    SPG_TRY(spg_choose_format(path, SPG_CONTENT_TABLE, &format, error));
    return spg_check_path(path, error);
}

spg_status spg_check_graph_path(const char *path, spg_error *error)
{
    const spg_format *format;
    SPG_TRY(spg_choose_format(path, SPG_CONTENT_GRAPH, &format, error));
    return spg_check_path(path, error);
}
