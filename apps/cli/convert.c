#include "file_version.h"
#include "memory.h"

#include <stdlib.h>
#include <string.h>

/* In the order of spg_layout. */
#define LAYOUTS "coo|csr|csc|bsr"
/* In the order of spg_ordering. The setting counts them from 1, and is 0 where none was given. */
#define ORDERINGS "none|degree|rcm|metis"

static spg_status choose_layout(session *self, spg_sparse_target *target)
{
    const settings *given = &self->given;
    if (spg_format_of_path(given->operands[1]) != SPG_FORMAT_NPZ &&
        (given->layout >= 0 || given->block_size))
        return fail(&self->error, SPG_ERROR_ARGUMENT, "--layout and --block-size are for a .npz");
    target->layout = given->layout >= 0  ? (spg_layout)given->layout
                     : given->block_size ? SPG_LAYOUT_BSR
                                         : SPG_LAYOUT_CSR;
    if ((target->layout == SPG_LAYOUT_BSR) != (given->block_size != NULL))
        return fail(&self->error, SPG_ERROR_ARGUMENT, "--layout bsr and --block-size go together");
    if (!given->block_size)
        return SPG_OK;
    char *end;
    target->block[0] = target->block[1] = strtoll(given->block_size, &end, 10);
    if (*end == 'x' || *end == ',')
        target->block[1] = strtoll(end + 1, &end, 10);
    if (*end || target->block[0] < 1 || target->block[1] < 1)
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "--block-size takes N or ROWSxCOLUMNS, not \"%s\"", given->block_size);
    return SPG_OK;
}

/* Matrices stay matrices, unless the output or a flag makes sense only for a graph. */
static spg_status read_input(session *self)
{
    const settings *given = &self->given;
    const char *in = given->operands[0], *out = given->operands[1];
    if (spg_is_matrix_path(out) && !changes_the_graph(given))
        TRY(spg_load(in, &given->graph_file, &self->values, &self->sparse, &self->graph,
                     &self->error));
    else
        TRY(spg_read_graph(in, &given->graph_file, &self->graph, &self->error));
    if (self->graph)
        return settle_graph(self);
    const int dims = self->sparse ? spg_sparse_dim(self->sparse) : spg_tensor_dim(self->values);
    const int64_t *shape =
        self->sparse ? spg_sparse_shape(self->sparse) : spg_tensor_shape(self->values);
    TRY(spg_read_row_names(in, -1, &self->shown, &self->error));
    if (self->shown && (dims == 0 || spg_names_count(self->shown) !=
                                         shape[0])) { /* they name an edge_index's nodes */
        TRY(spg_read_graph(in, &given->graph_file, &self->graph, &self->error));
        return settle_graph(self);
    }
    say(&self->journal, "%s: a %s of %s, kept as a matrix", in,
        self->sparse ? "sparse matrix" : "dense array",
        spg_dtype_name(self->sparse ? spg_sparse_dtype(self->sparse)
                                    : spg_tensor_dtype(self->values)));
    return SPG_OK;
}

static spg_status reorder(session *self)
{
    spg_graph *reordered;
    enter_phase(&self->journal, COMPUTE);
    TRY(spg_graph_reorder(self->graph, self->given.reorder - 1, &reordered, &self->error));
    spg_graph_release(self->graph);
    self->graph = reordered;
    return SPG_OK;
}

static spg_status run_in_memory(session *self, const char *out, const spg_sparse_target *target)
{
    const file_version input = version_of(self->given.operands[0]);
    TRY(read_input(self));
    TRY(require_unchanged(&input, &self->error));
    if (self->given.reorder)
        TRY(reorder(self));

    enter_phase(&self->journal, WRITE);
    spg_write_options options = SPG_WRITE_OPTIONS_INIT;
    options.raw_names = self->given.raw_names;
    options.layout = target;
    options.rows = self->graph ? NULL : self->shown;
    if (self->graph)
        TRY(spg_write_graph(out, self->graph, &options, &self->error));
    else
        TRY(self->sparse ? spg_write_sparse(out, self->sparse, &options, &self->error)
                         : spg_write_tensor(out, self->values, &options, &self->error));
    say(&self->journal, "wrote %s", strcmp(out, "-") == 0 ? "an edge list" : out);
    return SPG_OK;
}

static spg_status run(session *self)
{
    const char *out = self->given.operands[1];
    spg_sparse_target target = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);
    TRY(choose_layout(self, &target));
    if (self->given.reorder && spg_format_of_path(out) != SPG_FORMAT_SPG)
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "--reorder is for a .spg, the only format with an order of its own");
    TRY(protect_inputs(self, out));
    TRY(spg_check_graph_path(out, &self->error));
    bool left;
    TRY(convert_on_disk(self, &left));
    return left ? explain_shortage(self, run_in_memory(self, out, &target)) : SPG_OK;
}

// clang-format off
static const flag_group FLAGS = {"Writing", (const flag[]){
    {"reorder", CHOICE, SETTING(reorder), ORDERINGS,
     .help = "store a .spg so that jobs run faster; no result changes its order", .lowest = 1},
    {"layout", CHOICE, SETTING(layout), LAYOUTS, .help = "of a .npz (csr)"},
    {"block-size", TEXT, SETTING(block_size), "RxC", .help = "of bsr's blocks; one number for squares"},
    {"raw-names", SWITCH, SETTING(raw_names), .help = "no apostrophe before =, +, - or @ in a .csv"},
    {0}}};

const command CONVERT = {
    "convert", "IN OUT", "store a graph or a matrix in another format",
    "The extension of OUT picks the format. Matrix to matrix keeps the shape, the dtype and every\n"
    "value.\n\n"
    "  .spg               spargo's own, which jobs open without parsing\n"
    "  .mtx               Matrix Market\n"
    "  .npz               a SciPy sparse matrix\n"
    "  .npy               a dense matrix, or an unweighted graph's edge_index\n"
    "  .tsv, .csv, .txt   an edge list",
    "  spargo convert links.txt.gz links.spg --undirected\n"
    "  spargo convert huge.txt huge.spg --memory 8G\n"
    "  spargo convert mesh.mtx mesh.spg --reorder rcm\n"
    "  spargo convert matrix.mtx matrix.npz --layout bsr --block-size 4\n",
    {&FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &MEMORY_FLAGS, &RUN_FLAGS}, run};
// clang-format on
