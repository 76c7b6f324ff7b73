#include "io/formats/table_file.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/output.h"
#include "io/formats/format.h"

#include <unistd.h>

bool spg_has_parquet_magic(const spg_input *input)
{
    return spg_input_starts_with(input, "PAR1", 4) &&
           memchr(input->head.bytes, '\0', input->head.length);
}

bool spg_has_ipc_file_magic(const spg_input *input)
{
    return spg_input_starts_with(input, "ARROW1\0", 7);
}

bool spg_has_ipc_stream_magic(const spg_input *input)
{
    return spg_input_starts_with(input, "\xFF\xFF\xFF\xFF", 4);
}

/* The library opens a columnar file itself, more than once, and reads it out of order. */
static spg_status identify(const spg_input *input, spg_part *part, const spg_format **format,
                           spg_error *error)
{
    *format = spg_detect_format(input);
    part->arrow_format = (*format)->arrow_format;
    if ((*format)->is_columnar && (input->source->inner || spg_is_stream(part->path)))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "this is %s, which cannot be read from a pipe or an archive; save it as a plain file",
            (*format)->name);
    return SPG_OK;
}

static spg_status check_formats(spg_input *input, const spg_format *format, spg_error *error)
{
    const spg_parts *parts = &input->parts;
    if (!format->is_columnar && format->id != SPG_FORMAT_EDGE_LIST)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "only a table may be in parts, but %.300s is %s; give one file",
                        parts->largest->path, format->name);
    for (spg_part *part = parts->items; part < parts->items + parts->count; part++) {
        spg_input file;
        const spg_format *own = format;
        spg_status status = spg_input_open(part->path, &input->text, &file, error);
        if (status == SPG_OK)
            status = identify(&file, part, &own, error);
        SPG_TRY(spg_input_close(&file, status, error));
        if (format->is_columnar ? !own->is_columnar : own != format)
            return spg_refuse_parts(parts->largest, part, error, "they are %s and %s",
                                    format->id == SPG_FORMAT_EDGE_LIST ? "text" : format->name,
                                    own->id == SPG_FORMAT_EDGE_LIST ? "text" : own->name);
    }
    spg_note("%" PRId64 " parts%s", parts->count,
             spg_next_folder_key(&(const char *){parts->largest->path}).start
                 ? ", whose folders' names are no columns"
                 : "");
    return SPG_OK;
}

static spg_status open_files(const char *path, spg_input *input, spg_error *error)
{
    spg_parts parts = {0};
    const spg_text_options options = input->text;
    const spg_format *format;
    spg_status status = spg_list_parts(path, &parts, error);
    if (status == SPG_OK)
        status = spg_input_open(parts.largest->path, &options, input, error);
    input->path =
        parts.largest && parts.count == 1 && spg_names_parts(path) ? parts.largest->path : path;
    input->parts = parts;
    input->parts.at_fault = parts.largest;
    SPG_TRY(status);
    SPG_TRY(identify(input, (spg_part *)parts.largest, &format, error));
    input->is_columnar = format->is_columnar;
    if (parts.count == 1)
        return SPG_OK;
    input->parts.at_fault = NULL;
    return check_formats(input, format, error);
}

spg_status spg_open_table(const char *path, const spg_text_options *options, spg_input *input,
                          spg_error *error)
{
    *input = (spg_input){.path = path, .name = spg_text_of(""), .text = SPG_TEXT_OPTIONS_INIT};
    SPG_TRY(spg_read_options(options, &input->text, sizeof input->text, error));
    if (input->text.stream && !input->text.stream->release)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "its stream has been released");
    input->is_columnar = input->text.stream;
    if (!input->text.stream)
        SPG_TRY(open_files(path, input, error));
    if (input->is_columnar)
        input->text.header = SPG_CHOICE_YES;
    return SPG_OK;
}

spg_status spg_require_library_for(const char *path, spg_error *error)
{
    spg_parts parts = {0};
    spg_input input = {0};
    /* Any other failure is met again, and reported, when the file is read. */
    const bool is_columnar = spg_list_parts(path, &parts, NULL) == SPG_OK &&
                             !spg_is_stream(parts.largest->path) &&
                             access(parts.largest->path, F_OK) == 0 &&
                             spg_input_open(parts.largest->path, NULL, &input, NULL) == SPG_OK &&
                             spg_detect_format(&input)->is_columnar;
    const spg_status status = spg_input_close(
        &input, is_columnar ? spg_load_arrow(&(const spg_arrow_library *){NULL}, error) : SPG_OK,
        error);
    spg_parts_release(&parts);
    return status;
}

spg_status spg_refuse_folder_keys(const spg_input *input, const spg_columns *table,
                                  spg_key_test *may_matter, const void *subject, spg_error *error)
{
    const char *path = input->parts.count > 1 ? input->parts.largest->path : "";
    for (spg_text key; (key = spg_next_folder_key(&path)).start;) {
        bool is_column = false;
        for (int64_t column = 0; table->headings && column < table->count; column++)
            is_column |= spg_text_equal(table->headings[column], key);
        if (!is_column && may_matter(subject, key))
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "the column \"%.*s\" may be needed, but stands only in the folders' "
                            "names; export the table "
                            "with it, as DuckDB's write_partition_columns does",
                            SPG_QUOTED(key));
    }
    return SPG_OK;
}

static bool is_key_or_label(const void *unused, spg_text key)
{
    (void)unused;
    return spg_text_among(key, SPG_KEY_WORDS) >= 0 || spg_text_among(key, SPG_LABEL_WORDS) >= 0;
}

spg_status spg_sample_table(spg_input *input, spg_table_kind kind, const spg_names *nodes,
                            spg_sample *sample, spg_error *error)
{
    if (!input->is_columnar && input->parts.count > 1)
        SPG_TRY(spg_join_text_parts(input, kind, nodes, error));
    SPG_TRY(input->is_columnar ? spg_sample_arrow(input, kind, sample, error)
                               : spg_sample_text(input, kind, nodes, sample, error));
    return kind == SPG_TABLE_OF_FEATURES
               ? spg_refuse_folder_keys(input, &sample->table, is_key_or_label, NULL, error)
               : SPG_OK;
}

void spg_sample_release(spg_sample *sample)
{
    spg_close_arrow_table(sample->arrow);
    spg_release_text_sample(sample);
}

spg_status spg_scan_table(spg_input *input, const spg_sample *sample, const spg_scan_job *job,
                          void *reader, spg_error *error)
{
    return sample->arrow ? spg_scan_arrow(sample->arrow, job, reader, error)
                         : spg_scan(input, sample->data, job, reader, error);
}

typedef struct row_loop {
    const spg_sample *sample;
    spg_row_fn *take;
    void *reader;
    spg_row row;
    spg_name_buffer *buffers; /* for the cells of a columnar table */
} row_loop;

static spg_status take_lines(void *state, spg_chunk *chunk, void *piece)
{
    (void)piece;
    row_loop *self = state;
    self->row.shadow = chunk->cursor.shadow;
    for (spg_row *row = &self->row;;) {
        const spg_status status =
            self->sample->is_ragged
                ? spg_next_row(&chunk->cursor, &self->sample->dialect, row, &chunk->error)
                : spg_next_full_row(&chunk->cursor, &self->sample->dialect, row->capacity, row,
                                    &chunk->error);
        chunk->fault_line = row->line;
        if (status != SPG_OK || !row->text.start)
            return status;
        row->line += chunk->first_line;
        SPG_TRY(self->take(self->reader, row, &chunk->error));
    }
}

static spg_status take_records(void *state, spg_chunk *chunk, void *piece)
{
    (void)piece;
    row_loop *self = state;
    spg_row *row = &self->row;
    for (chunk->fault_line = 0; chunk->fault_line < chunk->lines; chunk->fault_line++) {
        for (int64_t column = 0; column < row->capacity; column++)
            if (chunk->columns[column].array)
                row->cells[column] =
                    spg_arrow_text(&chunk->columns[column], chunk->first_row + chunk->fault_line,
                                   &self->buffers[column]);
        row->line = chunk->first_line + chunk->fault_line;
        SPG_TRY(self->take(self->reader, row, &chunk->error));
    }
    return SPG_OK;
}

spg_status spg_for_each_row(spg_input *input, const spg_sample *sample, const int64_t *columns,
                            int64_t count, spg_row_fn *take, void *reader, spg_error *error)
{
    const int64_t width = sample->columns;
    for (int64_t i = 0; sample->arrow && i < (columns ? count : width); i++)
        SPG_TRY(spg_use_arrow_column(sample, columns ? columns[i] : i, error));
    const spg_scan_job job = {.collect = sample->arrow ? take_records : take_lines};
    row_loop self = {
        sample,
        take,
        reader,
        {spg_alloc(width, sizeof *self.row.cells), width, width, width, .text = spg_text_of("")},
        spg_alloc(sample->arrow ? width : 0, sizeof *self.buffers)};
    const spg_status status = self.row.cells && self.buffers
                                  ? spg_scan_table(input, sample, &job, &self, error)
                                  : spg_out_of_memory(error);
    spg_free(self.row.cells);
    spg_free(self.buffers);
    return status;
}
