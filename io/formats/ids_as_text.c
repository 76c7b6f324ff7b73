/* Turning integer ids into names, where 32 bits cannot number them as they stand. */
#include "io/formats/ids.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

enum {
    /* A thread's formatted ids fit its second-level cache. */
    EDGES_PER_THREAD = 1 << 11
};

/* Room for the ends of some edges. */
typedef struct workspace {
    int64_t most_edges;
    spg_name_buffer *buffers;
    spg_text *texts;
    int64_t *numbers;
} workspace;

/* With no elements, the ids are the run's own ends. */
static int64_t id_of(spg_long_ids from, spg_entry_run run, int64_t end)
{
    return from.elements ? from.elements[end / 2 * from.per_edge + end % 2 * from.per_end]
                         : spg_end_at(run, end);
}

static spg_status format_batch(const workspace *self, spg_long_ids from, spg_entry_run run,
                               int64_t first_edge, spg_dictionary *ids, spg_error *error)
{
    const int64_t first = 2 * first_edge,
                  count = 2 * spg_min_i64(self->most_edges, run.count - first_edge);
#pragma omp parallel for num_threads(spg_threads_for_texts(count))
    for (int64_t i = 0; i < count; i++)
        self->texts[i] = spg_format_whole(id_of(from, run, first + i), &self->buffers[i]);
    SPG_TRY(spg_dictionary_intern_many(ids, self->texts, count, self->numbers, error));
    if (ids->count > INT32_MAX)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "these ids may name at most %d nodes; write an edge list with a letter "
                        "before each id instead",
                        INT32_MAX);
#pragma omp parallel for num_threads(spg_threads_for_texts(count))
    for (int64_t i = 0; i < count; i++)
        spg_set_end(run, first + i, self->numbers[i]);
    return SPG_OK;
}

spg_status spg_format_long_ids(spg_long_ids from, spg_entry_run run, spg_dictionary *ids,
                               spg_error *error)
{
    spg_status status;
    const int64_t edges = spg_min_i64(run.count, (int64_t)EDGES_PER_THREAD * spg_get_num_threads());
    const workspace self = {edges, spg_alloc(2 * edges, sizeof *self.buffers),
                            spg_alloc(2 * edges, sizeof *self.texts),
                            spg_alloc(2 * edges, sizeof *self.numbers)};
    SPG_TRY_OR_CLEANUP(self.buffers && self.texts && self.numbers ? SPG_OK
                                                                  : spg_out_of_memory(error));
    for (int64_t first = 0; first < run.count; first += edges)
        SPG_TRY_OR_CLEANUP(format_batch(&self, from, run, first, ids, error));
cleanup:
    spg_free(self.buffers);
    spg_free(self.texts);
    spg_free(self.numbers);
    return status;
}

spg_status spg_format_ids(const spg_entry_run *runs, int64_t count, spg_dictionary *ids,
                          spg_error *error)
{
    for (int64_t i = 0; i < count; i++)
        SPG_TRY(spg_format_long_ids((spg_long_ids){0}, runs[i], ids, error));
    return SPG_OK;
}
