/* Sums and means of the messages that reach each node. */
#include "job.h"

enum {
    OP_COUNT = SPG_AGGREGATE_MEAN + 1
};

/* The result's blocks, in order. */
typedef struct request {
    const char *names[OP_COUNT];
    int count;
    int blocks[OP_COUNT]; /* of each op, or -1 */
    PetscInt *messages;   /* how many reach each row */
} request;

static spg_status read_ops(spg_job *common, request *wanted)
{
    const spg_aggregate_settings *list = spg_own_options(common);
    for (int i = 0; i < list->count; i++) {
        const char *name = spg_aggregation_name(list->ops[i]);
        if (list->ops[i] > SPG_AGGREGATE_MEAN)
            return SPG_FAIL(&common->error, SPG_ERROR_ARGUMENT,
                            "--op takes sum and mean here, not \"%s\"; spargo has the others",
                            name                                  ? name
                            : list->ops[i] == SPG_AGGREGATE_COUNT ? "count"
                                                                  : "distinct");
        wanted->blocks[list->ops[i]] = i;
        wanted->names[wanted->count++] = name;
    }
    return SPG_OK;
}

static void divide_by_counts(Vec sums, int64_t width, const PetscInt *counts, PetscInt rows)
{
    PetscScalar *cells;
    VecGetArray(sums, &cells);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t cell = row * width; counts[row] > 0 && cell < (row + 1) * width; cell++)
            cells[cell] /= (double)counts[row];
    VecRestoreArray(sums, &cells);
}

/* `listed` has the counts of the file's rows where some edges are parallel, and is else NULL. */
static PetscInt *count_messages(const job *self, const spg_tensor *listed)
{
    PetscInt *counts, first;
    PetscMalloc1(own_rows(self), &counts);
    MatGetOwnershipRange(self->in_edges, &first, NULL);
    for (PetscInt row = 0, count; row < own_rows(self); row++) {
        MatGetRow(self->in_edges, first + row, &count, NULL, NULL);
        counts[row] = count;
        MatRestoreRow(self->in_edges, first + row, &count, NULL, NULL);
    }
    for (int64_t row = 0; listed && row < spg_tensor_numel(listed); row++)
        counts[row] = (PetscInt)((const int64_t *)spg_tensor_data(listed))[row];
    return counts;
}

static void aggregate(job *self, const panel *columns, const void *rules)
{
    const request *wanted = rules;
    Vec sums = columns->spares[0];
    multiply(self, columns->in_edges, columns->x, sums);
    if (wanted->blocks[SPG_AGGREGATE_SUM] >= 0)
        keep_block(self, columns, sums, wanted->blocks[SPG_AGGREGATE_SUM]);
    if (wanted->blocks[SPG_AGGREGATE_MEAN] >= 0) {
        divide_by_counts(sums, columns->width, wanted->messages, own_rows(self));
        keep_block(self, columns, sums, wanted->blocks[SPG_AGGREGATE_MEAN]);
    }
}

static spg_status run(job *self)
{
    spg_job *own = &self->common;
    request wanted = {.blocks = {-1, -1}};
    SPG_TRY(read_ops(own, &wanted));
    SPG_TRY(prepare_panels(self, SPG_LOOPS_NONE));
    spg_tensor *listed = NULL;
    if (wanted.blocks[SPG_AGGREGATE_MEAN] >= 0 && !own->given.graph.unweighted)
        SPG_TRY(agree(spg_read_message_counts(own->given.operands[0], this_rank(), rank_count(),
                                              &listed, &own->error),
                      &own->error));
    wanted.messages = count_messages(self, listed);
    spg_tensor_release(listed);
    const spg_status status = for_each_panel(self, wanted.count, aggregate, &wanted);
    (void)PetscFree(wanted.messages);
    SPG_TRY(status);
    spg_report(&own->log, "%s over incoming edges",
               wanted.count > 1 ? "sum and mean" : *wanted.names);
    return send_result(self, wanted.names, wanted.count);
}

const mpi_command DISTRIBUTED_AGGREGATE = {
    "aggregate",
    "Reduces the messages that reach each node: weight times the source's features, along each\n"
    "incoming edge. A node with no messages gets 0.\n\n"
    "  sum\n"
    "  mean   over the number of messages\n\n" ABOUT_FEATURE_RESULTS,
    "  mpirun -n 4 spargo-mpi aggregate payments.spg --features x.npy --op sum,mean -o y.npy\n",
    run};
