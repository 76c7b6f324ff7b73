/* The scaling before GraphBLAS's SpMM and the epilogue after it, for the type REAL with the suffix
 * KIND. */

#define NAME(name) SPG_JOIN(name, KIND)

SPG_INLINE REAL NAME(entry_or)(const spg_tensor *diagonal, int64_t row, REAL absent)
{
    return diagonal ? ((const REAL *)diagonal->storage->data)[diagonal->geometry.offset + row]
                    : absent;
}

SPG_INLINE REAL *NAME(row_of)(const spg_tensor *operand, int64_t row)
{
    return (REAL *)operand->storage->data + operand->geometry.offset +
           row * spg_stride_of(operand, 0);
}

/* source = diag(right) · X. Returns whether all of it is finite; a NULL `source` only asks that. */
static bool NAME(scale_rows)(const spg_step *step, spg_tensor *source)
{
    const int64_t rows = spg_size_of(step->x, 0), columns = spg_columns_of(step->x);
    int unbounded = 0;
#pragma omp parallel for num_threads(spg_threads_for(rows *columns)) reduction(| : unbounded)
    for (int64_t row = 0; row < rows; row++) {
        const REAL *x = NAME(row_of)(step->x, row), right = NAME(entry_or)(step->right, row, 1);
        REAL *scaled = source ? NAME(row_of)(source, row) : NULL;
        for (int64_t c = 0; c < columns; c++) {
            unbounded |= !isfinite(right * x[c]);
            if (scaled)
                scaled[c] = right * x[c];
        }
    }
    return !unbounded;
}

static bool NAME(has_finite_values)(const spg_csr *csr)
{
    const REAL *values = csr->values;
    int unbounded = 0;
    for (int64_t entry = 0; values && entry < csr->entries; entry++)
        unbounded |= !isfinite(values[entry]);
    return !unbounded;
}

/* GraphBLAS's maximum and minimum skip a NaN term, but spargo's must give NaN. */
static void NAME(restore_nans)(const spg_csr *csr, const spg_tensor *source, int64_t row,
                               REAL *folded)
{
    const int64_t columns = spg_columns_of(source);
    for (int64_t entry = spg_row_start(csr, row); entry < spg_row_start(csr, row + 1); entry++) {
        const REAL weight = csr->values ? ((const REAL *)csr->values)[entry] : 1;
        const REAL *x = NAME(row_of)(source, spg_column_at(csr, entry));
        for (int64_t c = 0; c < columns; c++)
            if (isnan(weight * x[c]))
                folded[c] = NAN;
    }
}

static void NAME(sum_in_float64)(const spg_csr *csr, const spg_tensor *source, int64_t row,
                                 REAL *folded)
{
    const int64_t columns = spg_columns_of(source), end = spg_row_start(csr, row + 1);
    for (int64_t first = 0; first < columns; first += COLUMNS_PER_SUM) {
        const int64_t width = spg_min_i64(COLUMNS_PER_SUM, columns - first);
        double sums[COLUMNS_PER_SUM] = {0};
        for (int64_t entry = spg_row_start(csr, row); entry < end; entry++) {
            const double weight = csr->values ? ((const REAL *)csr->values)[entry] : 1;
            const REAL *x = NAME(row_of)(source, spg_column_at(csr, entry)) + first;
            for (int64_t c = 0; c < width; c++)
                sums[c] += weight * x[c];
        }
        for (int64_t c = 0; c < width; c++)
            folded[first + c] = (REAL)sums[c];
    }
}

/* Makes a row of Y from its folded terms, and leaves those zero for the next step. */
SPG_INLINE void NAME(finish_row)(const spg_step *step, const spg_tensor *source, int64_t row,
                                 int64_t terms, int64_t columns, REAL *restrict folded)
{
    const REAL loop = NAME(entry_or)(step->loops, row, 0);
    const REAL post = NAME(entry_or)(step->post, row, 1);
    const REAL scale = (REAL)step->scale * NAME(entry_or)(step->left, row, 1) * post;
    const REAL z_scale = (REAL)step->z_scale * post;
    const REAL *x = loop != 0 ? NAME(row_of)(source, row) : NULL;
    const REAL *z = step->z ? NAME(row_of)(step->z, row) : NULL;
    REAL *restrict y = NAME(row_of)(step->y, row);
    if (step->reduce != SPG_REDUCE_SUM && terms == 0)
        memset(folded, 0, columns * sizeof *folded);
    if (step->reduce == SPG_REDUCE_MEAN && terms > 0)
        for (int64_t c = 0; c < columns; c++)
            folded[c] /= (REAL)terms;
    for (int64_t c = 0; x && c < columns; c++)
        folded[c] += loop * x[c];
    for (int64_t c = 0; c < columns; c++) {
        y[c] = scale * folded[c] + (z ? z_scale * z[c] : 0);
        folded[c] = 0;
    }
}

static void NAME(finish)(const spg_csr *csr, const spg_step *step, const spg_tensor *source,
                         bool may_hide_nans, void *sums)
{
    const int64_t columns = spg_columns_of(step->y);
    const bool sums_float32 =
        sizeof(REAL) == 4 && (step->reduce == SPG_REDUCE_SUM || step->reduce == SPG_REDUCE_MEAN);
#pragma omp parallel for num_threads(spg_threads_for(csr->rows *columns))
    for (int64_t row = 0; row < csr->rows; row++) {
        const int64_t terms = spg_row_length(csr, row);
        REAL *folded = (REAL *)sums + row * columns;
        if (sums_float32 && terms > LONGEST_FLOAT32_SUM)
            NAME(sum_in_float64)(csr, source, row, folded);
        if (may_hide_nans)
            NAME(restore_nans)(csr, source, row, folded);
        if (columns == 1)
            NAME(finish_row)(step, source, row, terms, 1, folded);
        else
            NAME(finish_row)(step, source, row, terms, columns, folded);
        if (step->clamps || step->reset)
            spg_clamp_and_reset_rows(step, row, row + 1);
    }
}

static const passes NAME(PASSES) = {NAME(scale_rows), NAME(has_finite_values), NAME(finish)};

#undef NAME
#undef REAL
#undef KIND
