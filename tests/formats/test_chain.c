/* Chains: a wavefront gives the bits of one step after another. */
#include "core/context.h"
#include "formats/backend.h"
#include "tests/support/support.h"

#include <spargo/generate.h>

#include <string.h>

enum {
    GRID_ROWS = 700,
    GRID_COLUMNS = 150,
    NODES = GRID_ROWS * GRID_COLUMNS
};

static const struct {
    int64_t columns;
    spg_dtype dtype;
    int count, threads;
    bool wide, restarts;
} CASES[] = {
    {16, SPG_FLOAT32, 4, 1, false, false},
    {16, SPG_FLOAT32, 2, 3, false, true},
    {21, SPG_FLOAT32, 8, 2, true, false},
    {5, SPG_FLOAT64, 5, 7, false, true},
};

static spg_tensor *draw(spg_dtype dtype, int64_t columns, uint64_t seed)
{
    spg_tensor *operand;
    ASSERT_OK(spg_rand(dtype, columns > 0 ? 2 : 1, (int64_t[]){NODES, columns}, seed, &operand,
                       &test_error));
    return operand;
}

START_TEST(a_chain_has_the_bits_of_single_steps)
{
    spg_graph *grid;
    spg_sparse *matrix;
    spg_operator prepared;
    const spg_dtype dtype = CASES[_i].dtype;
    const int64_t columns = CASES[_i].columns;
    spg_narrow_index_limit = CASES[_i].wide ? 0 : INT32_MAX;
    spg_set_num_threads(CASES[_i].threads);
    ASSERT_OK(spg_generate_grid(GRID_ROWS, GRID_COLUMNS, &grid, &test_error));
    ASSERT_OK(spg_matrix_transpose(adjacency_of(grid), &matrix, &test_error));
    ASSERT_OK(spg_operator_prepare(matrix, dtype, &prepared, &test_error));
    spg_tensor *x = draw(dtype, columns, 1), *chained = draw(dtype, columns, 2),
               *scales = draw(dtype, 0, 3);
    spg_tensor *singles[] = {draw(dtype, columns, 4), draw(dtype, columns, 5)};

    spg_step steps[SPG_LONGEST_CHAIN];
    const int count = CASES[_i].count;
    for (int i = 0; i < count; i++) {
        steps[i] = (spg_step){.scale = 1 - 0.1 * i,
                              .z_scale = 0.1,
                              .left = scales,
                              .loops = scales,
                              .right = i % 2 ? NULL : scales,
                              .post = i % 2 ? scales : NULL,
                              .x = i == 0 ? x : singles[i % 2],
                              .z = CASES[_i].restarts ? x : NULL,
                              .y = singles[1 - i % 2]};
        ASSERT_OK(spg_operator_step(&prepared, &steps[i], &test_error));
        steps[i].x = x;
        steps[i].y = chained;
    }
    ck_assert_int_ge(spg_operator_longest_chain(&prepared, steps), count);
    ASSERT_OK(spg_operator_chain(&prepared, steps, count, &test_error));
    ck_assert(memcmp(spg_elements(chained), spg_elements(singles[count % 2]),
                     NODES * columns * spg_dtype_size(dtype)) == 0);
    spg_operator_release(&prepared);
    spg_tensor_release(x), spg_tensor_release(chained), spg_tensor_release(scales);
    spg_tensor_release(singles[0]), spg_tensor_release(singles[1]);
    spg_sparse_release(matrix), spg_graph_release(grid);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_chain_has_the_bits_of_single_steps, 0, SPG_COUNT_OF(CASES));
}
