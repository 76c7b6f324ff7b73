#include "tests/dense/samples.h"

#include <string.h>

static void expect_text(const spg_tensor *tensor, const char *expected)
{
    char text[2048];
    size_t length;
    ASSERT_OK(spg_tensor_format(tensor, text, sizeof text, &length, &test_error));
    ck_assert_str_eq(text, expected);
    ck_assert_uint_eq(length, strlen(expected));
}

static spg_tensor *counting(spg_dtype dtype, int64_t count)
{
    return MADE(spg_arange, dtype, spg_integer(0), spg_integer(count), spg_integer(1));
}

START_TEST(one_notation_serves_all_elements)
{
    expect_text(VECTOR(SPG_FLOAT32, 1, -NAN, INFINITY), "tensor([1., nan, inf])");
    expect_text(VECTOR(SPG_FLOAT32, -INFINITY, 1.5), "tensor([  -inf, 1.5000])");
    expect_text(VECTOR(SPG_FLOAT32, 1, 2000), "tensor([1.0000e+00, 2.0000e+03])");
    expect_text(VECTOR(SPG_FLOAT32, 1e-5), "tensor([1.0000e-05])");
    expect_text(VECTOR(SPG_FLOAT32, 0, -0.0), "tensor([0., -0.])");
    expect_text(VECTOR(SPG_BOOL, 1, 0), "tensor([ True, False])");
    expect_text(MADE(spg_tensor_copy_from, ((float[]){1, 2, -3.5f, -10}), SPG_COMPLEX64, SHAPE(2)),
                "tensor([ 1.0000+2.j, -3.5000-10.j])");
}
END_TEST

START_TEST(what_the_elements_do_not_show_is_named)
{
    expect_text(MADE(spg_number, spg_real(2.5)), "tensor(2.5000, dtype=spargo.float64)");
    expect_text(counting(SPG_FLOAT32, 0), "tensor([])");
    expect_text(counting(SPG_INT64, 0), "tensor([], dtype=spargo.int64)");
    expect_text(MADE(spg_eye, SPG_BOOL, 0, 2), "tensor([], size=(0, 2), dtype=spargo.bool)");
}
END_TEST

START_TEST(long_lines_wrap)
{
    expect_text(counting(SPG_FLOAT16, 26),
                "tensor([ 0.,  1.,  2.,  3.,  4.,  5.,  6.,  7.,  8.,  9., 10., 11., 12., 13.,\n"
                "        14., 15., 16., 17., 18., 19., 20., 21., 22., 23., 24., 25.],\n"
                "       dtype=spargo.float16)");
}
END_TEST

START_TEST(large_tensors_show_their_edges)
{
    expect_text(MADE(spg_view, counting(SPG_INT64, 1200), SHAPE(2, 1, 600)),
                "tensor([[[   0,    1,    2,  ...,  597,  598,  599]],\n"
                "\n"
                "        [[ 600,  601,  602,  ..., 1197, 1198, 1199]]])");
    expect_text(MADE(spg_expand, counting(SPG_INT64, 2), SHAPE(1000000000000, 2)),
                "tensor([[0, 1],\n        [0, 1],\n        [0, 1],\n        ...,\n"
                "        [0, 1],\n        [0, 1],\n        [0, 1]])");
}
END_TEST

START_TEST(a_short_buffer_gets_the_beginning)
{
    char text[10];
    size_t length;
    ASSERT_OK(spg_tensor_format(counting(SPG_INT64, 3), NULL, 0, &length, &test_error));
    ck_assert_uint_eq(length, strlen("tensor([0, 1, 2])"));
    ASSERT_OK(spg_tensor_format(counting(SPG_INT64, 3), text, sizeof text, NULL, &test_error));
    ck_assert_str_eq(text, "tensor([0");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_slots);
    tcase_add_test(tests, one_notation_serves_all_elements);
    tcase_add_test(tests, what_the_elements_do_not_show_is_named);
    tcase_add_test(tests, long_lines_wrap);
    tcase_add_test(tests, large_tensors_show_their_edges);
    tcase_add_test(tests, a_short_buffer_gets_the_beginning);
}
