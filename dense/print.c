/* Printing. A first pass over the shown elements picks one notation and width for all of them. */
#include "dense/print.h"

#include "core/error.h"
#include "dense/access.h"
#include "dense/cast.h"
#include "dense/geometry.h"
#include "dense/promote.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    LINE_WIDTH = 80,
    MOST_ELEMENTS = 1000, /* that are shown in full */
    EDGE_ITEMS = 3,
    DECIMALS = 4,
    NUMBER_ROOM = 32
};

/* What the finite numbers other than zero need of their notation. */
typedef struct style {
    double smallest, largest; /* magnitudes */
    bool has_fraction;
    int width;
} style;

typedef struct printer {
    spg_page *page;
    const spg_tensor *tensor;
    bool shortens;
    style real, imaginary;
} printer;

void spg_page_write(spg_page *page, const char *text)
{
    if (page->length < page->capacity)
        snprintf(page->text + page->length, page->capacity - page->length, "%s", text);
    page->length += strlen(text);
}

static void write_spaces(spg_page *page, int count)
{
    for (int i = 0; i < count; i++)
        spg_page_write(page, " ");
}

void spg_page_break(spg_page *page, int indent)
{
    spg_page_write(page, "\n");
    page->line_start = page->length;
    write_spaces(page, indent);
}

void spg_page_suffix(spg_page *page, const char *suffix, int indent)
{
    const bool fits =
        page->length - page->line_start + strlen(suffix) + strlen(", ,)") <= LINE_WIDTH;
    spg_page_write(page, fits ? ", " : ",");
    if (!fits)
        spg_page_break(page, indent);
    spg_page_write(page, suffix);
}

static bool is_scientific(const style *look)
{
    return look->largest > 0 &&
           (look->largest / look->smallest > 1000 || look->largest > 1e8 || look->smallest < 1e-4);
}

/* printf writes the locale's decimal point, which may take several bytes. */
static void use_plain_point(char *number)
{
    char *point = number + strspn(number, "-0123456789");
    const char *decimals = point + strcspn(point, "0123456789");
    memmove(point + 1, decimals, strlen(decimals) + 1);
    *point = '.';
}

static int format_number(char *text, spg_scalar value, const style *look)
{
    if (value.dtype == SPG_BOOL)
        return snprintf(text, NUMBER_ROOM, "%s", value.integer ? "True" : "False");
    if (value.dtype == SPG_INT64)
        return snprintf(text, NUMBER_ROOM, "%" PRId64, value.integer);
    if (!isfinite(value.real))
        return snprintf(text, NUMBER_ROOM, "%s",
                        isnan(value.real) ? "nan"
                        : value.real > 0  ? "inf"
                                          : "-inf");
    if (is_scientific(look))
        snprintf(text, NUMBER_ROOM, "%.*e", DECIMALS, value.real);
    else
        snprintf(text, NUMBER_ROOM, "%#.*f", look->has_fraction ? DECIMALS : 0, value.real);
    use_plain_point(text);
    return (int)strlen(text);
}

static bool shapes_the_style(spg_scalar value)
{
    return spg_scalar_is_exact(value) || (isfinite(value.real) && value.real != 0);
}

static void note_range(style *look, spg_scalar value)
{
    look->smallest = fmin(look->smallest, fabs(value.real));
    look->largest = fmax(look->largest, fabs(value.real));
    look->has_fraction |= value.real != floor(value.real);
}

static void note_width(style *look, spg_scalar value)
{
    char text[NUMBER_ROOM];
    look->width = (int)spg_max_i64(look->width, format_number(text, value, look));
}

static bool is_cut(const printer *job, int dim)
{
    return job->shortens && spg_size_of(job->tensor, dim) > 2 * (int64_t)EDGE_ITEMS;
}

/* A dim that is cut shows its edges, with one more item between them: the ellipsis. */
static int64_t item_count(const printer *job, int dim)
{
    return is_cut(job, dim) ? 2 * EDGE_ITEMS + 1 : spg_size_of(job->tensor, dim);
}

/* NULL for the ellipsis. */
static const char *item_at(const printer *job, int dim, const char *start, int64_t item)
{
    if (is_cut(job, dim) && item == EDGE_ITEMS)
        return NULL;
    if (item > EDGE_ITEMS)
        item += spg_size_of(job->tensor, dim) - item_count(job, dim);
    return start +
           item * spg_stride_of(job->tensor, dim) * (int64_t)spg_dtype_size(job->tensor->dtype);
}

static spg_scalar real_part(spg_scalar value)
{
    return value.dtype == SPG_COMPLEX128 ? spg_real(value.real) : value;
}

static void visit_shown(printer *job, int dim, const char *start, void (*note)(style *, spg_scalar))
{
    if (!start)
        return;
    if (dim < job->tensor->geometry.dims) {
        for (int64_t item = 0; item < item_count(job, dim); item++)
            visit_shown(job, dim + 1, item_at(job, dim, start, item), note);
        return;
    }
    const spg_scalar value = spg_load_element(job->tensor->dtype, start);
    if (shapes_the_style(real_part(value)))
        note(&job->real, real_part(value));
    if (shapes_the_style(spg_real(value.imaginary)))
        note(&job->imaginary, spg_real(value.imaginary));
}

static void write_element(const printer *job, const char *element)
{
    const spg_scalar value = spg_load_element(job->tensor->dtype, element);
    char text[NUMBER_ROOM];
    write_spaces(job->page, job->real.width - format_number(text, real_part(value), &job->real));
    spg_page_write(job->page, text);
    if (value.dtype != SPG_COMPLEX128)
        return;
    format_number(text, spg_real(value.imaginary), &job->imaginary);
    spg_page_write(job->page, text[0] == '-' ? "" : "+");
    spg_page_write(job->page, text);
    spg_page_write(job->page, "j");
}

static int64_t elements_per_line(const printer *job, int indent)
{
    const int imaginary = spg_dtype_is_complex(job->tensor->dtype) ? job->imaginary.width + 1 : 0;
    return spg_max_i64(1, (LINE_WIDTH - indent) / (job->real.width + imaginary + 2));
}

static void write_separator(const printer *job, int dims_within, int64_t item, int indent)
{
    if (dims_within == 0 && item % elements_per_line(job, indent) != 0) {
        spg_page_write(job->page, ", ");
        return;
    }
    spg_page_write(job->page, ",");
    for (int blank = 1; blank < dims_within; blank++)
        spg_page_break(job->page, 0);
    spg_page_break(job->page, indent + 1);
}

static void write_nested(const printer *job, int dim, const char *start, int indent)
{
    const int dims_within = job->tensor->geometry.dims - dim - 1;
    if (dims_within < 0) {
        write_element(job, start);
        return;
    }
    spg_page_write(job->page, "[");
    for (int64_t item = 0; item < item_count(job, dim); item++) {
        if (item > 0)
            write_separator(job, dims_within, item, indent);
        const char *inner = item_at(job, dim, start, item);
        if (inner)
            write_nested(job, dim + 1, inner, indent + 1);
        else
            spg_page_write(job->page, dims_within == 0 ? " ..." : "...");
    }
    spg_page_write(job->page, "]");
}

void spg_page_elements(spg_page *page, const spg_tensor *tensor, int indent)
{
    if (spg_tensor_numel(tensor) == 0) {
        spg_page_write(page, "[]");
        return;
    }
    const style plain = {.smallest = INFINITY, .width = 1};
    printer job = {page, tensor, spg_tensor_numel(tensor) > MOST_ELEMENTS, plain, plain};
    visit_shown(&job, 0, spg_elements(tensor), note_range);
    visit_shown(&job, 0, spg_elements(tensor), note_width);
    write_nested(&job, 0, spg_elements(tensor), indent);
}

spg_status spg_tensor_format(const spg_tensor *tensor, char *text, size_t capacity, size_t *length,
                             spg_error *error)
{
    static const char OPENING[] = "tensor(";
    const int indent = sizeof OPENING - 1;
    SPG_TRY(spg_require_readable(tensor, error));
    spg_page page = {.text = text, .capacity = capacity};
    spg_page_write(&page, OPENING);
    spg_page_elements(&page, tensor, indent);

    /* The size and the dtype are named where the elements do not show them. */
    const bool is_empty = spg_tensor_numel(tensor) == 0;
    char suffix[sizeof(spg_shape_words) + NUMBER_ROOM];
    if (is_empty && tensor->geometry.dims != 1) {
        const spg_shape_words shape = spg_shape_text_of(tensor);
        snprintf(suffix, sizeof suffix, "size=(%.*s)", (int)strlen(shape.text) - 2, shape.text + 1);
        spg_page_suffix(&page, suffix, indent);
    }
    if (tensor->dtype != (is_empty ? SPG_FLOAT32 : spg_default_dtype(tensor->dtype))) {
        snprintf(suffix, sizeof suffix, "dtype=spargo.%s", spg_dtype_name(tensor->dtype));
        spg_page_suffix(&page, suffix, indent);
    }
    spg_page_write(&page, ")");
    if (length)
        *length = page.length;
    return SPG_OK;
}
