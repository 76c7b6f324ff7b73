#include "tests/dense/samples.h"

/* The same elements in another shape, with random factors of the count as its sizes. */
static tuple pick_reshaping(int64_t count)
{
    tuple shape = {0};
    for (int attempt = 0; attempt < 6; attempt++) {
        const int64_t factor = 1 + pick(5);
        if (count % factor == 0) {
            shape.at[shape.dims++] = factor;
            count /= factor;
        }
    }
    shape.at[shape.dims++] = count;
    return shape;
}

static int64_t offset_of(const spg_tensor *tensor, int64_t position)
{
    const tuple place = place_in(shape_of(tensor), position);
    int64_t offset = 0;
    for (int dim = 0; dim < place.dims; dim++)
        offset += place.at[dim] * spg_tensor_strides(tensor)[dim];
    return offset;
}

/* By brute force: whether the offsets are a linear function of the new coordinates. */
static bool strides_exist(const spg_tensor *tensor, tuple shape)
{
    for (int64_t i = 0; i < count_of(shape); i++) {
        const tuple place = place_in(shape, i);
        int64_t offset = 0, unit = 1;
        for (int dim = shape.dims - 1; dim >= 0; unit *= shape.at[dim--])
            if (place.at[dim] > 0)
                offset += place.at[dim] * offset_of(tensor, unit);
        if (offset != offset_of(tensor, i))
            return false;
    }
    return true;
}

START_TEST(view_fails_and_reshape_copies_only_where_no_strides_exist)
{
    while (next_trial(3000)) {
        const tuple old = pick_shape(0);
        const spg_tensor *tensor =
            MADE(spg_expand, sample(pick_dtype(SPG_ANYTHING), pick(4) ? old : pick_narrower(old)),
                 old.dims, old.at);
        const tuple shape = pick_reshaping(count_of(old));
        tuple asked = shape;
        if (count_of(shape) > 0 && pick(2))
            asked.at[pick(asked.dims)] = -1;
        const spg_tensor *reshaped = MADE(spg_reshape, tensor, asked.dims, asked.at);
        expect_form(reshaped, tensor->dtype, shape);
        for (int64_t i = 0; i < count_of(shape); i++)
            expect_value(reshaped, place_in(shape, i), value_number(tensor, i));
        ck_assert_int_eq(reshaped->storage == tensor->storage, strides_exist(tensor, shape));
        if (reshaped->storage == tensor->storage)
            expect_close(MADE(spg_view, tensor, asked.dims, asked.at), reshaped);
        else
            REFUSED("use reshape", spg_view, tensor, asked.dims, asked.at);
    }
}
END_TEST

START_TEST(slices_and_transposes_show_the_right_elements)
{
    while (next_trial(1000)) {
        const spg_tensor *tensor = sample(pick_dtype(SPG_ANYTHING), pick_shape(1));
        tuple shape = shape_of(tensor);
        const int dim = (int)pick(shape.dims), other = (int)pick(shape.dims);
        const int64_t size = shape.at[dim], start = pick(size + 1), stop = pick(size + 3),
                      step = 1 + pick(3);
        const spg_tensor *slice = MADE(spg_slice, tensor, dim,
                                       start < size && pick(2) ? start - size : start, stop, step);
        shape.at[dim] = 0;
        for (int64_t i = start; i < stop && i < size; i += step)
            shape.at[dim]++;
        expect_form(slice, tensor->dtype, shape);
        const spg_tensor *swapped = MADE(spg_transpose, slice, dim, other - shape.dims);
        for (int64_t i = 0; i < count_of(shape); i++) {
            const tuple place = place_in(shape, i);
            tuple source = place, mirrored = place;
            source.at[dim] = start + step * place.at[dim];
            mirrored.at[dim] = place.at[other];
            mirrored.at[other] = place.at[dim];
            expect_value(swapped, mirrored, value_at(tensor, source));
        }
    }
}
END_TEST

static void expect_layout(const spg_tensor *tensor, tuple shape, tuple strides)
{
    expect_form(tensor, SPG_FLOAT32, shape);
    for (int dim = 0; dim < shape.dims; dim++)
        ck_assert_int_eq(spg_tensor_strides(tensor)[dim], strides.at[dim]);
}

START_TEST(dims_are_added_dropped_and_reordered)
{
    const spg_tensor *tensor = MADE(spg_zeros, SPG_DTYPE_AUTO, SHAPE(2, 1, 3, 1));
    expect_layout(MADE(spg_squeeze, tensor, SPG_ALL_DIMS), (tuple){2, {2, 3}}, (tuple){2, {3, 1}});
    expect_layout(MADE(spg_squeeze, tensor, -1), (tuple){3, {2, 1, 3}}, (tuple){3, {3, 3, 1}});
    expect_form(MADE(spg_squeeze, tensor, 0), SPG_FLOAT32, shape_of(tensor));
    expect_layout(MADE(spg_unsqueeze, tensor, 0), (tuple){5, {1, 2, 1, 3, 1}},
                  (tuple){5, {6, 3, 3, 1, 1}});
    expect_layout(MADE(spg_permute, tensor, 4, ((int[]){2, -1, 0, 1})), (tuple){4, {3, 1, 2, 1}},
                  (tuple){4, {1, 1, 3, 3}});
    expect_layout(MADE(spg_expand, tensor, SHAPE(5, -1, 4, 3, 1)), (tuple){5, {5, 2, 4, 3, 1}},
                  (tuple){5, {0, 3, 0, 1, 1}});
    expect_layout(MADE(spg_flatten, tensor, 0, -2), (tuple){2, {6, 1}}, (tuple){2, {1, 1}});

    const spg_tensor *column = MADE(spg_select, tensor, 2, -1);
    ck_assert_ptr_eq(spg_tensor_data(column), (const float *)spg_tensor_data(tensor) + 2);
    expect_layout(MADE(spg_flatten, column, 0, -1), (tuple){1, {2}}, (tuple){1, {3}});
    expect_layout(MADE(spg_ravel, column), (tuple){1, {2}}, (tuple){1, {1}});
    expect_form(MADE(spg_flatten, MADE(spg_zeros, SPG_BOOL, 0, NULL), 0, -1), SPG_BOOL,
                (tuple){1, {1}});
}
END_TEST

START_TEST(impossible_views_are_explained)
{
    const spg_tensor *tensor = MADE(spg_zeros, SPG_FLOAT32, SHAPE(2, 3));
    REFUSED("[4, -1] cannot hold exactly 6", spg_view, tensor, SHAPE(4, -1));
    REFUSED("only one size", spg_reshape, tensor, SHAPE(-1, -1));
    REFUSED("could be any size", spg_view, MADE(spg_slice, tensor, 0, 0, 0, 1), SHAPE(0, -1));
    REFUSED("negative size", spg_expand, tensor, SHAPE(-1, 2, 3));
    REFUSED("size 1", spg_expand, tensor, SHAPE(4, 3));
    REFUSED("dim 1 twice", spg_permute, tensor, 2, ((int[]){1, -1}));
    REFUSED("must be positive", spg_slice, tensor, 0, 0, 2, 0);
    REFUSED("before it", spg_flatten, tensor, 1, 0);
    ASSERT_FAILS(spg_select(tensor, 1, -4, new_slot(), &test_error), SPG_ERROR_INDEX, "index -4");
    ASSERT_FAILS(spg_transpose(tensor, 0, 2, new_slot(), &test_error), SPG_ERROR_INDEX,
                 "from -2 to 1");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_slots);
    tcase_add_test(tests, view_fails_and_reshape_copies_only_where_no_strides_exist);
    tcase_add_test(tests, slices_and_transposes_show_the_right_elements);
    tcase_add_test(tests, dims_are_added_dropped_and_reordered);
    tcase_add_test(tests, impossible_views_are_explained);
}
