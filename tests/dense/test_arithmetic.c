#include "tests/dense/samples.h"

typedef spg_status (*unary_fn)(const spg_tensor *, spg_tensor **, spg_error *);
typedef spg_status (*binary_fn)(const spg_tensor *, const spg_tensor *, spg_tensor **, spg_error *);
typedef spg_status (*into_fn)(spg_tensor *, const spg_tensor *, const spg_tensor *, spg_error *);

enum {
    ADD,
    SUB,
    MUL,
    DIV,
    POW,
    EQ,
    NE,
    LT,
    LE,
    GT,
    GE,
    BINARIES
};
enum {
    NEG,
    ABS,
    TRUNC,
    SQUARE,
    SQRT,
    EXP,
    LOG,
    UNARIES
};

static double complex binary_reference(int operation, bool is_complex, double complex a,
                                       double complex b)
{
    const double x = creal(a), y = creal(b);
    const double complex of_reals[] = {x + y,  x - y,   x * y,  x / y,   pow(x, y), x == y,
                                       x != y, (x < y), x <= y, (x > y), x >= y};
    const double complex of_complexes[BINARIES] = {
        a + b, a - b, a * b, a / b, b == 0 ? 1 : cpow(a, b), a == b, a != b};
    return (is_complex ? of_complexes : of_reals)[operation];
}

START_TEST(binary_operations_match_plain_loops)
{
    static const binary_fn FUNCTIONS[] = {spg_add, spg_sub, spg_mul, spg_div, spg_pow, spg_eq,
                                          spg_ne,  spg_lt,  spg_le,  spg_gt,  spg_ge};
    const spg_domain domain = _i >= LT                 ? SPG_ORDERED
                              : _i == SUB || _i == POW ? SPG_NUMBERS
                                                       : SPG_ANYTHING;
    while (next_trial(400)) {
        const tuple shape = pick_shape(0);
        const int64_t wider = pick(2);
        const spg_tensor *operands[2];
        for (int k = 0; k < 2; k++) {
            const spg_dtype dtype = pick_dtype(domain);
            operands[k] = sample(dtype, k == wider ? shape : pick_narrower(shape));
        }
        spg_dtype common = spg_result_dtype(2, operands);
        if (_i == POW && spg_dtype_is_exact(common))
            operands[1] = sample_between(operands[1]->dtype, shape_of(operands[1]), 0, 9);
        if (_i == DIV && spg_dtype_is_exact(common))
            common = SPG_FLOAT32;
        const spg_tensor *result = MADE(FUNCTIONS[_i], operands[0], operands[1]);
        expect_form(result, _i >= EQ ? SPG_BOOL : common, shape);
        for (int64_t i = 0; i < count_of(shape); i++) {
            const tuple place = place_in(shape, i);
            const double complex a = rounded_to(common, value_at(operands[0], place)),
                                 b = rounded_to(common, value_at(operands[1], place));
            expect_value(result, place, binary_reference(_i, spg_dtype_is_complex(common), a, b));
        }
    }
}
END_TEST

START_TEST(unary_operations_match_plain_loops)
{
    static const unary_fn FUNCTIONS[] = {spg_neg,  spg_abs, spg_trunc, spg_square,
                                         spg_sqrt, spg_exp, spg_log};
    while (next_trial(200)) {
        const tuple shape = pick_shape(0);
        const spg_dtype dtype = pick_dtype(_i == TRUNC ? SPG_REALS : SPG_NUMBERS);
        const spg_tensor *tensor = sample(dtype, shape), *result = MADE(FUNCTIONS[_i], tensor);
        expect_form(result,
                    _i == ABS                                 ? spg_real_dtype(dtype)
                    : _i >= SQRT && spg_dtype_is_exact(dtype) ? SPG_FLOAT32
                                                              : dtype,
                    shape);
        for (int64_t i = 0; i < count_of(shape); i++) {
            const double complex z = value_number(tensor, i);
            const double x = creal(z);
            const double complex of_real[] = {-x,      fabs(x), trunc(x), x * x,
                                              sqrt(x), exp(x),  log(x)};
            const double complex of_complex[] = {-z, cabs(z), 0, z * z, csqrt(z), cexp(z), clog(z)};
            expect_value(result, place_in(shape, i),
                         (spg_dtype_is_complex(dtype) ? of_complex : of_real)[_i]);
        }
    }
}
END_TEST

START_TEST(clamp_and_where_match_plain_loops)
{
    while (next_trial(400)) {
        const tuple shape = pick_shape(0);
        const spg_dtype dtype = pick_dtype(SPG_REALS);
        const spg_tensor *x = sample(dtype, shape), *mask = sample(SPG_BOOL, pick_narrower(shape));
        const spg_tensor *low = sample(dtype, pick_narrower(shape)),
                         *high = sample(dtype, pick_narrower(shape));
        const spg_tensor *clamped = MADE(spg_clamp, x, low, high),
                         *chosen = MADE(spg_where, mask, x, low);
        expect_close(MADE(spg_clamp, MADE(spg_clamp, x, low, NULL), NULL, high), clamped);
        for (int64_t i = 0; i < count_of(shape); i++) {
            const tuple place = place_in(shape, i);
            const double value = creal(value_at(x, place)), min = creal(value_at(low, place)),
                         max = creal(value_at(high, place));
            expect_value(clamped, place,
                         isnan(value + min + max) ? NAN : fmin(fmax(value, min), max));
            expect_value(chosen, place, value_at(mask, place) != 0 ? value : min);
        }
    }
}
END_TEST

START_TEST(promotion_is_pytorchs)
{
    typedef enum {
        WITH_DIMS,
        WITHOUT_DIMS,
        NUMBER
    } form;
    static const struct {
        spg_dtype vector, other;
        form form;
        spg_dtype result;
    } CASES[] = {
        {SPG_UINT8, SPG_INT8, WITH_DIMS, SPG_INT16},
        {SPG_FLOAT16, SPG_BFLOAT16, WITH_DIMS, SPG_FLOAT32},
        {SPG_INT64, SPG_FLOAT16, WITH_DIMS, SPG_FLOAT16},
        {SPG_FLOAT64, SPG_COMPLEX64, WITH_DIMS, SPG_COMPLEX128},
        {SPG_INT8, SPG_INT64, WITHOUT_DIMS, SPG_INT8},
        {SPG_INT64, SPG_FLOAT64, WITHOUT_DIMS, SPG_FLOAT64},
        {SPG_FLOAT32, SPG_COMPLEX128, WITHOUT_DIMS, SPG_COMPLEX64},
        {SPG_INT64, SPG_FLOAT64, NUMBER, SPG_FLOAT32},
        {SPG_BOOL, SPG_INT64, NUMBER, SPG_INT64},
        {SPG_FLOAT64, SPG_COMPLEX128, NUMBER, SPG_COMPLEX128},
    };
    for (size_t i = 0; i < SPG_COUNT_OF(CASES); i++) {
        const spg_tensor *other =
            CASES[i].form == NUMBER
                ? MADE(spg_number, (spg_scalar){.dtype = CASES[i].other})
                : MADE(spg_zeros, CASES[i].other, CASES[i].form == WITH_DIMS, (int64_t[]){1});
        expect_close(MADE(spg_add, other, VECTOR(CASES[i].vector, 1)), VECTOR(CASES[i].result, 1));
    }
}
END_TEST

START_TEST(corner_cases_are_pytorchs)
{
    expect_close(MADE(spg_eq, VECTOR(SPG_FLOAT16, 0.1), MADE(spg_number, spg_real(0.1))),
                 VECTOR(SPG_BOOL, 1));
    expect_close(MADE(spg_mul, VECTOR(SPG_FLOAT16, 0.25), MADE(spg_number, spg_real(1e5))),
                 VECTOR(SPG_FLOAT16, 25000));
    expect_close(MADE(spg_pow, VECTOR(SPG_INT8, 2, -1, 1, 0), VECTOR(SPG_INT8, -1, -3, -2, -1)),
                 VECTOR(SPG_INT8, 0, -1, 1, 0));
    expect_close(MADE(spg_abs, VECTOR(SPG_INT64, -0x1p63)), VECTOR(SPG_INT64, -0x1p63));
    const spg_tensor *flags = VECTOR(SPG_BOOL, 1, 0), *three = VECTOR(SPG_INT64, 1, 2, 3);
    expect_close(MADE(spg_square, flags), VECTOR(SPG_INT64, 1, 0));
    REFUSED("sub is not defined for bool", spg_sub, flags, VECTOR(SPG_INT64, 1));
    REFUSED("negative integer power", spg_pow, three, MADE(spg_number, spg_integer(-1)));
    REFUSED("use a real dtype", spg_lt, VECTOR(SPG_COMPLEX64, 1), three);
    REFUSED("[2] and [3] do not broadcast", spg_add, flags, three);
    REFUSED("no bound", spg_clamp, three, NULL, NULL);
    REFUSED("bool condition", spg_where, three, three, three);
}
END_TEST

START_TEST(in_place_forms_survive_any_overlap)
{
    static const binary_fn FRESH[] = {spg_add, spg_sub, spg_mul, spg_div, spg_pow};
    static const into_fn INTO[] = {spg_add_into, spg_sub_into, spg_mul_into, spg_div_into,
                                   spg_pow_into};
    while (next_trial(100)) {
        spg_tensor *square = sample(pick_dtype(SPG_INEXACT), (tuple){2, {5, 5}});
        const spg_tensor *overlapping[] = {square, MADE(spg_transpose, square, 0, 1),
                                           MADE(spg_select, square, 0, 1)};
        const spg_tensor *other = overlapping[pick(3)], *expected = MADE(FRESH[_i], square, other);
        ASSERT_OK(INTO[_i](square, square, other, &test_error));
        expect_close(square, expected);
    }
}
END_TEST

START_TEST(a_target_receives_the_result_cast)
{
    spg_tensor *target = VECTOR(SPG_INT64, 7, 7);
    ASSERT_FAILS(spg_div_into(target, target, target, &test_error), SPG_ERROR_ARGUMENT,
                 "gives float32");
    ASSERT_OK(spg_add_into(target, VECTOR(SPG_INT8, 100, 1), VECTOR(SPG_INT8, 100), &test_error));
    expect_close(target, VECTOR(SPG_INT64, -56, 101));
}
END_TEST

static spg_tensor *large_sum(int dtype)
{
    const spg_tensor *rows = MADE(spg_randint, dtype, SHAPE(101, 2501), 0, 50, 1);
    return MADE(spg_add, rows, MADE(spg_randint, SPG_INT8, SHAPE(101, 1), 0, 50, 2));
}

START_TEST(long_runs_cross_blocks_and_threads)
{
    expect_close(MADE(spg_to_dtype, at_any_thread_count(large_sum, SPG_FLOAT32), SPG_INT16),
                 at_any_thread_count(large_sum, SPG_INT16));
}
END_TEST

START_TEST(softmax_matches_a_plain_loop_without_overflow)
{
    while (next_trial(200)) {
        const tuple shape = pick_shape(1);
        const int dim = (int)pick(shape.dims);
        const spg_tensor *tensor = sample(pick_dtype(SPG_FLOATS), shape),
                         *result = MADE(spg_softmax, tensor, dim);
        expect_form(result, tensor->dtype, shape);
        for (int64_t i = 0; i < count_of(shape); i++) {
            tuple place = place_in(shape, i);
            double total = 0;
            for (place.at[dim] = 0; place.at[dim] < shape.at[dim]; place.at[dim]++)
                total += exp(creal(value_at(tensor, place)));
            expect_value(result, place_in(shape, i), exp(creal(value_number(tensor, i))) / total);
        }
    }
    expect_close(MADE(spg_softmax, VECTOR(SPG_FLOAT32, 1e30, -INFINITY, 1e30), 0),
                 VECTOR(SPG_FLOAT32, 0.5, 0, 0.5));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_slots);
    tcase_add_loop_test(tests, binary_operations_match_plain_loops, 0, BINARIES);
    tcase_add_loop_test(tests, unary_operations_match_plain_loops, 0, UNARIES);
    tcase_add_test(tests, clamp_and_where_match_plain_loops);
    tcase_add_test(tests, promotion_is_pytorchs);
    tcase_add_test(tests, corner_cases_are_pytorchs);
    tcase_add_loop_test(tests, in_place_forms_survive_any_overlap, 0, POW + 1);
    tcase_add_test(tests, a_target_receives_the_result_cast);
    tcase_add_test(tests, long_runs_cross_blocks_and_threads);
    tcase_add_test(tests, softmax_matches_a_plain_loop_without_overflow);
}
