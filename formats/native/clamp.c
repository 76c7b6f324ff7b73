/* The end of the fused step for any back end on the host: the clamp and the reset. */
#include "formats/native/native.h"

#include "dense/reals.h"

void spg_clamp_and_reset_rows(const spg_step *step, int64_t first_row, int64_t end_row)
{
    if (!step->clamps && !step->reset)
        return;
    const spg_dtype dtype = step->y->dtype;
    const int64_t columns = spg_columns_of(step->y);
    void *y = spg_elements(step->y);
    const void *reset = step->reset ? spg_elements(step->reset) : NULL;
    for (int64_t row = first_row; row < end_row; row++) {
        for (int64_t column = 0; column < columns; column++) {
            const int64_t cell = row * spg_stride_of(step->y, 0) + column;
            const double known =
                reset ? spg_real_at(reset, dtype, row * spg_stride_of(step->reset, 0) + column)
                      : NAN;
            const double value = spg_real_at(y, dtype, cell);
            if (!isnan(known))
                spg_set_real(y, dtype, cell, known);
            else if (step->clamps && (value < step->lowest || value > step->highest))
                spg_set_real(y, dtype, cell, value < step->lowest ? step->lowest : step->highest);
        }
    }
}
