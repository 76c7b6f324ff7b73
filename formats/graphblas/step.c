/* The fused step on GraphBLAS. GraphBLAS reads A and X in place, and accumulates A·X into a matrix
 * that the operator keeps. The epilogue in step.inc then makes Y from that. */
#include "formats/graphblas/graphblas.h"

#include "core/context.h"
#include "core/error.h"
#include "core/half.h"
#include "core/memory.h"
#include "formats/graphblas/borrowed.h"
#include "formats/native/native.h"

#include <math.h>
#include <string.h>

enum {
    /* GraphBLAS keeps one running sum for a row, whose rounding error grows with the row's length.
     */
    LONGEST_FLOAT32_SUM = 256,
    COLUMNS_PER_SUM = 64
};

typedef struct passes {
    bool (*scale_rows)(const spg_step *step, spg_tensor *source);
    bool (*has_finite_values)(const spg_csr *csr);
    void (*finish)(const spg_csr *csr, const spg_step *step, const spg_tensor *source,
                   bool may_hide_nans, void *sums);
} passes;

#define REAL float
#define KIND f32
#include "formats/graphblas/step.inc"

#define REAL double
#define KIND f64
#include "formats/graphblas/step.inc"

typedef struct graphblas_state {
    spg_borrowed_matrix matrix;
    spg_accumulator sums; /* zero between steps */
    spg_tensor *scaled;   /* room for diag(right) · X, or for an X with gaps between its rows */
} graphblas_state;

static spg_status make_room(graphblas_state *state, const spg_step *step, bool for_scaled,
                            spg_error *error)
{
    const spg_dtype dtype = step->y->dtype;
    const int64_t columns = spg_columns_of(step->y);
    if (!state->sums.elements || state->sums.columns != columns) {
        spg_tensor_release(state->scaled);
        state->scaled = NULL;
        SPG_TRY(
            spg_accumulator_reset(&state->sums, dtype, spg_size_of(step->y, 0), columns, error));
    }
    if (!for_scaled || state->scaled)
        return SPG_OK;
    return spg_empty_matrix(dtype, spg_size_of(step->x, 0), columns, &state->scaled, error);
}

static spg_status graphblas_step(const spg_operator *prepared, const spg_step *step,
                                 spg_error *error)
{
    graphblas_state *state = prepared->state;
    const passes *pass = step->y->dtype == SPG_FLOAT32 ? &PASSES_f32 : &PASSES_f64;
    const spg_csr csr = spg_csr_of(prepared->matrix);
    const bool selects = step->reduce == SPG_REDUCE_AMAX || step->reduce == SPG_REDUCE_AMIN;
    const bool in_place = !step->right && spg_tensor_is_contiguous(step->x);
    SPG_TRY(make_room(state, step, !in_place, error));

    const spg_tensor *source = in_place ? step->x : state->scaled;
    bool finite = true;
    if (selects || !in_place)
        finite = pass->scale_rows(step, in_place ? NULL : state->scaled);
    SPG_TRY(spg_accumulate_terms(&state->sums, &state->matrix, source,
                                 (spg_algebra){.reduce = step->reduce}, error));
    pass->finish(&csr, step, source, selects && !(finite && pass->has_finite_values(&csr)),
                 state->sums.elements);
    return SPG_OK;
}

static spg_status graphblas_prepare(spg_operator *prepared, spg_error *error)
{
    graphblas_state *state = prepared->state = spg_alloc_zeroed(1, sizeof *state);
    return state ? spg_borrow_sparse(prepared->matrix, &state->matrix, error)
                 : spg_out_of_memory(error);
}

static void graphblas_release(void *opaque)
{
    graphblas_state *state = opaque;
    spg_borrowed_release(&state->matrix);
    spg_accumulator_release(&state->sums);
    spg_tensor_release(state->scaled);
    spg_free(state);
}

static bool graphblas_supports(spg_dtype dtype, spg_reduce reduce)
{
    return !spg_is_half(dtype) && SPG_NATIVE_BACKEND.supports(dtype, reduce);
}

const spg_backend_table SPG_GRAPHBLAS_BACKEND = {
    .id = SPG_BACKEND_GRAPHBLAS,
    .memory = &SPG_HOST_MEMORY,
    .open = spg_graphblas_open,
    .supports = graphblas_supports,
    .prepare = graphblas_prepare,
    .release = graphblas_release,
    .step = graphblas_step,
    .vectors = &SPG_HOST_VECTORS,
    .products = &SPG_GRAPHBLAS_PRODUCTS,
};
