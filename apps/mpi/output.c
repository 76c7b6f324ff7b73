/* Writing the result: a .npy by all ranks at once, and anything else by rank 0. */
#include "job.h"
#include "outputs.h"
#include "sweeper.h"

#include <string.h>
#include <unistd.h>

bool is_written_in_slabs(const settings *given)
{
    return given->output && has_extension(given->output, ".npy") && given->top == 0;
}

spg_status check_output(job *self)
{
    const settings *given = &self->session.given;
    spg_error *error = &self->session.error;
    if (given->features && given->output && strstr(given->output, HOP_MARK) &&
        !writes_each_hop(given))
        return fail(error, SPG_ERROR_ARGUMENT, HOP_MARK " in -o needs propagate --method sign");
    if (given->features && !given->only && !is_written_in_slabs(given))
        return fail(error, SPG_ERROR_ARGUMENT,
                    "no rank holds the whole result, so write it with -o FILE.npy, or pick the "
                    "rows of a table with --only");
    return ON_FIRST_RANK(check_result_paths(&self->session), error);
}

/* From here on the session's `shown` names the result's rows, with --only applied. */
static void name_rows(session *self)
{
    if (!self->shown)
        self->shown = spg_names_retain(spg_graph_nodes(self->graph));
    if (!self->only)
        return;
    spg_tensor *nothing;
    spg_table *all, *kept;
    insist(
        spg_empty(SPG_FLOAT32, 2, (int64_t[]){spg_names_count(self->shown), 0}, &nothing, &fatal));
    insist(spg_table_create(nothing, self->shown, NULL, &all, &fatal));
    insist(spg_table_select(all, self->only, &kept, &fatal));
    spg_names_release(self->shown);
    self->shown = spg_names_retain(spg_table_rows(kept));
    spg_table_release(all);
    spg_table_release(kept);
    spg_tensor_release(nothing);
    spg_tensor_release(self->only);
    self->only = NULL;
}

static spg_tensor *columns_for(const job *self, int64_t file)
{
    if (!writes_each_hop(&self->session.given))
        return spg_tensor_retain(self->result);
    spg_tensor *block;
    const int64_t width = spg_tensor_shape(self->features)[1];
    insist(spg_slice(self->result, 1, file * width, (file + 1) * width, 1, &block, &fatal));
    return block;
}

static spg_status write_draft(job *self, const char *path, const spg_tensor *slab,
                              spg_draft **draft)
{
    spg_error *error = &self->session.error;
    file_path hidden = {0};
    TRY(ON_FIRST_RANK(spg_draft_create(path, slab, self->result_rows, draft, error), error));
    if (this_rank() == 0)
        snprintf(hidden.text, sizeof hidden.text, "%s", spg_draft_path(*draft));
    (void)MPI_Bcast(&hidden, sizeof hidden, MPI_BYTE, 0, PETSC_COMM_WORLD);
    sweep_later(hidden.text);
    spg_status status = spg_write_draft_rows(hidden.text, self->first_result_row, slab, error);
    if (status != SPG_OK)
        status = fail(error, status, "%s, on rank %d: %s", path, this_rank(), error->message);
    return agree(status, error);
}

static spg_status commit_drafts(session *self, spg_draft **drafts)
{
    for (int64_t file = 0; file < count_result_files(&self->given); file++) {
        TRY(spg_draft_commit(drafts[file], self->shown, &self->error));
        say(&self->journal, "wrote %s", result_path(&self->given, file, &(file_path){0}));
    }
    return SPG_OK;
}

/* No file takes its name before every rank has written its slab of each. */
static spg_status write_slabs(job *self)
{
    session *own = &self->session;
    const int64_t files = count_result_files(&own->given);
    spg_draft **drafts;
    PetscCalloc1(files, &drafts);
    spg_status status = SPG_OK;
    for (int64_t file = 0; file < files && status == SPG_OK; file++) {
        spg_tensor *slab = columns_for(self, file);
        status =
            write_draft(self, result_path(&own->given, file, &(file_path){0}), slab, &drafts[file]);
        spg_tensor_release(slab);
    }
    if (status == SPG_OK)
        status = ON_FIRST_RANK(commit_drafts(own, drafts), &own->error);
    for (int64_t file = 0; file < files; file++)
        spg_draft_release(drafts[file]);
    (void)PetscFree(drafts);
    return status;
}

static spg_status write_gathered(job *self, const char *const *prefixes, int64_t blocks)
{
    session *own = &self->session;
    if (prefixes && !writes_each_hop(&own->given)) {
        TRY(spg_table_create(self->features, NULL, NULL, &own->features, &own->error));
        TRY(name_side_by_side(own, prefixes, blocks));
    }
    for (int64_t file = 0; file < count_result_files(&own->given); file++) {
        file_path spelt;
        const char *path = result_path(&own->given, file, &spelt);
        /* mpirun gives its ranks a terminal even where its own output goes to a file, which must
         * get every row and not the view that is meant for a screen. */
        if ((!path || strcmp(path, "-") == 0) && isatty(STDOUT_FILENO))
            path = "/dev/stdout";
        spg_tensor *values = columns_for(self, file);
        const spg_status status = deliver(own, values, path);
        spg_tensor_release(values);
        TRY(status);
    }
    return SPG_OK;
}

spg_status send_result(job *self, const char *const *prefixes, int64_t blocks)
{
    session *own = &self->session;
    say(&own->journal, "PETSc on %s", counted(rank_count(), "rank").text);
    enter_phase(&own->journal, WRITE);
    if (this_rank() == 0)
        name_rows(own);
    spg_begin_output_set();
    spg_status status = is_written_in_slabs(&own->given)
                            ? write_slabs(self)
                            : ON_FIRST_RANK(write_gathered(self, prefixes, blocks), &own->error);
    status = spg_end_output_set(status, &own->error);
    mention_older_hops(own);
    return agree(status, &own->error);
}
