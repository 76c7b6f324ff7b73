#include "io/disk/slabs.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

enum {
    /* Bounds on what a slab takes while it is compressed, if all of it falls into one bucket. */
    BYTES_PER_ENTRY = 56,
    BYTES_PER_WEIGHTED_ENTRY = 104,
    BYTES_PER_ROW = 16,
    BYTES_PER_THREAD = 1 << 20,
    /* Larger slabs sort no faster. */
    LARGEST_SLAB = 1 << 30
};

static int64_t slab_cost(const spg_slabs *self, int64_t rows, int64_t entries)
{
    return rows * BYTES_PER_ROW +
           entries * (self->weighted ? BYTES_PER_WEIGHTED_ENTRY : BYTES_PER_ENTRY);
}

/* Counts each row's entries, and with `both_ends` those of its column too. */
static void count_entries(const spg_edge_list *edges, bool both_ends, int64_t *counts)
{
    for (spg_window window = {0}; spg_next_window(edges, &window);) {
#pragma omp parallel for num_threads(spg_threads_for(window.count)) schedule(dynamic)
        for (int64_t r = 0; r < window.run_count; r++) {
            const spg_entry_run run = window.runs[r];
            for (int64_t i = 0; i < run.count; i++) {
                const int64_t row = spg_index_at(run.rows, run.wide, i),
                              column = spg_index_at(run.columns, run.wide, i);
                __atomic_fetch_add(&counts[row], 1, __ATOMIC_RELAXED);
                if (both_ends && column != row)
                    __atomic_fetch_add(&counts[column], 1, __ATOMIC_RELAXED);
            }
        }
    }
}

/* Without arrays to fill, it only counts the slabs. A row that is too long has one to itself. */
static void cut_rows(spg_slabs *self, const int64_t *counts, int64_t room)
{
    self->count = self->total = 0;
    for (int64_t row = 0; row < self->nodes; self->count++) {
        const int64_t first = row;
        int64_t entries = counts[row++];
        while (row < self->nodes && slab_cost(self, row + 1 - first, entries + counts[row]) <= room)
            entries += counts[row++];
        if (self->slabs) {
            self->slabs[self->count] = (spg_slab){self->total, 0};
            self->first_rows[self->count + 1] = row;
        }
        self->total += entries;
    }
}

/* Memory that is enough for this sort and all later steps. A later sort may mirror the entries,
 * and may give them weights. */
static int64_t estimate_room(const spg_edge_list *edges, const spg_slabs *self, int64_t *counts)
{
    int64_t longest = 0;
    memset(counts, 0, self->nodes * sizeof *counts);
    count_entries(edges, true, counts);
    for (int64_t row = 0; row < self->nodes; row++)
        longest = spg_max_i64(longest, counts[row]);
    return 2 * longest * BYTES_PER_WEIGHTED_ENTRY;
}

static spg_status plan_slabs(const spg_edge_list *edges, spg_slabs *self, spg_error *error)
{
    spg_status status = SPG_OK;
    spg_spill_file *spill = (spg_spill_file *)edges->spill;
    /* An eighth is left for the list of the sorted runs. */
    const int64_t room =
        spg_room_in(&spill->budget) / 8 * 7 - (int64_t)BYTES_PER_THREAD * spg_get_num_threads();
    int64_t *counts = spg_alloc_zeroed(self->nodes, sizeof *counts), longest = 0;
    if (!counts)
        return spg_out_of_memory(error);
    count_entries(edges, self->mirrored, counts);
    for (int64_t row = 0; row < self->nodes; row++)
        longest = spg_max_i64(longest, counts[row]);
    if (slab_cost(self, 1, longest) > room) {
        spill->needed = estimate_room(edges, self, counts);
        SPG_TRY_OR_CLEANUP(spg_out_of_memory(error));
    }
    cut_rows(self, counts, spg_min_i64(room, LARGEST_SLAB));
    self->first_rows = spg_alloc_zeroed(self->count + 1, sizeof *self->first_rows);
    self->slabs = spg_alloc(self->count, sizeof *self->slabs);
    SPG_TRY_OR_CLEANUP(self->first_rows && self->slabs ? SPG_OK : spg_out_of_memory(error));
    cut_rows(self, counts, spg_min_i64(room, LARGEST_SLAB));
cleanup:
    spg_free(counts);
    return status;
}

static spg_status make_run(const spg_slabs *self, int64_t count, spg_entry_run *run,
                           spg_error *error)
{
    const size_t index_size = spg_index_size(self->wide);
    char *room = spg_alloc(count, 2 * index_size + (self->weighted ? sizeof(double) : 0));
    *run = (spg_entry_run){.count = count, .wide = self->wide, .rows = room};
    if (!room)
        return spg_out_of_memory(error);
    run->columns = room + count * index_size;
    run->values = self->weighted ? room + 2 * count * index_size : NULL;
    return SPG_OK;
}

/* Reads or writes the file's entries from `position` on, which are the run's from `first` on. */
static spg_status transfer(const spg_slabs *self, int64_t position, spg_entry_run run,
                           int64_t first, int64_t count, bool writing, spg_error *error)
{
    const int64_t index_size = (int64_t)spg_index_size(self->wide);
    char *const arrays[] = {run.rows, run.columns, run.values};
    for (int64_t i = 0; i < 2 + self->weighted; i++) {
        const int64_t size = i < 2 ? index_size : (int64_t)sizeof(double);
        const int64_t offset = i * self->total * index_size + position * size;
        char *items = arrays[i] + first * size;
        SPG_TRY(writing ? spg_write_at(&self->file, offset, items, count * size, error)
                        : spg_read_at(&self->file, offset, items, count * size, error));
    }
    return SPG_OK;
}

/* Advances each slab's `next` position. With a `scattered` run, it also puts the entries there. */
static void scatter_run(const spg_slabs *self, spg_entry_run run, int64_t *next,
                        const spg_entry_run *scattered)
{
    for (int64_t i = 0; i < run.count; i++) {
        const int64_t ends[] = {spg_index_at(run.rows, run.wide, i),
                                spg_index_at(run.columns, run.wide, i)};
        for (int side = 0; side <= (self->mirrored && ends[0] != ends[1]); side++) {
            /* A search with no branch, since the rows come in no order. */
            int64_t slab = 0;
            for (int64_t span = self->count; span > 1; span -= span / 2)
                slab += self->first_rows[slab + span / 2] <= ends[side] ? span / 2 : 0;
            const int64_t position = next[slab]++;
            if (!scattered)
                continue;
            spg_set_index(scattered->rows, self->wide, position,
                          ends[side] - self->first_rows[slab]);
            spg_set_index(scattered->columns, self->wide, position, ends[!side]);
            if (self->weighted)
                ((double *)scattered->values)[position] = ((const double *)run.values)[i];
        }
    }
}

static void scatter_runs(const spg_slabs *self, const spg_window *window, int64_t *table,
                         int64_t stride, const spg_entry_run *scattered)
{
#pragma omp parallel for num_threads(spg_threads_for(window->count)) schedule(dynamic)
    for (int64_t r = 0; r < window->run_count; r++)
        scatter_run(self, window->runs[r], table + r * stride, scattered);
}

static spg_status scatter_window(spg_slabs *self, const spg_window *window, spg_error *error)
{
    spg_status status;
    spg_entry_run scattered = {0};
    const int64_t stride = self->count + SPG_CACHE_LINE / 8; /* no two runs share a line */
    int64_t *table = spg_alloc_zeroed(window->run_count * stride, sizeof *table), total = 0;
    if (!table)
        return spg_out_of_memory(error);
    scatter_runs(self, window, table, stride, NULL);
    for (int64_t slab = 0; slab < self->count; slab++) {
        for (int64_t *cell = table + slab; cell < table + window->run_count * stride;
             cell += stride) {
            const int64_t count = *cell;
            *cell = total;
            total += count;
        }
    }
    SPG_TRY_OR_CLEANUP(make_run(self, total, &scattered, error));
    scatter_runs(self, window, table, stride, &scattered);
    const int64_t *ends = table + (window->run_count - 1) * stride;
    for (int64_t i = 0, first = 0; i < self->count; first = ends[i++]) {
        spg_slab *slab = &self->slabs[i];
        SPG_TRY_OR_CLEANUP(transfer(self, slab->start + slab->count, scattered, first,
                                    ends[i] - first, true, error));
        slab->count += ends[i] - first;
    }
cleanup:
    spg_free(scattered.rows);
    spg_free(table);
    return status;
}

spg_status spg_scatter_into_slabs(const spg_edge_list *edges, spg_slabs *slabs, spg_error *error)
{
    const size_t entry_size =
        2 * spg_index_size(slabs->wide) + (slabs->weighted ? sizeof(double) : 0);
    SPG_TRY(spg_progress("building", 0, error));
    SPG_TRY(plan_slabs(edges, slabs, error));
    SPG_TRY(spg_open_scratch(((spg_spill_file *)edges->spill)->output, &slabs->file, error));
    SPG_TRY(spg_reserve_disk(&slabs->file, slabs->total * (int64_t)entry_size, error));
    for (spg_window window = {0}; spg_next_window(edges, &window);) {
        SPG_TRY(scatter_window(slabs, &window, error));
        SPG_TRY(
            spg_progress("building", 0.5 * (double)window.end / (double)edges->run_count, error));
    }
    return SPG_OK;
}

spg_status spg_load_slab(const spg_slabs *slabs, int64_t slab, spg_entry_run *run, spg_error *error)
{
    SPG_TRY(make_run(slabs, slabs->slabs[slab].count, run, error));
    return transfer(slabs, slabs->slabs[slab].start, *run, 0, run->count, false, error);
}

void spg_release_slabs(spg_slabs *slabs)
{
    spg_close_disk_file(&slabs->file);
    spg_free(slabs->first_rows);
    spg_free(slabs->slabs);
}
