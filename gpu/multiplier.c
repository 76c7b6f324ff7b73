#include "gpu/multiplier.h"

static const cusparseOperation_t AS_IT_IS = CUSPARSE_OPERATION_NON_TRANSPOSE;

/* The SpMV algorithm that gives the same bits on every run, so that equal ranks keep their
 * order. */
static const cusparseSpMVAlg_t SPMV_ALGORITHM = CUSPARSE_SPMV_CSR_ALG2;

/* For CSR, the SpMM algorithm that is meant for row-major operands. */
static cusparseSpMMAlg_t spmm_algorithm(const spg_gpu_matrix *a)
{
    return a->block > 1 ? CUSPARSE_SPMM_ALG_DEFAULT : CUSPARSE_SPMM_CSR_ALG2;
}

spg_status spg_factor_prepare(spg_gpu_factor *factor, const spg_gpu_matrix *matrix,
                              spg_error *error)
{
    spg_gpu_matrix valued = *matrix;
    if (!matrix->values) {
        SPG_TRY(
            spg_gpu_reserve(&factor->ones, spg_gpu_bytes(matrix->dtype, matrix->entries), error));
        valued.values = factor->ones.data;
        const spg_cell_job fill = {.kernel = SPG_CELLS_ONES,
                                   .rows = matrix->entries,
                                   .a.dtype = matrix->dtype,
                                   .step = {.columns = 1, .y = {valued.values, 1}}};
        SPG_TRY(spg_cuda_status(spg_launch_cells(&fill), "fill in weights", error));
    }
    return spg_describe_sparse(&valued, &factor->descriptor, error);
}

void spg_factor_release(spg_gpu_factor *factor)
{
    spg_forget_sparse(factor->descriptor);
    spg_gpu_release(factor->ones.data);
}

static void forget_operands(spg_multiplier *self)
{
    spg_forget_vector(self->x_vector);
    spg_forget_vector(self->y_vector);
    spg_forget_dense(self->x_matrix);
    spg_forget_dense(self->y_matrix);
    self->x_vector = self->y_vector = NULL;
    self->x_matrix = self->y_matrix = NULL;
}

static spg_status plan_spmv(spg_multiplier *self, void *x, void *y, spg_error *error)
{
    size_t bytes;
    const spg_gpu_number number = spg_gpu_number_of(self->a.dtype);
    SPG_TRY(spg_describe_vector(x, self->a.dtype, self->a.columns, &self->x_vector, error));
    SPG_TRY(spg_describe_vector(y, self->a.dtype, self->a.rows, &self->y_vector, error));
    SPG_TRY(spg_cusparse_status(cusparseSpMV_bufferSize(self->handle, AS_IT_IS, number.one,
                                                        self->factor.descriptor, self->x_vector,
                                                        number.zero, self->y_vector, number.type,
                                                        SPMV_ALGORITHM, &bytes),
                                "plan SpMV", error));
    return spg_gpu_reserve(&self->workspace, bytes, error);
}

static spg_status run_spmv(const spg_multiplier *self, void *x, void *y, spg_error *error)
{
    const spg_gpu_number number = spg_gpu_number_of(self->a.dtype);
    SPG_TRY(spg_cusparse_status(cusparseDnVecSetValues(self->x_vector, x), "take X", error));
    SPG_TRY(spg_cusparse_status(cusparseDnVecSetValues(self->y_vector, y), "take Y", error));
    return spg_cusparse_status(cusparseSpMV(self->handle, AS_IT_IS, number.one,
                                            self->factor.descriptor, self->x_vector, number.zero,
                                            self->y_vector, number.type, SPMV_ALGORITHM,
                                            self->workspace.data),
                               "run SpMV", error);
}

static spg_status plan_spmm(spg_multiplier *self, void *x, void *y, spg_error *error)
{
    size_t bytes;
    const spg_gpu_matrix *a = &self->a;
    const spg_gpu_number number = spg_gpu_number_of(a->dtype);
    SPG_TRY(spg_describe_dense(x, a->dtype, a->columns, self->columns, &self->x_matrix, error));
    SPG_TRY(spg_describe_dense(y, a->dtype, a->rows, self->columns, &self->y_matrix, error));
    SPG_TRY(spg_cusparse_status(cusparseSpMM_bufferSize(self->handle, AS_IT_IS, AS_IT_IS,
                                                        number.one, self->factor.descriptor,
                                                        self->x_matrix, number.zero, self->y_matrix,
                                                        number.type, spmm_algorithm(a), &bytes),
                                "plan SpMM", error));
    return spg_gpu_reserve(&self->workspace, bytes, error);
}

static spg_status run_spmm(const spg_multiplier *self, void *x, void *y, spg_error *error)
{
    const spg_gpu_number number = spg_gpu_number_of(self->a.dtype);
    SPG_TRY(spg_cusparse_status(cusparseDnMatSetValues(self->x_matrix, x), "take X", error));
    SPG_TRY(spg_cusparse_status(cusparseDnMatSetValues(self->y_matrix, y), "take Y", error));
    return spg_cusparse_status(cusparseSpMM(self->handle, AS_IT_IS, AS_IT_IS, number.one,
                                            self->factor.descriptor, self->x_matrix, number.zero,
                                            self->y_matrix, number.type, spmm_algorithm(&self->a),
                                            self->workspace.data),
                               "run SpMM", error);
}

spg_status spg_multiplier_run(spg_multiplier *self, void *x, void *y, int64_t columns,
                              spg_error *error)
{
    /* SpMV takes BSR only from CUDA 13.0 Update 1 on. */
    const bool by_vector = columns == 1 && self->a.block == 1;
    if (!self->handle) {
        SPG_TRY(spg_cusparse_status(cusparseCreate(&self->handle), "start cuSPARSE", error));
        SPG_TRY(spg_factor_prepare(&self->factor, &self->a, error));
    }
    if (self->columns != columns) {
        forget_operands(self);
        self->columns = columns;
        SPG_TRY((by_vector ? plan_spmv : plan_spmm)(self, x, y, error));
    }
    SPG_TRY(spg_gpu_clear(y, spg_gpu_bytes(self->a.dtype, self->a.rows * columns), error));
    return (by_vector ? run_spmv : run_spmm)(self, x, y, error);
}

void spg_multiplier_release(spg_multiplier *self)
{
    forget_operands(self);
    spg_factor_release(&self->factor);
    spg_gpu_release(self->workspace.data);
    spg_forget_handle(self->handle);
}
