#include "io/disk/destination.h"

#include "core/error.h"
#include "core/half.h"
#include "core/memory.h"
#include "io/formats/npy.h"

typedef struct listing {
    const spg_tiles *tiles; /* row-major by now */
    const spg_names *rows, *columns;
    spg_dtype dtype;
    spg_name_style style;
    spg_error *failure; /* of a read; its status is SPG_OK until then */
} listing;

bool spg_is_written_whole(const char *path)
{
    const spg_format *format;
    return spg_choose_format(path, SPG_CONTENT_TABLE, &format, NULL) == SPG_OK &&
           (format->id == SPG_FORMAT_NPY ? spg_is_stream(path)
                                         : format->write_table != spg_write_csv);
}

static bool is_array_file(const spg_destination *self)
{
    return self->writer.format->id == SPG_FORMAT_NPY && !spg_is_stream(self->path);
}

static spg_status open_array(spg_destination *self, spg_error *error)
{
    spg_tiles *tiles = &self->tiles;
    SPG_TRY(spg_open_writer(self->path, &self->writer, error));
    const spg_npy_header header = spg_make_npy_header(
        spg_npy_code(self->dtype), 2, (int64_t[]){tiles->rows, tiles->parts * tiles->cut.columns},
        self->writer.mark.text);
    tiles->file = spg_borrow_file(self->writer.file.descriptor, self->path);
    tiles->start = (int64_t)header.length;
    return spg_write_at(&tiles->file, 0, header.bytes, tiles->start, error);
}

spg_status spg_open_destination(spg_destination *self, spg_error *error)
{
    self->tiles.rows = self->writer.options.rows->count;
    SPG_TRY(spg_choose_format(self->path, SPG_CONTENT_TABLE, &self->writer.format, error));
    SPG_TRY(is_array_file(self) && spg_npy_code(self->dtype)
                ? open_array(self, error)
                : spg_open_scratch(self->path, &self->tiles.file, error));
    return spg_reserve_tiles(&self->tiles, error);
}

static bool fetch_rows(const listing *self, int64_t first, int64_t count, void *cells)
{
    spg_error raised;
    const int64_t bytes = spg_row_bytes(self->tiles);
    if (spg_read_at(&self->tiles->file, first * bytes, cells, count * bytes, &raised) == SPG_OK)
        return true;
#pragma omp critical(spg_failed_fetch)
    *self->failure = raised;
    return false;
}

/* Item 0 is the header. */
static void format_rows(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    const listing *self = subject;
    const char delimiter = self->style == SPG_STYLE_TSV ? '\t' : ',';
    const int64_t first = spg_max_i64(begin - 1, 0), columns = self->columns->count;
    void *cells = spg_alloc(end - 1 - first, (size_t)spg_row_bytes(self->tiles));
    buffer->failed |= !cells || !fetch_rows(self, first, end - 1 - first, cells);
    for (int64_t row = begin - 1; row < end - 1 && !buffer->failed; row++) {
        if (row < 0)
            spg_put_text(buffer, spg_text_of("node"));
        else
            spg_put_name(buffer, self->rows, row, self->style);
        for (int64_t column = 0; column < columns; column++) {
            spg_put_char(buffer, delimiter);
            if (row < 0)
                spg_put_name(buffer, self->columns, column, self->style);
            else
                spg_put_number(buffer, cells, self->dtype, (row - first) * columns + column);
        }
        spg_put_char(buffer, '\n');
    }
    spg_free(cells);
}

/* NumPy has no bfloat16, so its file holds the same values as float32. */
static void widen_rows(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    const listing *self = subject;
    uint16_t *cells = spg_alloc(end - begin, (size_t)spg_row_bytes(self->tiles));
    buffer->failed |= !cells || !fetch_rows(self, begin, end - begin, cells);
    for (int64_t i = 0; i < (end - begin) * self->columns->count && !buffer->failed; i++)
        spg_put_text(buffer, (spg_text){(const char *)&(float){spg_bfloat16_widen(cells[i])},
                                        sizeof(float)});
    spg_free(cells);
}

static spg_status write_widened(spg_destination *self, const listing *rows, spg_error *error)
{
    const int64_t shape[] = {rows->rows->count, rows->columns->count};
    SPG_TRY(spg_open_writer(self->path, &self->writer, error));
    const spg_npy_header header =
        spg_make_npy_header(spg_npy_code(SPG_FLOAT32), 2, shape, self->writer.mark.text);
    SPG_TRY(spg_output_write(&self->writer.file, header.bytes, header.length, error));
    return spg_write_items(&self->writer.file, shape[0], shape[1], widen_rows, rows, error);
}

static spg_status write_delimited(spg_destination *self, const listing *rows, spg_error *error)
{
    SPG_TRY(spg_output_open(self->path, &self->writer.file, error));
    return spg_write_items(&self->writer.file, 1 + rows->rows->count, 1 + rows->columns->count,
                           format_rows, rows, error);
}

static spg_status write_whole(const char *path, listing rows, const spg_write_options *options,
                              spg_error *error)
{
    spg_status status;
    spg_tensor *values;
    spg_table *table = NULL;
    SPG_TRY(spg_empty_matrix(rows.dtype, rows.rows->count, rows.columns->count, &values, error));
    SPG_TRY_OR_CLEANUP(spg_read_at(&rows.tiles->file, 0, spg_elements(values),
                                   rows.rows->count * spg_row_bytes(rows.tiles), error));
    SPG_TRY_OR_CLEANUP(spg_table_create(values, rows.rows, rows.columns, &table, error));
    status = spg_write_table(path, table, options, error);
cleanup:
    spg_table_release(table);
    spg_tensor_release(values);
    return status;
}

static spg_status write_from_scratch(spg_destination *self, const spg_names *columns,
                                     spg_error *error)
{
    spg_error failure = {.status = SPG_OK};
    const listing rows = {&self->tiles, self->writer.options.rows,   columns,
                          self->dtype,  spg_style_of(&self->writer), &failure};
    const spg_status status = spg_is_written_whole(self->path)
                                  ? write_whole(self->path, rows, &self->writer.options, error)
                              : is_array_file(self) ? write_widened(self, &rows, error)
                                                    : write_delimited(self, &rows, error);
    spg_close_disk_file(&self->tiles.file);
    return failure.status != SPG_OK ? spg_pass_on(&failure, error) : status;
}

spg_status spg_finish_destination(spg_destination *self, const spg_names *columns, spg_error *error)
{
    SPG_TRY(spg_interleave(&self->tiles, error));
    if (self->tiles.file.owned)
        SPG_TRY(write_from_scratch(self, columns, error));
    return self->writer.file.open ? spg_commit_writer(&self->writer, error) : SPG_OK;
}

void spg_close_destination(spg_destination *self)
{
    spg_close_disk_file(&self->tiles.file);
    spg_output_close(&self->writer.file);
}
