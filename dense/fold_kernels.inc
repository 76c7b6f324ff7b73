/* Summarising a block and merging two summaries, for per_type.inc. */

/* Many short sums side by side: they vectorise, and none is long enough to lose much. */
static TOTAL TYPED(sum)(const ELEMENT *x, int64_t count)
{
    enum {
        WIDTH = SUM_BYTES / sizeof(ELEMENT),
        QUARTER = WIDTH / 4
    };
    TOTAL total = 0;
    while (count >= WIDTH) {
        RING sums[WIDTH] = {0};
        for (int64_t rows = spg_min_i64(count / WIDTH, SUM_DEPTH); rows > 0; rows--) {
            prefetch_for_sum(x);
#pragma omp simd
            for (int k = 0; k < WIDTH; k++)
                sums[k] += x[k];
            x += WIDTH;
            count -= WIDTH;
        }
        for (int k = 0; k < QUARTER; k++)
            total +=
                (sums[k] + sums[k + QUARTER]) + (sums[k + 2 * QUARTER] + sums[k + 3 * QUARTER]);
    }
    for (int64_t i = 0; i < count; i++)
        total += x[i];
    return total;
}

static TOTAL TYPED(product)(const ELEMENT *x, int64_t count)
{
    TOTAL product = 1;
    for (int64_t i = 0; i < count; i++)
        product *= x[i];
    return product;
}

#if ORDERED
static bool TYPED(beats)(bool larger, ELEMENT challenger, ELEMENT holder)
{
    return !IS_NAN(holder) && !(larger ? challenger <= holder : challenger >= holder);
}

static void TYPED(find_extreme)(bool larger, const ELEMENT *x, spg_summary *summary)
{
    ELEMENT holder = x[0];
    for (int64_t i = 1; i < summary->count; i++) {
        if (TYPED(beats)(larger, x[i], holder)) {
            holder = x[i];
            summary->position = i;
        }
    }
    summary->TYPED(total) = holder;
}
#endif

#if INEXACT
static double TYPED(squared)(TOTAL x)
{
#if ORDERED
    return x * x;
#else
    return creal(x) * creal(x) + cimag(x) * cimag(x);
#endif
}

static void TYPED(find_moments)(const ELEMENT *x, spg_summary *summary)
{
    TOTAL mean = 0;
    for (int64_t i = 0; i < summary->count; i++)
        mean += x[i];
    mean /= (double)summary->count;
    double spread = 0;
    for (int64_t i = 0; i < summary->count; i++)
        spread += TYPED(squared)(x[i] - mean);
    summary->TYPED(total) = mean;
    summary->measure = spread;
}

/* The pairwise update of Chan, Golub and LeVeque, which never subtracts two large sums. */
static void TYPED(merge_moments)(spg_summary *summary, const spg_summary *later)
{
    const TOTAL shift = later->TYPED(total) - summary->TYPED(total);
    const double share = (double)later->count / (double)(summary->count + later->count);
    summary->TYPED(total) += shift * share;
    summary->measure += later->measure + TYPED(squared)(shift) * share * (double)summary->count;
}

static double TYPED(powers)(const ELEMENT *x, int64_t count, double p)
{
    double measure = p == -INFINITY ? INFINITY : 0;
    if (p == 2) {
        for (int64_t i = 0; i < count; i++)
            measure += TYPED(squared)(x[i]);
    } else {
        for (int64_t i = 0; i < count; i++)
            measure = join_powers(measure, power_of(fabs(x[i]), p), p);
    }
    return measure;
}
#endif

static spg_summary TYPED(summarise)(const spg_fold *fold, const void *block, int64_t count)
{
    spg_summary summary = {.count = count};
    switch (fold->statistic) {
    case SPG_STATISTIC_SUM:
        summary.TYPED(total) = TYPED(sum)(block, count);
        break;
    case SPG_STATISTIC_PRODUCT:
        summary.TYPED(total) = TYPED(product)(block, count);
        break;
#if ORDERED
    case SPG_STATISTIC_MAX:
        TYPED(find_extreme)(true, block, &summary);
        break;
    case SPG_STATISTIC_MIN:
        TYPED(find_extreme)(false, block, &summary);
        break;
#endif
#if INEXACT
    case SPG_STATISTIC_MOMENTS:
        TYPED(find_moments)(block, &summary);
        break;
    case SPG_STATISTIC_POWERS:
        summary.measure = TYPED(powers)(block, count, fold->parameter);
        break;
#endif
    default:
        break;
    }
    return summary;
}

/* Extends `summary` by the elements that follow its own. Neither is empty. */
static void TYPED(merge)(const spg_fold *fold, spg_summary *summary, const spg_summary *later)
{
    switch (fold->statistic) {
    case SPG_STATISTIC_SUM:
        summary->TYPED(total) += later->TYPED(total);
        break;
    case SPG_STATISTIC_PRODUCT:
        summary->TYPED(total) *= later->TYPED(total);
        break;
#if ORDERED
    case SPG_STATISTIC_MAX:
    case SPG_STATISTIC_MIN:
        if (TYPED(beats)(fold->statistic == SPG_STATISTIC_MAX, (ELEMENT)later->TYPED(total),
                         (ELEMENT)summary->TYPED(total))) {
            summary->TYPED(total) = later->TYPED(total);
            summary->position = summary->count + later->position;
        }
        break;
#endif
#if INEXACT
    case SPG_STATISTIC_MOMENTS:
        TYPED(merge_moments)(summary, later);
        break;
    case SPG_STATISTIC_POWERS:
        summary->measure = join_powers(summary->measure, later->measure, fold->parameter);
        break;
#endif
    default:
        break;
    }
    summary->count += later->count;
}
