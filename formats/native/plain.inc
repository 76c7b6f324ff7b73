/* The untuned kernels, in the terms of dense/per_type.inc. */

SPG_INLINE ELEMENT TYPED(value_at)(const spg_csr *csr, int64_t entry)
{
    return csr->values ? ((const ELEMENT *)csr->values)[entry] : 1;
}

SPG_INLINE ELEMENT TYPED(identity)(spg_algebra algebra)
{
    if (algebra.reduce == SPG_REDUCE_SUM)
        return 0;
#if INEXACT
    return algebra.reduce == SPG_REDUCE_AMAX ? -INFINITY : INFINITY;
#else
    return algebra.reduce == SPG_REDUCE_AMAX ? INT64_MIN : INT64_MAX;
#endif
}

/* Folds in the term that a and x make. */
SPG_INLINE ELEMENT TYPED(fold)(spg_algebra algebra, ELEMENT folded, ELEMENT a, ELEMENT x)
{
    const ELEMENT term = (ELEMENT)(algebra.adds ? (RING)a + (RING)x : (RING)a * (RING)x);
#if ORDERED
    if (algebra.reduce == SPG_REDUCE_AMAX)
        return term > folded ? term : folded;
    if (algebra.reduce == SPG_REDUCE_AMIN)
        return term < folded ? term : folded;
#endif
    return (ELEMENT)((RING)folded + (RING)term);
}

static void TYPED(spmm_row)(const spg_csr *a, int64_t row, spg_algebra algebra, const void *x,
                            int64_t columns, void *y)
{
    const int64_t begin = spg_row_start(a, row), end = spg_row_start(a, row + 1);
    ELEMENT *restrict folded = (ELEMENT *)y + row * columns;
    for (int64_t c = 0; c < columns; c++)
        folded[c] = begin < end ? TYPED(identity)(algebra) : (ELEMENT)spg_empty_fold(algebra);
    for (int64_t entry = begin; entry < end; entry++) {
        const ELEMENT weight = TYPED(value_at)(a, entry);
        const ELEMENT *source = (const ELEMENT *)x + spg_column_at(a, entry) * columns;
        for (int64_t c = 0; c < columns; c++)
            folded[c] = TYPED(fold)(algebra, folded[c], weight, source[c]);
    }
}

static void TYPED(spgemm_row)(const spg_csr *a, const spg_csr *b, int64_t row, spg_algebra algebra,
                              const int64_t *slots, void *values, int64_t begin, int64_t end)
{
    ELEMENT *restrict folded = values;
    for (int64_t slot = begin; slot < end; slot++)
        folded[slot] = TYPED(identity)(algebra);
    for (int64_t i = spg_row_start(a, row); i < spg_row_start(a, row + 1); i++) {
        const ELEMENT weight = TYPED(value_at)(a, i);
        const int64_t inner = spg_column_at(a, i), stop = spg_row_start(b, inner + 1);
        for (int64_t j = spg_row_start(b, inner); j < stop; j++) {
            const int64_t slot = slots[spg_column_at(b, j)];
            folded[slot] = TYPED(fold)(algebra, folded[slot], weight, TYPED(value_at)(b, j));
        }
    }
}

static void TYPED(sddmm)(const spg_sddmm *of, int64_t begin, int64_t end)
{
    const spg_algebra plus_times = {.reduce = SPG_REDUCE_SUM};
    for (int64_t entry = begin; entry < end; entry++) {
        const ELEMENT *x = of->x, *y = of->y;
        x += spg_row_of_entry(&of->places, entry) * of->length;
        y += spg_column_at(&of->places, entry) * of->length;
        ELEMENT dot = 0;
        for (int64_t i = 0; i < of->length; i++)
            dot = TYPED(fold)(plus_times, dot, x[i], y[i]);
        ((ELEMENT *)of->dots)[entry] = dot;
    }
}

static const spg_plain_kernels TYPED(PLAIN) = {TYPED(spmm_row), TYPED(spgemm_row), TYPED(sddmm)};
