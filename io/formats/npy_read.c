#include "io/formats/npy.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "dense/tensor.h"

#include <stdlib.h>

enum {
    LONGEST_HEADER = 4096,
    BYTES_PER_REPORT = 1 << 26
};

static const spg_npy_type TYPES[] = {
    {"b1", SPG_BOOL, 1},      {"u1", SPG_UINT8, 1},        {"i1", SPG_INT8, 1},
    {"i2", SPG_INT16, 2},     {"i4", SPG_INT32, 4},        {"i8", SPG_INT64, 8},
    {"f2", SPG_FLOAT16, 2},   {"f4", SPG_FLOAT32, 4},      {"f8", SPG_FLOAT64, 8},
    {"c8", SPG_COMPLEX64, 8}, {"c16", SPG_COMPLEX128, 16}, {"u2", SPG_INT32, 2},
    {"u4", SPG_INT64, 4},     {"u8", SPG_INT64, 8},
};

const char *spg_npy_code(spg_dtype dtype)
{
    for (size_t i = 0; i < SPG_COUNT_OF(TYPES); i++)
        if (TYPES[i].dtype == dtype)
            return TYPES[i].code;
    return NULL;
}

/* Where the value of a key starts in the header's Python dict; "" when it has no such key. */
static const char *find_value(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static spg_status parse_type(const char *descr, spg_npy_description *array, spg_error *error)
{
    const spg_text code = {descr, strcspn(descr, "'\"")};
    array->big_endian = *descr == '>';
    for (size_t i = 0; i < SPG_COUNT_OF(TYPES) && code.length > 1 && strchr("<>|=", *descr); i++) {
        array->type = TYPES[i];
        if (spg_text_equal((spg_text){descr + 1, code.length - 1}, spg_text_of(TYPES[i].code)))
            return SPG_OK;
    }
    return SPG_FAIL(
        error, SPG_ERROR_INPUT,
        "the array's dtype, \"%.*s\", is not plain numbers; save array.astype(float) instead",
        SPG_QUOTED(code));
}

static bool parse_shape(const char *tuple, spg_npy_description *array)
{
    if (*tuple++ != '(')
        return false;
    for (array->dims = 0;; array->dims++) {
        tuple += strspn(tuple, ", L");
        if (*tuple == ')' || !spg_is_digit(*tuple) || array->dims == SPG_MAX_DIMS)
            return *tuple == ')';
        char *end;
        array->shape[array->dims] = strtoll(tuple, &end, 10);
        tuple = end;
    }
}

bool spg_has_npy_magic(const spg_input *input)
{
    return spg_input_starts_with(input, SPG_NPY_MAGIC, strlen(SPG_NPY_MAGIC));
}

static spg_status read_header(spg_input *input, char header[LONGEST_HEADER + 1], spg_error *error)
{
    char lead[8];
    uint32_t length = 0;
    if (!spg_has_npy_magic(input))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "this is not a .npy file as numpy.save writes them");
    SPG_TRY(spg_input_read(input, lead, sizeof lead, error));
    SPG_TRY(spg_input_read(input, &length, lead[6] == 1 ? 2 : 4, error));
    if (lead[6] < 1 || lead[6] > 3 || length > LONGEST_HEADER)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the .npy header is damaged, or of an unknown version");
    header[length] = '\0';
    return spg_input_read(input, header, length, error);
}

spg_status spg_read_npy_word(spg_input *input, char word[4], spg_error *error)
{
    char header[LONGEST_HEADER + 1], letters[12];
    SPG_TRY(read_header(input, header, error));
    const spg_text descr = spg_text_of(find_value(header, "descr"));
    const size_t width = spg_text_starts_with(descr, "<U3'") ? 4 : 1;
    if (width == 1 && !spg_text_starts_with(descr, "|S3'"))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the array \"format\" does not name one of SciPy's layouts");
    SPG_TRY(spg_input_read(input, letters, 3 * width, error));
    memcpy(word, (char[]){letters[0], letters[width], letters[2 * width], '\0'}, 4);
    return spg_input_require_end(input, error);
}

spg_status spg_read_npy_description(spg_input *input, spg_npy_description *array, spg_error *error)
{
    char header[LONGEST_HEADER + 1];
    SPG_TRY(read_header(input, header, error));
    SPG_TRY(parse_type(find_value(header, "descr"), array, error));
    const char order = *find_value(header, "fortran_order");
    array->fortran_order = order == 'T';
    if ((order != 'T' && order != 'F') || !parse_shape(find_value(header, "shape"), array))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the .npy header is damaged, or has more than %d dims", SPG_MAX_DIMS);
    return SPG_OK;
}

/* Column-major strides over the same storage. */
static void lay_out_as_fortran(spg_geometry *geometry)
{
    int64_t stride = 1;
    for (int dim = 0; dim < geometry->dims; dim++) {
        geometry->strides[dim] = stride;
        stride *= spg_max_i64(geometry->shape[dim], 1);
    }
}

static void swap_bytes(char *bytes, size_t total, size_t word)
{
    for (char *start = bytes; start < bytes + total; start += word) {
        for (size_t low = 0, high = word - 1; low < high; low++, high--) {
            const char byte = start[low];
            start[low] = start[high];
            start[high] = byte;
        }
    }
}

spg_status spg_decode_npy_elements(const spg_npy_description *array, char *bytes, int64_t count,
                                   spg_error *error)
{
    const spg_npy_type *type = &array->type;
    const size_t size = spg_dtype_size(type->dtype);
    if (array->big_endian)
        swap_bytes(bytes, count * type->size,
                   spg_dtype_is_complex(type->dtype) ? size / 2 : type->size);
    for (int64_t i = 0; type->dtype == SPG_BOOL && i < count; i++)
        bytes[i] = (char)(bytes[i] != 0);
    for (int64_t i = count - 1; type->code[0] == 'u' && size > 1 && i >= 0; i--) {
        uint64_t value = 0;
        memcpy(&value, bytes + i * type->size, type->size);
        memcpy(bytes + i * size, &value, size);
        if (value > INT64_MAX)
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "the uint64 value %" PRIu64
                            " is past the largest int64; save such ids as text",
                            value);
    }
    return SPG_OK;
}

static spg_status read_elements(spg_input *input, char *bytes, int64_t total, spg_error *error)
{
    for (int64_t done = 0; done < total; done += BYTES_PER_REPORT) {
        SPG_TRY(spg_progress("reading", (double)done / (double)total, error));
        SPG_TRY(spg_input_read(input, bytes + done, spg_min_i64(BYTES_PER_REPORT, total - done),
                               error));
    }
    return spg_input_require_end(input, error);
}

spg_status spg_read_npy(spg_input *input, spg_tensor **array, spg_error *error)
{
    spg_status status;
    spg_npy_description described;
    spg_geometry geometry;
    SPG_TRY(spg_read_npy_description(input, &described, error));
    SPG_TRY(spg_geometry_contiguous(described.type.dtype, described.dims, described.shape,
                                    &geometry, error));
    int64_t count = 1;
    for (int dim = 0; dim < described.dims; dim++)
        count *= described.shape[dim];
    const int64_t total = count * (int64_t)described.type.size, held = input->source->size;
    if (held >= 0 && total > held)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the header promises %" PRId64 " bytes, but the file has %" PRId64
                        "; it may be truncated",
                        total, held);

    spg_tensor *tensor;
    SPG_TRY(spg_empty(described.type.dtype, described.dims, described.shape, &tensor, error));
    if (described.fortran_order)
        lay_out_as_fortran(&tensor->geometry);
    SPG_TRY_OR_CLEANUP(read_elements(input, spg_elements(tensor), total, error));
    SPG_TRY_OR_CLEANUP(spg_decode_npy_elements(&described, spg_elements(tensor), count, error));
    *array = spg_tensor_retain(tensor);
cleanup:
    spg_tensor_release(tensor);
    return status;
}

spg_status spg_read_npy_tensor(spg_input *input, spg_tensor **dense, spg_sparse **sparse,
                               spg_error *error)
{
    (void)sparse;
    return spg_read_npy(input, dense, error);
}
