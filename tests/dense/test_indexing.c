#include "tests/dense/samples.h"

typedef struct problem {
    spg_tensor *tensor;
    int dim;
    const spg_tensor *index, *source;
} problem;

static problem pick_problem(spg_domain domain)
{
    const tuple shape = pick_shape(1);
    problem made = {.tensor = sample(pick_dtype(domain), shape)};
    made.dim = (int)pick(shape.dims);
    tuple used = shape, given = shape;
    for (int dim = 0; dim < shape.dims; dim++) {
        used.at[dim] = shape.at[dim] == 0 ? 0
                       : dim == made.dim  ? pick(7)
                                          : shape.at[dim] - (pick(4) == 0);
        given.at[dim] = used.at[dim] + pick(2);
    }
    const spg_dtype width = pick(2) ? SPG_INT32 : SPG_INT64;
    const spg_tensor *index =
        sample_between(width, pick(2) ? used : pick_narrower(used), 0, shape.at[made.dim]);
    made.index = MADE(spg_expand, index, used.dims, used.at);
    made.source = sample(made.tensor->dtype, given);
    return made;
}

static tuple indexed_place(const problem *given, tuple place)
{
    place.at[given->dim] = (int64_t)creal(value_at(given->index, place));
    return place;
}

START_TEST(gather_matches_a_plain_loop)
{
    while (next_trial(1000)) {
        const problem given = pick_problem(SPG_ANYTHING);
        const tuple shape = shape_of(given.index);
        const spg_tensor *result = MADE(spg_gather, given.tensor, given.dim, given.index);
        expect_form(result, given.tensor->dtype, shape);
        for (int64_t i = 0; i < count_of(shape); i++)
            expect_value(result, place_in(shape, i),
                         value_at(given.tensor, indexed_place(&given, place_in(shape, i))));
    }
}
END_TEST

enum {
    ASSIGN = SPG_REDUCE_AMIN + 1
};

static double complex combine(int reduce, double complex held, double complex arrived)
{
    const double a = creal(held), b = creal(arrived);
    const double complex results[] = {held + arrived,
                                      held * arrived,
                                      held + arrived,
                                      isnan(a + b) ? NAN : fmax(a, b),
                                      isnan(a + b) ? NAN : fmin(a, b),
                                      arrived};
    return results[reduce];
}

static spg_tensor *scatter_reference(const problem *given, int reduce, bool include_self)
{
    const tuple used = shape_of(given->index), shape = shape_of(given->tensor);
    const spg_dtype dtype = given->tensor->dtype;
    spg_tensor *totals =
        MADE(spg_clone, MADE(spg_to_dtype, given->tensor, spg_promote(dtype, SPG_FLOAT64)));
    spg_tensor *counts = MADE(spg_full_like, totals, SPG_INT64, spg_integer(include_self));
    for (int64_t i = 0; i < count_of(used); i++) {
        const tuple place = indexed_place(given, place_in(used, i));
        const double complex arrived = value_at(given->source, place_in(used, i)),
                             count = value_at(counts, place);
        set_value(totals, place,
                  count == 0 ? arrived : combine(reduce, value_at(totals, place), arrived));
        set_value(counts, place, count + 1);
    }
    for (int64_t i = 0; reduce == SPG_REDUCE_MEAN && i < count_of(shape); i++) {
        const double complex mean =
            value_number(totals, i) / fmax(creal(value_number(counts, i)), 1);
        set_value(totals, place_in(shape, i),
                  spg_dtype_is_exact(dtype) ? floor(creal(mean)) : mean);
    }
    return MADE(spg_to_dtype, totals, dtype);
}

START_TEST(scatter_reduce_matches_a_plain_loop)
{
    while (next_trial(500)) {
        const problem given = pick_problem(_i >= SPG_REDUCE_AMAX   ? SPG_ORDERED
                                           : _i == SPG_REDUCE_MEAN ? SPG_NUMBERS
                                                                   : SPG_ANYTHING);
        const bool include_self = pick(2);
        const spg_tensor *expected = scatter_reference(&given, _i, include_self);
        expect_close(MADE(spg_scatter_reduce, given.tensor, given.dim, given.index, given.source,
                          _i, include_self),
                     expected);
        ASSERT_OK(spg_scatter_reduce_into(given.tensor, given.dim, given.index, given.source, _i,
                                          include_self, &test_error));
        expect_close(given.tensor, expected);
    }
}
END_TEST

START_TEST(scatter_and_scatter_add_match_plain_loops)
{
    while (next_trial(700)) {
        problem given = pick_problem(SPG_ANYTHING);
        expect_close(MADE(spg_scatter_add, given.tensor, given.dim, given.index, given.source),
                     scatter_reference(&given, SPG_REDUCE_SUM, true));
        expect_close(MADE(spg_scatter, given.tensor, given.dim, given.index, given.source),
                     scatter_reference(&given, ASSIGN, true));
        given.source = MADE(spg_number, spg_real(3));
        const spg_tensor *expected = scatter_reference(&given, ASSIGN, true);
        ASSERT_OK(
            spg_scatter_into(given.tensor, given.dim, given.index, given.source, &test_error));
        expect_close(given.tensor, expected);
    }
}
END_TEST

START_TEST(index_select_and_index_add_match_plain_loops)
{
    while (next_trial(700)) {
        problem given = pick_problem(SPG_ANYTHING);
        tuple shape = shape_of(given.tensor), upright = shape;
        const int64_t size = shape.at[given.dim];
        shape.at[given.dim] = size > 0 ? pick(20) : 0;
        for (int dim = 0; dim < shape.dims; dim++)
            upright.at[dim] = dim == given.dim ? shape.at[dim] : 1;
        const spg_tensor *vector =
            sample_between(given.index->dtype, (tuple){1, {shape.at[given.dim]}}, 0, size);
        given.index = MADE(spg_expand, MADE(spg_reshape, vector, upright.dims, upright.at),
                           shape.dims, shape.at);
        given.source = MADE(spg_index_select, given.tensor, given.dim, vector);
        expect_form(given.source, given.tensor->dtype, shape);
        for (int64_t i = 0; i < count_of(shape); i++)
            expect_value(given.source, place_in(shape, i),
                         value_at(given.tensor, indexed_place(&given, place_in(shape, i))));
        expect_close(MADE(spg_index_add, given.tensor, given.dim, vector, given.source),
                     scatter_reference(&given, SPG_REDUCE_SUM, true));
    }
}
END_TEST

static spg_tensor *large_job(int variant)
{
    const spg_tensor *target = MADE(spg_randn, SPG_FLOAT32, SHAPE(300, 301), 1);
    const spg_tensor *source = MADE(spg_randn, SPG_FLOAT32, SHAPE(300, 301), 2);
    const spg_tensor *tall = MADE(spg_randn, SPG_FLOAT32, SHAPE(1000, 301), 2);
    const spg_tensor *index = MADE(spg_randint, SPG_INT64, SHAPE(1000, 301), 0, 300, 3);
    const spg_tensor *rows = MADE(spg_select, index, 1, 0);
    switch (variant) {
    case 0:
        return MADE(spg_scatter_add, target, 0, index, tall);
    case 1:
        return MADE(spg_scatter, tall, 1, index, tall);
    case 2:
        return MADE(spg_index_add, target, 0, rows, tall);
    case 3:
        return MADE(spg_index_select, source, 0, rows);
    case 4:
        return MADE(spg_gather, source, 0, index);
    default:
        return MADE(spg_nonzero, MADE(spg_trunc, tall));
    }
}

START_TEST(threads_do_not_change_the_result)
{
    ck_assert_int_gt(spg_tensor_numel(at_any_thread_count(large_job, _i)), 0);
}
END_TEST

START_TEST(a_stray_index_is_named_and_changes_nothing)
{
    spg_tensor *target = VECTOR(SPG_FLOAT32, 1, 2, 3);
    const spg_tensor *source = VECTOR(SPG_FLOAT32, 7, 8, 9), *index = VECTOR(SPG_INT64, 0, 3, -1);
    ASSERT_FAILS(spg_scatter_add_into(target, 0, index, source, &test_error), SPG_ERROR_INDEX,
                 "index 3 is out of range for dim 0, of size 3");
    ASSERT_FAILS(spg_index_add_into(target, 0, VECTOR(SPG_INT32, 0, 1, -1), source, &test_error),
                 SPG_ERROR_INDEX, "index -1");
    ASSERT_FAILS(
        spg_index_select(MADE(spg_zeros, SPG_BOOL, SHAPE(2, 0)), 0, index, new_slot(), &test_error),
        SPG_ERROR_INDEX, "index 3");
    expect_close(target, VECTOR(SPG_FLOAT32, 1, 2, 3));

    index = VECTOR(SPG_INT64, 0, 1);
    REFUSED("int32 or int64", spg_gather, target, 0, source);
    REFUSED("as many dims", spg_gather, target, 0, MADE(spg_unsqueeze, index, 0));
    REFUSED("must be a vector", spg_index_select, target, 0, MADE(spg_unsqueeze, index, 0));
    REFUSED("none smaller", spg_scatter, target, 0, index, VECTOR(SPG_FLOAT32, 1));
    REFUSED("one dtype", spg_scatter, target, 0, index, index);
    REFUSED("shape [2] here", spg_index_add, target, 0, index, source);
    REFUSED("not a reduction", spg_scatter_reduce, target, 0, index, source, 9, true);
}
END_TEST

START_TEST(a_target_may_be_its_own_index_and_source)
{
    spg_tensor *tensor = VECTOR(SPG_INT64, 1, 2, 2, 0);
    ASSERT_OK(spg_scatter_add_into(tensor, 0, tensor, tensor, &test_error));
    expect_close(tensor, VECTOR(SPG_INT64, 1, 3, 6, 0));
}
END_TEST

START_TEST(nonzero_lists_what_is_not_zero)
{
    while (next_trial(300)) {
        const tuple shape = pick_shape(0);
        const spg_tensor *tensor = sample(pick_dtype(SPG_ANYTHING), shape),
                         *places = MADE(spg_nonzero, tensor);
        int64_t row = 0;
        for (int64_t i = 0; i < count_of(shape); i++) {
            if (value_number(tensor, i) == 0)
                continue;
            for (int dim = 0; dim < shape.dims; dim++)
                expect_value(places, (tuple){2, {row, dim}}, (double)place_in(shape, i).at[dim]);
            row++;
        }
        expect_form(places, SPG_INT64, (tuple){2, {row, shape.dims}});
    }
}
END_TEST

START_TEST(one_hot_marks_each_class)
{
    const spg_tensor *labels = VECTOR(SPG_INT32, 2, 0);
    expect_close(MADE(spg_one_hot, labels, -1),
                 MADE(spg_view, VECTOR(SPG_INT64, 0, 0, 1, 1, 0, 0), SHAPE(2, 3)));
    expect_close(MADE(spg_one_hot, MADE(spg_number, spg_integer(1)), 3),
                 VECTOR(SPG_INT64, 0, 1, 0));
    ASSERT_FAILS(spg_one_hot(labels, 2, new_slot(), &test_error), SPG_ERROR_INDEX, "index 2");
    REFUSED("give their number", spg_one_hot, MADE(spg_zeros, SPG_INT64, SHAPE(0)), -1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_slots);
    tcase_add_test(tests, gather_matches_a_plain_loop);
    tcase_add_loop_test(tests, scatter_reduce_matches_a_plain_loop, 0, ASSIGN);
    tcase_add_test(tests, scatter_and_scatter_add_match_plain_loops);
    tcase_add_test(tests, index_select_and_index_add_match_plain_loops);
    tcase_add_loop_test(tests, threads_do_not_change_the_result, 0, 6);
    tcase_add_test(tests, a_stray_index_is_named_and_changes_nothing);
    tcase_add_test(tests, a_target_may_be_its_own_index_and_source);
    tcase_add_test(tests, nonzero_lists_what_is_not_zero);
    tcase_add_test(tests, one_hot_marks_each_class);
}
