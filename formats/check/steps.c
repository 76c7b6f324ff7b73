/* The fused step against its definition. */
#include "formats/check/check.h"

#include "core/error.h"
#include "dense/reals.h"

#include <complex.h>

static double element_or(const spg_tensor *operand, int64_t row, int64_t column, double absent)
{
    return operand ? creal(spg_fixture_element(operand, row, column)) : absent;
}

static double by_definition(const spg_sparse *matrix, const spg_step *step, int64_t row,
                            int64_t column)
{
    const spg_csr csr = spg_csr_of(matrix);
    const int64_t begin = spg_row_start(&csr, row), end = spg_row_start(&csr, row + 1);
    double folded = 0;
    for (int64_t entry = begin; entry < end; entry++) {
        const int64_t j = spg_column_at(&csr, entry);
        const double term = element_or(matrix->values, entry, 0, 1) *
                            element_or(step->right, j, 0, 1) * element_or(step->x, j, column, 0);
        folded = entry == begin                    ? term
                 : step->reduce == SPG_REDUCE_AMAX ? fmax(folded, term)
                 : step->reduce == SPG_REDUCE_AMIN ? fmin(folded, term)
                                                   : folded + term;
    }
    if (step->reduce == SPG_REDUCE_MEAN && end > begin)
        folded /= (double)(end - begin);
    if (step->loops)
        folded += element_or(step->loops, row, 0, 0) * element_or(step->right, row, 0, 1) *
                  element_or(step->x, row, column, 0);
    const double y = element_or(step->post, row, 0, 1) *
                     (step->scale * element_or(step->left, row, 0, 1) * folded +
                      step->z_scale * element_or(step->z, row, column, 0));
    const double known = element_or(step->reset, row, column, NAN);
    return !isnan(known) ? known : step->clamps ? fmin(fmax(y, step->lowest), step->highest) : y;
}

enum operand {
    X,
    Y,
    Z,
    RESTART, /* one row, repeated */
    RESET,   /* two cells in three are NaN */
    LEFT,
    LOOPS,
    RIGHT,
    POST,
    OPERAND_COUNT
};

static spg_status make_operand(const spg_fixture *fixture, spg_dtype dtype, enum operand which,
                               spg_device device, spg_tensor **result, spg_error *error)
{
    const int64_t rows = which == X || which == RIGHT ? fixture->columns : fixture->rows;
    const int64_t columns = which >= LEFT ? 1 : fixture->features;
    const int64_t gap = which < LEFT && fixture->strided ? 3 : 0;
    const spg_geometry shown = {.dims = columns == 1 ? 1 : 2,
                                .shape = {rows, columns},
                                .strides = {which == RESTART ? 0 : columns + gap, 1}};
    spg_tensor *numbers, *moved = NULL;
    SPG_TRY(spg_fixture_numbers(dtype, rows, columns + gap, 2 + which, &numbers, error));
    for (int64_t cell = 0; which == RESET && cell < spg_tensor_numel(numbers); cell++)
        if (cell % 3 != 0)
            spg_set_real(spg_elements(numbers), dtype, cell, NAN);
    spg_status status = spg_tensor_to_device(numbers, device, &moved, error);
    if (status == SPG_OK)
        status = spg_tensor_alias(moved, &shown, result, error);
    spg_tensor_release(numbers);
    spg_tensor_release(moved);
    return status;
}

/* `model` is the same step with operands that the host can read. */
static spg_status check_step(const spg_operator *prepared, const spg_step *step,
                             const spg_step *model, spg_error *error)
{
    spg_status status = SPG_OK;
    spg_tensor *y;
    SPG_TRY(spg_operator_step(prepared, step, error));
    SPG_TRY(spg_tensor_to_device(step->y, SPG_DEVICE_CPU, &y, error));
    for (int64_t row = 0; row < spg_size_of(y, 0); row++)
        for (int64_t column = 0; column < spg_columns_of(y); column++)
            SPG_TRY_OR_CLEANUP(spg_fixture_compare(
                spg_fixture_element(y, row, column),
                by_definition(prepared->matrix, model, row, column), y->dtype, row, column, error));
cleanup:
    spg_tensor_release(y);
    return status;
}

enum {
    FORM_COUNT = 7
};

static spg_step step_in_form(int form, spg_tensor *const *of)
{
    const bool square = spg_size_of(of[X], 0) == spg_size_of(of[Y], 0);
    const spg_step forms[FORM_COUNT] = {
        {.reduce = SPG_REDUCE_SUM, .scale = 1},
        {.reduce = SPG_REDUCE_AMAX, .scale = 1},
        {.reduce = SPG_REDUCE_MEAN, .scale = 1, .left = of[LEFT]},
        {.reduce = SPG_REDUCE_AMIN, .scale = 2, .right = of[RIGHT]},
        {.reduce = SPG_REDUCE_SUM, .scale = 0.5, .z_scale = 2, .z = of[RESTART], .post = of[POST]},
        {.reduce = SPG_REDUCE_SUM,
         .scale = 0.75,
         .z_scale = 0.25,
         .left = of[LEFT],
         .loops = square ? of[LOOPS] : NULL,
         .right = of[RIGHT],
         .post = of[POST],
         .z = of[Z]},
        {.reduce = SPG_REDUCE_SUM,
         .scale = 1,
         .clamps = true,
         .lowest = -0.5,
         .highest = 1,
         .reset = of[RESET]},
    };
    spg_step step = forms[form];
    step.x = of[X];
    step.y = of[Y];
    return step;
}

/* One operator serves them all, so each step also shows that the last left it fit for use. */
static spg_status check_each_form(const spg_operator *prepared, spg_tensor *const *operands,
                                  spg_tensor *const *models, spg_error *error)
{
    for (int form = 0; form < FORM_COUNT; form++) {
        const spg_step step = step_in_form(form, operands), model = step_in_form(form, models);
        const spg_status status = check_step(prepared, &step, &model, error);
        if (status != SPG_OK) {
            spg_error_prefix(error, "fused step %d: ", form + 1);
            return status;
        }
    }
    return SPG_OK;
}

spg_status spg_check_steps(const spg_fixture *fixture, spg_dtype dtype, bool wide, spg_error *error)
{
    spg_status status;
    spg_sparse *matrix = NULL;
    spg_operator prepared = {0};
    spg_tensor *operands[OPERAND_COUNT] = {NULL}, *models[OPERAND_COUNT] = {NULL};
    SPG_TRY_OR_CLEANUP(spg_fixture_matrix(fixture, dtype, wide, &matrix, error));
    SPG_TRY_OR_CLEANUP(spg_operator_prepare(matrix, dtype, &prepared, error));
    const spg_device device = prepared.backend->memory->device;
    for (enum operand which = 0; which < OPERAND_COUNT; which++) {
        SPG_TRY_OR_CLEANUP(make_operand(fixture, dtype, which, device, &operands[which], error));
        SPG_TRY_OR_CLEANUP(
            make_operand(fixture, dtype, which, SPG_DEVICE_CPU, &models[which], error));
    }
    status = check_each_form(&prepared, operands, models, error);
cleanup:
    for (enum operand which = 0; which < OPERAND_COUNT; which++) {
        spg_tensor_release(operands[which]);
        spg_tensor_release(models[which]);
    }
    spg_operator_release(&prepared);
    spg_sparse_release(matrix);
    return status;
}
