#include "dense/fold.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/access.h"
#include "dense/block.h"
#include "dense/choice.h"
#include "dense/geometry.h"
#include "dense/promote.h"
#include "dense/walk.h"

#include <math.h>

enum {
    SUM_BYTES = 2 * SPG_CACHE_LINE, /* of the sums that run side by side */
    SUM_DEPTH = 32,                 /* the elements that each takes before it joins the total */
    PREFETCH_BYTES = 2048
};

/* A sum is bound by memory, so it prefetches. The address may lie past the array, so it is computed
 * as an integer. */
SPG_INLINE void prefetch_for_sum(const void *row)
{
    for (uintptr_t byte = 0; byte < SUM_BYTES; byte += SPG_CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)row + PREFETCH_BYTES + byte));
}

/* What an element adds to a p-norm, and how two such amounts combine. */
static double power_of(double magnitude, double p)
{
    if (p == 0)
        return magnitude != 0;
    return p == 1 || isinf(p) ? magnitude : pow(magnitude, p);
}

static double join_powers(double a, double b, double p)
{
    if (!isinf(p))
        return a + b;
    return isnan(b) || (p > 0 ? b > a : b < a) ? b : a;
}

#define KERNELS "dense/fold_kernels.inc"
#include "dense/per_type.inc"

static spg_summary (*const SUMMARISE[])(const spg_fold *, const void *,
                                        int64_t) = PER_TYPE(summarise);
static void (*const MERGE[])(const spg_fold *, spg_summary *,
                             const spg_summary *) = PER_TYPE(merge);

enum {
    BUNDLE = 16, /* lanes read block by block together, since neighbours share cache lines */
    LONGEST_IN_PLACE = 8 * SPG_BLOCK_LENGTH, /* a block that needs no buffer */
    SHORTEST_CHUNK = 1 << 15,
    MOST_CHUNKS = 512 /* of all lanes together: enough to busy any team */
};

typedef struct folding {
    const spg_fold *fold;
    spg_dtype dtype, working;
    spg_walk lanes; /* over the first element of each */
    spg_walk along; /* over the first lane */
    spg_choice results;
} folding;

static void extend(const folding *job, spg_summary *summary, const spg_summary *later)
{
    if (summary->count == 0)
        *summary = *later;
    else
        MERGE[job->working](job->fold, summary, later);
}

/* Summarises one of `chunks` equal parts of each lane of a bundle, and returns their number. */
static int summarise_bundle(const folding *job, int64_t bundle, int chunk, int chunks,
                            spg_summary *summaries)
{
    spg_buffer buffer;
    char *starts[BUNDLE];
    int lanes = 0;
    spg_cursor cursor = spg_cursor_over(&job->lanes, bundle * BUNDLE, job->lanes.count);
    for (; lanes < BUNDLE && spg_run_length(&cursor) > 0; lanes++, spg_advance(&cursor, 1)) {
        starts[lanes] = cursor.at[0];
        summaries[lanes].count = 0;
    }
    spg_run run = {NULL, job->along.axes[0].steps[0], job->dtype};
    const int64_t longest =
        spg_is_packed_as(run, job->working) ? LONGEST_IN_PLACE : SPG_BLOCK_LENGTH;
    /* An empty lane is one block of no elements, whose summary is the statistic's identity. */
    cursor = spg_cursor_for_share(&job->along, chunk, chunks);
    do {
        const int64_t count = spg_min_i64(spg_run_length(&cursor), longest);
        const ptrdiff_t offset = cursor.at[0] - job->along.origins[0];
        for (int lane = 0; lane < lanes; lane++) {
            run.data = starts[lane] + offset;
            const spg_summary block = SUMMARISE[job->working](
                job->fold, spg_pack(run, count, job->working, &buffer), count);
            extend(job, &summaries[lane], &block);
        }
        spg_advance(&cursor, count);
    } while (spg_run_length(&cursor) > 0);
    return lanes;
}

static void finish_lane(const folding *job, int64_t lane, const spg_summary *summary)
{
    const spg_fold *fold = job->fold;
    if (job->results.indices)
        ((int64_t *)spg_elements(job->results.indices))[lane] = summary->position;
    if (!job->results.values)
        return;
    const spg_scalar total = spg_load_element(
        job->working == SPG_FLOAT32 ? SPG_FLOAT64 : job->working, &summary->total_c128);
    const spg_run values = spg_packed_run(spg_elements(job->results.values), fold->result_dtype);
    spg_store_element(values.dtype, (char *)values.data + lane * values.step,
                      fold->finish ? fold->finish(fold, summary, total) : total);
}

static void fold_whole_lanes(const folding *job, int threads)
{
#pragma omp parallel for num_threads(threads)
    for (int64_t bundle = 0; bundle < spg_ceil_div(job->lanes.count, BUNDLE); bundle++) {
        spg_summary summaries[BUNDLE];
        const int lanes = summarise_bundle(job, bundle, 0, 1, summaries);
        for (int lane = 0; lane < lanes; lane++)
            finish_lane(job, bundle * BUNDLE + lane, &summaries[lane]);
    }
}

/* For lanes that are too few for the threads, each lane is cut into chunks. */
static void fold_by_chunks(const folding *job, int chunks, int threads)
{
    spg_summary summaries[MOST_CHUNKS];
    const int64_t lanes = job->lanes.count, bundles = spg_ceil_div(lanes, BUNDLE);
#pragma omp parallel for num_threads(threads) collapse(2)
    for (int chunk = 0; chunk < chunks; chunk++)
        for (int64_t bundle = 0; bundle < bundles; bundle++)
            summarise_bundle(job, bundle, chunk, chunks,
                             &summaries[chunk * lanes + bundle * BUNDLE]);
    for (int64_t lane = 0; lane < lanes; lane++) {
        for (int chunk = 1; chunk < chunks; chunk++)
            extend(job, &summaries[lane], &summaries[chunk * lanes + lane]);
        finish_lane(job, lane, &summaries[lane]);
    }
}

static void fold_lanes(folding *job, const spg_tensor *tensor, int dim)
{
    spg_geometry kept = tensor->geometry, reduced = tensor->geometry;
    for (int each = 0; each < tensor->geometry.dims; each++)
        (dim == SPG_ALL_DIMS || each == dim ? &kept : &reduced)->shape[each] = 1;
    const spg_operand elements = spg_operand_of(tensor);
    job->lanes = spg_walk_over(&kept, 1, &elements);
    job->along = spg_walk_over(&reduced, 1, &elements);
    if (job->lanes.count == 0)
        return;
    if (!job->results.indices)
        spg_walk_follow_memory(&job->along);
    const int threads = spg_threads_for(spg_tensor_numel(tensor));
    const int64_t chunks =
        spg_min_i64(job->along.count / SHORTEST_CHUNK, MOST_CHUNKS / job->lanes.count);
    if (chunks > 1)
        fold_by_chunks(job, (int)chunks, threads);
    else
        fold_whole_lanes(job, threads);
}

spg_status spg_reduced_shape(const spg_tensor *tensor, int *dim, bool keepdim,
                             spg_geometry *reduced, spg_error *error)
{
    *reduced = tensor->geometry;
    if (*dim != SPG_ALL_DIMS)
        SPG_TRY(spg_wrap_dim(dim, reduced->dims, error));
    for (int each = reduced->dims - 1; each >= 0; each--) {
        if (*dim != SPG_ALL_DIMS && each != *dim)
            continue;
        reduced->shape[each] = 1;
        if (!keepdim)
            spg_geometry_drop(reduced, each);
    }
    return SPG_OK;
}

spg_status spg_require_an_element(const char *operation, const spg_tensor *tensor, int dim,
                                  spg_error *error)
{
    if (dim == SPG_ALL_DIMS ? spg_tensor_numel(tensor) > 0
                            : spg_at_least_vector(tensor).shape[dim] > 0)
        return SPG_OK;
    return SPG_FAIL(
        error, SPG_ERROR_ARGUMENT,
        "%s of no elements is not defined; of shape %s, reduce only a dim that is not empty",
        operation, spg_shape_text_of(tensor).text);
}

spg_status spg_run_fold(const spg_fold *fold, const spg_tensor *tensor, int dim, bool keepdim,
                        spg_tensor **values, spg_tensor **positions, spg_error *error)
{
    folding job = {.fold = fold,
                   .dtype = tensor->dtype,
                   .working = spg_working_dtype(tensor->dtype),
                   .results = {.values_result = values, .indices_result = positions}};
    spg_geometry reduced;
    SPG_TRY(spg_require_readable(tensor, error));
    SPG_TRY(spg_reduced_shape(tensor, &dim, keepdim, &reduced, error));
    if (fold->needs_an_element)
        SPG_TRY(spg_require_an_element(fold->name, tensor, dim, error));
    SPG_TRY(spg_choice_begin(&job.results, fold->result_dtype, &reduced, error));
    fold_lanes(&job, tensor, dim);
    return spg_choice_end(SPG_OK, &job.results);
}
