#include "tests/dense/samples.h"

/* The operands of every call: `matrix` is square, transposed and of a dtype that no kernel has. */
typedef struct operands {
    int call;
    spg_tensor *matrix, *index, *rows, *number;
} operands;

enum {
    CALLS = 26
};

static spg_status make_call(const operands *given, spg_tensor **result, spg_tensor **second,
                            spg_error *error)
{
    spg_tensor *x = given->matrix;
    const spg_scalar two = spg_integer(2);
    switch (given->call) {
    case 0:
        return spg_reshape(x, SHAPE(-1), result, error);
    case 1:
        return spg_stack((const spg_tensor *[]){x, x}, 2, 0, result, error);
    case 2:
        return spg_add(x, given->number, result, error);
    case 3:
        return spg_clamp(x, given->index, given->number, result, error);
    case 4:
        return spg_sub_into(x, x, given->index, error);
    case 5:
        return spg_softmax(x, 0, result, error);
    case 6:
        return spg_var(x, 0, false, 1, result, error);
    case 7:
        return spg_max(x, 1, false, result, second, error);
    case 8:
        return spg_median(x, SPG_ALL_DIMS, false, result, second, error);
    case 9:
        return spg_sort(x, 0, true, result, second, error);
    case 10:
        return spg_gather(x, 0, given->index, result, error);
    case 11:
        return spg_index_select(x, 0, given->rows, result, error);
    case 12:
        return spg_scatter(x, 0, given->index, given->number, result, error);
    case 13:
        return spg_scatter_reduce_into(x, 0, given->index, x, SPG_REDUCE_MEAN, false, error);
    case 14:
        return spg_index_add(x, 0, given->rows, x, result, error);
    case 15:
        return spg_nonzero(x, result, error);
    case 16:
        return spg_matmul(x, x, result, error);
    case 17:
        return spg_addmm(x, x, x, two, two, result, error);
    case 18:
        return spg_normal_from(given->number, x, 1, result, error);
    case 19:
        return spg_ravel(x, result, error);
    /* The rest do not read the matrix. */
    case 20:
        return spg_one_hot(given->index, -1, result, error);
    case 21:
        return spg_randperm(SPG_INT32, 1 << 18, 1, result, error);
    case 22:
        return spg_rand(SPG_COMPLEX64, SHAPE(3), 1, result, error);
    case 23:
        return spg_logspace(SPG_FLOAT32, two, two, 3, 10, result, error);
    case 24:
        return spg_eye(SPG_INT8, 2, 3, result, error);
    default:
        return spg_tensor_borrow(spg_elements(x), x->dtype, SHAPE(9), NULL, result, error);
    }
}

enum {
    CALLS_ON_THE_MATRIX = 20
};

/* A call that fails must leave its results unwritten, and its target as it was. */
static spg_status call_and_release(void *argument)
{
    const operands *given = argument;
    spg_tensor *result = NULL, *second = NULL;
    const double complex before = value_number(given->matrix, 0);
    const spg_status status = make_call(given, &result, &second, &test_error);
    ck_assert(status == SPG_OK || (!result && !second && value_number(given->matrix, 0) == before));
    spg_tensor_release(result);
    spg_tensor_release(second);
    return status;
}

static operands operands_in(const spg_memory *memory, int call)
{
    spg_tensor *matrix = MADE(spg_empty_in, memory, SPG_FLOAT16, SHAPE(3, 3));
    for (int i = 0; i < 9; i++)
        set_value(matrix, place_in(shape_of(matrix), i), i + 1);
    return (operands){call, MADE(spg_transpose, matrix, 0, 1), MADE(spg_eye, SPG_INT64, 3, 3),
                      VECTOR(SPG_INT32, 2, 0, 2), MADE(spg_number, spg_real(2))};
}

START_TEST(each_allocation_may_fail)
{
    operands given = operands_in(&SPG_HOST_MEMORY, _i);
    assert_survives_allocation_failures(call_and_release, &given);
}
END_TEST

START_TEST(elements_on_another_device_are_left_alone)
{
    static spg_memory elsewhere;
    elsewhere = SPG_HOST_MEMORY;
    elsewhere.device = SPG_DEVICE_CUDA;
    operands given = operands_in(&elsewhere, _i);
    ASSERT_FAILS(call_and_release(&given), SPG_ERROR_UNAVAILABLE, "move it to the CPU");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_slots);
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, CALLS);
    tcase_add_loop_test(tests, elements_on_another_device_are_left_alone, 0, CALLS_ON_THE_MATRIX);
}
