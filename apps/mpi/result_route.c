/* Which rank gets which rows of the result. */
#include "job.h"

/* The inverse of `row_nodes`, split among the ranks as that is. Release it whatever the outcome. */
static spg_status find_rows_of_nodes(job *self, spg_tensor **rows)
{
    const int64_t count = own_rows(self), first = sum_before(count);
    spg_tensor *own = positions_between(first, first + count);
    insist(spg_full_like(own, SPG_INT64, spg_integer(-1), rows, &fatal));
    int64_t *found = spg_tensor_mutable_data(*rows);
    PetscSF route = plan_route(count, self->row_nodes);
    PetscSFReduceBegin(route, MPI_INT64_T, spg_tensor_data(own), found, MPI_REPLACE);
    PetscSFReduceEnd(route, MPI_INT64_T, spg_tensor_data(own), found, MPI_REPLACE);
    PetscSFDestroy(&route);
    spg_tensor_release(own);
    for (int64_t node = 0; node < count; node++)
        if (found[node] < 0)
            return SPG_FAIL(&self->common.error, SPG_ERROR_INPUT,
                            "%s: the file is damaged, in its order; convert its source again",
                            self->common.given.operands[0]);
    return SPG_OK;
}

/* The nodes of this rank's slab. */
static spg_tensor *choose_slab(job *self)
{
    const spg_job *own = &self->common;
    int64_t rows = own->only ? spg_tensor_numel(own->only) : self->nodes;
    (void)MPI_Bcast(&rows, 1, MPI_INT64_T, 0, PETSC_COMM_WORLD);
    const int64_t even_share = even_start(rows, this_rank() + 1) - even_start(rows, this_rank());
    const int64_t count = !is_written_in_slabs(&own->given) ? (this_rank() == 0 ? rows : 0)
                          : own->given.only                 ? even_share
                                                            : own_rows(self);
    self->result_rows = rows;
    self->own_result_rows = count;
    self->first_result_row = sum_before(count);
    spg_tensor *slab = positions_between(self->first_result_row, self->first_result_row + count);
    if (!own->given.only)
        return slab;
    spg_tensor *kept = fetch(own->only, slab, SPG_INT64);
    spg_tensor_release(slab);
    return kept;
}

spg_status plan_result_route(job *self)
{
    spg_error *error = &self->common.error;
    spg_tensor *rows_of_nodes;
    SPG_TRY(ON_FIRST_RANK(spg_read_result_lists(&self->common), error));
    const spg_status status = agree(find_rows_of_nodes(self, &rows_of_nodes), error);
    if (status == SPG_OK) {
        spg_tensor *nodes = choose_slab(self), *rows = fetch(rows_of_nodes, nodes, SPG_INT64);
        self->result_route = plan_route(own_rows(self), rows);
        spg_tensor_release(nodes);
        spg_tensor_release(rows);
    }
    spg_tensor_release(rows_of_nodes);
    return status;
}
