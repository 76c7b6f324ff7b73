/* Features in half precision, and the guard on float16's range. */
#include "graph/model/precision.h"

#include "core/context.h"
#include "core/error.h"
#include "core/half.h"
#include "core/memory.h"

enum {
    CELLS_PER_CHUNK = 1024
};

static void narrow(uint16_t *halves, spg_dtype dtype, const float *values, int64_t count)
{
    for (int64_t i = 0; dtype == SPG_BFLOAT16 && i < count; i++)
        halves[i] = spg_bfloat16_narrow(values[i]);
    for (int64_t i = 0; dtype == SPG_FLOAT16 && i < count; i++) {
        const uint16_t half = spg_float16_narrow(values[i]);
        halves[i] = half | ((half & ~SPG_FLOAT16_SIGN) == 0 && spg_bits_of_float(values[i]) << 1);
    }
}

void spg_cast_features(spg_run target, spg_run source, int64_t count)
{
    if (!spg_is_half(target.dtype)) {
        spg_cast_run(target, source, count);
        return;
    }
    float values[CELLS_PER_CHUNK];
    uint16_t halves[CELLS_PER_CHUNK];
    for (int64_t length; count > 0; count -= length) {
        length = spg_min_i64(count, CELLS_PER_CHUNK);
        spg_cast_run(spg_packed_run(values, SPG_FLOAT32), source, length);
        narrow(halves, target.dtype, values, length);
        spg_cast_run(target, spg_packed_run(halves, target.dtype), length);
        source.data = (char *)source.data + length * source.step;
        target.data = (char *)target.data + length * target.step;
    }
}

spg_status spg_narrow_features(const spg_tensor *matrix, spg_dtype dtype, spg_tensor **halves,
                               spg_error *error)
{
    const int64_t rows = spg_size_of(matrix, 0), columns = spg_size_of(matrix, 1),
                  size = (int64_t)spg_dtype_size(matrix->dtype);
    SPG_TRY(spg_empty_matrix(dtype, rows, columns, halves, error));
    uint16_t *target = spg_elements(*halves);
    char *source = spg_elements(matrix);
#pragma omp parallel for num_threads(spg_threads_for(rows *columns))
    for (int64_t row = 0; row < rows; row++)
        spg_cast_features(spg_packed_run(target + row * columns, dtype),
                          (spg_run){source + row * spg_stride_of(matrix, 0) * size,
                                    spg_stride_of(matrix, 1) * size, matrix->dtype},
                          columns);
    return SPG_OK;
}

/* The first rows usually show a normal number in every column, which ends the search. */
spg_status spg_require_normal_columns(const spg_tensor *matrix, spg_error *error)
{
    const int64_t columns = spg_size_of(matrix, 1), step = spg_stride_of(matrix, 1);
    uint16_t *bits = spg_alloc_zeroed(columns, sizeof *bits); /* the union of a column's */
    if (!bits)
        return spg_out_of_memory(error);
    int64_t first = 0; /* the first column that has shown none */
    for (int64_t row = 0; row < spg_size_of(matrix, 0) && first < columns; row++) {
        const uint16_t *cells =
            (const uint16_t *)spg_elements(matrix) + row * spg_stride_of(matrix, 0);
        for (int64_t column = first; column < columns; column++)
            bits[column] |= cells[column * step] & ~SPG_FLOAT16_SIGN;
        while (first < columns && bits[first] >= SPG_FLOAT16_SMALLEST_NORMAL)
            first++;
    }
    while (first < columns && (bits[first] == 0 || bits[first] >= SPG_FLOAT16_SMALLEST_NORMAL))
        first++;
    spg_free(bits);
    if (first == columns)
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "a column of the features lies wholly below 6.1e-5, where float16 loses its "
                    "digits; pass --dtype bfloat16, or scale it up");
}
