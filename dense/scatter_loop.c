/* Each element of the target belongs to one thread, which applies what arrives there in the order
 * of the index. So there are no atomics, and the result is that of a serial loop. */
#include "dense/scatter_loop.h"

#include "core/context.h"
#include "dense/geometry.h"
#include "dense/index.h"

#include <string.h>

enum {
    SHORTEST_PARTITIONED_ROW = 16, /* a shorter row costs less to apply than to skip */
    ROWS_PER_STRIPE = 8,
    LOOKAHEAD = 48 /* scattered elements asked for ahead, to keep a core's queue of misses full */
};

typedef struct scattering scattering;
struct scattering {
    void (*apply)(const scattering *job, char *const *at, const spg_axis *axis);
    spg_reduce reduce;
    size_t element_size;
    spg_lookup lookup;
};

static bool is_contiguous_row(const spg_axis *axis, int64_t element_size)
{
    return axis->steps[SPG_INDEX] == 0 && axis->steps[SPG_INDEXED] == element_size &&
           axis->steps[SPG_ALIGNED] == element_size;
}

#define KERNELS "dense/scatter_kernels.inc"
#include "dense/per_type.inc"

SPG_INLINE void assign_sized(size_t size, spg_lookup lookup, char *const *at, spg_axis axis)
{
    for (int64_t i = 0; i < axis.size; i++)
        memcpy(spg_indexed_at(lookup, at, &axis, i), spg_aligned_at(at, &axis, i), size);
}

static void assign(const scattering *job, char *const *at, const spg_axis *axis)
{
    switch (job->element_size) {
    case 4:
        assign_sized(4, job->lookup, at, *axis);
        break;
    case 8:
        assign_sized(8, job->lookup, at, *axis);
        break;
    default:
        assign_sized(job->element_size, job->lookup, at, *axis);
    }
}

/* Applies the runs whose target row belongs to `part`. Stripes of rows go to the parts
 * round-robin. */
static void scatter_runs(const scattering *job, const spg_walk *walk, int part, int parts)
{
    spg_cursor cursor = spg_cursor_over(walk, 0, walk->count);
    for (; spg_run_length(&cursor) > 0; spg_advance(&cursor, walk->axes[0].size))
        if (parts == 1 ||
            spg_index_at(job->lookup.is_wide, cursor.at[SPG_INDEX]) / ROWS_PER_STRIPE % parts ==
                part)
            job->apply(job, cursor.at, &walk->axes[0]);
}

/* Different lanes write different elements, so threads can divide any dim but the indexed one. This
 * divides the dim that keeps them furthest apart in the target. */
static void scatter_by_lanes(const scattering *job, const spg_geometry *model,
                             const spg_operand *operands, int threads)
{
    int divided = 0;
    int64_t widest = 0;
    for (int dim = 0; dim < model->dims; dim++) {
        const int64_t width = model->shape[dim] * spg_step_of(operands[SPG_INDEXED], dim);
        if (model->shape[dim] > 1 && width > widest) {
            divided = dim;
            widest = width;
        }
    }
    const int64_t size = model->shape[divided];
    const int parts =
        (int)spg_max_i64(1, spg_min_i64(spg_min_i64(threads, size), widest / SPG_CACHE_LINE));
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        const int64_t begin = spg_share_start(size, part, parts);
        spg_geometry share = *model;
        share.shape[divided] = spg_share_start(size, part + 1, parts) - begin;
        spg_walk walk = spg_walk_over(&share, SPG_ALIGNED + 1, operands);
        for (int operand = 0; operand <= SPG_ALIGNED; operand++)
            walk.origins[operand] += begin * spg_step_of(operands[operand], divided);
        scatter_runs(job, &walk, 0, 1);
    }
}

static void scatter(scattering job, spg_tensor *target, int dim, const spg_tensor *index,
                    spg_operand source)
{
    const spg_geometry model = spg_at_least_vector(index);
    spg_geometry lanes = spg_at_least_vector(target);
    job.element_size = spg_dtype_size(target->dtype);
    job.lookup =
        (spg_lookup){index->dtype == SPG_INT64, lanes.strides[dim] * (int64_t)job.element_size};
    lanes.strides[dim] = 0;
    const spg_operand operands[] = {[SPG_INDEXED] = spg_operand_in(target, &lanes),
                                    [SPG_INDEX] = spg_operand_in(index, &model),
                                    [SPG_ALIGNED] = source};
    const spg_walk walk = spg_walk_over(&model, SPG_COUNT_OF(operands), operands);
    const int threads = spg_threads_for(walk.count);
    if (walk.axes[0].steps[SPG_INDEX] != 0 || walk.axes[0].size < SHORTEST_PARTITIONED_ROW) {
        scatter_by_lanes(&job, &model, operands, threads);
        return;
    }
    /* Whole rows move under one index, so the threads partition the target's rows instead. */
#pragma omp parallel for num_threads(threads)
    for (int part = 0; part < threads; part++)
        scatter_runs(&job, &walk, part, threads);
}

void spg_scatter_assign(spg_tensor *target, int dim, const spg_tensor *index, spg_operand source)
{
    scatter((scattering){.apply = assign}, target, dim, index, source);
}

void spg_scatter_combine(spg_tensor *target, int dim, const spg_tensor *index, spg_operand source,
                         spg_reduce reduce)
{
    static void (*const COMBINE[])(const scattering *, char *const *, const spg_axis *) =
        PER_TYPE(combine);
    scatter((scattering){.apply = COMBINE[target->dtype], .reduce = reduce}, target, dim, index,
            source);
}

spg_map spg_averaging(const spg_tensor *sums, const spg_tensor *counts)
{
    static const spg_kernel AVERAGE[] = PER_TYPE(average);
    return (spg_map){.kernel = AVERAGE[sums->dtype],
                     .input_count = 2,
                     .inputs = {sums, counts},
                     .input_dtypes = {sums->dtype, SPG_INT64},
                     .output_dtype = sums->dtype};
}
