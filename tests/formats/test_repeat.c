/* Repeated steps: a wavefront gives the bits of one step after another. */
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
    spg_dtype dtype;
    int64_t columns, count;
    int threads;
    bool wide, restarts, consumes_x;
} CASES[] = {
    {SPG_FLOAT32, 16, 4, 1, false, false, false}, {SPG_FLOAT32, 16, 2, 3, false, true, false},
    {SPG_FLOAT32, 21, 11, 2, true, false, true},  {SPG_FLOAT64, 5, 17, 7, false, true, false},
    {SPG_FLOAT64, 9, 3, 2, false, false, true},
};

static spg_tensor *draw(spg_dtype dtype, int64_t columns, uint64_t seed)
{
    spg_tensor *operand;
    ASSERT_OK(spg_rand(dtype, columns > 0 ? 2 : 1, (int64_t[]){NODES, columns}, seed, &operand,
                       &test_error));
    return operand;
}

static spg_tensor *repeat_on(const spg_backend_table *backend, const spg_sparse *matrix, int which)
{
    const spg_dtype dtype = CASES[which].dtype;
    spg_tensor *x = draw(dtype, CASES[which].columns, 1), *y = draw(dtype, CASES[which].columns, 2);
    spg_tensor *left = draw(dtype, 0, 3), *right = draw(dtype, 0, 4);
    const spg_step step = {.scale = 0.9,
                           .z_scale = 0.1,
                           .left = left,
                           .loops = left,
                           .right = right,
                           .x = x,
                           .z = CASES[which].restarts ? x : NULL,
                           .y = y};
    spg_operator prepared;
    ASSERT_OK(spg_operator_prepare_on(backend, matrix, dtype, &prepared, &test_error));
    ck_assert(!backend->chain || backend->longest_chain(&prepared, &step) > 1);
    ASSERT_OK(spg_operator_repeat(&prepared, &step, CASES[which].count,
                                  CASES[which].consumes_x && backend->chain, &test_error));
    spg_operator_release(&prepared);
    spg_tensor_release(x), spg_tensor_release(left), spg_tensor_release(right);
    return y;
}

START_TEST(a_chain_has_the_bits_of_single_steps)
{
    spg_graph *grid;
    spg_sparse *matrix;
    spg_narrow_index_limit = CASES[_i].wide ? 0 : INT32_MAX;
    spg_set_num_threads(CASES[_i].threads);
    ASSERT_OK(spg_generate_grid(GRID_ROWS, GRID_COLUMNS, &grid, &test_error));
    ASSERT_OK(spg_matrix_transpose(adjacency_of(grid), &matrix, &test_error));
    const spg_backend_table *native = spg_backend_for(SPG_BACKEND_NATIVE);
    spg_backend_table unchained = *native;
    unchained.chain = NULL;
    spg_tensor *chained = repeat_on(native, matrix, _i),
               *single = repeat_on(&unchained, matrix, _i);
    ck_assert(memcmp(spg_elements(chained), spg_elements(single),
                     spg_tensor_numel(single) * spg_dtype_size(single->dtype)) == 0);
    spg_tensor_release(chained), spg_tensor_release(single);
    spg_sparse_release(matrix), spg_graph_release(grid);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_chain_has_the_bits_of_single_steps, 0, SPG_COUNT_OF(CASES));
}
