/* From each rank's part of the file to PETSc's matrix. */
#include "job.h"

/* One row at a time, as PETSc takes it. */
typedef struct row_reader {
    const job *job;
    spg_loops add_loops;
    PetscLayout stored; /* the file's rows */
    PetscInt first_row;
    PetscInt count, *columns;
    PetscScalar *weights;
} row_reader;

static int64_t index_at(const spg_tensor *indices, int64_t position)
{
    const void *data = spg_tensor_data(indices);
    return spg_tensor_dtype(indices) == SPG_INT64 ? ((const int64_t *)data)[position]
                                                  : ((const int32_t *)data)[position];
}

/* The rows of isolated nodes lie past the part's, and are empty. */
static int64_t row_start(const spg_sparse *part, int64_t row)
{
    return index_at(spg_sparse_offsets(part), PetscMin(row, spg_sparse_shape(part)[0]));
}

/* The isolated nodes of lower ranks push a row of the file further down the matrix. */
static PetscInt column_of(const row_reader *self, PetscInt stored_row)
{
    const int64_t isolated = self->job->nodes - self->job->facts.nodes;
    PetscMPIInt owner;
    if (isolated == 0)
        return stored_row;
    PetscLayoutFindOwner(self->stored, stored_row, &owner);
    return stored_row + (PetscInt)even_start(isolated, owner);
}

static const double *weights_of(const job *self)
{
    const bool weighted = self->facts.weighted && !self->common.given.graph.unweighted;
    return weighted ? spg_tensor_data(spg_sparse_values(self->part)) : NULL;
}

/* An added loop comes last. It may repeat a column, and PETSc then sums the two. */
static void read_row(row_reader *self, PetscInt row)
{
    const spg_sparse *part = self->job->part;
    const spg_tensor *indices = spg_sparse_indices(part);
    const double *weights = weights_of(self->job);
    const int64_t begin = row_start(part, row), end = row_start(part, row + 1);
    bool has_loop = false;
    for (self->count = 0; self->count < end - begin; self->count++) {
        const int64_t edge = begin + self->count;
        self->columns[self->count] = column_of(self, (PetscInt)index_at(indices, edge));
        self->weights[self->count] = weights ? weights[edge] : 1;
        has_loop |= self->columns[self->count] == self->first_row + row;
    }
    if (self->add_loops == SPG_LOOPS_ALL || (self->add_loops == SPG_LOOPS_MISSING && !has_loop)) {
        self->columns[self->count] = self->first_row + row;
        self->weights[self->count++] = 1;
    }
}

/* PETSc keeps the columns that a rank owns apart from the others, and wants both counted first. */
static Mat make_room(row_reader *reader, PetscInt rows)
{
    Mat matrix;
    PetscInt *near, *far;
    PetscCalloc2(rows, &near, rows, &far);
    for (PetscInt row = 0; row < rows; row++) {
        read_row(reader, row);
        for (PetscInt i = 0; i < reader->count; i++) {
            const PetscInt column = reader->columns[i] - reader->first_row;
            (column >= 0 && column < rows ? near : far)[row]++;
        }
        near[row] = PetscMin(near[row], rows);
    }
    MatCreateAIJ(PETSC_COMM_WORLD, rows, rows, PETSC_DETERMINE, PETSC_DETERMINE, 0, near, 0, far,
                 &matrix);
    MatSetOption(matrix, MAT_NO_OFF_PROC_ENTRIES, PETSC_TRUE);
    MatSetOption(matrix, MAT_USE_INODES, PETSC_FALSE);
    (void)PetscFree2(near, far);
    return matrix;
}

static Mat assemble(const job *self, spg_loops add_loops)
{
    const PetscInt rows = own_rows(self);
    row_reader reader = {self, add_loops, .first_row = (PetscInt)sum_before(rows)};
    PetscLayoutCreateFromSizes(PETSC_COMM_WORLD, (PetscInt)spg_sparse_shape(self->part)[0],
                               PETSC_DECIDE, 1, &reader.stored);
    int64_t longest = 0;
    for (PetscInt row = 0; row < rows; row++)
        longest = PetscMax(longest, row_start(self->part, row + 1) - row_start(self->part, row));
    PetscMalloc2(longest + 1, &reader.columns, longest + 1, &reader.weights);
    Mat matrix = make_room(&reader, rows);
    for (PetscInt row = 0; row < rows; row++) {
        read_row(&reader, row);
        MatSetValues(matrix, 1, &(PetscInt){reader.first_row + row}, reader.count, reader.columns,
                     reader.weights, ADD_VALUES);
    }
    (void)PetscFree2(reader.columns, reader.weights);
    PetscLayoutDestroy(&reader.stored);
    return matrix;
}

static spg_status check_weights(job *self, double lowest, double highest, const char *remedy)
{
    const double *weights = weights_of(self);
    char fault[256] = "";
    for (PetscInt row = 0; weights && row < own_rows(self); row++) {
        const int64_t end = row_start(self->part, row + 1);
        for (int64_t edge = row_start(self->part, row); edge < end; edge++) {
            if (weights[edge] >= lowest && weights[edge] <= highest)
                continue;
            snprintf(fault, sizeof fault, "has an incoming edge of weight %g; %s", weights[edge],
                     remedy);
            return refuse_row(self, row, fault);
        }
    }
    return refuse_row(self, -1, fault);
}

spg_status build_in_edges(job *self, double lowest, double highest, const char *remedy,
                          spg_loops add_loops)
{
    spg_enter_phase(&self->common.log, SPG_PHASE_BUILD);
    SPG_TRY(check_weights(self, lowest, highest, remedy));
    self->in_edges = assemble(self, add_loops);
    spg_sparse_release(self->part);
    self->part = NULL;
    MatAssemblyBegin(self->in_edges, MAT_FINAL_ASSEMBLY);
    MatAssemblyEnd(self->in_edges, MAT_FINAL_ASSEMBLY);
    spg_enter_phase(&self->common.log, SPG_PHASE_COMPUTE);
    return SPG_OK;
}

Vec weighted_degrees(const job *self, bool outgoing)
{
    Vec ones, degrees;
    MatCreateVecs(self->in_edges, &ones, &degrees);
    VecSet(ones, 1);
    (outgoing && !self->facts.symmetric ? MatMultTranspose : MatMult)(self->in_edges, ones,
                                                                      degrees);
    VecDestroy(&ones);
    return degrees;
}

void multiply(job *self, Mat matrix, Vec x, Vec y)
{
    const double before = bytes_sent();
    MatMult(matrix, x, y);
    self->product_bytes += bytes_sent() - before;
}

spg_status refuse_row(job *self, PetscInt row, const char *fault)
{
    spg_error *error = &self->common.error;
    const int64_t own = row >= 0 ? index_at(self->row_nodes, row) : INT64_MAX;
    int64_t node;
    (void)MPI_Allreduce(&own, &node, 1, MPI_INT64_T, MPI_MIN, PETSC_COMM_WORLD);
    if (node == INT64_MAX)
        return SPG_OK;
    const spg_status status =
        agree(own == node ? SPG_FAIL(error, SPG_ERROR_INPUT, "%s", fault) : SPG_OK, error);
    spg_name_buffer buffer;
    if (this_rank() == 0)
        spg_error_set(error, status, "node \"%.80s\" %s",
                      spg_names_at(spg_graph_nodes(self->common.graph), node, &buffer),
                      error->message);
    return status;
}
