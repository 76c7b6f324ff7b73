#include "graph/ordering/cache_order.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/scan.h"
#include "core/sort.h"
#include "formats/native/describe.h"
#include "graph/ordering/cheap_clusters.h"

#include <string.h>

enum {
    /* Finding an order and copying the graph cost as much as an edge's reading this many lines. */
    LINES_TO_REPAY = 12,
    /* Moving the operands in and out costs about what this many edges a row do. */
    EDGES_TO_REPAY = 16,
    KEY_SHIFT = 48,
    ROWS_AHEAD = 16,
    ROWS_PER_TURN = 1024
};

static bool repays_moving(const spg_csr *csr, int64_t row_bytes, int64_t passes)
{
    return spg_outgrows_cache(csr->rows, row_bytes) &&
           (double)passes * (double)csr->entries >= EDGES_TO_REPAY * (double)csr->rows;
}

static bool repays_search(int64_t row_bytes, int64_t passes)
{
    return passes * spg_ceil_div(row_bytes, SPG_CACHE_LINE) >= LINES_TO_REPAY;
}

static spg_status sort_rows(const uint16_t *keys, int64_t rows, bool wide, spg_cache_order *self,
                            spg_error *error)
{
    SPG_TRY(spg_empty_vector(spg_index_dtype(wide), rows, &self->row_at_place, error));
    SPG_TRY(spg_empty_vector(spg_index_dtype(wide), rows, &self->place_of_row, error));
    uint64_t *room = spg_alloc(rows, 2 * sizeof *room);
    if (!room)
        return spg_out_of_memory(error);
    spg_status status;
    spg_radix_run run = {.keys = room}, spare = {.keys = room + rows};
#pragma omp parallel for num_threads(spg_threads_for(rows))
    for (int64_t row = 0; row < rows; row++)
        run.keys[row] = (uint64_t)keys[row] << KEY_SHIFT | (uint64_t)row;
    SPG_TRY_OR_CLEANUP(spg_parallel_sort(&run, &spare, rows, KEY_SHIFT, 64, error));
    void *row_at_place = spg_elements(self->row_at_place),
         *place_of_row = spg_elements(self->place_of_row);
#pragma omp parallel for num_threads(spg_threads_for(rows))
    for (int64_t place = 0; place < rows; place++) {
        const int64_t row = (int64_t)(run.keys[place] & ((UINT64_C(1) << KEY_SHIFT) - 1));
        spg_set_index(row_at_place, wide, place, row);
        spg_set_index(place_of_row, wide, row, place);
    }
cleanup:
    spg_free(room);
    return status;
}

static spg_status find_order(spg_csr csr, spg_cache_order *self, spg_error *error)
{
    spg_status status;

    bool found;
    uint16_t *keys = spg_alloc(csr.rows, sizeof *keys);
    if (!keys)
        return spg_out_of_memory(error);

    SPG_TRY_OR_CLEANUP(spg_key_by_community(&csr, keys, &found, error));
    if (found)
        status = sort_rows(keys, csr.rows, csr.wide, self, error);
cleanup:
    spg_free(keys);
    return status;
}

typedef struct move {
    spg_csr from;
    const void *row_at_place, *place_of_row;
    int64_t *starts, *old_starts; /* of each place's entries */
    void *offsets, *indices;
    char *values;
    size_t value_size;
} move;

SPG_INLINE void move_rows(move self, int64_t first, int64_t end, bool wide)
{
    for (int64_t place = first; place < end; place++) {
        const int64_t coming = self.old_starts[spg_min_i64(place + ROWS_AHEAD, end - 1)];
        __builtin_prefetch((const char *)self.from.indices + coming * spg_index_size(wide));
        __builtin_prefetch((const char *)self.from.indices + coming * spg_index_size(wide) +
                           SPG_CACHE_LINE);
        if (self.values)
            __builtin_prefetch((const char *)self.from.values + coming * self.value_size);
        const int64_t start = self.starts[place], length = self.starts[place + 1] - start,
                      old = self.old_starts[place];
        spg_set_index(self.offsets, wide, place + 1, start + length);
        for (int64_t i = 0; i < length; i++)
            spg_set_index(self.indices, wide, start + i,
                          spg_index_at(self.place_of_row, wide,
                                       spg_index_at(self.from.indices, wide, old + i)));
        if (self.values)
            memcpy(self.values + start * self.value_size,
                   (const char *)self.from.values + old * self.value_size,
                   length * self.value_size);
    }
}

static void move_entries(const move *self)
{
    const spg_csr *from = &self->from;
#pragma omp parallel for num_threads(spg_threads_for(from->rows))
    for (int64_t place = 0; place < from->rows; place++) {
        const int64_t row = spg_index_at(self->row_at_place, from->wide, place);
        self->old_starts[place] = spg_row_start(from, row);
        self->starts[place] = spg_row_start(from, row + 1) - self->old_starts[place];
    }
    self->starts[from->rows] = spg_exclusive_scan(self->starts, from->rows);
    spg_set_index(self->offsets, from->wide, 0, 0);
#pragma omp parallel for num_threads(spg_threads_for(from->entries)) schedule(dynamic)
    for (int64_t first = 0; first < from->rows; first += ROWS_PER_TURN) {
        const int64_t end = spg_min_i64(from->rows, first + ROWS_PER_TURN);
        if (from->wide)
            move_rows(*self, first, end, true);
        else
            move_rows(*self, first, end, false);
    }
}

static spg_status move_matrix(const spg_sparse *matrix, const spg_cache_order *self,
                              spg_sparse **moved, spg_error *error)
{
    spg_status status;
    const spg_csr csr = spg_csr_of(matrix);
    spg_tensor *offsets = NULL, *indices = NULL, *values = NULL;
    int64_t *starts = spg_alloc(csr.rows + 1, 2 * sizeof *starts);
    if (!starts)
        return spg_out_of_memory(error);
    SPG_TRY_OR_CLEANUP(spg_empty_like(matrix->offsets, SPG_DTYPE_AUTO, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_empty_like(matrix->indices, SPG_DTYPE_AUTO, &indices, error));
    if (csr.values)
        SPG_TRY_OR_CLEANUP(spg_empty_like(matrix->values, SPG_DTYPE_AUTO, &values, error));
    move_entries(&(move){.from = csr,
                         .row_at_place = spg_elements(self->row_at_place),
                         .place_of_row = spg_elements(self->place_of_row),
                         .starts = starts,
                         .old_starts = starts + csr.rows + 1,
                         .offsets = spg_elements(offsets),
                         .indices = spg_elements(indices),
                         .values = values ? spg_elements(values) : NULL,
                         .value_size = spg_dtype_size(spg_sparse_dtype(matrix))});
    spg_sparse_form form = matrix->form;
    form.coalesced = false;
    status = spg_sparse_assemble(&form, offsets, indices, values ? values : matrix->values, moved,
                                 error);
cleanup:
    spg_free(starts);
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    spg_tensor_release(values);
    return status;
}

int64_t spg_cache_order_bytes_per_row(const spg_sparse *in_edges)
{
    const spg_csr csr = spg_csr_of(in_edges);
    const size_t order = 2 * spg_index_size(csr.wide),
                 diagonals = 2 * spg_dtype_size(spg_sparse_dtype(in_edges));
    return spg_ceil_div(spg_sparse_nbytes(in_edges), csr.rows) + (int64_t)(order + diagonals);
}

static spg_status fill_cache(const spg_sparse *in_edges, spg_order_cache *cache, spg_error *error)
{
    spg_status status = SPG_OK;
    const spg_csr csr = spg_csr_of(in_edges);
    spg_cache_order *order = spg_alloc_zeroed(1, sizeof *order), *absent = NULL;
    if (!order)
        return spg_out_of_memory(error);
    if (spg_may_hide_communities(&csr))
        status = find_order(csr, order, error);
    if (status == SPG_OK && order->row_at_place)
        status = move_matrix(in_edges, order, &order->matrix, error);
    spg_order_cache own = order;
    if (status != SPG_OK || !atomic_compare_exchange_strong(cache, &absent, order))
        spg_clear_order_cache(&own);
    return status;
}

spg_status spg_find_cache_order(const spg_sparse *in_edges, int64_t row_bytes, int64_t passes,
                                bool recurs, spg_order_cache *cache, const spg_cache_order **order,
                                spg_error *error)
{
    const spg_csr csr = spg_csr_of(in_edges);
    *order = NULL;
    if (csr.entries == 0 || !repays_moving(&csr, row_bytes, passes))
        return SPG_OK;
    if (!*cache && (recurs || repays_search(row_bytes, passes)))
        SPG_TRY(fill_cache(in_edges, cache, error));
    const spg_cache_order *found = *cache;
    *order = found && found->matrix ? found : NULL;
    return SPG_OK;
}

spg_status spg_in_cache_order(const spg_sparse *in_edges, const spg_cache_order *order,
                              spg_sparse **moved, spg_error *error)
{
    if (spg_sparse_dtype(in_edges) != spg_sparse_dtype(order->matrix))
        return move_matrix(in_edges, order, moved, error);
    *moved = spg_sparse_retain(order->matrix);
    return SPG_OK;
}
