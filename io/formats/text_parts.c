/* A text table in parts, each of which may have the header. The largest part decides the dialect
 * and the header, since a small one may hold too little to tell. */
#include "io/formats/table_file.h"

#include "core/error.h"
#include "core/memory.h"

#include <stdio.h>

/* A file with its first rows. */
typedef struct sampled {
    spg_input input;
    spg_sample sample;
} sampled;

typedef struct joined_source {
    spg_source layer;
    spg_parts parts; /* borrowed */
    spg_text_options options;
    spg_input file;
    int64_t next;  /* part; the header comes before part 0 */
    int64_t left;  /* of the file's bytes that are wanted; 0 while none is open */
    int64_t lines; /* given so far */
    char last;     /* byte given */
} joined_source;

static void count_lines(joined_source *self, const char *bytes, size_t size)
{
    int64_t lines = size > 0 && (*bytes == '\r' || (*bytes == '\n' && self->last != '\r'));
    for (size_t i = 1; i < size; i++)
        lines += (bytes[i] == '\r') | ((bytes[i] == '\n') & (bytes[i - 1] != '\r'));
    self->lines += lines;
    if (size > 0)
        self->last = bytes[size - 1];
}

static spg_status close_file(joined_source *self, spg_status status, spg_error *error)
{
    status = spg_input_close(&self->file, status, error);
    self->file = (spg_input){0};
    self->left = 0;
    return status;
}

static spg_status open_next(joined_source *self, spg_error *error)
{
    const bool is_header = self->next < 0;
    spg_part *part = is_header ? (spg_part *)self->parts.largest : &self->parts.items[self->next];
    self->next++;
    SPG_TRY(spg_input_open(part->path, &self->options, &self->file, error));
    self->left = is_header ? part->data_start : INT64_MAX;
    if (!is_header) {
        self->file.consumed = spg_min_i64(part->data_start, self->file.head.length);
        part->first_line = self->lines + 1;
    }
    return SPG_OK;
}

/* A part's last line may lack its end. */
static spg_status read_joined(spg_source *layer, char *buffer, size_t room, size_t *got,
                              spg_error *error)
{
    joined_source *self = (joined_source *)layer;
    for (*got = 0; *got == 0 && (self->file.source || self->next < self->parts.count);) {
        spg_status status = self->file.source ? SPG_OK : open_next(self, error);
        if (status == SPG_OK)
            status = spg_input_read_some(&self->file, buffer,
                                         spg_min_i64((int64_t)room, self->left), got, error);
        self->left -= (int64_t)*got;
        if (status == SPG_OK && *got > 0)
            break;
        SPG_TRY(close_file(self, status, error));
        if (self->last != '\n')
            buffer[(*got)++] = '\n';
    }
    count_lines(self, buffer, *got);
    return SPG_OK;
}

static void close_joined(spg_source *layer)
{
    (void)!close_file((joined_source *)layer, SPG_OK, NULL);
}

static spg_status sample_part(spg_part *part, const spg_text_options *options, spg_table_kind kind,
                              const spg_names *nodes, sampled *file, spg_error *error)
{
    SPG_TRY(spg_input_open(part->path, options, &file->input, error));
    SPG_TRY(spg_sample_text(&file->input, kind, nodes, &file->sample, error));
    part->data_start = file->sample.data.at - file->input.head.bytes;
    part->own_first_line = file->sample.data.line;
    return SPG_OK;
}

static spg_status close_sampled(sampled *file, spg_status status, spg_error *error)
{
    spg_release_text_sample(&file->sample);
    return spg_input_close(&file->input, status, error);
}

/* A header of unknown words shows itself only by recurring, and so does pandas's "0,1". */
static bool may_share_a_header(const spg_sample *a, const spg_sample *b)
{
    if (a->header || a->row_count == 0 || b->row_count == 0)
        return false;
    const spg_text first = spg_cell(a->rows, 0), second = spg_cell(a->rows, 1);
    const bool is_swapped = spg_text_equal(first, spg_cell(b->rows, 1));
    return spg_text_equal(first, spg_cell(b->rows, is_swapped)) &&
           spg_text_equal(second, spg_cell(b->rows, !is_swapped)) &&
           (spg_type_cell(first, false).type == SPG_VALUE_TEXT ||
            (spg_text_is(first, "0") && spg_text_is(second, "1")));
}

/* In a list of names, a name may have several words. */
static spg_status compare(const spg_part *model_part, const spg_sample *model, const spg_part *part,
                          const spg_sample *sample, spg_table_kind kind, spg_choice header,
                          spg_error *error)
{
    if (sample->columns == 0)
        return SPG_OK;
    if (!model->header != !sample->header)
        return spg_refuse_parts(model_part, part, error,
                                "only one has a header, or their headers differ");
    if (kind == SPG_TABLE_OF_EDGES && header == SPG_CHOICE_AUTO &&
        may_share_a_header(model, sample))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "%.200s and %.200s start with \"%.*s\" and \"%.*s\", which may be edges or "
                        "headers; pass --header or --no-header",
                        model_part->path, part->path, SPG_QUOTED(model->rows->text),
                        SPG_QUOTED(sample->rows->text));
    if (model->columns != sample->columns && (model->header || kind == SPG_TABLE_OF_EDGES))
        return spg_refuse_parts(model_part, part, error,
                                "they have %" PRId64 " and %" PRId64 " columns", model->columns,
                                sample->columns);
    for (int64_t column = 0; model->header && column < model->columns; column++)
        if (!spg_text_equal(model->header[column], sample->header[column]))
            return spg_refuse_parts(
                model_part, part, error, "column %" PRId64 " is \"%.*s\" and \"%.*s\"", column + 1,
                SPG_QUOTED(model->header[column]), SPG_QUOTED(sample->header[column]));
    return SPG_OK;
}

static spg_status compare_all(spg_input *input, const spg_sample *model, spg_table_kind kind,
                              const spg_names *nodes, spg_error *error)
{
    const spg_parts *parts = &input->parts;
    const spg_dialect *dialect = &model->dialect;
    char delimiter[32];
    snprintf(delimiter, sizeof delimiter, "%c%.*s", dialect->delimiter,
             (int)dialect->delimiter_tail.length,
             dialect->delimiter_tail.length > 0 ? dialect->delimiter_tail.start : "");
    spg_text_options options = input->text;
    options.header = model->header ? SPG_CHOICE_YES : options.header;
    options.delimiter =
        dialect->delimiter == SPG_WHOLE_LINE || dialect->has_tuples ? options.delimiter : delimiter;
    for (spg_part *part = parts->items; part < parts->items + parts->count; part++) {
        sampled file = {0};
        part->first_line = 0;
        if (part == parts->largest)
            continue;
        const spg_status status = sample_part(part, &options, kind, nodes, &file, error);
        const spg_status verdict =
            status == SPG_OK
                ? compare(parts->largest, model, part, &file.sample, kind, options.header, error)
                : SPG_OK;
        SPG_TRY(close_sampled(&file, status, error));
        SPG_TRY(verdict);
    }
    return SPG_OK;
}

spg_status spg_join_text_parts(spg_input *input, spg_table_kind kind, const spg_names *nodes,
                               spg_error *error)
{
    sampled model = {0};
    const spg_status status =
        sample_part((spg_part *)input->parts.largest, &input->text, kind, nodes, &model, error);
    const spg_status verdict =
        status == SPG_OK ? compare_all(input, &model.sample, kind, nodes, error) : SPG_OK;
    SPG_TRY(close_sampled(&model, status, error));
    SPG_TRY(verdict);
    joined_source *joined = spg_alloc(1, sizeof *joined);
    if (!joined)
        return spg_out_of_memory(error);
    *joined = (joined_source){{read_joined, close_joined, .size = -1},
                              input->parts,
                              input->text,
                              .next = -1,
                              .last = '\n'};
    /* An archive's member has its name in the source that is about to close. */
    input->name = input->source->name ? spg_text_of(input->parts.largest->path) : input->name;
    return spg_input_replace_source(input, &joined->layer, error);
}
