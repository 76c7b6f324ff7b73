/* Random tensors for property tests, and plain ways for their references to read them. */
#ifndef SPG_TESTS_DENSE_SAMPLES_H
#define SPG_TESTS_DENSE_SAMPLES_H

#include "dense/promote.h"
#include "tests/support/support.h"

#include <spargo/context.h>

#include <complex.h>
#include <math.h>

/* Every tensor that these helpers make is kept in a slot until the trial or the test ends. */
spg_tensor **new_slot(void);
void release_slots(void);

/* MADE(spg_add, a, b) is the result of a call that must succeed. */
#define MADE(...) MADE_IN(SPG_JOIN(slot, __COUNTER__), __VA_ARGS__)
#define MADE_IN(slot, function, ...)                                             \
    __extension__({                                                              \
        spg_tensor **slot = new_slot(); /* NOLINT(bugprone-macro-parentheses) */ \
        ASSERT_OK((function)(__VA_ARGS__, slot, &test_error));                   \
        *(slot);                                                                 \
    })

#define REFUSED(words, function, ...) \
    ASSERT_FAILS(function(__VA_ARGS__, new_slot(), &test_error), SPG_ERROR_ARGUMENT, words)

/* SHAPE(2, 3) is the two arguments `dims` and `shape`. */
#define SHAPE(...) (int)SPG_COUNT_OF(((int64_t[]){__VA_ARGS__})), ((int64_t[]){__VA_ARGS__})
#define VECTOR(dtype, ...) \
    vector_of(dtype, SPG_COUNT_OF(((double[]){__VA_ARGS__})), (double[]){__VA_ARGS__})
spg_tensor *vector_of(spg_dtype dtype, int64_t length, const double *values);

/* `while (next_trial(n))` runs n trials, each under its own seed, which a failure names. */
bool next_trial(int trials);

int64_t pick(int64_t bound);
spg_dtype pick_dtype(spg_domain domain);

/* A shape, or the coordinates of an element. */
typedef struct tuple {
    int dims;
    int64_t at[SPG_MAX_DIMS];
} tuple;

/* Up to four small dims, now and then empty. */
tuple pick_shape(int fewest_dims);

/* A shape that broadcasts to `shape`. */
tuple pick_narrower(tuple shape);

/* Integers from `low` to `high` - 1, under random strides and a random offset. */
spg_tensor *sample_between(spg_dtype dtype, tuple shape, int64_t low, int64_t high);

/* The same with small values that suit the dtype, among them fractions and a rare NaN. */
spg_tensor *sample(spg_dtype dtype, tuple shape);

tuple shape_of(const spg_tensor *tensor);
int64_t count_of(tuple shape);
tuple place_in(tuple shape, int64_t position);

/* Reads as if broadcast: surplus leading coordinates, and those of dims of size 1, are ignored. */
double complex value_at(const spg_tensor *tensor, tuple place);
double complex value_number(const spg_tensor *tensor, int64_t position);
void set_value(spg_tensor *tensor, tuple place, double complex value);

double complex rounded_to(spg_dtype dtype, double complex value);

void expect_form(const spg_tensor *tensor, spg_dtype dtype, tuple shape);

/* The element is `expected`, to the precision of its dtype. */
void expect_value(const spg_tensor *tensor, tuple place, double complex expected);
void expect_close(const spg_tensor *tensor, const spg_tensor *expected);
void expect_same_bits(const spg_tensor *tensor, const spg_tensor *expected);

/* `make` gives the same bits on one thread and on several. Returns one of its results. */
spg_tensor *at_any_thread_count(spg_tensor *(*make)(int variant), int variant);

#endif
