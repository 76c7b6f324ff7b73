/* Tables and graphs as Arrow streams, and those as Parquet or Arrow IPC files. */
#include "io/formats/write.h"

#include "core/error.h"
#include "core/memory.h"
#include "graph/model/graph.h"
#include "io/arrow/export.h"
#include "io/arrow/library.h"
#include "io/formats/table.h"

static spg_status set_value_column(const spg_table *table, int64_t column,
                                   spg_export_column *result, spg_error *error)
{
    spg_status status;
    spg_name_buffer buffer;
    spg_tensor *view = NULL, *values = NULL;
    const spg_names *names = column == 0 ? table->categories : NULL;
    if (table->values->geometry.dims == 2)
        SPG_TRY(spg_select(table->values, 1, column, &view, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(view ? view : table->values,
                                    names ? SPG_INT64 : spg_printable_dtype(table->values->dtype),
                                    &values, error));
    status = spg_set_export_column(result, spg_names_text(table->columns, column, &buffer), names,
                                   values, error);
cleanup:
    spg_tensor_release(view);
    spg_tensor_release(values);
    return status;
}

spg_status spg_table_to_arrow(const spg_table *table, struct ArrowArrayStream *result,
                              spg_error *error)
{
    const int64_t count = 1 + table->columns->count;
    spg_export_column *columns = spg_alloc_zeroed(count, sizeof *columns);
    if (!columns)
        return spg_out_of_memory(error);
    spg_status status =
        spg_set_export_column(columns, spg_text_of(spg_table_key(table)), table->rows, NULL, error);
    for (int64_t i = 1; status == SPG_OK && i < count; i++)
        status = set_value_column(table, i - 1, &columns[i], error);
    return spg_export_columns(status, columns, count, table->rows->count, result, error);
}

/* The edges of a CSR matrix, as int64 sources and targets and float64 weights. */
static spg_status list_edges(spg_csr edges, spg_tensor *lists[3], spg_error *error)
{
    for (int i = 0; i < 3; i++)
        SPG_TRY(spg_empty_vector(i < 2 ? SPG_INT64 : SPG_FLOAT64, edges.entries, &lists[i], error));
    int64_t *sources = spg_elements(lists[0]), *targets = spg_elements(lists[1]);
    double *weights = spg_elements(lists[2]);
    for (int64_t source = 0, edge = 0; source < edges.rows; source++) {
        for (; edge < spg_row_start(&edges, source + 1); edge++) {
            sources[edge] = source;
            targets[edge] = spg_column_at(&edges, edge);
            weights[edge] = edges.values ? ((const double *)edges.values)[edge] : 1;
        }
    }
    return SPG_OK;
}

static spg_status export_edges(const spg_graph *graph, spg_csr edges,
                               struct ArrowArrayStream *stream, spg_error *error)
{
    static const char *const HEADINGS[] = {"source", "target", "weight"};
    const int count = 2 + spg_lists_weights(graph);
    spg_tensor *lists[3] = {0};
    spg_export_column *columns = spg_alloc_zeroed(count, sizeof *columns);
    spg_status status = columns ? list_edges(edges, lists, error) : spg_out_of_memory(error);
    for (int i = 0; status == SPG_OK && i < count; i++)
        status = spg_set_export_column(&columns[i], spg_text_of(HEADINGS[i]),
                                       i < 2 ? graph->nodes : NULL, lists[i], error);
    for (int i = 0; i < 3; i++)
        spg_tensor_release(lists[i]);
    return spg_export_columns(status, columns, count, edges.entries, stream, error);
}

static spg_status write_stream(spg_writer *writer, struct ArrowArrayStream *stream,
                               spg_error *error)
{
    const spg_arrow_library *library;
    spg_arrow_complaint complaint;
    spg_status status = spg_load_arrow(&library, error);
    if (status == SPG_OK &&
        !library->write(writer->file.descriptor, writer->format->arrow_format, stream, &complaint))
        status = SPG_FAIL(error, SPG_ERROR_SYSTEM, "cannot write %.300s: %s", writer->file.path,
                          complaint.text);
    if (stream->release)
        stream->release(stream);
    return status;
}

spg_status spg_write_arrow_table(spg_writer *writer, const spg_table *table, spg_error *error)
{
    struct ArrowArrayStream stream;
    SPG_TRY(spg_table_to_arrow(table, &stream, error));
    return write_stream(writer, &stream, error);
}

spg_status spg_write_arrow_edges(spg_writer *writer, const spg_graph *graph, spg_error *error)
{
    spg_sparse *out_edges;
    struct ArrowArrayStream stream;
    SPG_TRY(spg_sort_by_source(graph, &out_edges, error));
    spg_note_isolated_nodes(graph, out_edges);
    const spg_status status = export_edges(graph, spg_csr_of(out_edges), &stream, error);
    spg_sparse_release(out_edges);
    return status == SPG_OK ? write_stream(writer, &stream, error) : status;
}
