/* One element of Y, for the type REAL with the suffix KIND. */

#define NAME(name) SPG_JOIN(name, KIND)

SPG_KERNEL REAL *NAME(cell)(spg_gpu_rows rows, int64_t row, int64_t column)
{
    return (REAL *)rows.data + row * rows.stride + column;
}

SPG_KERNEL REAL NAME(entry_or)(const void *vector, int64_t position, REAL absent)
{
    return vector ? ((const REAL *)vector)[position] : absent;
}

/* (diag(right) · X)[row, column] */
SPG_KERNEL REAL NAME(source)(const spg_gpu_step *step, int64_t row, int64_t column)
{
    return NAME(entry_or)(step->right, row, 1) * *NAME(cell)(step->x, row, column);
}

SPG_KERNEL REAL NAME(weight)(const spg_cell_job *job, int64_t entry)
{
    return NAME(entry_or)(job->a.values, entry, 1);
}

SPG_KERNEL REAL NAME(neighbour)(const spg_cell_job *job, int64_t entry, int64_t column)
{
    return NAME(source)(&job->step, spg_stored_index(&job->a, job->a.indices, entry), column);
}

SPG_KERNEL REAL NAME(sum)(const spg_cell_job *job, int64_t begin, int64_t end, int64_t column)
{
    REAL sum = 0;
    for (int64_t entry = begin; entry < end; entry++)
        sum += NAME(weight)(job, entry) * NAME(neighbour)(job, entry, column);
    return sum;
}

/* The maximum or minimum of a row's terms; NaN if any term is. */
SPG_KERNEL REAL NAME(extreme)(const spg_cell_job *job, int64_t begin, int64_t end, int64_t column)
{
    const bool greatest = job->step.fold == SPG_GPU_MAXIMUM;
    REAL best = 0;
    for (int64_t entry = begin; entry < end; entry++) {
        const REAL term = NAME(weight)(job, entry) * NAME(neighbour)(job, entry, column);
        if (entry == begin || isnan(term) || (greatest ? term > best : term < best))
            best = term;
    }
    return best;
}

/* Min-plus skips a NaN term. */
SPG_KERNEL REAL NAME(min_plus)(const spg_cell_job *job, int64_t begin, int64_t end, int64_t column)
{
    REAL least = INFINITY;
    for (int64_t entry = begin; entry < end; entry++) {
        const REAL term = NAME(weight)(job, entry) + NAME(neighbour)(job, entry, column);
        if (term < least)
            least = term;
    }
    return least;
}

/* mean(d²) − mean(d)² for d = term − first term, which keeps the two from cancelling. */
SPG_KERNEL double NAME(variance)(const spg_cell_job *job, int64_t begin, int64_t end,
                                 int64_t column)
{
    double first = 0, sum = 0, squares = 0;
    for (int64_t entry = begin; entry < end; entry++) {
        const double term = (double)NAME(weight)(job, entry) * NAME(neighbour)(job, entry, column);
        if (entry == begin)
            first = term;
        sum += term - first;
        squares += (term - first) * (term - first);
    }
    const double count = end > begin ? (double)(end - begin) : 1;
    const double excess = squares - sum * sum / count;
    return excess <= 0 ? 0 : excess / count;
}

SPG_KERNEL REAL NAME(fold)(const spg_cell_job *job, int64_t row, int64_t column)
{
    const int64_t begin = spg_stored_index(&job->a, job->a.offsets, row);
    const int64_t end = spg_stored_index(&job->a, job->a.offsets, row + 1);
    switch (job->step.fold) {
    case SPG_GPU_MAXIMUM:
    case SPG_GPU_MINIMUM:
        return NAME(extreme)(job, begin, end, column);
    case SPG_GPU_MIN_PLUS:
        return NAME(min_plus)(job, begin, end, column);
    case SPG_GPU_VARIANCE:
        return (REAL)NAME(variance)(job, begin, end, column);
    case SPG_GPU_DEVIATION:
        return (REAL)sqrt(NAME(variance)(job, begin, end, column));
    default:
        return NAME(sum)(job, begin, end, column);
    }
}

/* The cell of `reset` unless that is NaN, else the clamped value. */
SPG_KERNEL REAL NAME(clamp_and_reset)(const spg_gpu_step *step, int64_t row, int64_t column, REAL y)
{
    if (step->reset.data && !isnan(*NAME(cell)(step->reset, row, column)))
        return *NAME(cell)(step->reset, row, column);
    if (step->clamps && (y < (REAL)step->lowest || y > (REAL)step->highest))
        return (REAL)(y < (REAL)step->lowest ? step->lowest : step->highest);
    return y;
}

/* post · (scale · left · (folded + loop · source) + z_scale · z) */
SPG_KERNEL REAL NAME(finish)(const spg_cell_job *job, int64_t row, int64_t column, REAL folded)
{
    const spg_gpu_step *step = &job->step;
    if (step->fold == SPG_GPU_MEAN) {
        const int64_t terms = spg_stored_index(&job->a, job->a.offsets, row + 1) -
                              spg_stored_index(&job->a, job->a.offsets, row);
        folded /= (REAL)(terms > 0 ? terms : 1);
    }
    const REAL loop = NAME(entry_or)(step->loops, row, 0);
    if (loop != 0)
        folded += loop * NAME(source)(step, row, column);
    REAL y = (REAL)step->scale * NAME(entry_or)(step->left, row, 1) * folded;
    if (step->z.data)
        y += (REAL)step->z_scale * *NAME(cell)(step->z, row, column);
    return NAME(clamp_and_reset)(step, row, column, NAME(entry_or)(step->post, row, 1) * y);
}

SPG_KERNEL REAL NAME(make_cell)(const spg_cell_job *job, int64_t row, int64_t column)
{
    switch (job->kernel) {
    case SPG_CELLS_ONES:
        return 1;
    case SPG_CELLS_SCALE:
        return NAME(source)(&job->step, row, column);
    case SPG_CELLS_FINISH:
        return NAME(finish)(job, row, column, *NAME(cell)(job->sums, row, column));
    default:
        return NAME(finish)(job, row, column, NAME(fold)(job, row, column));
    }
}

#undef NAME
#undef REAL
#undef KIND
