/* Sums and means of the messages that reach each node. */
#include "job.h"

#include <string.h>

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

static spg_status add_op(request *wanted, const char *word, size_t length, spg_error *error)
{
    const int op = find_choice("sum|mean", word, length);
    if (op < 0)
        return fail(error, SPG_ERROR_ARGUMENT,
                    "--op takes sum and mean here, not \"%.*s\"; spargo has the others",
                    (int)length, word);
    if (wanted->blocks[op] >= 0)
        return fail(error, SPG_ERROR_ARGUMENT, "--op lists %s twice", spg_aggregation_name(op));
    wanted->blocks[op] = wanted->count;
    wanted->names[wanted->count++] = spg_aggregation_name(op);
    return SPG_OK;
}

static spg_status read_ops(word_list lists, request *wanted, spg_error *error)
{
    for (int i = 0; i < lists.count; i++) {
        const char *word = lists.words[i], *end;
        do {
            end = word + strcspn(word, ",");
            TRY(add_op(wanted, word, (size_t)(end - word), error));
            word = end + 1;
        } while (*end);
    }
    return wanted->count > 0 ? SPG_OK : add_op(wanted, "mean", strlen("mean"), error);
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
    session *own = &self->session;
    request wanted = {.blocks = {-1, -1}};
    TRY(read_ops(own->given.ops, &wanted, &own->error));
    own->given.feature_file.precision = SPG_PRECISION_FULL;
    TRY(prepare_panels(self, SPG_LOOPS_NONE));
    spg_tensor *listed = NULL;
    if (wanted.blocks[SPG_AGGREGATE_MEAN] >= 0 && !own->given.graph.unweighted)
        TRY(agree(spg_read_message_counts(own->given.operands[0], this_rank(), rank_count(),
                                          &listed, &own->error),
                  &own->error));
    wanted.messages = count_messages(self, listed);
    spg_tensor_release(listed);
    const spg_status status = for_each_panel(self, wanted.count, aggregate, &wanted);
    (void)PetscFree(wanted.messages);
    TRY(status);
    say(&own->journal, "%s over incoming edges", wanted.count > 1 ? "sum and mean" : *wanted.names);
    return send_result(self, wanted.count > 1 ? wanted.names : NULL, wanted.count);
}

const mpi_command SHARED_AGGREGATE = {
    &AGGREGATE,
    "Reduces the messages that reach each node: weight times the source's features, along each\n"
    "incoming edge. A node with no messages gets 0.\n\n"
    "  sum\n"
    "  mean   over the number of messages\n\n" ABOUT_FEATURE_RESULTS,
    "  mpirun -n 4 spargo-mpi aggregate payments.spg --features x.npy --op sum,mean -o y.npy\n",
    run};
