#include "tests/dense/samples.h"

static bool comes_before(double a, double b, bool descending)
{
    const double low = descending ? b : a, high = descending ? a : b;
    return low < high || (isnan(high) && !isnan(low));
}

/* Indices that rise strictly in (element, index) are the one stable order. */
static void expect_sorted(const spg_tensor *tensor, int dim, bool descending,
                          const spg_tensor *values, const spg_tensor *indices)
{
    const tuple shape = shape_of(tensor);
    expect_form(indices, SPG_INT64, shape);
    expect_same_bits(values, MADE(spg_gather, tensor, dim, indices));
    int64_t disorders = 0;
    for (int64_t i = 0; i < count_of(shape); i++) {
        const tuple place = place_in(shape, i);
        tuple previous = place;
        if (previous.at[dim]-- == 0)
            continue;
        const double a = creal(value_at(values, previous)), b = creal(value_at(values, place));
        const bool in_first_order =
            creal(value_at(indices, previous)) < creal(value_at(indices, place));
        disorders +=
            in_first_order ? comes_before(b, a, descending) : !comes_before(a, b, descending);
    }
    ck_assert_int_eq(disorders, 0);
}

static void expect_every_order(const spg_tensor *tensor, int dim, bool descending)
{
    spg_tensor **values = new_slot(), **indices = new_slot(), **top = new_slot(),
               **top_indices = new_slot();
    ASSERT_OK(spg_sort(tensor, dim, descending, values, indices, &test_error));
    expect_sorted(tensor, dim, descending, *values, *indices);
    expect_same_bits(MADE(spg_argsort, tensor, dim - spg_tensor_dim(tensor), descending), *indices);
    const int64_t k = pick(spg_size_of(tensor, dim) + 1);
    ASSERT_OK(spg_topk(tensor, k, dim, descending, top, top_indices, &test_error));
    expect_same_bits(*top, MADE(spg_slice, *values, dim, 0, k, 1));
    expect_same_bits(*top_indices, MADE(spg_slice, *indices, dim, 0, k, 1));
}

START_TEST(small_tensors_sort_stably_along_any_dim)
{
    while (next_trial(1500)) {
        const tuple shape = pick_shape(1);
        const spg_tensor *tensor = sample(pick_dtype(SPG_ORDERED), shape);
        const int dim = (int)pick(shape.dims);
        expect_every_order(tensor, dim, pick(2));
    }
}
END_TEST

START_TEST(special_floats_keep_their_bits)
{
    const spg_dtype dtype = SPG_FLOAT16 + _i / 2;
    expect_every_order(
        VECTOR(dtype, NAN, 0.0, -INFINITY, -0.0, -NAN, 1e-7, 0.0, INFINITY, -1e-7, -0.0), 0,
        _i % 2);
}
END_TEST

enum {
    LONG = 300007
};

static spg_tensor *long_lanes(int variant)
{
    switch (variant) {
    case 0:
        return MADE(spg_randn, SPG_FLOAT32, SHAPE(LONG), 1);
    case 1:
        return MADE(spg_rand, SPG_FLOAT64, SHAPE(LONG), 1);
    case 2:
        return MADE(spg_randint, SPG_INT64, SHAPE(LONG), -2, 5000, 1);
    case 3:
        return MADE(spg_randint, SPG_BOOL, SHAPE(LONG, 2), 0, 2, 1);
    case 4:
        return MADE(spg_ones, SPG_INT32, SHAPE(LONG));
    default:
        return MADE(spg_randn, SPG_BFLOAT16, SHAPE(3001, 50), 1);
    }
}

START_TEST(long_lanes_sort_on_any_team)
{
    spg_set_num_threads(_i % 2 ? 5 : 1);
    expect_every_order(long_lanes(_i / 2), 0, _i % 3 == 0);
}
END_TEST

START_TEST(orders_refuse_what_they_cannot_give)
{
    spg_tensor **values = new_slot();
    ASSERT_FAILS(spg_topk(VECTOR(SPG_INT8, 1, 2), 3, 0, true, values, NULL, &test_error),
                 SPG_ERROR_ARGUMENT, "from 0 to 2");
    REFUSED("complex64", spg_argsort, VECTOR(SPG_COMPLEX64, 1), 0, false);
    expect_close(MADE(spg_argsort, MADE(spg_number, spg_real(3)), -1, true),
                 MADE(spg_zeros, SPG_INT64, 0, NULL));
    ASSERT_OK(spg_median(MADE(spg_zeros, SPG_FLOAT32, SHAPE(0)), SPG_ALL_DIMS, true, values, NULL,
                         &test_error));
    expect_close(*values, VECTOR(SPG_FLOAT32, NAN));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_slots);
    tcase_add_test(tests, small_tensors_sort_stably_along_any_dim);
    tcase_add_loop_test(tests, special_floats_keep_their_bits, 0, 8);
    tcase_add_loop_test(tests, long_lanes_sort_on_any_team, 0, 12);
    tcase_add_test(tests, orders_refuse_what_they_cannot_give);
}
