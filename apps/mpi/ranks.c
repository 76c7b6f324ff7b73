#include "ranks.h"

#include "core/error.h"

#include "messages.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SECONDS_TO_ABORT = 3
};

spg_error fatal;
static int own_rank, all_ranks;

int this_rank(void)
{
    return own_rank;
}

int rank_count(void)
{
    return all_ranks;
}

/* Ranks tend to fail together. The others wait for rank 0's abort, which spares its echoes. */
static _Noreturn void abort_job(const char *cause, bool for_memory)
{
    sleep(own_rank == 0 ? 0 : SECONDS_TO_ABORT);
    fprintf(stderr, "spargo-mpi: rank %d: ", own_rank);
    print_safely(stderr, for_memory ? "out of memory; use more machines" : cause, INT_MAX);
    fputc('\n', stderr);
    MPI_Abort(PETSC_COMM_WORLD, EXIT_FAILURE);
    abort();
}

void insist(spg_status status)
{
    if (status != SPG_OK)
        abort_job(fatal.message, status == SPG_ERROR_MEMORY);
}

static PetscErrorCode hear_error(MPI_Comm ranks, int line, const char *function, const char *file,
                                 PetscErrorCode code, PetscErrorType type, const char *message,
                                 void *listener)
{
    (void)ranks, (void)line, (void)file, (void)type, (void)listener;
    spg_error_set(&fatal, SPG_ERROR_SYSTEM, "PETSc's %s failed: %s", function,
                  message ? message : "");
    abort_job(fatal.message, code == PETSC_ERR_MEM);
}

/* PETSc's vector operations call the BLAS, and each rank's OpenBLAS would claim every core. */
static void keep_blas_to_one_thread(void)
{
    void (*set_threads)(int);
    *(void **)&set_threads = dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
    if (set_threads)
        set_threads(1);
}

bool start_ranks(void)
{
    static char *words[] = {"spargo-mpi", "-skip_petscrc", "-no_signal_handler", NULL};
    if (PetscInitialize(&(int){3}, &(char **){words}, NULL, NULL) != 0)
        return false;
    PetscPushErrorHandler(hear_error, NULL);
    MPI_Comm_rank(PETSC_COMM_WORLD, &own_rank);
    MPI_Comm_size(PETSC_COMM_WORLD, &all_ranks);
    keep_blas_to_one_thread();
    spg_set_num_threads(1);
    return true;
}

void stop_ranks(void)
{
    PetscPopErrorHandler();
    PetscFinalize();
}

spg_status agree(spg_status status, spg_error *error)
{
    int failed = status == SPG_OK ? all_ranks : own_rank;
    (void)MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, PETSC_COMM_WORLD);
    if (failed == all_ranks)
        return status;
    (void)MPI_Bcast(error, sizeof *error, MPI_BYTE, failed, PETSC_COMM_WORLD);
    return error->status;
}

int64_t sum_before(int64_t count)
{
    int64_t sum;
    MPI_Scan(&count, &sum, 1, MPI_INT64_T, MPI_SUM, PETSC_COMM_WORLD);
    return sum - count;
}

PetscSF plan_route(int64_t held, const spg_tensor *wanted)
{
    const int64_t *positions = spg_tensor_data(wanted), slots = spg_tensor_numel(wanted);
    PetscInt *filled, *origins, count = 0;
    PetscMalloc1(slots, &filled);
    PetscMalloc1(slots, &origins);
    for (PetscInt slot = 0; slot < slots; slot++) {
        filled[count] = slot;
        origins[count] = (PetscInt)positions[slot];
        count += positions[slot] >= 0;
    }
    PetscLayout pieces;
    PetscSF route;
    PetscLayoutCreateFromSizes(PETSC_COMM_WORLD, (PetscInt)held, PETSC_DECIDE, 1, &pieces);
    PetscSFCreate(PETSC_COMM_WORLD, &route);
    PetscSFSetGraphLayout(route, pieces, count, filled, PETSC_OWN_POINTER, origins);
    PetscLayoutDestroy(&pieces);
    (void)PetscFree(origins);
    return route;
}

void carry(PetscSF route, const spg_tensor *held, spg_tensor *wanted)
{
    const spg_dtype dtype = spg_tensor_dtype(wanted);
    const int width = spg_tensor_dim(wanted) == 2 ? (int)spg_tensor_shape(wanted)[1] : 1;
    const void *source = held ? spg_tensor_data(held) : NULL;
    MPI_Datatype row;
    MPI_Type_contiguous(width * (int)(spg_dtype_size(dtype) / sizeof(int)), MPI_INT, &row);
    MPI_Type_commit(&row);
    PetscSFBcastBegin(route, row, source, spg_tensor_mutable_data(wanted), MPI_REPLACE);
    PetscSFBcastEnd(route, row, source, spg_tensor_mutable_data(wanted), MPI_REPLACE);
    MPI_Type_free(&row);
}

spg_tensor *fetch(const spg_tensor *held, const spg_tensor *wanted, spg_dtype dtype)
{
    spg_tensor *items;
    insist(spg_empty_like(wanted, dtype, &items, &fatal));
    PetscSF route = plan_route(held ? spg_tensor_numel(held) : 0, wanted);
    carry(route, held, items);
    PetscSFDestroy(&route);
    return items;
}

spg_tensor *positions_between(int64_t begin, int64_t end)
{
    spg_tensor *positions;
    insist(spg_arange(SPG_INT64, spg_integer(begin), spg_integer(end), spg_integer(1), &positions,
                      &fatal));
    return positions;
}
