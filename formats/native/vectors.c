/* The solvers' vector operations on the host.
 *
 * Every sum is taken over blocks of a fixed length, in a fixed number of lanes, and the blocks'
 * sums are added in order: the same bits at any thread count, and rounding error that grows slowly.
 */
#include "formats/native/native.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK = 8192,
    STRIP = 256, /* strips of several vectors fit the first-level cache together */
    LANES = 8,
    MOST_SUMS = SPG_MOST_VECTORS * SPG_MOST_VECTORS
};

typedef struct operands {
    const double *vectors[SPG_MOST_VECTORS];
    const double *weights;
    int count;
} operands;

/* Adds the sums over one strip to `sums`. */
typedef void (*strip_fn)(const operands *of, int64_t begin, int length, double *sums);

static spg_status sum_strips(strip_fn sum_strip, const operands *of, int64_t length, double *sums,
                             int sum_count, spg_error *error)
{
    const int64_t blocks = spg_ceil_div(length, BLOCK);
    double *block_sums = spg_alloc(blocks, sum_count * sizeof *block_sums);
    if (!block_sums)
        return spg_out_of_memory(error);
#pragma omp parallel for num_threads(spg_threads_for(length))
    for (int64_t block = 0; block < blocks; block++) {
        double own[MOST_SUMS] = {0};
        const int64_t end = spg_min_i64(length, (block + 1) * BLOCK);
        for (int64_t begin = block * BLOCK; begin < end; begin += STRIP)
            sum_strip(of, begin, (int)spg_min_i64(STRIP, end - begin), own);
        memcpy(block_sums + block * sum_count, own, sum_count * sizeof *own);
    }
    for (int sum = 0; sum < sum_count; sum++) {
        sums[sum] = 0;
        for (int64_t block = 0; block < blocks; block++)
            sums[sum] += block_sums[block * sum_count + sum];
    }
    spg_free(block_sums);
    return SPG_OK;
}

static double sum_of_products(const double *x, const double *y, int length)
{
    double lanes[LANES] = {0}, sum = 0;
    int i = 0;
    for (; i + LANES <= length; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += x[i + lane] * y[i + lane];
    for (; i < length; i++)
        sum += x[i] * y[i];
    for (int lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

static void dot_strip(const operands *of, int64_t begin, int length, double *sums)
{
    *sums += sum_of_products(of->vectors[0] + begin, of->vectors[1] + begin, length);
}

static void distance_strip(const operands *of, int64_t begin, int length, double *sums)
{
    double gaps[STRIP];
    for (int i = 0; i < length; i++)
        gaps[i] = fabs(of->vectors[0][begin + i] - of->vectors[1][begin + i]);
    *sums += sum_of_products(gaps, of->weights + begin, length);
}

static void gram_strip(const operands *of, int64_t begin, int length, double *sums)
{
    double differences[SPG_MOST_VECTORS][STRIP];
    for (int v = 0; v < of->count - 1; v++) {
        const double *before = of->vectors[v] + begin, *after = of->vectors[v + 1] + begin;
        for (int i = 0; i < length; i++)
            differences[v][i] = of->weights[begin + i] * (after[i] - before[i]);
        for (int earlier = 0; earlier <= v; earlier++)
            sums[v * SPG_MOST_VECTORS + earlier] +=
                sum_of_products(differences[v], differences[earlier], length);
    }
}

static operands operands_of(spg_tensor *const *vectors, int count)
{
    operands of = {.count = count};
    for (int v = 0; v < count; v++)
        of.vectors[v] = spg_elements(vectors[v]);
    return of;
}

static spg_status dot(const spg_tensor *x, const spg_tensor *y, double *sum, spg_error *error)
{
    const operands of = {.vectors = {spg_elements(x), spg_elements(y)}};
    return sum_strips(dot_strip, &of, spg_tensor_numel(x), sum, 1, error);
}

static spg_status distance(const spg_tensor *x, const spg_tensor *y, const spg_tensor *weights,
                           double *sum, spg_error *error)
{
    const operands of = {.vectors = {spg_elements(x), spg_elements(y)},
                         .weights = spg_elements(weights)};
    return sum_strips(distance_strip, &of, spg_tensor_numel(x), sum, 1, error);
}

static spg_status gram_of_differences(spg_tensor *const *vectors, int count,
                                      const spg_tensor *weights,
                                      double products[][SPG_MOST_VECTORS], spg_error *error)
{
    double lower[MOST_SUMS];
    operands of = operands_of(vectors, count);
    of.weights = spg_elements(weights);
    SPG_TRY(sum_strips(gram_strip, &of, spg_tensor_numel(weights), lower, MOST_SUMS, error));
    for (int i = 0; i < count - 1; i++)
        for (int j = 0; j <= i; j++)
            products[i][j] = products[j][i] = lower[i * SPG_MOST_VECTORS + j];
    return SPG_OK;
}

static spg_status combine(spg_tensor *target, spg_tensor *const *vectors,
                          const double *coefficients, int count, spg_error *error)
{
    (void)error;
    const operands of = operands_of(vectors, count);
    const int64_t length = spg_tensor_numel(target);
    double *combined = spg_elements(target);
#pragma omp parallel for num_threads(spg_threads_for(length))
    for (int64_t begin = 0; begin < length; begin += STRIP) {
        const int strip_length = (int)spg_min_i64(STRIP, length - begin);
        double strip[STRIP] = {0};
        for (int v = 0; v < count; v++)
            for (int i = 0; i < strip_length; i++)
                strip[i] += coefficients[v] * of.vectors[v][begin + i];
        memcpy(combined + begin, strip, strip_length * sizeof *strip);
    }
    return SPG_OK;
}

static spg_status multiply(spg_tensor *target, const spg_tensor *x, const spg_tensor *y,
                           spg_error *error)
{
    (void)error;
    const int64_t length = spg_tensor_numel(target);
    const double *left = spg_elements(x), *right = spg_elements(y);
    double *products = spg_elements(target);
#pragma omp parallel for num_threads(spg_threads_for(length))
    for (int64_t i = 0; i < length; i++)
        products[i] = left[i] * right[i];
    return SPG_OK;
}

const spg_vector_table SPG_HOST_VECTORS = {dot, distance, gram_of_differences, combine, multiply};
