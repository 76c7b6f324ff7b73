#include "io/text/lines.h"

#include "core/context.h"
#include "core/dtype.h"
#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"
#include "io/text/rows.h"

#include <jansson.h>
#include <math.h>

enum {
    CELLS_PER_STRETCH = 1 << 14, /* its text fits the second-level cache */
    STRETCHES_PER_REPORT = 256
};

bool spg_buffer_grow(spg_buffer *buffer, int64_t needed)
{
    buffer->failed = buffer->failed || spg_reserve(&buffer->bytes, &buffer->capacity,
                                                   spg_max_i64(needed, 4096), 1, NULL) != SPG_OK;
    return !buffer->failed;
}

spg_dtype spg_printable_dtype(spg_dtype dtype)
{
    if (spg_dtype_category(dtype) < SPG_CATEGORY_FLOAT)
        return SPG_INT64;
    return dtype == SPG_FLOAT16 || dtype == SPG_BFLOAT16 ? SPG_FLOAT32 : dtype;
}

/* A whole number, while all of its digits count, is written as one: 100000 and not 1e+05. */
static void put_real(spg_buffer *buffer, const void *elements, bool single, int64_t position)
{
    const double value =
        single ? ((const float *)elements)[position] : ((const double *)elements)[position];
    if (fabs(value) < (single ? 0x1p24 : 0x1p53) && value == (double)(int64_t)value &&
        (value != 0 || !signbit(value))) {
        spg_put_integer(buffer, (int64_t)value);
    } else if (isnan(value)) {
        spg_put_text(buffer, spg_text_of("nan"));
    } else if (spg_buffer_fit(buffer, SPG_DECIMAL_ROOM)) {
        char *start = buffer->bytes + buffer->length;
        buffer->length += (single ? spg_decimal_format_f32(start, (float)value)
                                  : spg_decimal_format_f64(start, value)) -
                          start;
    }
}

void spg_put_number(spg_buffer *buffer, const void *elements, spg_dtype dtype, int64_t position)
{
    if (dtype == SPG_INT64) {
        spg_put_integer(buffer, ((const int64_t *)elements)[position]);
    } else if (dtype == SPG_FLOAT32 || dtype == SPG_FLOAT64) {
        put_real(buffer, elements, dtype == SPG_FLOAT32, position);
    } else if (spg_is_half(dtype)) {
        put_real(buffer, &(float){(float)spg_float_at(elements, dtype, position)}, true, 0);
    } else {
        put_real(buffer, elements, false, 2 * position);
        spg_put_char(buffer, ' ');
        put_real(buffer, elements, false, 2 * position + 1);
    }
}

static int put_json_piece(const char *bytes, size_t size, void *buffer)
{
    spg_put_text(buffer, (spg_text){bytes, size});
    return 0;
}

static void put_json_string(spg_buffer *buffer, spg_text text)
{
    json_t *string = json_stringn(text.start, text.length);
    buffer->failed |=
        !string || json_dump_callback(string, put_json_piece, buffer, JSON_ENCODE_ANY) != 0;
    json_decref(string);
}

/* Readers trim blanks and split at the delimiter. One of a .csv must also tell that from others. */
static bool needs_quotes(spg_text name, spg_name_style style)
{
    const char *anywhere =
        style == SPG_STYLE_TSV || style == SPG_STYLE_GUARDED_TSV ? "\t\r\n" : "\t\r\n,;|\"";
    const char *leading = style == SPG_STYLE_TSV ? " \"" : " \"#%{";
    if (name.length == 0 || strchr(leading, name.start[0]) || name.start[name.length - 1] == ' ')
        return true;
    for (size_t i = 0; i < name.length; i++)
        if ((name.start[i] < '0' || name.start[i] == ';' || name.start[i] == '|') &&
            strchr(anywhere, name.start[i]))
            return true;
    return false;
}

void spg_put_quoted(spg_buffer *buffer, spg_text name, spg_name_style style)
{
    if (style == SPG_STYLE_JSON) {
        put_json_string(buffer, name);
        return;
    }
    const bool quoted = needs_quotes(name, style);
    if (quoted)
        spg_put_char(buffer, '"');
    if (style == SPG_STYLE_CSV && spg_looks_like_formula(name)) {
        spg_put_char(buffer, '\'');
        buffer->guarded++;
    }
    for (size_t i = 0; quoted && i < name.length; i++) {
        if (name.start[i] == '"')
            spg_put_char(buffer, '"');
        spg_put_char(buffer, name.start[i]);
    }
    spg_put_text(buffer, quoted ? spg_text_of("\"") : name);
}

/* Writes the items from `begin` to `end`, `stretch` at a time. */
static spg_status write_round(spg_output *output, int64_t begin, int64_t end, int64_t stretch,
                              spg_format_fn format, const void *subject, int64_t *guarded,
                              spg_error *error)
{
    spg_status status = SPG_OK;
#pragma omp parallel num_threads(spg_threads_for((end - begin) / stretch * CELLS_PER_STRETCH * 8))
    {
        spg_buffer buffer = {0};
#pragma omp for ordered schedule(dynamic)
        for (int64_t first = begin; first < end; first += stretch) {
            buffer.length = buffer.guarded = 0;
            format(subject, first, spg_min_i64(end, first + stretch), &buffer);
#pragma omp ordered
            if (status == SPG_OK) {
                *guarded += buffer.guarded;
                status = buffer.failed
                             ? spg_out_of_memory(error)
                             : spg_output_write(output, buffer.bytes, buffer.length, error);
            }
        }
        spg_free(buffer.bytes);
    }
    return status;
}

spg_status spg_write_items(spg_output *output, int64_t count, int64_t cells, spg_format_fn format,
                           const void *subject, spg_error *error)
{
    const int64_t stretch = spg_max_i64(1, CELLS_PER_STRETCH / spg_max_i64(cells, 1));
    const int64_t round = stretch * STRETCHES_PER_REPORT;
    int64_t guarded = 0;
    for (int64_t begin = 0; begin < count; begin += round) {
        SPG_TRY(spg_progress("writing", (double)begin / (double)count, error));
        SPG_TRY(write_round(output, begin, spg_min_i64(count, begin + round), stretch, format,
                            subject, &guarded, error));
    }
    if (guarded > 0)
        spg_note("put an apostrophe before %" PRId64
                 " name%s that a spreadsheet would run as a formula (.tsv, Parquet and --raw-names "
                 "write none)",
                 guarded, spg_plural(guarded));
    return SPG_OK;
}
