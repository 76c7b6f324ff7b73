/* NumPy's .npy format, version 1. */
#include "io/formats/npy.h"
#include "io/formats/write.h"

#include "core/context.h"
#include "core/error.h"

#include <stdio.h>

enum {
    LEAD = 10, /* the magic, the version and the header's length */
    ALIGNMENT = 64,
    BYTES_PER_REPORT = 1 << 26
};

spg_npy_header spg_make_npy_header(const char *code, int dims, const int64_t *shape,
                                   const char *mark)
{
    spg_npy_header header = {.bytes = SPG_NPY_MAGIC "\1"};
    char *text = header.bytes;
    const bool has_order = code[0] != 'S' && strcmp(code + 1, "1") != 0;
    int length = LEAD + snprintf(text + LEAD, sizeof header.bytes - LEAD,
                                 "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                                 has_order ? '<' : '|', code);
    for (int dim = 0; dim < dims; dim++)
        length += snprintf(text + length, sizeof header.bytes - length, "%" PRId64 ",", shape[dim]);
    const int total = (int)spg_ceil_div(length + 3 + SPG_MARK_LENGTH, ALIGNMENT) * ALIGNMENT;
    snprintf(text + length, sizeof header.bytes - length, ")}%*s\n", total - length - 3, mark);
    memcpy(text + LEAD - 2, &(uint16_t){(uint16_t)(total - LEAD)}, 2);
    header.length = (size_t)total;
    return header;
}

spg_status spg_to_numpy_form(const spg_tensor *array, spg_tensor **plain, spg_error *error)
{
    spg_tensor *cast;
    SPG_TRY(
        spg_to_dtype(array, spg_npy_code(array->dtype) ? array->dtype : SPG_FLOAT32, &cast, error));
    const spg_status status = spg_contiguous(cast, plain, error);
    spg_tensor_release(cast);
    return status;
}

spg_status spg_write_npy(spg_writer *writer, const spg_tensor *array, spg_error *error)
{
    spg_status status;
    spg_tensor *plain;
    SPG_TRY(spg_to_numpy_form(array, &plain, error));
    const spg_npy_header header = spg_make_npy_header(
        spg_npy_code(plain->dtype), plain->geometry.dims, plain->geometry.shape, writer->mark.text);
    SPG_TRY_OR_CLEANUP(spg_output_write(&writer->file, header.bytes, header.length, error));
    const int64_t total = spg_tensor_numel(plain) * (int64_t)spg_dtype_size(plain->dtype);
    for (int64_t done = 0; done < total; done += BYTES_PER_REPORT) {
        SPG_TRY_OR_CLEANUP(spg_progress("writing", (double)done / (double)total, error));
        SPG_TRY_OR_CLEANUP(spg_output_write(&writer->file, (const char *)spg_elements(plain) + done,
                                            spg_min_i64(BYTES_PER_REPORT, total - done), error));
    }
cleanup:
    spg_tensor_release(plain);
    return status;
}
