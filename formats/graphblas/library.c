#include "formats/graphblas/library.h"

#include "core/context.h"
#include "core/dtype.h"
#include "core/error.h"
#include "core/loader.h"

spg_graphblas_api spg_grb;

typedef struct fold {
    const GrB_Monoid *monoid;
    const GrB_BinaryOp *operation;
} fold;

/* The built-in objects of each working dtype. */
static struct objects {
    const GrB_Type *type;
    const GrB_BinaryOp *times, *second;
    fold sum, maximum, minimum;
} objects[SPG_DTYPE_COUNT];

// clang-format off
#define REAL_SYMBOLS(dtype, suffix)                             \
    {"GrB_" suffix, &objects[dtype].type},                      \
    {"GrB_TIMES_" suffix, &objects[dtype].times},               \
    {"GrB_SECOND_" suffix, &objects[dtype].second},             \
    {"GrB_PLUS_" suffix, &objects[dtype].sum.operation},        \
    {"GrB_MAX_" suffix, &objects[dtype].maximum.operation},     \
    {"GrB_MIN_" suffix, &objects[dtype].minimum.operation},     \
    {"GrB_PLUS_MONOID_" suffix, &objects[dtype].sum.monoid},    \
    {"GrB_MAX_MONOID_" suffix, &objects[dtype].maximum.monoid}, \
    {"GrB_MIN_MONOID_" suffix, &objects[dtype].minimum.monoid}
// clang-format on

static const spg_symbol SYMBOLS[] = {
    {"GrB_init", &spg_grb.init},
    {"GxB_Global_Option_get_INT32", &spg_grb.get_option},
    {"GxB_Global_Option_set_INT32", &spg_grb.set_option},
    {"GrB_Matrix_new", &spg_grb.new_matrix},
    {"GrB_Matrix_free", &spg_grb.free_matrix},
    {"GrB_Semiring_new", &spg_grb.new_semiring},
    {"GrB_Semiring_free", &spg_grb.free_semiring},
    {"GrB_Matrix_assign_FP64", &spg_grb.assign},
    {"GrB_mxm", &spg_grb.mxm},
    {"GxB_Matrix_pack_CSR", &spg_grb.pack_csr},
    {"GxB_Matrix_unpack_CSR", &spg_grb.unpack_csr},
    {"GxB_Matrix_pack_FullR", &spg_grb.pack_rows},
    {"GxB_Matrix_unpack_FullR", &spg_grb.unpack_rows},
    {"GxB_Matrix_pack_FullC", &spg_grb.pack_columns},
    {"GxB_Matrix_unpack_FullC", &spg_grb.unpack_columns},
    {"GrB_ALL", &spg_grb.all},
    {"GrB_DESC_ST1", &spg_grb.structure_and_transpose},
    REAL_SYMBOLS(SPG_INT64, "INT64"),
    REAL_SYMBOLS(SPG_FLOAT32, "FP32"),
    REAL_SYMBOLS(SPG_FLOAT64, "FP64"),
    {"GxB_FC64", &objects[SPG_COMPLEX128].type},
    {"GxB_TIMES_FC64", &objects[SPG_COMPLEX128].times},
    {"GxB_SECOND_FC64", &objects[SPG_COMPLEX128].second},
    {"GxB_PLUS_FC64", &objects[SPG_COMPLEX128].sum.operation},
    {"GxB_PLUS_FC64_MONOID", &objects[SPG_COMPLEX128].sum.monoid},
};

spg_status spg_grb_status(GrB_Info info, spg_error *error)
{
    if (info == GrB_SUCCESS)
        return SPG_OK;
    if (info == GrB_OUT_OF_MEMORY)
        return SPG_FAIL(error, SPG_ERROR_MEMORY, "GraphBLAS ran out of memory");
    return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE,
                    "GraphBLAS failed with code %d; the native back end does the same work",
                    (int)info);
}

/* A process may initialise GraphBLAS only once, and the program around us may have done so. Until
 * someone has, every call panics. */
static spg_status start(spg_error *error)
{
    int32_t mode;
    if (spg_grb.get_option(GxB_MODE, &mode) != GrB_PANIC)
        return SPG_OK;
    SPG_TRY(spg_grb_status(spg_grb.init(GrB_NONBLOCKING), error));
#if GxB_IMPLEMENTATION_MAJOR >= 8
    /* Compiling kernels at run time fails wherever the packager's compiler is absent. */
    SPG_TRY(spg_grb_status(spg_grb.set_option(GxB_JIT_C_CONTROL, GxB_JIT_RUN), error));
#endif
    return SPG_OK;
}

spg_status spg_graphblas_open(spg_error *error)
{
    static spg_library library = {.soname = SPG_GRAPHBLAS_SONAME,
                                  .package = "SuiteSparse:GraphBLAS (libgraphblas-dev)",
                                  .symbols = SYMBOLS,
                                  .symbol_count = SPG_COUNT_OF(SYMBOLS),
                                  .start = start};
    return spg_library_load(&library, error);
}

spg_status spg_grb_new(spg_dtype dtype, int64_t rows, int64_t columns, GrB_Matrix *matrix,
                       spg_error *error)
{
    return spg_grb_status(spg_grb.new_matrix(matrix, *objects[dtype].type, rows, columns), error);
}

void spg_grb_free(GrB_Matrix *matrix)
{
    if (*matrix)
        spg_grb.free_matrix(matrix);
}

spg_status spg_grb_multiply(const spg_grb_product *product, spg_error *error)
{
    const struct objects *of = &objects[product->dtype];
    const fold by = product->algebra.reduce == SPG_REDUCE_AMAX   ? of->maximum
                    : product->algebra.reduce == SPG_REDUCE_AMIN ? of->minimum
                                                                 : of->sum;
    const GrB_BinaryOp *term = product->algebra.adds   ? of->sum.operation
                               : product->a_is_pattern ? of->second
                                                       : of->times;
    GrB_Semiring semiring;
    int32_t threads_before;
    SPG_TRY(spg_grb_status(spg_grb.get_option(GxB_GLOBAL_NTHREADS, &threads_before), error));
    SPG_TRY(spg_grb_status(spg_grb.new_semiring(&semiring, *by.monoid, *term), error));

    /* The setting belongs to the whole process, so it is put back for GraphBLAS's other users. */
    spg_grb.set_option(GxB_GLOBAL_NTHREADS, spg_get_num_threads());
    const GrB_Info info = spg_grb.mxm(
        product->c, product->mask, product->accumulates ? *by.operation : NULL, semiring,
        product->a, product->b, product->mask ? *spg_grb.structure_and_transpose : NULL);
    spg_grb.set_option(GxB_GLOBAL_NTHREADS, threads_before);
    spg_grb.free_semiring(&semiring);
    return spg_grb_status(info, error);
}
