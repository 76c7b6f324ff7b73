/* Reading each rank's share of the inputs. Only rank 0 knows the nodes' names: it matches the
 * features' rows to them, and the other ranks fetch what concerns their own rows. */
#include "io/job/file_version.h"
#include "job.h"

#include <string.h>
#include <sys/stat.h>

/* The tensors are rank 0's, and the numbers everyone's. */
typedef struct matching {
    spg_tensor *places; /* in the result, of the graph's nodes and then of the isolated ones */
    spg_tensor *rows;   /* in the features' file, of the result's nodes */
    struct {
        int64_t nodes, file_rows;
        bool has_rows; /* else row r is node r */
    } known;
} matching;

static spg_status check_count(job *self, const char *path, int64_t count, const char *noun)
{
    if (count < PETSC_MAX_INT)
        return SPG_OK;
    return SPG_FAIL(
        &self->common.error, SPG_ERROR_INPUT,
        "%s: %s are too many for this PETSc's 32-bit indices; build spargo-mpi against one "
        "with 64-bit indices",
        path, spg_counted(count, noun).text);
}

static spg_status check_graph(job *self)
{
    const spg_settings *given = &self->common.given;
    const char *path = given->operands[0];
    spg_error *error = &self->common.error;
    struct stat file;
    if (strcmp(path, "-") == 0 || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode)))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the ranks cannot share a pipe; save the graph as a .spg file");
    SPG_TRY(spg_read_graph_facts(path, &self->facts, error));
    if ((given->graph.undirected || given->graph.reverse) && !self->facts.symmetric)
        return SPG_FAIL(
            error, SPG_ERROR_ARGUMENT,
            "--%s would rebuild %s, which no rank holds; give the flag to `spargo convert`",
            given->graph.undirected ? "undirected" : "reverse", path);
    return check_count(self, path, self->facts.nodes, "node");
}

static spg_status place_nodes(const spg_names *own, const spg_names *all, spg_tensor **places,
                              spg_error *error)
{
    spg_tensor *located;
    const int64_t count = spg_names_count(all);
    SPG_TRY(spg_empty(SPG_INT64, 1, &count, places, error));
    SPG_TRY(spg_names_locate(all, own, &located, error));
    bool *taken;
    PetscCalloc1(count, &taken);
    const int64_t *found = spg_tensor_data(located);
    int64_t *next = spg_tensor_mutable_data(*places);
    for (int64_t node = 0; node < spg_names_count(own); node++)
        taken[ *next++ = found[node]] = true;
    for (int64_t place = 0; place < count; place++)
        if (!taken[place])
            *next++ = place;
    (void)PetscFree(taken);
    spg_tensor_release(located);
    return SPG_OK;
}

static spg_status adopt_nodes(job *self, const spg_names *nodes, matching *match)
{
    spg_job *own = &self->common;
    spg_graph *grown;
    match->known.nodes = spg_names_count(nodes);
    match->known.has_rows = match->rows != NULL;
    SPG_TRY(check_count(self, own->given.features,
                        PetscMax(match->known.nodes, match->known.file_rows), "row"));
    if (match->known.nodes == self->facts.nodes)
        return SPG_OK;
    SPG_TRY(place_nodes(spg_graph_nodes(own->graph), nodes, &match->places, &own->error));
    SPG_TRY(spg_graph_with_nodes(own->graph, nodes, &grown, &own->error));
    spg_graph_release(own->graph);
    own->graph = grown;
    return SPG_OK;
}

static spg_status match_nodes(job *self, matching *match)
{
    spg_job *own = &self->common;
    const spg_settings *given = &own->given;
    SPG_TRY(spg_read_graph_nodes(given->operands[0], &own->graph, &own->error));
    spg_enter_phase(&own->log, SPG_PHASE_READ); /* the log took that for the start of building */
    spg_report(&own->log, "%s: %s, %s (%s, %s)", given->operands[0],
               spg_counted(self->facts.nodes, "node").text,
               spg_counted(self->facts.edges, "edge").text,
               self->facts.symmetric ? "symmetric" : "directed",
               self->facts.weighted && !given->graph.unweighted ? "weighted" : "unweighted");
    match->known.nodes = self->facts.nodes;
    if (!given->features)
        return SPG_OK;
    spg_names *nodes;
    SPG_TRY(spg_match_feature_rows(given->features, own->graph, &given->feature_file, &nodes,
                                   &match->rows, &match->known.file_rows, &own->error));
    const spg_status status = adopt_nodes(self, nodes, match);
    spg_names_release(nodes);
    return status;
}

static spg_status read_part(job *self)
{
    const char *path = self->common.given.operands[0];
    SPG_TRY(spg_read_graph_part(path, this_rank(), rank_count(), &self->part, &self->row_nodes,
                                &self->common.error));
    self->edges = spg_sparse_nnz(self->part);
    if (self->edges + self->nodes / rank_count() + own_rows(self) < PETSC_MAX_INT)
        return SPG_OK;
    return SPG_FAIL(
        &self->common.error, SPG_ERROR_INPUT,
        "%s: %s on one rank are too many for this PETSc's 32-bit indices; use more ranks", path,
        spg_counted(self->edges, "edge").text);
}

/* Each rank puts an equal share of them after its rows of the file. */
static void add_isolated_nodes(job *self, const matching *match)
{
    const int64_t stored = self->facts.nodes, isolated = self->nodes - stored;
    spg_tensor *own = positions_between(stored + even_start(isolated, this_rank()),
                                        stored + even_start(isolated, this_rank() + 1)),
               *all;
    insist(spg_cat((const spg_tensor *[]){self->row_nodes, own}, 2, 0, &all, &fatal));
    spg_tensor_release(self->row_nodes);
    self->row_nodes = fetch(match->places, all, SPG_INT64);
    spg_tensor_release(own);
    spg_tensor_release(all);
}

/* The dtype may depend on every value of the file, which one rank then reads for all. */
static spg_status choose_dtype(spg_job *own)
{
    spg_read_features_options *options = &own->given.feature_file;
    spg_tensor *no_rows = NULL;
    SPG_TRY(ON_FIRST_RANK(
        spg_read_feature_rows(own->given.features, options, 0, 0, &no_rows, &own->error),
        &own->error));
    if (no_rows)
        options->dtype = spg_tensor_dtype(no_rows);
    spg_tensor_release(no_rows);
    (void)MPI_Bcast(&options->dtype, sizeof options->dtype, MPI_BYTE, 0, PETSC_COMM_WORLD);
    return SPG_OK;
}

static spg_status read_slab(job *self, const matching *match)
{
    spg_job *own = &self->common;
    const int64_t file_rows = match->known.file_rows;
    int64_t first = even_start(file_rows, this_rank()),
            count = even_start(file_rows, this_rank() + 1) - first;
    if (file_rows == self->nodes) { /* cut as the matrix is, most rows need not travel */
        count = own_rows(self);
        first = sum_before(count);
    }
    SPG_TRY(choose_dtype(own));
    SPG_TRY(agree(spg_read_feature_rows(own->given.features, &own->given.feature_file, first, count,
                                        &self->features, &own->error),
                  &own->error));
    spg_report(&own->log, "%s: %s of %s", own->given.features,
               spg_counted(spg_tensor_shape(self->features)[1], "column").text,
               spg_dtype_name(spg_tensor_dtype(self->features)));
    spg_tensor *rows = match->known.has_rows ? fetch(match->rows, self->row_nodes, SPG_INT64)
                                             : spg_tensor_retain(self->row_nodes);
    self->feature_route = plan_route(count, rows);
    spg_tensor_release(rows);
    return SPG_OK;
}

static spg_status read_matched(job *self, matching *match)
{
    spg_error *error = &self->common.error;
    SPG_TRY(agree(check_graph(self), error));
    SPG_TRY(ON_FIRST_RANK(match_nodes(self, match), error));
    (void)MPI_Bcast(&match->known, sizeof match->known, MPI_BYTE, 0, PETSC_COMM_WORLD);
    self->nodes = match->known.nodes;
    SPG_TRY(agree(read_part(self), error));
    if (self->nodes > self->facts.nodes)
        add_isolated_nodes(self, match);
    return self->common.given.features ? read_slab(self, match) : SPG_OK;
}

spg_status read_partition(job *self)
{
    matching match = {0};
    spg_error *error = &self->common.error;
    const spg_file_version features = spg_version_of(self->common.given.features);
    spg_status status = read_matched(self, &match);
    if (status == SPG_OK) /* the rows must come from the file that was matched */
        status = ON_FIRST_RANK(spg_require_unchanged(&features, error), error);
    spg_tensor_release(match.places);
    spg_tensor_release(match.rows);
    return status == SPG_OK ? plan_result_route(self) : status;
}
