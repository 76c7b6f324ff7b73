#include "tests/dense/samples.h"

#include "core/random.h"
#include "dense/cast.h"
#include "dense/geometry.h"

#include <string.h>

static spg_tensor *slots[1024];
static size_t slots_used;
static int trial;
static uint64_t draws;

spg_tensor **new_slot(void)
{
    if (slots_used == SPG_COUNT_OF(slots))
        ck_abort_msg("a trial makes too many tensors");
    slots[slots_used] = NULL;
    return &slots[slots_used++];
}

void release_slots(void)
{
    while (slots_used > 0)
        spg_tensor_release(slots[--slots_used]);
}

spg_tensor *vector_of(spg_dtype dtype, int64_t length, const double *values)
{
    return MADE(spg_to_dtype, MADE(spg_tensor_copy_from, values, SPG_FLOAT64, 1, &length), dtype);
}

bool next_trial(int trials)
{
    release_slots();
    draws = 0;
    trial = (trial + 1) % (trials + 1);
    return trial > 0;
}

int64_t pick(int64_t bound)
{
    return (int64_t)spg_random_below(spg_random_stream(trial, 0), draws++, bound);
}

spg_dtype pick_dtype(spg_domain domain)
{
    for (;;) {
        const spg_dtype dtype = (spg_dtype)pick(SPG_DTYPE_COUNT);
        if (domain & (1 << spg_dtype_category(dtype)))
            return dtype;
    }
}

tuple pick_shape(int fewest_dims)
{
    tuple shape = {.dims = fewest_dims + (int)pick(5 - fewest_dims)};
    for (int dim = 0; dim < shape.dims; dim++)
        shape.at[dim] = pick(20) == 0 ? 0 : 1 + pick(4);
    if (shape.dims > 0 && pick(5) == 0)
        shape.at[pick(shape.dims)] = 40;
    return shape;
}

tuple pick_narrower(tuple shape)
{
    tuple narrower = {.dims = (int)pick(shape.dims + 1)};
    for (int dim = 0; dim < narrower.dims; dim++)
        narrower.at[dim] = pick(3) == 0 ? 1 : shape.at[shape.dims - narrower.dims + dim];
    return narrower;
}

/* Lays the dims out in a random order, with random gaps. */
static spg_tensor *scattered(spg_dtype dtype, tuple shape)
{
    if (pick(3) == 0)
        return MADE(spg_empty, dtype, shape.dims, shape.at);
    spg_geometry geometry = {.dims = shape.dims, .offset = pick(3)};
    int64_t span = 1;
    for (int placed = 0; placed < shape.dims;) {
        const int64_t dim = pick(shape.dims);
        if (geometry.strides[dim] > 0)
            continue;
        geometry.shape[dim] = shape.at[dim];
        geometry.strides[dim] = span * (1 + (pick(4) == 0));
        span = geometry.strides[dim] * spg_max_i64(shape.at[dim], 1);
        placed++;
    }
    return MADE(spg_tensor_alias, MADE(spg_zeros, dtype, SHAPE(geometry.offset + span)), &geometry);
}

spg_tensor *sample_between(spg_dtype dtype, tuple shape, int64_t low, int64_t high)
{
    spg_tensor *tensor = scattered(dtype, shape);
    for (int64_t i = 0; i < count_of(shape); i++)
        set_value(tensor, place_in(shape, i), (double)(low + pick(high - low)));
    return tensor;
}

spg_tensor *sample(spg_dtype dtype, tuple shape)
{
    if (spg_dtype_is_exact(dtype))
        return sample_between(dtype, shape, dtype <= SPG_UINT8 ? 0 : -4, dtype == SPG_BOOL ? 2 : 5);
    spg_tensor *tensor = scattered(dtype, shape);
    for (int64_t i = 0; i < count_of(shape); i++) {
        const double real = (double)(pick(17) - 8) / 4;
        set_value(tensor, place_in(shape, i), real + I * (double)(pick(3) - 1));
    }
    if (spg_dtype_is_floating_point(dtype) && count_of(shape) > 0 && pick(4) == 0)
        set_value(tensor, place_in(shape, pick(count_of(shape))), NAN);
    return tensor;
}

tuple shape_of(const spg_tensor *tensor)
{
    tuple shape = {.dims = spg_tensor_dim(tensor)};
    memcpy(shape.at, spg_tensor_shape(tensor), (size_t)shape.dims * sizeof *shape.at);
    return shape;
}

int64_t count_of(tuple shape)
{
    int64_t count = 1;
    for (int dim = 0; dim < shape.dims; dim++)
        count *= shape.at[dim];
    return count;
}

tuple place_in(tuple shape, int64_t position)
{
    tuple place = shape;
    for (int dim = shape.dims - 1; dim >= 0; dim--) {
        place.at[dim] = position % shape.at[dim];
        position /= shape.at[dim];
    }
    return place;
}

static char *address_of(const spg_tensor *tensor, tuple place)
{
    const int dims = spg_tensor_dim(tensor);
    int64_t offset = 0;
    for (int dim = 0; dim < dims; dim++)
        if (spg_size_of(tensor, dim) > 1)
            offset += place.at[place.dims - dims + dim] * spg_stride_of(tensor, dim);
    return (char *)spg_elements(tensor) + offset * (int64_t)spg_dtype_size(tensor->dtype);
}

static double complex load(spg_dtype dtype, const void *element)
{
    const spg_scalar value = spg_load_element(dtype, element);
    return spg_scalar_real(value) + I * value.imaginary;
}

double complex value_at(const spg_tensor *tensor, tuple place)
{
    return load(tensor->dtype, address_of(tensor, place));
}

double complex value_number(const spg_tensor *tensor, int64_t position)
{
    return value_at(tensor, place_in(shape_of(tensor), position));
}

void set_value(spg_tensor *tensor, tuple place, double complex value)
{
    spg_store_element(tensor->dtype, address_of(tensor, place),
                      spg_complex(creal(value), cimag(value)));
}

double complex rounded_to(spg_dtype dtype, double complex value)
{
    spg_element element;
    spg_store_element(dtype, &element, spg_complex(creal(value), cimag(value)));
    return load(dtype, &element);
}

void expect_form(const spg_tensor *tensor, spg_dtype dtype, tuple shape)
{
    const spg_shape_words actual = spg_shape_text_of(tensor),
                          expected = spg_shape_text(shape.dims, shape.at);
    if (tensor->dtype != dtype || strcmp(actual.text, expected.text) != 0)
        ck_abort_msg("trial %d: got %s %s, not %s %s", trial, spg_dtype_name(tensor->dtype),
                     actual.text, spg_dtype_name(dtype), expected.text);
}

void expect_value(const spg_tensor *tensor, tuple place, double complex expected)
{
    static const double TOLERANCES[SPG_DTYPE_COUNT] = {
        [SPG_FLOAT16] = 1e-3, [SPG_BFLOAT16] = 8e-3, [SPG_FLOAT32] = 1e-6, [SPG_FLOAT64] = 1e-13};
    const double complex actual = value_at(tensor, place);
    expected = rounded_to(tensor->dtype, expected);
    const bool agrees =
        isfinite(cabs(expected))
            ? cabs(actual - expected) <=
                  TOLERANCES[spg_real_dtype(tensor->dtype)] * (1 + cabs(expected))
        : spg_dtype_is_complex(tensor->dtype)
            ? !isfinite(cabs(actual))
            : actual == expected || (isnan(creal(actual)) && isnan(creal(expected)));
    if (!agrees)
        ck_abort_msg("trial %d: %s element %s is %g%+gj, not %g%+gj", trial,
                     spg_dtype_name(tensor->dtype), spg_shape_text(place.dims, place.at).text,
                     creal(actual), cimag(actual), creal(expected), cimag(expected));
}

void expect_close(const spg_tensor *tensor, const spg_tensor *expected)
{
    const tuple shape = shape_of(expected);
    expect_form(tensor, expected->dtype, shape);
    for (int64_t i = 0; i < count_of(shape); i++)
        expect_value(tensor, place_in(shape, i), value_number(expected, i));
}

void expect_same_bits(const spg_tensor *tensor, const spg_tensor *expected)
{
    expect_form(tensor, expected->dtype, shape_of(expected));
    const size_t bytes = (size_t)spg_tensor_numel(tensor) * spg_dtype_size(tensor->dtype);
    if (memcmp(spg_elements(MADE(spg_contiguous, tensor)),
               spg_elements(MADE(spg_contiguous, expected)), bytes) != 0)
        ck_abort_msg("trial %d: the elements differ", trial);
}

spg_tensor *at_any_thread_count(spg_tensor *(*make)(int variant), int variant)
{
    spg_set_num_threads(1);
    spg_tensor *alone = make(variant);
    for (int threads = 3; threads <= 7; threads += 4) {
        spg_set_num_threads(threads);
        expect_same_bits(make(variant), alone);
    }
    return alone;
}
