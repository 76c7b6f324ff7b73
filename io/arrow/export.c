/* A consumer may move a child out of its parent, so each schema and array owns its own memory. */
#include "io/arrow/export.h"

#include "core/error.h"
#include "core/memory.h"
#include "dense/tensor.h"

#include <errno.h>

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
    spg_export_column *columns;
    int64_t count, rows, next_row;
} exporter;

static char *copy_text(spg_text text)
{
    char *copy = spg_alloc_zeroed((int64_t)text.length + 1, 1);
    return copy ? memcpy(copy, text.start, text.length) : NULL;
}

static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
    spg_free((void *)schema->children);
    spg_free(schema->private_data);
    schema->release = NULL;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema)
{
    const exporter *self = stream->private_data;
    struct ArrowSchema *fields = spg_alloc(self->count, sizeof *fields);
    *schema =
        (struct ArrowSchema){"+s", "", .children = spg_alloc(self->count, sizeof *schema->children),
                             .release = release_schema, .private_data = fields};
    for (int64_t i = 0; fields && schema->children && i < self->count; i++) {
        const spg_export_column *column = &self->columns[i];
        char *name = copy_text(spg_text_of(column->heading));
        if (!name)
            break;
        fields[i] =
            (struct ArrowSchema){.name = name,
                                 .metadata = column->type == SPG_ID_UUID ? UUID_METADATA : NULL,
                                 .flags = ARROW_FLAG_NULLABLE,
                                 .release = release_schema,
                                 .private_data = name};
        spg_id_layout(column->type, &fields[i].format);
        schema->children[schema->n_children++] = &fields[i];
    }
    if (schema->n_children == self->count)
        return 0;
    release_schema(schema);
    return ENOMEM;
}

static void release_array(struct ArrowArray *array)
{
    for (int64_t i = 0; i < array->n_children; i++)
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

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *batch)
{
    exporter *self = stream->private_data;
    const int64_t most =
        spg_max_i64(FEWEST_BATCH_ROWS, spg_min_i64(MOST_BATCH_ROWS, CELLS_PER_BATCH / self->count));
    const int64_t rows = spg_min_i64(most, self->rows - self->next_row);
    batch->release = NULL;
    if (rows == 0)
        return 0;
    bool is_whole = start_array(batch);
    struct ArrowArray *arrays = batch->private_data = spg_alloc(self->count, sizeof *arrays);
    batch->children = spg_alloc(self->count, sizeof *batch->children);
    batch->length = rows;
    is_whole = is_whole && arrays && batch->children;
    for (int64_t i = 0; is_whole && i < self->count; i++) {
        batch->children[batch->n_children++] = &arrays[i];
        is_whole = start_array(&arrays[i]) &&
                   spg_encode_rows(&self->columns[i], self->next_row, rows, &arrays[i]);
    }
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

static void release_columns(spg_export_column *columns, int64_t count)
{
    for (int64_t i = 0; columns && i < count; i++) {
        spg_free(columns[i].heading);
        spg_names_release(columns[i].names);
        spg_tensor_release(columns[i].values);
    }
    spg_free(columns);
}

static void release_stream(struct ArrowArrayStream *stream)
{
    exporter *self = stream->private_data;
    release_columns(self->columns, self->count);
    spg_free(self);
    stream->release = NULL;
}

spg_status spg_set_export_column(spg_export_column *column, spg_text heading,
                                 const spg_names *names, const spg_tensor *values, spg_error *error)
{
    const spg_id_type type = names                          ? spg_choose_id_type(names)
                             : values->dtype == SPG_INT64   ? SPG_ID_INT64
                             : values->dtype == SPG_FLOAT32 ? SPG_ID_FLOAT32
                                                            : SPG_ID_FLOAT64;
    *column = (spg_export_column){copy_text(heading), spg_names_retain(names),
                                  spg_tensor_retain(values), type};
    return column->heading ? SPG_OK : spg_out_of_memory(error);
}

spg_status spg_export_columns(spg_status status, spg_export_column *columns, int64_t count,
                              int64_t rows, struct ArrowArrayStream *stream, spg_error *error)
{
    exporter *self = status == SPG_OK ? spg_alloc(1, sizeof *self) : NULL;
    if (!self) {
        release_columns(columns, count);
        return status == SPG_OK ? spg_out_of_memory(error) : status;
    }
    *self = (exporter){columns, count, rows, 0};
    *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, self};
    return SPG_OK;
}
