/* What each rank held and sent. */
#include "job.h"

#include <sys/resource.h>

typedef struct usage {
    json_int_t rows, edges, peak_bytes, sent_bytes, product_bytes;
} usage;

/* PETSc counts the messages that it sends from one rank to another. */
double bytes_sent(void)
{
#ifdef PETSC_USE_LOG
    return petsc_send_len + petsc_isend_len;
#else
    return 0;
#endif
}

static spg_status record_usage(spg_job *self, const usage *all)
{
    json_t *ranks = json_array();
    json_int_t highest = 0;
    for (const usage *each = all; each < all + rank_count(); each++) {
        highest = PetscMax(highest, each->peak_bytes);
        json_array_append_new(ranks,
                              json_pack("{s:I, s:I, s:I, s:I, s:I}", "rows", each->rows, "edges",
                                        each->edges, "peak_bytes", each->peak_bytes, "sent_bytes",
                                        each->sent_bytes, "product_bytes", each->product_bytes));
    }
    SPG_TRY(spg_record(&self->log, "ranks", ranks, &self->error));
    SPG_TRY(spg_record(&self->log, "backend", json_string("petsc"), &self->error));
    return spg_record(&self->log, "peak_bytes", json_integer(highest), &self->error);
}

spg_status record_ranks(job *self)
{
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    const usage own = {own_rows(self), self->edges, 1024 * (json_int_t)used.ru_maxrss,
                       (json_int_t)bytes_sent(), (json_int_t)self->product_bytes};
    usage *all;
    PetscMalloc1(rank_count(), &all);
    (void)MPI_Gather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, 0, PETSC_COMM_WORLD);
    const spg_status status = ON_FIRST_RANK(record_usage(&self->common, all), &self->common.error);
    (void)PetscFree(all);
    return status;
}
