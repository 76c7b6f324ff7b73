/* Parquet and Arrow IPC files as C streams, through Arrow's C++ library. That has no stable ABI, so
 * only this plug-in links it. */
#include <arrow/api.h>
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/ipc/api.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>

#include "io/arrow/library.h"

#include <unistd.h>

#include <cstdio>
#include <functional>
#include <numeric>

namespace
{
using Batch = std::shared_ptr<arrow::RecordBatch>;
using File = std::shared_ptr<arrow::io::ReadableFile>;
using Reader = std::shared_ptr<arrow::RecordBatchReader>;
using Sink = std::shared_ptr<arrow::io::OutputStream>;

/* Pages are read as they are needed, so that a large row group is never held whole. */
constexpr int64_t BUFFER_BYTES = 1 << 20;

/* Parts of Parquet's library throw, and no exception may reach C. */
template <typename Work> auto guarded(const Work &work) -> decltype(work())
{
    try {
        return work();
    } catch (const std::exception &failure) {
        return arrow::Status::IOError(failure.what());
    }
}

/* `next` owns whatever reads the file, and gives null at the end. */
arrow::Result<Reader> validating(const std::shared_ptr<arrow::Schema> &schema,
                                 const std::function<arrow::Result<Batch>()> &next)
{
    const auto validated = [next]() -> arrow::Result<Batch> {
        ARROW_ASSIGN_OR_RAISE(Batch batch, guarded(next));
        if (batch)
            ARROW_RETURN_NOT_OK(batch->ValidateFull());
        return batch;
    };
    return arrow::RecordBatchReader::MakeFromIterator(arrow::MakeFunctionIterator(validated),
                                                      schema);
}

/* Parquet numbers the leaves of nested columns. */
void add_leaves(const parquet::arrow::SchemaField &field, std::vector<int> &leaves)
{
    if (field.is_leaf())
        leaves.push_back(field.column_index);
    for (const auto &child : field.children)
        add_leaves(child, leaves);
}

arrow::Result<Reader> open_parquet(const File &file, const spg_arrow_request &request)
{
    parquet::ReaderProperties pages;
    pages.enable_buffered_stream();
    pages.set_buffer_size(BUFFER_BYTES);
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties batches(request.uses_threads);
    batches.set_pre_buffer(false);
    batches.set_batch_size(request.batch_rows);
    parquet::arrow::FileReaderBuilder builder;
    ARROW_RETURN_NOT_OK(builder.Open(file, pages));
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<parquet::arrow::FileReader> source,
                          builder.properties(batches)->Build());
    if (request.column_count == 0) {
        std::shared_ptr<arrow::Schema> schema;
        ARROW_RETURN_NOT_OK(source->GetSchema(&schema));
        return arrow::RecordBatchReader::Make({}, schema);
    }
    std::vector<int> groups(source->num_row_groups()), leaves;
    std::iota(groups.begin(), groups.end(), 0);
    for (int i = 0; i < request.column_count; i++)
        add_leaves(source->manifest().schema_fields.at(request.columns[i]), leaves);
    ARROW_ASSIGN_OR_RAISE(Reader reader, source->GetRecordBatchReader(groups, leaves));
    return validating(reader->schema(), [source, reader] { return reader->Next(); });
}

arrow::Result<Reader> open_ipc(const File &file, const spg_arrow_request &request)
{
    auto options = arrow::ipc::IpcReadOptions::Defaults();
    options.included_fields.assign(request.columns, request.columns + request.column_count);
    options.use_threads = request.uses_threads;
    if (request.format == SPG_IPC_STREAM) {
        ARROW_ASSIGN_OR_RAISE(Reader reader,
                              arrow::ipc::RecordBatchStreamReader::Open(file, options));
        return validating(reader->schema(), [reader] { return reader->Next(); });
    }
    ARROW_ASSIGN_OR_RAISE(auto reader, arrow::ipc::RecordBatchFileReader::Open(file, options));
    return validating(reader->schema(), [reader, next = 0]() mutable -> arrow::Result<Batch> {
        return next < reader->num_record_batches() ? reader->ReadRecordBatch(next++) : Batch();
    });
}

arrow::Status write_parquet(arrow::RecordBatchReader &batches, const Sink &sink)
{
    parquet::WriterProperties::Builder pages;
    pages.compression(parquet::Compression::SNAPPY)->enable_page_checksum();
    const auto types = parquet::ArrowWriterProperties::Builder().store_schema()->build();
    ARROW_ASSIGN_OR_RAISE(auto writer, parquet::arrow::FileWriter::Open(
                                           *batches.schema(), arrow::default_memory_pool(), sink,
                                           pages.build(), types));
    for (const auto &next : batches) {
        ARROW_ASSIGN_OR_RAISE(Batch batch, next);
        ARROW_RETURN_NOT_OK(writer->WriteRecordBatch(*batch));
    }
    return writer->Close();
}

arrow::Status write_ipc(arrow::RecordBatchReader &batches, const Sink &sink)
{
    ARROW_ASSIGN_OR_RAISE(auto writer, arrow::ipc::MakeFileWriter(sink, batches.schema()));
    for (const auto &next : batches) {
        ARROW_ASSIGN_OR_RAISE(Batch batch, next);
        ARROW_RETURN_NOT_OK(writer->WriteRecordBatch(*batch));
    }
    return writer->Close();
}

bool succeeds(const std::function<arrow::Status()> &work, spg_arrow_complaint *complaint)
{
    const arrow::Status status = guarded(work);
    std::snprintf(complaint->text, sizeof complaint->text, "%s", status.ToString().c_str());
    return status.ok();
}

bool read_file(const spg_arrow_request *request, ArrowArrayStream *batches,
               spg_arrow_complaint *complaint)
{
    const auto work = [=]() -> arrow::Status {
        ARROW_ASSIGN_OR_RAISE(File file, arrow::io::ReadableFile::Open(request->path));
        ARROW_ASSIGN_OR_RAISE(
            Reader reader,
            (request->format == SPG_PARQUET ? open_parquet : open_ipc)(file, *request));
        return arrow::ExportRecordBatchReader(reader, batches);
    };
    return succeeds(work, complaint);
}

bool write_file(int descriptor, spg_arrow_format format, ArrowArrayStream *batches,
                spg_arrow_complaint *complaint)
{
    const auto work = [=]() -> arrow::Status {
        ARROW_ASSIGN_OR_RAISE(Reader reader, arrow::ImportRecordBatchReader(batches));
        ARROW_ASSIGN_OR_RAISE(Sink sink, arrow::io::FileOutputStream::Open(dup(descriptor)));
        ARROW_RETURN_NOT_OK((format == SPG_PARQUET ? write_parquet : write_ipc)(*reader, sink));
        return sink->Close();
    };
    return succeeds(work, complaint);
}
} // namespace

extern "C" SPG_API const spg_arrow_library SPG_ARROW_PLUGIN = {SPG_ARROW_INTERFACE, read_file,
                                                               write_file};
