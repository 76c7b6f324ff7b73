/* Tables and graphs as Arrow streams, and those as Parquet or Arrow IPC files. */
#include "io/formats/write.h"

#include "core/error.h"
#include "graph/events/events.h"
#include "io/arrow/export.h"
#include "io/arrow/library.h"
#include "io/formats/table.h"

static spg_status add_value_column(const spg_table *table, int64_t column, spg_frame *frame,
                                   spg_error *error)
{
    spg_status status;
    spg_name_buffer buffer;
    spg_tensor *view = NULL;
    spg_column own = {.names = spg_has_column(table->category_columns, column) ? table->categories
                                                                               : NULL,
                      .role = SPG_ROLE_FEATURE};
    if (table->values->geometry.dims == 2)
        SPG_TRY(spg_select(table->values, 1, column, &view, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(view ? view : table->values,
                                    own.names || spg_has_column(table->whole_columns, column)
                                        ? SPG_INT64
                                        : spg_printable_dtype(table->values->dtype),
                                    &own.values, error));
    status = spg_frame_add(frame, spg_names_text(table->columns, column, &buffer), own, error);
cleanup:
    spg_tensor_release(view);
    spg_tensor_release(own.values);
    return status;
}

spg_status spg_table_to_arrow(const spg_table *table, struct ArrowArrayStream *result,
                              spg_error *error)
{
    spg_frame *frame = spg_frame_retain(table->lead);
    spg_status status = frame ? spg_frame_copy(&frame, NULL, error)
                              : spg_frame_create(table->rows->count, &frame, error);
    if (status == SPG_OK && !table->lead)
        status = spg_frame_add(frame, spg_text_of(spg_table_key(table)),
                               (spg_column){.names = table->rows}, error);
    for (int64_t column = 0; status == SPG_OK && column < table->columns->count; column++)
        status = add_value_column(table, column, frame, error);
    return spg_export_frame(status, frame, result, error);
}

/* The entries of the out-edges are listed as if they were in-edges, and so with their ends swapped.
 */
static spg_status export_edges(const spg_graph *graph, const spg_sparse *out_edges,
                               struct ArrowArrayStream *stream, spg_error *error)
{
    spg_status status;
    spg_frame *entries = NULL, *frame = NULL;
    spg_tensor *ones = NULL;
    SPG_TRY_OR_CLEANUP(spg_list_entries(out_edges, false, &entries, error));
    SPG_TRY_OR_CLEANUP(spg_frame_create(entries->rows, &frame, error));
    for (int end = 0; end < 2; end++)
        SPG_TRY_OR_CLEANUP(spg_frame_add(
            frame, spg_text_of(end ? "target" : "source"),
            (spg_column){.values = entries->columns[1 - end].values, .names = graph->nodes},
            error));
    if (spg_lists_weights(graph) && entries->count == 2)
        SPG_TRY_OR_CLEANUP(spg_ones(SPG_FLOAT64, 1, &entries->rows, &ones, error));
    if (spg_lists_weights(graph))
        status = spg_frame_add(frame, spg_text_of("weight"),
                               ones ? (spg_column){.values = ones} : entries->columns[2], error);
cleanup:
    spg_frame_release(entries);
    spg_tensor_release(ones);
    return spg_export_frame(status, frame, stream, error);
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
    const spg_status status = export_edges(graph, out_edges, &stream, error);
    spg_sparse_release(out_edges);
    return status == SPG_OK ? write_stream(writer, &stream, error) : status;
}
