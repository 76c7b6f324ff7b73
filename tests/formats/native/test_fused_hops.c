/* Fused hops in strips give the bits of one step after another. */
#include "core/context.h"
#include "formats/backend/backend.h"
#include "formats/native/describe.h"
#include "formats/native/native.h"
#include "tests/support/support.h"

#include <spargo/generate.h>

#include <string.h>

enum {
    SCALE = 17,
    NODES = 1 << SCALE
};

typedef struct example {
    int columns;
    spg_dtype dtype;
    int count, threads;
    enum {
        PLAIN,
        RESTARTING,
        OVERWRITING
    } manner;
    bool wide;
} example;

static const example EXAMPLES[] = {
    {64, SPG_FLOAT32, 2, 2, PLAIN, false},
    {67, SPG_FLOAT32, 3, 3, OVERWRITING, true},
    {85, SPG_FLOAT32, 2, 1, RESTARTING, false},
    {37, SPG_FLOAT64, 3, 2, RESTARTING, false},
};

static spg_tensor *draw(spg_dtype dtype, int64_t columns, uint64_t seed)
{
    spg_tensor *operand;
    ASSERT_OK(spg_rand(dtype, columns > 0 ? 2 : 1, (int64_t[]){NODES, columns}, seed, &operand,
                       &test_error));
    return operand;
}

static spg_sparse *make_matrix(const example *of)
{
    spg_graph *graph;
    spg_sparse *matrix;
    spg_narrow_index_limit = of->wide ? 0 : INT32_MAX;
    ASSERT_OK(spg_generate_kronecker(SCALE, 8, 1, &graph, &test_error));
    ASSERT_OK(spg_matrix_transpose(adjacency_of(graph), &matrix, &test_error));
    spg_graph_release(graph);
    return matrix;
}

START_TEST(fused_hops_have_the_bits_of_single_steps)
{
    const example *own = &EXAMPLES[_i];
    const spg_dtype dtype = own->dtype;
    spg_operator prepared;
    spg_smallest_uncached = 0;
    spg_set_num_threads(own->threads);
    spg_sparse *matrix = make_matrix(own);
    ASSERT_OK(spg_operator_prepare(matrix, dtype, &prepared, &test_error));
    spg_tensor *x = draw(dtype, own->columns, 1), *scales = draw(dtype, 0, 3);
    spg_tensor *fused =
        own->manner == OVERWRITING ? spg_tensor_retain(x) : draw(dtype, own->columns, 2);
    spg_tensor *singles[] = {draw(dtype, own->columns, 4), draw(dtype, own->columns, 5)};

    spg_step steps[SPG_MOST_FUSED_HOPS];
    for (int i = 0; i < own->count; i++) {
        steps[i] = (spg_step){.scale = 1 - 0.1 * i,
                              .z_scale = 0.1,
                              .left = scales,
                              .loops = scales,
                              .right = i % 2 ? NULL : scales,
                              .post = i % 2 ? scales : NULL,
                              .x = i == 0 ? x : singles[i % 2],
                              .z = own->manner == RESTARTING ? x : NULL,
                              .y = singles[1 - i % 2]};
        ASSERT_OK(spg_operator_step(&prepared, &steps[i], &test_error));
        steps[i].x = x;
        steps[i].y = fused;
    }
    ck_assert(spg_native_is_scattered(&prepared));
    ASSERT_OK(spg_native_fused_hops(&prepared, steps, own->count, &test_error));
    ck_assert(memcmp(spg_elements(fused), spg_elements(singles[own->count % 2]),
                     NODES * spg_row_bytes(x)) == 0);
    spg_operator_release(&prepared);
    spg_tensor_release(x), spg_tensor_release(fused), spg_tensor_release(scales);
    spg_tensor_release(singles[0]), spg_tensor_release(singles[1]);
    spg_sparse_release(matrix);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, fused_hops_have_the_bits_of_single_steps, 0, SPG_COUNT_OF(EXAMPLES));
}
