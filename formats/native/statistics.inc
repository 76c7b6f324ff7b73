/* The statistics of one row, for the element type REAL with the suffix KIND. */

#define NAME(name) SPG_JOIN(name, KIND)

SPG_INLINE REAL NAME(weight_at)(const spg_csr *csr, int64_t entry)
{
    return csr->values ? ((const REAL *)csr->values)[entry] : 1;
}

/* `width` columns of the row of X that `entry` refers to. Prefetches those of a later entry. */
SPG_INLINE const REAL *NAME(source_at)(const statistic_job *job, int64_t entry, int64_t column,
                                       int width)
{
    const REAL *x = (const REAL *)job->x + column;
    if (entry + LOOKAHEAD < job->csr.entries) {
        const REAL *coming = x + spg_column_at(&job->csr, entry + LOOKAHEAD) * job->x_stride;
        for (int c = 0; c < width; c += SPG_CACHE_LINE / sizeof(REAL))
            __builtin_prefetch(coming + c);
    }
    return x + spg_column_at(&job->csr, entry) * job->x_stride;
}

/* With d = term − first term, the variance is mean(d²) − mean(d)². The shift keeps the two from
 * cancelling however far the terms lie from zero, and makes equal terms give exactly 0. */
static void NAME(spread)(const statistic_job *job, int64_t begin, int64_t end, int64_t column,
                         int width, REAL *y)
{
    double first[SPREAD_COLUMNS], sums[SPREAD_COLUMNS], squares[SPREAD_COLUMNS];
    const REAL *source = NAME(source_at)(job, begin, column, width);
    for (int c = 0; c < width; c++) {
        first[c] = (double)NAME(weight_at)(&job->csr, begin) * source[c];
        sums[c] = squares[c] = 0 * first[c]; /* NaN where the term is not finite */
    }
    for (int64_t entry = begin + 1; entry < end; entry++) {
        const double weight = NAME(weight_at)(&job->csr, entry);
        source = NAME(source_at)(job, entry, column, width);
        for (int c = 0; c < width; c++) {
            const double shifted = weight * source[c] - first[c];
            sums[c] += shifted;
            squares[c] += shifted * shifted;
        }
    }
    const double count = (double)(end - begin);
    for (int c = 0; c < width; c++) {
        const double excess = squares[c] - sums[c] * sums[c] / count;
        const double variance = excess <= 0 ? 0 : excess / count;
        y[c] = (REAL)(job->statistic == SPG_STATISTIC_DEVIATION ? sqrt(variance) : variance);
    }
}

/* Moves the terms below `bound` (or up to it) to the front, without a branch, and counts them. */
SPG_INLINE int64_t NAME(partition)(REAL *terms, int64_t count, REAL bound, bool inclusive)
{
    int64_t front = 0;
    for (int64_t i = 0; i < count; i++) {
        const REAL term = terms[i];
        terms[i] = terms[front];
        terms[front] = term;
        front += inclusive ? term <= bound : term < bound;
    }
    return front;
}

/* Quickselect. Pivots are drawn at random, so that no order of the terms is slow. */
static REAL NAME(select)(REAL *terms, int64_t count, int64_t rank)
{
    for (uint64_t draw = 0; count > 1; draw++) {
        const REAL pivot = terms[spg_random_below((spg_random){0}, draw, (uint64_t)count)];
        int64_t below = NAME(partition)(terms, count, pivot, false);
        if (rank < below) {
            count = below;
            continue;
        }
        if (below == 0) { /* the pivot is the least: pass over all of its copies */
            below = NAME(partition)(terms, count, pivot, true);
            if (rank < below)
                return pivot;
        }
        terms += below;
        count -= below;
        rank -= below;
    }
    return terms[0];
}

static void NAME(median)(const statistic_job *job, int64_t begin, int64_t end, int64_t column,
                         int width, REAL *y, REAL *terms)
{
    const int64_t count = end - begin;
    bool undefined[MEDIAN_COLUMNS] = {false};
    for (int64_t i = 0; i < count; i++) {
        const REAL weight = NAME(weight_at)(&job->csr, begin + i);
        const REAL *source = NAME(source_at)(job, begin + i, column, width);
        for (int c = 0; c < width; c++) {
            terms[c * count + i] = weight * source[c] + 0; /* no -0 */
            undefined[c] |= isnan(terms[c * count + i]);
        }
    }
    for (int c = 0; c < width; c++)
        y[c] = undefined[c] ? NAN : NAME(select)(terms + c * count, count, (count - 1) / 2);
}

static void NAME(compute_row)(const statistic_job *job, int64_t row, void *room)
{
    const int64_t begin = spg_row_start(&job->csr, row), end = spg_row_start(&job->csr, row + 1);
    const int step =
        job->statistic == SPG_STATISTIC_MEDIAN ? median_columns(end - begin) : SPREAD_COLUMNS;
    REAL *y = (REAL *)job->y + row * job->y_stride;
    for (int64_t column = 0; column < job->columns; column += step) {
        const int width = (int)spg_min_i64(step, job->columns - column);
        if (begin == end)
            memset(y + column, 0, width * sizeof *y);
        else if (job->statistic == SPG_STATISTIC_MEDIAN)
            NAME(median)(job, begin, end, column, width, y + column, room);
        else
            NAME(spread)(job, begin, end, column, width, y + column);
    }
}

#undef NAME
#undef REAL
#undef KIND
