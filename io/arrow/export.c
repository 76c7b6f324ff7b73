/* A consumer may move a child out of its parent, so each schema and array owns its own memory. */
#include "io/arrow/export.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

#include <errno.h>
#include <stdio.h>

enum {
    CELLS_PER_BATCH = 1 << 20,
    FEWEST_BATCH_ROWS = 1 << 10,
    MOST_BATCH_ROWS = 1 << 16
};

/* One pair of a key and a value, each after its length as a little-endian int32. */
static const char UUID_METADATA[] = "\1\0\0\0"
                                    "\24\0\0\0ARROW:extension:name"
                                    "\12\0\0\0arrow.uuid";

typedef struct exporter {
    spg_frame *frame;
    int64_t next_row;
    int threads; /* the exporting thread's, since a consumer may call from any other */
} exporter;

static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t i = 0; schema->children && i < schema->n_children; i++)
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
    spg_free((void *)schema->children);
    spg_free(schema->private_data);
    schema->release = NULL;
}

/* One block holds the name, and the format of a timestamp. */
static bool describe_column(const spg_column *column, struct ArrowSchema *field)
{
    const size_t name_size = strlen(column->heading) + 1,
                 format_size = sizeof "tss:" + sizeof column->clock.zone;
    const spg_clock *clock = &column->clock;
    char *name = spg_alloc((int64_t)(name_size + format_size), 1);
    if (!name)
        return false;
    *field = (struct ArrowSchema){name + name_size,
                                  memcpy(name, column->heading, name_size),
                                  column->type == SPG_ID_UUID ? UUID_METADATA : NULL,
                                  ARROW_FLAG_NULLABLE,
                                  .release = release_schema,
                                  .private_data = name};
    if (!spg_is_calendar(column))
        spg_id_layout(column->type, &field->format);
    else if (clock->kind == SPG_CLOCK_DATE)
        field->format = "tdD";
    else
        snprintf(name + name_size, format_size, "ts%c:%s", "smun"[clock->digits / 3],
                 clock -> kind == SPG_CLOCK_UTC && !*clock -> zone ? "UTC" : clock->zone);
    return true;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema)
{
    const spg_frame *frame = ((const exporter *)stream->private_data)->frame;
    struct ArrowSchema *fields = spg_alloc(frame->count, sizeof *fields);
    *schema = (struct ArrowSchema){"+s", "",
                                   .children = spg_alloc(frame->count, sizeof *schema->children),
                                   .release = release_schema, .private_data = fields};
    for (int64_t i = 0; fields && schema->children && i < frame->count &&
                        describe_column(&frame->columns[i], &fields[i]);
         i++)
        schema->children[schema->n_children++] = &fields[i];
    if (schema->n_children == frame->count)
        return 0;
    release_schema(schema);
    return ENOMEM;
}

static void release_array(struct ArrowArray *array)
{
    for (int64_t i = 0; array->children && i < array->n_children; i++)
        if (array->children[i]->release)
            array->children[i]->release(array->children[i]);
    for (int64_t i = 0; array->buffers && i < array->n_buffers; i++)
        spg_free((void *)array->buffers[i]);
    spg_free((void *)array->buffers);
    spg_free((void *)array->children);
    spg_free(array->private_data);
    array->release = NULL;
}

static bool start_array(struct ArrowArray *array)
{
    *array = (struct ArrowArray){.n_buffers = 1,
                                 .buffers = spg_alloc_zeroed(3, sizeof *array->buffers),
                                 .release = release_array};
    return array->buffers;
}

static bool encode_columns(const exporter *self, int64_t rows, struct ArrowArray *arrays)
{
    const spg_frame *frame = self->frame;
    bool is_whole = true;
#pragma omp parallel for num_threads(rows < MOST_BATCH_ROWS ? 1 : self->threads) schedule(dynamic) reduction(&& : is_whole)
    for (int64_t i = 0; i < frame->count; i++)
        is_whole =
            is_whole && spg_encode_rows(&frame->columns[i], self->next_row, rows, &arrays[i]);
    return is_whole;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *batch)
{
    exporter *self = stream->private_data;
    const spg_frame *frame = self->frame;
    const int64_t most = spg_max_i64(FEWEST_BATCH_ROWS,
                                     spg_min_i64(MOST_BATCH_ROWS, CELLS_PER_BATCH / frame->count));
    const int64_t rows = spg_min_i64(most, frame->rows - self->next_row);
    batch->release = NULL;
    if (rows == 0)
        return 0;
    bool is_whole = start_array(batch);
    struct ArrowArray *arrays = batch->private_data = spg_alloc(frame->count, sizeof *arrays);
    batch->children = spg_alloc(frame->count, sizeof *batch->children);
    batch->length = rows;
    is_whole = is_whole && arrays && batch->children;
    for (int64_t i = 0; is_whole && i < frame->count; i++)
        is_whole = start_array(batch->children[batch->n_children++] = &arrays[i]);
    is_whole = is_whole && encode_columns(self, rows, arrays);
    if (!is_whole) {
        release_array(batch);
        return ENOMEM;
    }
    self->next_row += rows;
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    (void)stream;
    return "out of memory";
}

static void release_stream(struct ArrowArrayStream *stream)
{
    exporter *self = stream->private_data;
    spg_frame_release(self->frame);
    spg_free(self);
    stream->release = NULL;
}

spg_status spg_export_frame(spg_status status, spg_frame *frame, struct ArrowArrayStream *stream,
                            spg_error *error)
{
    exporter *self = status == SPG_OK ? spg_alloc(1, sizeof *self) : NULL;
    if (!self) {
        spg_frame_release(frame);
        return status == SPG_OK ? spg_out_of_memory(error) : status;
    }
    for (int64_t i = 0; i < frame->count; i++)
        frame->columns[i].type = spg_choose_export_type(&frame->columns[i]);
    *self = (exporter){frame, 0, spg_get_num_threads()};
    *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, self};
    return SPG_OK;
}
