#include "formats/native/plan.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

#include <stdlib.h>

enum {
    /* A small graph may still have wide features, so it too is cut into this many tasks. */
    TASKS_PER_THREAD = 16,
    SAMPLES = 256,
    /* Rows of features this near the diagonal are still in cache, or next in a stream. */
    BAND_WIDTH = 2048
};

static void add_hub(spg_plan *plan, int64_t row, int64_t begin, int64_t end)
{
    const int64_t first_chunk = plan->chunk_count;
    for (int64_t entry = begin; entry < end; entry += SPG_CHUNK_ENTRIES) {
        plan->chunk_numbers[plan->chunk_count] = plan->chunk_count;
        plan->tasks[plan->task_count++] =
            (spg_task){.first_row = row,
                       .rows = 1,
                       .first_entry = entry,
                       .end_entry = spg_min_i64(end, entry + SPG_CHUNK_ENTRIES),
                       .chunk = plan->chunk_count++};
    }
    plan->hubs[plan->hub_count++] = (spg_hub){row, first_chunk, plan->chunk_count};
}

/* No part is longer than a chunk, so only the last row that starts in a part can be a hub. */
static void add_part(spg_plan *plan, const spg_csr *csr, int64_t first_row, int64_t end_row)
{
    const int64_t last_start = spg_row_start(csr, end_row - 1), end = spg_row_start(csr, end_row);
    if (end - last_start > SPG_CHUNK_ENTRIES)
        add_hub(plan, --end_row, last_start, end);
    if (end_row > first_row)
        plan->tasks[plan->task_count++] = (spg_task){.first_row = first_row,
                                                     .rows = end_row - first_row,
                                                     .first_entry = spg_row_start(csr, first_row),
                                                     .end_entry = spg_row_start(csr, end_row),
                                                     .chunk = -1};
}

spg_status spg_plan_create(const spg_csr *csr, spg_plan *plan, spg_error *error)
{
    const int64_t work = csr->entries + csr->rows;
    const int64_t parts = spg_max_i64(spg_ceil_div(work, SPG_CHUNK_ENTRIES),
                                      (int64_t)TASKS_PER_THREAD * spg_get_num_threads());
    const int64_t most_hubs = csr->entries / SPG_CHUNK_ENTRIES, most_chunks = 2 * most_hubs;
    int64_t *starts = spg_alloc(parts + 1, sizeof *starts);
    *plan = (spg_plan){.tasks = spg_alloc(parts + most_chunks, sizeof *plan->tasks),
                       .hubs = spg_alloc(most_hubs, sizeof *plan->hubs),
                       .chunk_numbers = spg_alloc(most_chunks, sizeof *plan->chunk_numbers)};
    if (!starts || !plan->tasks || !plan->hubs || !plan->chunk_numbers) {
        spg_free(starts);
        return spg_out_of_memory(error);
    }
#pragma omp parallel for num_threads(spg_threads_for(work / 16))
    for (int64_t part = 0; part <= parts; part++)
        starts[part] = spg_csr_share_start(csr, part, parts);
    for (int64_t part = 0; part < parts; part++)
        if (starts[part] < starts[part + 1])
            add_part(plan, csr, starts[part], starts[part + 1]);
    spg_free(starts);
    return SPG_OK;
}

void spg_plan_release(spg_plan *plan)
{
    spg_free(plan->tasks);
    spg_free(plan->hubs);
    spg_free(plan->chunk_numbers);
}

bool spg_is_scattered(const spg_csr *csr)
{
    int far = 0;
    for (int sample = 0; sample < SAMPLES && csr->entries > 0; sample++) {
        const int64_t entry = spg_share_start(csr->entries, sample, SAMPLES) % csr->entries;
        far += llabs(spg_column_at(csr, entry) - spg_row_of_entry(csr, entry)) > BAND_WIDTH;
    }
    return 2 * far > SAMPLES;
}
