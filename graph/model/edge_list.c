#include "graph/model/edge_list.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

/* Passes over a list give threads whole runs, and some keep room for a few runs on each thread. So
 * a long array is added as many runs, each about as long as a chunk of text gives. */
enum {
    ENTRIES_PER_RUN = 1 << 13
};

void spg_edge_list_clear(spg_edge_list *edges)
{
    spg_arena_clear(&edges->arena);
    spg_free(edges->runs);
    *edges = (spg_edge_list){0};
}

bool spg_next_window(const spg_edge_list *edges, spg_window *window)
{
    const int64_t first = window->end, left = edges->run_count - first;
    if (edges->spill)
        edges->spill->evict(edges->spill);
    if (left == 0)
        return false;
    const int64_t run_count = edges->spill ? spg_min_i64(left, edges->spill->window) : left;
    *window = (spg_window){edges->runs + first, run_count, 0, first + run_count};
    for (int64_t i = 0; i < run_count; i++)
        window->count += window->runs[i].count;
    return true;
}

spg_status spg_edge_list_new_run(spg_edge_list *edges, int64_t count, bool wide, size_t value_size,
                                 spg_entry_run *run, spg_error *error)
{
    const size_t index_size = spg_index_size(wide);
    const size_t entry_size = 2 * index_size + value_size;
    char *room;
    if (edges->spill)
        SPG_TRY(edges->spill->take(edges->spill, count * (int64_t)entry_size, &room, error));
    else if (!(room = spg_arena_take(&edges->arena, count, entry_size)))
        return spg_out_of_memory(error);
    *run = (spg_entry_run){count, wide, room, room + count * index_size,
                           value_size > 0 ? room + 2 * count * index_size : NULL};
    return SPG_OK;
}

spg_status spg_edge_list_add_run(spg_edge_list *edges, spg_entry_run run, spg_error *error)
{
    SPG_TRY(
        spg_reserve(&edges->runs, &edges->run_capacity, edges->run_count + 1, sizeof run, error));
    edges->runs[edges->run_count++] = run;
    edges->count += run.count;
    if (edges->spill && edges->run_count % edges->spill->window == 0)
        edges->spill->evict(edges->spill);
    return SPG_OK;
}

spg_status spg_edge_list_add_long_run(spg_edge_list *edges, spg_entry_run run, spg_error *error)
{
    for (int64_t first = 0; first < run.count; first += ENTRIES_PER_RUN) {
        const size_t skipped = first * spg_index_size(run.wide);
        const spg_entry_run part = {spg_min_i64(ENTRIES_PER_RUN, run.count - first), run.wide,
                                    (char *)run.rows + skipped, (char *)run.columns + skipped,
                                    run.values ? (double *)run.values + first : NULL};
        SPG_TRY(spg_edge_list_add_run(edges, part, error));
    }
    return SPG_OK;
}

static void copy_rows(const spg_csr *csr, int64_t first_row, int64_t end_row, bool transposed,
                      spg_entry_run run)
{
    void *majors = transposed ? run.columns : run.rows,
         *minors = transposed ? run.rows : run.columns;
    const int64_t first = spg_row_start(csr, first_row);
    for (int64_t row = first_row, entry = first; row < end_row; row++) {
        for (const int64_t end = spg_row_start(csr, row + 1); entry < end; entry++) {
            spg_set_index(majors, run.wide, entry - first, row);
            spg_set_index(minors, run.wide, entry - first, spg_column_at(csr, entry));
        }
    }
    if (csr->values)
        memcpy(run.values, (const double *)csr->values + first, run.count * sizeof(double));
}

spg_status spg_edge_list_add_matrix(spg_edge_list *edges, const spg_sparse *matrix, bool wide,
                                    spg_error *error)
{
    const spg_csr csr = spg_csr_of(matrix);
    const int64_t first_run = edges->run_count, parts = 1 + csr.entries / ENTRIES_PER_RUN;
    edges->weighted = csr.values != NULL;
    for (int64_t part = 0; part < parts; part++) {
        spg_entry_run run;
        const int64_t count = spg_row_start(&csr, spg_csr_share_start(&csr, part + 1, parts)) -
                              spg_row_start(&csr, spg_csr_share_start(&csr, part, parts));
        SPG_TRY(spg_edge_list_new_run(edges, count, wide, csr.values ? sizeof(double) : 0, &run,
                                      error));
        SPG_TRY(spg_edge_list_add_run(edges, run, error));
    }
#pragma omp parallel for num_threads(spg_threads_for(csr.entries))
    for (int64_t part = 0; part < parts; part++)
        copy_rows(&csr, spg_csr_share_start(&csr, part, parts),
                  spg_csr_share_start(&csr, part + 1, parts), matrix->form.layout == SPG_LAYOUT_CSC,
                  edges->runs[first_run + part]);
    return SPG_OK;
}

spg_status spg_edge_list_add_sparse(spg_edge_list *edges, const spg_sparse *matrix, bool wide,
                                    spg_error *error)
{
    spg_status status;
    const spg_sparse_target plain = SPG_SPARSE_TARGET_INIT(
        matrix->form.layout == SPG_LAYOUT_CSC ? SPG_LAYOUT_CSC : SPG_LAYOUT_CSR);
    spg_sparse *converted = NULL, *reals = NULL, *nonzero = NULL;
    SPG_TRY_OR_CLEANUP(spg_sparse_convert(matrix, &plain, &converted, error));
    SPG_TRY_OR_CLEANUP(spg_matrix_to_dtype(converted, SPG_FLOAT64, &reals, error));
    if (spg_is_blocked(matrix->form.layout)) /* zeros fill out the blocks, and are no edges */
        SPG_TRY_OR_CLEANUP(spg_sparse_drop_zeros(reals, &nonzero, error));
    status = spg_edge_list_add_matrix(edges, nonzero ? nonzero : reals, wide, error);
cleanup:
    spg_sparse_release(nonzero);
    spg_sparse_release(converted);
    spg_sparse_release(reals);
    return status;
}

spg_status spg_edge_list_borrow_matrix(spg_edge_list *edges, const spg_sparse *matrix,
                                       spg_error *error)
{
    const spg_csr csr = spg_csr_of(matrix);
    void *rows = spg_arena_take(&edges->arena, csr.entries, spg_index_size(csr.wide));
    if (!rows)
        return spg_out_of_memory(error);
    spg_fill_rows_of_entries(&csr, rows);
    edges->weighted = csr.values != NULL;
    return spg_edge_list_add_long_run(
        edges,
        (spg_entry_run){csr.entries, csr.wide, rows, (void *)csr.indices, (void *)csr.values},
        error);
}

static void map_indices(void *indices, bool wide, int64_t count, const int64_t *map)
{
    for (int64_t i = 0; i < count; i++)
        spg_set_index(indices, wide, i, map[spg_index_at(indices, wide, i)]);
}

void spg_edge_list_map(spg_edge_list *edges, const int64_t *source_map, const int64_t *target_map)
{
    for (spg_window window = {0}; spg_next_window(edges, &window);) {
#pragma omp parallel for num_threads(spg_threads_for(window.count)) schedule(dynamic)
        for (int64_t i = 0; i < window.run_count; i++) {
            const spg_entry_run run = window.runs[i];
            map_indices(run.rows, run.wide, run.count, source_map);
            map_indices(run.columns, run.wide, run.count, target_map);
        }
    }
}

static void drop_light_entries(spg_entry_run *run, double min_weight)
{
    double *weights = run->values;
    int64_t kept = 0;
    for (int64_t i = 0; i < run->count; i++) {
        spg_set_index(run->rows, run->wide, kept, spg_index_at(run->rows, run->wide, i));
        spg_set_index(run->columns, run->wide, kept, spg_index_at(run->columns, run->wide, i));
        weights[kept] = weights[i];
        kept += !(weights[i] < min_weight);
    }
    run->count = kept;
}

void spg_edge_list_drop_lighter(spg_edge_list *edges, double min_weight)
{
    int64_t kept = 0;
    for (spg_window window = {0}; spg_next_window(edges, &window);) {
#pragma omp parallel for num_threads(spg_threads_for(window.count)) reduction(+ : kept)
        for (int64_t i = 0; i < window.run_count; i++) {
            drop_light_entries(&window.runs[i], min_weight);
            kept += window.runs[i].count;
        }
    }
    edges->count = kept;
}

spg_status spg_rebuild_matrix(const spg_sparse *matrix, const int64_t *positions, int64_t count,
                              bool mirrored, spg_merge merge, spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_edge_list edges = {0};
    SPG_TRY_OR_CLEANUP(spg_edge_list_add_matrix(&edges, matrix, spg_needs_wide(count), error));
    if (positions)
        spg_edge_list_map(&edges, positions, positions);
    const spg_entries entries = {.runs = edges.runs,
                                 .run_count = edges.run_count,
                                 .rows = count,
                                 .columns = count,
                                 .dtype = SPG_FLOAT64,
                                 .pattern = !edges.weighted,
                                 .mirrored = mirrored};
    status = spg_compress(&entries, merge, result, NULL, error);
cleanup:
    spg_edge_list_clear(&edges);
    return status;
}

spg_status spg_move_rows(const spg_sparse *matrix, const void *positions, int64_t count,
                         spg_sparse **result, spg_error *error)
{
    return spg_rebuild_matrix(matrix, positions, count, false, SPG_MERGE_NONE, result, error);
}

spg_status spg_pattern_of(const spg_sparse *matrix, spg_sparse **result, spg_error *error)
{
    spg_tensor *ones;
    SPG_TRY(spg_pattern_values(SPG_FLOAT64, spg_sparse_nnz(matrix), &ones, error));
    const spg_status status =
        spg_sparse_assemble(&matrix->form, matrix->offsets, matrix->indices, ones, result, error);
    spg_tensor_release(ones);
    return status;
}
