/* What the ranks do together.
 *
 * There are two kinds of failure. What a user can cause is a status, on which the ranks `agree`.
 * A failure amid communication, which is nearly always a lack of memory, cannot wait for the
 * others: it aborts the job. So no call of PETSc's, or of MPI's, returns one. */
#ifndef SPARGO_MPI_RANKS_H
#define SPARGO_MPI_RANKS_H

#include <spargo/spargo.h>

#include <petscmat.h>
#include <petscsf.h>

#if defined(PETSC_USE_COMPLEX) || !defined(PETSC_USE_REAL_DOUBLE)
#error "spargo-mpi needs a PETSc whose scalars are real and double"
#endif

int this_rank(void);
int rank_count(void);

/* Aborts the job unless a library call that was given `&fatal` has succeeded. */
void insist(spg_status status);
extern spg_error fatal;

/* Where a rank's share of `count` things starts, if the shares are equal. */
static inline int64_t even_start(int64_t count, int rank)
{
    return count / rank_count() * rank + count % rank_count() * rank / rank_count();
}

/* The int64 vector begin, begin + 1, ..., short of `end`. */
spg_tensor *positions_between(int64_t begin, int64_t end);

/* Every rank must make each of the calls below. */

bool start_ranks(void);
void stop_ranks(void);

/* Gives all ranks the status and the error of the lowest one that failed, if any did. */
SPG_MUST_USE spg_status agree(spg_status status, spg_error *error);

/* Takes a step on rank 0 alone, and agrees on its outcome. */
#define ON_FIRST_RANK(step, error) agree(this_rank() == 0 ? (step) : SPG_OK, error)

/* The sum of the lower ranks' counts. */
int64_t sum_before(int64_t count);

/* The ranks hold the pieces of a list in their order, and this one's has `held` items. The route
 * brings it the items at the positions `wanted`, an int64 vector; a negative one brings nothing. */
PetscSF plan_route(int64_t held, const spg_tensor *wanted);

/* Moves items along a route: the rows of two contiguous tensors of one dtype. */
void carry(PetscSF route, const spg_tensor *held, spg_tensor *wanted);

/* Both at once, for a vector of `dtype`. `held` is NULL on a rank that has no piece. */
spg_tensor *fetch(const spg_tensor *held, const spg_tensor *wanted, spg_dtype dtype);

#endif
