/* Ranges run in stages, since only the calling thread, outside a team, may report progress. */
#include "graph/view/view.h"

#include <omp.h>

enum {
    STEPS_PER_RANGE = 1 << 15,
    RANGES_PER_STAGE = 128, /* for each thread */
    LONG_RANGES = 8         /* for each thread */
};

void *spg_scratch_reserve(spg_scratch *scratch, size_t size)
{
    if (size > scratch->size || !scratch->bytes) {
        spg_free(scratch->bytes);
        scratch->bytes = spg_alloc_zeroed(1, size);
        scratch->size = size;
        scratch->out_of_memory |= !scratch->bytes;
    }
    return scratch->bytes;
}

spg_status spg_for_rows(spg_csr edges, spg_row_fn body, void *state, spg_row_loop loop,
                        spg_error *error)
{
    spg_status status;
    const int64_t steps = edges.rows + spg_max_i64(1, loop.steps_per_edge) * edges.entries;
    const int64_t threads = spg_threads_for(steps), stage = RANGES_PER_STAGE * threads;
    const int64_t ranges = loop.long_ranges ? LONG_RANGES * threads : 1 + steps / STEPS_PER_RANGE;
    spg_scratch *scratch = spg_alloc_zeroed(threads, sizeof *scratch);
    double *terms = spg_alloc(stage, sizeof *terms), sum = 0;
    SPG_TRY_OR_CLEANUP(scratch && terms ? SPG_OK : spg_out_of_memory(error));
    for (int64_t first = 0; first < ranges; first += stage) {
        const int64_t count = spg_min_i64(stage, ranges - first);
        const double done = (double)loop.pass + (double)first / (double)ranges;
        if (loop.task)
            SPG_TRY_OR_CLEANUP(spg_progress(loop.task, done / fmax(1, (double)loop.passes), error));
#pragma omp parallel for num_threads(threads) schedule(dynamic)
        for (int64_t i = 0; i < count; i++) {
            const spg_row_range rows = {spg_csr_share_start(&edges, first + i, ranges),
                                        spg_csr_share_start(&edges, first + i + 1, ranges),
                                        &scratch[omp_get_thread_num()]};
            terms[i] = body(edges, rows, state);
        }
        for (int64_t thread = 0; thread < threads; thread++)
            SPG_TRY_OR_CLEANUP(scratch[thread].out_of_memory ? spg_out_of_memory(error) : SPG_OK);
        for (int64_t i = 0; i < count; i++)
            sum += terms[i];
    }
    if (loop.sum)
        *loop.sum = sum;
cleanup:
    for (int64_t thread = 0; scratch && thread < threads; thread++)
        spg_free(scratch[thread].bytes);
    spg_free(scratch);
    spg_free(terms);
    return status;
}
