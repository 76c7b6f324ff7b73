/* From tiles of results to the files that were asked for. */
#include "io/disk/job.h"

#include "core/error.h"
#include "core/half.h"
#include "core/memory.h"
#include "io/formats/npy.h"

#include <stdio.h>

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

static spg_status format_path(const spg_panel_job *job, int64_t hop, char path[PATH_MAX],
                              spg_error *error)
{
    const char *mark = job->file_each ? strstr(job->output, SPG_HOP_MARK) : NULL;
    const int length =
        mark ? snprintf(path, PATH_MAX, "%.*s%" PRId64 "%s", (int)(mark - job->output), job->output,
                        hop, mark + strlen(SPG_HOP_MARK))
             : snprintf(path, PATH_MAX, "%s", job->output);
    return length < PATH_MAX ? spg_check_table_path(path, error)
                             : SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the output's path is too long");
}

static bool is_array_file(const spg_destination *self)
{
    return self->writer.format->id == SPG_FORMAT_NPY && !spg_is_stream(self->path);
}

static spg_status open_array(const spg_panel_job *job, spg_destination *self, spg_error *error)
{
    spg_tiles *tiles = &self->tiles;
    SPG_TRY(spg_open_writer(self->path, &self->writer, error));
    const spg_npy_header header = spg_make_npy_header(
        spg_npy_code(job->array.dtype), 2,
        (int64_t[]){tiles->rows, tiles->parts * tiles->cut.columns}, self->writer.mark.text);
    tiles->file = spg_borrow_file(self->writer.file.descriptor, self->path);
    tiles->start = (int64_t)header.length;
    return spg_write_at(&tiles->file, 0, header.bytes, tiles->start, error);
}

static spg_status reserve(const spg_tiles *tiles, spg_error *error)
{
    return spg_reserve_disk(&tiles->file, tiles->start + tiles->rows * spg_row_bytes(tiles), error);
}

spg_status spg_open_destinations(spg_panel_job *job, spg_tiling cut, spg_error *error)
{
    const int64_t count = job->file_each ? job->work.parts : 1;
    if (!(job->destinations = spg_alloc_zeroed(count, sizeof *job->destinations)))
        return spg_out_of_memory(error);
    job->destination_count = count;
    for (int64_t i = 0; i < count; i++) {
        spg_destination *self = &job->destinations[i];
        self->tiles = (spg_tiles){.rows = job->row_names->count, job->work.parts / count, cut};
        SPG_TRY(format_path(job, i, self->path, error));
        self->writer.options = (spg_write_options){sizeof self->writer.options,
                                                   job->options.raw_names, .rows = job->row_names};
        SPG_TRY(spg_choose_format(self->path, SPG_CONTENT_TABLE, &self->writer.format, error));
        SPG_TRY(is_array_file(self) && spg_npy_code(job->array.dtype)
                    ? open_array(job, self, error)
                    : spg_open_scratch(self->path, &self->tiles.file, error));
        SPG_TRY(reserve(&self->tiles, error));
    }
    /* A panel's results replace its features, where those are as many rows. */
    if (job->array.rows == job->row_names->count) {
        job->features = job->destinations[0].tiles;
        job->features.file.owned = false;
        return SPG_OK;
    }
    job->features = (spg_tiles){.rows = job->array.rows, 1, cut};
    SPG_TRY(spg_open_scratch(job->destinations[0].path, &job->features.file, error));
    return reserve(&job->features, error);
}

/* x0, x1, ...; side by side, hop0_x0 or mean_x0. */
static spg_status name_columns(const spg_panel_job *job, spg_names **names, spg_error *error)
{
    spg_status status;
    spg_dictionary texts = {0};
    const bool by_hop = !job->ops && spg_method_of(&job->rules)->keeps_every_hop && !job->file_each;
    for (int64_t part = 0; part < job->destinations[0].tiles.parts; part++) {
        char prefix[32] = "", name[64];
        if (by_hop)
            snprintf(prefix, sizeof prefix, "hop%" PRId64 "_", part);
        else if (job->ops && job->work.parts > 1)
            snprintf(prefix, sizeof prefix, "%s_", spg_aggregation_name(job->ops[part]));
        for (int64_t column = 0; column < job->array.columns; column++) {
            snprintf(name, sizeof name, "%sx%" PRId64, prefix, column);
            SPG_TRY_OR_CLEANUP(spg_dictionary_append(&texts, spg_text_of(name), error));
        }
    }
    status = spg_names_adopt_texts(&texts, names, error);
cleanup:
    spg_dictionary_clear(&texts);
    return status;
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

static spg_status write_from_scratch(const spg_panel_job *job, spg_destination *self,
                                     spg_error *error)
{
    spg_names *columns;
    SPG_TRY(name_columns(job, &columns, error));
    spg_error failure = {.status = SPG_OK};
    const listing rows = {
        &self->tiles, job->row_names, columns, job->array.dtype, spg_style_of(&self->writer),
        &failure};
    const spg_status status = spg_is_written_whole(self->path)
                                  ? write_whole(self->path, rows, &self->writer.options, error)
                              : is_array_file(self) ? write_widened(self, &rows, error)
                                                    : write_delimited(self, &rows, error);
    spg_names_release(columns);
    spg_close_disk_file(&self->tiles.file);
    return failure.status != SPG_OK ? spg_pass_on(&failure, error) : status;
}

static spg_status write_results(spg_panel_job *job, spg_error *error)
{
    spg_destination *const end = job->destinations + job->destination_count;
    spg_close_disk_file(&job->features.file);
    for (spg_destination *self = job->destinations; self < end; self++) {
        SPG_TRY(spg_interleave(&self->tiles, error));
        if (self->tiles.file.owned)
            SPG_TRY(write_from_scratch(job, self, error));
        if (self->writer.file.open)
            SPG_TRY(spg_commit_writer(&self->writer, error));
    }
    return SPG_OK;
}

spg_status spg_deliver_results(spg_panel_job *job, spg_error *error)
{
    spg_begin_output_set();
    return spg_end_output_set(write_results(job, error), error);
}

void spg_close_destinations(spg_panel_job *job)
{
    spg_close_disk_file(&job->features.file);
    for (int64_t i = 0; i < job->destination_count; i++) {
        spg_close_disk_file(&job->destinations[i].tiles.file);
        spg_output_close(&job->destinations[i].writer.file);
    }
    spg_free(job->destinations);
}
