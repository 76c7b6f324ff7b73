#include "io/arrow/table.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/arrow/pandas.h"

#include <errno.h>

#define RELEASE(object) ((object)->release ? (object)->release(object) : (void)0)

static const char *name_of(const struct ArrowSchema *field)
{
    return field->name ? field->name : "";
}

/* The library's words may run on into a traceback. */
static spg_status cannot_read(const spg_arrow_table *table, const char *complaint, spg_error *error)
{
    complaint = complaint ? complaint : "no reason given";
    const int length = (int)spg_min_i64((int64_t)strcspn(complaint, "\n"), 300);
    return table->input->text.stream
               ? SPG_FAIL(error, SPG_ERROR_INPUT, "its stream failed (%.*s)", length, complaint)
               : SPG_FAIL(error, SPG_ERROR_INPUT,
                          "the file cannot be decoded (%.*s); if it is damaged or cut short, copy "
                          "or export it again",
                          length, complaint);
}

static spg_status check_code(const spg_arrow_table *table, struct ArrowArrayStream *stream,
                             int code, spg_error *error)
{
    if (code == 0)
        return SPG_OK;
    return code == ENOMEM ? spg_out_of_memory(error)
                          : cannot_read(table, stream->get_last_error(stream), error);
}

static spg_status get_schema(const spg_arrow_table *table, struct ArrowArrayStream *stream,
                             struct ArrowSchema *schema, spg_error *error)
{
    SPG_TRY(check_code(table, stream, stream->get_schema(stream, schema), error));
    return strcmp(schema->format, "+s") == 0
               ? SPG_OK
               : SPG_FAIL(error, SPG_ERROR_INPUT, "this is one column, but a table is needed");
}

static spg_status open_part(spg_arrow_table *table, int64_t part, const int *columns, int count,
                            spg_error *error)
{
    const spg_arrow_library *library;
    spg_arrow_complaint complaint;
    const spg_part *file = &table->input->parts.items[part];
    const spg_arrow_request request = {file->path, file->arrow_format, columns,
                                       count,      table->batch_rows,  spg_get_num_threads() > 1};
    RELEASE(&table->part);
    SPG_TRY(spg_load_arrow(&library, error));
    return library->read(&request, &table->part, &complaint)
               ? SPG_OK
               : cannot_read(table, complaint.text, error);
}

static spg_status read_schema(spg_arrow_table *table, int64_t part, struct ArrowSchema *schema,
                              spg_error *error)
{
    table->input->parts.at_fault = &table->input->parts.items[part];
    SPG_TRY(open_part(table, part, NULL, 0, error));
    SPG_TRY(get_schema(table, &table->part, schema, error));
    table->input->parts.at_fault = NULL;
    return SPG_OK;
}

/* Widths and encodings may differ between parts. A column of nothing but nulls fits any other. */
static bool hold_alike(const spg_arrow_type *a, const spg_arrow_type *b)
{
    return strcmp(a->noun, b->noun) == 0 || a->values.kind == SPG_ARROW_NULLS ||
           b->values.kind == SPG_ARROW_NULLS;
}

/* pandas stores no index for a part whose rows it merely counts. */
static int64_t count_columns(const spg_arrow_table *table, const struct ArrowSchema *schema)
{
    int64_t count = schema->n_children;
    while (!table->keeps_index && count > 0 && spg_is_unnamed_index(schema->children[count - 1]))
        count--;
    return count;
}

/* A type that only a later part shows is adopted. */
static spg_status compare_part(spg_arrow_table *table, int64_t part,
                               const struct ArrowSchema *schema, spg_error *error)
{
    const spg_part *parts = table->input->parts.items;
    const struct ArrowSchema *first = &table->schema;
    if (count_columns(table, schema) != count_columns(table, first))
        return spg_refuse_parts(parts, parts + part, error,
                                "they have %" PRId64 " and %" PRId64 " columns", first->n_children,
                                schema->n_children);
    for (spg_arrow_field *field = table->fields; field < table->fields + table->count; field++) {
        const char *name = name_of(first->children[field->position]);
        const struct ArrowSchema *other = schema->children[field->position];
        const spg_arrow_type type = spg_arrow_type_of(other);
        if (strcmp(name, name_of(other)) != 0)
            return spg_refuse_parts(parts, parts + part, error,
                                    "column %d is \"%.80s\" and \"%.80s\"", field->position + 1,
                                    name, name_of(other));
        if (!hold_alike(&field->type, &type))
            return spg_refuse_parts(parts, parts + part, error, "column \"%.80s\" holds %s and %s",
                                    name, field->type.noun, type.noun);
        if (field->type.values.kind == SPG_ARROW_NULLS)
            field->type = type;
    }
    return SPG_OK;
}

static spg_status compare_parts(spg_arrow_table *table, spg_error *error)
{
    spg_status status = SPG_OK;
    for (int64_t part = 1; status == SPG_OK && part < table->input->parts.count; part++) {
        struct ArrowSchema schema = {0};
        status = read_schema(table, part, &schema, error);
        if (status == SPG_OK)
            status = compare_part(table, part, &schema, error);
        RELEASE(&schema);
    }
    return status;
}

static void add_fields(spg_arrow_table *table)
{
    const int count = (int)table->schema.n_children,
              first = count - spg_count_pandas_index(&table->schema);
    for (int i = 0; i < count; i++) {
        const int position = (first + i) % count;
        const struct ArrowSchema *field = table->schema.children[position];
        if (spg_is_unnamed_index(field) && !table->keeps_index)
            continue;
        table->headings[table->count] =
            spg_text_of(spg_is_unnamed_index(field) ? "" : name_of(field));
        table->fields[table->count++] =
            (spg_arrow_field){position, .type = spg_arrow_type_of(field), .width = 1};
    }
}

spg_status spg_open_arrow_table(spg_input *input, bool keeps_index, spg_arrow_table **result,
                                spg_error *error)
{
    spg_arrow_table *table = *result = spg_alloc_zeroed(1, sizeof *table);
    if (!table)
        return spg_out_of_memory(error);
    table->input = input;
    table->batch_rows = 1;
    SPG_TRY(input->text.stream ? get_schema(table, input->text.stream, &table->schema, error)
                               : read_schema(table, 0, &table->schema, error));
    const int64_t count = table->schema.n_children;
    table->headings = spg_alloc(count, sizeof *table->headings);
    table->fields = spg_alloc(count, sizeof *table->fields);
    table->columns = spg_alloc(count, sizeof *table->columns);
    if (!table->headings || !table->fields || !table->columns)
        return spg_out_of_memory(error);
    table->keeps_index = keeps_index;
    add_fields(table);
    return compare_parts(table, error);
}

void spg_close_arrow_table(spg_arrow_table *table)
{
    if (!table)
        return;
    RELEASE(&table->batch);
    for (int64_t i = 0; i < table->kept_count; i++)
        RELEASE(&table->kept[i]);
    RELEASE(&table->part);
    RELEASE(&table->schema);
    spg_free(table->kept);
    spg_free(table->headings);
    spg_free(table->fields);
    spg_free(table->columns);
    spg_arena_clear(&table->texts);
    spg_free(table);
}

void spg_start_arrow_pass(spg_arrow_table *table, int64_t batch_rows)
{
    RELEASE(&table->batch);
    RELEASE(&table->part);
    table->batch.length = table->rows_before = table->parts_opened = 0;
    table->batch_rows = batch_rows;
    table->passes++;
}

/* Lists the positions of the fields in use, and gives each its place among those. */
static int list_used_fields(spg_arrow_table *table, int *positions)
{
    int *places = positions + table->schema.n_children, count = 0;
    memset(places, 0, table->schema.n_children * sizeof *places);
    for (int64_t column = 0; column < table->count; column++)
        places[table->fields[column].position] = table->fields[column].is_used;
    for (int position = 0; position < table->schema.n_children; position++) {
        positions[count] = position;
        const bool is_used = places[position];
        places[position] = count;
        count += is_used;
    }
    for (int64_t column = 0; column < table->count; column++)
        table->fields[column].place = places[table->fields[column].position];
    return count;
}

static spg_status type_columns(spg_arrow_table *table, int count, spg_error *error)
{
    spg_status status;
    struct ArrowSchema schema = {0};
    SPG_TRY_OR_CLEANUP(get_schema(table, &table->part, &schema, error));
    if (count > 0 && schema.n_children != count)
        SPG_TRY_OR_CLEANUP(
            SPG_FAIL(error, SPG_ERROR_INPUT, "two columns have one name; rename one"));
    for (int64_t column = 0; column < table->count; column++)
        if (table->fields[column].is_used)
            table->columns[column].type =
                spg_arrow_type_of(schema.children[table->fields[column].place]);
cleanup:
    RELEASE(&schema);
    return status;
}

static spg_status open_next_part(spg_arrow_table *table, spg_error *error)
{
    int *positions = spg_alloc(2 * table->schema.n_children, sizeof *positions);
    if (!positions)
        return spg_out_of_memory(error);
    const int count = list_used_fields(table, positions);
    spg_part *part = &table->input->parts.items[table->parts_opened];
    part->first_line = table->rows_before + 1;
    part->own_first_line = 1;
    table->input->parts.at_fault = part;
    const spg_status status = open_part(table, table->parts_opened++, positions, count, error);
    spg_free(positions);
    SPG_TRY(status);
    table->input->parts.at_fault = NULL;
    return type_columns(table, count, error);
}

/* At the stream's end, the batch has no `release`. */
static spg_status get_next(spg_arrow_table *table, struct ArrowArrayStream *stream,
                           spg_error *error)
{
    do {
        RELEASE(&table->batch);
        const int code = stream->get_next(stream, &table->batch);
        if (code != 0) {
            table->batch.release = NULL;
            table->input->fault_line = table->rows_before + 1;
            return check_code(table, stream, code, error);
        }
    } while (table->batch.release && table->batch.length == 0);
    return SPG_OK;
}

static spg_status next_of_parts(spg_arrow_table *table, spg_error *error)
{
    while (true) {
        if (table->part.release)
            SPG_TRY(get_next(table, &table->part, error));
        if (table->batch.release || table->parts_opened == table->input->parts.count)
            return SPG_OK;
        SPG_TRY(open_next_part(table, error));
    }
}

static void leave_kept_batch(struct ArrowArray *view)
{
    view->release = NULL;
}

static spg_status next_of_stream(spg_arrow_table *table, spg_error *error)
{
    for (int64_t column = 0; column < table->count; column++) {
        table->fields[column].place = table->fields[column].position;
        table->columns[column].type = table->fields[column].type;
    }
    if (table->passes > 1 && table->replayed < table->kept_count) {
        table->batch = table->kept[table->replayed];
        table->kept[table->replayed++].release = NULL;
        return SPG_OK;
    }
    SPG_TRY(table->has_ended ? SPG_OK : get_next(table, table->input->text.stream, error));
    table->has_ended = !table->batch.release;
    if (table->passes > 1 || table->has_ended)
        return SPG_OK;
    SPG_TRY(spg_reserve(&table->kept, &table->kept_capacity, table->kept_count + 1,
                        sizeof *table->kept, error));
    table->kept[table->kept_count++] = table->batch;
    table->batch.release = leave_kept_batch;
    return SPG_OK;
}

spg_status spg_next_arrow_batch(spg_arrow_table *table, spg_error *error)
{
    struct ArrowArray *batch = &table->batch;
    table->rows_before += batch->length;
    RELEASE(batch);
    SPG_TRY((table->input->text.stream ? next_of_stream : next_of_parts)(table, error));
    batch->length = batch->release ? batch->length : 0;
    for (int64_t column = 0; batch->release && column < table->count; column++) {
        const spg_arrow_field *field = &table->fields[column];
        table->columns[column].array = field->is_used ? batch->children[field->place] : NULL;
        table->columns[column].offset = batch->offset;
    }
    return SPG_OK;
}

spg_status spg_use_arrow_column(const spg_sample *sample, int64_t column, spg_error *error)
{
    if (column < 0)
        return SPG_OK;
    spg_arrow_field *field = &sample->arrow->fields[column];
    if (!spg_arrow_is_scalar(field->type.values))
        return SPG_FAIL_AT(sample->arrow->input, 1, error,
                           "column %s holds %s, which cannot be used here; cast it to numbers or "
                           "strings, or choose another column",
                           spg_label_column(&sample->table, column).text, field->type.noun);
    field->is_used = true;
    return SPG_OK;
}
