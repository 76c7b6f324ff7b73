/* NumPy's .npy format, version 1. */
#include "io/read/npy.h"
#include "io/write/formats.h"

#include "core/context.h"
#include "core/error.h"

#include <stdio.h>

enum {
    LEAD = 10, /* the magic, the version and the header's length */
    ALIGNMENT = 64,
    BYTES_PER_REPORT = 1 << 26
};

static spg_status write_header(spg_output *output, const spg_tensor *array, spg_error *error)
{
    char header[128 + 24 * SPG_MAX_DIMS] = SPG_NPY_MAGIC "\1";
    int length =
        LEAD + snprintf(header + LEAD, sizeof header - LEAD,
                        "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                        spg_dtype_size(array->dtype) == 1 ? '|' : '<', spg_npy_code(array->dtype));
    for (int dim = 0; dim < array->geometry.dims; dim++)
        length += snprintf(header + length, sizeof header - length, "%" PRId64 ",",
                           spg_size_of(array, dim));
    const int total = (int)spg_ceil_div(length + 3, ALIGNMENT) * ALIGNMENT;
    snprintf(header + length, sizeof header - length, "%-*s\n", total - length - 1, ")}");
    memcpy(header + LEAD - 2, &(uint16_t){(uint16_t)(total - LEAD)}, 2);
    return spg_output_write(output, header, total, error);
}

spg_status spg_write_npy(spg_output *output, const spg_tensor *array, spg_error *error)
{
    spg_status status;
    spg_tensor *cast = NULL, *packed = NULL;
    SPG_TRY_OR_CLEANUP(
        spg_to_dtype(array, spg_npy_code(array->dtype) ? array->dtype : SPG_FLOAT32, &cast, error));
    SPG_TRY_OR_CLEANUP(spg_contiguous(cast, &packed, error));
    SPG_TRY_OR_CLEANUP(write_header(output, packed, error));
    const int64_t total = spg_tensor_numel(packed) * (int64_t)spg_dtype_size(packed->dtype);
    for (int64_t done = 0; done < total; done += BYTES_PER_REPORT) {
        SPG_TRY_OR_CLEANUP(spg_progress("writing", (double)done / (double)total, error));
        SPG_TRY_OR_CLEANUP(spg_output_write(output, (const char *)spg_elements(packed) + done,
                                            spg_min_i64(BYTES_PER_REPORT, total - done), error));
    }
cleanup:
    spg_tensor_release(cast);
    spg_tensor_release(packed);
    return status;
}
