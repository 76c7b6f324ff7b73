/* Features in half precision, and the guard on float16's range. */
#include "graph/model/precision.h"

#include "core/context.h"
#include "core/error.h"
#include "core/half.h"
#include "core/memory.h"
#include "formats/backend/backend.h"

enum {
    CELLS_PER_CHUNK = 1024
};

/* Returns whether a finite value became infinite. */
static bool narrow(uint16_t *halves, spg_dtype dtype, const float *values, int64_t count)
{
    /* The least magnitudes that round to infinity. */
    const uint32_t limit = spg_bits_of_float(dtype == SPG_FLOAT16 ? 65520 : 0x1.ffp127f);
    int overflowed = 0;
    for (int64_t i = 0; i < count; i++)
        overflowed |=
            spg_bits_of_float(fabsf(values[i])) - limit < spg_bits_of_float(INFINITY) - limit;
    for (int64_t i = 0; dtype == SPG_BFLOAT16 && i < count; i++)
        halves[i] = spg_bfloat16_narrow(values[i]);
    for (int64_t i = 0; dtype == SPG_FLOAT16 && i < count; i++) {
        const uint16_t half = spg_float16_narrow(values[i]);
        halves[i] = half | ((half & ~SPG_FLOAT16_SIGN) == 0 && spg_bits_of_float(values[i]) << 1);
    }
    return overflowed;
}

/* Quotients as float32, of which none leaves float32's range unless it is zero or not finite. */
static void divide(float *quotients, spg_run source, double divisor, int64_t count)
{
    double values[CELLS_PER_CHUNK];
    spg_cast_run(spg_packed_run(values, SPG_FLOAT64), source, count);
    for (int64_t i = 0; i < count; i++) {
        const double quotient = values[i] / divisor, size = fabs(quotient);
        quotients[i] = (float)(size > FLT_MAX && isfinite(values[i]) ? copysign(FLT_MAX, quotient)
                               : size > 0 && size < FLT_TRUE_MIN ? copysign(FLT_TRUE_MIN, quotient)
                                                                 : quotient);
    }
}

static spg_run advance(spg_run run, int64_t count)
{
    return (spg_run){(char *)run.data + count * run.step, run.step, run.dtype};
}

static double sum_of(spg_run run, int64_t count)
{
    double values[CELLS_PER_CHUNK], sum = 0;
    for (int64_t done = 0; done < count; done += CELLS_PER_CHUNK) {
        const int64_t length = spg_min_i64(count - done, CELLS_PER_CHUNK);
        spg_cast_run(spg_packed_run(values, SPG_FLOAT64), advance(run, done), length);
        for (int64_t i = 0; i < length; i++)
            sum += values[i];
    }
    return sum;
}

bool spg_narrow_run(spg_run target, spg_run source, int64_t count, bool divides_by_sum)
{
    float values[CELLS_PER_CHUNK];
    uint16_t halves[CELLS_PER_CHUNK];
    const double sum = divides_by_sum ? sum_of(source, count) : 0;
    bool overflowed = false;
    for (int64_t done = 0; done < count; done += CELLS_PER_CHUNK) {
        const int64_t length = spg_min_i64(count - done, CELLS_PER_CHUNK);
        if (sum != 0 || source.dtype == SPG_FLOAT64)
            divide(values, advance(source, done), sum != 0 ? sum : 1, length);
        else
            spg_cast_run(spg_packed_run(values, SPG_FLOAT32), advance(source, done), length);
        overflowed |= narrow(halves, target.dtype, values, length);
        spg_cast_run(advance(target, done), spg_packed_run(halves, target.dtype), length);
    }
    return overflowed;
}

spg_status spg_refuse_narrowing(spg_dtype dtype, spg_error *error)
{
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "a feature overflows %s; pass --dtype %s, or scale it down",
                    spg_dtype_name(dtype), dtype == SPG_FLOAT16 ? "bfloat16" : "float64");
}

spg_status spg_narrow_features(const spg_tensor *matrix, spg_dtype dtype, bool row_normalize,
                               spg_tensor **result, spg_error *error)
{
    const int64_t rows = spg_size_of(matrix, 0), columns = spg_size_of(matrix, 1),
                  size = (int64_t)spg_dtype_size(matrix->dtype);
    spg_tensor *halves;
    SPG_TRY(spg_empty_matrix(dtype, rows, columns, &halves, error));
    uint16_t *target = spg_elements(halves);
    char *source = spg_elements(matrix);
    bool overflowed = false;
#pragma omp parallel for num_threads(spg_threads_for(rows *columns)) reduction(|| : overflowed)
    for (int64_t row = 0; row < rows; row++) {
        const spg_run cells = {source + row * spg_stride_of(matrix, 0) * size,
                               spg_stride_of(matrix, 1) * size, matrix->dtype};
        overflowed |= spg_narrow_run(spg_packed_run(target + row * columns, dtype), cells, columns,
                                     row_normalize);
    }
    return spg_deliver(overflowed ? spg_refuse_narrowing(dtype, error) : SPG_OK, halves, result);
}

/* The first rows usually show a normal number in every column, which ends the search. */
spg_status spg_require_normal_columns(const spg_tensor *matrix, const char *title, spg_error *error)
{
    const int64_t columns = spg_columns_of(matrix),
                  step = columns > 1 ? spg_stride_of(matrix, 1) : 1;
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
                    "a column of the %s lies wholly below 6.1e-5, where float16 loses its "
                    "digits; pass --dtype bfloat16, or scale it up",
                    title);
}
