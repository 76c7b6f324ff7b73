/* The features go through PETSc a few columns at a time. Its float64 vectors, and the rows that
 * come from other ranks, then take a small part of the memory that the slabs do. */
#include "job.h"

#include <float.h>

enum {
    WIDEST_PANEL = 16 /* PETSc has an unrolled product for it */
};

spg_status prepare_panels(job *self, spg_loops add_loops)
{
    SPG_TRY(check_output(self));
    SPG_TRY(read_partition(self));
    const double largest = spg_tensor_dtype(self->features) == SPG_FLOAT64 ? DBL_MAX : FLT_MAX;
    return build_in_edges(self, -largest, largest,
                          "a weight must be finite, and past 3e38 needs --dtype float64",
                          add_loops);
}

static panel open_panel(const job *self, int64_t width)
{
    panel columns = {.width = width};
    MatCreateMAIJ(self->in_edges, (PetscInt)width, &columns.in_edges);
    MatCreateVecs(columns.in_edges, &columns.x, &columns.spares[0]);
    VecDuplicate(columns.x, &columns.spares[1]);
    return columns;
}

static void close_panel(panel *columns)
{
    MatDestroy(&columns->in_edges);
    VecDestroy(&columns->x);
    VecDestroy(&columns->spares[0]);
    VecDestroy(&columns->spares[1]);
}

/* Rows travel in the features' own dtype, which for float32 halves the traffic. */
static spg_tensor *zero_rows(const job *self, const panel *columns, int64_t rows)
{
    spg_tensor *made;
    insist(spg_zeros(spg_tensor_dtype(self->features), 2, (int64_t[]){rows, columns->width}, &made,
                     &fatal));
    return made;
}

/* Copies between a vector and a matrix of the same cells. */
static void exchange(Vec vector, spg_tensor *matrix, bool into_vector)
{
    PetscScalar *cells;
    spg_tensor *view;
    if (spg_tensor_numel(matrix) == 0)
        return;
    VecGetArray(vector, &cells);
    insist(spg_tensor_borrow(cells, SPG_FLOAT64, 2, spg_tensor_shape(matrix), NULL, &view, &fatal));
    insist(spg_copy_into(into_vector ? view : matrix, into_vector ? matrix : view, &fatal));
    spg_tensor_release(view);
    VecRestoreArray(vector, &cells);
}

static void load_panel(const job *self, const panel *columns)
{
    spg_tensor *strided, *held, *arrived = zero_rows(self, columns, own_rows(self));
    insist(spg_slice(self->features, 1, columns->first, columns->first + columns->width, 1,
                     &strided, &fatal));
    insist(spg_contiguous(strided, &held, &fatal));
    carry(self->feature_route, held, arrived);
    exchange(columns->x, arrived, true);
    spg_tensor_release(strided);
    spg_tensor_release(held);
    spg_tensor_release(arrived);
}

void keep_block(job *self, const panel *columns, Vec block, int64_t index)
{
    const int64_t first = index * spg_tensor_shape(self->features)[1] + columns->first;
    spg_tensor *place, *held = zero_rows(self, columns, own_rows(self)),
                       *arrived = zero_rows(self, columns, self->own_result_rows);
    exchange(block, held, false);
    carry(self->result_route, held, arrived);
    insist(spg_slice(self->result, 1, first, first + columns->width, 1, &place, &fatal));
    insist(spg_copy_into(place, arrived, &fatal));
    spg_tensor_release(place);
    spg_tensor_release(held);
    spg_tensor_release(arrived);
}

/* The features and the weights are finite, so only overflow makes a cell that is not. */
static spg_status require_finite_result(job *self)
{
    const bool single = spg_tensor_dtype(self->result) == SPG_FLOAT32;
    const void *cells = spg_tensor_data(self->result);
    bool finite = true;
    for (int64_t i = 0, count = spg_tensor_numel(self->result); i < count; i++)
        finite &= isfinite(single ? ((const float *)cells)[i] : ((const double *)cells)[i]) != 0;
    if (finite)
        return SPG_OK;
    return SPG_FAIL(&self->common.error, SPG_ERROR_INPUT,
                    "the result overflows %s scale down the features or the weights",
                    single ? "float32; pass --dtype float64, or" : "float64;");
}

spg_status for_each_panel(job *self, int64_t blocks, panel_fn fill, const void *rules)
{
    const int64_t total = spg_tensor_shape(self->features)[1];
    /* A panel is one vector, whose every cell needs an index. */
    const int64_t widest = PetscMin(WIDEST_PANEL, PETSC_MAX_INT / PetscMax(self->nodes, 1));
    insist(spg_empty(spg_tensor_dtype(self->features), 2,
                     (int64_t[]){self->own_result_rows, blocks * total}, &self->result, &fatal));
    panel columns = {0};
    for (int64_t first = 0; first < total; first += widest) {
        if (columns.width != PetscMin(widest, total - first)) {
            close_panel(&columns);
            columns = open_panel(self, PetscMin(widest, total - first));
        }
        columns.first = first;
        load_panel(self, &columns);
        fill(self, &columns, rules);
    }
    close_panel(&columns);
    return agree(require_finite_result(self), &self->common.error);
}
