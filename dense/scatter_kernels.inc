/* Combining scattered elements with those of the target, for per_type.inc. */

SPG_INLINE ELEMENT TYPED(combined)(spg_reduce reduce, ELEMENT held, ELEMENT arrived)
{
#if ORDERED
    if (reduce == SPG_REDUCE_AMAX)
        return arrived > held || IS_NAN(arrived) ? arrived : held;
    if (reduce == SPG_REDUCE_AMIN)
        return arrived < held || IS_NAN(arrived) ? arrived : held;
#endif
    return (ELEMENT)(reduce == SPG_REDUCE_PROD ? (RING)held * arrived : (RING)held + arrived);
}

SPG_INLINE void TYPED(combine_by)(spg_reduce reduce, spg_lookup lookup, char *const *at,
                                  spg_axis axis)
{
    if (is_contiguous_row(&axis, sizeof(ELEMENT))) {
        ELEMENT *restrict held = (ELEMENT *)spg_indexed_at(lookup, at, &axis, 0);
        const ELEMENT *restrict arrived = (const ELEMENT *)at[SPG_ALIGNED];
        for (int64_t i = 0; i < axis.size; i++)
            held[i] = TYPED(combined)(reduce, held[i], arrived[i]);
        return;
    }
    for (int64_t i = 0; i < axis.size; i++) {
        if (i + LOOKAHEAD < axis.size)
            __builtin_prefetch(spg_indexed_at(lookup, at, &axis, i + LOOKAHEAD), 1);
        ELEMENT *held = (ELEMENT *)spg_indexed_at(lookup, at, &axis, i);
        *held = TYPED(combined)(reduce, *held, *(const ELEMENT *)spg_aligned_at(at, &axis, i));
    }
}

static void TYPED(combine)(const scattering *job, char *const *at, const spg_axis *axis)
{
    if (job->reduce == SPG_REDUCE_SUM)
        TYPED(combine_by)(SPG_REDUCE_SUM, job->lookup, at, *axis);
    else
        TYPED(combine_by)(job->reduce, job->lookup, at, *axis);
}

/* Sums over their counts. An element that received nothing has a count of 0, and is kept. */
static void TYPED(average)(const spg_map_block *block, const void *context)
{
    (void)context;
    const ELEMENT *sums = block->inputs[0];
    const int64_t *counts = block->inputs[1];
    ELEMENT *means = block->output;
    for (int64_t i = 0; i < block->count; i++) {
        const int64_t count = spg_max_i64(counts[i], 1);
#if INEXACT
        means[i] = (ELEMENT)(sums[i] / (double)count);
#else
        means[i] = sums[i] / count - (sums[i] % count < 0);
#endif
    }
}
