/* Random tensors. Each distribution draws from its own stream of the seed. */
#include "core/random.h"

#include "core/error.h"
#include "dense/cast.h"
#include "dense/map.h"
#include "dense/promote.h"

#include <math.h>

typedef enum purpose {
    UNIFORM = 1 << 16, /* far from the small numbers that other layers count from */
    NORMAL,
    INTEGERS,
    PERMUTATION
} purpose;

typedef struct draw {
    spg_random stream;
    int digits;       /* of a uniform float */
    double mean, std; /* of a normal one */
    int64_t low;      /* of an integer */
    uint64_t range;
} draw;

/* The binary digits of a dtype: it holds every integer of no more. */
static int digits_of(spg_dtype dtype)
{
    static const int DIGITS[SPG_DTYPE_COUNT] = {
        [SPG_BOOL] = 1,     [SPG_UINT8] = 8,    [SPG_INT8] = 7,     [SPG_INT16] = 15,
        [SPG_INT32] = 31,   [SPG_INT64] = 63,   [SPG_FLOAT16] = 11, [SPG_BFLOAT16] = 8,
        [SPG_FLOAT32] = 24, [SPG_FLOAT64] = 53,
    };
    return DIGITS[spg_real_dtype(dtype)];
}

/* Only as many bits as the dtype keeps, or rounding could reach 1. */
static void draw_uniform(const spg_map_block *block, const void *context)
{
    const draw asked = *(const draw *)context;
    const double unit = ldexp(1, -asked.digits);
    double *out = block->output;
    for (int64_t i = 0; i < block->count; i++)
        out[i] = unit * (double)(spg_random_bits(asked.stream, block->position + i) >>
                                 (64 - asked.digits));
}

/* The Box-Muller transform turns draws 2k and 2k + 1 into elements 2k and 2k + 1. */
static void draw_normal(const spg_map_block *block, const void *context)
{
    const draw asked = *(const draw *)context;
    double *out = block->output;
    for (int64_t i = -(block->position % 2); i < block->count; i += 2) {
        const uint64_t counter = block->position + i;
        const double radius =
            asked.std * sqrt(-2 * log(1 - spg_random_unit(asked.stream, counter)));
        const double angle = 2 * M_PI * spg_random_unit(asked.stream, counter + 1);
        const double x = radius * cos(angle), y = radius * sin(angle);
        if (i >= 0)
            out[i] = asked.mean + x;
        if (i + 1 < block->count)
            out[i + 1] = asked.mean + y;
    }
}

static void draw_integers(const spg_map_block *block, const void *context)
{
    const draw asked = *(const draw *)context;
    int64_t *out = block->output;
    for (int64_t i = 0; i < block->count; i++)
        out[i] =
            (int64_t)(asked.low + spg_random_below(asked.stream, block->position + i, asked.range));
}

/* A complex tensor is drawn as twice as many reals. */
static spg_status draw_floats(spg_kernel kernel, const draw *asked, spg_dtype dtype, int dims,
                              const int64_t *shape, spg_tensor **result, spg_error *error)
{
    spg_tensor *tensor;
    SPG_TRY(spg_empty(dtype, dims, shape, &tensor, error));
    const int64_t count = spg_tensor_numel(tensor) * (spg_dtype_is_complex(dtype) ? 2 : 1);
    spg_tensor parts = {.storage = tensor->storage,
                        .dtype = spg_real_dtype(dtype),
                        .geometry = {.dims = 1, .shape = {count}, .strides = {1}}};
    const spg_map map = {kernel, asked, .output_dtype = SPG_FLOAT64};
    return spg_deliver(spg_map_into(&parts, &map, error), tensor, result);
}

spg_status spg_rand(spg_dtype dtype, int dims, const int64_t *shape, uint64_t seed,
                    spg_tensor **result, spg_error *error)
{
    dtype = spg_dtype_or(dtype, SPG_FLOAT32);
    SPG_TRY(spg_require_domain("rand", dtype, SPG_INEXACT, error));
    const draw asked = {spg_random_stream(seed, UNIFORM), .digits = digits_of(dtype)};
    return draw_floats(draw_uniform, &asked, dtype, dims, shape, result, error);
}

static spg_status check_std(double std, spg_error *error)
{
    return std >= 0 ? SPG_OK
                    : SPG_FAIL(error, SPG_ERROR_ARGUMENT, "a std must be at least 0, not %g", std);
}

spg_status spg_normal(spg_dtype dtype, int dims, const int64_t *shape, double mean, double std,
                      uint64_t seed, spg_tensor **result, spg_error *error)
{
    dtype = spg_dtype_or(dtype, SPG_FLOAT32);
    SPG_TRY(spg_require_domain("a normal draw", dtype, SPG_INEXACT, error));
    SPG_TRY(check_std(std, error));
    /* As in PyTorch, the parts of a complex number share the variance, and each has the mean. */
    const draw asked = {spg_random_stream(seed, NORMAL), .mean = mean,
                        .std = spg_dtype_is_complex(dtype) ? std * M_SQRT1_2 : std};
    return draw_floats(draw_normal, &asked, dtype, dims, shape, result, error);
}

spg_status spg_randn(spg_dtype dtype, int dims, const int64_t *shape, uint64_t seed,
                     spg_tensor **result, spg_error *error)
{
    return spg_normal(dtype, dims, shape, 0, 1, seed, result, error);
}

static void draw_normal_from(const spg_map_block *block, const void *context)
{
    const double *mean = block->inputs[0], *std = block->inputs[1];
    double *out = block->output;
    draw_normal(block, context);
    for (int64_t i = 0; i < block->count; i++)
        out[i] = mean[i] + std[i] * out[i];
}

static spg_status check_each_std(const spg_tensor *std, spg_error *error)
{
    if (spg_tensor_numel(std) == 0)
        return SPG_OK;
    spg_tensor *smallest;
    SPG_TRY(spg_min(std, SPG_ALL_DIMS, false, &smallest, NULL, error));
    const spg_scalar value = spg_load_element(smallest->dtype, spg_elements(smallest));
    spg_tensor_release(smallest);
    return check_std(spg_scalar_real(value), error);
}

spg_status spg_normal_from(const spg_tensor *mean, const spg_tensor *std, uint64_t seed,
                           spg_tensor **result, spg_error *error)
{
    const draw standard = {spg_random_stream(seed, NORMAL), .mean = 0, .std = 1};
    const spg_map map = {draw_normal_from,           &standard,  2, {mean, std},
                         {SPG_FLOAT64, SPG_FLOAT64}, SPG_FLOAT64};
    const spg_dtype dtype = spg_result_dtype(2, map.inputs);
    SPG_TRY(spg_require_domain("normal", dtype, SPG_FLOATS, error));
    SPG_TRY(check_each_std(std, error));
    return spg_map_new(&map, dtype, result, error);
}

static spg_status require_exact(const char *operation, spg_dtype dtype, int64_t low, int64_t last,
                                spg_error *error)
{
    SPG_TRY(spg_require_domain(operation, dtype, SPG_ORDERED, error));
    const int64_t all_ones = INT64_MAX >> (63 - digits_of(dtype));
    const int64_t largest = all_ones + spg_dtype_is_floating_point(dtype);
    const int64_t smallest = dtype == SPG_BOOL || dtype == SPG_UINT8 ? 0 : -all_ones - 1;
    if (low < smallest || last > largest)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "%s cannot hold each integer from %" PRId64 " to %" PRId64
                        "; use a wider dtype",
                        spg_dtype_name(dtype), low, last);
    return SPG_OK;
}

spg_status spg_randint(spg_dtype dtype, int dims, const int64_t *shape, int64_t low, int64_t high,
                       uint64_t seed, spg_tensor **result, spg_error *error)
{
    dtype = spg_dtype_or(dtype, SPG_INT64);
    if (low >= high)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "randint needs low < high, not %" PRId64 " and %" PRId64, low, high);
    SPG_TRY(require_exact("randint", dtype, low, high - 1, error));
    const draw asked = {spg_random_stream(seed, INTEGERS), .low = low,
                        .range = (uint64_t)high - (uint64_t)low};
    const spg_map map = {draw_integers, &asked, .output_dtype = SPG_INT64};
    return spg_generate(&map, dtype, dims, shape, result, error);
}

/* The order of random keys: unlike a shuffle, it can be found in parallel. */
spg_status spg_randperm(spg_dtype dtype, int64_t count, uint64_t seed, spg_tensor **result,
                        spg_error *error)
{
    dtype = spg_dtype_or(dtype, SPG_INT64);
    SPG_TRY(require_exact("randperm", dtype, 0, spg_max_i64(count, 1) - 1, error));
    const draw asked = {spg_random_stream(seed, PERMUTATION), .range = UINT64_MAX};
    const spg_map map = {draw_integers, &asked, .output_dtype = SPG_INT64};
    spg_status status;
    spg_tensor *keys = NULL, *order = NULL;
    SPG_TRY_OR_CLEANUP(spg_generate(&map, SPG_INT64, 1, &count, &keys, error));
    SPG_TRY_OR_CLEANUP(spg_argsort(keys, 0, false, &order, error));
    status = spg_to_dtype(order, dtype, result, error);
cleanup:
    spg_tensor_release(keys);
    spg_tensor_release(order);
    return status;
}
