#include "tests/support/support.h"

#include <spargo/dense.h>

START_TEST(a_transposed_matrix_is_copied_across_tiles)
{
    enum {
        ROWS = 70,
        COLUMNS = 45
    };
    int32_t data[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        data[i] = i;
    spg_tensor *matrix, *transposed, *copy;
    ASSERT_OK(
        spg_tensor_copy_from(data, SPG_INT32, 2, (int64_t[]){ROWS, COLUMNS}, &matrix, &test_error));
    ASSERT_OK(spg_transpose(matrix, 0, -1, &transposed, &test_error));
    ASSERT_OK(spg_to_dtype(transposed, SPG_FLOAT64, &copy, &test_error));
    const double *elements = spg_tensor_data(copy);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        ck_assert(elements[i] == data[i % ROWS * COLUMNS + i / ROWS]);
    spg_tensor_release(matrix);
    spg_tensor_release(transposed);
    spg_tensor_release(copy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_transposed_matrix_is_copied_across_tiles);
}
