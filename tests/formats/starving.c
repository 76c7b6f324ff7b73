#include "tests/formats/starving.h"

#include "tests/formats/examples.h"

typedef enum operation {
    CLONE,
    CONVERT,
    FROM_DENSE,
    ZEROS,
    TO_DTYPE,
    TRANSPOSE,
    RESHAPE,
    INDEX_SELECT,
    WITH_DIAGONAL,
    DROP_ZEROS,
    ADD,
    MUL,
    MUL_DENSE,
    MAP,
    REDUCE,
    SOFTMAX,
    MATMUL_SPARSE,
    SAMPLED_ADDMM,
    ADD_DENSE,
    DIAGONAL,
    RMATMUL,
    ADDMM,
    MATMUL_SEMIRING,
    BACKWARD,
    OPERATION_COUNT
} operation;

typedef struct job {
    operation operation;
    const spg_sparse *a, *b;
    const spg_tensor *x, *index, *one;
    spg_sparse_target target;
    spg_reduce reduce;
} job;

static spg_status make_sparse(const job *of, spg_sparse **result, spg_error *error)
{
    const spg_scalar two = spg_integer(2);
    switch (of->operation) {
        // clang-format off
    case CLONE: return spg_sparse_clone(of->a, result, error);
    case CONVERT: return spg_sparse_convert(of->a, &of->target, result, error);
    case FROM_DENSE: return spg_sparse_from_dense(of->x, &of->target, result, error);
    case ZEROS: return spg_sparse_zeros(SPG_BOOL, SHAPE(2, 2), NULL, result, error);
    case TO_DTYPE: return spg_sparse_to_dtype(of->a, SPG_INT8, result, error);
    case TRANSPOSE: return spg_sparse_transpose(of->a, 0, -1, result, error);
    case RESHAPE: return spg_sparse_reshape(of->a, SHAPE(2, -1), result, error);
    case INDEX_SELECT: return spg_sparse_index_select(of->a, 0, of->index, result, error);
    case WITH_DIAGONAL: return spg_sparse_with_diagonal(of->a, 0, of->one, result, error);
    case DROP_ZEROS: return spg_sparse_drop_zeros(of->a, result, error);
    case ADD: return spg_sparse_add(of->b, of->a, result, error);
    case MUL: return spg_sparse_mul(of->a, of->b, result, error);
    case MUL_DENSE: return spg_sparse_mul_dense(of->b, of->x, result, error);
    case MAP: return spg_sparse_map(of->a, spg_neg, result, error);
    case REDUCE: return spg_sparse_reduce(of->a, of->reduce, 1, (int[]){0}, false, result, error);
    case SOFTMAX: return spg_sparse_softmax(of->a, 0, result, error);
    case MATMUL_SPARSE: return spg_sparse_matmul_sparse(of->a, of->b, 0, result, error);
    default: return spg_sparse_sampled_addmm(of->b, of->x, of->x, two, two, result, error);
        // clang-format on
    }
}

static spg_status make_dense(const job *of, spg_sparse **other, spg_tensor **result,
                             spg_error *error)
{
    const spg_scalar two = spg_integer(2);
    const spg_semiring min_plus = SPG_SEMIRING_MIN_PLUS;
    const spg_tensor *x = of->x;
    switch (of->operation) {
        // clang-format off
    case ADD_DENSE: return spg_sparse_add_dense(of->a, x, result, error);
    case DIAGONAL: return spg_sparse_diagonal(of->a, 1, result, error);
    case RMATMUL: return spg_sparse_rmatmul(x, of->a, result, error);
    case ADDMM: return spg_sparse_addmm(x, of->a, x, two, two, result, error);
    case MATMUL_SEMIRING: return spg_sparse_matmul_semiring(of->a, x, min_plus, result, error);
    default: return spg_sparse_matmul_backward(of->b, x, of->reduce, x, other, result, error);
        // clang-format on
    }
}

static spg_status run_job(void *argument)
{
    const job *of = argument;
    spg_sparse *sparse = NULL;
    spg_tensor *dense = NULL;
    const spg_status status = of->operation < ADD_DENSE
                                  ? make_sparse(of, &sparse, &test_error)
                                  : make_dense(of, &sparse, &dense, &test_error);
    if (status != SPG_OK && (sparse || dense))
        ck_abort_msg("operation %d failed, but wrote a result", (int)of->operation);
    spg_sparse_release(sparse);
    spg_tensor_release(dense);
    return status;
}

void assert_operations_survive_allocation_failures(int trials)
{
    const spg_geometry matrix = {.dims = 2, .shape = {4, 4}},
                       batch = {.dims = 3, .shape = {2, 4, 4}};
    for (int trial = 0; start_trial(trial, trials); trial++) {
        const spg_geometry shape = trial % 3 == 0 ? batch : matrix;
        const spg_dtype dtype = trial % 2 ? SPG_FLOAT16 : SPG_FLOAT64;
        job of = {.index = INT64S(1, 0, 1), .one = FLOATS(1)};
        of.reduce = trial % 4 == 0 ? SPG_REDUCE_SUM : (spg_reduce)(SPG_REDUCE_PROD + trial % 4);
        of.a = draw_sparse(dtype, shape);
        of.b = draw_sparse(dtype, matrix);
        of.x = draw_dense(dtype, shape);
        of.target = draw_target(shape);
        for (of.operation = 0; of.operation < OPERATION_COUNT; of.operation++)
            if (of.operation != CONVERT || of.target.layout != of.a->form.layout)
                assert_survives_allocation_failures(run_job, &of);
    }
}
