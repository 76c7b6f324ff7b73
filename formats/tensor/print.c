/* Sparse tensors as text. */
#include "formats/tensor/sparse.h"

#include "core/error.h"
#include "dense/access.h"
#include "dense/geometry.h"
#include "dense/print.h"
#include "dense/promote.h"

#include <stdio.h>
#include <string.h>

static const char OPENING[] = "tensor(";

enum {
    INDENT = sizeof OPENING - 1
};

typedef struct note {
    char text[sizeof(spg_shape_words) + sizeof "size=(,)"];
} note;

/* As a Python tuple. */
static note size_note(int dims, const int64_t *shape)
{
    const spg_shape_words words = spg_shape_text(dims, shape);
    note size;
    snprintf(size.text, sizeof size.text, "size=(%.*s%s)", (int)strlen(words.text) - 2,
             words.text + 1, dims == 1 ? "," : "");
    return size;
}

static void write_array(spg_page *page, const char *name, const spg_tensor *array)
{
    spg_page_write(page, name);
    spg_page_write(page, "=");
    spg_page_write(page, OPENING);
    spg_page_elements(page, array, 2 * INDENT + (int)strlen(name) + 1);
    if (spg_tensor_numel(array) == 0) {
        spg_page_write(page, ", ");
        spg_page_write(page, size_note(array->geometry.dims, array->geometry.shape).text);
    }
    spg_page_write(page, ")");
}

static void write_index_array(spg_page *page, const char *name, const spg_tensor *array)
{
    write_array(page, name, array);
    spg_page_write(page, ",");
    spg_page_break(page, INDENT);
}

static void write_notes(spg_page *page, const spg_sparse *sparse)
{
    const spg_dtype dtype = spg_sparse_dtype(sparse);
    note next = size_note(spg_sparse_dim(sparse), sparse->form.shape);
    if (sparse->form.layout == SPG_LAYOUT_COO) {
        spg_page_write(page, ",");
        spg_page_break(page, INDENT);
        spg_page_write(page, next.text);
    } else {
        spg_page_suffix(page, next.text, INDENT);
    }
    snprintf(next.text, sizeof next.text, "nnz=%" PRId64, spg_sparse_nnz(sparse));
    spg_page_suffix(page, next.text, INDENT);
    if (dtype != spg_default_dtype(dtype)) {
        snprintf(next.text, sizeof next.text, "dtype=spargo.%s", spg_dtype_name(dtype));
        spg_page_suffix(page, next.text, INDENT);
    }
    snprintf(next.text, sizeof next.text, "layout=spargo.sparse_%s",
             spg_layout_name(sparse->form.layout));
    spg_page_suffix(page, next.text, INDENT);
}

spg_status spg_sparse_format(const spg_sparse *sparse, char *text, size_t capacity, size_t *length,
                             spg_error *error)
{
    SPG_TRY(spg_require_readable(sparse->values, error));
    const bool by_rows = spg_is_by_rows(sparse->form.layout);
    spg_page page = {.text = text, .capacity = capacity};
    spg_page_write(&page, OPENING);
    if (sparse->offsets) {
        write_index_array(&page, by_rows ? "crow_indices" : "ccol_indices", sparse->offsets);
        write_index_array(&page, by_rows ? "col_indices" : "row_indices", sparse->indices);
    } else {
        write_index_array(&page, "indices", sparse->indices);
    }
    write_array(&page, "values", sparse->values);
    write_notes(&page, sparse);
    spg_page_write(&page, ")");
    if (length)
        *length = page.length;
    return SPG_OK;
}
