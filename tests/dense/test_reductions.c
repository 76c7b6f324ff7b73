#include "tests/dense/samples.h"

enum {
    LONGEST_LANE = 4 * 4 * 4 * 40
};

/* A random tensor, a way to reduce it, and the shape that this leaves. */
typedef struct problem {
    const spg_tensor *tensor;
    int dim;
    bool keepdim;
    tuple kept, result;
    int64_t length;
} problem;

static problem pick_problem(spg_domain domain)
{
    const tuple shape = pick_shape(0);
    problem made = {.tensor = sample(pick_dtype(domain), shape), .kept = shape, .length = 1};
    made.keepdim = pick(2);
    made.dim = pick(4) == 0 ? SPG_ALL_DIMS : (int)pick(spg_max_i64(shape.dims, 1));
    for (int dim = 0; dim < shape.dims; dim++) {
        const bool reduced = made.dim == SPG_ALL_DIMS || made.dim == dim;
        if (reduced) {
            made.length *= shape.at[dim];
            made.kept.at[dim] = 1;
        }
        if (made.keepdim || !reduced)
            made.result.at[made.result.dims++] = made.kept.at[dim];
    }
    return made;
}

static const double complex *lane_of(const problem *given, int64_t lane)
{
    static double complex values[LONGEST_LANE];
    tuple place = place_in(given->kept, lane);
    for (int64_t i = 0; i < given->length; i++) {
        if (given->dim == SPG_ALL_DIMS)
            place = place_in(shape_of(given->tensor), i);
        else
            place.at[given->dim] = i;
        values[i] = value_at(given->tensor, place);
    }
    return values;
}

START_TEST(sums_and_products_match_plain_loops)
{
    while (next_trial(1000)) {
        const problem given = pick_problem(SPG_ANYTHING);
        const spg_dtype dtype =
            spg_dtype_is_exact(given.tensor->dtype) ? SPG_INT64 : given.tensor->dtype;
        const spg_tensor *sums = MADE(spg_sum, given.tensor, given.dim, given.keepdim);
        const spg_tensor *products = MADE(spg_prod, given.tensor, given.dim, given.keepdim);
        expect_form(sums, dtype, given.result);
        expect_form(products, dtype, given.result);
        for (int64_t lane = 0; lane < count_of(given.result); lane++) {
            const double complex *x = lane_of(&given, lane);
            double complex sum = 0, product = 1;
            for (int64_t i = 0; i < given.length; i++) {
                sum += x[i];
                product *= x[i];
            }
            expect_value(sums, place_in(given.result, lane), sum);
            if (given.length <= 16)
                expect_value(products, place_in(given.result, lane), product);
        }
    }
}
END_TEST

START_TEST(moments_match_plain_loops)
{
    while (next_trial(1000)) {
        const problem given = pick_problem(SPG_INEXACT);
        const double correction = (double)pick(2), n = (double)given.length;
        const spg_tensor *means = MADE(spg_mean, given.tensor, given.dim, given.keepdim);
        const spg_tensor *variances =
            MADE(spg_var, given.tensor, given.dim, given.keepdim, correction);
        const spg_tensor *deviations =
            MADE(spg_std, given.tensor, given.dim, given.keepdim, correction);
        expect_form(means, given.tensor->dtype, given.result);
        expect_form(variances, spg_real_dtype(given.tensor->dtype), given.result);
        for (int64_t lane = 0; lane < count_of(given.result); lane++) {
            const double complex *x = lane_of(&given, lane);
            double complex sum = 0;
            double spread = 0;
            for (int64_t i = 0; i < given.length; i++)
                sum += x[i];
            for (int64_t i = 0; i < given.length; i++)
                spread += pow(cabs(x[i] - sum / n), 2);
            const tuple place = place_in(given.result, lane);
            expect_value(means, place, sum / n);
            expect_value(variances, place, spread / fmax(n - correction, 0));
            expect_value(deviations, place, sqrt(spread / fmax(n - correction, 0)));
        }
    }
}
END_TEST

static double norm_of(const double complex *x, int64_t length, double p)
{
    double total = 0, largest = 0, smallest = INFINITY, nonzero = 0;
    for (int64_t i = 0; i < length; i++) {
        total += pow(cabs(x[i]), isinf(p) ? 1 : p);
        largest = fmax(largest, cabs(x[i]));
        smallest = fmin(smallest, cabs(x[i]));
        nonzero += x[i] != 0;
    }
    if (isinf(p) && !isnan(total))
        return p > 0 ? largest : smallest;
    return p == 0 ? nonzero : isnan(total) ? total : pow(total, 1 / p);
}

START_TEST(norms_match_plain_loops)
{
    while (next_trial(1000)) {
        const problem given = pick_problem(SPG_INEXACT);
        const double p = (double[]){0, 1, 2, 3.5, -1, INFINITY, -INFINITY}[pick(7)];
        if (given.length == 0 && (p < 0 || isinf(p))) {
            REFUSED("norm of no elements", spg_norm, given.tensor, given.dim, given.keepdim, p);
            continue;
        }
        const spg_tensor *norms = MADE(spg_norm, given.tensor, given.dim, given.keepdim, p);
        expect_form(norms, spg_real_dtype(given.tensor->dtype), given.result);
        for (int64_t lane = 0; lane < count_of(given.result); lane++)
            expect_value(norms, place_in(given.result, lane),
                         norm_of(lane_of(&given, lane), given.length, p));
    }
}
END_TEST

enum {
    MAX,
    MIN,
    MEDIAN,
    CHOICES
};

static int64_t choose(int choice, const double complex *x, int64_t length)
{
    for (int64_t i = 0; i < length; i++)
        if (isnan(creal(x[i])))
            return i;
    const double sign = choice == MAX ? -1 : 1;
    for (int64_t i = 0;; i++) {
        int64_t rank = 0;
        for (int64_t j = 0; j < length; j++)
            rank += sign * creal(x[j]) < sign * creal(x[i]) || (x[j] == x[i] && j < i);
        if (rank == (choice == MEDIAN ? (length - 1) / 2 : 0))
            return i;
    }
}

START_TEST(chosen_elements_match_plain_loops)
{
    while (next_trial(700)) {
        const problem given = pick_problem(SPG_REALS);
        spg_tensor **values = new_slot(), **indices = new_slot();
        const spg_status status = (_i == MAX   ? spg_max
                                   : _i == MIN ? spg_min
                                               : spg_median)(given.tensor, given.dim, given.keepdim,
                                                             values, indices, &test_error);
        if (given.length == 0) {
            ASSERT_FAILS(status, SPG_ERROR_ARGUMENT, "of no elements");
            continue;
        }
        ASSERT_OK(status);
        expect_form(*values, given.tensor->dtype, given.result);
        if (_i != MEDIAN)
            expect_close(
                MADE(_i == MAX ? spg_argmax : spg_argmin, given.tensor, given.dim, given.keepdim),
                *indices);
        for (int64_t lane = 0; lane < count_of(given.result); lane++) {
            const double complex *x = lane_of(&given, lane);
            const int64_t chosen = choose(_i, x, given.length);
            expect_value(*values, place_in(given.result, lane), x[chosen]);
            expect_value(*indices, place_in(given.result, lane), (double)chosen);
        }
    }
}
END_TEST

START_TEST(long_float32_sums_stay_accurate)
{
    const spg_tensor *tenths = MADE(spg_expand, VECTOR(SPG_FLOAT32, 0.1), SHAPE(20000000, 2));
    expect_close(MADE(spg_sum, tenths, 0, false), VECTOR(SPG_FLOAT32, 2e6, 2e6));
    const spg_tensor *offset = MADE(spg_normal, SPG_FLOAT64, SHAPE(200000), 1e9, 1, 1);
    ck_assert_double_eq_tol(creal(value_number(MADE(spg_var, offset, 0, false, 1), 0)), 1, 0.01);
}
END_TEST

static spg_tensor *large_reduction(int variant)
{
    const spg_tensor *tensor = MADE(spg_randn, SPG_FLOAT64, SHAPE(70001, 19), 1);
    const int dim = (int[]){SPG_ALL_DIMS, 0, 1}[variant % 3];
    return variant < 3 ? MADE(spg_sum, tensor, dim, false) : MADE(spg_var, tensor, dim, false, 1);
}

START_TEST(threads_do_not_change_the_rounding)
{
    ck_assert(isfinite(cabs(value_number(at_any_thread_count(large_reduction, _i), 0))));
}
END_TEST

START_TEST(the_first_extreme_wins_across_chunks)
{
    spg_tensor *tensor = MADE(spg_zeros, SPG_FLOAT32, SHAPE(300000));
    float *elements = spg_tensor_mutable_data(tensor);
    elements[100001] = elements[250000] = 1;
    expect_close(MADE(spg_argmax, tensor, 0, true), VECTOR(SPG_INT64, 100001));
    elements[200002] = elements[290000] = NAN;
    expect_close(MADE(spg_argmax, tensor, 0, true), VECTOR(SPG_INT64, 200002));
    REFUSED("floating-point", spg_mean, VECTOR(SPG_INT64, 1), 0, false);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_slots);
    tcase_add_test(tests, sums_and_products_match_plain_loops);
    tcase_add_test(tests, moments_match_plain_loops);
    tcase_add_test(tests, norms_match_plain_loops);
    tcase_add_loop_test(tests, chosen_elements_match_plain_loops, 0, CHOICES);
    tcase_add_test(tests, long_float32_sums_stay_accurate);
    tcase_add_loop_test(tests, threads_do_not_change_the_rounding, 0, 6);
    tcase_add_test(tests, the_first_extreme_wins_across_chunks);
}
