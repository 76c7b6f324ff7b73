/* What the host asks of a GPU, and how it takes a refusal. Only the double can tell. */
#include "core/memory.h"
#include "formats/cuda/cuda.h"
#include "graph/model/graph.h"
#include "tests/gpu/double/double.h"
#include "tests/gpu/jobs.h"

#include <string.h>

static void finish(const job *of)
{
    spg_graph_release(of->graph);
    release_examples();
    ck_assert_int_eq(fake_gpu.live, 0);
}

static spg_status run_and_release(void *of)
{
    spg_tensor *result = NULL;
    const spg_status status = run_job(of, &result, &test_error);
    ck_assert((status == SPG_OK) == (result != NULL));
    spg_tensor_release(result);
    ck_assert_int_eq(fake_gpu.live, 0);
    return status;
}

/* Only a sparse product may get over a failure, by trying its other algorithm. */
START_TEST(each_failing_call_is_reported_and_leaks_nothing)
{
    job of = draw_job(_i, 8, 3, SPG_FLOAT64, false);
    const spg_tensor *expected = result_on(SPG_BACKEND_CUDA, &of);
    const int64_t live = spg_live_allocations();
    int64_t successes = 0;
    for (bool failed = true; failed; successes++) {
        spg_tensor *result = NULL;
        fake_gpu.calls_until_failure = successes;
        const spg_status status = run_job(&of, &result, &test_error);
        failed = fake_gpu.calls_until_failure < 0;
        if (status == SPG_OK) {
            ck_assert_msg(!failed || of.kind == SPGEMM, "failing call %" PRId64 " went unseen",
                          successes);
            ck_assert_mem_eq(spg_elements(result), spg_elements(expected), result->storage->bytes);
        } else {
            ck_assert_msg(failed && !result && strstr(test_error.message, "GPU"), "%s",
                          test_error.message);
        }
        spg_tensor_release(result);
        ck_assert_int_eq(fake_gpu.live, 0);
        ck_assert_int_eq(spg_live_allocations(), live);
    }
    ck_assert_int_gt(successes, 10);
    fake_gpu.calls_until_failure = -1;
    fake_gpu.starves_fast_spgemm = true;
    assert_survives_allocation_failures(run_and_release, &of);
    finish(&of);
}

START_TEST(more_iterations_copy_and_create_nothing_more)
{
    job of = draw_job(_i ? APPNP : PAGERANK, 400, 4, SPG_FLOAT64, true);
    of.iterations = 2;
    const size_t result_bytes = result_on(SPG_BACKEND_CUDA, &of)->storage->bytes;
    const fake_gpu_state few = fake_gpu;
    of.iterations = 9;
    result_on(SPG_BACKEND_CUDA, &of);
    ck_assert_int_eq(_i ? fake_gpu.spmms : fake_gpu.spmvs, 2 + 9);
    ck_assert_int_eq(fake_gpu.created, 2 * few.created);
    ck_assert_uint_eq(fake_gpu.bytes_in, 2 * few.bytes_in);
    if (of.kind == APPNP) {
        const size_t diagonals = 2 * sizeof(double) * 400;
        ck_assert_uint_eq(few.bytes_in,
                          spg_device_footprint(of.matrix, SPG_FLOAT64) + result_bytes + diagonals);
        ck_assert_uint_eq(fake_gpu.bytes_out, 2 * result_bytes);
    }
    finish(&of);
}

static void hear_blocks(const char *note, void *heard)
{
    *(bool *)heard |= strstr(note, "blocks of columns") != NULL;
}

START_TEST(wide_features_go_through_in_blocks_with_the_same_result)
{
    job of = draw_job(_i, 40, 37, SPG_FLOAT32, _i % 2);
    bool in_blocks = false;
    spg_set_note_callback(hear_blocks, &in_blocks);
    const spg_tensor *whole = result_on(SPG_BACKEND_CUDA, &of);
    ck_assert(!in_blocks);
    fake_gpu.capacity = 12000;
    ASSERT_SAME(result_on(SPG_BACKEND_CUDA, &of), whole);
    ck_assert(in_blocks);
    assert_survives_allocation_failures(run_and_release, &of);
    finish(&of);
}

START_TEST(a_graph_too_large_is_a_clear_error)
{
    job of = draw_job(APPNP, 400, 4, SPG_FLOAT32, true);
    const size_t graph_bytes = spg_device_footprint(of.matrix, SPG_FLOAT32);
    use_backend(SPG_BACKEND_CUDA);
    fake_gpu.capacity = graph_bytes - 1;
    ASSERT_FAILS(run_and_release(&of), SPG_ERROR_MEMORY, "MB on the GPU, which has");
    fake_gpu.capacity = graph_bytes + 4 * sizeof(float) * 400;
    ASSERT_FAILS(run_and_release(&of), SPG_ERROR_MEMORY, "even one column");
    finish(&of);
}

START_TEST(only_square_blocks_stay_blocks)
{
    job of = draw_job(BLOCK_SPMM, 12, 3, SPG_FLOAT32, true);
    const spg_tensor *by_squares = result_on(SPG_BACKEND_CUDA, &of);
    of.blocks = in_layout(of.matrix, SPG_LAYOUT_BSR, 2, 3);
    ASSERT_SAME(result_on(SPG_BACKEND_CUDA, &of), by_squares);
    ck_assert_int_eq(fake_gpu.spmms, 2);
    ck_assert_int_eq(fake_gpu.block_spmms, spg_gpu->cuda_major >= 13);
    finish(&of);
}

START_TEST(a_starved_sparse_product_turns_frugal)
{
    const job of = draw_job(SPGEMM, 12, 1, SPG_FLOAT32, true);
    const spg_tensor *fast = result_on(SPG_BACKEND_CUDA, &of);
    ck_assert_int_eq(fake_gpu.frugal_spgemms, 0);
    fake_gpu.starves_fast_spgemm = true;
    ASSERT_SAME(result_on(SPG_BACKEND_CUDA, &of), fast);
    ck_assert_int_eq(fake_gpu.frugal_spgemms, 1);
    finish(&of);
}

START_TEST(auto_leaves_the_gpu_alone_for_operands_on_the_host)
{
    const job of = draw_job(APPNP, 400, 4, SPG_FLOAT32, true);
    result_on(SPG_BACKEND_AUTO, &of);
    ck_assert_msg(spg_last_backend() == SPG_BACKEND_NATIVE && !spg_gpu, "the plug-in was loaded");
    result_on(SPG_BACKEND_CUDA, &of);
    result_on(SPG_BACKEND_AUTO, &of);
    ck_assert_int_eq(spg_last_backend(), SPG_BACKEND_NATIVE);
    finish(&of);
}

static void assert_unusable(const char *words)
{
    ASSERT_FAILS(spg_set_backend(SPG_BACKEND_CUDA, &test_error), SPG_ERROR_UNAVAILABLE, words);
}

START_TEST(what_is_missing_is_named)
{
    fake_gpu.current_device = 1;
    assert_unusable("this thread is on device 1");
    fake_gpu.devices = 0;
    assert_unusable("finds no CUDA device");
    fake_gpu.driver_version = 11080;
    assert_unusable("driver is for CUDA 11.8");
    fake_gpu.driver_version = 0;
    assert_unusable("there is no NVIDIA driver");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_failing_call_is_reported_and_leaks_nothing, 0, JOB_COUNT);
    tcase_add_loop_test(tests, more_iterations_copy_and_create_nothing_more, 0, 2);
    tcase_add_loop_test(tests, wide_features_go_through_in_blocks_with_the_same_result, SGC,
                        AGGREGATE + 1);
    tcase_add_test(tests, a_graph_too_large_is_a_clear_error);
    tcase_add_test(tests, only_square_blocks_stay_blocks);
    tcase_add_test(tests, a_starved_sparse_product_turns_frugal);
    tcase_add_test(tests, auto_leaves_the_gpu_alone_for_operands_on_the_host);
    tcase_add_test(tests, what_is_missing_is_named);
}
