/* Sorting and merging entries that lie on disk: each slab of rows is compressed in memory. */
#include "io/disk/slabs.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

/* Fills a run with a slab's entries from `first` on. Returns how many are loops. */
static int64_t expand(const spg_csr *slab, int64_t first_row, int64_t first, spg_entry_run run)
{
    int64_t row = spg_row_of_entry(slab, first), loops = 0;
    for (int64_t i = 0; i < run.count; i++) {
        while (spg_row_start(slab, row + 1) <= first + i)
            row++;
        const int64_t column = spg_column_at(slab, first + i);
        spg_set_index(run.rows, run.wide, i, first_row + row);
        spg_set_index(run.columns, run.wide, i, column);
        loops += column == first_row + row;
    }
    if (run.values)
        memcpy(run.values, (const double *)slab->values + first, run.count * sizeof(double));
    return loops;
}

static spg_status append_slab(spg_edge_list *edges, const spg_csr *slab, int64_t first_row,
                              bool wide, spg_error *error)
{
    const int64_t first_run = edges->run_count;
    for (int64_t first = 0; first < slab->entries; first += SPG_RUN_ENTRIES) {
        spg_entry_run run;
        SPG_TRY(spg_edge_list_new_run(edges, spg_min_i64(SPG_RUN_ENTRIES, slab->entries - first),
                                      wide, edges->weighted ? sizeof(double) : 0, &run, error));
        SPG_TRY(spg_edge_list_add_run(edges, run, error));
    }
    int64_t loops = 0;
    for (spg_window window = {.end = first_run}; spg_next_window(edges, &window);) {
        const int64_t before = window.end - window.run_count - first_run;
#pragma omp parallel for num_threads(spg_threads_for(window.count)) reduction(+ : loops)
        for (int64_t i = 0; i < window.run_count; i++)
            loops += expand(slab, first_row, (before + i) * SPG_RUN_ENTRIES, window.runs[i]);
    }
    edges->spill->loops += loops;
    return SPG_OK;
}

static spg_status merge_slab(const spg_slabs *slabs, int64_t slab, spg_merge merge,
                             spg_edge_list *edges, spg_repeats *repeats, spg_error *error)
{
    spg_status status;
    spg_entry_run run;
    spg_sparse *matrix = NULL;
    spg_repeats found;
    const int64_t first_row = slabs->first_rows[slab];
    const spg_entries entries = {.runs = &run,
                                 .run_count = 1,
                                 .rows = slabs->first_rows[slab + 1] - first_row,
                                 .columns = slabs->nodes,
                                 .dtype = SPG_FLOAT64,
                                 .pattern = !slabs->weighted};
    SPG_TRY_OR_CLEANUP(spg_load_slab(slabs, slab, &run, error));
    SPG_TRY_OR_CLEANUP(spg_compress(&entries, merge, &matrix, &found, error));
    found.row += first_row;
    spg_add_repeats(repeats, found);
    const spg_csr csr = spg_csr_of(matrix);
    status = append_slab(edges, &csr, first_row, slabs->wide, error);
cleanup:
    spg_sparse_release(matrix);
    spg_free(run.rows);
    return status;
}

spg_status spg_sort_spilled(spg_edge_list *edges, int64_t nodes, bool mirrored, spg_merge merge,
                            spg_repeats *repeats, spg_error *error)
{
    spg_status status;
    spg_slabs slabs = {nodes, spg_needs_wide(nodes), edges->weighted, .mirrored = mirrored};
    *repeats = (spg_repeats){0};
    SPG_TRY_OR_CLEANUP(spg_scatter_into_slabs(edges, &slabs, error));
    SPG_TRY_OR_CLEANUP(spg_empty_spilled(edges, error));
    /* As in memory, the width has to hold the count of the entries before they are merged. */
    edges->spill->wide = spg_needs_wide(spg_max_i64(slabs.total, nodes));
    edges->spill->loops = 0;
    for (int64_t slab = 0; slab < slabs.count; slab++) {
        SPG_TRY_OR_CLEANUP(
            spg_progress("building", 0.5 + 0.5 * (double)slab / (double)slabs.count, error));
        SPG_TRY_OR_CLEANUP(merge_slab(&slabs, slab, merge, edges, repeats, error));
    }
cleanup:
    spg_release_slabs(&slabs);
    return status;
}
